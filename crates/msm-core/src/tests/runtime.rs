use std::pin::{Pin, pin};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::task::Poll;

use super::test;
use crate::Error;
use crate::curves::pallas::{G1, Scalar};
use crate::instances;
use crate::msm::{AnyJob, Job, run_all};
use crate::plan::{Plan, Tuning};
use crate::runtime::{Memory, Runtime, Work, Worker};
use crate::scalars::{RawScalars, ScalarFormat, Scalars};

/// Each reading is a millisecond after the last.
fn ticking_clock() -> f64 {
    static TICKS: AtomicU32 = AtomicU32::new(0);
    TICKS.fetch_add(1, Relaxed).into()
}

fn random_scalars(runtime: &Runtime, count: usize) -> Scalars {
    let mut raw = RawScalars::zeroed(&runtime.memory, count).unwrap();
    ark_std::rand::Rng::fill(&mut super::random(), raw.bytes_mut());
    runtime.block_on(raw.decode::<Scalar>(runtime, ScalarFormat::BigEndian, true)).unwrap()
}

#[test]
fn a_job_in_many_slices_gives_the_same_sums_and_steady_progress() {
    for threads in [1, 3] {
        let runtime = &Runtime::new(threads, Memory::UNLIMITED, ticking_clock);
        let bases = runtime.block_on(instances::points::<G1>(runtime, 1, 0..3000)).unwrap();
        let scalars = random_scalars(runtime, 2000);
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
        assert!(progress.len() > 10 && progress.is_sorted());
        assert!((0.3..0.7).contains(&progress[progress.len() / 2]), "{progress:?}");
        assert!(progress.windows(2).all(|pair| pair[1] - pair[0] < 0.06 * threads as f64), "{progress:?}");
        assert!((0.9..=1.0).contains(progress.last().unwrap()));
        for (job, offset) in [(first, 0), (second, 1000)] {
            assert_eq!(
                Ok(job.into_outcome().0),
                runtime.block_on(instances::expected_sum::<G1>(runtime, 1, &scalars, offset))
            );
        }
    }
}

/// A job whose first attempts to get memory fail, as in a fragmented heap.
struct Starved<'a> {
    job: Job<'a, G1>,
    refusals: usize,
    bytes_asked: Vec<u64>,
}

impl AnyJob for Starved<'_> {
    fn plan(&self, threads: usize, memory: u64) -> Result<Plan, Error> {
        self.job.plan(threads, memory)
    }

    fn prepare<'a>(
        &'a mut self,
        runtime: &'a Runtime,
        plan: Plan,
    ) -> Pin<Box<dyn Future<Output = Result<(), Error>> + 'a>> {
        self.bytes_asked.push(plan.bytes);
        assert!(self.bytes_asked.len() < 100, "it never gives up");
        if self.bytes_asked.len() > self.refusals {
            return self.job.prepare(runtime, plan);
        }
        Box::pin(std::future::ready(Err(runtime.memory.shortage(plan.bytes))))
    }

    fn work<'a>(&'a self, worker: &'a mut Worker<'_>) -> Work<'a> {
        self.job.work(worker)
    }

    fn finish(&mut self) {
        self.job.finish()
    }
}

#[test]
fn a_job_that_finds_no_memory_waits_its_turn_then_shrinks_then_fails() {
    let runtime = &super::runtime(2);
    let bases = runtime.block_on(instances::points::<G1>(runtime, 1, 0..500)).unwrap();
    let scalars = random_scalars(runtime, 500);
    let expected = runtime.block_on(instances::expected_sum::<G1>(runtime, 1, &scalars, 0)).unwrap();
    let run = |refusals: [usize; 2]| {
        let job = || Job::new(&bases, &scalars, 0, Tuning::default()).unwrap();
        let [mut first, mut second] =
            refusals.map(|refusals| Starved { job: job(), refusals, bytes_asked: Vec::new() });
        runtime.block_on(run_all(runtime, &mut [&mut first, &mut second]))?;
        assert_eq!([first.job.into_outcome().0, second.job.into_outcome().0], [expected; 2]);
        Ok([first.bytes_asked, second.bytes_asked])
    };

    let [first, second] = run([0, 1]).unwrap();
    assert_eq!(second, [first[0]; 2], "the same plan, once the first job has freed its memory");
    let [first, _] = run([1, 0]).unwrap();
    assert!((first[0] / 3..=first[0] / 4 * 3).contains(&first[1]), "{first:?}");
    assert!(matches!(run([0, usize::MAX]), Err(Error::OutOfMemory { .. })));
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
