//! The instance's runtime, and the one command that it runs at a time.

use std::cell::RefCell;
use std::pin::Pin;
use std::sync::OnceLock;
use std::task::Poll;

use js_sys::Uint8Array;
use msm_core::field::multiply_by_lane;
use msm_core::runtime::{Memory, Runtime, Trace, heap_size};
use wasm_bindgen::prelude::*;

use crate::failure::Failure;
use crate::host;
use crate::js::{array, json, object};

/// Enough to load and sum a few hundred points of any group. An instance that lacks it would be of no use.
const LEAST_ROOM: u64 = 1 << 20;
/// A pool thread's stack, with its thread-local storage and rayon's bookkeeping.
const THREAD_BYTES: u64 = 320 << 10;

static RUNTIME: OnceLock<Runtime> = OnceLock::new();

pub type Outcome = Result<Uint8Array, Failure>;

#[derive(Default)]
struct Current {
    command: Option<Pin<Box<dyn Future<Output = Outcome>>>>,
    milliseconds: f64,
    trace: Trace,
}

thread_local! {
    static CURRENT: RefCell<Current> = RefCell::default();
    /// The plans of the last command's MSMs.
    static PLANS: RefCell<Vec<JsValue>> = RefCell::default();
}

pub fn runtime() -> &'static Runtime {
    RUNTIME.get().expect("configure comes first")
}

/// The first call. `max_memory` is the maximum of this instance's memory, in bytes. For `by_lane`, see
/// [`multiply_by_lane`].
#[wasm_bindgen]
pub fn configure(threads: usize, max_memory: f64, by_lane: bool) -> Result<(), Failure> {
    multiply_by_lane(by_lane);
    let initial = heap_size();
    // Pool threads take their stacks as they start, all at once. Memory must not grow under them.
    let stacks = (threads as u64 - 1) * THREAD_BYTES;
    Memory::new(max_memory as u64, initial, threads).expect(stacks + LEAST_ROOM)?;
    RUNTIME.get_or_init(|| {
        Runtime::new(threads, Memory::new(max_memory as u64, initial + stacks, threads), host::now)
    });
    Ok(())
}

/// The bytes that are left of the limit.
#[wasm_bindgen(js_name = memoryFree)]
pub fn memory_free() -> f64 {
    runtime().memory.available() as f64
}

/// Makes `command` the current one.
pub fn start(command: impl Future<Output = Outcome> + 'static) {
    runtime().take_trace();
    PLANS.take();
    CURRENT.set(Current { command: Some(Box::pin(command)), ..Current::default() });
}

pub fn note_plan(plan: JsValue) {
    PLANS.with_borrow_mut(|plans| plans.push(plan));
}

pub fn no_bytes() -> Outcome {
    Ok(Uint8Array::new_with_length(0))
}

/// Runs the current command for about `milliseconds`. Gives its bytes once it is done.
#[wasm_bindgen]
pub fn step(milliseconds: f64) -> Result<Option<Uint8Array>, Failure> {
    crate::trap::if_asked();
    CURRENT.with_borrow_mut(|current| {
        let started = host::now();
        let poll = runtime()
            .run_slice(current.command.as_mut().expect("a command has been started").as_mut(), milliseconds);
        current.milliseconds += host::now() - started;
        let Poll::Ready(outcome) = poll else { return Ok(None) };
        (current.command, current.trace) = (None, runtime().take_trace());
        outcome.map(Some)
    })
}

/// How far the current command is, from 0 to 1.
#[wasm_bindgen]
pub fn progress() -> f64 {
    if CURRENT.with_borrow(|current| current.command.is_some()) { runtime().progress() } else { 1.0 }
}

/// Drops the current command, which frees its memory and wipes its scalars.
#[wasm_bindgen]
pub fn cancel() {
    CURRENT.with_borrow_mut(|current| current.command = None);
}

/// The plans and task times of the last command, as JSON.
#[wasm_bindgen(js_name = lastRun)]
pub fn last_run() -> String {
    CURRENT.with_borrow(|Current { milliseconds, trace, .. }| {
        let task = |&(thread, ms): &(usize, f64)| object! { thread: thread, ms: ms };
        let phases = trace
            .phases
            .iter()
            .map(|phase| object! { name: phase.name, tasks: array(phase.tasks.iter().map(task)) });
        json(&object! {
            plans: PLANS.with_borrow(|plans| array(plans.iter().cloned())),
            phases: array(phases),
            ms: *milliseconds,
            grewInParallel: trace.grew_in_parallel,
        })
    })
}
