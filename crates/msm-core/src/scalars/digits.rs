//! The signed digits of a scalar.

use std::ops::Range;

use super::Scalar;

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
