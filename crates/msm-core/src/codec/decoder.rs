//! From records to points on the curve, four at a time.

use std::ops::Range;

use super::record::Record;
use super::{Format, Formats, formats_of};
use crate::Fault;
use crate::curve::edwards::EdwardsAffine;
use crate::curve::weierstrass::lanes_in_subgroup;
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

/// The other formats in which `head`, the start of a source, holds points of the group. None, if it does
/// so in the format `given`: then the fault lies further on.
pub fn suggest_formats<G: Group<Curve: Formats>>(head: &[u8], given: &str) -> Vec<&'static str> {
    const RECORDS_TRIED: usize = 16;
    let decodes = |format: &&Format| {
        let (decoder, size) = (Decoder::<G>::new(format, true), format.size::<G::Field>());
        let holds_points = |bytes: &[u8]| {
            let count = RECORDS_TRIED.min(bytes.len() / size);
            let (points, bad) = decoder.decode(0..count, |index| &bytes[index * size..][..size]);
            let in_subgroup =
                |points| !G::HAS_COFACTOR || lanes_in_subgroup::<G>(points) == LanesOf::<G>::ALL_LANES;
            // A short source is all here, so it must also end where a record does.
            let is_whole = count == RECORDS_TRIED || count > 0 && bytes.len().is_multiple_of(size);
            is_whole && bad.is_none() && points.iter().take(1).all(in_subgroup)
        };
        holds_points(head)
            || format.count_prefix.and_then(|prefix| head.get(prefix.size()..)).is_some_and(holds_points)
    };
    let names: Vec<_> = formats_of::<G>().filter(decodes).map(|format| format.name).collect();
    if names.contains(&given) {
        Vec::new()
    } else {
        names.into_iter().filter(|&name| name != Format::BIGINT.name).collect()
    }
}
