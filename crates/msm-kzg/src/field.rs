//! The scalar field: its elements as bytes, its roots of unity, and challenges.

use std::array::from_fn;

use msm_core::curves::bls12_381::{SCALAR_GENERATOR, Scalar};
use msm_core::field::{Factor, Field, PrimeField};
use msm_core::ntt::{Coset, Words, root_of_unity};
use msm_core::scalars::ScalarFormat;
use sha2::{Digest, Sha256};

use crate::Bytes32;
use crate::refusal::{Item, Outcome};

pub type Fr = Scalar;

/// The integer that `bytes` spell. `None` if that is r or more, unless `reduce`.
fn read(bytes: &Bytes32, reduce: bool) -> Option<Words> {
    ScalarFormat::BigEndian.read::<Fr>(&from_fn(|i| u32::from_le_bytes(bytes.as_chunks().0[i])), reduce)
}

fn element(words: Words) -> Fr {
    Fr::from_integer(words).expect("it is below r")
}

pub fn small(value: usize) -> Fr {
    element([value as u32, 0, 0, 0, 0, 0, 0, 0])
}

pub fn bytes_to_bls_field(bytes: &Bytes32, item: Item) -> Outcome<Fr> {
    read(bytes, false).map(element).ok_or(item.out_of_range(None))
}

/// Gives `visit` each field element of a blob or a cell, with its index.
pub fn read_each(bytes: &[u8], item: Item, mut visit: impl FnMut(usize, Words)) -> Outcome<()> {
    for (index, bytes) in bytes.as_chunks().0.iter().enumerate() {
        visit(index, read(bytes, false).ok_or(item.out_of_range(Some(index)))?);
    }
    Ok(())
}

pub fn to_bytes(words: &Words) -> Bytes32 {
    let mut bytes = [0; 32];
    for (target, word) in bytes.as_chunks_mut().0.iter_mut().zip(words.iter().rev()) {
        *target = word.to_be_bytes();
    }
    bytes
}

#[inline(never)]
pub fn hash(parts: &[&[u8]]) -> Bytes32 {
    parts.iter().fold(Sha256::new(), Sha256::chain_update).finalize().into()
}

pub fn hash_to_bls_field(parts: &[&[u8]]) -> Fr {
    element(read(&hash(parts), true).expect("it is reduced"))
}

pub fn powers(base: Fr) -> impl Iterator<Item = Fr> {
    std::iter::successors(Some(Fr::ONE), move |power| Some(power.times(&base)))
}

/// The `len`-th roots of unity.
pub fn domain(len: usize) -> Coset<Fr> {
    let root = root_of_unity(SCALAR_GENERATOR, len.ilog2()).expect("2^32 divides r - 1");
    Coset { len, root, shift: Fr::ONE }
}

pub fn reverse_bits(index: usize, len: usize) -> usize {
    index.reverse_bits() >> (usize::BITS - len.ilog2())
}
