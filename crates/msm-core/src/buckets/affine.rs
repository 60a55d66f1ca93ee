//! Batch-affine addition: 5M + 1S each, with one inversion for the whole batch.

use super::operand::{Addition, Points, cancel};
use crate::curve::weierstrass::tangent_numerator;
use crate::curve::{Group, LanesOf};
use crate::field::{Element, Factor, Field, LANES, Lanes, Mask, each_lane, lane_groups};

/// Vectors that go through one kernel before the next kernel starts. A core's cache of decoded
/// instructions holds one large kernel but not two.
const RUN: usize = 16;

/// The elements of scratch that a batch needs.
pub(super) fn scratch_len(batch: usize) -> usize {
    let vectors = batch.div_ceil(LANES);
    vectors + vectors.max(4 * RUN.min(vectors))
}

pub(super) fn add_batch<G: Group>(
    points: &mut Points<G>,
    batch: &mut [Addition],
    scratch: &mut [LanesOf<G>],
) {
    let vectors = batch.len().div_ceil(LANES);
    let (denominators, scratch) = scratch.split_at_mut(vectors);
    let mut tangent_lanes = [0; super::MOST_BATCH / LANES];

    for ((indices, denominator), tangent_lanes) in
        lane_groups(0..batch.len()).zip(&mut *denominators).zip(&mut tangent_lanes)
    {
        let left = points.locate::<2>(each_lane(|lane| batch[indices[lane]].left));
        let right = points.locate::<2>(each_lane(|lane| batch[indices[lane]].right));
        denominator.assign(&right.gather(0).minus_reduced(&left.gather(0)));
        let same_x = denominator.zero_lanes();
        if same_x != 0 {
            let cancelled =
                mend_denominator(denominator, same_x, &left.gather_signed(1), &right.gather_signed(1));
            cancel(batch, indices, cancelled);
            *tangent_lanes = same_x & !cancelled;
        }
    }
    Lanes::invert_all(denominators, scratch);

    let run = scratch.as_chunks_mut().0;
    for (run_index, inverses) in denominators.chunks(RUN).enumerate() {
        let first = run_index * RUN;
        let groups = || lane_groups(first * LANES..batch.len()).take(inverses.len());
        for (vector, (indices, [x1, y1, x, slope])) in groups().zip(&mut *run).enumerate() {
            let left = points.locate::<2>(each_lane(|lane| batch[indices[lane]].left));
            let right = points.locate::<2>(each_lane(|lane| batch[indices[lane]].right));
            x1.assign(&left.gather(0));
            y1.assign(&left.gather_signed(1));
            x.assign(&right.gather(0));
            let mut numerator = right.gather_signed(1).minus(y1);
            if tangent_lanes[first + vector] != 0 {
                numerator.replace_lanes(tangent_lanes[first + vector], &tangent_numerator(x1));
            }
            slope.assign_product(&numerator, &inverses[vector]);
        }
        for [x1, _, x, slope] in &mut run[..inverses.len()] {
            x.assign(&slope.squared().minus_reduced(&x1.plus(x)));
        }
        for (indices, [x1, y1, x, slope]) in groups().zip(&*run) {
            let y = slope.times(&x1.minus(x)).minus_reduced(y1);
            points.write(each_lane(|lane| batch[indices[lane]].sum), [x, &y]);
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
