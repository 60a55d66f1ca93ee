//! Shares the runs among the vectors of a batch. In each round every vector adds one point of its runs, and one
//! whose runs are over takes the longest that are left. Integers only.

use super::affine::Step;
use super::runs::{Bundle, Runs};
use crate::Error;
use crate::field::LANES;
use crate::runtime::{Buffer, Memory};

pub(super) struct Rounds {
    steps: Buffer<Step>,
    bundles: Buffer<Bundle>,
    /// The vectors in use.
    len: usize,
}

impl Rounds {
    pub fn reserve(memory: &Memory, batch: usize) -> Result<Self, Error> {
        let vectors = batch / LANES;
        Ok(Self { steps: memory.reserve_secret(vectors)?, bundles: memory.reserve_secret(vectors)?, len: 0 })
    }

    /// Readies a vector for every four of so many `runs`, as far as the batch goes.
    pub fn begin(&mut self, runs: usize) {
        self.len = runs.div_ceil(LANES).min(self.steps.capacity());
        self.steps.grow_to(self.len, Step::NONE);
        self.bundles.grow_to(self.len, Bundle::default());
    }

    /// The next round's additions. There are none once only runs of a single point are left.
    #[inline(never)]
    pub fn plan(&mut self, runs: &mut Runs) -> &mut [Step] {
        let (steps, bundles) = (&mut self.steps[..self.len], &mut self.bundles[..self.len]);
        let mut kept = 0;
        for place in 0..steps.len() {
            let mut bundle = bundles[place];
            let (first, cancelled) = if bundle.left > 0 {
                (Step::NONE.first, steps[place].infinite)
            } else {
                let Some(next) = runs.next_bundle(2) else { continue };
                bundle = next;
                (runs.next_points(&mut bundle), 0)
            };
            let infinite = cancelled | bundle.waiting();
            let addend = runs.next_points(&mut bundle);
            bundles[place].left = 0;
            (steps[kept], bundles[kept]) = (Step { sum: place as u32, first, addend, infinite }, bundle);
            kept += 1;
        }
        self.len = kept;
        &mut steps[..kept]
    }

    /// The vectors whose runs this round has ended: each one's place, its step and its runs.
    pub fn finished(&self) -> impl Iterator<Item = (usize, (&Step, &Bundle))> {
        self.steps[..self.len]
            .iter()
            .zip(&self.bundles[..])
            .enumerate()
            .filter(|(_, (_, bundle))| bundle.left == 0)
    }
}
