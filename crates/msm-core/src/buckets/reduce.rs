//! Bucket reduction, as passes like any other.
//!
//! The textbook running sum is serial. Here everything rests on one step: a point X in the bucket of
//! weight p moves to the buckets q and p - q, which keeps the weighted sum. Each pass shares the bits of every
//! weight between q and p - q, so about the square root of the buckets are left. When only powers of two are,
//! Horner's rule finishes. That is two additions a bucket, as for the running sum, and an empty bucket is free.

use super::Buckets;
use crate::curve::Group;
use crate::runtime::Worker;

/// Any two of 32 bits are parted by one of these.
const PARTINGS: [u32; 5] = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0x0000_ffff];

/// A crowded bucket's spare points cost an addition each when it is parted, and a pass to sum them costs every
/// point a move and a few inversions. So some are left: this many, and one in so many points.
const SPARE: (usize, usize) = (24, 8);

/// Sets of buckets that lie one after another, each with the weights from 1 to `top_weight`.
#[derive(Clone, Copy)]
pub struct BucketSets {
    pub count: u32,
    /// A power of two.
    pub top_weight: u32,
}

impl BucketSets {
    pub fn bucket(&self, set: u32, weight: u32) -> u32 {
        set * self.top_weight + weight
    }
}

impl<G: Group> Buckets<'_, G> {
    /// Leaves bucket 2^j of each set with the sum of the buckets whose weight had bit j set, and the
    /// others empty.
    pub async fn fold_to_bits(&mut self, sets: BucketSets, worker: &mut Worker<'_>) {
        let passes = sets.top_weight.ilog2().next_power_of_two().ilog2() as usize;
        let mut partings = PARTINGS[..passes].iter();
        loop {
            let bits = partings.next();
            let most = self.space.runs.len().min((sets.count * sets.top_weight) as usize);
            self.sum(bits.map_or(0, |_| SPARE.0 + most / SPARE.1), worker).await;
            let Some(&bits) = bits else { return self.report(usize::MAX, worker) };
            part(&mut self.space.runs, sets.top_weight, bits);
        }
    }
}

#[inline(never)]
fn part(runs: &mut super::runs::Runs, top_weight: u32, bits: u32) {
    runs.redirect(|bucket| {
        // The top weight is a power of two already, and has none of these bits.
        let weight = bucket & (top_weight - 1);
        let taken = if weight & !bits == 0 { 0 } else { weight & bits };
        [Some(bucket - taken), (taken != 0).then_some(bucket - weight + taken)]
    });
}
