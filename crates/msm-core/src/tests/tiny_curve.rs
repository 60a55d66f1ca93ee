//! The whole pipeline, exhaustively, on a curve so small that doublings, cancellations and points outside
//! the subgroup turn up all the time: y^2 = x^3 + 1 over F_577, which has 48 * 13 points.

use ark_std::rand::Rng;

use super::{load, msm, random, runtime, test};
use crate::bases::Validation;
use crate::curve::{Affine, Curve, EdwardsModel, Endomorphism, Group, Lattice};
use crate::field::{Fp, Modulus, Portable, PrimeField, uint};
use crate::plan::{Accumulator, Method, TableShape, Tuning};
use crate::{Error, Fault};

const P: u32 = 577;
const ORDER: u32 = 13;

#[derive(Clone, Copy, PartialEq, Debug)]
struct Tiny;
type Base = Fp<Tiny, 4>;
type Scalar = Fp<Tiny, 8>;

impl Modulus<4> for Tiny {
    const WORDS: [u32; 4] = [P, 0, 0, 0];
    type Lanes = Portable<Base>;
}

impl Modulus<8> for Tiny {
    const WORDS: [u32; 8] = uint::from_hex("0xd");
    type Lanes = Portable<Scalar>;
}

impl Curve for Tiny {
    const NAME: &str = "tiny";
    type Scalar = Scalar;
    type G1 = Self;
    type G2 = Self;
    const HAS_G2: bool = false;
}

impl Group for Tiny {
    type Curve = Self;
    type Field = Base;
    const B: Base = Base::from_hex("0x1");
    const GENERATOR: Affine<Base> = Affine { x: Base::from_hex("0x1e"), y: Base::from_hex("0x7a") };
    const ENDOMORPHISM: Option<Endomorphism<Base>> =
        Some(Endomorphism { beta: Base::from_hex("0xd5"), lattice: Lattice::new::<Scalar>(3, 1) });
    const HAS_COFACTOR: bool = true;
    const EDWARDS: Option<EdwardsModel<Base>> = Some(EdwardsModel {
        one: Base::from_hex("0x1"),
        s: Base::from_hex("0x8a"),
        f: Base::from_hex("0xec"),
        d: Base::from_hex("0x22f"),
        d_inverse: Base::from_hex("0x20"),
    });
}

/// The schoolbook group law on plain integers.
type Point = Option<(u32, u32)>;

fn add(p: Point, q: Point) -> Point {
    let (Some((x1, y1)), Some((x2, y2))) = (p, q) else { return p.or(q) };
    let (rise, run) = if p == q { (3 * x1 * x1 % P, 2 * y1) } else { (P + y2 - y1, P + x2 - x1) };
    let slope = (1..P).find(|inverse| inverse * run % P == 1)? * rise % P;
    let x = (slope * slope + 2 * P - x1 - x2) % P;
    Some((x, (slope * (P + x1 - x) + P - y1) % P))
}

fn ours(point: Point) -> Affine<Base> {
    point.map_or(Affine::INFINITY, |(x, y)| Affine {
        x: Base::from_integer([x, 0, 0, 0]).unwrap(),
        y: Base::from_integer([y, 0, 0, 0]).unwrap(),
    })
}

/// Entry k is k times the generator.
fn subgroup() -> Vec<Point> {
    let generator = Some((Tiny::GENERATOR.x.to_integer()[0], Tiny::GENERATOR.y.to_integer()[0]));
    std::iter::successors(Some(None), |&point| Some(add(point, generator))).take(ORDER as usize).collect()
}

/// Checks each list of scalars with the bases of these logarithms, in every way to run an MSM.
fn check_every_path(subgroup: &[Point], logarithms: &[u32], scalar_lists: &[Vec<u32>]) {
    let points: Vec<_> = logarithms.iter().map(|&k| ours(subgroup[k as usize])).collect();
    let runtime = runtime(1);
    for (_, accumulator) in Accumulator::NAMES {
        let bases = load::<Tiny>(&points, Validation::None, Some(accumulator)).unwrap();
        let table = TableShape::new(Method::Bgmw, 2, Scalar::BITS).unwrap();
        let table = runtime.block_on(bases.precompute(&runtime, table)).unwrap();
        let paths = [
            (&bases, Tuning { window: Some(2), ..Tuning::default() }),
            (&bases, Tuning { window: Some(5), threads: Some(8), ..Tuning::default() }),
            (&table, Tuning { method: Some(Method::Bgmw), ..Tuning::default() }),
        ];
        for scalars in scalar_lists {
            let logarithm = scalars.iter().zip(logarithms).fold(0, |sum, (s, k)| (sum + s * k) % ORDER);
            let bytes: Vec<_> =
                scalars.iter().flat_map(|&s| [s, 0, 0, 0, 0, 0, 0, 0]).flat_map(u32::to_le_bytes).collect();
            for (bases, tuning) in paths {
                let (sum, plan) = msm(&runtime, bases, &bytes, 0, tuning).unwrap();
                assert_eq!(
                    sum,
                    ours(subgroup[logarithm as usize]),
                    "{logarithms:?} by {scalars:?}: {plan:?}"
                );
            }
        }
    }
}

#[test]
fn every_sum_of_two_terms_is_right() {
    // The first base is the generator or infinity; any other case is a multiple of those.
    let every_pair: Vec<_> = (0..ORDER * ORDER).map(|n| vec![n / ORDER, n % ORDER]).collect();
    let subgroup = subgroup();
    for second in 0..ORDER {
        check_every_path(&subgroup, &[1, second], &every_pair);
    }
    check_every_path(&subgroup, &[0, 1], &every_pair);
}

#[test]
fn long_sums_full_of_collisions_are_right() {
    let (subgroup, mut random) = (subgroup(), random());
    for count in [3, 4, 5, 17, 64, 65, 500, 5000] {
        let mut list = || (0..count).map(|_| random.gen_range(0..ORDER)).collect::<Vec<_>>();
        check_every_path(&subgroup, &list(), &[list(), list(), list(), list()]);
    }
}

#[test]
fn exactly_the_subgroup_passes_its_check() {
    let subgroup = subgroup();
    let curve: Vec<_> =
        (0..P * P).map(|n| (n / P, n % P)).filter(|(x, y)| y * y % P == (x * x % P * x + 1) % P).collect();
    assert_eq!(curve.len() + 1, 48 * ORDER as usize);
    for (index, point) in curve.into_iter().map(Some).enumerate() {
        // Alone it meets the exact test; among many, the subset sums first.
        let mut many: Vec<_> = subgroup.iter().cycle().take(400).map(|&point| ours(point)).collect();
        let index = index % many.len();
        many[index] = ours(point);
        for (points, index) in [(&[ours(point)][..], 0), (&many, index)] {
            let error = load::<Tiny>(points, Validation::Subgroup([index as u8; 32]), None).err();
            assert_eq!(
                error,
                (!subgroup.contains(&point))
                    .then_some(Error::BadPoint { index, fault: Fault::NotInSubgroup })
            );
        }
    }
}

#[test]
fn a_long_input_is_checked_in_a_few_wide_rounds() {
    let (subgroup, runtime) = (subgroup(), runtime(1));
    let points: Vec<_> = subgroup.iter().cycle().take(1 << 18).map(|&point| ours(point)).collect();
    let bases = load::<Tiny>(&points, Validation::None, Some(Accumulator::Affine)).unwrap();
    assert_eq!(runtime.block_on(crate::bases::subgroup::check(&runtime, &bases, [7; 32])), Ok(()));
    assert!(matches!(&runtime.take_trace().phases[..], [phase] if (4..=5).contains(&phase.tasks.len())));
}
