//! The whole pipeline against arkworks, over random plans.

use ark_ec::short_weierstrass::{Affine as ArkAffine, Projective};
use ark_ec::{CurveGroup, VariableBaseMSM};
use ark_ff::{AdditiveGroup, BigInteger, PrimeField, UniformRand};
use ark_std::rand::{Rng, rngs::StdRng, seq::SliceRandom};

use super::conversions::{Supported, point_from_arkworks, point_to_arkworks};
use super::{cases, load, msm, random, runtime, test};
use crate::Error;
use crate::arkworks::PreparedBases;
use crate::bases::Validation;
use crate::curve::Group;
use crate::plan::{Accumulator, Method, TableShape, Tuning};

pub fn distinct_points<P: Supported>(count: usize, random: &mut StdRng) -> Vec<ArkAffine<P>> {
    let start = P::GENERATOR * P::ScalarField::rand(random);
    let points: Vec<_> =
        std::iter::successors(Some(start), |point| Some(point.double() + P::GENERATOR)).take(count).collect();
    Projective::normalize_batch(&points)
}

/// Distinct points, or a few with their negatives and doubles; some may be infinity.
fn random_points<P: Supported>(count: usize, random: &mut StdRng) -> Vec<ArkAffine<P>> {
    let mut points = distinct_points::<P>(count, random);
    if let (Some(&p), true) = (points.first(), random.gen_bool(0.3)) {
        let few = [p, -p, (p + p).into_affine(), (-(p + p)).into_affine()];
        let few = &few[..random.gen_range(1..=4)];
        points.fill_with(|| *few.choose(random).unwrap());
    }
    let infinite = *[0.0, 0.0, 0.1, 0.9].choose(random).unwrap();
    points.iter_mut().filter(|_| random.gen_bool(infinite)).for_each(|point| *point = ArkAffine::identity());
    points
}

fn random_scalars<F: PrimeField>(count: usize, random: &mut StdRng) -> Vec<F> {
    let (repeated, bits) = (F::rand(random), random.gen_range(0..256));
    let kinds: Vec<_> = (0..random.gen_range(1..=3)).map(|_| random.gen_range(0..8)).collect();
    let mut scalar = || {
        let magnitude = match kinds.choose(random).unwrap() {
            0 => F::from(random.r#gen::<bool>()),
            1 => repeated,
            2 => F::from(2u64).pow([bits]) - F::from(random.gen_range(0..2u64)),
            3 => F::from_bigint(F::rand(random).into_bigint() >> bits as u32).unwrap(),
            4 => F::from(2u64).inverse().unwrap(),
            _ => F::rand(random),
        };
        if random.gen_bool(0.3) { -magnitude } else { magnitude }
    };
    (0..count).map(|_| scalar()).collect()
}

pub fn scalar_bytes<F: PrimeField>(scalars: &[F]) -> Vec<u8> {
    scalars.iter().flat_map(|scalar| scalar.into_bigint().to_bytes_le()).collect()
}

fn check_random_plan<P: Supported>(random: &mut StdRng) {
    let accumulators = [Accumulator::Affine, Accumulator::Xyzz, Accumulator::Edwards];
    let accumulator =
        *accumulators[..if P::Group::EDWARDS.is_some() { 3 } else { 2 }].choose(random).unwrap();
    let method =
        *[Method::None, Method::None, Method::None, Method::Bgmw, Method::Lfg].choose(random).unwrap();
    let most = if method == Method::None { *[8, 100, 2500].choose(random).unwrap() } else { 40 };
    let points = random_points::<P>(random.gen_range(0..most), random);
    let ours: Vec<_> = points.iter().map(point_from_arkworks).collect();
    let mut bases = load::<P::Group>(&ours, Validation::None, Some(accumulator)).unwrap();

    let runtime = runtime(random.gen_range(1..4));
    let mut tuning =
        Tuning { threads: [None, Some(8), Some(64)].choose(random).copied().unwrap(), ..Tuning::default() };
    if method == Method::None {
        tuning.window =
            random.gen_bool(0.7).then(|| random.gen_range(if points.len() > 100 { 7 } else { 2 }..=14));
        tuning.glv = random.gen_bool(0.7).then(|| accumulator != Accumulator::Edwards && random.r#gen());
    } else {
        let stride = if method == Method::Lfg {
            random.gen_range(10..=14)
        } else {
            *[3, 8, 13, 17, 51, 128].choose(random).unwrap()
        };
        let shape = TableShape::new(method, stride, P::ScalarField::MODULUS_BIT_SIZE).unwrap();
        bases = runtime.block_on(bases.precompute(&runtime, shape)).unwrap();
        tuning.method = random.gen_bool(0.7).then_some(method);
    }

    let offset = if random.r#gen() { 0 } else { random.gen_range(0..=points.len()) };
    let count = if random.gen_bool(0.7) {
        points.len() - offset
    } else {
        random.gen_range(0..=points.len() - offset)
    };
    let scalars = random_scalars::<P::ScalarField>(count, random);
    let (sum, plan) = msm(&runtime, &bases, &scalar_bytes(&scalars), offset, tuning).unwrap();
    let expected = Projective::msm(&points[offset..offset + count], &scalars).unwrap().into_affine();
    assert_eq!(point_to_arkworks::<P>(&sum), expected, "{count} scalars from {offset}: {plan:?}");
    assert_eq!(plan.accumulator, accumulator);
    assert!(tuning.window.is_none_or(|window| window == plan.recoding.window));
    assert!(tuning.glv.is_none_or(|glv| glv == plan.recoding.glv));
    assert!(tuning.method.is_none_or(|method| method == plan.recoding.method));
}

#[test]
fn random_plans_equal_arkworks() {
    fn check<P: Supported>() {
        let mut random = random();
        (0..cases(40)).for_each(|_| check_random_plan::<P>(&mut random));
    }
    on_every_group!(check);
}

#[test]
fn tables_span_several_blocks() {
    type P = ark_bn254::g1::Config;
    let (mut random, runtime) = (random(), runtime(2));
    let points = random_points::<P>(2100, &mut random);
    let bases = load::<crate::curves::bn254::G1>(
        &points.iter().map(point_from_arkworks).collect::<Vec<_>>(),
        Validation::None,
        None,
    )
    .unwrap();
    let scalars: Vec<_> = (0..1500).map(|_| UniformRand::rand(&mut random)).collect();
    for method in [Method::Bgmw, Method::Lfg] {
        let table =
            runtime.block_on(bases.precompute(&runtime, TableShape::new(method, 13, 254).unwrap())).unwrap();
        let as_built = Tuning { method: Some(method), threads: Some(8), ..Tuning::default() };
        // With another window, either table serves as BGMW's, whose rows it contains.
        let narrower = Tuning { window: Some(9), glv: Some(false), ..Tuning::default() };
        for (tuning, method) in [(as_built, method), (narrower, Method::Bgmw)] {
            let (sum, plan) = msm(&runtime, &table, &scalar_bytes(&scalars), 600, tuning).unwrap();
            assert_eq!(point_to_arkworks::<P>(&sum), Projective::msm(&points[600..], &scalars).unwrap());
            assert_eq!(plan.recoding.method, method);
        }
    }
}

#[test]
fn the_arkworks_api_equals_arkworks_and_refuses_unequal_counts() {
    fn check<P: Supported>() {
        let mut random = random();
        let (points, scalars) = (distinct_points::<P>(50, &mut random), random_scalars(50, &mut random));
        assert_eq!(crate::arkworks::msm(&points, &scalars), Ok(Projective::msm(&points, &scalars).unwrap()));
        let bases = PreparedBases::new(&points).unwrap();
        assert_eq!((bases.len(), bases.is_empty()), (50, false));
        assert_eq!(
            bases.msm_from(7, &scalars[..20]),
            Ok(Projective::msm(&points[7..27], &scalars[..20]).unwrap())
        );
        assert_eq!(bases.msm(&scalars[1..]), Err(Error::BadLength { bases: 50, scalars: 49 }));
        assert_eq!(bases.msm_from(1, &scalars), Err(Error::BadLength { bases: 49, scalars: 50 }));
        assert_eq!(bases.msm_from(51, &[]), Err(Error::BadLength { bases: 0, scalars: 0 }));
        assert_eq!(crate::arkworks::msm::<P>(&[], &[]), Ok(Projective::ZERO));
    }
    on_every_group!(check);
}

#[test]
fn generated_points_have_the_logarithms_that_the_expected_sum_uses() {
    type P = ark_bls12_377::g1::Config;
    type G = crate::curves::bls12_377::G1;
    let (runtime, scalars) = (runtime(2), random_scalars::<ark_bls12_377::Fr>(700, &mut random()));
    let bases = runtime.block_on(crate::instances::points::<G>(&runtime, 5, 300..1000)).unwrap();
    let (sum, _) = msm(&runtime, &bases, &scalar_bytes(&scalars), 0, Tuning::default()).unwrap();
    let signed: Vec<_> = scalars.iter().map(super::recoding::signed).collect();
    assert_eq!(runtime.block_on(crate::instances::expected_sum::<G>(&runtime, 5, &signed, 300)), Ok(sum));
    assert_ne!(point_to_arkworks::<P>(&sum), ArkAffine::identity());
}
