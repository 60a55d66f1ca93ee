//! Batch-affine additions for callers that know their own schedule, and so need no buckets.
//!
//! Only [`Slots`] is compiled for each group.

use std::ops::Range;

use super::affine::{Step, Sums};
use super::operand::{Operand, Points, write};
use crate::Error;
use crate::codec::Format;
use crate::curve::{Affine, Group, LanesOf, StoredOf};
use crate::field::{Factor, Field, LANES, Lanes, each_lane};
use crate::runtime::{Buffer, Memory};
use crate::storage::write_records;

#[derive(Clone, Copy)]
struct Addition {
    left: Operand,
    right: Operand,
    target: u32,
}

/// Numbered points, which [`Operand::slot`] names. Any may be infinity, which [`Operand::NONE`] names.
///
/// A point that needs no arithmetic, such as a sum with infinity, is not copied: its register refers to the
/// operand. So a register must not change while another that was computed from it is in use.
pub struct Registers<'a> {
    arithmetic: Box<dyn Arithmetic + 'a>,
    contents: Buffer<Operand>,
    /// Doublings go down from the middle and additions go up, so that the lanes of a vector share a formula.
    batch: Buffer<Addition>,
    pending: Range<usize>,
    steps: Buffer<Step>,
}

impl<'a> Registers<'a> {
    /// Room for `count` points, of which `batch`, a multiple of the lanes, can be computed or written at once.
    /// Bases are points of `segments`.
    pub fn reserve<G: Group>(
        memory: &Memory,
        segments: Vec<&'a [StoredOf<G>]>,
        count: usize,
        batch: usize,
    ) -> Result<Self, Error> {
        let slots = Slots::<G> {
            segments,
            slots: memory.reserve_secret(2 * count)?.filled(LanesOf::<G>::STORED_ZERO),
            beta: Lanes::splat(&G::ENDOMORPHISM.map_or(G::Field::ONE, |endomorphism| endomorphism.beta)),
            sums: Sums::reserve(memory, batch + LANES)?,
            results: memory.reserve_secret(batch / LANES)?,
        };
        Self::new(memory, Box::new(slots), count, batch)
    }

    #[inline(never)]
    fn new(
        memory: &Memory,
        arithmetic: Box<dyn Arithmetic + 'a>,
        count: usize,
        batch: usize,
    ) -> Result<Self, Error> {
        let none = Addition { left: Operand::NONE, right: Operand::NONE, target: 0 };
        Ok(Self {
            arithmetic,
            contents: memory.reserve_secret(count)?.filled(Operand::NONE),
            batch: memory.reserve_secret(2 * batch)?.filled(none),
            pending: batch..batch,
            steps: memory.reserve_secret(batch / LANES + 1)?.filled(Step::NONE),
        })
    }

    /// A base, a slot that holds a finite point, or infinity.
    #[inline(always)]
    fn resolve(&self, operand: Operand) -> Operand {
        match operand.is_slot().then(|| self.contents.get(operand.index() as usize)) {
            None => operand,
            Some(None | Some(&Operand::NONE)) => Operand::NONE,
            Some(Some(content)) => content.negated_if(operand.is_negated()),
        }
    }

    /// After the next `flush`, the register `target` holds `left + right`.
    #[inline(never)]
    pub fn add(&mut self, target: u32, left: Operand, right: Operand) {
        self.contents[target as usize] = match (self.resolve(left), self.resolve(right)) {
            (Operand::NONE, only) | (only, Operand::NONE) => only,
            (left, right) => {
                let Range { start, end } = &mut self.pending;
                (*start, *end) = if left == right { (*start - 1, *end) } else { (*start, *end + 1) };
                let place = if left == right { *start } else { *end - 1 };
                self.batch[place] = Addition { left, right, target };
                Operand::slot(target)
            }
        };
    }

    #[inline(never)]
    pub fn flush(&mut self) {
        let middle = self.batch.len() / 2;
        let Range { start, end } = std::mem::replace(&mut self.pending, middle..middle);
        if start == end {
            return;
        }
        let (low, high) = (start - start % LANES, end.next_multiple_of(LANES));
        for place in (low..start).chain(end..high) {
            self.batch[place] = self.batch[place.clamp(start, end - 1)];
        }
        let (vectors, _) = self.batch[low..high].as_chunks::<LANES>();
        let steps = &mut self.steps[..vectors.len()];
        for ((step, additions), sum) in steps.iter_mut().zip(vectors).zip(0..) {
            let (first, addend) =
                (each_lane(|lane| additions[lane].left), each_lane(|lane| additions[lane].right));
            *step = Step { sum, first, addend, infinite: 0 };
        }
        self.arithmetic.add(steps, vectors);
        for (step, additions) in steps.iter().zip(vectors).filter(|(step, _)| step.infinite != 0) {
            for lane in (0..LANES).filter(|lane| step.infinite >> lane & 1 != 0) {
                self.contents[additions[lane].target as usize] = Operand::NONE;
            }
        }
    }

    /// Puts the image of each of `sources`, under the endomorphism, in the register `distance` further on.
    pub fn map(&mut self, sources: Range<u32>, distance: u32) {
        for first in sources.clone().step_by(LANES) {
            let sources: [_; LANES] = std::array::from_fn(|lane| (sources.end - 1).min(first + lane as u32));
            let points = sources.map(|source| self.contents[source as usize]);
            self.arithmetic.map(points, sources.map(|source| source + distance));
            for (source, point) in sources.into_iter().zip(points) {
                let target = source + distance;
                self.contents[target as usize] =
                    if point == Operand::NONE { point } else { Operand::slot(target) };
            }
        }
    }

    /// Writes the first `count` registers to zeroed `records`, and leaves them at infinity. Without a `format`,
    /// the records are those of [`write_records`].
    pub fn take(&mut self, count: usize, format: Option<&Format>, records: &mut [u8]) {
        let points = &mut self.contents[..count.next_multiple_of(LANES)];
        self.arithmetic.write(points.as_chunks().0, format, records.chunks_mut(records.len() / count));
        points.fill(Operand::NONE);
    }
}

type Records<'a> = std::slice::ChunksMut<'a, u8>;

/// What depends on the group.
trait Arithmetic: Send {
    fn add(&mut self, steps: &mut [Step], additions: &[[Addition; LANES]]);
    fn map(&mut self, points: [Operand; LANES], slots: [u32; LANES]);
    fn write(&mut self, points: &[[Operand; LANES]], format: Option<&Format>, records: Records);
}

struct Slots<'a, G: Group> {
    segments: Vec<&'a [StoredOf<G>]>,
    slots: Buffer<StoredOf<G>>,
    beta: LanesOf<G>,
    sums: Sums<LanesOf<G>>,
    results: Buffer<Affine<LanesOf<G>>>,
}

impl<G: Group> Arithmetic for Slots<'_, G> {
    fn add(&mut self, steps: &mut [Step], additions: &[[Addition; LANES]]) {
        self.sums.add(Points::<G> { segments: &self.segments, slots: &self.slots }, steps);
        for (place, additions) in additions.iter().enumerate() {
            self.sums.write(place, &mut self.slots, each_lane(|lane| additions[lane].target));
        }
    }

    fn map(&mut self, operands: [Operand; LANES], slots: [u32; LANES]) {
        let Affine { x, y } =
            &Points::<G> { segments: &self.segments, slots: &self.slots }.read_affine(operands);
        write(&mut self.slots, slots, [&x.times(&self.beta), y]);
    }

    fn write(&mut self, operands: &[[Operand; LANES]], format: Option<&Format>, records: Records) {
        let points = Points::<G> { segments: &self.segments, slots: &self.slots };
        self.results.grow_to(operands.len(), Affine::INFINITY);
        let results = &mut self.results[..operands.len()];
        results
            .iter_mut()
            .zip(operands)
            .for_each(|(result, &operands)| *result = points.read_affine(operands));
        match format {
            Some(format) => format.encode::<G>(results, records),
            None => write_records(results, records),
        }
    }
}
