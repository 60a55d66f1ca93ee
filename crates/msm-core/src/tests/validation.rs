use ark_ec::short_weierstrass::Affine as ArkAffine;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{PrimeField, UniformRand};
use ark_std::rand::{Rng, rngs::StdRng};

use super::conversions::{Supported, point_from_arkworks};
use super::msm::distinct_points;
use super::{load, random, runtime, test};
use crate::bases::Validation;
use crate::{Error, Fault};

/// A point whose order divides the cofactor.
pub fn torsion<P: Supported>(random: &mut StdRng) -> ArkAffine<P> {
    let point = std::iter::repeat_with(|| {
        ArkAffine::<P>::get_point_from_x_unchecked(UniformRand::rand(random), true)
    })
    .flatten()
    .next();
    point.unwrap().mul_bigint(P::ScalarField::MODULUS).into_affine()
}

fn first_outside<P: Supported>(points: &[ArkAffine<P>], random: &mut StdRng) -> Option<usize> {
    let ours: Vec<_> = points.iter().map(point_from_arkworks).collect();
    load::<P::Group>(&ours, Validation::Subgroup(random.r#gen()), None).err().map(|error| match error {
        Error::BadPoint { index, fault: Fault::NotInSubgroup } => index,
        other => panic!("{other}"),
    })
}

#[test]
fn the_first_point_outside_the_subgroup_is_named() {
    fn check<P: Supported>() {
        let mut random = random();
        for count in [1, 7, 130].into_iter().filter(|_| !P::cofactor_is_one()) {
            let mut points = distinct_points::<P>(count, &mut random);
            points[count / 3] = ArkAffine::identity();
            assert_eq!(first_outside(&points, &mut random), None);
            // Opposite torsion points cancel in a plain sum.
            let torsion = torsion::<P>(&mut random);
            for (index, shift) in [(count - 1, torsion), (count / 2, -torsion)].into_iter().take(count) {
                points[index] = (points[index] + shift).into_affine();
                assert_eq!(first_outside(&points, &mut random), Some(index));
            }
        }
    }
    on_every_group!(check);
}

#[test]
fn points_of_order_two_and_three_are_refused_across_segments() {
    use ark_bls12_377::{Fq, G1Affine};
    let mut random = random();
    let good = distinct_points(2100, &mut random);
    for (index, x, y) in [(1024, -1, 0), (2099, 0, 1)] {
        let mut points = good.clone();
        points[index] = G1Affine::new_unchecked(Fq::from(x), Fq::from(y));
        assert_eq!(first_outside(&points, &mut random), Some(index));
    }
}

#[test]
fn the_batched_check_tests_at_least_64_subsets() {
    use crate::bases::subgroup::rounds;
    assert!((4..=16).all(|bits| (64..64 + bits).contains(&(rounds(bits) as u32 * bits))));

    let runtime = runtime(1);
    let points = runtime
        .block_on(crate::instances::points::<crate::curves::bls12_377::G1>(&runtime, 1, 0..300))
        .unwrap();
    runtime.take_trace();
    runtime.block_on(crate::bases::subgroup::check(&runtime, &points, [0; 32])).unwrap();
    // 300 points allow weights of at most 8 bits, and each round is a task.
    assert!(matches!(&runtime.take_trace().phases[..], [phase] if (8..=16).contains(&phase.tasks.len())));
}

#[test]
fn a_failure_is_never_forgotten() {
    let outside = |index| Error::BadPoint { index, fault: Fault::NotInSubgroup };
    let search = |bad: Option<usize>| {
        // The whole fails, and then every part passes.
        let passes = async |range: std::ops::Range<usize>| Ok(range.len() < 1000);
        let test_each = async |range: std::ops::Range<usize>| {
            bad.filter(|index| range.contains(index)).map_or(Ok(()), |index| Err(outside(index)))
        };
        runtime(1).block_on(crate::bases::subgroup::search(0..1000, passes, test_each))
    };
    for index in [0, 499, 500, 999] {
        assert_eq!(search(Some(index)), Err(outside(index)));
    }
    assert!(matches!(search(None), Err(Error::Unsupported(_))));
}
