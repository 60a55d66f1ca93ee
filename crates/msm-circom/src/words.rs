//! Integers of 256 bits.

use msm_core::field::uint;

/// Least significant first.
pub type Words = [u32; 8];

#[inline(always)]
pub const fn from_u64(value: u64) -> Words {
    [value as u32, (value >> 32) as u32, 0, 0, 0, 0, 0, 0]
}

#[inline(always)]
pub fn is_zero(words: &[u32]) -> bool {
    words.iter().fold(0, |any, word| any | word) == 0
}

/// Unlike `==`, it calls no `memcmp`.
#[inline(always)]
pub fn are_equal(a: &[u32], b: &[u32]) -> bool {
    a.iter().zip(b).fold(0, |any, (a, b)| any | (a ^ b)) == 0
}

/// `count` is below 256.
#[inline(always)]
pub const fn shift_right(a: &Words, count: u32) -> Words {
    let (mut shifted, mut i) = ([0; 8], 0);
    while i < 8 {
        shifted[i] = uint::bits(a, count + 32 * i as u32, 32) as u32;
        i += 1;
    }
    shifted
}

/// The low 256 bits.
#[inline(always)]
pub fn shift_left(a: &Words, count: u32) -> Words {
    let (words, bits) = (count as usize / 32, count % 32);
    let word = |index: usize| u64::from(*a.get(index.wrapping_sub(words)).unwrap_or(&0));
    let mut shifted = [0; 8];
    for (i, target) in shifted.iter_mut().enumerate() {
        *target = ((word(i) << 32 | word(i.wrapping_sub(1))) << bits >> 32) as u32;
    }
    shifted
}

/// The low words of the product, and the one above them.
#[inline(always)]
pub fn times_word(a: &Words, factor: u32) -> (Words, u32) {
    let (mut product, mut carry) = ([0; 8], 0);
    for (target, &word) in product.iter_mut().zip(a) {
        carry = (carry >> 32) + u64::from(word) * u64::from(factor);
        *target = carry as u32;
    }
    (product, (carry >> 32) as u32)
}

/// The product of two numbers below 2^128.
#[inline(always)]
pub fn product_of_halves(a: &Words, b: &Words) -> Words {
    let mut product = [0; 8];
    for i in 0..4 {
        let mut carry = 0;
        for j in 0..4 {
            carry = (carry >> 32) + u64::from(product[i + j]) + u64::from(a[i]) * u64::from(b[j]);
            product[i + j] = carry as u32;
        }
        product[i + 4] = (carry >> 32) as u32;
    }
    product
}

/// Quotient and remainder of `a` with `high`, which is below the divisor, as one more word.
#[inline(never)]
pub fn divide_by_word(a: &Words, high: u32, divisor: u32) -> (Words, u32) {
    let (mut quotient, mut remainder) = ([0; 8], high);
    for (target, &word) in quotient.iter_mut().zip(a).rev() {
        *target = ((u64::from(remainder) << 32 | u64::from(word)) / u64::from(divisor)) as u32;
        remainder = word.wrapping_sub(target.wrapping_mul(divisor));
    }
    (quotient, remainder)
}

/// Quotient and remainder, by Knuth's Algorithm D (The Art of Computer Programming, 4.3.1). `divisor` is not zero.
#[inline(never)]
pub fn divide(a: &Words, divisor: &Words) -> (Words, Words) {
    let divisor_bits = uint::bit_length(divisor);
    if divisor_bits <= 32 {
        let (quotient, remainder) = divide_by_word(a, 0, divisor[0]);
        return (quotient, from_u64(remainder.into()));
    }
    // Reading from the divisor's top bit takes the place of normalising. Rounded up, the top makes each estimate
    // at most three too small, and never too large.
    let start = divisor_bits - 32;
    let top = uint::bits(divisor, start, 32) + 1;
    let (mut quotient, mut remainder) = ([0; 8], *a);
    for place in (0..=uint::bit_length(a).saturating_sub(divisor_bits) / 32).rev() {
        let shifted = shift_left(divisor, 32 * place);
        let mut digit = (uint::bits(&remainder, start + 32 * place, 64) / top) as u32;
        remainder = uint::sub(&remainder, &times_word(&shifted, digit).0).0;
        while let (less, false) = uint::sub(&remainder, &shifted) {
            (remainder, digit) = (less, digit + 1);
        }
        quotient[place as usize] = digit;
    }
    (quotient, remainder)
}
