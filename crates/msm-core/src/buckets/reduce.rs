//! Bucket reduction, as batches of independent additions.
//!
//! The textbook running sum is serial. Here everything rests on one step: a point X in the bucket of
//! weight p moves to the buckets q and p - q, which keeps the weighted sum. When only powers of two are
//! left, Horner's rule finishes. That is two additions a bucket, as for the running sum.

use super::Buckets;
use crate::curve::Group;
use crate::runtime::{Worker, pieces};

/// Weights handled between two checkpoints.
const WEIGHTS_PER_CHECKPOINT: usize = 2048;

/// Sets of buckets that lie one after another, each with the weights from 0 to `top_weight`.
#[derive(Clone, Copy)]
pub struct BucketSets {
    pub count: u32,
    /// A power of two.
    pub top_weight: u32,
}

impl BucketSets {
    pub fn bucket(&self, set: u32, weight: u32) -> u32 {
        set * (self.top_weight + 1) + weight
    }
}

impl<G: Group> Buckets<'_, G> {
    /// Moves the point in the bucket `origin + weight` to the weights `part` and `weight - part`.
    #[inline(always)]
    fn split_weight(&mut self, origin: u32, weight: u32, part: u32) {
        if let Some(point) = self.take(origin + weight) {
            let copy = self.duplicate(point);
            self.push(origin + part, copy);
            self.push(origin + weight - part, point);
        }
    }

    /// Leaves bucket 2^j of each set with the sum of the buckets whose weight had bit j set, and the
    /// others empty. Each round takes the top bit off the weights.
    pub async fn fold_to_bits(&mut self, sets: BucketSets, worker: &mut Worker<'_>) {
        self.drain();
        for half in (1..sets.top_weight.ilog2()).rev().map(|bit| 1 << bit) {
            for weights in pieces(half + 1..2 * half, WEIGHTS_PER_CHECKPOINT) {
                for origin in (0..sets.count).map(|set| sets.bucket(set, 0)) {
                    weights.clone().for_each(|weight| self.split_weight(origin, weight as u32, half as u32));
                }
                worker.checkpoint().await;
            }
            // The next round reads buckets that got one point each. The powers of two can go on adding.
            self.flush();
        }
        self.drain();
    }

    /// Luo, Fu and Gong's Algorithm 3, for one sparse set: a running sum goes down the occupied buckets,
    /// and is added at each to the bucket whose weight is the gap to the next. To fill batches, every run
    /// of `run` weights has its own running sum, which ends at the run's start.
    pub async fn close_gaps(&mut self, top_weight: u32, run: u32, worker: &mut Worker<'_>) {
        self.drain();
        for offset in (1..run).rev() {
            // The first run is left alone: it holds the gaps' buckets.
            for start in (run..top_weight).step_by(run as usize) {
                let weight = start + offset;
                if !self.is_empty(weight) {
                    let next = (start + 1..weight).rfind(|&lower| !self.is_empty(lower)).unwrap_or(start);
                    self.split_weight(0, weight, next);
                }
            }
            self.flush();
            worker.checkpoint().await;
        }
    }
}
