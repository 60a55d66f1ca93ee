//! Large allocations: counted, fallible, aligned to cache lines, and wiped if they held secrets.

use std::alloc::{self, Layout};
use std::hint::black_box;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::wipe::wipe_allocation;
use crate::Error;

pub const CACHE_LINE: usize = 64;

/// Bytes held by all buffers.
static IN_USE: AtomicUsize = AtomicUsize::new(0);

/// How much may be allocated.
#[derive(Clone, Copy)]
pub struct Memory {
    limit: u64,
    /// Bytes in use outside buffers: code's data, stacks and `headroom`.
    overhead: u64,
    /// Kept free for small allocations, which cannot fail gracefully and must not grow a shared memory
    /// while other threads run.
    headroom: usize,
}

impl Memory {
    pub const UNLIMITED: Self = Self { limit: u64::MAX, overhead: 0, headroom: 0 };

    /// A budget of `limit` bytes, of which `taken` are gone.
    pub fn new(limit: u64, taken: u64, threads: usize) -> Self {
        let headroom = (256 + 192 * threads) << 10;
        Self { limit, overhead: taken + headroom as u64, headroom }
    }

    fn used(&self) -> u64 {
        self.overhead + IN_USE.load(Relaxed) as u64
    }

    pub fn available(&self) -> u64 {
        self.limit.saturating_sub(self.used())
    }

    /// The error for being unable to find `bytes` more. The gaps in the heap may all be too small to use, so
    /// only that much beyond its end is sure to be enough.
    pub fn shortage(&self, bytes: u64) -> Error {
        let held = heap_size();
        let needed = self.used().max(held + self.headroom as u64).saturating_add(bytes);
        // Within the limit, it is the platform that has refused.
        Error::OutOfMemory { needed, allowed: if needed > self.limit { self.limit } else { held } }
    }

    pub fn check(&self, bytes: u64) -> Result<(), Error> {
        if self.used().saturating_add(bytes) <= self.limit { Ok(()) } else { Err(self.shortage(bytes)) }
    }

    /// Checks that `bytes` more fit, and tries to grow the heap for them in one go: each growth of a
    /// wasm memory can cost a garbage collection.
    pub fn expect(&self, bytes: u64) -> Result<(), Error> {
        self.check(bytes)?;
        if cfg!(target_arch = "wasm32") {
            can_allocate(usize::try_from(bytes + self.headroom as u64).unwrap_or(usize::MAX));
        }
        Ok(())
    }

    /// Runs `reserve`, which takes `bytes` in pieces. If one fails, the error asks for all of them.
    pub fn all_or_none<T>(&self, bytes: u64, reserve: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
        self.expect(bytes)?;
        reserve().map_err(|_| self.shortage(bytes))
    }

    /// Makes room for `more` items in a list whose length follows the input's, so that pushing them cannot trap.
    pub fn make_room<T>(&self, list: &mut Vec<T>, more: usize) -> Result<(), Error> {
        // The buffers before it may have left no more than the headroom, and by now it is too late for a smaller plan.
        let has_room = list.try_reserve(more).is_ok() && can_allocate(self.headroom / 4 * 3);
        if has_room {
            Ok(())
        } else {
            Err(self.shortage(2 * (list.len() + more) as u64 * size_of::<T>() as u64))
        }
    }

    /// An empty buffer with room for `capacity` items.
    pub fn reserve<T: Copy>(&self, capacity: usize) -> Result<Buffer<T>, Error> {
        const { assert!(size_of::<T>() > 0 && align_of::<T>() <= CACHE_LINE) };
        Ok(Buffer { start: self.allocate(capacity, size_of::<T>())?.cast(), len: 0, capacity, secret: false })
    }

    /// Not generic, so that a module has it once.
    #[inline(never)]
    fn allocate(&self, count: usize, size: usize) -> Result<NonNull<u8>, Error> {
        let bytes = count as u64 * size as u64;
        self.check(bytes)?;
        // SAFETY: the layout's size is not zero.
        let start = layout(bytes).and_then(|layout| NonNull::new(unsafe { alloc::alloc(layout) }));
        let start = start.ok_or_else(|| self.shortage(bytes))?;
        IN_USE.fetch_add(bytes as usize, Relaxed);
        if can_allocate(self.headroom) {
            return Ok(start);
        }
        let shortage = self.shortage(bytes);
        // SAFETY: it was just allocated, with this size.
        unsafe { free(start, bytes as usize, 0) };
        Err(shortage)
    }

    /// The same, for items that depend on scalars: they are overwritten when the buffer is dropped.
    pub fn reserve_secret<T: Copy>(&self, capacity: usize) -> Result<Buffer<T>, Error> {
        let mut buffer = self.reserve(capacity)?;
        buffer.secret = true;
        Ok(buffer)
    }
}

/// Bytes of wasm memory, and zero elsewhere.
pub fn heap_size() -> u64 {
    #[cfg(target_arch = "wasm32")]
    return (std::arch::wasm32::memory_size::<0>() as u64) << 16;
    #[cfg(not(target_arch = "wasm32"))]
    0
}

fn layout(bytes: u64) -> Option<Layout> {
    Layout::from_size_align(usize::try_from(bytes).ok()?.max(1), CACHE_LINE).ok()
}

/// Wipes the first `secret` bytes of an allocation, and frees it.
///
/// # Safety
/// It must be from [`Memory::allocate`], of so many `bytes`, and not be used again.
#[inline(never)]
unsafe fn free(start: NonNull<u8>, bytes: usize, secret: usize) {
    IN_USE.fetch_sub(bytes, Relaxed);
    // SAFETY: the caller's promise.
    unsafe {
        wipe_allocation(start.as_ptr(), secret);
        alloc::dealloc(start.as_ptr(), layout(bytes as u64).expect("it was valid before"));
    }
}

fn can_allocate(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    let succeeded = probe.try_reserve_exact(bytes).is_ok();
    black_box(&probe);
    succeeded
}

/// A vector that never reallocates. It is reserved before a parallel section and filled within it.
pub struct Buffer<T> {
    start: NonNull<T>,
    len: usize,
    capacity: usize,
    secret: bool,
}

// SAFETY: a buffer owns its items, as a `Vec` does.
unsafe impl<T: Send> Send for Buffer<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Buffer<T> {}

impl<T> Buffer<T> {
    pub fn capacity(&self) -> usize {
        self.capacity
    }
}

impl<T: Copy> Buffer<T> {
    /// Appends copies of `item` until there are `len` items.
    pub fn grow_to(&mut self, len: usize, item: T) {
        assert!(len <= self.capacity);
        for index in self.len..len {
            // SAFETY: the index is within the capacity.
            unsafe { self.start.add(index).write(item) };
        }
        self.len = self.len.max(len);
    }

    pub fn filled(mut self, item: T) -> Self {
        self.grow_to(self.capacity, item);
        self
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` items are initialised.
        unsafe { std::slice::from_raw_parts(self.start.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as above, and the buffer is borrowed mutably.
        unsafe { std::slice::from_raw_parts_mut(self.start.as_ptr(), self.len) }
    }
}

impl<T> Drop for Buffer<T> {
    fn drop(&mut self) {
        let secret = if self.secret { self.len * size_of::<T>() } else { 0 };
        // SAFETY: this is the allocation from `reserve`.
        unsafe { free(self.start.cast(), self.capacity * size_of::<T>(), secret) };
    }
}
