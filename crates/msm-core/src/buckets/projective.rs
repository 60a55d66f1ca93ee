//! Addition without inversions, in XYZZ or extended Edwards coordinates.

use super::operand::{Operand, Points, negated_lanes, write};
use super::runs::{Bundle, Runs};
use crate::curve::edwards::{Extended, Niels};
use crate::curve::{EdwardsModel, Group, LanesOf, Projective, StoredOf, Xyzz};
use crate::field::{Element, LANES, Mask, each_lane, mask_of};

/// A system in which sums have four coordinates.
pub(super) trait Coordinates<G: Group> {
    type Sum;

    fn from_coordinates(coordinates: [LanesOf<G>; 4]) -> Self::Sum;
    fn coordinates(sum: &mut Self::Sum) -> [&mut LanesOf<G>; 4];
    /// The lanes that have come to infinity, and cannot be added to.
    fn infinite_lanes(sum: &Self::Sum) -> Mask;
    /// Makes sums of bases.
    fn lift(&self, points: Points<G>, bases: [Operand; LANES]) -> Self::Sum;
    fn add_base(&self, sum: &Self::Sum, points: Points<G>, bases: [Operand; LANES]) -> Self::Sum;
    fn add(&self, sum: &Self::Sum, other: &Self::Sum) -> Self::Sum;

    #[inline(never)]
    fn replace_lanes(sum: &mut Self::Sum, lanes: Mask, other: &mut Self::Sum) {
        let pairs = Self::coordinates(sum).into_iter().zip(Self::coordinates(other));
        pairs.for_each(|(coordinate, other)| coordinate.replace_lanes(lanes, other));
    }

    /// Four points, each a base or in a slot.
    #[inline(never)]
    fn read(&self, points: Points<G>, operands: [Operand; LANES]) -> Self::Sum {
        let of_kind = |is_slot: bool| {
            let any = operands.into_iter().find(|operand| operand.is_slot() == is_slot)?;
            Some(each_lane(|lane| if operands[lane].is_slot() == is_slot { operands[lane] } else { any }))
        };
        let Some(slots) = of_kind(true) else { return self.lift(points, operands) };
        let mut sums =
            Self::from_coordinates(each_lane(|coordinate| points.gather::<4>(&slots, coordinate, 0, 0)));
        if let Some(bases) = of_kind(false) {
            Self::replace_lanes(
                &mut sums,
                mask_of(|lane| !operands[lane].is_slot()),
                &mut self.lift(points, bases),
            );
        }
        sums
    }

    /// Sums a bundle's runs into their slots of `storage`.
    #[inline(never)]
    fn sum_runs(&self, points: Points<G>, runs: &mut Runs, mut bundle: Bundle, storage: &mut [StoredOf<G>]) {
        let mut sum = self.read(points, runs.next_points(&mut bundle));
        while bundle.left > 0 {
            let infinite = bundle.waiting() | Self::infinite_lanes(&sum);
            let addend = runs.next_points(&mut bundle);
            sum = match addend.iter().any(|operand| operand.is_slot()) {
                true => self.add(&sum, &self.read(points, addend)),
                false => self.add_base(&sum, points, addend),
            };
            if infinite != 0 {
                Self::replace_lanes(&mut sum, infinite, &mut self.read(points, addend));
            }
        }
        runs.finish(&bundle, Self::infinite_lanes(&sum));
        write(storage, bundle.slots, Self::coordinates(&mut sum).map(|coordinate| &*coordinate));
    }
}

pub(super) struct XyzzSystem<L> {
    pub one: L,
}

impl<G: Group> Coordinates<G> for XyzzSystem<LanesOf<G>> {
    type Sum = Xyzz<LanesOf<G>>;

    #[inline(always)]
    fn from_coordinates([x, y, zz, zzz]: [LanesOf<G>; 4]) -> Self::Sum {
        Xyzz { x, y, zz, zzz }
    }

    #[inline(always)]
    fn coordinates(Xyzz { x, y, zz, zzz }: &mut Self::Sum) -> [&mut LanesOf<G>; 4] {
        [x, y, zz, zzz]
    }

    fn infinite_lanes(sum: &Self::Sum) -> Mask {
        sum.zz.zero_lanes()
    }

    fn lift(&self, points: Points<G>, bases: [Operand; LANES]) -> Self::Sum {
        Xyzz::from_affine(&points.affine(bases), &self.one)
    }

    fn add_base(&self, sum: &Self::Sum, points: Points<G>, bases: [Operand; LANES]) -> Self::Sum {
        sum.add_finite_affine(&points.affine(bases))
    }

    fn add(&self, sum: &Self::Sum, other: &Self::Sum) -> Self::Sum {
        sum.add(other)
    }
}

#[inline(never)]
fn read_niels<G: Group>(points: Points<G>, bases: [Operand; LANES]) -> Niels<LanesOf<G>> {
    // A base's negative has the first two coordinates swapped, and the third negated.
    let negated = negated_lanes(&bases);
    Niels {
        difference: points.gather::<3>(&bases, 0, negated, 0),
        sum: points.gather::<3>(&bases, 1, negated, 0),
        product: points.gather::<3>(&bases, 2, 0, negated),
    }
}

impl<G: Group> Coordinates<G> for EdwardsModel<LanesOf<G>> {
    type Sum = Extended<LanesOf<G>>;

    #[inline(always)]
    fn from_coordinates([x, y, t, z]: [LanesOf<G>; 4]) -> Self::Sum {
        Extended { x, y, t, z }
    }

    #[inline(always)]
    fn coordinates(Extended { x, y, t, z }: &mut Self::Sum) -> [&mut LanesOf<G>; 4] {
        [x, y, t, z]
    }

    /// The identity is an ordinary point here.
    fn infinite_lanes(_: &Self::Sum) -> Mask {
        0
    }

    fn lift(&self, points: Points<G>, bases: [Operand; LANES]) -> Self::Sum {
        self.extend_niels(&read_niels(points, bases))
    }

    fn add_base(&self, sum: &Self::Sum, points: Points<G>, bases: [Operand; LANES]) -> Self::Sum {
        sum.add_niels(&read_niels(points, bases))
    }

    fn add(&self, sum: &Self::Sum, other: &Self::Sum) -> Self::Sum {
        self.add(sum, other)
    }
}
