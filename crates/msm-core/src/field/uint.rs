//! Unsigned integers as arrays of 32-bit words, least significant first.

/// Parses `0x` and hex digits. For constants: bad text fails the build.
pub const fn from_hex<const N: usize>(text: &str) -> [u32; N] {
    let [b'0', b'x', digits @ ..] = text.as_bytes() else { panic!("a constant starts with 0x") };
    let (mut words, mut i) = ([0; N], 0);
    while i < digits.len() {
        let digit = (digits[digits.len() - 1 - i] as char).to_digit(16).expect("a hex digit");
        words[i / 8] |= digit << (4 * (i % 8));
        i += 1;
    }
    words
}

#[inline(always)]
pub const fn from_u128(value: u128) -> [u32; 4] {
    [value as u32, (value >> 32) as u32, (value >> 64) as u32, (value >> 96) as u32]
}

/// The sum, and whether it wrapped.
#[inline(always)]
pub const fn add<const N: usize>(a: &[u32; N], b: &[u32; N]) -> ([u32; N], bool) {
    let (mut sum, mut carry, mut i) = ([0; N], 0, 0);
    while i < N {
        carry += a[i] as u64 + b[i] as u64;
        sum[i] = carry as u32;
        carry >>= 32;
        i += 1;
    }
    (sum, carry != 0)
}

/// The difference, and whether it wrapped, which is when `a < b`.
#[inline(always)]
pub const fn sub<const N: usize>(a: &[u32; N], b: &[u32; N]) -> ([u32; N], bool) {
    let (mut difference, mut borrow, mut i) = ([0; N], 0, 0);
    while i < N {
        borrow += a[i] as i64 - b[i] as i64;
        difference[i] = borrow as u32;
        borrow >>= 32;
        i += 1;
    }
    (difference, borrow != 0)
}

#[inline(always)]
pub fn is_less(a: &[u32], b: &[u32]) -> bool {
    a.iter().rev().lt(b.iter().rev())
}

#[inline(always)]
pub const fn bit_length(words: &[u32]) -> u32 {
    let mut length = words.len();
    while length > 0 && words[length - 1] == 0 {
        length -= 1;
    }
    if length == 0 { 0 } else { 32 * length as u32 - words[length - 1].leading_zeros() }
}

/// Up to 64 bits from `start` on. Bits past the end are zero.
#[inline(always)]
pub const fn bits(words: &[u32], start: u32, count: u32) -> u64 {
    const fn word(words: &[u32], index: u32) -> u64 {
        if (index as usize) < words.len() { words[index as usize] as u64 } else { 0 }
    }
    let (index, shift) = (start / 32, start % 32);
    let low = (word(words, index) | word(words, index + 1) << 32) >> shift;
    (low | word(words, index + 2) << 32 << (32 - shift)) & u64::MAX >> (64 - count)
}

/// `value * 2^shift` divided by `divisor`: the quotient's low words, and the remainder. Bit by bit, so
/// for constants only. The divisor's top bit must be clear.
pub const fn divide_shifted<const N: usize>(
    value: u128,
    shift: u32,
    divisor: &[u32; N],
) -> ([u32; N], [u32; N]) {
    let (mut quotient, mut remainder) = ([0; N], [0; N]);
    let mut position = 128 + shift;
    while position > 0 {
        position -= 1;
        remainder = add(&remainder, &remainder).0;
        quotient = add(&quotient, &quotient).0;
        if position >= shift {
            remainder[0] |= (value >> (position - shift)) as u32 & 1;
        }
        if let (reduced, false) = sub(&remainder, divisor) {
            remainder = reduced;
            quotient[0] |= 1;
        }
    }
    (quotient, remainder)
}

/// Cuts `words` into `limbs` from -2^(w-1) to 2^(w-1) - 1, but for the top one, which takes what is left.
/// The limbs must cover the value's bits.
#[inline(always)]
pub fn to_balanced_limbs(words: &[u32], limb_bits: u32, limbs: &mut [i64]) {
    let (mut carry, top) = (0, limbs.len() - 1);
    for (i, limb) in limbs.iter_mut().enumerate() {
        let sum = bits(words, i as u32 * limb_bits, limb_bits) as i64 + carry;
        carry = if i == top { 0 } else { (sum + (1 << (limb_bits - 1))) >> limb_bits };
        *limb = sum - (carry << limb_bits);
    }
}

/// The value of signed limbs modulo 2^(32 N).
#[inline(always)]
pub fn from_signed_limbs<const N: usize>(limbs: &[i64], limb_bits: u32) -> [u32; N] {
    let (mut words, mut carry, mut start) = ([0; N], 0, 0);
    for limb in limbs {
        carry += limb;
        set_bits(&mut words, start, carry as u64 & u64::MAX >> (64 - limb_bits));
        (carry, start) = (carry >> limb_bits, start + limb_bits);
    }
    set_bits(&mut words, start, carry as u64);
    words
}

/// Sets the bits of `value` from `start` on, as far as there are words.
#[inline(always)]
fn set_bits(words: &mut [u32], start: u32, value: u64) {
    let (index, shift) = (start as usize / 32, start % 32);
    let mut set = |index: usize, bits: u64| words.get_mut(index).map(|word| *word |= bits as u32);
    set(index, value << shift);
    set(index + 1, value >> (32 - shift));
    set(index + 2, value >> 32 >> (32 - shift));
}
