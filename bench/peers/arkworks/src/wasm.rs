//! The exports that `loader.ts` calls. Bytes pass both ways through one buffer.

use std::cell::RefCell;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
    static MSM: RefCell<Option<crate::Msm>> = const { RefCell::new(None) };
}

/// Resizes the buffer, keeping what it holds, and returns its address.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Loads the bases from the buffer, which holds the group's name and then the points.
#[unsafe(no_mangle)]
extern "C" fn load(name_length: usize) {
    let buffer = BUFFER.take();
    let (name, points) = buffer.split_at(name_length);
    MSM.set(Some(crate::load(&String::from_utf8_lossy(name), points)));
}

/// Replaces the scalars in the buffer by their sum, and returns its length.
#[unsafe(no_mangle)]
extern "C" fn msm() -> usize {
    BUFFER.with_borrow_mut(|buffer| {
        *buffer = MSM.with_borrow(|msm| msm.as_ref().expect("bases are loaded first")(buffer));
        buffer.len()
    })
}
