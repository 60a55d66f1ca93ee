//! G1 and G2 of BLS12-381 as `midnight-curves` 0.3 has them.

use midnight_curves::pairing::group::prime::PrimeCurveAffine as Affine;
use midnight_curves::pairing::group::{UncompressedEncoding as Encoded, ff};
use zcash::{read, write};

#[path = "zcash.rs"]
mod zcash;

adapter! {
    midnight_curves::G1Affine => Bls12_381G1,
    midnight_curves::G2Affine => Bls12_381G2,
}
