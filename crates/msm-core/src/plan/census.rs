//! What the planner knows of an MSM's scalars.

use crate::scalars::Scalar;

/// How many terms have scalars of each length. Zeros and bases at infinity are not terms.
pub struct Census {
    /// Scalars given, terms or not.
    pub scalars: usize,
    /// Entry i counts the terms of more than i bits.
    longer_than: [u32; Scalar::BITS as usize],
}

impl Census {
    /// From the bit length of each scalar, with 0 for one that is not a term.
    pub fn new(lengths: impl ExactSizeIterator<Item = u32>) -> Self {
        let mut census = Self { scalars: lengths.len(), longer_than: [0; _] };
        lengths.filter(|&length| length > 0).for_each(|length| census.longer_than[length as usize - 1] += 1);
        for bit in (1..census.longer_than.len()).rev() {
            census.longer_than[bit - 1] += census.longer_than[bit];
        }
        census
    }

    /// Scalars that are uniform modulo an order of `order_bits`.
    pub fn uniform(scalars: usize, order_bits: u32) -> Self {
        let count = |bit| if bit + 1 < order_bits as usize { scalars as u32 } else { 0 };
        Self { scalars, longer_than: std::array::from_fn(count) }
    }

    /// A census whose plans serve both MSMs, which are equally long.
    pub fn covering(mut self, other: &Self) -> Self {
        self.longer_than
            .iter_mut()
            .zip(other.longer_than)
            .for_each(|(count, other)| *count = other.max(*count));
        self
    }

    /// The number of scalars, and then the counts. The words of the parts of an MSM add up to its own.
    pub fn to_words(&self) -> impl Iterator<Item = u32> {
        std::iter::once(self.scalars as u32).chain(self.longer_than)
    }

    pub fn from_words(words: &[u32]) -> Self {
        Self { scalars: words[0] as usize, longer_than: std::array::from_fn(|bit| words[1 + bit]) }
    }

    /// The bits that hold any of the scalars with its sign.
    pub fn span(&self) -> u32 {
        self.longer_than.partition_point(|&count| count > 0) as u32 + 1
    }

    /// The terms that can have a digit in a window that starts at `bit`.
    pub fn reaching(&self, bit: u32) -> u32 {
        self.longer_than.get(bit.saturating_sub(1) as usize).copied().unwrap_or(0)
    }
}
