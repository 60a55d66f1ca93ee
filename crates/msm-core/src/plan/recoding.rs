//! How scalars are cut into rows and windows.
//!
//! A scalar is first cut into *rows*, each of which meets its own multiple of the base: a GLV half meets
//! phi(P), and row j of a table meets 2^(j stride) P. Every row is cut into the same *windows*, and the
//! rows of a window share its buckets.

use std::ops::Range;

use super::{Census, Method};
use crate::curve::glv;
use crate::scalars::DigitReader;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recoding {
    pub method: Method,
    pub glv: bool,
    pub rows: u32,
    /// Bits from one row to the next.
    pub stride: u32,
    /// Row j is row `j * row_step` of the table.
    pub row_step: u32,
    /// Bits of all rows together, with the sign. The last row may be shorter than the others.
    pub span: u32,
    /// The widest window.
    pub window: u32,
    /// Whether the windows share a row's bits evenly, rather than leave the last with what remains.
    pub balanced: bool,
}

impl Recoding {
    pub fn windows(&self) -> u32 {
        self.stride.div_ceil(self.window)
    }

    /// The bits of a row that make up a window.
    pub fn window_bits(&self, window: u32) -> Range<u32> {
        let start = |window: u32| match self.balanced {
            true => (window * self.stride).div_ceil(self.windows()),
            false => (window * self.window).min(self.stride),
        };
        start(window)..start(window + 1)
    }

    /// The highest weight of a bucket in a window.
    pub fn top_weight(&self, window: u32) -> u32 {
        1 << (self.window_bits(window).len() - 1)
    }

    /// `None` where the window lies past the end of the last row.
    pub fn reader(&self, row: u32, window: u32) -> Option<DigitReader> {
        let (origin, bits) = (row * self.stride, self.window_bits(window));
        let bits = origin + bits.start..self.span.min(origin + bits.end);
        // GLV halves are separate numbers; the rows of a table are parts of one.
        (!bits.is_empty()).then(|| DigitReader::new(bits, if self.glv { origin } else { 0 }))
    }

    /// How many digits of a window, over all rows, may not be zero.
    pub fn entries(&self, window: u32, census: &Census) -> u64 {
        let start = self.window_bits(window).start;
        let in_row = |row: u32| match row {
            1 if self.glv => census.reaching(glv::HALF_BITS),
            _ => census.reaching(row * self.stride + start),
        };
        (0..self.rows).map(|row| u64::from(in_row(row))).sum()
    }
}
