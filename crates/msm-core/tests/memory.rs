//! What MSMs take from the heap. The counts are global, so this test has a process to itself.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use msm_core::curves::pallas::{G1, Scalar};
use msm_core::msm::{Msm, run_all};
use msm_core::plan::{Accumulator, Tuning};
use msm_core::runtime::{CACHE_LINE, Memory, Runtime};
use msm_core::scalars::{RawScalars, ScalarFormat};
use msm_core::{Error, instances};

/// Watches buffers, which it knows by their alignment, and refuses large ones as a fragmented heap does.
struct Watched;

static IN_USE: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);
static LARGEST: AtomicUsize = AtomicUsize::new(usize::MAX);

#[global_allocator]
static HEAP: Watched = Watched;

// SAFETY: it passes each call on, or fails it.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() == CACHE_LINE {
            if layout.size() > LARGEST.load(Relaxed) {
                return std::ptr::null_mut();
            }
            PEAK.fetch_max(IN_USE.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        }
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        if layout.align() == CACHE_LINE {
            IN_USE.fetch_sub(layout.size(), Relaxed);
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// The result of `work`, and the most bytes that it held. It must give them all back.
fn watch<T>(work: impl FnOnce() -> T) -> (T, u64) {
    let before = IN_USE.load(Relaxed);
    PEAK.store(before, Relaxed);
    let result = work();
    assert_eq!(IN_USE.load(Relaxed), before);
    (result, (PEAK.load(Relaxed) - before) as u64)
}

#[test]
fn msms_take_what_their_plans_say_and_make_do_with_less() {
    let runtime = &Runtime::new(3, Memory::new(1 << 30, 0, 3), || 0.0);
    let bases = runtime.block_on(instances::points::<G1>(runtime, 1, 0..3000)).unwrap();
    let mut raw = RawScalars::zeroed(&runtime.memory, bases.len()).unwrap();
    raw.bytes_mut().fill(0x35);
    let scalars = runtime.block_on(raw.decode::<Scalar>(runtime, ScalarFormat::LittleEndian, false)).unwrap();
    let msm = |count: usize, tuning| Msm::new(&bases, &scalars[..count], 0, tuning).unwrap();
    let run = |tuning| runtime.block_on(msm(3000, tuning).run(runtime));

    for (accumulator, glv, window) in
        [(Accumulator::Affine, true, 5), (Accumulator::Affine, false, 18), (Accumulator::Xyzz, false, 11)]
    {
        let tuning = Tuning {
            accumulator: Some(accumulator),
            glv: Some(glv),
            window: Some(window),
            ..Tuning::default()
        };
        let ((_, plan), peak) = watch(|| run(tuning).unwrap());
        // A plan rounds each addition's bookkeeping up to whole words, and an empty buffer has room for one item.
        assert!(
            (plan.bytes - 8192..plan.bytes + 4096).contains(&peak),
            "{tuning:?}: {peak} for {}",
            plan.bytes
        );
    }

    let peak_of = |count: usize| {
        let msms = Vec::from_iter((0..count).map(|_| msm(16, Tuning::default())));
        watch(|| runtime.block_on(run_all(runtime, &msms, 1.0, &mut |_, _| ())).unwrap()).1
    };
    assert_eq!(peak_of(200), peak_of(50), "memory does not depend on the number of MSMs");

    let small_batches = Tuning { accumulator: Some(Accumulator::Xyzz), ..Tuning::default() };
    let (sum, best) = run(small_batches).unwrap();
    LARGEST.store(128 << 10, Relaxed);
    let (same, smaller) = run(small_batches).unwrap();
    assert!(same == sum && smaller.bytes < best.bytes);
    LARGEST.store(1 << 10, Relaxed);
    assert!(matches!(watch(|| run(Tuning::default())).0, Err(Error::OutOfMemory { .. })));
}
