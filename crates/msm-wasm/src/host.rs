//! What the instance asks of JavaScript: a clock, and randomness.

use js_sys::Uint8Array;
use msm_core::bases::Seed;
use wasm_bindgen::prelude::*;
use web_sys::{Crypto, Performance};

// Globals in pages, in workers and in Node alike.
#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: Performance;
    #[wasm_bindgen(thread_local_v2, js_name = crypto)]
    static CRYPTO: Option<Crypto>;
}

pub fn now() -> f64 {
    PERFORMANCE.with(Performance::now)
}

/// Secure randomness, if the platform has any. Browsers will not write it into shared memory directly.
pub fn seed() -> Option<Seed> {
    let mut seed = Seed::default();
    let array = Uint8Array::new_with_length(seed.len() as u32);
    CRYPTO.with(|crypto| crypto.as_ref()?.get_random_values_with_js_u8_array(&array).ok())?;
    array.copy_to(&mut seed);
    // Whoever finds a proof's seed can undo its blinding.
    array.fill(0, 0, array.length());
    Some(seed)
}
