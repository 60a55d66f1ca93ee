//! The memory behind one thread's buckets.

use std::sync::Mutex;

use super::operand::{Addition, Operand, Points};
use super::{Adder, Buckets, affine};
use crate::Error;
use crate::curve::{Group, LanesOf, StoredOf};
use crate::plan::{Accumulator, Capacity};
use crate::runtime::{Buffer, Memory, lock};
use crate::storage::Segment;

/// The workspaces of one parallel phase, for its threads to claim.
pub struct Workspaces<G: Group>(Mutex<Vec<Workspace<G>>>);

impl<G: Group> Workspaces<G> {
    pub fn reserve(
        memory: &Memory,
        accumulator: Accumulator,
        capacity: Capacity,
        count: usize,
    ) -> Result<Self, Error> {
        let workspaces = (0..count).map(|_| Workspace::reserve(memory, accumulator, capacity));
        Ok(Self(Mutex::new(workspaces.collect::<Result<_, _>>()?)))
    }

    /// A thread that finds none left has no part in the work.
    pub fn claim(&self) -> Option<Workspace<G>> {
        lock(&self.0).pop()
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

    /// Empty buckets whose operands name points of `bases` and `images`.
    pub fn buckets<'a>(&'a mut self, bases: &'a [Segment<G>], images: &'a [Segment<G>]) -> Buckets<'a, G> {
        self.waiting.grow_to(self.capacity.buckets, Operand::NONE);
        self.batch.grow_to(
            self.capacity.batch,
            Addition { left: Operand::NONE, right: Operand::NONE, sum: 0, bucket: 0 },
        );
        self.free_slots.grow_to(self.capacity.slots(), 0);
        Buckets {
            adder: Box::new(Adder::new(self.accumulator)),
            coordinates: self.accumulator.coordinates(),
            waiting: &mut self.waiting,
            batch: &mut self.batch,
            batch_len: 0,
            points: Points { segments: [bases, images], slots: &mut self.slots },
            free_slots: &mut self.free_slots,
            free_len: 0,
            scratch: &mut self.scratch,
        }
    }
}
