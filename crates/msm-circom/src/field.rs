//! The prime field. msm-core's Montgomery form is circom's, with R = 2^256.

#[cfg(feature = "bls12-381")]
use msm_core::curves::bls12_381::Scalar;
#[cfg(not(feature = "bls12-381"))]
use msm_core::curves::bn254::Scalar;
use msm_core::field::{Field, PrimeField, uint};

use crate::words::{self, Words};

pub const P: Words = Scalar::MODULUS;
pub const BITS: u32 = Scalar::BITS;
pub const NEGATED_INVERSE: u32 = Scalar::NEGATED_INVERSE;
/// R mod p, the Montgomery form of 1.
pub const R: Words = uint::divide_shifted(1, 256, &P).1;
pub const R_SQUARED: Words = uint::divide_shifted(1, 512, &P).1;
const HALF: Words = words::shift_right(&P, 1);

/// Brings a number below 2p below p.
#[inline(always)]
pub fn reduce_once(a: &Words) -> Words {
    if uint::is_less(a, &P) { *a } else { uint::sub(a, &P).0 }
}

#[inline(always)]
pub fn add(a: &Words, b: &Words) -> Words {
    reduce_once(&uint::add(a, b).0)
}

#[inline(always)]
pub fn sub(a: &Words, b: &Words) -> Words {
    match uint::sub(a, b) {
        (difference, true) => uint::add(&difference, &P).0,
        (difference, false) => difference,
    }
}

/// circom takes the numbers above p/2 for negative.
#[inline(always)]
pub fn is_negative(a: &Words) -> bool {
    uint::is_less(&HALF, a)
}

/// The inverse of a number in Montgomery form, in that form. Zero for zero.
#[inline(always)]
pub fn inverse(a: &Words) -> Words {
    Scalar::from_montgomery(*a).expect("runners reduce their inputs").inverse().to_montgomery()
}

/// `a factor`, in an eighth of the time of a whole product.
#[inline(never)]
pub fn times_short(a: &Words, factor: i32) -> Words {
    // The product is below 2^286, so its bits from here on fit 64. p has more than 31 there, so the estimate of
    // the quotient, which is below 2^31, is at most one too small.
    const TOP: u32 = 222;
    const P_TOP: u64 = uint::bits(&P, TOP, 64) + 1;
    const { assert!(BITS <= 255 && P_TOP > 5 << 29) };

    let (mut product, high) = words::times_word(a, factor.unsigned_abs());
    let top = u64::from(high) << (256 - TOP) | uint::bits(&product, TOP, 256 - TOP);
    if top >= P_TOP - 1 {
        let multiple = words::times_word(&P, (top / P_TOP) as u32).0;
        product = reduce_once(&uint::sub(&product, &multiple).0);
    }
    if factor < 0 { sub(&[0; 8], &product) } else { product }
}

/// `1 / k` for `|k| > 1`. If p t = 1 modulo |k|, then |k| divides p t - 1, and the quotient is -1 / |k| modulo p.
#[inline(always)]
pub fn inverse_of_short(k: i32) -> Words {
    let modulus = k.unsigned_abs();
    let (mut remainders, mut factors) = ([modulus, words::divide_by_word(&P, 0, modulus).1], [0i64, 1]);
    while remainders[1] > 1 {
        let quotient = remainders[0] / remainders[1];
        remainders = [remainders[1], remainders[0] - quotient * remainders[1]];
        factors = [factors[1], factors[0] - i64::from(quotient) * factors[1]];
    }
    let t = if factors[1] < 0 { factors[1] + i64::from(modulus) } else { factors[1] };
    let (low, high) = words::times_word(&P, t as u32);
    let quotient = words::divide_by_word(&low, high, modulus).0;
    if k < 0 { quotient } else { uint::sub(&P, &quotient).0 }
}
