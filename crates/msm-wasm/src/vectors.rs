//! Vectors of scalars. A single scalar comes and goes as a vector of one.

use js_sys::Uint8Array;
use msm_core::curve::Curve;
use msm_core::field::PrimeField;
use msm_core::scalars::ScalarFormat;
use msm_core::vectors::Operator;
use wasm_bindgen::prelude::*;

use crate::command::{no_bytes, runtime, start};
use crate::failure::Failure;
use crate::values::{ScalarInput, parse};
use crate::{Spec, objects};

pub type Scalar = <Spec as Curve>::Scalar;
pub type Vector = msm_core::vectors::Vector<Scalar>;

const SCALAR_BYTES: usize = 32;

/// Copies secret bytes in, so that JavaScript can wipe its own. They have yet to be decoded.
pub fn copy_scalars(bytes: &Uint8Array) -> Result<Vector, Failure> {
    let mut vector = Vector::zeros(&runtime().memory, bytes.length() as usize / SCALAR_BYTES)?;
    bytes.copy_to(vector.bytes_mut());
    Ok(vector)
}

/// Decodes `values` as the vector `id`.
#[wasm_bindgen(js_name = startVector)]
pub fn start_vector(id: u32, values: &ScalarInput) -> Result<(), Failure> {
    let (format, reduce) = (parse(&ScalarFormat::NAMES, &values.format())?, values.reduce());
    let mut vector = copy_scalars(&values.bytes())?;
    start(async move {
        vector.decode(runtime(), format, reduce).await?;
        objects::insert(id, vector);
        no_bytes()
    });
    Ok(())
}

/// Makes a vector of zeros.
#[wasm_bindgen(js_name = createVector)]
pub fn create_vector(id: u32, length: usize) -> Result<(), Failure> {
    objects::insert(id, Vector::zeros(&runtime().memory, length)?);
    Ok(())
}

/// Overwrites elements from `first` on with what `startReadVector` gave as "le" on another instance.
#[wasm_bindgen(js_name = writeVector)]
pub fn write_vector(id: u32, first: usize, bytes: &Uint8Array) -> Result<(), Failure> {
    let mut vector = objects::take::<Vector>(id)?;
    bytes.copy_to(&mut vector.bytes_mut()[first * SCALAR_BYTES..][..bytes.length() as usize]);
    objects::insert(id, vector);
    Ok(())
}

/// Encodes `count` elements from `first` on.
#[wasm_bindgen(js_name = startReadVector)]
pub fn start_read_vector(id: u32, first: usize, count: usize, format: &str) -> Result<(), Failure> {
    let format = parse(&ScalarFormat::NAMES, format)?;
    let mut part = objects::get::<Vector>(id)?.slice(&runtime().memory, first..first + count)?;
    start(async move { Ok(part.encode(runtime(), format).await?.into()) });
    Ok(())
}

/// Makes the vector `id`, which has `length` elements, from one or two others. A slice starts at `first`.
#[wasm_bindgen(js_name = startVectorOperation)]
pub fn start_vector_operation(
    id: u32,
    operation: String,
    a: u32,
    b: u32,
    first: usize,
    length: usize,
) -> Result<(), Failure> {
    let (runtime, a, b) = (runtime(), objects::get::<Vector>(a)?, objects::get::<Vector>(b)?);
    let single = |value: Scalar| {
        let mut vector = Vector::zeros(&runtime.memory, 1)?;
        vector[0] = value.to_integer();
        Ok(vector)
    };
    start(async move {
        const OPERATORS: [(&str, Operator); 3] =
            [("add", Operator::Add), ("sub", Operator::Subtract), ("mul", Operator::Multiply)];
        let result = match &operation[..] {
            "slice" => a.slice(&runtime.memory, first..first + length),
            "powers" => Vector::powers(runtime, a.get(0), length).await,
            "invert" => a.inverted(runtime).await,
            "runningProduct" => a.running_product(runtime).await,
            "divideAt" => a.divide_at(runtime, b.get(0)).await,
            "evaluate" => a.evaluate(runtime, b.get(0)).await.and_then(single),
            "dot" => a.dot(runtime, &b).await.and_then(single),
            name => a.combine(runtime, parse(&OPERATORS, name)?, &b).await,
        };
        objects::insert(id, result?);
        no_bytes()
    });
    Ok(())
}
