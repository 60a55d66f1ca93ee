//! Batch-affine addition: 5M + 1S each, or 5M + 2S for a doubling, with one inversion for the whole batch.

use super::operand::{Operand, Points, fetch, read, write};
use crate::Error;
use crate::curve::Group;
use crate::curve::weierstrass::tangent_numerator;
use crate::field::{Field, LANES, Lanes, Loose, Mask};
use crate::runtime::{Buffer, Memory, pieces};

/// Vectors that go through one kernel before the next kernel starts. A core's cache of decoded
/// instructions holds one large kernel but not two.
const VECTORS_PER_KERNEL: usize = 16;

/// Vectors whose points are fetched at once. They stay in the nearest cache until they are read.
const FETCHED_TOGETHER: usize = 32;

/// Four additions. Their results become the sum whose place is the step's own.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// The place of the sum that is added to. No two steps of a batch have the same.
    pub sum: u32,
    /// What replaces that sum first, unless it is [`Operand::NONE`].
    pub first: [Operand; LANES],
    pub addend: [Operand; LANES],
    /// The lanes in which the sum is infinity: before the step, and then after it. An addend never is.
    pub infinite: Mask,
}

impl Step {
    pub const NONE: Self =
        Self { sum: 0, first: [Operand::NONE; LANES], addend: [Operand::NONE; LANES], infinite: 0 };

    #[inline(always)]
    fn is_first(&self) -> bool {
        self.first[0] != Operand::NONE
    }

    #[inline(always)]
    fn is_doubling(&self) -> bool {
        self.first.iter().zip(&self.addend).all(|(first, addend)| first == addend)
    }
}

/// Running sums, which stay in lanes from one batch to the next, and what their additions keep while they wait
/// for the inversion. Each buffer has an entry for every step.
pub(super) struct Sums<L> {
    x1: Buffer<L>,
    y1: Buffer<L>,
    /// Later y3.
    x2: Buffer<L>,
    /// Later x3.
    inverses: Buffer<L>,
    numerators: Buffer<Loose<L>>,
    denominators: Buffer<Loose<L>>,
    /// The lanes in which opposite points have met.
    cancelled: Buffer<Mask>,
}

impl<L: Lanes> Sums<L> {
    pub fn reserve(memory: &Memory, batch: usize) -> Result<Self, Error> {
        let vectors = batch.div_ceil(LANES);
        let (tight, loose) = (|| memory.reserve_secret(vectors), || memory.reserve_secret(vectors));
        let (x1, y1, x2, inverses) = (tight()?, tight()?, tight()?, tight()?);
        let cancelled = memory.reserve_secret(vectors)?;
        Ok(Self { x1, y1, x2, inverses, numerators: loose()?, denominators: loose()?, cancelled })
    }

    #[cold]
    fn grow_to(&mut self, vectors: usize) {
        for buffer in [&mut self.x1, &mut self.y1, &mut self.x2, &mut self.inverses] {
            buffer.grow_to(vectors, L::ZERO);
        }
        for buffer in [&mut self.numerators, &mut self.denominators] {
            buffer.grow_to(vectors, Loose::ZERO);
        }
        self.cancelled.grow_to(vectors, 0);
    }

    /// Writes the sum at `place` to `slots` of `storage`.
    #[inline(always)]
    pub fn write(&self, place: usize, storage: &mut [L::Stored], slots: [u32; LANES]) {
        write(storage, slots, [&self.x1[place], &self.y1[place]]);
    }

    #[inline(never)]
    pub fn add<G: Group<Field: Field<Lanes = L>>>(&mut self, points: Points<G>, steps: &mut [Step]) {
        if self.x1.len() < steps.len() {
            self.grow_to(steps.len());
        }
        for places in pieces(0..steps.len(), FETCHED_TOGETHER) {
            self.draw_chords(points, places.start, &steps[places]);
        }
        // Looking for equal x would cost every addition a reduction, and most batches have none.
        if !self.invert(steps.len()) {
            steps.iter().enumerate().for_each(|(place, step)| self.use_tangents(place, step));
            assert!(self.invert(steps.len()), "no denominator is zero any more");
        }
        self.intersect(steps);
        for (place, step) in steps.iter_mut().enumerate() {
            if step.infinite != 0 {
                let addend = &points.affine(step.addend);
                self.x1[place].replace_lanes(step.infinite, &addend.x);
                self.y1[place].replace_lanes(step.infinite, &addend.y);
            }
            step.infinite = std::mem::take(&mut self.cancelled[place]);
        }
    }

    /// Reads the points of a few steps, whose places begin at `start`, and finds each slope as a fraction.
    #[inline(never)]
    fn draw_chords<G: Group<Field: Field<Lanes = L>>>(
        &mut self,
        points: Points<G>,
        start: usize,
        steps: &[Step],
    ) {
        let (mut found, mut count) = ([[points.get(steps[0].addend[0]); LANES]; 2 * FETCHED_TOGETHER], 0);
        for step in steps {
            if step.is_first() {
                points.find(&step.first, &mut found[count]);
                count += 1;
            }
            points.find(&step.addend, &mut found[count]);
            count += 1;
        }
        fetch(&found[..count]);
        let (y2, mut found) = (&mut { L::ZERO }, found.iter());
        let mut next = || found.next().expect("each point was found");
        for (step, place) in steps.iter().zip(start..) {
            let (x1, y1) = (&mut self.x1[step.sum as usize], &mut self.y1[step.sum as usize]);
            let (x2, numerator) = (&mut self.x2[place], &mut self.numerators[place]);
            let denominator = &mut self.denominators[place];
            if step.is_first() {
                read(next(), &step.first, x1, y1);
            }
            let addend = next();
            if step.is_doubling() {
                // `tangent_numerator`, without moving a value.
                y2.assign_square(x1);
                x2.assign_reduced_sum(y2, y2);
                numerator.assign_sum(x2, y2);
                x2.assign(x1);
                denominator.assign_sum(y1, y1);
            } else {
                read(addend, &step.addend, x2, y2);
                numerator.assign_difference(y2, y1);
                denominator.assign_difference(x2, x1);
            }
            if step.infinite != 0 {
                make_harmless(denominator, step.infinite);
            }
        }
    }

    #[inline(never)]
    fn invert(&mut self, vectors: usize) -> bool {
        L::invert_all(&self.denominators[..vectors], &mut self.inverses[..vectors])
    }

    /// One zero denominator would spoil the whole batch. Gives equal points their tangent's slope, and
    /// opposite points any slope. A point of order two is its own opposite.
    #[cold]
    fn use_tangents(&mut self, place: usize, step: &Step) {
        let (numerator, denominator) = (&mut self.numerators[place], &mut self.denominators[place]);
        let mut vertical = denominator.reduced().zero_lanes();
        if vertical != 0 && !step.is_doubling() {
            let sum = step.sum as usize;
            let y_sum = numerator.reduced().plus(&self.y1[sum].doubled().reduced()).reduced();
            numerator.replace_lanes(vertical, &tangent_numerator(&self.x1[sum]));
            denominator.replace_lanes(vertical, &y_sum);
            vertical &= y_sum.zero_lanes();
        }
        if vertical != 0 {
            make_harmless(denominator, vertical);
        }
        self.cancelled[place] = vertical;
    }

    /// Makes each chord's third point, reflected, the new sum.
    #[inline(never)]
    fn intersect(&mut self, steps: &[Step]) {
        let (slopes, run) = &mut ([L::ZERO; VECTORS_PER_KERNEL], Loose::ZERO);
        let (x1, y1) = (&self.x1[..], &self.y1[..]);
        for places in pieces(0..steps.len(), VECTORS_PER_KERNEL) {
            let (steps, numerators) = (&steps[places.clone()], &self.numerators[places.clone()]);
            let (xs, ys) = (&mut self.inverses[places.clone()], &mut self.x2[places]);
            // slope = (y2 - y1) / (x2 - x1)
            for ((slope, numerator), inverse) in slopes.iter_mut().zip(numerators).zip(&*xs) {
                slope.assign_product(numerator, inverse);
            }
            // x3 = slope^2 - x1 - x2
            for (((step, slope), x3), x2) in steps.iter().zip(&*slopes).zip(&mut *xs).zip(&*ys) {
                x3.assign_square_minus(slope, &x1[step.sum as usize], x2);
            }
            // y3 = slope (x1 - x3) - y1
            for (((step, slope), x3), y3) in steps.iter().zip(&*slopes).zip(&*xs).zip(ys) {
                run.assign_difference(&x1[step.sum as usize], x3);
                y3.assign_product_minus(slope, run, &y1[step.sum as usize]);
            }
        }
        std::mem::swap(&mut self.x1, &mut self.inverses);
        std::mem::swap(&mut self.y1, &mut self.x2);
    }
}

/// For lanes whose result will not be used, and must not spoil the inversion.
#[inline(never)]
fn make_harmless<L: Lanes>(denominator: &mut Loose<L>, lanes: Mask) {
    denominator.replace_lanes(lanes, &L::NONZERO);
}
