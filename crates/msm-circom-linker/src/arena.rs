//! An allocator that frees nothing. The standard one would be a fifth of the download.

use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::{memory_grow, memory_size};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const PAGE_BYTES: usize = 1 << 16;
const ALIGNMENT: usize = 8;

/// Where the next block starts.
struct Arena(AtomicUsize);

#[global_allocator]
static ARENA: Arena = Arena(AtomicUsize::new(0));

// SAFETY: blocks follow each other in pages that this adds to the memory, on the only thread.
unsafe impl GlobalAlloc for Arena {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let pages = memory_size::<0>();
        let start = Some(self.0.load(Relaxed)).filter(|&start| start > 0).unwrap_or(pages * PAGE_BYTES);
        let end = start.checked_add(layout.size().next_multiple_of(ALIGNMENT)).expect("memory has room");
        // Growing is slow, so it takes more than it needs.
        let lacking = end.div_ceil(PAGE_BYTES).saturating_sub(pages);
        assert!(
            layout.align() <= ALIGNMENT && (lacking == 0 || memory_grow::<0>(lacking + 32) != usize::MAX)
        );
        self.0.store(end, Relaxed);
        std::ptr::with_exposed_provenance_mut(start)
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the same contract, and new pages are zero.
        unsafe { self.alloc(layout) }
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}
