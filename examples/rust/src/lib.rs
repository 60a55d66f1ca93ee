//! A Rust prover's commitment in wasm, with arkworks' MSM and with `msm-core`'s.
//!
//! Build it with `cargo build --release --target wasm32-unknown-unknown`.

use std::sync::Mutex;

use ark_bls12_377::{Fr, G1Affine, G1Projective, g1};
use ark_ec::{CurveGroup, PrimeGroup, VariableBaseMSM, scalar_mul::ScalarMul};
use ark_ff::{Field, PrimeField};
use msm_core::arkworks::PreparedBases;

struct Prover {
    setup: Vec<G1Affine>,
    prepared: PreparedBases<g1::Config>,
    coefficients: Vec<Fr>,
}

static PROVER: Mutex<Option<Prover>> = Mutex::new(None);

/// Makes an insecure KZG setup of `length` powers, and a polynomial to commit to.
#[unsafe(no_mangle)]
pub extern "C" fn prepare(length: usize) {
    let powers = |seed: u64| -> Vec<Fr> {
        let base = Fr::from(seed).inverse().expect("the seed is not zero");
        std::iter::successors(Some(base), |power| Some(*power * base)).take(length).collect()
    };
    let setup = G1Projective::generator().batch_mul(&powers(1_000_003));
    let prepared = PreparedBases::new(&setup).expect("the setup fits in memory");
    *PROVER.lock().unwrap() = Some(Prover { setup, prepared, coefficients: powers(999_983) });
}

/// 32 bits of the commitment, by arkworks.
#[unsafe(no_mangle)]
pub extern "C" fn msm_with_arkworks() -> u32 {
    commit(|prover| G1Projective::msm(&prover.setup, &prover.coefficients).expect("the lengths agree"))
}

/// The same bits, by `msm-core`.
#[unsafe(no_mangle)]
pub extern "C" fn msm_with_msm_core() -> u32 {
    commit(|prover| prover.prepared.msm(&prover.coefficients).expect("the lengths agree"))
}

fn commit(msm: impl Fn(&Prover) -> G1Projective) -> u32 {
    let commitment = msm(PROVER.lock().unwrap().as_ref().expect("prepare comes first")).into_affine();
    (commitment.x + commitment.y).into_bigint().0[0] as u32
}
