//! Scalars: how they come in, and how they are cut into halves and digits.

mod decode;
mod digits;
mod split;

pub use decode::{RawScalars, ScalarFormat, Scalars};
pub use digits::DigitReader;

use crate::field::uint;

/// A scalar between -r/2 and r/2, in two's complement, so that -1 is as cheap as 1.
#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(transparent)]
pub struct Scalar(pub [u32; 8]);

impl Scalar {
    pub const ZERO: Self = Self([0; 8]);
    pub const BITS: u32 = 256;

    pub fn as_bytes_mut(scalars: &mut [Self]) -> &mut [u8] {
        // SAFETY: a `Scalar` is an array of integers, so it has no padding and any bytes are valid.
        unsafe { std::slice::from_raw_parts_mut(scalars.as_mut_ptr().cast(), size_of_val(scalars)) }
    }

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
