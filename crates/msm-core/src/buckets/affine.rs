//! Batch-affine addition: 5M + 1S each, with one inversion for the whole batch.

use super::operand::{Addition, Located, Points, cancel};
use crate::Error;
use crate::curve::weierstrass::tangent_numerator;
use crate::curve::{Group, LanesOf};
use crate::field::{Element, Field, LANES, Lanes, Loose, Mask, each_lane, lane_groups};
use crate::runtime::{Buffer, Memory, pieces};

/// Vectors that go through one kernel before the next kernel starts. A core's cache of decoded
/// instructions holds one large kernel but not two.
const VECTORS_PER_KERNEL: usize = 16;

/// What four additions keep of their points while they wait for the inversion.
#[derive(Clone, Copy)]
struct Chord<L> {
    x1: L,
    y1: L,
    x_sum: Loose<L>,
    numerator: Loose<L>,
}

/// An entry in each buffer for every four additions of a batch.
pub(super) struct Scratch<L> {
    chords: Buffer<Chord<L>>,
    denominators: Buffer<L>,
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
        let zero = const { Chord { x1: L::ZERO, y1: L::ZERO, x_sum: Loose::ZERO, numerator: Loose::ZERO } };
        self.chords.grow_to(vectors, zero);
        self.denominators.grow_to(vectors, L::ZERO);
        self.inverses.grow_to(vectors, L::ZERO);
    }
}

#[inline(never)]
pub(super) fn add_batch<G: Group>(
    points: &mut Points<G>,
    batch: &mut [Addition],
    scratch: &mut Scratch<LanesOf<G>>,
) {
    let vectors = batch.len().div_ceil(LANES);
    if scratch.chords.len() < vectors {
        scratch.grow_to(vectors);
    }
    let chords = &mut scratch.chords[..vectors];
    let (denominators, inverses) = (&mut scratch.denominators[..vectors], &mut scratch.inverses[..vectors]);
    let mut temporaries = (LanesOf::<G>::ZERO, LanesOf::<G>::ZERO, Loose::ZERO);
    let (a, b, loose) = &mut temporaries;

    for addition in &*batch {
        points.touch::<2>(addition.left);
        points.touch::<2>(addition.right);
    }
    for ((indices, chord), denominator) in
        lane_groups(0..batch.len()).zip(&mut *chords).zip(&mut *denominators)
    {
        let left = points.locate::<2>(each_lane(|lane| batch[indices[lane]].left));
        let right = points.locate::<2>(each_lane(|lane| batch[indices[lane]].right));
        read(&left, &mut chord.x1, &mut chord.y1);
        read(&right, a, b);
        chord.x_sum.assign_sum(&chord.x1, a);
        chord.numerator.assign_difference(b, &chord.y1);
        denominator.assign_reduced_difference(a, &chord.x1);
        let same_x = denominator.zero_lanes();
        if same_x != 0 {
            cancel(batch, indices, use_tangents(chord, denominator, same_x, b));
        }
    }
    Lanes::invert_all(denominators, inverses);

    let mut groups = lane_groups(0..batch.len());
    for run in pieces(0..vectors, VECTORS_PER_KERNEL) {
        let (chords, slopes, xs) = (&chords[run.clone()], &mut denominators[run.clone()], &mut inverses[run]);
        // slope = (y2 - y1) / (x2 - x1)
        for ((chord, slope), inverse) in chords.iter().zip(&mut *slopes).zip(&*xs) {
            slope.assign_product(&chord.numerator, inverse);
        }
        // x3 = slope^2 - x1 - x2
        for ((chord, slope), x3) in chords.iter().zip(&*slopes).zip(&mut *xs) {
            a.assign_square(slope);
            x3.assign_reduced_difference(a, &chord.x_sum);
        }
        // y3 = slope (x1 - x3) - y1
        for (((chord, slope), x3), indices) in chords.iter().zip(&*slopes).zip(&*xs).zip(&mut groups) {
            loose.assign_difference(&chord.x1, x3);
            a.assign_product(slope, loose);
            b.assign_reduced_difference(a, &chord.y1);
            points.write(each_lane(|lane| batch[indices[lane]].sum), [x3, b]);
        }
    }
}

#[inline(always)]
fn read<G: Group>(points: &Located<G, 2>, x: &mut LanesOf<G>, y: &mut LanesOf<G>) {
    x.assign_gathered(points.coordinate(0), 0);
    y.assign_gathered(points.coordinate(1), points.negated);
}

/// One zero denominator would spoil the whole batch. Gives equal points their tangent's slope, and
/// opposite points any slope; returns the latter's lanes.
#[cold]
fn use_tangents<L: Lanes>(chord: &mut Chord<L>, denominator: &mut L, same_x: Mask, y2: &L) -> Mask {
    let y_sum = chord.y1.plus(y2).reduced();
    let cancelled = same_x & y_sum.zero_lanes();
    chord.numerator.replace_lanes(same_x, &tangent_numerator(&chord.x1));
    denominator.replace_lanes(same_x, &y_sum);
    if cancelled != 0 {
        denominator.replace_lanes(cancelled, &L::splat(&L::Field::ONE));
    }
    cancelled
}
