//! Values as words, and their way into lanes and back.

use crate::Error;
use crate::field::{Lanes, PrimeField, each_lane};
use crate::runtime::Runtime;

/// An integer below the modulus, least significant word first.
pub type Words = [u32; 8];

/// A field whose elements are [`Words`].
pub trait ScalarField: PrimeField<Words = Words> {}

impl<F: PrimeField<Words = Words>> ScalarField for F {}

type Fill<'a> = dyn Fn(usize, &mut [Words]) -> Result<(), Error> + Sync + 'a;

/// The values of one task: a whole number of vectors.
pub const RUN: usize = 1024;

/// The first four of `values`, or all with zeros after them. Each lane holds its value times a constant
/// of the backend, which [`store`] takes off again.
pub fn load<F: ScalarField>(out: &mut F::Lanes, values: &[Words]) {
    out.assign_scaled_fields(&each_lane(|lane| element(values.get(lane).unwrap_or(&[0; 8]))));
}

/// The element whose Montgomery form is `words`.
#[inline(never)]
pub fn element<F: ScalarField>(words: &Words) -> F {
    F::from_montgomery(*words).expect("a value is below the modulus")
}

/// Writes the lanes to as many of `values` as there are, up to four.
pub fn store<F: ScalarField>(lanes: &F::Lanes, values: &mut [Words]) {
    values.iter_mut().zip(lanes.to_scaled_fields()).for_each(|(words, field)| *words = field.to_montgomery());
}

/// The bytes of the values, which in wasm are little-endian.
pub fn as_bytes_mut(values: &mut [Words]) -> &mut [u8] {
    // SAFETY: arrays of integers have no padding, and any bytes are valid for them.
    unsafe { std::slice::from_raw_parts_mut(values.as_mut_ptr().cast(), size_of_val(values)) }
}

/// Has threads call `fill` on runs of `values`, with the index of the run's first, a multiple of four.
pub async fn fill_runs(runtime: &Runtime, values: &mut [Words], fill: &Fill<'_>) -> Result<(), Error> {
    let runs = values.chunks_mut(RUN).enumerate().map(|(run, values)| (values, run * RUN..(run + 1) * RUN));
    runtime.for_each(runs, RUN, |values, indices| fill(indices.start, values)).await
}
