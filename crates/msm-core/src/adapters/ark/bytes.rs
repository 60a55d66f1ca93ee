//! Between arkworks' numbers and the seam's bytes, which are what arkworks serialises a field element to.

use super::ark_ff::{BigInteger, Field, PrimeField};
use crate::field;
use crate::seam::Scalar;

pub fn write<F: Field>(element: &F, bytes: &mut [u8]) {
    element.serialize_uncompressed(bytes).expect("both fields have the same size");
}

pub fn read<F: Field>(bytes: &[u8]) -> F {
    F::deserialize_uncompressed(bytes).expect("both fields have the same modulus")
}

pub fn of_integer(integer: &impl BigInteger) -> Scalar {
    let mut scalar = [0; 32];
    let limbs = scalar.as_chunks_mut().0.iter_mut().zip(integer.as_ref());
    limbs.for_each(|(bytes, limb)| *bytes = limb.to_le_bytes());
    scalar
}

pub fn of_scalar(scalar: &impl PrimeField) -> Scalar {
    of_integer(&scalar.into_bigint())
}

/// Whether two prime fields are the same. The compiler works it out, and drops the code of the others.
#[inline(always)]
pub fn same_field<Theirs: PrimeField, Ours: field::PrimeField>() -> bool {
    let (theirs, ours) = (Theirs::MODULUS, Ours::MODULUS);
    let (limbs, pairs) = (theirs.as_ref(), ours.as_ref().as_chunks().0);
    limbs.len() == pairs.len()
        && limbs.iter().zip(pairs).all(|(&limb, &[low, high])| limb == u64::from(low) | u64::from(high) << 32)
}
