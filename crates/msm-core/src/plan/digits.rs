//! Signed scalars, and their signed digits.

use std::ops::Range;

use crate::field::uint;

/// A scalar between -r/2 and r/2, in two's complement, so that -1 is as cheap as 1.
#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(transparent)]
pub struct Scalar(pub [u32; 8]);

impl Scalar {
    pub const ZERO: Self = Self([0; 8]);
    pub const BITS: u32 = 256;

    /// `value` or `value - order`, whichever is smaller, for a value below the order.
    #[inline]
    pub fn centered(value: [u32; 8], order: &[u32; 8]) -> Self {
        let half_order: [u32; 8] = std::array::from_fn(|i| uint::bits(order, 32 * i as u32 + 1, 32) as u32);
        Self(if uint::is_less(&half_order, &value) { uint::sub(&value, order).0 } else { value })
    }

    #[inline(always)]
    pub fn from_halves(low: u128, high: u128) -> Self {
        Self(std::array::from_fn(|i| (if i < 4 { low } else { high } >> (32 * (i % 4))) as u32))
    }

    /// The absolute value, and whether the scalar is negative.
    #[inline(always)]
    pub fn magnitude(&self) -> ([u32; 8], bool) {
        // Without a branch, which random signs would mispredict half the time.
        let sign = (self.0[7] as i32 >> 31) as u32;
        (uint::sub(&std::array::from_fn(|i| self.0[i] ^ sign), &[sign; 8]).0, sign != 0)
    }

    /// The bits of the absolute value.
    #[inline(always)]
    pub fn bit_length(&self) -> u32 {
        uint::bit_length(&self.magnitude().0)
    }
}

/// Reads one digit of Booth's recoding: the window as a signed number, plus the bit below it.
///
/// Digits run from -2^(c-1) to 2^(c-1), as in Botrel and El Housni's Algorithm 2, but no carry goes from
/// one window to the next. So each task reads its own, and the top window cannot overflow.
#[derive(Clone, Copy)]
pub struct DigitReader {
    word: usize,
    /// Shifts that bring the window to the top of two words, and then down to the bottom.
    up: u32,
    down: u32,
    /// The bit below the window within those two words, or zero where the number starts there.
    bit_below: u64,
}

impl DigitReader {
    /// For a window of 1 to 30 `bits` of a number whose lowest bit is `origin`.
    pub fn new(bits: Range<u32>, origin: u32) -> Self {
        let word = (bits.start.saturating_sub(1) / 32).min(6);
        Self {
            word: word as usize,
            up: 64 - (bits.end - 32 * word),
            down: 64 - bits.len() as u32,
            bit_below: if bits.start > origin { 1 << (bits.start - 1 - 32 * word) } else { 0 },
        }
    }

    #[inline(always)]
    pub fn read(&self, Scalar(words): &Scalar) -> i32 {
        let word = self.word.min(6);
        let pair = u64::from(words[word]) | u64::from(words[word + 1]) << 32;
        ((pair << self.up) as i64 >> self.down) as i32 + i32::from(pair & self.bit_below != 0)
    }
}
