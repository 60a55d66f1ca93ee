//! Proofs, against ark-groth16's from the same randomness.

use ark_bn254::{Bn254, Fr};
use ark_ff::{One, PrimeField, Zero};
use ark_groth16::r1cs_to_qap::{LibsnarkReduction, R1CSToQAP};
use ark_groth16::{Groth16, prepare_verifying_key};
use ark_poly::EvaluationDomain;
use ark_std::test_rng;

use crate::adapter::groth16::{ProofError, Prover, Reduction};
use crate::version::{
    ConstraintSynthesizer, ConstraintSystemRef, LinearCombination, Matrices, Result, Variable,
};
use crate::version::{a_and_b, enforce};

/// Starts from the public input 3, and takes x to x (x + 5) a number of times.
#[derive(Clone, Copy)]
struct Chain {
    steps: usize,
    wrong_step: Option<usize>,
}

const CHAIN: Chain = Chain { steps: 17, wrong_step: None };

impl ConstraintSynthesizer<Fr> for Chain {
    fn generate_constraints(self, system: ConstraintSystemRef<Fr>) -> Result<()> {
        let (mut value, five) = (Fr::from(3), Fr::from(5));
        let mut x = system.new_input_variable(|| Ok(value))?;
        for step in 0..self.steps {
            value = value * (value + five) + Fr::from(self.wrong_step == Some(step));
            let next = system.new_witness_variable(|| Ok(value))?;
            enforce(&system, [x.into(), LinearCombination::from(x) + (five, Variable::One), next.into()])?;
            x = next;
        }
        Ok(())
    }
}

/// circom's reduction, on ark-poly: H is in the Lagrange basis of the odd powers of a root of order 2n.
struct CircomReduction;

impl R1CSToQAP for CircomReduction {
    fn instance_map_with_evaluation<F: PrimeField, D: EvaluationDomain<F>>(
        system: ConstraintSystemRef<F>,
        t: &F,
    ) -> Result<(Vec<F>, Vec<F>, Vec<F>, F, usize, usize)> {
        LibsnarkReduction::instance_map_with_evaluation::<F, D>(system, t)
    }

    fn witness_map_from_matrices<F: PrimeField, D: EvaluationDomain<F>>(
        matrices: &Matrices<F>,
        inputs: usize,
        constraints: usize,
        assignment: &[F],
    ) -> Result<Vec<F>> {
        let value =
            |row: &Vec<(F, usize)>| row.iter().map(|&(factor, index)| factor * assignment[index]).sum();
        let [mut a, b]: [Vec<F>; 2] = a_and_b(matrices).map(|rows| rows.iter().map(value).collect());
        a.extend(&assignment[..inputs]);
        let c = a.iter().zip(&b).map(|(a, b)| *a * b).collect();
        let domain = D::new(constraints + inputs).unwrap();
        let doubled = D::new(2 * domain.size()).unwrap();
        let [a, b, c] = [a, b, c].map(|values| doubled.fft(&domain.ifft(&values)));
        Ok((1..doubled.size()).step_by(2).map(|i| a[i] * b[i] - c[i]).collect())
    }

    fn h_query_scalars<F: PrimeField, D: EvaluationDomain<F>>(
        max_power: usize,
        t: F,
        _: F,
        delta_inverse: F,
    ) -> Result<Vec<F>> {
        let basis = D::new(2 * (max_power + 1)).unwrap().evaluate_all_lagrange_coefficients(t);
        Ok(basis.iter().skip(1).step_by(2).map(|value| *value * delta_inverse).collect())
    }
}

fn check_proofs<Qap: R1CSToQAP>(reduction: Reduction, other: Reduction) {
    let key =
        Groth16::<Bn254, Qap>::generate_random_parameters_with_reduction(CHAIN, &mut test_rng()).unwrap();
    let prover = Prover::new(&key, reduction).unwrap();

    let proof = prover.prove(CHAIN, &mut test_rng()).unwrap();
    assert_eq!(
        proof,
        Groth16::<_, Qap>::create_random_proof_with_reduction(CHAIN, &key, &mut test_rng()).unwrap()
    );
    assert!(
        Groth16::<_, Qap>::verify_proof(&prepare_verifying_key(&key.vk), &proof, &[Fr::from(3)]).unwrap()
    );
    let (zero, one) = (Fr::zero(), Fr::one());
    assert_eq!(
        prover.prove_with(CHAIN, zero, one).unwrap(),
        Groth16::<_, Qap>::create_proof_with_reduction(CHAIN, &key, zero, one).unwrap()
    );

    let refusal = |circuit| prover.prove_with(circuit, one, one).unwrap_err();
    assert_eq!(refusal(Chain { wrong_step: Some(4), ..CHAIN }), ProofError::Unsatisfied { constraint: 4 });
    assert!(matches!(refusal(Chain { steps: 18, ..CHAIN }), ProofError::Mismatch(_)));
    assert!(matches!(Prover::new(&key, other), Err(ProofError::Mismatch(_))));
}

#[unsafe(no_mangle)]
extern "C" fn proofs_are_upstreams_with_its_reduction() {
    check_proofs::<LibsnarkReduction>(Reduction::Libsnark, Reduction::Circom);
}

#[unsafe(no_mangle)]
extern "C" fn proofs_are_upstreams_with_circoms_reduction() {
    check_proofs::<CircomReduction>(Reduction::Circom, Reduction::Libsnark);
}
