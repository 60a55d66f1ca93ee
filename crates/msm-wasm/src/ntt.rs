//! Transforms over the scalar field.

use js_sys::Uint8Array;
use msm_core::Error;
use msm_core::curve::Curve;
use msm_core::field::PrimeField;
use msm_core::ntt::{Coset, Transform, Words, as_bytes_mut, fill_runs};
use msm_core::runtime::Buffer;
use msm_core::scalars::ScalarFormat;
use wasm_bindgen::prelude::*;

use crate::Spec;
use crate::command::{runtime, start};
use crate::failure::Failure;
use crate::values::{ScalarInput, parse};

pub type Scalar = <Spec as Curve>::Scalar;

/// Copies secret values in, to a buffer of at least `least_bytes`. They have yet to be checked.
pub fn copy_words(bytes: &Uint8Array, least_bytes: usize) -> Result<Buffer<Words>, Error> {
    let count = bytes.length() as usize / size_of::<Words>();
    let mut words = runtime().memory.reserve_secret(count.max(least_bytes / size_of::<Words>()))?;
    words.grow_to(count, [0; 8]);
    bytes.copy_to(as_bytes_mut(&mut words));
    Ok(words)
}

/// Makes integers below the modulus of `values`. A factor of 2^256 stays in them.
pub async fn check_words(values: &mut [Words], format: ScalarFormat, reduce: bool) -> Result<(), Error> {
    fill_runs(runtime(), values, &|first, run| {
        for (words, index) in run.iter_mut().zip(first..) {
            *words = format.read::<Scalar>(words, reduce).ok_or(Error::ScalarOutOfRange { index })?;
        }
        Ok(())
    })
    .await
}

/// A root or a shift, which the caller has checked.
pub fn constant(bytes: &Uint8Array) -> Scalar {
    let mut words = [[0; 8]];
    bytes.copy_to(as_bytes_mut(&mut words));
    Scalar::from_integer(words[0]).expect("it is below the modulus")
}

/// The result is every `parts`-th output from `first` on, in the format of `values`.
#[wasm_bindgen(js_name = startNtt)]
pub fn start_ntt(
    values: &ScalarInput,
    root: &Uint8Array,
    shift: &Uint8Array,
    inverse: bool,
    first: usize,
    parts: usize,
) -> Result<(), Failure> {
    let (format, reduce) = (parse(&ScalarFormat::NAMES, &values.format())?, values.reduce());
    let mut values = copy_words(&values.bytes(), 0)?;
    let coset = Coset { len: values.len(), root: constant(root), shift: constant(shift) };
    start(async move {
        check_words(&mut values, format, reduce).await?;
        let outputs =
            as_bytes_mut(Transform { coset, inverse, parts, first }.run(runtime(), &mut values).await?);
        if format == ScalarFormat::BigEndian {
            outputs.as_chunks_mut::<32>().0.iter_mut().for_each(|value| value.reverse());
        }
        Ok(outputs[..].into())
    });
    Ok(())
}
