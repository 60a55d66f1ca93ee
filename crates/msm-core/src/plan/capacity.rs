//! The size of one thread's buckets.

use super::Accumulator;

/// A pass carries each bucket's sum over to the next, for about a quarter of an addition. Listing more points
/// than this for each bucket saves too little of that for the memory.
const POINTS_PER_BUCKET: usize = 8;

#[derive(Clone, Copy, Debug, Default)]
pub struct Capacity {
    /// One more than the highest bucket.
    pub buckets: usize,
    /// The most buckets that hold a point at once, while they are filled or reduced.
    pub occupied: usize,
    /// About how many points a task puts in them. More take further passes.
    pub points: usize,
    /// Additions in a batch: a multiple of the lanes.
    pub batch: usize,
}

impl Capacity {
    /// The most points that are summed in one lane.
    pub const LONGEST_RUN: usize = 64;
    /// The most points that can be put in buckets at once.
    pub const MOST_PUSHED: usize = 1024;

    /// The most buckets that the reduction fills from `occupied`, whose weights have so many `bits`.
    pub fn while_reducing(occupied: usize, bits: u32) -> usize {
        occupied.max((1 << bits).min(2 << bits.div_ceil(2)) + 1)
    }

    /// Enough for whatever either is.
    pub fn covering(self, other: Self) -> Self {
        Self {
            buckets: self.buckets.max(other.buckets),
            occupied: self.occupied.max(other.occupied),
            points: self.points.max(other.points),
            batch: self.batch.max(other.batch),
        }
    }

    /// The most points that are listed at once. It is over twice the runs, since the reduction lists each sum twice.
    pub fn entries(&self) -> usize {
        let sums = self.occupied + self.batch;
        let entries = self.points.min(POINTS_PER_BUCKET * sums).max(2 * sums) + Self::MOST_PUSHED;
        entries + entries / 16
    }

    /// The most runs in a pass: one for each bucket, and those that are cut off the crowded ones.
    pub fn runs(&self) -> usize {
        self.occupied + self.batch.max(self.entries() / Self::LONGEST_RUN)
    }

    pub fn bytes(&self, accumulator: Accumulator, element_bytes: usize) -> u64 {
        // An entry takes three words, and a run three more beside its sum in two passes.
        let runs = self.runs() as u64 * (12 + 2 * accumulator.coordinates() * element_bytes) as u64;
        // An affine addition keeps six elements while it waits for the inversion, and six words.
        let batch =
            if accumulator == Accumulator::Affine { self.batch * (6 * element_bytes + 24) } else { 0 };
        runs + 12 * self.entries() as u64 + (4 * (self.buckets + self.occupied + 1) + batch) as u64
    }
}
