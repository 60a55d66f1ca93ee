//! Buckets of points, and the scheduler that turns what falls into them into batches of independent
//! additions.
//!
//! It is the delayed scheduler of Aasaraai et al., "CycloneMSM", with one change. A bucket holds at most
//! one point. When a second comes, both leave for the batch, and their sum comes back later like any other
//! point. So a point whose bucket is in the batch waits there, as in the paper; but a second such point
//! pairs up with the first instead of queueing. A crowded bucket is thus summed as a tree, batches are full
//! for any digits, and k points always cost k - 1 additions. No two lanes ever write the same slot.

mod affine;
mod operand;
mod projective;
mod reduce;

pub use operand::Operand;
pub use reduce::BucketSets;

use operand::{Addition, CANCELLED, Points};
use projective::{Coordinates, XyzzSystem};

use crate::Error;
use crate::bases::segment::Segment;
use crate::curve::edwards::Extended;
use crate::curve::{Affine, EdwardsModel, Group, LanesOf, Projective, StoredOf, Xyzz};
use crate::field::{Element, Field, LANES, Lanes, each_lane, lane_groups};
use crate::plan::{Accumulator, Capacity};
use crate::runtime::{Buffer, Memory};

const MOST_BATCH: usize = 4096;

/// One thread's memory for buckets. It is reserved before a parallel phase, and first touched within it.
pub struct Workspace<G: Group> {
    accumulator: Accumulator,
    capacity: Capacity,
    waiting: Buffer<Operand>,
    batch: Buffer<Addition>,
    slots: Buffer<StoredOf<G>>,
    free_slots: Buffer<u32>,
    scratch: Buffer<LanesOf<G>>,
}

impl<G: Group> Workspace<G> {
    pub fn reserve(memory: &Memory, accumulator: Accumulator, capacity: Capacity) -> Result<Self, Error> {
        assert!(capacity.batch <= MOST_BATCH);
        let scratch =
            if accumulator == Accumulator::Affine { affine::scratch_len(capacity.batch) } else { 0 };
        Ok(Self {
            accumulator,
            capacity,
            waiting: memory.reserve_secret(capacity.buckets)?,
            batch: memory.reserve_secret(capacity.batch)?,
            slots: memory.reserve_secret(capacity.slots() * accumulator.coordinates())?,
            free_slots: memory.reserve_secret(capacity.slots())?,
            scratch: memory.reserve_secret(scratch)?,
        })
    }

    /// One workspace for each of `workers`.
    pub fn reserve_many(
        memory: &Memory,
        accumulator: Accumulator,
        capacity: Capacity,
        workers: usize,
    ) -> Result<Vec<Self>, Error> {
        (0..workers).map(|_| Self::reserve(memory, accumulator, capacity)).collect()
    }

    /// Empty buckets whose operands name points of `bases` and `images`.
    pub fn buckets<'a>(&'a mut self, bases: &'a [Segment<G>], images: &'a [Segment<G>]) -> Buckets<'a, G> {
        self.waiting.grow_to(self.capacity.buckets, Operand::NONE);
        self.batch.grow_to(
            self.capacity.batch,
            Addition { left: Operand::NONE, right: Operand::NONE, sum: 0, bucket: 0 },
        );
        self.free_slots.grow_to(self.capacity.slots(), 0);
        self.scratch.grow_to(self.scratch.capacity(), Element::ZERO);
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
    scratch: &'a mut [LanesOf<G>],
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
        let batch = &mut self.batch[..std::mem::take(&mut self.batch_len)];
        match &*self.adder {
            Adder::Affine => affine::add_batch(&mut self.points, batch, self.scratch),
            Adder::Xyzz(system) => projective::add_batch(system, &mut self.points, batch),
            Adder::Edwards(model) if const { G::EDWARDS.is_some() } => {
                projective::add_batch(model, &mut self.points, batch)
            }
            Adder::Edwards(_) => unreachable!(),
        }
        for index in 0..batch.len() {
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
        let slots = &mut *self.points.slots;
        let new =
            slots.len() / self.coordinates..self.free_slots.len().min(slots.len() / self.coordinates + 256);
        assert!(!new.is_empty(), "the plan bounds the slots in use");
        slots.grow_to(new.end * self.coordinates, LanesOf::<G>::STORED_ZERO);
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

    /// The points in four buckets, with infinity for an empty one. For the affine accumulator only.
    pub fn affine_sums(&self, buckets: [u32; LANES]) -> Affine<LanesOf<G>> {
        let operands = buckets.map(|bucket| self.waiting[bucket as usize]);
        let Some(&any) = operands.iter().find(|&&operand| operand != Operand::NONE) else {
            return Affine::INFINITY;
        };
        let mut sums =
            self.points.affine(operands.map(|operand| if operand == Operand::NONE { any } else { operand }));
        let empty = crate::field::mask_of(|lane| operands[lane] == Operand::NONE);
        sums.x.replace_lanes(empty, &Element::ZERO);
        sums.y.replace_lanes(empty, &Element::ZERO);
        sums
    }

    /// Empties a bucket and forgets its point.
    pub fn clear(&mut self, bucket: u32) {
        if let Some(operand) = self.take(bucket) {
            self.release(operand);
        }
    }

    /// Empties the buckets of `terms`, and sums `2^bit` times each, as [`Projective::horner`] does.
    pub fn take_horner(&mut self, terms: impl Iterator<Item = (u32, u32)>) -> Option<(Xyzz<G::Field>, u32)> {
        let (mut operands, bits): (Vec<_>, Vec<_>) =
            terms.filter_map(|(bucket, bit)| Some((self.take(bucket)?, bit))).unzip();
        let mut coordinates = Vec::with_capacity(operands.len() + LANES);
        for indices in lane_groups(0..operands.len()) {
            self.lift(&mut operands[indices[0]..=indices[LANES - 1]]);
            let operands = indices.map(|index| operands[index]);
            let fields = if let Adder::Affine = *self.adder {
                let Affine { x, y } = self.points.affine(operands);
                [x.to_fields(), y.to_fields(), [G::Field::ONE; LANES], [G::Field::ONE; LANES]]
            } else {
                let sums = self.points.locate::<4>(operands);
                [0, 1, 2, 3].map(|coordinate| sums.gather(coordinate).to_fields())
            };
            coordinates.extend((0..LANES).map(|lane| fields.map(|field| field[lane])));
        }
        operands.into_iter().for_each(|operand| self.release(operand));

        let terms = coordinates.into_iter().zip(bits);
        match (&*self.adder, &G::EDWARDS) {
            (Adder::Edwards(_), Some(model)) => {
                let terms = terms.map(|([x, y, t, z], bit)| ((Extended { x, y, t, z }, model), bit));
                Projective::horner(terms).map(|((sum, _), bit)| (model.preimage(&sum), bit))
            }
            _ => Xyzz::horner(terms.map(|([x, y, zz, zzz], bit)| (Xyzz { x, y, zz, zzz }, bit))),
        }
    }

    /// Moves the bases among `operands` into slots, where sums have other coordinates than bases.
    fn lift(&mut self, operands: &mut [Operand]) {
        for operand in operands.iter_mut().filter(|operand| !operand.is_slot()) {
            if let Adder::Affine = *self.adder {
                return;
            }
            let (bases, slots) = ([*operand; LANES], [self.allocate_slot(); LANES]);
            match &*self.adder {
                Adder::Edwards(model) if const { G::EDWARDS.is_some() } => {
                    model.lift(&mut self.points, bases, slots)
                }
                Adder::Xyzz(system) => system.lift(&mut self.points, bases, slots),
                _ => unreachable!(),
            }
            *operand = Operand::slot(slots[0]);
        }
    }
}
