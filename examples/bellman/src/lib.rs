//! A Groth16 proof on BLS12-381, in wasm. This is an ordinary bellman prover, which knows nothing of `msm-core`:
//! `node examples/adopt.mjs bellman` builds it as it is, and with `msm-core.patch` applied to `bellman`.
//!
//! The generator has a fixed seed, so that the two builds' proofs can be compared. A real prover needs a secret one.

use std::sync::{Mutex, OnceLock};

use bellman::{Circuit, ConstraintSystem, SynthesisError};
use bls12_381::{Bls12, Scalar};
use groth16::{Parameters, Proof, create_random_proof, prepare_verifying_key, verify_proof};
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::SeedableRng;

const SECRET: u64 = 3;

/// Squares the secret so many times. The last square is public.
struct Squarings(usize);

impl Circuit<Scalar> for Squarings {
    fn synthesize<S: ConstraintSystem<Scalar>>(self, system: &mut S) -> Result<(), SynthesisError> {
        let mut value = Scalar::from(SECRET);
        let mut x = system.alloc(|| "secret", || Ok(value))?;
        for left in (0..self.0).rev() {
            value = value.square();
            let square = match left {
                0 => system.alloc_input(|| "output", || Ok(value))?,
                _ => system.alloc(|| "square", || Ok(value))?,
            };
            system.enforce(|| "squaring", |a| a + x, |b| b + x, |c| c + square);
            x = square;
        }
        Ok(())
    }
}

static KEY: OnceLock<Parameters<Bls12>> = OnceLock::new();
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Resizes the buffer through which the key and proofs pass, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Reads the key from the buffer. It has a private variable for each squaring.
#[unsafe(no_mangle)]
pub extern "C" fn prepare() {
    KEY.get_or_init(|| Parameters::read(&BUFFER.lock().unwrap()[..], false).unwrap());
}

/// Leaves a proof in the buffer, and gives its length.
#[unsafe(no_mangle)]
pub extern "C" fn prove() -> usize {
    let (key, mut buffer) = (KEY.get().expect("prepare comes first"), BUFFER.lock().unwrap());
    let proof = create_random_proof(Squarings(key.l.len()), key, &mut ChaCha20Rng::seed_from_u64(1)).unwrap();
    buffer.clear();
    proof.write(&mut *buffer).unwrap();
    buffer.len()
}

/// Whether the buffer holds a valid proof.
#[unsafe(no_mangle)]
pub extern "C" fn verify() -> bool {
    let key = KEY.get().expect("prepare comes first");
    let output = (0..key.l.len()).fold(Scalar::from(SECRET), |value, _| value.square());
    Proof::read(&BUFFER.lock().unwrap()[..])
        .is_ok_and(|proof| verify_proof(&prepare_verifying_key(&key.vk), &proof, &[output]).is_ok())
}
