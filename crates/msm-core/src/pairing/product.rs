//! A product of pairings before its final exponentiation.

use super::fp12::Fp12;
use super::tower::{Family, Pairing};

/// A product of Miller functions. Any number of them share one final exponentiation.
pub struct MillerProduct<C: Pairing>(pub(super) Fp12<C>);

impl<C: Pairing> MillerProduct<C> {
    pub const BYTES: usize = size_of::<Fp12<C>>();
    /// No product with this factor pairs to one.
    pub const ZERO: Self = Self(Fp12::ZERO);

    /// The product of no pairs.
    pub fn empty() -> Self {
        Self(Fp12::one())
    }

    pub fn times(&self, other: &Self) -> Self {
        Self(self.0.times(&other.0))
    }

    /// Whether the product of the pairings is one.
    pub fn pairs_to_one(&self) -> bool {
        self.final_exponentiation().is_one()
    }

    /// For another instance of the same build.
    pub fn to_bytes(&self) -> Vec<u8> {
        { self.0 }.bytes_mut().to_vec()
    }

    /// The inverse of `to_bytes`. `None` for another length than `BYTES`.
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut value = Fp12::ZERO;
        (bytes.len() == Self::BYTES).then(|| value.bytes_mut().copy_from_slice(bytes))?;
        Some(Self(value))
    }

    /// The power by a multiple of (p^12 - 1) / r that r does not divide.
    #[inline(never)]
    pub fn final_exponentiation(&self) -> Fp12<C> {
        let f = self.0.conjugate().times(&self.0.inverse());
        let f = f.frobenius(2).times(&f);
        let x = C::X;
        match C::FAMILY {
            // Fuentes-Castañeda, Knapp and Rodríguez-Henríquez, "Faster hashing to G2", section 4.1.
            Family::Bn => {
                let f_2x = f.power(2 * x);
                let f_6xx = f_2x.power(x).power(3);
                let a = f_6xx.power(2 * x + 1).times(&f_2x.power(3));
                let b = a.times(&f_2x.conjugate());
                let low = a.times(&f_6xx).times(&f).times(&b.frobenius(1));
                low.times(&a.frobenius(2)).times(&b.times(&f.conjugate()).frobenius(3))
            }
            // Hayashida, Hayasaka and Teruya: (x - 1)^2 (x + p) (x^2 + p^2 - 1) + 3.
            Family::Bls12 => {
                let a = f.power(x - 1).power(x - 1);
                let b = a.power(x).times(&a.frobenius(1));
                b.power(x).power(x).times(&b.frobenius(2)).times(&b.conjugate()).times(&f.power(3))
            }
        }
    }
}
