//! Jobs in slices and on threads. These need no arkworks, so they are quick to compile with `parallel`.
#![cfg(not(target_arch = "wasm32"))]

use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::task::Poll;

use ark_std::rand::{Rng, SeedableRng, rngs::StdRng};
use msm_core::Error;
use msm_core::curve::{Projective, Xyzz};
use msm_core::curves::pallas::{G1, Scalar};
use msm_core::field::Field;
use msm_core::instances;
use msm_core::msm::{DealtMsm, Msm, run_all};
use msm_core::plan::{Census, Tuning};
use msm_core::runtime::{Memory, Runtime, pieces};
use msm_core::scalars::{RawScalars, ScalarFormat, Scalars};

/// Each reading is a millisecond after the last.
fn ticking_clock() -> f64 {
    static TICKS: AtomicU32 = AtomicU32::new(0);
    TICKS.fetch_add(1, Relaxed).into()
}

fn runtime(threads: usize) -> Runtime {
    Runtime::new(threads, Memory::UNLIMITED, || 0.0)
}

fn random_scalars(runtime: &Runtime, count: usize) -> Scalars {
    let mut raw = RawScalars::zeroed(&runtime.memory, count).unwrap();
    StdRng::seed_from_u64(0).fill(raw.bytes_mut());
    runtime.block_on(raw.decode::<Scalar>(runtime, ScalarFormat::BigEndian, true)).unwrap()
}

#[test]
fn a_job_in_many_slices_gives_the_same_sums_and_steady_progress() {
    for threads in [1, 3] {
        let runtime = &Runtime::new(threads, Memory::UNLIMITED, ticking_clock);
        let bases = runtime.block_on(instances::points::<G1>(runtime, 1, 0..3000)).unwrap();
        let scalars = random_scalars(runtime, 2000);
        let msms = [0, 1000].map(|offset| Msm::new(&bases, &scalars, offset, Tuning::default()).unwrap());

        runtime.take_trace();
        let (mut progress, mut sums) = (vec![0.0], Vec::new());
        {
            let mut deliver = |sum, _| sums.push(sum);
            let mut all = pin!(run_all(runtime, &msms, 1.0, &mut deliver));
            while runtime.run_slice(all.as_mut(), 5.0) == Poll::Pending {
                progress.push(runtime.progress());
            }
        }
        assert!(progress.len() > 10 && progress.is_sorted());
        // With several threads, the system decides how many of them get to work in a slice.
        assert!(threads > 1 || (0.3..0.7).contains(&progress[progress.len() / 2]), "{progress:?}");
        // A slice has four batches, each a fiftieth of the work.
        assert!(progress.windows(2).all(|pair| pair[1] - pair[0] < 0.09 * threads as f64), "{progress:?}");
        assert!((0.9..=1.0).contains(progress.last().unwrap()));
        assert_eq!(sums.len(), 2);
        for (sum, offset) in sums.into_iter().zip([0, 1000]) {
            assert_eq!(
                Ok(sum),
                runtime.block_on(instances::expected_sum::<G1>(runtime, 1, &scalars, offset))
            );
        }
    }
}

/// Small MSMs share bundles and plans, the large one has a wave to itself, and there are several waves.
#[test]
fn many_msms_of_mixed_sizes_and_scalars_give_their_own_sums() {
    for threads in [1, 3] {
        let runtime = &runtime(threads);
        let bases = runtime.block_on(instances::points::<G1>(runtime, 1, 0..9000)).unwrap();
        let mut scalars = random_scalars(runtime, 9000);
        scalars[100..164].iter_mut().for_each(|scalar| scalar.0[1..].fill(0));
        scalars[300..364].fill(msm_core::scalars::Scalar::ZERO);
        let lengths = [[64; 30].as_slice(), &[0, 1, 9000, 63, 65, 64], &[5; 23]].concat();
        let terms = |(index, length): (usize, usize)| {
            let start = (100 * index).min(9000 - length);
            (&scalars[start..start + length], 9000 - length - start)
        };
        let terms: Vec<_> = lengths.into_iter().enumerate().map(terms).collect();
        let msm = |&(scalars, offset)| Msm::new(&bases, scalars, offset, Tuning::default()).unwrap();
        let mut sums = Vec::new();
        runtime.take_trace();
        runtime
            .block_on(run_all(runtime, &Vec::from_iter(terms.iter().map(msm)), 1.0, &mut |sum, _| {
                sums.push(sum)
            }))
            .unwrap();

        let waves: Vec<_> =
            runtime.take_trace().phases.into_iter().filter(|phase| phase.name == "buckets").collect();
        assert!(waves.len() > 1);
        assert!(threads > 1 || waves[0].tasks.len() == 4, "the first sixteen run four at a time");
        let expected = |&(scalars, offset)| {
            runtime.block_on(instances::expected_sum::<G1>(runtime, 1, scalars, offset)).unwrap()
        };
        assert_eq!(sums, Vec::from_iter(terms.iter().map(expected)));
    }
}

#[test]
fn the_tasks_of_a_dealt_msm_on_a_copy_add_up_to_the_sum() {
    let runtime = &runtime(1);
    let bases = runtime.block_on(instances::points::<G1>(runtime, 1, 0..3000)).unwrap();
    let mut copy = bases.reserve_copy(&runtime.memory, 3000, true).unwrap();
    for indices in pieces(0..3000, 701) {
        let mut records = vec![0; indices.len() * bases.stored_record_size()];
        bases.read_stored(indices, &mut records);
        copy.append_stored(&records);
    }
    for (words, glv, splits) in
        [(8, None, true), (3, None, false), (8, Some(false), false), (1, Some(true), true)]
    {
        let mut scalars = random_scalars(runtime, 2000);
        scalars.iter_mut().for_each(|scalar| {
            let sign = (scalar.0[7] as i32 >> 31) as u32;
            scalar.0[words..].fill(sign);
        });
        let expected = runtime.block_on(instances::expected_sum::<G1>(runtime, 1, &scalars, 900)).unwrap();
        let tuning = Tuning { glv, threads: Some(8), ..Tuning::default() };
        let census = DealtMsm::prepare(&copy, &mut scalars, 900, tuning).unwrap();
        let plan =
            DealtMsm::plan(&copy, &Census::from_words(&Vec::from_iter(census.to_words())), tuning).unwrap();
        assert!(plan.tasks.len() > 4 && plan.recoding.glv == splits);

        let tasks = 0..plan.tasks.len();
        let read = |range, target: &mut [_]| target.copy_from_slice(&scalars[range]);
        let mut msm = DealtMsm::open(runtime, &copy, 900..2900, plan, &read).unwrap();
        let points = tasks.rev().map(|task| runtime.block_on(msm.run(runtime, &copy, task)).unwrap());
        let sum = points.fold(Xyzz::INFINITY, |sum, point| sum.add(&Xyzz::from_affine(&point, &Field::ONE)));
        assert_eq!(sum.to_affine(), expected);
    }
}

#[test]
fn the_first_scalar_out_of_range_is_named() {
    let runtime = runtime(3);
    let mut raw = RawScalars::zeroed(&runtime.memory, 20_000).unwrap();
    [19_999, 8191, 8192].into_iter().for_each(|index| raw.bytes_mut()[32 * index + 31] = 0x41);
    let outcome = runtime.block_on(raw.decode::<Scalar>(&runtime, ScalarFormat::LittleEndian, false));
    assert_eq!(outcome.err(), Some(Error::ScalarOutOfRange { index: 8191 }));
}

#[test]
fn memory_past_the_limit_is_refused_with_both_figures() {
    let refused = Memory::new(1 << 30, 0, 1).reserve::<u64>(1 << 27).err();
    assert!(
        matches!(refused, Some(Error::OutOfMemory { needed, allowed }) if allowed == 1 << 30 && needed > allowed)
    );
}
