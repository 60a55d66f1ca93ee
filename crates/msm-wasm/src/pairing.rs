//! The pairing check, in two steps, so that each shard can pair the points that it holds.

use msm_core::bases::Bases;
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

/// Whether some results of `startMillerProduct`, one after another, are those of pairings whose product is one.
#[wasm_bindgen(js_name = pairsToOne)]
pub fn pairs_to_one(products: &[u8]) -> bool {
    let read = |bytes| MillerProduct::<Spec>::from_bytes(bytes).expect("an instance wrote it");
    let factors = products.chunks(MillerProduct::<Spec>::BYTES).map(read);
    factors.fold(MillerProduct::empty(), |product, factor| product.times(&factor)).pairs_to_one()
}
