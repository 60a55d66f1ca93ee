use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::task::Poll;

use super::test;
use crate::Error;
use crate::curves::pallas::{G1, Scalar};
use crate::instances;
use crate::msm::{Job, RawScalars, ScalarFormat, run_all};
use crate::plan::Tuning;
use crate::runtime::{Memory, Runtime};

/// Each reading is a millisecond after the last.
fn ticking_clock() -> f64 {
    static TICKS: AtomicU32 = AtomicU32::new(0);
    TICKS.fetch_add(1, Relaxed).into()
}

#[test]
fn a_job_in_many_slices_gives_the_same_sums_and_steady_progress() {
    for threads in [1, 3] {
        let runtime = &Runtime::new(threads, Memory::UNLIMITED, ticking_clock);
        let bases = runtime.block_on(instances::points::<G1>(runtime, 1, 0..3000)).unwrap();
        let mut raw = RawScalars::zeroed(&runtime.memory, 2000).unwrap();
        ark_std::rand::Rng::fill(&mut super::random(), raw.bytes_mut());
        let scalars = runtime.block_on(raw.decode::<Scalar>(runtime, ScalarFormat::BigEndian, true)).unwrap();
        let [mut first, mut second] =
            [0, 1000].map(|offset| Job::new(&bases, &scalars, offset, Tuning::default()).unwrap());

        runtime.take_trace();
        let mut progress = vec![0.0];
        {
            let mut jobs = [&mut first as _, &mut second as _];
            let mut all = pin!(run_all(runtime, &mut jobs));
            while runtime.run_slice(all.as_mut(), 5.0) == Poll::Pending {
                progress.push(runtime.progress());
            }
        }
        assert!(
            progress.len() > 10 && progress.is_sorted() && (0.9..=1.0).contains(progress.last().unwrap())
        );
        for (job, offset) in [(first, 0), (second, 1000)] {
            assert_eq!(
                Ok(job.into_outcome().0),
                runtime.block_on(instances::expected_sum::<G1>(runtime, 1, &scalars, offset))
            );
        }
    }
}

#[test]
fn the_first_scalar_out_of_range_is_named() {
    let runtime = super::runtime(3);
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
