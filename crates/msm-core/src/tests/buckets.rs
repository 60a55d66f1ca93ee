//! Steps on buckets whose failure would leave sums right, and so go unseen by the tests of whole MSMs.

use std::sync::Mutex;

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::conversions::point_from_arkworks;
use super::msm::distinct_points;
use super::{load, random, runtime, test};
use crate::bases::{Bases, Validation, subgroup};
use crate::buckets::{Operand, Workspaces};
use crate::curves::bls12_377::G1;
use crate::plan::{Accumulator, Capacity};
use crate::runtime::{Memory, lock};

const BITS: u32 = 6;

fn workspaces() -> Workspaces<G1> {
    let capacity = Capacity { buckets: (1 << BITS) + 1, occupied: 1 << BITS, batch: 16 };
    Workspaces::reserve(&Memory::UNLIMITED, Accumulator::Affine, capacity, 1).unwrap()
}

fn bases_of(points: &[ark_bls12_377::G1Affine]) -> Bases<G1> {
    load(
        &points.iter().map(point_from_arkworks).collect::<Vec<_>>(),
        Validation::None,
        Some(Accumulator::Affine),
    )
    .unwrap()
}

/// Testing fewer subsets would still find a bad point nearly always, but not to 2^-64.
#[test]
fn a_round_of_the_subgroup_check_sees_a_bad_point_in_any_of_its_subsets() {
    let mut points = distinct_points(9, &mut random());
    points[0] = super::validation::torsion(&mut random());
    let (runtime, bases) = (runtime(1), &bases_of(&points));
    // The first point gets the first weight drawn.
    let weight_drawn = |generator: &ChaCha12Rng| generator.clone().next_u32() >> (32 - BITS);
    for weight in (0..BITS).map(|bit| 1 << bit).chain([0, 5, 63]) {
        let generator = &(0..)
            .map(ChaCha12Rng::seed_from_u64)
            .find(|generator| weight_drawn(generator) == weight)
            .unwrap();
        let (segments, passed) = (&Vec::from_iter(bases.blocks()), &Mutex::new(None));
        runtime.block_on(workspaces().parallel(&runtime, |mut worker, workspace| async move {
            let buckets = &mut workspace.buckets(segments);
            let outcome =
                subgroup::round_passes(bases, 0, 0..9, BITS, generator.clone(), buckets, &mut worker).await;
            assert!((0..=1 << BITS).all(|bucket| buckets.is_empty(bucket)));
            *lock(passed) = Some(outcome);
        }));
        assert_eq!(*lock(passed), Some(weight == 0), "weight {weight}");
    }
}

#[test]
fn closing_gaps_leaves_only_the_gaps_and_the_starts_of_runs() {
    let (runtime, bases) = (runtime(1), &bases_of(&distinct_points(5, &mut random())));
    let (segments, occupied) = (&Vec::from_iter(bases.blocks()), &Mutex::new(Vec::new()));
    runtime.block_on(workspaces().parallel(&runtime, |mut worker, workspace| async move {
        let mut buckets = workspace.buckets(segments);
        for (place, weight) in [21, 23, 27, 49, 63].into_iter().enumerate() {
            buckets.push(weight, Operand::base(0, place));
        }
        buckets.close_gaps(64, 16, &mut worker).await;
        buckets.drain();
        lock(occupied).extend((0..=64).filter(|&bucket| !buckets.is_empty(bucket)));
    }));
    assert_eq!(*lock(occupied), [1, 2, 4, 5, 14, 16, 48]);
}
