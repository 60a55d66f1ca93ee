//! The subgroup check of many points at once.
//!
//! If any point is outside the subgroup, so is a random subset's sum, with probability at least 1/2:
//! of two subsets that differ in that point alone, at most one passes. So 64 subset sums miss it with
//! probability at most 2^-64, whatever the cofactor's primes. Random coefficients would do no better than
//! one subset, since a cofactor can be even. Buckets make c subsets for about one addition a point: each
//! point goes to a random weight of c bits, and subset j is the weights with bit j set.

use std::ops::Range;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::{Bases, costs};
use crate::buckets::{BucketSets, Buckets, Entry, Operand, Workspaces};
use crate::curve::Group;
use crate::curve::weierstrass::lanes_in_subgroup;
use crate::field::LANES;
use crate::plan::{Accumulator, Capacity, cost};
use crate::runtime::{Runtime, Worker, only_if, pieces, take_next};
use crate::storage::{SEGMENT_POINTS, blocks};
use crate::{Error, Fault};

pub type Seed = [u8; 32];

const SUBSETS: u32 = 64;
/// Up to here, testing each point costs no more than testing the subsets' sums.
const MOST_TESTED_ONE_BY_ONE: usize = 96;

/// How many rounds of `bits` subsets make enough.
pub fn rounds(bits: u32) -> usize {
    SUBSETS.div_ceil(bits) as usize
}

/// Checks bases that are on the curve, in every row of their table, and names the first that is outside the subgroup.
pub async fn check<G: Group>(runtime: &Runtime, bases: &Bases<G>, seed: Seed) -> Result<(), Error> {
    only_if(G::HAS_COFACTOR, check_rows(runtime, bases, seed)).await
}

async fn check_rows<G: Group>(runtime: &Runtime, bases: &Bases<G>, seed: Seed) -> Result<(), Error> {
    let mut random = ChaCha12Rng::from_seed(seed);
    let (mut outcome, mut end) = (Ok(()), bases.len);
    for multiple in 0..bases.shape.points_per_base() {
        let passes = async |range| subsets_pass(runtime, bases, multiple, range, &mut random).await;
        match search(0..end, passes, async |range| test_each(runtime, bases, multiple, range).await).await {
            Err(error @ Error::BadPoint { index, .. }) => (outcome, end) = (Err(error), index),
            other => other?,
        }
    }
    outcome
}

/// Finds the first bad point by halving. `passes` may miss one, but it fails only where there is one.
pub(crate) async fn search(
    all: Range<usize>,
    mut passes: impl AsyncFnMut(Range<usize>) -> Result<bool, Error>,
    test_each: impl AsyncFn(Range<usize>) -> Result<(), Error>,
) -> Result<(), Error> {
    let (mut suspects, mut tested, mut has_failed) = (all.clone(), all.clone(), false);
    while suspects.len() > MOST_TESTED_ONE_BY_ONE {
        match passes(tested.clone()).await? {
            true if !has_failed => return Ok(()),
            true => suspects.start = tested.end,
            false => (suspects, has_failed) = (tested, true),
        }
        tested = suspects.start..suspects.start.midpoint(suspects.end);
    }
    for range in [suspects, all] {
        test_each(range).await?;
        if !has_failed {
            return Ok(());
        }
    }
    Err(Error::Unsupported("the subgroup check contradicts itself, so this engine computes wrongly"))
}

async fn test_each<G: Group>(
    runtime: &Runtime,
    bases: &Bases<G>,
    multiple: usize,
    range: Range<usize>,
) -> Result<(), Error> {
    runtime.begin_phase("check subgroup", 0.9, range.len());
    let test = |(): &mut (), indices: Range<usize>| {
        let passed = lanes_in_subgroup::<G>(&bases.affine_points(multiple, indices.clone())[0])
            .trailing_ones() as usize;
        match passed {
            LANES => Ok(()),
            _ => Err(Error::BadPoint { index: indices.start + passed, fault: Fault::NotInSubgroup }),
        }
    };
    runtime.for_each(pieces(range, LANES).map(|indices| ((), indices)), LANES, test).await
}

async fn subsets_pass<G: Group>(
    runtime: &Runtime,
    bases: &Bases<G>,
    multiple: usize,
    range: Range<usize>,
    random: &mut ChaCha12Rng,
) -> Result<bool, Error> {
    let costs = costs::<G>();
    let capacity = |bits: u32| {
        let occupied = Capacity::while_reducing(range.len().min(1 << bits), bits);
        Capacity {
            buckets: (1 << bits) + 1,
            occupied,
            points: range.len(),
            batch: costs.batch(Accumulator::Affine),
        }
    };
    let workers = |bits| runtime.threads.min(rounds(bits));
    let fits = |&bits: &u32| {
        workers(bits) as u64 * capacity(bits).bytes(Accumulator::Affine, costs.element_bytes)
            < runtime.memory.available() / 2
    };
    let time = |&bits: &u32| {
        rounds(bits).div_ceil(runtime.threads)
            * cost::additions(range.len() as f32, (1 << bits) as f32) as usize
    };
    let bits = (4..=16).filter(|&bits| 1 << bits < range.len()).filter(fits).min_by_key(time).unwrap_or(4);

    let rounds = rounds(bits);
    let mut workspaces =
        Workspaces::reserve(&runtime.memory, Accumulator::Affine, capacity(bits), workers(bits))?;
    let generators: Vec<_> = (0..rounds).map(|_| ChaCha12Rng::from_rng(random)).collect();
    let mut segments = Vec::new();
    runtime.memory.make_room(&mut segments, bases.blocks().len())?;
    segments.extend(bases.blocks_of(multiple));
    let (range, segments, passed) = (&range, &segments[..], &AtomicBool::new(true));
    let queue = &Mutex::new(generators.into_iter().take_while(|_| passed.load(Relaxed)));
    runtime.begin_phase("check subgroup", 0.9, rounds * range.len());
    workspaces
        .parallel(runtime, |mut worker, workspace| async move {
            worker.start();
            let mut buckets = workspace.buckets(segments);
            while let Some(random) = take_next(queue) {
                passed.fetch_and(
                    round_passes(bases, multiple, range.clone(), bits, random, &mut buckets, &mut worker)
                        .await,
                    Relaxed,
                );
                worker.end_task();
            }
        })
        .await;
    Ok(passed.load(Relaxed))
}

/// Tests `bits` subsets.
pub(crate) async fn round_passes<G: Group>(
    bases: &Bases<G>,
    multiple: usize,
    range: Range<usize>,
    bits: u32,
    mut random: ChaCha12Rng,
    buckets: &mut Buckets<'_, G>,
    worker: &mut Worker<'_>,
) -> bool {
    buckets.clear();
    for block in blocks(range) {
        let segment = bases.segment(block.start / SEGMENT_POINTS, multiple);
        buckets.make_room(block.len(), worker).await;
        buckets.push(block.len(), |entries| {
            let mut count = 0;
            for index in block.clone().filter(|&index| !segment.is_infinite(index % SEGMENT_POINTS)) {
                let bucket = random.next_u32() >> (32 - bits);
                entries[count] = Entry { bucket, operand: Operand::base(0, index) };
                count += usize::from(bucket != 0);
            }
            count
        });
        buckets.count_work(block.len());
        worker.checkpoint().await;
    }
    buckets.fold_to_bits(BucketSets { count: 1, top_weight: 1 << bits }, worker).await;
    let mut passed = true;
    for subsets in &buckets.affine_sums(&Vec::from_iter((0..bits).map(|bit| 1 << bit))) {
        passed &= lanes_in_subgroup::<G>(subsets).count_ones() == LANES as u32;
        worker.checkpoint().await;
    }
    passed
}
