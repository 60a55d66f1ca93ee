//! A modulus cut into signed limbs.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

pub struct Radix {
    pub modulus: BigInt,
    pub limb_bits: u32,
    /// p in balanced limbs, least significant first.
    pub limbs: Vec<i64>,
    /// -1/p mod 2^limb_bits, balanced.
    pub negated_inverse: i64,
}

impl Radix {
    /// With as few limbs as hold the modulus and `spare_bits` more.
    pub fn new(modulus: BigInt, limb_bits: u32, spare_bits: u64) -> Self {
        let count = (modulus.bits() + spare_bits).div_ceil(limb_bits.into()) as usize;
        let base = BigInt::one() << limb_bits;
        let inverse = modulus.modinv(&base).expect("the modulus is odd");
        let mut radix = Self { modulus, limb_bits, limbs: vec![0; count], negated_inverse: 0 };
        radix.limbs = radix.balanced_limbs(&radix.modulus);
        radix.negated_inverse = radix.balanced_limbs(&-inverse)[0];
        radix
    }

    pub fn len(&self) -> usize {
        self.limbs.len()
    }

    pub fn base(&self) -> f64 {
        2f64.powi(self.limb_bits as i32)
    }

    /// The largest magnitude of a balanced limb.
    pub fn half_base(&self) -> u128 {
        1 << (self.limb_bits - 1)
    }

    /// The Montgomery radix R.
    pub fn montgomery_radix(&self) -> BigInt {
        BigInt::one() << (self.limb_bits as usize * self.len())
    }

    /// p in units of the top limb.
    pub fn modulus_in_top_limbs(&self) -> f64 {
        let top_weight = 2f64.powi((self.limb_bits as usize * (self.len() - 1)) as i32);
        self.modulus.to_f64().expect("floats hold any modulus") / top_weight
    }

    /// p / R.
    pub fn fill(&self) -> f64 {
        self.modulus_in_top_limbs() / self.base()
    }

    /// The limbs of (1 + q p) / B, where B is the base and q is `negated_inverse`. That is 1 / B modulo p.
    pub fn base_inverse(&self) -> Vec<i64> {
        self.balanced_limbs(&((&self.modulus * self.negated_inverse + 1) >> self.limb_bits))
    }

    /// `value` in limbs from -2^(w-1) to 2^(w-1) - 1. The top one takes all that is left.
    pub fn balanced_limbs(&self, value: &BigInt) -> Vec<i64> {
        let mut rest = value.clone();
        let next_limb = |index: usize| {
            let is_top = index + 1 == self.len();
            let high = if is_top { BigInt::ZERO } else { (&rest + self.half_base()) >> self.limb_bits };
            let limb = &rest - (&high << self.limb_bits);
            rest = high;
            limb.to_i64().expect("a limb is narrower than 64 bits")
        };
        (0..self.len()).map(next_limb).collect()
    }
}
