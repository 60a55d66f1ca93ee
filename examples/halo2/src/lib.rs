//! The proof of one Orchard action, in wasm. This is an ordinary halo2 prover, which knows nothing of `msm-core`:
//! `node examples/adopt.mjs halo2` builds it as it is, and with `msm-core.patch` applied to `halo2_proofs`.
//!
//! The generator has a fixed seed, so that the two builds' proofs can be compared. A real prover needs a secret one.

use std::sync::{Mutex, OnceLock};

use orchard::builder::{Builder, BundleType, UnauthorizedBundle};
use orchard::bundle::BundleVersion;
use orchard::circuit::{Instance, ProvingKey};
use orchard::keys::{FullViewingKey, Scope, SpendingKey};
use orchard::value::NoteValue;
use orchard::{Anchor, Proof};
use rand_chacha::ChaCha20Rng;
use rand_chacha::rand_core::SeedableRng;

struct Setup {
    key: ProvingKey,
    bundle: UnauthorizedBundle<i64>,
    instance: [Instance; 1],
}

static SETUP: OnceLock<Setup> = OnceLock::new();
static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Resizes the buffer through which proofs pass, and gives its address.
#[unsafe(no_mangle)]
pub extern "C" fn buffer(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().unwrap();
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Makes a bundle that pays one recipient, and the key.
#[unsafe(no_mangle)]
pub extern "C" fn prepare() {
    let owner = FullViewingKey::from(&SpendingKey::from_bytes([1; 32]).unwrap());
    let (version, anchor) = (BundleVersion::orchard_v2(), Anchor::empty_tree());
    let mut builder = Builder::new(BundleType::UNPADDED, version, version.default_flags(), anchor).unwrap();
    let address = owner.address_at(0u32, Scope::External);
    builder.add_output(None, address, NoteValue::from_raw(5000), [0; 512]).unwrap();
    let (bundle, _) = builder.build(ChaCha20Rng::seed_from_u64(0)).unwrap().expect("it has an output");
    let instance = [bundle.actions().first().to_instance(*bundle.flags(), anchor)];
    SETUP.get_or_init(|| Setup { key: ProvingKey::build(bundle.circuit_version()), bundle, instance });
}

/// Leaves a proof in the buffer, and gives its length.
#[unsafe(no_mangle)]
pub extern "C" fn prove() -> usize {
    let Setup { key, bundle, instance } = SETUP.get().expect("prepare comes first");
    let proof = bundle.authorization().create_proof(key, instance, ChaCha20Rng::seed_from_u64(1)).unwrap();
    *BUFFER.lock().unwrap() = proof.as_ref().to_vec();
    proof.as_ref().len()
}

/// Whether the buffer holds a valid proof.
#[unsafe(no_mangle)]
pub extern "C" fn verify() -> bool {
    let Setup { key, instance, .. } = SETUP.get().expect("prepare comes first");
    Proof::new(BUFFER.lock().unwrap().clone()).verify(&key.verifying_key(), instance).is_ok()
}
