//! The constraint system of ark-relations 0.6.

use super::ark_ff::Field;
pub use super::ark_relations::gr1cs::*;

pub const PROVING: SynthesisMode =
    SynthesisMode::Prove { construct_matrices: true, generate_lc_assignments: false };

/// A, B and C, and the instance and the witness.
pub type Parts<'a, F> = ([Matrix<F>; 3], [&'a [F]; 2]);

/// `None` if there are constraints of another predicate, which a proof would leave out.
pub fn parts<F: Field>(system: &ConstraintSystem<F>) -> Option<Parts<'_, F>> {
    let matrices: [Matrix<F>; 3] =
        system.to_matrices().ok()?.remove(R1CS_PREDICATE_LABEL)?.try_into().ok()?;
    let assignment = [system.instance_assignment().ok()?, system.witness_assignment().ok()?];
    (matrices[0].len() == system.num_constraints()).then_some((matrices, assignment))
}
