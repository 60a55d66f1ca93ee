//! Pallas and Vesta as `pasta_curves` 0.6 has them, under Zcash's halo2 and Orchard.

use ::pasta_curves::arithmetic::CurveAffine as Encoded;
use ::pasta_curves::group::CurveAffine as Affine;
use ::pasta_curves::group::ff::{self, PrimeField};
use ::pasta_curves::{pallas, vesta};

adapter! {
    pallas::Affine => Pallas,
    vesta::Affine => Vesta,
}

fn write<P: Encoded>(point: &P, bytes: &mut [u8]) {
    let point = point.coordinates().expect("it is not the identity");
    bytes[..32].copy_from_slice(point.x().to_repr().as_ref());
    bytes[32..].copy_from_slice(point.y().to_repr().as_ref());
}

fn read<P: Encoded>(bytes: &[u8]) -> Option<P> {
    P::from_xy(scalars::read(&bytes[..32]), scalars::read(&bytes[32..])).into()
}
