//! Addition without inversions, in XYZZ or extended Edwards coordinates.

use super::operand::{Addition, Operand, Points, cancel, touch};
use crate::curve::edwards::{Extended, Niels};
use crate::curve::{Affine, EdwardsModel, Group, LanesOf, Projective, Xyzz};
use crate::field::{Element, LANES, Mask, each_lane, lane_groups};

/// A system in which sums have four coordinates. Each operation writes to `sums`; the additions return
/// the lanes that came to infinity and must be dropped.
pub(super) trait Coordinates<G: Group> {
    /// Makes sums of bases.
    fn lift(&self, points: &mut Points<G>, bases: [Operand; LANES], sums: [u32; LANES]);
    fn add_base(&self, points: &mut Points<G>, sums: [u32; LANES], bases: [Operand; LANES]) -> Mask;
    fn add_sum(&self, points: &mut Points<G>, sums: [u32; LANES], others: [Operand; LANES]) -> Mask;
}

/// Adds all of `batch`, after sorting it by formula so that the lanes of a vector share one.
pub(super) fn add_batch<G: Group>(
    system: &impl Coordinates<G>,
    points: &mut Points<G>,
    batch: &mut [Addition],
) {
    batch.iter().for_each(|addition| touch(points.get::<4>(Operand::slot(addition.sum))));
    let mixed = partition(batch, |addition| !addition.right.is_slot());
    let (mixed, full) = batch.split_at_mut(mixed);
    let fresh = partition(mixed, |addition| !addition.left.is_slot());
    for indices in lane_groups(0..fresh) {
        system.lift(
            points,
            each_lane(|lane| mixed[indices[lane]].left),
            each_lane(|lane| mixed[indices[lane]].sum),
        );
    }
    for (additions, is_mixed) in [(mixed, true), (full, false)] {
        for indices in lane_groups(0..additions.len()) {
            let sums = each_lane(|lane| additions[indices[lane]].sum);
            let rights = each_lane(|lane| additions[indices[lane]].right);
            let infinite = if is_mixed {
                system.add_base(points, sums, rights)
            } else {
                system.add_sum(points, sums, rights)
            };
            if infinite != 0 {
                cancel(additions, indices, infinite);
            }
        }
    }
}

/// Moves the additions for which `is_first` to the front, and counts them.
fn partition(batch: &mut [Addition], is_first: impl Fn(&Addition) -> bool) -> usize {
    let mut count = 0;
    for index in 0..batch.len() {
        if is_first(&batch[index]) {
            batch.swap(count, index);
            count += 1;
        }
    }
    count
}

impl<G: Group> Points<'_, G> {
    #[inline(always)]
    pub(super) fn affine(&self, operands: [Operand; LANES]) -> Affine<LanesOf<G>> {
        let points = self.locate::<2>(operands);
        Affine { x: points.gather(0), y: points.gather_signed(1) }
    }

    #[inline(always)]
    pub(super) fn xyzz(&self, slots: [Operand; LANES]) -> Xyzz<LanesOf<G>> {
        let sums = self.locate::<4>(slots);
        Xyzz { x: sums.gather(0), y: sums.gather(1), zz: sums.gather(2), zzz: sums.gather(3) }
    }

    #[inline(always)]
    fn write_xyzz(&mut self, slots: [u32; LANES], Xyzz { x, y, zz, zzz }: &Xyzz<LanesOf<G>>) -> Mask {
        self.write(slots, [x, y, zz, zzz]);
        zz.zero_lanes()
    }

    #[inline(always)]
    fn niels(&self, bases: [Operand; LANES]) -> Niels<LanesOf<G>> {
        let bases = self.locate::<3>(bases);
        Niels {
            difference: bases.gather_swapped(0),
            sum: bases.gather_swapped(1),
            product: bases.gather_signed(2),
        }
    }

    #[inline(always)]
    pub(super) fn extended(&self, slots: [Operand; LANES]) -> Extended<LanesOf<G>> {
        let sums = self.locate::<4>(slots);
        Extended { x: sums.gather(0), y: sums.gather(1), t: sums.gather(2), z: sums.gather(3) }
    }

    /// The identity is an ordinary point here, so no lane is ever dropped.
    #[inline(always)]
    fn write_extended(
        &mut self,
        slots: [u32; LANES],
        Extended { x, y, t, z }: &Extended<LanesOf<G>>,
    ) -> Mask {
        self.write(slots, [x, y, t, z]);
        0
    }
}

pub(super) struct XyzzSystem<L> {
    pub one: L,
}

impl<G: Group> Coordinates<G> for XyzzSystem<LanesOf<G>> {
    fn lift(&self, points: &mut Points<G>, bases: [Operand; LANES], sums: [u32; LANES]) {
        let Affine { x, y } = &points.affine(bases);
        points.write(sums, [x, y, &self.one, &self.one]);
    }

    fn add_base(&self, points: &mut Points<G>, sums: [u32; LANES], bases: [Operand; LANES]) -> Mask {
        points
            .write_xyzz(sums, &points.xyzz(sums.map(Operand::slot)).add_finite_affine(&points.affine(bases)))
    }

    fn add_sum(&self, points: &mut Points<G>, sums: [u32; LANES], others: [Operand; LANES]) -> Mask {
        points.write_xyzz(sums, &points.xyzz(sums.map(Operand::slot)).add(&points.xyzz(others)))
    }
}

impl<G: Group> Coordinates<G> for EdwardsModel<LanesOf<G>> {
    fn lift(&self, points: &mut Points<G>, bases: [Operand; LANES], sums: [u32; LANES]) {
        points.write_extended(sums, &self.extend_niels(&points.niels(bases)));
    }

    fn add_base(&self, points: &mut Points<G>, sums: [u32; LANES], bases: [Operand; LANES]) -> Mask {
        points.write_extended(sums, &points.extended(sums.map(Operand::slot)).add_niels(&points.niels(bases)))
    }

    fn add_sum(&self, points: &mut Points<G>, sums: [u32; LANES], others: [Operand; LANES]) -> Mask {
        points.write_extended(
            sums,
            &self.add(&points.extended(sums.map(Operand::slot)), &points.extended(others)),
        )
    }
}
