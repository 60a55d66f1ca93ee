//! Streaming hashes for table files. WebCrypto can only hash a whole buffer.

use js_sys::Uint8Array;
use sha2::{Digest, Sha256};
use wasm_bindgen::prelude::*;
use xxhash_rust::xxh64::Xxh64;

/// XXH64 for a file's checksum, and SHA-256 for its `integrity`.
#[wasm_bindgen]
pub struct Hasher {
    checksum: Xxh64,
    sha256: Option<Sha256>,
}

#[wasm_bindgen]
impl Hasher {
    /// SHA-256 is some thirty times slower than the checksum, so it runs only when asked for.
    #[wasm_bindgen(constructor)]
    pub fn new(sha256: bool) -> Self {
        Self { checksum: Xxh64::new(0), sha256: sha256.then(Sha256::new) }
    }

    /// Hashes more bytes, through a buffer on the stack so that it needs no memory.
    pub fn update(&mut self, bytes: &Uint8Array) {
        let mut buffer = [0; 1 << 15];
        for range in msm_core::runtime::pieces(0..bytes.length() as usize, buffer.len()) {
            let piece = &mut buffer[..range.len()];
            bytes.subarray(range.start as u32, range.end as u32).copy_to(piece);
            self.checksum.update(piece);
            if let Some(sha256) = &mut self.sha256 {
                sha256.update(piece);
            }
        }
    }

    /// The checksum so far, little-endian.
    pub fn checksum(&self) -> Vec<u8> {
        self.checksum.digest().to_le_bytes().into()
    }

    /// The SHA-256 so far; empty unless it was asked for.
    pub fn sha256(&self) -> Vec<u8> {
        self.sha256.clone().map(|sha256| sha256.finalize().to_vec()).unwrap_or_default()
    }
}
