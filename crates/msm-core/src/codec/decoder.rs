//! From records to points on the curve, four at a time.

use std::ops::Range;

use super::Format;
use super::record::Record;
use crate::Fault;
use crate::curve::edwards::EdwardsAffine;
use crate::curve::{Affine, EdwardsModel, Group, LanesOf};
use crate::field::{Element, Field, LANES, Lanes, Mask, SquareRoots, lane_groups};

type Prime<G> = <<G as Group>::Field as Field>::Prime;

/// Points four to an item, and the index of the first that is bad. Points from that one on mean nothing.
pub type Decoded<G> = (Vec<Affine<LanesOf<G>>>, Option<(usize, Fault)>);

pub struct Decoder<'a, G: Group> {
    format: &'a Format,
    check_curve: bool,
    b: LanesOf<G>,
    /// For a compressed format.
    square_roots: Option<SquareRoots<Prime<G>>>,
    /// For the Edwards format.
    edwards: Option<EdwardsModel<LanesOf<G>>>,
}

impl<'a, G: Group> Decoder<'a, G> {
    pub fn new(format: &'a Format, check_curve: bool) -> Self {
        Self {
            format,
            check_curve,
            b: Lanes::splat(&G::B),
            square_roots: format.compressed.then(SquareRoots::default),
            edwards: G::EDWARDS.as_ref().filter(|_| format.edwards).map(EdwardsModel::splat),
        }
    }

    /// The points of a few records.
    pub fn decode<'r>(&self, indices: Range<usize>, record: impl Fn(usize) -> &'r [u8]) -> Decoded<G> {
        let (mut points, mut first_bad) = (Vec::with_capacity(indices.len().div_ceil(LANES)), None);
        for indices in lane_groups(indices) {
            let (decoded, bad) = self.decode_lanes(indices.map(&record));
            points.push(decoded);
            first_bad = bad.map(|(lane, fault)| (indices[lane], fault));
            if first_bad.is_some() {
                break;
            }
        }
        if let (Some(model), true) = (&self.edwards, const { G::EDWARDS.is_some() }) {
            points = model
                .preimages(points.iter().map(|pair| model.extend(&EdwardsAffine { u: pair.x, v: pair.y })));
        }
        (points, first_bad)
    }

    #[inline(never)]
    fn decode_lanes(&self, records: [&[u8]; LANES]) -> (Affine<LanesOf<G>>, Option<(usize, Fault)>) {
        let (mut points, mut signs) = ([Affine::<G::Field>::INFINITY; LANES], [false; LANES]);
        let (mut finite, mut malformed): (Mask, _) = (0, None);
        for (lane, record) in records.into_iter().enumerate() {
            match self.format.read(record) {
                Ok(Record::Infinity) => {}
                Ok(Record::Finite { point, sign }) => {
                    (points[lane], signs[lane], finite) = (point, sign, finite | 1 << lane)
                }
                Err(cause) => malformed = malformed.or(Some((lane, Fault::Encoding(cause)))),
            }
        }

        let mut on_curve = LanesOf::<G>::ALL_LANES;
        if let Some(square_roots) = &self.square_roots {
            let squares = points.map(|point| Affine::y_squared(&point.x, &G::B));
            for (lane, root) in G::Field::square_roots(squares, square_roots).into_iter().enumerate() {
                match root {
                    _ if finite >> lane & 1 == 0 => {}
                    Some(y) => {
                        points[lane].y =
                            if self.format.flags.sign.of(&y) == signs[lane] { y } else { y.negated() }
                    }
                    None => on_curve ^= 1 << lane,
                }
            }
        }
        let points = Affine::from_points(&points);
        if self.check_curve && !self.format.compressed {
            on_curve = match &self.edwards {
                Some(model) if const { G::EDWARDS.is_some() } => {
                    model.lanes_on_curve(&EdwardsAffine { u: points.x, v: points.y })
                }
                _ => points.lanes_on_curve(&self.b),
            };
        }
        let off_curve = (finite & !on_curve != 0)
            .then(|| ((finite & !on_curve).trailing_zeros() as usize, Fault::NotOnCurve));
        (points, malformed.into_iter().chain(off_curve).min_by_key(|&(lane, _)| lane))
    }
}
