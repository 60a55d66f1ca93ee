//! Gallant, Lambert and Vanstone's split of a scalar into two halves, for curves y^2 = x^3 + b.

use super::digits::Scalar;
use crate::field::{PrimeField, uint};

/// Bits of a half, with its sign.
pub const HALF_BITS: u32 = 128;
/// The fixed point of the rounding factors. It leaves a quotient wrong by under 2^-24.
const POINT: u32 = 280;
/// Low words of a scalar that are too small to change a quotient by more than 2^-28.
const DROPPED_WORDS: usize = 3;

/// The pairs (k1, k2) with k1 + k2 lambda = 0 mod r are spanned by (a, -b) and (b, a + b), where
/// r = a^2 + ab + b^2 and lambda = a / b.
pub struct Lattice {
    pub a: [u32; 4],
    pub b: [u32; 4],
    /// 2^POINT (a + b) / r and 2^POINT b / r.
    rounding_factors: [[u32; 8]; 2],
}

impl Lattice {
    pub const fn new<F: PrimeField<Words = [u32; 8]>>(a: u128, b: u128) -> Self {
        // Rounding leaves halves of at most (a + b) / 2 and (a + 2b) / 2; the rest is for its errors.
        assert!(a / 2 + b + (a >> 16) < 1 << (HALF_BITS - 1), "the halves would not fit");
        let rounding_factors = [
            uint::divide_shifted(a + b, POINT, &F::MODULUS).0,
            uint::divide_shifted(b, POINT, &F::MODULUS).0,
        ];
        Self { a: words(a), b: words(b), rounding_factors }
    }

    /// Two signed halves, side by side, with `scalar = low + high lambda` (Babai's rounding).
    /// A scalar that already fits a half stays whole.
    #[inline]
    pub fn split(&self, scalar: &Scalar) -> Scalar {
        let (magnitude, negative) = scalar.magnitude();
        if uint::bit_length(&magnitude) < HALF_BITS {
            return Scalar::from_halves(integer(&scalar.0, 0), 0);
        }
        let [c1, c2] = [0, 1].map(|index| rounded_product(&magnitude, &self.rounding_factors[index]));
        // The true halves fit 128 bits, so what wraps on the way does not matter.
        let (a, b) = (&self.a, &self.b);
        let (c1_b, c2_b) = (low_product(&c1, b), low_product(&c2, b));
        let low = integer(&magnitude, 0).wrapping_sub(low_product(&c1, a)).wrapping_sub(c2_b);
        let high = c1_b.wrapping_sub(low_product(&c2, a)).wrapping_sub(c2_b);
        if negative {
            Scalar::from_halves(low.wrapping_neg(), high.wrapping_neg())
        } else {
            Scalar::from_halves(low, high)
        }
    }
}

const fn words(value: u128) -> [u32; 4] {
    [value as u32, (value >> 32) as u32, (value >> 64) as u32, (value >> 96) as u32]
}

/// The 128 bits from bit `start` on.
#[inline(always)]
fn integer(words: &[u32], start: u32) -> u128 {
    u128::from(uint::bits(words, start, 64)) | u128::from(uint::bits(words, start + 64, 64)) << 64
}

/// The low `N` words of `start + a b`. Wasm has no wider multiplication than this.
#[inline(always)]
fn multiply_add<const N: usize>(mut start: [u32; N], a: &[u32], b: &[u32]) -> [u32; N] {
    for (i, &a) in a.iter().enumerate() {
        let mut carry = 0;
        for (j, word) in start.iter_mut().enumerate().skip(i).take(b.len() + 1) {
            carry += u64::from(a) * u64::from(b.get(j - i).copied().unwrap_or(0)) + u64::from(*word);
            *word = carry as u32;
            carry >>= 32;
        }
    }
    start
}

#[inline(always)]
fn low_product(a: &[u32; 4], b: &[u32; 4]) -> u128 {
    integer(&multiply_add([0; 4], a, b), 0)
}

/// `scalar factor / 2^POINT`, rounded. A factor has five words for any r of about 2^254.
#[inline(always)]
fn rounded_product(scalar: &[u32; 8], factor: &[u32; 8]) -> [u32; 4] {
    const SHIFT: u32 = POINT - 32 * DROPPED_WORDS as u32;
    let product = multiply_add([0; 10], &scalar[DROPPED_WORDS..], &factor[..5]);
    words(integer(&product, SHIFT) + u128::from(uint::bits(&product, SHIFT - 1, 1)))
}
