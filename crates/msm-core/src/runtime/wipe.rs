//! Overwriting what secrets leave behind.

use std::hint::black_box;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

/// A quarter of a wasm thread's stack. Blinding a proof on BLS12-381 goes deepest, to 38 KiB.
const STACK_WIPED: usize = 64 << 10;

static SPARED: AtomicU8 = AtomicU8::new(0);

#[derive(Clone, Copy)]
pub enum Region {
    Heap = 1,
    Stacks = 2,
}

/// Leaves a region unwiped from now on. Tests show with it that their search for a secret can find one.
pub fn spare(region: Region) {
    SPARED.fetch_or(region as u8, Relaxed);
}

fn is_wiped(region: Region) -> bool {
    SPARED.load(Relaxed) & region as u8 == 0
}

/// Zeroes an allocation that is about to be freed.
///
/// # Safety
/// `start` must be valid for writing so many `bytes`.
pub unsafe fn wipe_allocation(start: *mut u8, bytes: usize) {
    if is_wiped(Region::Heap) {
        // SAFETY: the caller's promise.
        unsafe { start.write_bytes(0, bytes) };
        // Without this, the writes count as dead and are removed.
        black_box(start);
    }
}

/// Overwrites what the caller's earlier calls left on this thread's stack.
#[inline(never)]
pub fn wipe_stack() {
    if is_wiped(Region::Stacks) {
        black_box(&mut [0u8; STACK_WIPED]);
    }
}
