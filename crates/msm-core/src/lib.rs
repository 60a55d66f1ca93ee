//! Multi-scalar multiplication (MSM) for provers that run as WebAssembly.
//!
//! Rust provers use the `arkworks` module, behind the feature of that name. The other modules serve the
//! `msm-wasm` npm package, and can change in any release.

#[cfg(feature = "arkworks")]
pub mod arkworks;
mod error;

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

pub use error::{Error, Fault};

#[cfg(all(test, feature = "arkworks"))]
mod tests;
