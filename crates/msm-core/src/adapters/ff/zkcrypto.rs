//! G1 and G2 of the crate `bls12_381` 0.9, under bellman.

use group::{CurveAffine as Affine, UncompressedEncoding as Encoded, ff};
use zcash::{read, write};

#[path = "zcash.rs"]
mod zcash;

adapter! {
    bls12_381::G1Affine => Bls12_381G1,
    bls12_381::G2Affine => Bls12_381G2,
}
