//! Batch-affine addition: 5M + 1S each, or 5M + 2S for a doubling, with one inversion for the whole batch.

use super::operand::{Addition, Located, Points, cancel};
use crate::Error;
use crate::curve::weierstrass::tangent_numerator;
use crate::curve::{Group, LanesOf};
use crate::field::{Element, Factor, Field, LANES, Lanes, Loose, Mask, each_lane};
use crate::runtime::{Buffer, Memory};

/// Vectors that go through one kernel before the next kernel starts. A core's cache of decoded
/// instructions holds one large kernel but not two.
const VECTORS_PER_KERNEL: usize = 16;

/// What four additions keep of their points while they wait for the inversion.
#[derive(Clone, Copy)]
struct Chord<L> {
    x1: L,
    y1: L,
    x2: L,
    numerator: Loose<L>,
}

impl<L: Lanes> Chord<L> {
    /// For doubling the first point.
    #[inline(never)]
    fn become_tangent(&mut self, denominator: &mut Loose<L>) {
        // `tangent_numerator`, without moving a value.
        let square = &self.x1.squared();
        self.x2.assign_reduced_sum(square, square);
        self.numerator.assign_sum(&self.x2, square);
        self.x2.assign(&self.x1);
        denominator.assign_sum(&self.y1, &self.y1);
    }
}

/// An entry in each buffer for every four additions of a batch.
pub(super) struct Scratch<L> {
    chords: Buffer<Chord<L>>,
    denominators: Buffer<Loose<L>>,
    inverses: Buffer<L>,
}

impl<L: Lanes> Scratch<L> {
    pub fn reserve(memory: &Memory, batch: usize) -> Result<Self, Error> {
        let vectors = batch.div_ceil(LANES);
        Ok(Self {
            chords: memory.reserve_secret(vectors)?,
            denominators: memory.reserve_secret(vectors)?,
            inverses: memory.reserve_secret(vectors)?,
        })
    }

    fn grow_to(&mut self, vectors: usize) {
        let zero = const { Chord { x1: L::ZERO, y1: L::ZERO, x2: L::ZERO, numerator: Loose::ZERO } };
        self.chords.grow_to(vectors, zero);
        self.denominators.grow_to(vectors, Loose::ZERO);
        self.inverses.grow_to(vectors, L::ZERO);
    }
}

/// `batch` is not empty. An addition that is repeated within a vector counts once.
#[inline(never)]
pub(super) fn add_batch<G: Group>(
    points: &mut Points<G>,
    batch: &mut [[Addition; LANES]],
    scratch: &mut Scratch<LanesOf<G>>,
) {
    let vectors = batch.len();
    if scratch.chords.len() < vectors {
        scratch.grow_to(vectors);
    }
    let chords = &mut scratch.chords[..vectors];
    let (denominators, inverses) = (&mut scratch.denominators[..vectors], &mut scratch.inverses[..vectors]);
    let (y, run) = &mut (LanesOf::<G>::ZERO, Loose::ZERO);

    let locate = |additions: &[Addition; LANES]| {
        [
            points.locate(each_lane(|lane| additions[lane].left)),
            points.locate(each_lane(|lane| additions[lane].right)),
        ]
    };
    let mut sides = [[points.locate([batch[0][0].left; LANES]); 2]; VECTORS_PER_KERNEL];
    let pieces = chords.chunks_mut(VECTORS_PER_KERNEL).zip(denominators.chunks_mut(VECTORS_PER_KERNEL));
    for (vectors, (chords, denominators)) in batch.chunks(VECTORS_PER_KERNEL).zip(pieces) {
        let sides = &mut sides[..vectors.len()];
        sides.iter_mut().zip(vectors).for_each(|(sides, additions)| *sides = locate(additions));
        sides.as_flattened().iter().for_each(Located::touch);
        let entries = chords.iter_mut().zip(denominators);
        for (([left, right], additions), (chord, denominator)) in sides.iter().zip(vectors).zip(entries) {
            read(left, &mut chord.x1, &mut chord.y1);
            if are_doublings(additions) {
                chord.become_tangent(denominator);
                continue;
            }
            read(right, &mut chord.x2, y);
            chord.numerator.assign_difference(y, &chord.y1);
            denominator.assign_difference(&chord.x2, &chord.x1);
        }
    }
    // Looking for equal x would cost every addition a reduction, and most batches have none.
    if !Lanes::invert_all(denominators, inverses) {
        for ((additions, chord), denominator) in batch.iter_mut().zip(&mut *chords).zip(&mut *denominators) {
            let cancelled = use_tangents(chord, denominator, are_doublings(additions));
            cancel(additions, [0, 1, 2, 3], cancelled);
        }
        assert!(Lanes::invert_all(denominators, inverses), "no denominator is zero any more");
    }

    let (slopes, mut batch) = (&mut [LanesOf::<G>::ZERO; VECTORS_PER_KERNEL], batch.iter());
    for (chords, xs) in chords.chunks(VECTORS_PER_KERNEL).zip(inverses.chunks_mut(VECTORS_PER_KERNEL)) {
        // slope = (y2 - y1) / (x2 - x1)
        for ((chord, slope), inverse) in chords.iter().zip(&mut *slopes).zip(&*xs) {
            slope.assign_product(&chord.numerator, inverse);
        }
        // x3 = slope^2 - x1 - x2
        for ((chord, slope), x3) in chords.iter().zip(&*slopes).zip(&mut *xs) {
            x3.assign_square_minus(slope, &chord.x1, &chord.x2);
        }
        // y3 = slope (x1 - x3) - y1
        for (((chord, slope), x3), additions) in chords.iter().zip(&*slopes).zip(&*xs).zip(&mut batch) {
            run.assign_difference(&chord.x1, x3);
            y.assign_product_minus(slope, run, &chord.y1);
            points.write(each_lane(|lane| additions[lane].sum), [x3, y]);
        }
    }
}

#[inline(always)]
fn are_doublings(additions: &[Addition; LANES]) -> bool {
    additions.iter().all(|addition| addition.left == addition.right)
}

#[inline(always)]
fn read<L: Lanes>(points: &Located<L, 2>, x: &mut L, y: &mut L) {
    x.assign_gathered(points.coordinate(0), 0);
    y.assign_gathered(points.coordinate(1), points.negated);
}

/// One zero denominator would spoil the whole batch. Gives equal points their tangent's slope, and
/// opposite points any slope; returns the latter's lanes. A point of order two is its own opposite.
#[cold]
fn use_tangents<L: Lanes>(chord: &mut Chord<L>, denominator: &mut Loose<L>, is_tangent: bool) -> Mask {
    let mut vertical = denominator.reduced().zero_lanes();
    if vertical != 0 && !is_tangent {
        let y_sum = chord.numerator.reduced().plus(&chord.y1.doubled().reduced()).reduced();
        chord.numerator.replace_lanes(vertical, &tangent_numerator(&chord.x1));
        denominator.replace_lanes(vertical, &y_sum);
        vertical &= y_sum.zero_lanes();
    }
    if vertical != 0 {
        denominator.replace_lanes(vertical, &L::splat(&L::Field::ONE));
    }
    vertical
}
