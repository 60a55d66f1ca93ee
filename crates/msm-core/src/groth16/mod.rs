//! Groth's proofs ("On the Size of Pairing-based Non-interactive Arguments"), with snarkjs's keys.
//!
//! With w the witness, and A, B, C and H the key's lists of points:
//!
//! 1. The key's matrices give the vectors A w and B w ([`read_coefficients`]).
//! 2. From those comes the quotient h ([`quotient`]).
//! 3. Four MSMs give <A, w>, <B, w>, <C, w> and <H, h>.
//! 4. They make a proof, which is blinded ([`VerifyingKey::finish`]).
//! 5. A product of pairings checks it ([`VerifyingKey::verify`]).
//!
//! The host only decides when and where each step runs, since a key may still be arriving, or not fit in memory.

mod batch;
mod coefficients;
mod multiply;
mod proof;
mod quotient;
mod verify;

pub use coefficients::{BadCoefficient, COEFFICIENT_BYTES, read_coefficients};
pub use proof::{Proof, Sums};
pub use quotient::{Terms, quotient, snarkjs_coset};
pub use verify::{BadKey, Claim, KeyPoint, Verdict, VerifyingKey};
