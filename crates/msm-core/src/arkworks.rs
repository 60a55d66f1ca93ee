//! [`arkworks_06`](crate::arkworks_06), with a trait for the configurations in arkworks' own crates.
//!
//! ```
//! use ark_bls12_377::{Fr, G1Affine, G1Projective};
//! use ark_ec::{AffineRepr, VariableBaseMSM};
//! use msm_core::arkworks::PreparedBases;
//!
//! let points = [G1Affine::generator(); 3];
//! let scalars = [Fr::from(1), Fr::from(2), Fr::from(-7)];
//!
//! let bases = PreparedBases::new(&points)?;
//! assert_eq!(bases.msm(&scalars)?, G1Projective::msm(&points, &scalars).unwrap());
//! # Ok::<(), msm_core::Error>(())
//! ```

use ark_ec::short_weierstrass::SWCurveConfig;

pub use crate::adapters::arkworks_06::*;
use crate::curves::{bls12_377, bls12_381, bn254, grumpkin, pallas, vesta};

/// The arkworks curve configurations that this crate has: G1 and G2 of BLS12-377, BLS12-381 and BN254;
/// Grumpkin; Pallas; and Vesta.
pub trait Supported: SWCurveConfig + sealed::Sealed {}

pub(crate) mod sealed {
    pub trait Sealed {
        type Group: crate::curve::Group<Curve: crate::codec::Formats>;
    }
}

macro_rules! support {
    ($($config:ty => $group:ty,)*) => {$(
        impl Supported for $config {}
        impl sealed::Sealed for $config {
            type Group = $group;
        }
    )*};
}

support! {
    ark_bls12_377::g1::Config => bls12_377::G1,
    ark_bls12_377::g2::Config => bls12_377::G2,
    ark_bls12_381::g1::Config => bls12_381::G1,
    ark_bls12_381::g2::Config => bls12_381::G2,
    ark_bn254::g1::Config => bn254::G1,
    ark_bn254::g2::Config => bn254::G2,
    ark_grumpkin::GrumpkinConfig => grumpkin::G1,
    ark_pallas::PallasConfig => pallas::G1,
    ark_vesta::VestaConfig => vesta::G1,
}
