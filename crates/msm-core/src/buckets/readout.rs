//! Takes finished sums out of buckets.

use super::operand::Points;
use super::projective::Coordinates;
use super::{Adder, Buckets, Operand};
use crate::curve::edwards::Extended;
use crate::curve::{Affine, EdwardsModel, Group, LanesOf, Projective, Xyzz};
use crate::field::{Element, Field, LANES, Lanes, Mask, each_lane, lane_groups, mask_of};

/// Four operands that can all be read, and the lanes that were empty. `None` if all were.
fn fill_gaps(operands: [Operand; LANES]) -> Option<([Operand; LANES], Mask)> {
    let any = operands.into_iter().find(|&operand| operand != Operand::NONE)?;
    let empty = mask_of(|lane| operands[lane] == Operand::NONE);
    Some((each_lane(|lane| if empty >> lane & 1 == 0 { operands[lane] } else { any }), empty))
}

impl<G: Group> Points<'_, G> {
    #[inline(never)]
    pub(super) fn read_affine(&self, operands: [Operand; LANES]) -> Affine<LanesOf<G>> {
        let Some((operands, empty)) = fill_gaps(operands) else { return Affine::INFINITY };
        let mut points = self.affine(operands);
        points.x.replace_lanes(empty, &Element::ZERO);
        points.y.replace_lanes(empty, &Element::ZERO);
        points
    }
}

impl<G: Group> Buckets<'_, G> {
    /// The sums in `buckets`, with infinity for an empty one. For the affine accumulator only.
    pub fn affine_sums(&mut self, buckets: &[u32]) -> Vec<Affine<LanesOf<G>>> {
        let operands = self.space.runs.look_up(buckets);
        let read =
            |places: [usize; LANES]| self.points().read_affine(each_lane(|lane| operands[places[lane]]));
        lane_groups(0..buckets.len()).map(read).collect()
    }

    /// For up to four lists of buckets, sums 2^i times the i-th of each by Horner's rule. Where lanes are to
    /// spare, a list is cut among them, which leaves little more than doublings to be done one by one.
    pub fn horner(&mut self, lists: &[Vec<u32>]) -> Vec<Xyzz<G::Field>> {
        let lists: Vec<_> = lists.iter().map(|list| self.space.runs.look_up(list)).collect();
        let cuts = LANES / lists.len();
        let length = lists.iter().map(Vec::len).max().unwrap_or(0).div_ceil(cuts);
        let operand =
            |lane: usize, bit: usize| lists.get(lane / cuts)?.get(lane % cuts * length + bit).copied();
        let terms = (0..length)
            .rev()
            .map(|bit| (each_lane(|lane| operand(lane, bit).unwrap_or(Operand::NONE)), bit as u32));
        let sums = match &*self.adder {
            Adder::Edwards(model) if const { G::EDWARDS.is_some() } => {
                let terms = terms.map(|(operands, bit)| ((self.read_extended(model, operands), model), bit));
                Projective::horner(terms).map(|(sums, _)| model.preimage(&sums))
            }
            _ => {
                let one = Lanes::splat(&G::Field::ONE);
                Xyzz::horner(terms.map(|(operands, bit)| (self.read_xyzz(&one, operands), bit)))
            }
        };
        let sums = sums.map_or([Xyzz::INFINITY; LANES], |sums| sums.to_points());
        let join = |sums: &[Xyzz<G::Field>]| {
            Xyzz::horner(sums.iter().enumerate().rev().map(|(cut, &sum)| (sum, (cut * length) as u32)))
        };
        sums.chunks(cuts).take(lists.len()).filter_map(join).collect()
    }

    fn read_xyzz(&self, one: &LanesOf<G>, operands: [Operand; LANES]) -> Xyzz<LanesOf<G>> {
        let Adder::Xyzz(system) = &*self.adder else {
            return Xyzz::from_affine(&self.points().read_affine(operands), one);
        };
        let Some((operands, empty)) = fill_gaps(operands) else { return Xyzz::INFINITY };
        let mut points = system.read(self.points(), operands);
        points.replace_lanes(empty, &Xyzz::INFINITY);
        points
    }

    fn read_extended(
        &self,
        model: &EdwardsModel<LanesOf<G>>,
        operands: [Operand; LANES],
    ) -> Extended<LanesOf<G>> {
        let mut identity = Extended { x: Element::ZERO, y: model.one, t: Element::ZERO, z: model.one };
        let Some((operands, empty)) = fill_gaps(operands) else { return identity };
        let mut points = model.read(self.points(), operands);
        <EdwardsModel<_> as Coordinates<G>>::replace_lanes(&mut points, empty, &mut identity);
        points
    }
}
