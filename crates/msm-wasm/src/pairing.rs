//! The pairing check, in two steps, so that each shard can pair the points that it holds.

use js_sys::Uint8Array;
use msm_core::bases::Bases;
use msm_core::codec::Format;
use msm_core::curve::Affine;
use msm_core::pairing::{MillerProduct, miller_product};
use wasm_bindgen::prelude::*;

use crate::command::{runtime, start};
use crate::failure::Failure;
use crate::groups::{G1, G2};
use crate::{Spec, objects};

/// The result is the product of Miller's function over two lists of bases, which are equally long.
#[wasm_bindgen(js_name = startMillerProduct)]
pub fn start_miller_product(g1_id: u32, g2_id: u32) -> Result<(), Failure> {
    let (g1, g2) = (objects::get::<Bases<G1>>(g1_id)?, objects::get::<Bases<G2>>(g2_id)?);
    start(async move {
        Ok(miller_product::<Spec>(runtime(), &g1, &g2, 0..g1.len()).await?.to_bytes()[..].into())
    });
    Ok(())
}

/// The product of the pairings behind some results of `startMillerProduct`. Its coordinates are in the format "bigint",
/// and in the order of the tower Fp2, Fp6, Fp12.
#[wasm_bindgen(js_name = finishPairing)]
pub fn finish_pairing(products: &[u8]) -> Uint8Array {
    let read = |bytes| MillerProduct::<Spec>::from_bytes(bytes).expect("an instance wrote it");
    let factors = products.chunks(MillerProduct::<Spec>::BYTES).map(read);
    let product = factors.fold(MillerProduct::empty(), |product, factor| product.times(&factor));
    let (coefficients, mut bytes) = (product.final_exponentiation().coefficients(), Vec::new());
    for &[x, y] in &[[0, 2], [4, 1], [3, 5]] {
        bytes.extend(Format::BIGINT.encode_one::<G2>(&Affine { x: coefficients[x], y: coefficients[y] }));
    }
    bytes[..].into()
}
