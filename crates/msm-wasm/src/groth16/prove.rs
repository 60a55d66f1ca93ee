//! The quotient, and the proof from its sums. Points are in the format "bigint".

use js_sys::Uint8Array;
use msm_core::codec::Format;
use msm_core::curve::{Group, Xyzz};
use msm_core::groth16::{self, BadCoefficient, Proof, Sums, Terms};
use msm_core::vectors::SparseMatrix;
use wasm_bindgen::prelude::*;

use super::VerifyingKey;
use crate::command::{no_bytes, runtime, start};
use crate::failure::Failure;
use crate::groups::{G1, G2};
use crate::js::{object, object_of};
use crate::msm::sum;
use crate::values::{copy_in, parse};
use crate::vectors::{Scalar, Vector};
use crate::{host, objects};

/// What each choice of the quotient's terms takes of memory, for each row of the domain.
pub fn describe_quotient() -> JsValue {
    object_of(&Terms::NAMES.map(|(name, terms)| (name, terms.bytes_a_row::<Scalar>().into())))
}

/// Keeps some records of a key's coefficients as the matrix `id`.
#[wasm_bindgen(js_name = readCoefficients)]
pub fn read_coefficients(id: u32, records: &Uint8Array, rows: usize, signals: usize) -> Result<(), Failure> {
    let memory = &runtime().memory;
    let records = copy_in(memory, records)?;
    let matrix = groth16::read_coefficients::<Scalar>(memory, records.as_chunks().0, rows, signals)?;
    let refuse =
        |BadCoefficient { index, cause }| Failure(object! { code: "BAD_FILE", message: cause, index: index });
    objects::insert(id, matrix.map_err(refuse)?);
    Ok(())
}

/// Adds a matrix's product with the witness to the vector `rows_id`.
#[wasm_bindgen(js_name = startProducts)]
pub fn start_products(rows_id: u32, matrix_id: u32, witness_id: u32) -> Result<(), Failure> {
    let (matrix, witness) =
        (objects::get::<SparseMatrix<Scalar>>(matrix_id)?, objects::get::<Vector>(witness_id)?);
    let mut rows = objects::take::<Vector>(rows_id)?;
    start(async move {
        matrix.add_product(runtime(), &witness, &mut rows).await?;
        objects::insert(rows_id, rows);
        no_bytes()
    });
    Ok(())
}

/// Uses up the vector `rows_id`, and makes `terms` of the quotient as the vector `id`.
#[wasm_bindgen(js_name = startQuotient)]
pub fn start_quotient(id: u32, rows_id: u32, terms: &str) -> Result<(), Failure> {
    let (terms, rows) = (parse(&Terms::NAMES, terms)?, objects::take::<Vector>(rows_id)?);
    let coset = groth16::snarkjs_coset(rows.len() / 2).expect("a key with a larger domain was refused");
    start(async move {
        objects::insert(id, groth16::quotient(runtime(), rows, &coset, terms).await?);
        no_bytes()
    });
    Ok(())
}

/// The sum of a few points that reveal the witness.
fn secret_sum<G: Group>(records: &Uint8Array) -> Result<Xyzz<G::Field>, Failure> {
    let mut copy = runtime().memory.reserve_secret(records.length() as usize)?.filled(0);
    records.copy_to(&mut copy);
    Ok(sum::<G>(&copy))
}

/// The proof's A, B and C, one after another. Each MSM comes as points to be summed, and `c` has H's too.
#[wasm_bindgen(js_name = finishProof)]
pub fn finish_proof(key_id: u32, a: &Uint8Array, b: &Uint8Array, c: &Uint8Array) -> Result<Vec<u8>, Failure> {
    let seed = host::seed().ok_or_else(|| {
        Failure::new("UNSUPPORTED", "a proof is blinded with crypto.getRandomValues, which is missing here")
    })?;
    let sums = Sums { a: secret_sum::<G1>(a)?, b: secret_sum::<G2>(b)?, c_and_h: secret_sum::<G1>(c)? };
    let Proof { a, b, c } = objects::get::<VerifyingKey>(key_id)?.finish(&sums, seed).ok_or_else(|| {
        Failure::new("BAD_WITNESS", "this key and witness give a proof whose point A cannot be blinded")
    })?;
    let format = &Format::BIGINT;
    Ok([format.encode_one::<G1>(&a), format.encode_one::<G2>(&b), format.encode_one::<G1>(&c)].concat())
}
