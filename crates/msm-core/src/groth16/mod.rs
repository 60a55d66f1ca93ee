//! The arithmetic of a Groth16 proof, other than its MSMs.

mod batch;
mod matrices;
mod multiply;
mod proof;
mod quotient;
mod verify;

pub use matrices::{BadCoefficient, COEFFICIENT_BYTES, Coefficients, Products};
pub use proof::Proof;
pub use quotient::{Quotient, Terms};
pub use verify::{BadKey, Claim, KeyPoint, Verdict, VerifyingKey};
