//! The memory behind one thread's buckets.

use super::affine::Sums;
use super::rounds::Rounds;
use super::runs::Runs;
use super::{Adder, Buckets};
use crate::Error;
use crate::curve::{Group, LanesOf, StoredOf};
use crate::field::LANES;
use crate::plan::{Accumulator, Capacity};
use crate::runtime::{Buffer, Memory, Runtime, Worker};

/// A workspace for each thread of a parallel phase.
pub struct Workspaces<G: Group>(Vec<Workspace<G>>);

impl<G: Group> Workspaces<G> {
    /// Where memory is short, fewer threads get one.
    pub fn reserve(
        memory: &Memory,
        accumulator: Accumulator,
        capacity: Capacity,
        threads: usize,
    ) -> Result<Self, Error> {
        let mut workspaces = Vec::new();
        while workspaces.len() < threads {
            match Workspace::reserve(memory, accumulator, capacity) {
                Ok(workspace) => workspaces.push(workspace),
                Err(error) if workspaces.is_empty() => return Err(error),
                Err(_) => break,
            }
        }
        Ok(Self(workspaces))
    }

    /// Runs `work` on a thread for each workspace.
    pub async fn parallel<'a, F: Future<Output = ()> + Send + 'a>(
        &'a mut self,
        runtime: &'a Runtime,
        work: impl Fn(Worker<'a>, &'a mut Workspace<G>) -> F,
    ) {
        let (threads, mut workspaces) = (self.0.len(), self.0.iter_mut());
        runtime
            .parallel(threads, |worker| work(worker, workspaces.next().expect("each thread has one")))
            .await;
    }
}

/// It is reserved before a parallel phase, and first touched within it.
pub struct Workspace<G: Group> {
    pub(super) accumulator: Accumulator,
    pub(super) capacity: Capacity,
    pub(super) runs: Runs,
    pub(super) rounds: Rounds,
    pub(super) sums: Sums<LanesOf<G>>,
    /// The sums of the last pass, which operands name, and room for those of the next.
    pub(super) slots: [Buffer<StoredOf<G>>; 2],
}

impl<G: Group> Workspace<G> {
    fn reserve(memory: &Memory, accumulator: Accumulator, capacity: Capacity) -> Result<Self, Error> {
        assert!(capacity.batch.is_multiple_of(LANES));
        let affine_batch = if accumulator == Accumulator::Affine { capacity.batch } else { 0 };
        let slots = || memory.reserve_secret(capacity.runs() * accumulator.coordinates());
        Ok(Self {
            accumulator,
            capacity,
            runs: Runs::reserve(memory, &capacity)?,
            rounds: Rounds::reserve(memory, affine_batch)?,
            sums: Sums::reserve(memory, affine_batch)?,
            slots: [slots()?, slots()?],
        })
    }

    /// Empty buckets whose operands name points of `segments`.
    pub fn buckets<'a>(&'a mut self, segments: &'a [&'a [StoredOf<G>]]) -> Buckets<'a, G> {
        self.runs.clear();
        Buckets { adder: Box::new(Adder::new(self.accumulator)), segments, space: self, unreported: 0 }
    }
}
