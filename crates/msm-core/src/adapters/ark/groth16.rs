//! A prover for ark-groth16's keys and circuits. With the same randomness it gives the same proof.

use std::fmt;

use rand::Rng;

use super::ark_ec::CurveGroup;
use super::ark_ec::pairing::Pairing;
use super::ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use super::ark_ff::{Field, PrimeField, UniformRand};
use super::ark_groth16::{Proof, ProvingKey};
use super::bytes;
use super::constraints::{self, ConstraintSynthesizer, ConstraintSystem, OptimizationGoal, SynthesisError};
use super::msm::{PreparedBases, sum};
pub use super::qap::Reduction;
use crate::Error;
use crate::adapters::erased::AnyBases;
use crate::runtime::{Buffer, Memory};

/// A matrix of a circuit: for each constraint, its coefficients with the indices of their variables.
pub type Rows<F> = [Vec<(F, usize)>];

/// Why there is no proof.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProofError {
    /// The circuit failed.
    Synthesis(SynthesisError),
    /// The assignment breaks a constraint, so the proof would not verify.
    Unsatisfied {
        /// The first such constraint.
        constraint: usize,
    },
    /// The key, the reduction and the circuit do not belong together, as the text says.
    Mismatch(&'static str),
    /// An MSM or a transform was refused.
    Core(Error),
}

impl From<Error> for ProofError {
    fn from(error: Error) -> Self {
        Self::Core(error)
    }
}

impl fmt::Display for ProofError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Synthesis(error) => error.fmt(f),
            Self::Unsatisfied { constraint } => write!(f, "constraint {constraint} is not satisfied"),
            Self::Mismatch(cause) => f.write_str(cause),
            Self::Core(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ProofError {}

fn require(holds: bool, cause: &'static str) -> Result<(), ProofError> {
    if holds { Ok(()) } else { Err(ProofError::Mismatch(cause)) }
}

/// A proving key, prepared once for many proofs. It keeps nothing of the original, which may be dropped.
pub struct Prover<E: Pairing> {
    reduction: Reduction,
    domain: usize,
    /// The public variables, with the constant one.
    inputs: usize,
    alpha: E::G1Affine,
    beta: (E::G1Affine, E::G2Affine),
    delta: (E::G1Affine, E::G2Affine),
    a: Box<dyn AnyBases>,
    b1: Box<dyn AnyBases>,
    b2: Box<dyn AnyBases>,
    l: Box<dyn AnyBases>,
    h: Box<dyn AnyBases>,
}

impl<E, F, G1, G2> Prover<E>
where
    E: Pairing<ScalarField = F, G1Affine = Affine<G1>, G2Affine = Affine<G2>>,
    F: PrimeField,
    G1: SWCurveConfig<ScalarField = F>,
    G2: SWCurveConfig<ScalarField = F>,
{
    /// Prepares a key that was made with `reduction`.
    ///
    /// # Errors
    /// [`ProofError::Mismatch`] if its sizes show that it was not, and those of [`PreparedBases::new`].
    pub fn new(key: &ProvingKey<E>, reduction: Reduction) -> Result<Self, ProofError> {
        let (inputs, variables) = (key.vk.gamma_abc_g1.len(), key.a_query.len());
        let lengths = [key.b_g1_query.len(), key.b_g2_query.len(), inputs + key.l_query.len()];
        require(lengths == [variables; 3], "the key's queries disagree about the number of variables")?;
        let domain = reduction.domain(key.h_query.len()).ok_or(ProofError::Mismatch(
            "the key's H query does not fit this reduction: Libsnark has 2^k - 1 points, and the others 2^k",
        ))?;
        Ok(Self {
            reduction,
            domain,
            inputs,
            alpha: key.vk.alpha_g1,
            beta: (key.beta_g1, key.vk.beta_g2),
            delta: (key.delta_g1, key.vk.delta_g2),
            a: PreparedBases::new(&key.a_query)?.0,
            b1: PreparedBases::new(&key.b_g1_query)?.0,
            b2: PreparedBases::new(&key.b_g2_query)?.0,
            l: PreparedBases::new(&key.l_query)?.0,
            h: PreparedBases::new(&key.h_query)?.0,
        })
    }

    /// As `Groth16::prove`, and draws the same two scalars from `rng`.
    ///
    /// # Errors
    /// Any [`ProofError`].
    pub fn prove(
        &self,
        circuit: impl ConstraintSynthesizer<F>,
        rng: &mut impl Rng,
    ) -> Result<Proof<E>, ProofError> {
        let (r, s) = (UniformRand::rand(rng), UniformRand::rand(rng));
        self.prove_with(circuit, r, s)
    }

    /// As `Groth16::create_proof_with_reduction`. The proof hides the witness only if `r` and `s` are random.
    ///
    /// # Errors
    /// Any [`ProofError`].
    pub fn prove_with(
        &self,
        circuit: impl ConstraintSynthesizer<F>,
        r: F,
        s: F,
    ) -> Result<Proof<E>, ProofError> {
        let system = ConstraintSystem::new_ref();
        system.set_optimization_goal(OptimizationGoal::Constraints);
        system.set_mode(constraints::PROVING);
        circuit.generate_constraints(system.clone()).map_err(ProofError::Synthesis)?;
        system.finalize();
        let system = system.borrow().expect("it was made above");
        let ([a, b, c], [instance, witness]) =
            constraints::parts(&system).ok_or(ProofError::Mismatch("the circuit is not plain R1CS"))?;
        require(instance.len() == self.inputs, "the key is for another number of public inputs")?;
        let mut assignment = secret_zeros(instance.len() + witness.len())?;
        assignment.iter_mut().zip(instance.iter().chain(witness)).for_each(|(copy, value)| *copy = *value);
        self.prove_assignment([&a, &b, &c], &assignment, r, s)
    }

    /// As `Groth16::create_proof_with_reduction_and_matrices`. The `assignment` is one, the public inputs and the
    /// witness. C only serves to check it, and may be empty, as it is in a `.zkey` file.
    ///
    /// # Errors
    /// Any [`ProofError`] but `Synthesis`.
    pub fn prove_assignment(
        &self,
        matrices: [&Rows<F>; 3],
        assignment: &[F],
        r: F,
        s: F,
    ) -> Result<Proof<E>, ProofError> {
        require(assignment.len() == self.a.len(), "the key is for another number of variables")?;
        require(assignment.first() == Some(&F::ONE), "the assignment must start with one")?;
        let h = msm::<G1>(&*self.h, self.reduction.quotient(&mut self.evaluate(matrices, assignment)?)?)?;

        let l = msm::<G1>(&*self.l, &assignment[self.inputs..])?;
        let a = msm::<G1>(&*self.a, assignment)? + self.alpha + self.delta.0 * r;
        let b = msm::<G2>(&*self.b2, assignment)? + self.beta.1 + self.delta.1 * s;
        let mut c = a * s + l + h;
        if !r.is_zero() {
            // B in G1 has the further term s delta, which C would take off again.
            c += (msm::<G1>(&*self.b1, assignment)? + self.beta.0) * r;
        }
        Ok(Proof { a: a.into_affine(), b: b.into_affine(), c: c.into_affine() })
    }

    /// The values of a and b on the domain, alternating: a row for each constraint, and then one for each public variable.
    fn evaluate(&self, matrices: [&Rows<F>; 3], assignment: &[F]) -> Result<Buffer<F>, ProofError> {
        let [rows, b_rows, c_rows] = matrices.map(<[_]>::len);
        require(
            b_rows == rows && [0, rows].contains(&c_rows),
            "the matrices differ in their number of rows",
        )?;
        require(
            (rows + self.inputs).next_power_of_two() == self.domain,
            "the key is for another number of constraints, or for another reduction",
        )?;
        let value = |row: &[(F, usize)]| {
            let term = |&(coefficient, variable): &(F, usize)| {
                assignment
                    .get(variable)
                    .map(|&value| if coefficient.is_one() { value } else { value * coefficient })
            };
            row.iter()
                .map(term)
                .sum::<Option<F>>()
                .ok_or(ProofError::Mismatch("a matrix names a variable that the key lacks"))
        };
        let mut values = secret_zeros(2 * self.domain)?;
        let (constraints, inputs) = values.as_chunks_mut::<2>().0.split_at_mut(rows);
        for (row, [a, b]) in constraints.iter_mut().enumerate() {
            (*a, *b) = (value(&matrices[0][row])?, value(&matrices[1][row])?);
            if c_rows > 0 && *a * *b != value(&matrices[2][row])? {
                return Err(ProofError::Unsatisfied { constraint: row });
            }
        }
        inputs.iter_mut().zip(&assignment[..self.inputs]).for_each(|([a, _], input)| *a = *input);
        Ok(values)
    }
}

fn msm<P: SWCurveConfig>(bases: &dyn AnyBases, scalars: &[P::ScalarField]) -> Result<Projective<P>, Error> {
    sum(bases, 0, &mut scalars.iter().map(bytes::of_scalar))
}

fn secret_zeros<F: Field>(len: usize) -> Result<Buffer<F>, Error> {
    Ok(Memory::UNLIMITED.reserve_secret(len)?.filled(F::zero()))
}
