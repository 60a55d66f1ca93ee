//! A trap on demand, for tests of how the workers are supervised.

use std::cell::Cell;

use wasm_bindgen::prelude::*;

thread_local! {
    static THREAD_TO_TRAP: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Makes a thread panic in the next step. Thread 0 is the caller, and the pool's threads follow.
#[wasm_bindgen(js_name = injectTrap)]
pub fn inject_trap(thread: usize) {
    THREAD_TO_TRAP.set(Some(thread));
}

pub fn if_asked() {
    let Some(chosen) = THREAD_TO_TRAP.take() else { return };
    let trap_in = |thread: usize| assert!(thread != chosen, "a trap was injected");
    trap_in(0);
    #[cfg(all(feature = "threads", target_feature = "atomics"))]
    rayon::broadcast(|pool_thread| trap_in(pool_thread.index() + 1));
}
