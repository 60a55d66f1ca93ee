//! The constraint system of ark-relations 0.4 and 0.5.

use super::ark_ff::Field;
pub use super::ark_relations::r1cs::*;

pub const PROVING: SynthesisMode = SynthesisMode::Prove { construct_matrices: true };

/// A, B and C, and the instance and the witness.
pub type Parts<'a, F> = ([Matrix<F>; 3], [&'a [F]; 2]);

pub fn parts<F: Field>(system: &ConstraintSystem<F>) -> Option<Parts<'_, F>> {
    let ConstraintMatrices { a, b, c, .. } = system.to_matrices()?;
    Some(([a, b, c], [&system.instance_assignment, &system.witness_assignment]))
}
