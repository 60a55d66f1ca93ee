//! [`arkworks_06`](crate::arkworks_06), under the feature that also brings arkworks' own crates for the curves.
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

pub use crate::adapters::ark::arkworks_06::*;
