//! Transforms over the scalar field.

use js_sys::Uint8Array;
use msm_core::field::{Factor, Field, PrimeField};
use msm_core::ntt::{Coset, Transform, root_of_unity};
use msm_core::scalars::ScalarFormat;
use wasm_bindgen::prelude::*;

use crate::command::{no_bytes, runtime, start};
use crate::failure::Failure;
use crate::values::{ScalarInput, parse};
use crate::vectors::{Scalar, Vector, copy_scalars};
use crate::{SCALAR_GENERATOR, objects};

/// arkworks' roots of unity, from that of the largest order down to 1. Each is the square of the one before.
pub fn roots_of_unity() -> impl Iterator<Item = Scalar> {
    let largest = (0..u64::BITS).rev().find_map(|bits| root_of_unity(SCALAR_GENERATOR, bits));
    std::iter::successors(largest, |root: &Scalar| (*root != Scalar::ONE).then(|| root.squared()))
}

/// `domain` is a root and a shift, little-endian.
pub fn coset(len: usize, domain: &Uint8Array) -> Result<Coset<Scalar>, Failure> {
    let words = copy_scalars(domain)?;
    Ok(Coset::checked(len, Scalar::from_integer(words[0]), Scalar::from_integer(words[1]))?)
}

/// The result is every `parts`-th output from `first` on, in the format of `values`.
#[wasm_bindgen(js_name = startNtt)]
pub fn start_ntt(
    values: &ScalarInput,
    domain: &Uint8Array,
    inverse: bool,
    first: usize,
    parts: usize,
) -> Result<(), Failure> {
    // A transform is linear, so Montgomery forms go through it as they are.
    let format = match parse(&ScalarFormat::NAMES, &values.format())? {
        ScalarFormat::Montgomery => ScalarFormat::LittleEndian,
        plain => plain,
    };
    let (reduce, mut values) = (values.reduce(), copy_scalars(&values.bytes())?);
    let coset = coset(values.len(), domain)?;
    start(async move {
        values.decode(runtime(), format, reduce).await?;
        let outputs = Transform { coset, inverse, parts, first }.run(runtime(), &mut values).await?.len();
        Ok(values.encode(runtime(), format).await?[..outputs * Scalar::BYTES].into())
    });
    Ok(())
}

/// Makes the vector `id`, the transform of `source`.
#[wasm_bindgen(js_name = startVectorNtt)]
pub fn start_vector_ntt(id: u32, source: u32, domain: &Uint8Array, inverse: bool) -> Result<(), Failure> {
    let source = objects::get::<Vector>(source)?;
    let (coset, mut values) =
        (coset(source.len(), domain)?, source.slice(&runtime().memory, 0..source.len())?);
    start(async move {
        values.transform(runtime(), coset, inverse).await?;
        objects::insert(id, values);
        no_bytes()
    });
    Ok(())
}
