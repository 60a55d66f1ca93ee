//! Takes finished sums out of buckets.

use super::projective::Coordinates;
use super::{Adder, Buckets, Operand};
use crate::curve::edwards::Extended;
use crate::curve::{Affine, Group, LanesOf, Projective, Xyzz};
use crate::field::{Element, Field, LANES, Lanes, lane_groups, mask_of};

impl<G: Group> Buckets<'_, G> {
    /// The points in four buckets, with infinity for an empty one. For the affine accumulator only.
    pub fn affine_sums(&self, buckets: [u32; LANES]) -> Affine<LanesOf<G>> {
        let operands = buckets.map(|bucket| self.waiting[bucket as usize]);
        let Some(&any) = operands.iter().find(|&&operand| operand != Operand::NONE) else {
            return Affine::INFINITY;
        };
        let mut sums =
            self.points.affine(operands.map(|operand| if operand == Operand::NONE { any } else { operand }));
        let empty = mask_of(|lane| operands[lane] == Operand::NONE);
        sums.x.replace_lanes(empty, &Element::ZERO);
        sums.y.replace_lanes(empty, &Element::ZERO);
        sums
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
