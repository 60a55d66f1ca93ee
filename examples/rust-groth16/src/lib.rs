//! An ark-groth16 proof in wasm, by ark-groth16's own prover and by `msm-core`'s.
//!
//! Build it with `cargo build --release --target wasm32-unknown-unknown`. The generator is arkworks' fixed one for
//! tests, so that the two proofs can be compared. A real prover needs a secure one.

use std::sync::Mutex;

use ark_bls12_377::{Bls12_377, Fr};
use ark_ff::Field;
use ark_groth16::{Groth16, Proof, ProvingKey};
use ark_relations::gr1cs::{ConstraintSynthesizer, ConstraintSystemRef, Result};
use ark_serialize::CanonicalSerialize;
use ark_std::test_rng;
use msm_core::arkworks_06::groth16::{Prover, Reduction};

/// Squares a secret so many times.
#[derive(Clone, Copy)]
struct Squarings(usize);

impl ConstraintSynthesizer<Fr> for Squarings {
    fn generate_constraints(self, system: ConstraintSystemRef<Fr>) -> Result<()> {
        let mut value = Fr::from(3);
        let mut x = system.new_witness_variable(|| Ok(value))?;
        for left in (0..self.0).rev() {
            value.square_in_place();
            let square = match left {
                0 => system.new_input_variable(|| Ok(value))?,
                _ => system.new_witness_variable(|| Ok(value))?,
            };
            system.enforce_r1cs_constraint(|| x.into(), || x.into(), || square.into())?;
            x = square;
        }
        Ok(())
    }
}

struct Setup {
    circuit: Squarings,
    key: ProvingKey<Bls12_377>,
    prover: Prover<Bls12_377>,
}

static SETUP: Mutex<Option<Setup>> = Mutex::new(None);
/// The last proof, compressed.
static PROOF: Mutex<[u8; 192]> = Mutex::new([0; 192]);

/// Makes a key for a circuit that fills `domain`: the constant one and the output each take a row.
#[unsafe(no_mangle)]
pub extern "C" fn prepare(domain: usize) {
    let circuit = Squarings(domain - 2);
    let key = Groth16::<_>::generate_random_parameters_with_reduction(circuit, &mut test_rng()).unwrap();
    let prover = Prover::new(&key, Reduction::Libsnark).unwrap();
    *SETUP.lock().unwrap() = Some(Setup { circuit, key, prover });
}

/// The address of a proof by ark-groth16.
#[unsafe(no_mangle)]
pub extern "C" fn prove_with_arkworks() -> *const u8 {
    prove(|setup| {
        Groth16::<_>::create_random_proof_with_reduction(setup.circuit, &setup.key, &mut test_rng()).unwrap()
    })
}

/// The address of the same proof, by `msm-core`.
#[unsafe(no_mangle)]
pub extern "C" fn prove_with_msm_core() -> *const u8 {
    prove(|setup| setup.prover.prove(setup.circuit, &mut test_rng()).unwrap())
}

fn prove(prover: impl Fn(&Setup) -> Proof<Bls12_377>) -> *const u8 {
    let mut bytes = PROOF.lock().unwrap();
    let proof = prover(SETUP.lock().unwrap().as_ref().expect("prepare comes first"));
    proof.serialize_compressed(&mut bytes[..]).expect("it has this size");
    bytes.as_ptr()
}
