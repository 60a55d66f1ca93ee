//! BN254, Grumpkin, Pallas and Vesta as `halo2curves` 0.10 has them, under PSE's halo2 and Nova.

use ::halo2curves::group::prime::PrimeCurveAffine as Affine;
use ::halo2curves::group::{UncompressedEncoding as Encoded, ff};
use ::halo2curves::{bn256, grumpkin, pasta};

adapter! {
    bn256::G1Affine => Bn254G1,
    bn256::G2Affine => Bn254G2,
    grumpkin::G1Affine => Grumpkin,
    pasta::PallasAffine => Pallas,
    pasta::VestaAffine => Vesta,
}

/// On these curves, its encoding is the seam's.
fn write<P: Encoded>(point: &P, bytes: &mut [u8]) {
    bytes.copy_from_slice(point.to_uncompressed().as_ref());
}

fn read<P: Encoded>(bytes: &[u8]) -> Option<P> {
    let mut encoding = P::Uncompressed::default();
    encoding.as_mut().copy_from_slice(bytes);
    P::from_uncompressed_unchecked(&encoding).into()
}
