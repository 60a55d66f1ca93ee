//! How `provers.test.ts` passes text to a check, and hears of its panic.

use std::sync::Mutex;

/// Text on its way in or out, or the message of a panic.
pub static TEXT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[unsafe(no_mangle)]
extern "C" fn keep_panics() {
    std::panic::set_hook(Box::new(|panic| *TEXT.lock().unwrap() = panic.to_string().into_bytes()));
}

#[unsafe(no_mangle)]
extern "C" fn text_length() -> usize {
    TEXT.lock().unwrap().len()
}

#[unsafe(no_mangle)]
extern "C" fn resize_text(length: usize) -> *mut u8 {
    let mut text = TEXT.lock().unwrap();
    text.resize(length, 0);
    text.as_mut_ptr()
}
