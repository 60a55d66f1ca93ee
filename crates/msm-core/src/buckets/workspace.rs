//! The memory behind one thread's buckets.

use super::operand::{Addition, Operand, Points};
use super::{Adder, Buckets, affine};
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
    accumulator: Accumulator,
    capacity: Capacity,
    waiting: Buffer<Operand>,
    batch: Buffer<Addition>,
    slots: Buffer<StoredOf<G>>,
    free_slots: Buffer<u32>,
    scratch: affine::Scratch<LanesOf<G>>,
}

impl<G: Group> Workspace<G> {
    fn reserve(memory: &Memory, accumulator: Accumulator, capacity: Capacity) -> Result<Self, Error> {
        assert!(capacity.batch.is_multiple_of(LANES));
        let affine_batch = if accumulator == Accumulator::Affine { capacity.batch } else { 0 };
        Ok(Self {
            accumulator,
            capacity,
            waiting: memory.reserve_secret(capacity.buckets)?,
            batch: memory.reserve_secret(capacity.batch)?,
            slots: memory.reserve_secret(capacity.slots() * accumulator.coordinates())?,
            free_slots: memory.reserve_secret(capacity.slots())?,
            scratch: affine::Scratch::reserve(memory, affine_batch)?,
        })
    }

    /// Empty buckets whose operands name points of `segments`.
    pub fn buckets<'a>(&'a mut self, segments: &'a [&'a [StoredOf<G>]]) -> Buckets<'a, G> {
        self.waiting.grow_to(self.capacity.buckets, Operand::NONE);
        self.batch.grow_to(self.capacity.batch, Addition::NONE);
        self.free_slots.grow_to(self.capacity.slots(), 0);
        Buckets {
            adder: Box::new(Adder::new(self.accumulator)),
            coordinates: self.accumulator.coordinates(),
            waiting: &mut self.waiting,
            batch: &mut self.batch,
            batch_len: 0,
            points: Points { segments, slots: &mut self.slots },
            free_slots: &mut self.free_slots,
            free_len: 0,
            slots_made: 0,
            scratch: &mut self.scratch,
        }
    }
}
