//! The steps of a Groth16 proof other than its MSMs, and its verification.

mod prove;
mod verify;

pub use prove::describe_quotient;

type VerifyingKey = msm_core::groth16::VerifyingKey<crate::Spec>;
