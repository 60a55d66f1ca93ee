//! blst's MSM on BLS12-381 G1, on one thread.

use blst::min_pk::{AggregatePublicKey, PublicKey};
use blst::{MultiPoint, blst_p1_affine};

const POINT_BYTES: usize = 96;
const SCALAR_BITS: usize = 255;

/// Decodes uncompressed points. In blst's safe interface, a point of G1 is a public key.
pub fn load(points: &[u8]) -> crate::Work {
    let decode = |record| PublicKey::deserialize(record).expect("a valid point").into();
    let bases: Vec<blst_p1_affine> = points.chunks(POINT_BYTES).map(decode).collect();
    Box::new(move |scalars| {
        AggregatePublicKey::from(bases.mult(scalars, SCALAR_BITS)).to_public_key().serialize().to_vec()
    })
}
