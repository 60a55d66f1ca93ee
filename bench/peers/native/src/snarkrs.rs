//! snarkrs' Groth16 prover on the CPU, with the key prepared. Like ours, it verifies each proof.

use snarkrs_lib::groth16::json::{proof_to_string, public_to_string};
use snarkrs_lib::groth16::{prove::prove_unchecked, verify::verify_unchecked};
use snarkrs_lib::{Backend, CpuBackend, ProvingKey, StageTimings, Witness, rand};

/// The work goes from a `.wtns` file to the JSON of what snarkjs's `prove` returns.
pub fn load(threads: usize, zkey: Vec<u8>) -> crate::Work {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().expect("the only pool");
    // The checked calls refuse a key without a contribution, as those made for benchmarks are.
    let key = ProvingKey::from_bytes_unchecked(zkey).expect("a BN254 key");
    let circuit = CpuBackend::new().prepare(key).expect("a key that can be prepared");
    Box::new(move |file| {
        let Witness(witness) = Witness::from_bytes(file.to_vec()).expect("a witness");
        let (random, timings) = (&mut rand::thread_rng(), &mut StageTimings::default());
        let proof = prove_unchecked(circuit.as_ref(), &witness, random, timings).expect("a proof");
        let public = &witness[1..=circuit.n_public()];
        verify_unchecked(&circuit.key().vk, public, &proof).expect("a proof that verifies");
        let (proof, public) = (proof_to_string(&proof), public_to_string(public));
        format!(r#"{{"proof":{proof},"publicSignals":{public}}}"#).into_bytes()
    })
}
