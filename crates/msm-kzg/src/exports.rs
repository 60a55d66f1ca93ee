//! The module's exports. They take bytes and give bytes, as js/worker/plain.ts describes, so that a worker needs
//! no glue for them. The wrapper has checked every length.

use std::cell::RefCell;

use msm_core::curve::Group;
use msm_core::curves::bls12_381::{G1, G2};
use msm_core::field::{Field, known_answers_hold, multiply_by_lane};
use msm_core::runtime::Buffer;

use crate::blobs::{self, kzg_to_versioned_hash};
use crate::cells::{self, compute_cell_proofs, recover_polynomialcoeff};
use crate::ceremony::checked_powers;
use crate::field::{Fr, hash, read_each};
use crate::polynomial::{Polynomial, blob_to_polynomial};
use crate::refusal::{Item, Outcome, Refusal};
use crate::runtime::{list, runtime};
use crate::setup::Setup;

type Bytes = Buffer<u8>;

/// Where the last answer lies.
#[repr(C)]
#[derive(Default)]
struct Answer {
    address: usize,
    len: usize,
    is_refusal: usize,
}

#[derive(Default)]
struct State {
    setup: Option<Setup>,
    arguments: Vec<Outcome<Bytes>>,
    outcome: Option<Result<Bytes, String>>,
    answer: Answer,
}

thread_local! {
    static STATE: RefCell<State> = RefCell::default();
}

/// The first call. Gives whether this build's kernels compute rightly here. For `by_lane`, see [`multiply_by_lane`].
#[unsafe(no_mangle)]
extern "C" fn start(max_memory: f64, by_lane: bool) -> bool {
    multiply_by_lane(by_lane);
    crate::runtime::start(max_memory as u64);
    known_answers_hold(&G1::GENERATOR.x)
        && known_answers_hold(&G2::GENERATOR.x)
        && known_answers_hold(&Fr::ONE)
}

/// Room for the next argument. Without any it is null, and the call will be refused.
#[unsafe(no_mangle)]
extern "C" fn argument(len: usize) -> *mut u8 {
    STATE.with_borrow_mut(|state| {
        let mut bytes = list(len, 0).map_err(Refusal::from);
        let address = bytes.as_mut().map_or(std::ptr::null_mut(), |bytes| bytes.as_mut_ptr());
        state.outcome = None;
        state.arguments.push(bytes);
        address
    })
}

#[inline(never)]
fn answer(function: fn(&mut Option<Setup>, &[Bytes]) -> Outcome<Bytes>) -> *const Answer {
    STATE.with_borrow_mut(|state| {
        let arguments: Outcome<Vec<_>> = state.arguments.drain(..).collect();
        let outcome = arguments.and_then(|arguments| function(&mut state.setup, &arguments));
        runtime().take_trace();
        let (bytes, is_refusal) = match state.outcome.insert(outcome.map_err(|refusal| refusal.to_json())) {
            Ok(bytes) => (&bytes[..], 0),
            Err(json) => (json.as_bytes(), 1),
        };
        state.answer = Answer { address: bytes.as_ptr().expose_provenance(), len: bytes.len(), is_refusal };
        &raw const state.answer
    })
}

macro_rules! exports {
    ($($name:ident($setup:pat $(, $argument:ident)*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $name() -> *const Answer {
            answer(|$setup, arguments| {
                let [$($argument),*] = arguments else { unreachable!("the wrapper passes each argument") };
                $body
            })
        }
    )*};
}

exports! {
    sha256(_, bytes) {
        join(&[&hash(&[bytes])])
    }
    prepare_setup(_, lagrange, monomial, g2) {
        Setup::encode(&checked_powers(items(lagrange), items(monomial), items(g2))?, items(g2))
    }
    load_setup(setup, prepared) {
        *setup = Some(Setup::decode(prepared)?);
        join(&[])
    }
    check_blob(_, blob) {
        read_each(blob, Item("blob", 0), |_, _| ())?;
        join(&[])
    }
    blob_to_kzg_commitment(setup, blob) {
        join(&[&blobs::blob_to_kzg_commitment(loaded(setup), item(blob))?])
    }
    compute_kzg_proof(setup, blob, z) {
        let (proof, y) = blobs::compute_kzg_proof(loaded(setup), item(blob), item(z))?;
        join(&[&proof, &y])
    }
    compute_blob_kzg_proof(setup, blob, commitment) {
        join(&[&blobs::compute_blob_kzg_proof(loaded(setup), item(blob), item(commitment))?])
    }
    verify_kzg_proof_batch(setup, commitments, zs, ys, proofs) {
        let (commitments, proofs) = (items(commitments), items(proofs));
        verdict(blobs::verify_kzg_proof_batch(loaded(setup), commitments, items(zs), items(ys), proofs)?)
    }
    verify_blob_kzg_proof_batch(setup, blobs, commitments, proofs) {
        let (commitments, proofs) = (items(commitments), items(proofs));
        verdict(blobs::verify_blob_kzg_proof_batch(loaded(setup), items(blobs), commitments, proofs)?)
    }
    compute_cells(_, blob) {
        cells::compute_cells(&blob_to_polynomial(item(blob), 0)?)
    }
    compute_cells_and_kzg_proofs(setup, blob) {
        cells_and_proofs(loaded(setup), &blob_to_polynomial(item(blob), 0)?)
    }
    recover_cells_and_kzg_proofs(setup, indices, cells) {
        cells_and_proofs(loaded(setup), &recover_polynomialcoeff(indices, items(cells))?)
    }
    verify_cell_kzg_proof_batch(setup, commitments, indices, cells, proofs) {
        let (commitments, proofs) = (items(commitments), items(proofs));
        verdict(cells::verify_cell_kzg_proof_batch(loaded(setup), commitments, indices, items(cells), proofs)?)
    }
    versioned_hash(_, commitment) {
        join(&[&kzg_to_versioned_hash(item(commitment))])
    }
}

fn loaded(setup: &mut Option<Setup>) -> &mut Setup {
    setup.as_mut().expect("load_setup comes first")
}

fn item<const N: usize>(bytes: &[u8]) -> &[u8; N] {
    &items(bytes)[0]
}

fn items<const N: usize>(bytes: &[u8]) -> &[[u8; N]] {
    bytes.as_chunks().0
}

#[inline(never)]
fn join(parts: &[&[u8]]) -> Outcome<Bytes> {
    let mut bytes = list(parts.iter().map(|part| part.len()).sum(), 0)?;
    let mut rest = &mut bytes[..];
    for part in parts {
        rest.split_off_mut(..part.len()).expect("the lengths add up").copy_from_slice(part);
    }
    Ok(bytes)
}

fn verdict(holds: bool) -> Outcome<Bytes> {
    join(&[&[holds.into()]])
}

fn cells_and_proofs(setup: &mut Setup, polynomial: &Polynomial) -> Outcome<Bytes> {
    let proofs = compute_cell_proofs(setup, polynomial)?;
    join(&[&cells::compute_cells(polynomial)?, proofs.as_flattened()])
}
