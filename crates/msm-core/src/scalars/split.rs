//! Gallant, Lambert and Vanstone's split of a scalar into two halves.

use super::Scalar;
use crate::curve::glv::{HALF_BITS, Lattice, POINT};
use crate::field::uint;

/// Low words of a scalar that are too small to change a quotient by more than 2^-28.
const DROPPED_WORDS: usize = 3;

impl Lattice {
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
        // Without a branch, which random signs would mispredict half the time.
        let sign = u128::from(negative).wrapping_neg();
        Scalar::from_halves((low ^ sign).wrapping_sub(sign), (high ^ sign).wrapping_sub(sign))
    }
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
    uint::from_u128(integer(&product, SHIFT) + u128::from(uint::bits(&product, SHIFT - 1, 1)))
}
