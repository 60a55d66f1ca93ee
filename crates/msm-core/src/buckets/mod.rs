//! Buckets of points, and the scheduler that turns what falls into them into batches of independent
//! additions.
//!
//! It is CycloneMSM's delayed scheduler, with one change. A bucket holds at most one point. When a second
//! comes, both leave for the batch, and their sum comes back later like any other point. So a point whose
//! bucket is in the batch waits, as it does there; but a second such point pairs up with the first instead
//! of queueing. A crowded bucket is thus summed as a tree, batches are full for any digits, and k points
//! always cost k - 1 additions. No two lanes ever write the same slot.

mod affine;
mod operand;
mod projective;
mod readout;
mod reduce;
mod registers;
mod workspace;

pub use operand::Operand;
pub use reduce::BucketSets;
pub use registers::Registers;
pub use workspace::Workspaces;

use operand::{Addition, CANCELLED, Points};
use projective::XyzzSystem;

use crate::curve::{Affine, EdwardsModel, Group, LanesOf};
use crate::field::{Field, LANES, Lanes, each_lane};
use crate::plan::Accumulator;

enum Adder<G: Group> {
    Affine,
    Xyzz(XyzzSystem<LanesOf<G>>),
    Edwards(EdwardsModel<LanesOf<G>>),
}

impl<G: Group> Adder<G> {
    fn new(accumulator: Accumulator) -> Self {
        match (accumulator, &G::EDWARDS) {
            (Accumulator::Affine, _) => Self::Affine,
            (Accumulator::Edwards, Some(model)) => Self::Edwards(EdwardsModel::splat(model)),
            _ => Self::Xyzz(XyzzSystem { one: Lanes::splat(&G::Field::ONE) }),
        }
    }
}

/// Whoever fills buckets leaves them empty again, so that the next task needs no clearing.
pub struct Buckets<'a, G: Group> {
    adder: Box<Adder<G>>,
    /// Field elements in a slot.
    coordinates: usize,
    /// The point in each bucket, if any.
    waiting: &'a mut [Operand],
    batch: &'a mut [Addition],
    batch_len: usize,
    points: Points<'a, G>,
    free_slots: &'a mut [u32],
    free_len: usize,
    /// Slots that have been in use. The others are not in the free list.
    slots_made: usize,
    scratch: &'a mut affine::Scratch<LanesOf<G>>,
}

impl<G: Group> Buckets<'_, G> {
    /// Adds a point to a bucket, sooner or later.
    #[inline(always)]
    pub fn push(&mut self, bucket: u32, operand: Operand) {
        self.enter(bucket, operand);
        while self.batch_len == self.batch.len() {
            self.add_batch();
        }
    }

    /// Pushes points to the buckets that lie their weights after `origin`.
    #[inline(never)]
    pub fn push_all(&mut self, origin: u32, entries: &[(u32, Operand)]) {
        entries.iter().for_each(|&(weight, operand)| self.push(origin + weight, operand));
    }

    #[inline(always)]
    fn enter(&mut self, bucket: u32, operand: Operand) {
        let waiting = &mut self.waiting[bucket as usize];
        let other = std::mem::replace(waiting, Operand::NONE);
        if other == Operand::NONE {
            *waiting = operand;
            return;
        }
        let (left, right) = if other.is_slot() { (other, operand) } else { (operand, other) };
        let sum = if left.is_slot() { left.index() } else { self.allocate_slot() };
        self.batch[self.batch_len] = Addition { left, right, sum, bucket };
        self.batch_len += 1;
    }

    /// Runs the batch, and sends its sums back to their buckets. Each may start one new addition, which
    /// takes the place of one already handled.
    #[inline(never)]
    fn add_batch(&mut self) {
        let len = std::mem::take(&mut self.batch_len);
        let Some(&last) = self.batch[..len].last() else { return };
        match &*self.adder {
            Adder::Affine => {
                let whole_vectors = &mut self.batch[..len.next_multiple_of(LANES)];
                whole_vectors[len..].fill(last);
                affine::add_batch(&mut self.points, whole_vectors.as_chunks_mut().0, self.scratch)
            }
            Adder::Xyzz(system) => projective::add_batch(system, &mut self.points, &mut self.batch[..len]),
            Adder::Edwards(model) if const { G::EDWARDS.is_some() } => {
                projective::add_batch(model, &mut self.points, &mut self.batch[..len])
            }
            Adder::Edwards(_) => unreachable!(),
        }
        for index in 0..len {
            let Addition { right, sum, bucket, .. } = self.batch[index];
            self.release(right);
            if bucket == CANCELLED {
                self.release(Operand::slot(sum))
            } else {
                self.enter(bucket, Operand::slot(sum))
            }
        }
    }

    /// Completes the additions scheduled so far. Their sums may have started more.
    pub fn flush(&mut self) {
        self.add_batch();
        while self.batch_len == self.batch.len() {
            self.add_batch();
        }
    }

    /// Adds until each bucket holds its whole sum.
    pub fn drain(&mut self) {
        while self.batch_len > 0 {
            self.add_batch();
        }
    }

    /// Adds each of the first `count` buckets to the one `distance` further on. Zero doubles them.
    #[inline(never)]
    pub fn add_copies(&mut self, count: u32, distance: u32) {
        for bucket in 0..count {
            if let Some(point) = self.take(bucket) {
                let copy = self.duplicate(point);
                self.push(bucket, point);
                self.push(bucket + distance, copy);
            }
        }
        self.drain();
    }

    pub fn is_empty(&self, bucket: u32) -> bool {
        self.waiting[bucket as usize] == Operand::NONE
    }

    /// Empties a bucket that has no addition under way.
    #[inline(always)]
    pub fn take(&mut self, bucket: u32) -> Option<Operand> {
        Some(std::mem::replace(&mut self.waiting[bucket as usize], Operand::NONE))
            .filter(|&taken| taken != Operand::NONE)
    }

    /// A second name for the same point. Additions overwrite their slots, so a sum is copied.
    #[inline(always)]
    pub fn duplicate(&mut self, operand: Operand) -> Operand {
        if !operand.is_slot() {
            return operand;
        }
        let copy = self.allocate_slot();
        let source = operand.index() as usize * self.coordinates;
        self.points.slots.copy_within(source..source + self.coordinates, copy as usize * self.coordinates);
        Operand::slot(copy)
    }

    #[inline(always)]
    fn allocate_slot(&mut self) -> u32 {
        if self.free_len == 0 {
            self.add_slots();
        }
        self.free_len -= 1;
        self.free_slots[self.free_len]
    }

    /// Touches memory only as it is needed, since crowded buckets use little of it.
    #[cold]
    fn add_slots(&mut self) {
        let new = self.slots_made..self.free_slots.len().min(self.slots_made + 256);
        assert!(!new.is_empty(), "the plan bounds the slots in use");
        self.slots_made = new.end;
        self.points.slots.grow_to(new.end * self.coordinates, LanesOf::<G>::STORED_ZERO);
        new.rev().for_each(|slot| self.release(Operand::slot(slot as u32)));
    }

    #[inline(always)]
    pub fn release(&mut self, operand: Operand) {
        if operand.is_slot() {
            self.free_slots[self.free_len] = operand.index();
            self.free_len += 1;
        }
    }

    /// Puts affine points in slots. For the affine accumulator only.
    pub fn insert(&mut self, points: &Affine<LanesOf<G>>) -> [Operand; LANES] {
        let slots = each_lane(|_| self.allocate_slot());
        self.points.write(slots, [&points.x, &points.y]);
        slots.map(Operand::slot)
    }

    /// Empties a bucket and forgets its point.
    pub fn clear(&mut self, bucket: u32) {
        if let Some(operand) = self.take(bucket) {
            self.release(operand);
        }
    }
}
