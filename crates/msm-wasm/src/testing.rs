//! What `msm-wasm/testing` calls: instances with known answers, and faults on demand.

use std::cell::{Cell, RefCell};

use js_sys::Uint8Array;
use msm_core::curve::Curve;
use msm_core::instances;
use msm_core::runtime::Buffer;
use msm_core::scalars::ScalarFormat;
use wasm_bindgen::prelude::*;

use crate::Spec;
use crate::groups::{self, with_group};
use crate::job::{runtime, start};
use crate::msm::copy_scalars_in;
use crate::values::Failure;

thread_local! {
    static THREAD_TO_TRAP: Cell<Option<usize>> = const { Cell::new(None) };
    static OCCUPIED: RefCell<Vec<Buffer<u8>>> = RefCell::default();
}

/// Encodes `count` of the seed's points, from `first` on.
#[wasm_bindgen(js_name = startGeneratePoints)]
pub fn start_generate_points(
    group: u8,
    seed: f64,
    first: usize,
    count: usize,
    format: &str,
) -> Result<(), Failure> {
    with_group!(group, G => {
        let format = groups::format::<G>(format)?;
        start(async move {
            let points = instances::points::<G>(runtime(), seed as u64, first..first + count).await?;
            Ok(points.export(runtime(), 0..count, format, false).await?[..].into())
        });
    });
    Ok(())
}

/// The sum of little-endian `scalars` times the seed's points from `offset` on, without an MSM.
#[wasm_bindgen(js_name = startExpectedSum)]
pub fn start_expected_sum(
    group: u8,
    seed: f64,
    scalars: &Uint8Array,
    offset: usize,
    output: &str,
) -> Result<(), Failure> {
    let scalars = copy_scalars_in(scalars)?.decode::<<Spec as Curve>::Scalar>(
        runtime(),
        ScalarFormat::LittleEndian,
        false,
    );
    with_group!(group, G => {
        let output = groups::format::<G>(output)?;
        start(async move {
            let sum = instances::expected_sum::<G>(runtime(), seed as u64, &scalars.await?, offset).await?;
            Ok(output.encode_one::<G>(&sum)[..].into())
        });
    });
    Ok(())
}

/// Makes a thread panic in the next step. Thread 0 is the caller, and the pool's threads follow.
#[wasm_bindgen(js_name = injectTrap)]
pub fn inject_trap(thread: usize) {
    THREAD_TO_TRAP.set(Some(thread));
}

pub fn trap_if_asked() {
    let Some(chosen) = THREAD_TO_TRAP.take() else { return };
    let trap_in = |thread: usize| assert!(thread != chosen, "a trap was injected");
    trap_in(0);
    #[cfg(all(feature = "threads", target_feature = "atomics"))]
    rayon::broadcast(|pool_thread| trap_in(pool_thread.index() + 1));
}

/// Takes memory for good, without touching it, so that later allocations lie high or do not fit.
#[wasm_bindgen(js_name = occupyMemory)]
pub fn occupy_memory(bytes: f64) -> Result<(), Failure> {
    for piece in msm_core::runtime::pieces(0..bytes as usize, 1 << 26) {
        let buffer = runtime().memory.reserve(piece.len())?;
        OCCUPIED.with_borrow_mut(|occupied| occupied.push(buffer));
    }
    Ok(())
}
