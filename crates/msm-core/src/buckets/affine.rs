//! Batch-affine addition: 5M + 1S each, with one inversion for the whole batch.

use super::operand::{Addition, Points, cancel};
use crate::curve::weierstrass::tangent_numerator;
use crate::curve::{Group, LanesOf};
use crate::field::{Element, Field, LANES, Lanes, Loose, Mask, each_lane, lane_groups};
use crate::plan::cost::MOST_BATCH;

/// Vectors that go through one kernel before the next kernel starts. A core's cache of decoded
/// instructions holds one large kernel but not two.
const RUN: usize = 16;

/// The elements of scratch that a batch needs.
pub(super) fn scratch_len(batch: usize) -> usize {
    let vectors = batch.div_ceil(LANES);
    vectors + vectors.max(4 * RUN.min(vectors))
}

#[inline(never)]
pub(super) fn add_batch<G: Group>(
    points: &mut Points<G>,
    batch: &mut [Addition],
    scratch: &mut [LanesOf<G>],
) {
    let vectors = batch.len().div_ceil(LANES);
    let (denominators, scratch) = scratch.split_at_mut(vectors);
    let mut tangent_lanes = [0; MOST_BATCH / LANES];
    let mut temporaries = (LanesOf::<G>::ZERO, LanesOf::<G>::ZERO, Loose::ZERO);
    let (a, b, loose) = &mut temporaries;

    for addition in &*batch {
        points.touch::<2>(addition.left);
        points.touch::<2>(addition.right);
    }

    for ((indices, denominator), tangent_lanes) in
        lane_groups(0..batch.len()).zip(&mut *denominators).zip(&mut tangent_lanes)
    {
        let left = points.locate::<2>(each_lane(|lane| batch[indices[lane]].left));
        let right = points.locate::<2>(each_lane(|lane| batch[indices[lane]].right));
        a.assign_gathered(left.coordinate(0), 0);
        b.assign_gathered(right.coordinate(0), 0);
        denominator.assign_reduced_difference(b, a);
        let same_x = denominator.zero_lanes();
        if same_x != 0 {
            a.assign_gathered(left.coordinate(1), left.negated);
            b.assign_gathered(right.coordinate(1), right.negated);
            let cancelled = mend_denominator(denominator, same_x, a, b);
            cancel(batch, indices, cancelled);
            *tangent_lanes = same_x & !cancelled;
        }
    }
    Lanes::invert_all(denominators, scratch);

    let run = scratch.as_chunks_mut().0;
    for (run_index, inverses) in denominators.chunks(RUN).enumerate() {
        let (first, run) = (run_index * RUN, &mut run[..inverses.len()]);
        // slope = (y2 - y1) / (x2 - x1)
        let groups = || lane_groups(first * LANES..batch.len());
        for (vector, (indices, [x1, y1, x, slope])) in groups().zip(&mut *run).enumerate() {
            let left = points.locate::<2>(each_lane(|lane| batch[indices[lane]].left));
            let right = points.locate::<2>(each_lane(|lane| batch[indices[lane]].right));
            x1.assign_gathered(left.coordinate(0), 0);
            y1.assign_gathered(left.coordinate(1), left.negated);
            x.assign_gathered(right.coordinate(0), 0);
            b.assign_gathered(right.coordinate(1), right.negated);
            loose.assign_difference(b, y1);
            if tangent_lanes[first + vector] != 0 {
                loose.replace_lanes(tangent_lanes[first + vector], &tangent_numerator(x1));
            }
            slope.assign_product(loose, &inverses[vector]);
        }
        // x3 = slope^2 - x1 - x2
        for [x1, _, x, slope] in &mut *run {
            a.assign_square(slope);
            loose.assign_sum(x1, x);
            x.assign_reduced_difference(a, loose);
        }
        // y3 = slope (x1 - x3) - y1
        for (indices, [x1, y1, x, slope]) in groups().zip(&*run) {
            loose.assign_difference(x1, x);
            a.assign_product(slope, loose);
            b.assign_reduced_difference(a, y1);
            points.write(each_lane(|lane| batch[indices[lane]].sum), [x, b]);
        }
    }
}

/// One zero would spoil the whole batch. Gives equal points the tangent's denominator 2y, and opposite
/// points any other; returns the latter's lanes.
#[cold]
fn mend_denominator<L: Lanes>(denominator: &mut L, same_x: Mask, y1: &L, y2: &L) -> Mask {
    let sum = y1.plus(y2).reduced();
    let cancelled = same_x & sum.zero_lanes();
    denominator.replace_lanes(same_x, &sum);
    if cancelled != 0 {
        denominator.replace_lanes(cancelled, &L::splat(&L::Field::ONE));
    }
    cancelled
}
