//! Transforms in any field that is the scalar field of one of the seam's groups.

use std::marker::PhantomData;

use super::ark_ff::PrimeField;
use super::bytes;
use crate::Error;
use crate::adapters::erased::{Transform, on_copy};
use crate::curve::ScalarOf;
use crate::field::{Field as _, PrimeField as _};
use crate::seam::{self, Group, Ntt, Search};

/// As `fft_in_place` of ark-poly's radix-2 domain with the offset `shift`, which is one for the subgroup itself.
///
/// # Errors
/// [`Error::Unsupported`] for a field that this crate lacks, and those of [`Ntt::run`].
pub fn ntt<F: PrimeField>(values: &mut [F], shift: F) -> Result<(), Error> {
    transform(values, root_of_unity(values.len())?, shift, false)
}

/// Undoes [`ntt`], as `ifft_in_place` does.
///
/// # Errors
/// As for [`ntt`].
pub fn inverse_ntt<F: PrimeField>(values: &mut [F], shift: F) -> Result<(), Error> {
    transform(values, root_of_unity(values.len())?, shift, true)
}

pub fn root_of_unity<F: PrimeField>(order: usize) -> Result<F, Error> {
    let root = order.is_power_of_two().then(|| F::get_root_of_unity(order as u64));
    root.flatten().ok_or(Error::BadOption("the length must be a power of two that the field has a root for"))
}

pub fn transform<F: PrimeField>(values: &mut [F], root: F, shift: F, inverse: bool) -> Result<(), Error> {
    in_core(values, root, shift, inverse, |calls| calls.transform)
}

/// Overwrites the first half of `rows`, in which A w and B w alternate, with a b - c on a coset.
#[allow(dead_code, reason = "only a prover calls it")]
pub fn quotient<F: PrimeField>(rows: &mut [F], root: F, shift: F) -> Result<(), Error> {
    in_core(rows, root, shift, false, |calls| calls.quotient)
}

fn in_core<F: PrimeField>(
    values: &mut [F],
    root: F,
    shift: F,
    inverse: bool,
    choose: fn(Calls) -> Transform,
) -> Result<(), Error> {
    let calls = seam::search::<ScalarsAre<F>>()
        .ok_or(Error::Unsupported("this field is not the scalar field of any group in msm_core::seam"))?;
    let ntt = Ntt { root: bytes::of_scalar(&root), shift: bytes::of_scalar(&shift), inverse };
    on_copy(values, bytes::of_scalar, bytes::read, |copy| choose(calls)(&ntt, copy))
}

struct Calls {
    transform: Transform,
    quotient: Transform,
}

struct ScalarsAre<F>(PhantomData<F>);

impl<F: PrimeField> Search for ScalarsAre<F> {
    type Found = Calls;

    #[inline(always)]
    fn test<G: Group>() -> Option<Self::Found> {
        if const { F::MODULUS_BIT_SIZE == ScalarOf::<G>::BITS && G::Field::DEGREE == 1 } {
            bytes::same_field::<F, ScalarOf<G>>()
                .then_some(Calls { transform: Ntt::run::<G>, quotient: Ntt::quotient::<G> })
        } else {
            None
        }
    }
}
