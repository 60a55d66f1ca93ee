//! Buckets alone, in the corners that whole MSMs seldom reach or would not show.

use std::sync::Mutex;

use ark_bls12_377::{Fr, G1Affine, G1Projective};
use ark_ec::CurveGroup;
use ark_std::rand::Rng as _;
use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::conversions::point_from_arkworks;
use super::msm::distinct_points;
use super::{cases, load, random, runtime, test};
use crate::bases::{Bases, Validation, subgroup};
use crate::buckets::{BucketSets, Entry, Operand, Workspaces};
use crate::curves::bls12_377::G1;
use crate::plan::{Accumulator, Capacity};
use crate::runtime::{Memory, lock};

const BITS: u32 = 6;

/// The least room that a plan can give.
fn workspaces(accumulator: Accumulator, batch: usize) -> Workspaces<G1> {
    let occupied = Capacity::while_reducing(1 << BITS, BITS);
    let capacity = Capacity { buckets: (1 << BITS) + 1, occupied, points: 0, batch };
    Workspaces::reserve(&Memory::UNLIMITED, accumulator, capacity, 1).unwrap()
}

fn bases_of(points: &[G1Affine], accumulator: Accumulator) -> Bases<G1> {
    load(&points.iter().map(point_from_arkworks).collect::<Vec<_>>(), Validation::None, Some(accumulator))
        .unwrap()
}

/// Testing fewer subsets would still find a bad point nearly always, but not to 2^-64.
#[test]
fn a_round_of_the_subgroup_check_sees_a_bad_point_in_any_of_its_subsets() {
    let mut points = distinct_points(9, &mut random());
    points[0] = super::validation::torsion(&mut random());
    let (runtime, bases) = (runtime(1), &bases_of(&points, Accumulator::Affine));
    // The first point gets the first weight drawn.
    let weight_drawn = |generator: &ChaCha12Rng| generator.clone().next_u32() >> (32 - BITS);
    for weight in (0..BITS).map(|bit| 1 << bit).chain([0, 5, 63]) {
        let generator = &(0..)
            .map(ChaCha12Rng::seed_from_u64)
            .find(|generator| weight_drawn(generator) == weight)
            .unwrap();
        let (segments, passed) = (&Vec::from_iter(bases.blocks()), &Mutex::new(None));
        runtime.block_on(workspaces(Accumulator::Affine, 16).parallel(
            &runtime,
            |mut worker, workspace| async move {
                let buckets = &mut workspace.buckets(segments);
                let outcome =
                    subgroup::round_passes(bases, 0, 0..9, BITS, generator.clone(), buckets, &mut worker)
                        .await;
                *lock(passed) = Some(outcome);
            },
        ));
        assert_eq!(*lock(passed), Some(weight == 0), "weight {weight}");
    }
}

/// With two points and their negatives, sums double and cancel at every place in a run. The list fills up several
/// times, so runs also mix bases with the sums of earlier passes.
#[test]
fn runs_of_equal_and_opposite_points_give_the_weighted_sum() {
    let random = &mut random();
    let points = distinct_points(2, random);
    for (accumulator, batch) in [
        (Accumulator::Affine, 4),
        (Accumulator::Affine, 64),
        (Accumulator::Xyzz, 8),
        (Accumulator::Edwards, 8),
    ] {
        let (runtime, bases) = (runtime(1), &bases_of(&points, accumulator));
        for (count, weights) in [(1, 64), (2, 1), (7, 2), (100, 64), (3000, 3), (3000, 64)].repeat(cases(2)) {
            let terms: &Vec<(u32, usize, bool)> = &(0..count)
                .map(|_| (65 - random.gen_range(1..=weights), random.gen_range(0..2), random.r#gen()))
                .collect();
            let (segments, sum) = (&Vec::from_iter(bases.blocks()), &Mutex::new(None));
            runtime.block_on(workspaces(accumulator, batch).parallel(
                &runtime,
                |mut worker, workspace| async move {
                    let mut buckets = workspace.buckets(segments);
                    for &(bucket, point, negate) in terms {
                        buckets.make_room(1, &mut worker).await;
                        buckets.push(1, |entries| {
                            entries[0] =
                                Entry { bucket, operand: Operand::base(0, point).negated_if(negate) };
                            1
                        });
                    }
                    buckets.fold_to_bits(BucketSets { count: 1, top_weight: 1 << BITS }, &mut worker).await;
                    *lock(sum) =
                        Some(buckets.horner(&[(0..=BITS).map(|bit| 1 << bit).collect()])[0].to_affine());
                },
            ));
            let mut multiples = [0; 2];
            terms.iter().for_each(|&(weight, point, negate)| {
                multiples[point] += i64::from(weight) * if negate { -1 } else { 1 }
            });
            let expected: G1Projective =
                points.iter().zip(multiples).map(|(&point, multiple)| point * Fr::from(multiple)).sum();
            assert_eq!(
                *lock(sum),
                Some(point_from_arkworks(&expected.into_affine())),
                "{accumulator:?}, {count} in {weights}"
            );
        }
    }
}
