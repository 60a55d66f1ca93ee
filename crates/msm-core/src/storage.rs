//! Up to 1024 stored points. Bases grow by whole segments, so loading never copies what is loaded, and
//! threads can fill different segments at once.

use std::ops::Range;

use crate::Error;
use crate::curve::{Affine, Group, LanesOf, StoredOf};
use crate::field::{Element, LANES, Lanes, each_lane, lane_groups};
use crate::runtime::{Buffer, Memory};

pub const SEGMENT_POINTS: usize = 1024;

/// `range` cut at the boundaries of segments.
pub fn blocks(range: Range<usize>) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
    let touched =
        range.start / SEGMENT_POINTS..if range.is_empty() { 0 } else { range.end.div_ceil(SEGMENT_POINTS) };
    touched.map(move |block| {
        range.start.max(block * SEGMENT_POINTS)..range.end.min((block + 1) * SEGMENT_POINTS)
    })
}

pub struct Segment<G: Group> {
    /// The coordinates of one point after another.
    elements: Buffer<StoredOf<G>>,
    coordinates: usize,
    infinite: [u64; SEGMENT_POINTS / 64],
}

impl<G: Group> Segment<G> {
    /// An empty segment with room for `points` of so many `coordinates`.
    pub fn reserve(memory: &Memory, points: usize, coordinates: usize) -> Result<Self, Error> {
        Ok(Self { elements: memory.reserve(points * coordinates)?, coordinates, infinite: [0; _] })
    }

    /// Moves to a larger allocation, if this one has no room for `points`.
    pub fn make_room(&mut self, memory: &Memory, points: usize) -> Result<(), Error> {
        if self.elements.capacity() < points * self.coordinates {
            let mut elements = memory.reserve(points * self.coordinates)?;
            elements.grow_to(self.elements.len(), LanesOf::<G>::STORED_ZERO);
            elements.copy_from_slice(&self.elements);
            self.elements = elements;
        }
        Ok(())
    }

    pub fn grow_to(&mut self, points: usize) {
        self.elements.grow_to(points * self.coordinates, LanesOf::<G>::STORED_ZERO);
    }

    #[inline(always)]
    pub fn is_infinite(&self, place: usize) -> bool {
        self.infinite[place / 64] >> (place % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn point<const N: usize>(&self, place: usize) -> &[StoredOf<G>; N] {
        debug_assert_eq!(N, self.coordinates);
        &self.elements.as_chunks().0[place]
    }

    /// The coordinates of the points from `place` on.
    pub fn elements_from(&self, place: usize) -> &[StoredOf<G>] {
        &self.elements[place * self.coordinates..]
    }

    /// A point as it lies in memory.
    pub fn bytes(&self, place: usize) -> &[u8] {
        bytes_of::<LanesOf<G>>(&self.elements_from(place)[..self.coordinates])
    }

    /// The inverse of `bytes`, at a place that continues the segment.
    pub fn write_bytes(&mut self, place: usize, bytes: &[u8], is_infinite: bool) {
        self.grow_to(place + 1);
        let point = &mut self.elements[place * self.coordinates..][..self.coordinates];
        // SAFETY: a stored element is an array of numbers, so any bytes are valid.
        unsafe { std::slice::from_raw_parts_mut(point.as_mut_ptr().cast(), size_of_val(point)) }
            .copy_from_slice(bytes);
        self.infinite[place / 64] |= u64::from(is_infinite) << (place % 64);
    }

    /// Stores phi of some of `points`, from `start` on.
    pub fn write_images(&mut self, start: usize, points: &Self, places: Range<usize>) {
        let Some(endomorphism) = &G::ENDOMORPHISM else { return };
        let beta = &LanesOf::<G>::splat(&endomorphism.beta);
        self.grow_to(start + places.len());
        let (x, image) = &mut (LanesOf::<G>::ZERO, LanesOf::<G>::ZERO);
        for sources in lane_groups(places.clone()) {
            let targets = each_lane(|lane| 2 * (start + sources[lane] - places.start));
            let sources = each_lane(|lane| points.point::<2>(sources[lane]));
            x.assign_gathered(each_lane(|lane| &sources[lane][0]), 0);
            image.assign_product(x, beta);
            image.scatter(&mut self.elements, targets);
            x.assign_gathered(each_lane(|lane| &sources[lane][1]), 0);
            x.scatter(&mut self.elements, each_lane(|lane| targets[lane] + 1));
        }
    }

    pub fn read<const N: usize>(&self, places: [usize; LANES]) -> [LanesOf<G>; N] {
        gather::<G, N>(places.map(|place| self.point(place)))
    }

    pub fn write<const N: usize>(&mut self, places: [usize; LANES], coordinates: [&LanesOf<G>; N]) {
        debug_assert_eq!(N, self.coordinates);
        for (coordinate, lanes) in coordinates.into_iter().enumerate() {
            lanes.scatter(&mut self.elements, each_lane(|lane| places[lane] * N + coordinate));
        }
    }

    /// Notes which of `points`, at `places`, are infinite.
    pub fn mark_infinities(&mut self, places: [usize; LANES], points: &Affine<LanesOf<G>>) {
        let lanes = points.infinite_lanes();
        for (lane, place) in places.into_iter().enumerate() {
            self.infinite[place / 64] |= u64::from(lanes >> lane & 1) << (place % 64);
        }
    }

    /// Stores Weierstrass points at `places`, which continue the segment.
    pub fn extend(&mut self, places: Range<usize>, points: &[Affine<LanesOf<G>>]) {
        self.grow_to(places.end);
        for (places, points) in lane_groups(places).zip(points) {
            self.write(places, [&points.x, &points.y]);
            self.mark_infinities(places, points);
        }
    }
}

fn bytes_of<L: Lanes>(elements: &[L::Stored]) -> &[u8] {
    // SAFETY: a stored element is an array of numbers, so it has no padding.
    unsafe { std::slice::from_raw_parts(elements.as_ptr().cast(), size_of_val(elements)) }
}

/// Writes each point as it would lie in memory, and then a byte that says whether it is at infinity.
pub fn write_records<'a, L: Lanes>(points: &[Affine<L>], mut records: impl Iterator<Item = &'a mut [u8]>) {
    let mut stored = [[L::STORED_ZERO; 2]; LANES];
    for points in points {
        points.x.scatter(stored.as_flattened_mut(), each_lane(|lane| 2 * lane));
        points.y.scatter(stored.as_flattened_mut(), each_lane(|lane| 2 * lane + 1));
        let infinite = points.infinite_lanes();
        for (lane, record) in (0..LANES).zip(&mut records) {
            let (is_infinite, point) = record.split_last_mut().expect("a record has a flag");
            point.copy_from_slice(bytes_of::<L>(&stored[lane]));
            *is_infinite = infinite >> lane & 1;
        }
    }
}

/// Four stored points as lanes.
pub fn gather<G: Group, const N: usize>(points: [&[StoredOf<G>; N]; LANES]) -> [LanesOf<G>; N] {
    std::array::from_fn(|coordinate| Lanes::gather(each_lane(|lane| &points[lane][coordinate]), 0))
}
