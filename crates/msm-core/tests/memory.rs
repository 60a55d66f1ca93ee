//! A plan's bytes against those that it takes. Their count is global, so this test has a process to itself.

use msm_core::curves::pallas::{G1, Scalar};
use msm_core::instances;
use msm_core::msm::{AnyJob, Job};
use msm_core::plan::{Accumulator, Tuning};
use msm_core::runtime::{Memory, Runtime};
use msm_core::scalars::{RawScalars, ScalarFormat};

#[test]
fn a_job_takes_the_memory_that_its_plan_says() {
    let runtime = &Runtime::new(3, Memory::new(1 << 30, 0, 3), || 0.0);
    let bases = runtime.block_on(instances::points::<G1>(runtime, 1, 0..3000)).unwrap();
    let mut raw = RawScalars::zeroed(&runtime.memory, bases.len()).unwrap();
    raw.bytes_mut().fill(0x35);
    let scalars = runtime.block_on(raw.decode::<Scalar>(runtime, ScalarFormat::LittleEndian, false)).unwrap();

    for (accumulator, glv, window) in
        [(Accumulator::Affine, true, 5), (Accumulator::Affine, false, 18), (Accumulator::Xyzz, false, 11)]
    {
        let tuning = Tuning {
            accumulator: Some(accumulator),
            glv: Some(glv),
            window: Some(window),
            ..Tuning::default()
        };
        let mut job = Job::new(&bases, &scalars, 0, tuning).unwrap();
        let (plan, before) = (job.plan(runtime.threads, u64::MAX).unwrap(), runtime.memory.available());
        let planned = plan.bytes;
        runtime.block_on(job.prepare(runtime, plan)).unwrap();
        assert_eq!(before - runtime.memory.available(), planned, "{tuning:?}");
        drop(job);
        assert_eq!(runtime.memory.available(), before);
    }
}
