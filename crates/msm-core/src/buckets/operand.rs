//! Names for the points that an addition can read.

use crate::curve::{Affine, Group, LanesOf, StoredOf};
use crate::field::{LANES, Lanes, Mask, each_lane, mask_of};
use crate::runtime::CACHE_LINE;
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

    /// The base or image `count` places on, negated if `negate`.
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

/// The points that operands name.
pub(super) struct Points<'a, G: Group> {
    /// The coordinates of up to `SEGMENT_POINTS` bases or images each.
    pub segments: &'a [&'a [StoredOf<G>]],
    pub slots: &'a [StoredOf<G>],
}

impl<G: Group> Copy for Points<'_, G> {}

impl<G: Group> Clone for Points<'_, G> {
    fn clone(&self) -> Self {
        *self
    }
}

/// Four affine points, found but not yet read.
pub(super) type Found<'a, S> = [&'a [S; 2]; LANES];

impl<'a, G: Group> Points<'a, G> {
    /// The point, which has `N` coordinates, without its sign.
    #[inline(always)]
    pub fn get<const N: usize>(&self, operand: Operand) -> &'a [StoredOf<G>; N] {
        let index = operand.index() as usize;
        if operand.is_slot() {
            return &self.slots.as_chunks().0[index];
        }
        &self.segments[index / SEGMENT_POINTS].as_chunks().0[index % SEGMENT_POINTS]
    }

    #[inline(never)]
    pub fn find(&self, operands: &[Operand; LANES], found: &mut Found<'a, StoredOf<G>>) {
        *found = [self.get(operands[0]), self.get(operands[1]), self.get(operands[2]), self.get(operands[3])];
    }

    /// One coordinate of each point, with the lanes in `negate` negated. Those in `swap` give its neighbour instead.
    #[inline(never)]
    pub fn gather<const N: usize>(
        &self,
        operands: &[Operand; LANES],
        coordinate: usize,
        swap: Mask,
        negate: Mask,
    ) -> LanesOf<G> {
        let found = operands.map(|operand| self.get::<N>(operand));
        Lanes::gather(each_lane(|lane| &found[lane][coordinate ^ usize::from(swap >> lane & 1)]), negate)
    }

    #[inline(never)]
    pub fn affine(&self, operands: [Operand; LANES]) -> Affine<LanesOf<G>> {
        Affine {
            x: self.gather::<2>(&operands, 0, 0, 0),
            y: self.gather::<2>(&operands, 1, 0, negated_lanes(&operands)),
        }
    }
}

#[inline(always)]
pub(super) fn negated_lanes(operands: &[Operand; LANES]) -> Mask {
    mask_of(|lane| operands[lane].is_negated())
}

/// Brings points into the cache. Wasm has no prefetch, but in a loop that does nothing else, many reads wait for
/// memory at once. Each instruction more in that loop makes them fewer.
#[inline(never)]
pub(super) fn fetch<T>(points: &[[&T; LANES]]) {
    // An array of points starts with a cache line, so this is the furthest that one starts into its own.
    let slack = CACHE_LINE.saturating_sub(1 << size_of::<T>().trailing_zeros());
    for line in 0..(size_of::<T>() + slack).div_ceil(CACHE_LINE) {
        let offset = (line * CACHE_LINE).min(size_of::<T>() - 1);
        for points in points {
            // SAFETY: the offset is within the point.
            each_lane(|lane| unsafe {
                std::ptr::from_ref(points[lane]).cast::<u8>().add(offset).read_volatile()
            });
        }
    }
}

/// Reads the affine points that were `found` for `operands`.
#[inline(always)]
pub(super) fn read<L: Lanes>(found: &Found<L::Stored>, operands: &[Operand; LANES], x: &mut L, y: &mut L) {
    x.assign_gathered(each_lane(|lane| &found[lane][0]), 0);
    y.assign_gathered(each_lane(|lane| &found[lane][1]), negated_lanes(operands));
}

/// Writes points of `N` coordinates to `slots` of `storage`.
#[inline(never)]
pub(super) fn write<L: Lanes, const N: usize>(
    storage: &mut [L::Stored],
    slots: [u32; LANES],
    coordinates: [&L; N],
) {
    for (coordinate, lanes) in coordinates.into_iter().enumerate() {
        lanes.scatter(storage, each_lane(|lane| slots[lane] as usize * N + coordinate));
    }
}
