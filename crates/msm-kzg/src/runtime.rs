//! The instance's runtime: one thread, on which every call runs to its end.

use std::sync::OnceLock;

use msm_core::Error;
use msm_core::runtime::{Buffer, Memory, Runtime, heap_size};

static RUNTIME: OnceLock<Runtime> = OnceLock::new();

pub fn start(max_memory: u64) {
    RUNTIME.get_or_init(|| Runtime::new(1, Memory::new(max_memory, heap_size(), 1), || 0.0));
}

pub fn runtime() -> &'static Runtime {
    RUNTIME.get().expect("start comes first")
}

pub fn memory() -> &'static Memory {
    &runtime().memory
}

pub fn wait<T>(work: impl Future<Output = T>) -> T {
    runtime().block_on(work)
}

/// A list whose length follows the input's. Unlike a `Vec`, it fails without a trap.
pub fn list<T: Copy>(len: usize, item: T) -> Result<Buffer<T>, Error> {
    Ok(memory().reserve(len)?.filled(item))
}
