//! Lists of points: from bytes and to them, their linear combinations and their transforms.

use std::any::Any;
use std::ops::Range;

use msm_core::Fault;
use msm_core::bases::{Bases, Loader, POINTS_PER_STEP, Validation};
use msm_core::codec::{Decoder, Format};
use msm_core::curve::weierstrass::lanes_in_subgroup;
use msm_core::curve::{Affine, Group};
use msm_core::curves::bls12_381::{Base, G1};
use msm_core::field::{LANES, PrimeField, lane_groups};
use msm_core::msm::{Msm, run_all};
use msm_core::ntt::{Coset, Transform, Words};
use msm_core::plan::{TableShape, Tuning};
use msm_core::pointwise;
use msm_core::runtime::{Buffer, pieces};
use msm_core::scalars::Scalar;
use msm_core::storage::SEGMENT_POINTS;

use crate::Bytes48;
use crate::field::Fr;
use crate::refusal::{Item, Outcome};
use crate::runtime::{list, memory, runtime, wait};

pub type Point = Affine<Base>;

pub const FORMAT: &Format = &Format::ZCASH_COMPRESSED;

/// The points on the curve that `record` gives the bytes of. A bad one is refused under the name that it gives.
pub fn decode<'a, G: Group>(
    count: usize,
    record: &dyn Fn(usize) -> (&'a [u8], Item),
) -> Outcome<Buffer<Affine<G::Field>>> {
    let (decoder, mut points) = (Decoder::<G>::new(FORMAT, true), list(count, Affine::INFINITY)?);
    for (points, indices) in points.chunks_mut(POINTS_PER_STEP).zip(pieces(0..count, POINTS_PER_STEP)) {
        let (decoded, bad) = decoder.decode(indices, |index| record(index).0);
        if let Some((index, fault)) = bad {
            return Err(record(index).1.bad_point(fault));
        }
        for (points, lanes) in points.chunks_mut(LANES).zip(&decoded) {
            points.copy_from_slice(&lanes.to_points()[..points.len()]);
        }
    }
    Ok(points)
}

/// The same, for points of the subgroup, the identity included. The test is exact, so it needs no randomness.
pub fn validate_kzg_g1<'a>(
    count: usize,
    record: &dyn Fn(usize) -> (&'a [u8], Item),
) -> Outcome<Buffer<Point>> {
    let points = decode::<G1>(count, record)?;
    for indices in lane_groups(0..count) {
        let passed = lanes_in_subgroup::<G1>(&Affine::from_points(&indices.map(|index| points[index])));
        if let Some(&index) = indices.get(passed.trailing_ones() as usize) {
            return Err(record(index).1.bad_point(Fault::NotInSubgroup));
        }
    }
    Ok(points)
}

pub fn encode(point: &Point) -> Bytes48 {
    FORMAT.encode_one::<G1>(point).try_into().expect("that is the format's size")
}

/// The points as MSMs and transforms read them.
#[inline(never)]
pub fn to_bases(count: usize, point: &(dyn Fn(usize) -> Point + Sync)) -> Outcome<Bases<G1>> {
    let lanes = |_, indices: Range<usize>| {
        (lane_groups(indices).map(|indices| Affine::from_points(&indices.map(point))).collect(), None)
    };
    let mut loader = Loader::new(memory(), TableShape::NONE, count)?;
    wait(loader.append_with(runtime(), count, lanes))?;
    Ok(wait(loader.finish(runtime(), Validation::None, None))?)
}

/// One linear combination for each run of `length` bases.
#[inline(never)]
pub fn lincombs(bases: &Bases<G1>, scalars: &[Words], length: usize) -> Outcome<Vec<Point>> {
    let mut centered = list(scalars.len(), Scalar::ZERO)?;
    centered.iter_mut().zip(scalars).for_each(|(out, words)| *out = Scalar::centered(*words, &Fr::MODULUS));
    let mut msms = Vec::new();
    for run in pieces(0..scalars.len(), length) {
        msms.push(Msm::new(bases, &centered[run.clone()], run.start, Tuning::default())?);
    }
    let mut sums = Vec::new();
    wait(run_all(runtime(), &msms, 1.0, &mut |sum, _| sums.push(sum)))?;
    Ok(sums)
}

/// There is at least one point, and a scalar for each.
pub fn g1_lincomb(points: &[Point], scalars: &[Words]) -> Outcome<Point> {
    Ok(lincombs(&to_bases(points.len(), &|index| points[index])?, scalars, scalars.len())?[0])
}

/// As for field elements, with `points` padded by the identity.
#[inline(never)]
pub fn transform(points: &[Point], coset: Coset<Fr>, inverse: bool) -> Outcome<Buffer<Point>> {
    let inputs = to_bases(coset.len, &|index| points.get(index).copied().unwrap_or(Point::INFINITY))?;
    let transform = Transform { coset, inverse, parts: 1, first: 0 };
    let outputs: Box<dyn Any> = wait(pointwise::transform(runtime(), &inputs, &transform))?;
    let outputs: &Bases<G1> = outputs.downcast_ref().expect("they are of the inputs' group");
    let mut points = list(coset.len, Point::INFINITY)?;
    for (points, indices) in points.as_chunks_mut().0.iter_mut().zip(lane_groups(0..coset.len)) {
        let segment = outputs.segment(indices[0] / SEGMENT_POINTS, 0);
        let [x, y] = segment.read(indices.map(|index| index % SEGMENT_POINTS));
        *points = Affine { x, y }.to_points();
    }
    Ok(points)
}
