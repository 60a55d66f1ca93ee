//! Transforms in the scalar fields of an adapter's curves.

use super::ff::PrimeField;
use super::scalars::{self, Calls};
use crate::Error;
use crate::adapters::erased::on_copy;
use crate::seam::Ntt;

/// From a polynomial's coefficients to its values at `shift * root^i`, in natural order. The root is the power of
/// `F::ROOT_OF_UNITY` that halo2 and bellman take, and a `shift` of one gives the subgroup itself.
///
/// # Errors
/// [`Error::Unsupported`] for a field that is not the scalar field of this module's curves, and those of [`Ntt::run`].
pub fn ntt<F: PrimeField>(values: &mut [F], shift: F) -> Result<(), Error> {
    ntt_with_root(values, root_of_unity(values.len()), shift)
}

/// Undoes [`ntt`].
///
/// # Errors
/// As for [`ntt`].
pub fn inverse_ntt<F: PrimeField>(values: &mut [F], shift: F) -> Result<(), Error> {
    inverse_ntt_with_root(values, root_of_unity(values.len()), shift)
}

/// [`ntt`] with the caller's root, whose order is the number of values.
///
/// # Errors
/// As for [`ntt`].
pub fn ntt_with_root<F: PrimeField>(values: &mut [F], root: F, shift: F) -> Result<(), Error> {
    transform(values, root, shift, false)
}

/// Undoes [`ntt_with_root`], given the same root and not its inverse.
///
/// # Errors
/// As for [`ntt`].
pub fn inverse_ntt_with_root<F: PrimeField>(values: &mut [F], root: F, shift: F) -> Result<(), Error> {
    transform(values, root, shift, true)
}

/// If the field has no root of this order, the seam refuses the one that this gives.
fn root_of_unity<F: PrimeField>(order: usize) -> F {
    (order.trailing_zeros()..F::S).fold(F::ROOT_OF_UNITY, |root, _| root.square())
}

fn transform<F: PrimeField>(values: &mut [F], root: F, shift: F, inverse: bool) -> Result<(), Error> {
    let run = Calls::<F>::find()?.transform;
    let ntt = Ntt { root: scalars::write(&root), shift: scalars::write(&shift), inverse };
    on_copy(values, scalars::write, scalars::read, |copy| run(&ntt, copy))
}
