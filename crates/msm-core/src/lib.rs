//! Multi-scalar multiplication (MSM) for provers that run as WebAssembly.
//!
//! Rust provers use the module for their library of curves, behind the feature of that name, or else
//! [`seam`]. The hidden modules serve the `msm-wasm` npm package, and can change in any release.

#[cfg(any(feature = "_ark", feature = "_ff"))]
mod adapters;
#[cfg(feature = "arkworks")]
pub mod arkworks;
mod error;
pub mod seam;

#[doc(hidden)]
pub mod bases;
#[doc(hidden)]
pub mod buckets;
#[doc(hidden)]
pub mod codec;
#[doc(hidden)]
pub mod curve;
#[doc(hidden)]
pub mod curves;
#[doc(hidden)]
pub mod field;
#[doc(hidden)]
pub mod groth16;
#[doc(hidden)]
pub mod instances;
#[doc(hidden)]
pub mod msm;
#[doc(hidden)]
pub mod ntt;
#[doc(hidden)]
pub mod pairing;
#[doc(hidden)]
pub mod plan;
#[doc(hidden)]
pub mod pointwise;
#[doc(hidden)]
pub mod runtime;
#[doc(hidden)]
pub mod scalars;
#[doc(hidden)]
pub mod storage;
#[doc(hidden)]
pub mod vectors;

#[cfg(feature = "_ark")]
pub use adapters::ark::*;
#[cfg(feature = "_ff")]
pub use adapters::ff::*;
pub use error::{Error, Fault};

#[cfg(all(test, feature = "arkworks"))]
mod tests;
