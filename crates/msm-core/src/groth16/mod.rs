//! The arithmetic of a Groth16 proof, other than its MSMs.

mod matrices;
mod proof;
mod quotient;

pub use matrices::{BadCoefficient, COEFFICIENT_BYTES, Coefficients, Products};
pub use proof::{Proof, VerifyingKey};
pub use quotient::{Quotient, Terms};
