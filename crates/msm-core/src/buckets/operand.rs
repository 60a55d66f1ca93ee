//! Names for the points that an addition can read.

use crate::curve::{Group, LanesOf, StoredOf};
use crate::field::{LANES, Lanes, Mask, each_lane, mask_of};
use crate::runtime::{Buffer, CACHE_LINE};
use crate::storage::SEGMENT_POINTS;

/// A base or its GLV image, perhaps negated, or a slot that holds a sum. Only names move between
/// buckets, so a bucket's first point costs nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Operand(u32);

impl Operand {
    pub const NONE: Self = Self(u32::MAX);
    const NEGATED: u32 = 1 << 31;
    const SLOT: u32 = 1 << 30;
    /// More bases than this do not fit in wasm's memory. As many names again are left for their images.
    pub const MOST_POINTS: usize = Self::SLOT as usize / 2;

    #[inline(always)]
    pub fn base(segment: usize, offset: usize) -> Self {
        Self((segment * SEGMENT_POINTS + offset) as u32)
    }

    #[inline(always)]
    pub fn slot(index: u32) -> Self {
        Self(index | Self::SLOT)
    }

    /// The base or image `count` places on in the same segment, negated if `negate`.
    #[inline(always)]
    pub fn further(self, count: usize, negate: bool) -> Self {
        Self((self.0 + count as u32) | if negate { Self::NEGATED } else { 0 })
    }

    #[inline(always)]
    pub fn negated_if(self, negate: bool) -> Self {
        Self(self.0 ^ if negate { Self::NEGATED } else { 0 })
    }

    #[inline(always)]
    pub(super) fn is_negated(self) -> bool {
        self.0 & Self::NEGATED != 0
    }

    #[inline(always)]
    pub(super) fn is_slot(self) -> bool {
        self.0 & Self::SLOT != 0
    }

    #[inline(always)]
    pub(super) fn index(self) -> u32 {
        self.0 & (Self::SLOT - 1)
    }
}

/// `left + right`, to be written to slot `sum`, which may be `left`. In buckets, if one is a slot, `left` is.
#[derive(Clone, Copy)]
pub(super) struct Addition {
    pub left: Operand,
    pub right: Operand,
    pub sum: u32,
    /// Where the sum goes next, or `CANCELLED`.
    pub bucket: u32,
}

impl Addition {
    pub const NONE: Self = Self { left: Operand::NONE, right: Operand::NONE, sum: 0, bucket: 0 };
}

/// In place of a bucket: the sum is infinity, which is dropped. So no operand is ever infinity.
pub(super) const CANCELLED: u32 = u32::MAX;

/// Marks the additions in `lanes` as cancelled.
pub(super) fn cancel(batch: &mut [Addition], indices: [usize; LANES], lanes: Mask) {
    (0..LANES).filter(|lane| lanes >> lane & 1 != 0).for_each(|lane| batch[indices[lane]].bucket = CANCELLED);
}

/// Brings a point into the cache. Wasm has no prefetch, but in a loop that does nothing else, many such reads
/// wait for memory at once.
#[inline(always)]
pub(super) fn touch<T>(point: &T) {
    let (start, size) = (std::ptr::from_ref(point).cast::<u8>(), size_of::<T>());
    for line in 0..size.div_ceil(CACHE_LINE) + usize::from(!size.is_multiple_of(CACHE_LINE)) {
        // SAFETY: the offset is within the point.
        unsafe { start.add((line * CACHE_LINE).min(size - 1)).read_volatile() };
    }
}

/// The points that operands name.
pub(super) struct Points<'a, G: Group> {
    /// The coordinates of up to `SEGMENT_POINTS` bases or images each.
    pub segments: &'a [&'a [StoredOf<G>]],
    pub slots: &'a mut Buffer<StoredOf<G>>,
}

/// Four points, found but not yet read.
#[derive(Clone, Copy)]
pub(super) struct Located<'a, L: Lanes, const N: usize> {
    points: [&'a [L::Stored; N]; LANES],
    pub negated: Mask,
}

impl<L: Lanes, const N: usize> Located<'_, L, N> {
    #[inline(always)]
    pub fn touch(&self) {
        each_lane(|lane| touch(self.points[lane]));
    }

    #[inline(always)]
    pub fn coordinate(&self, coordinate: usize) -> [&L::Stored; LANES] {
        each_lane(|lane| &self.points[lane][coordinate])
    }

    #[inline(always)]
    pub fn gather(&self, coordinate: usize) -> L {
        L::gather(self.coordinate(coordinate), 0)
    }

    /// A coordinate that changes sign with the point.
    #[inline(always)]
    pub fn gather_signed(&self, coordinate: usize) -> L {
        L::gather(self.coordinate(coordinate), self.negated)
    }

    /// Coordinate 0 or 1, where those two swap when the point is negated.
    #[inline(always)]
    pub fn gather_swapped(&self, coordinate: usize) -> L {
        L::gather(each_lane(|lane| &self.points[lane][coordinate ^ usize::from(self.negated >> lane & 1)]), 0)
    }
}

impl<G: Group> Points<'_, G> {
    /// The point, which has `N` coordinates, without its sign.
    #[inline(always)]
    pub fn get<const N: usize>(&self, operand: Operand) -> &[StoredOf<G>; N] {
        let index = operand.index() as usize;
        if operand.is_slot() {
            return &self.slots.as_chunks().0[index];
        }
        &self.segments[index / SEGMENT_POINTS].as_chunks().0[index % SEGMENT_POINTS]
    }

    #[inline(always)]
    pub fn locate<const N: usize>(&self, operands: [Operand; LANES]) -> Located<'_, LanesOf<G>, N> {
        let negated = mask_of(|lane| operands[lane].is_negated());
        Located {
            points: [
                self.get(operands[0]),
                self.get(operands[1]),
                self.get(operands[2]),
                self.get(operands[3]),
            ],
            negated,
        }
    }

    /// Writes points of `N` coordinates to `slots`.
    #[inline(always)]
    pub fn write<const N: usize>(&mut self, slots: [u32; LANES], coordinates: [&LanesOf<G>; N]) {
        for (coordinate, lanes) in coordinates.into_iter().enumerate() {
            lanes.scatter(self.slots, each_lane(|lane| slots[lane] as usize * N + coordinate));
        }
    }
}
