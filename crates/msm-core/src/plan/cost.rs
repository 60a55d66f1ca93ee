//! The cost model. Times are in nanoseconds on a desktop core; only their ratios matter.
//!
//! The costs are fixed for a build, since every shard must derive the same plan. `npm run bench -- costs` fits
//! those that are counted in multiplications again, and `-- planner` shows how near the plans are to the best.

use super::{Accumulator, Method};

/// What the planner knows of a group on one backend.
#[derive(Clone, Copy)]
pub struct Costs {
    pub order_bits: u32,
    pub has_endomorphism: bool,
    /// One multiplication in one lane.
    pub lane_mul: f32,
    /// One multiplication of a single element, which the serial steps use.
    pub serial_mul: f32,
    /// One inversion of four lanes.
    pub inversion: f32,
    /// Bytes of one stored field element.
    pub element_bytes: usize,
}

/// The most additions in a batch.
const MOST_BATCH: usize = 2048;

/// Reading one digit and finding that it belongs to another task, or to none.
const SCAN: f32 = 2.0;
/// The same for Luo, Fu and Gong's digits, which need a look-up.
const SCAN_BY_TABLE: f32 = 6.0;
/// Sorting one point into its run.
const SCHEDULE: f32 = 10.0;
/// Splitting one scalar for GLV.
const SPLIT: f32 = 70.0;
/// Sizes of the buckets at which they outgrow a cache, and how much slower each doubling beyond makes them.
const CACHES: [(f32, f32); 2] = [(512.0 * 1024.0, 0.01), (4096.0 * 1024.0, 0.04)];
/// What each of Luo, Fu and Gong's digits costs more, as their table is not read in order.
const SCATTERED_READ: f32 = 55.0;

/// The share of weights that have a bucket in Luo, Fu and Gong's sets.
const OCCUPIED_WEIGHTS: f32 = 0.44;

/// Multiplications in one lane for adding a base to a bucket, and for adding two buckets: those of the
/// formulas, with what their sums and transpositions cost.
const AFFINE_MULS: (f32, f32) = (8.0, 8.0);
const XYZZ_MULS: (f32, f32) = (16.0, 21.0);
const EDWARDS_MULS: (f32, f32) = (10.5, 13.5);
/// Multiplications in one lane that a batch wastes on lanes that it leaves empty.
const FLUSH_MULS: f32 = 20.0;
/// Short batches that drain a task's buckets.
const DRAINING_BATCHES: u32 = 6;
/// For each bit of Horner's rule: a doubling of a single point, and a doubling and an addition in lanes.
const HORNER_SERIAL_MULS: f32 = 8.0;
const HORNER_LANE_MULS: f32 = 26.0;
/// Multiplying a base by the endomorphism, and moving it in and out of lanes.
const IMAGE_MULS: f32 = 2.0;
/// Inverting four lanes, over the square of the prime field's 32-bit words.
const INVERSION: f32 = 45.0;

/// Additions to fill `buckets` from `entries` and to reduce them. A bucket's first entry is free, and
/// reducing it takes two.
pub fn additions(entries: f32, buckets: f32) -> f32 {
    entries + buckets.min(entries)
}

/// How many of the weights up to `top_weight` have a bucket.
pub fn buckets(method: Method, top_weight: u32) -> f32 {
    top_weight as f32 * if method == Method::Lfg { OCCUPIED_WEIGHTS } else { 1.0 }
}

pub fn scan(method: Method) -> f32 {
    if method == Method::Lfg { SCAN_BY_TABLE } else { SCAN }
}

impl Costs {
    /// The field `inversion`, for a prime of so many bytes.
    pub fn inversion_from(prime_bytes: usize) -> f32 {
        INVERSION * (prime_bytes * prime_bytes / 16) as f32
    }

    /// Additions in a batch. Affine ones share an inversion, and need six elements of scratch each, which
    /// should stay in cache. The others only fill lanes, and small batches seldom meet a bucket twice.
    pub fn batch(&self, accumulator: Accumulator) -> usize {
        if accumulator == Accumulator::Affine {
            MOST_BATCH.min((64 << 10) / self.element_bytes.next_power_of_two())
        } else {
            64
        }
    }

    /// Adding a base to a bucket, and adding two buckets.
    fn addition_times(&self, accumulator: Accumulator) -> (f32, f32) {
        let (mixed, full) = match accumulator {
            Accumulator::Affine => AFFINE_MULS,
            Accumulator::Xyzz => XYZZ_MULS,
            Accumulator::Edwards => EDWARDS_MULS,
        };
        let shared = self.flush(accumulator) / self.batch(accumulator) as f32;
        (mixed * self.lane_mul + SCHEDULE + shared, full * self.lane_mul + SCHEDULE + shared)
    }

    /// What a batch costs however few additions it has.
    fn flush(&self, accumulator: Accumulator) -> f32 {
        FLUSH_MULS * self.lane_mul + if accumulator == Accumulator::Affine { self.inversion } else { 0.0 }
    }

    pub fn reduction(&self, accumulator: Accumulator, buckets: f32) -> f32 {
        2.0 * buckets * self.addition_times(accumulator).1
    }

    /// Filling and reducing the buckets of one window.
    pub fn window(&self, accumulator: Accumulator, method: Method, entries: f32, buckets: f32) -> f32 {
        let bytes = buckets * (accumulator.coordinates() * self.element_bytes) as f32;
        let outgrown = CACHES.iter().filter(|(size, _)| bytes > *size);
        let cache_misses = 1.0 + outgrown.map(|(size, cost)| cost * (bytes / size).log2()).sum::<f32>();
        let (mixed, full) = self.addition_times(accumulator);
        let filling = (entries - buckets).max(0.0) * mixed;
        let reading = if method == Method::Lfg { entries * SCATTERED_READ } else { 0.0 };
        (filling + 2.0 * buckets * full) * cache_misses + reading
    }

    /// The short batches at the end of a task: those that drain it, and one for each bit of its window.
    pub fn task(&self, accumulator: Accumulator, window: u32) -> f32 {
        (window + DRAINING_BATCHES) as f32 * self.flush(accumulator)
    }

    /// A doubling for each bit of a row, and in lanes another with an addition.
    pub fn horner(&self, bits: u32) -> f32 {
        bits as f32 * (HORNER_SERIAL_MULS * self.serial_mul + HORNER_LANE_MULS * self.lane_mul)
    }

    /// Splitting one scalar, and making the image of its base.
    pub fn glv(&self) -> f32 {
        SPLIT + IMAGE_MULS * self.lane_mul
    }
}
