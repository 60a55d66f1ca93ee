//! Wipes the small traces of secrets: a proof's unblinded points pass through short vectors and the stack.
//! Large buffers wipe themselves, and only if they held secrets.

use std::alloc::{GlobalAlloc, Layout, System};

use msm_core::runtime::wipe;
use wasm_bindgen::prelude::*;

const LARGEST_WIPED: usize = 64 << 10;

struct Wiping;

#[global_allocator]
static HEAP: Wiping = Wiping;

// SAFETY: it passes each call on. The default `realloc` goes through these two.
unsafe impl GlobalAlloc for Wiping {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    #[inline(never)]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        if layout.size() <= LARGEST_WIPED {
            // SAFETY: the allocation is this large, and is not read again.
            unsafe { wipe::wipe_allocation(start, layout.size()) };
        }
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(start, layout) }
    }
}

/// Overwrites what the last command left on this thread's stack.
#[wasm_bindgen(js_name = wipeStack)]
pub fn wipe_stack() {
    wipe::wipe_stack();
}
