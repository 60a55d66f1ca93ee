//! The rayon pool, whose threads are workers that the wrapper starts.

use std::time::Duration;

use crossbeam_channel::Receiver;
use rayon::ThreadBuilder;
use wasm_bindgen::prelude::*;
pub use wasm_bindgen_rayon::init_thread_pool;

/// Runs one of the pool's threads, until `close_pool`.
///
/// It polls where `wbg_rayon_start_worker` would park: Node 20's baseline compiler gets `thread::park`
/// wrong, and a parked thread never wakes there.
///
/// # Safety
/// `receiver` must be that of a pool builder which is still alive.
#[wasm_bindgen(js_name = runPoolThread)]
pub unsafe fn run_pool_thread(receiver: *const Receiver<ThreadBuilder>) {
    // SAFETY: the caller's promise.
    let receiver = unsafe { &*receiver };
    loop {
        match receiver.try_recv() {
            Ok(thread) => return thread.run(),
            Err(_) => std::thread::sleep(Duration::from_micros(200)),
        }
    }
}

/// Makes every thread of the pool leave wasm, by an exception, since rayon's global pool has no end of its
/// own. JavaScriptCore cannot terminate a worker that is parked in wasm.
#[wasm_bindgen(js_name = closePool)]
pub fn close_pool() {
    rayon::spawn_broadcast(|_| wasm_bindgen::throw_str("the pool has been closed"));
}
