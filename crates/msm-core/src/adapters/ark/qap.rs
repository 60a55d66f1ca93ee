//! From the values of a circuit's rows to the scalars of a key's H points.

use super::ark_ff::{BigInteger, PrimeField};
use super::ntt::{quotient, root_of_unity, transform};
use crate::Error;

/// The reduction from R1CS to QAP that a key was made with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Reduction {
    /// ark-groth16's `LibsnarkReduction`.
    #[default]
    Libsnark,
    /// ark-circom's `CircomReduction`.
    Circom,
    /// The same with snarkjs's roots of unity, for a key from a `.zkey` file. On BN254 the two agree.
    Snarkjs,
}

impl Reduction {
    /// The size of the domain for which a key has so many H points, if there is one.
    pub(super) fn domain(self, h_points: usize) -> Option<usize> {
        Some(h_points + usize::from(self == Self::Libsnark)).filter(|size| size.is_power_of_two())
    }

    /// Takes the values of a and b on the domain, alternating, and gives the scalars in their place.
    pub(super) fn quotient<F: PrimeField>(self, rows: &mut [F]) -> Result<&[F], Error> {
        let len = rows.len() / 2;
        let (root, shift) = match self {
            Self::Libsnark => (root_of_unity(len)?, F::GENERATOR),
            Self::Circom => (root_of_unity(len)?, root_of_unity(2 * len)?),
            Self::Snarkjs => (snarkjs_root(len), snarkjs_root(2 * len)),
        };
        quotient(rows, root, shift)?;
        let a = &mut rows[..len];
        if self != Self::Libsnark {
            return Ok(a);
        }
        // The vanishing polynomial has one value on the whole coset.
        let vanishing = shift.pow([len as u64]) - F::ONE;
        let inverse = vanishing.inverse().expect("the generator is in no smaller subgroup");
        a.iter_mut().for_each(|value| *value *= inverse);
        transform(a, root, shift, true)?;
        Ok(&a[..len - 1])
    }
}

/// A power of the least number that is no square.
fn snarkjs_root<F: PrimeField>(order: usize) -> F {
    let base = (2u64..).map(F::from).find(|number| number.legendre().is_qnr()).expect("half of all are");
    let mut exponent = F::MODULUS;
    (0..order.ilog2()).for_each(|_| exponent.div2());
    base.pow(exponent)
}
