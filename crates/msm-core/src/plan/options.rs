//! The choices that a plan makes, and how a caller forces them.

use std::ops::RangeInclusive;

use super::bucket_set;
use crate::Error;

/// The window widths that exist.
pub const WINDOWS: RangeInclusive<u32> = 2..=20;

/// The coordinates in which buckets are summed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Accumulator {
    Affine,
    Xyzz,
    Edwards,
}

impl Accumulator {
    pub const NAMES: [(&str, Self); 3] =
        [("affine", Self::Affine), ("xyzz", Self::Xyzz), ("edwards", Self::Edwards)];

    pub fn form(self) -> Form {
        if self == Self::Edwards { Form::Edwards } else { Form::Weierstrass }
    }

    /// Field elements in a bucket.
    pub fn coordinates(self) -> usize {
        if self == Self::Affine { 2 } else { 4 }
    }
}

/// How bases are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// (x, y).
    Weierstrass,
    /// (v - u, v + u, 2d u v).
    Edwards,
}

impl Form {
    pub fn coordinates(self) -> usize {
        if self == Self::Edwards { 3 } else { 2 }
    }

    pub fn accumulators(self) -> &'static [Accumulator] {
        match self {
            Self::Weierstrass => &[Accumulator::Affine, Accumulator::Xyzz],
            Self::Edwards => &[Accumulator::Edwards],
        }
    }
}

/// Which multiples of the bases are precomputed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    None,
    /// Brickell, Gordon, McCurley and Wilson's powers of two, for every window or every few.
    Bgmw,
    /// Those, each with its double and triple, for Luo, Fu and Gong's bucket set.
    Lfg,
}

impl Method {
    pub const NAMES: [(&str, Self); 3] = [("none", Self::None), ("bgmw", Self::Bgmw), ("lfg", Self::Lfg)];

    pub fn multiples(self) -> u32 {
        if self == Self::Lfg { 3 } else { 1 }
    }
}

/// Row j of a table holds 2^(j stride) P for each base P.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableShape {
    pub method: Method,
    pub rows: u32,
    pub stride: u32,
}

impl TableShape {
    pub const NONE: Self = Self { method: Method::None, rows: 1, stride: 0 };

    /// The table with this stride for a group whose order has `order_bits`, if there is one.
    pub fn new(method: Method, stride: u32, order_bits: u32) -> Option<Self> {
        let strides = match method {
            Method::None => return (stride == 0).then_some(Self::NONE),
            Method::Bgmw => *WINDOWS.start()..=order_bits - 1,
            Method::Lfg => bucket_set::WINDOWS,
        };
        strides.contains(&stride).then(|| Self { method, rows: order_bits.div_ceil(stride), stride })
    }

    pub fn points_per_base(&self) -> usize {
        (self.rows * self.method.multiples()) as usize
    }

    /// Entries in the table of digit decompositions that goes with it.
    pub fn decompositions(&self) -> usize {
        if self.method == Method::Lfg { (1 << self.stride) + 1 } else { 0 }
    }
}

/// Forces parts of a plan. It never changes a result.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tuning {
    pub accumulator: Option<Accumulator>,
    pub window: Option<u32>,
    pub glv: Option<bool>,
    pub method: Option<Method>,
    /// Plans as if there were this many threads.
    pub threads: Option<usize>,
}

impl Tuning {
    pub(super) fn windows(&self) -> Result<RangeInclusive<u32>, Error> {
        match self.window {
            None => Ok(WINDOWS),
            Some(window) if WINDOWS.contains(&window) => Ok(window..=window),
            Some(_) => Err(Error::BadOption("tuning.window must be from 2 to 20")),
        }
    }
}
