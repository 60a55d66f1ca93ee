//! What `msm-wasm/testing` calls: instances with known answers, and memory taken on demand.

use std::cell::RefCell;

use msm_core::instances;
use msm_core::runtime::Buffer;
use msm_core::runtime::wipe::{self, Region};
use wasm_bindgen::prelude::*;

use crate::command::{runtime, start};
use crate::failure::Failure;
use crate::groups::{self, with_group};
use crate::scalars::PendingScalars;
use crate::values::ScalarInput;

thread_local! {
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

/// The sum of `scalars` times the seed's points from `offset` on, without an MSM.
#[wasm_bindgen(js_name = startExpectedSum)]
pub fn start_expected_sum(
    group: u8,
    seed: f64,
    scalars: &ScalarInput,
    offset: usize,
    output: &str,
) -> Result<(), Failure> {
    let scalars = PendingScalars::copy(scalars)?.decode();
    with_group!(group, G => {
        let output = groups::format::<G>(output)?;
        start(async move {
            let sum = instances::expected_sum::<G>(runtime(), seed as u64, &scalars.await?, offset).await?;
            Ok(output.encode_one::<G>(&sum)[..].into())
        });
    });
    Ok(())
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

/// Leaves the "heap" or the "stacks" unwiped from now on.
#[wasm_bindgen(js_name = stopWiping)]
pub fn stop_wiping(region: &str) {
    wipe::spare(if region == "heap" { Region::Heap } else { Region::Stacks });
}
