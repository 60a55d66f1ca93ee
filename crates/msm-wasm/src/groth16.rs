//! The steps of a Groth16 proof other than its MSMs. Points are in the format "bigint".

use js_sys::Uint8Array;
use msm_core::codec::{Decoder, Format};
use msm_core::curve::{Affine, Curve, Group};
use msm_core::field::{Field, LANES};
use msm_core::groth16::{BadCoefficient, Coefficients, Products, Proof, Quotient, Terms, VerifyingKey};
use msm_core::ntt::{Words, as_bytes_mut};
use msm_core::runtime::Buffer;
use msm_core::scalars::ScalarFormat;
use wasm_bindgen::prelude::*;

use crate::command::{no_bytes, runtime, start};
use crate::failure::Failure;
use crate::js::object;
use crate::msm::sum;
use crate::ntt::{Scalar, check_words, constant, copy_words};
use crate::values::{copy_in, parse};
use crate::{HAS_PROVER, ProverSpec, host, objects};

type G1 = <ProverSpec as Curve>::G1;
type G2 = <ProverSpec as Curve>::G2;

/// Each export starts with this, so that a curve without a prover carries none of its code.
#[inline(always)]
fn require_prover() -> Result<(), Failure> {
    if HAS_PROVER { Ok(()) } else { Err(Failure::new("UNSUPPORTED", "this curve has no prover")) }
}

/// For aligning a buffer within a gap, and for the small allocations that may get there first.
const SPARE_BYTES: usize = 16 << 10;

/// A witness, and the matrices' products with it so far.
struct Assignment {
    products: Products,
    witness: Buffer<Words>,
}

/// Keeps some records of a key's coefficients as `id`.
#[wasm_bindgen(js_name = readCoefficients)]
pub fn read_coefficients(id: u32, records: &Uint8Array, rows: usize, signals: usize) -> Result<(), Failure> {
    require_prover()?;
    let memory = &runtime().memory;
    let records = copy_in(memory, records)?;
    let coefficients = Coefficients::<Scalar>::parse(memory, records.as_chunks().0, rows, signals)?;
    let refuse =
        |BadCoefficient { index, cause }| Failure(object! { code: "BAD_FILE", message: cause, index: index });
    objects::insert(id, coefficients.map_err(refuse)?);
    Ok(())
}

/// Keeps a little-endian witness as `id`, with products of zero. If this finds memory, `terms` of the quotient will.
#[wasm_bindgen(js_name = startAssignment)]
pub fn start_assignment(id: u32, witness: &Uint8Array, rows: usize, terms: &str) -> Result<(), Failure> {
    require_prover()?;
    let polynomials = parse(&Terms::NAMES, terms)?.polynomials();
    let products = Products::zeroed(&runtime().memory, rows)?;
    // The polynomials take the witness's place, which would otherwise be left as a gap too small for them.
    let row_bytes = polynomials * size_of::<<Scalar as Field>::Lanes>() / LANES;
    let mut witness = copy_words(witness, rows.saturating_mul(row_bytes).saturating_add(SPARE_BYTES))?;
    start(async move {
        check_words(&mut witness, ScalarFormat::LittleEndian, false).await?;
        objects::insert(id, Assignment { products, witness });
        no_bytes()
    });
    Ok(())
}

/// Adds the products with some `coefficients` to the assignment `id`.
#[wasm_bindgen(js_name = startProducts)]
pub fn start_products(id: u32, coefficients: u32) -> Result<(), Failure> {
    require_prover()?;
    let coefficients = objects::get::<Coefficients<Scalar>>(coefficients)?;
    let mut assignment = objects::take::<Assignment>(id)?;
    start(async move {
        assignment.products.accumulate(runtime(), &coefficients, &assignment.witness).await?;
        objects::insert(id, assignment);
        no_bytes()
    });
    Ok(())
}

/// Uses up the assignment `id`. The result is `terms` of the quotient's scalars, little-endian, unless they are
/// to `stay` as `id`.
#[wasm_bindgen(js_name = startQuotient)]
pub fn start_quotient(id: u32, shift: &Uint8Array, terms: &str, stay: bool) -> Result<(), Failure> {
    require_prover()?;
    let (shift, terms) = (constant(shift), parse(&Terms::NAMES, terms)?);
    let Assignment { products, witness } = objects::take(id)?;
    start(async move {
        drop(witness);
        let mut quotient = Quotient::compute(runtime(), products, shift, terms).await?;
        if !stay {
            return Ok(as_bytes_mut(quotient.scalars())[..].into());
        }
        objects::insert(id, quotient);
        no_bytes()
    });
    Ok(())
}

/// Some scalars of a quotient that has stayed.
#[wasm_bindgen(js_name = readQuotient)]
pub fn read_quotient(id: u32, start: usize, end: usize) -> Result<Uint8Array, Failure> {
    require_prover()?;
    let mut quotient = objects::take::<Quotient>(id)?;
    let bytes = as_bytes_mut(&mut quotient.scalars()[start..end])[..].into();
    objects::insert(id, quotient);
    Ok(bytes)
}

/// The sum of a few points that reveal the witness.
fn secret_sum<G: Group>(records: &Uint8Array) -> Result<Affine<G::Field>, Failure> {
    let mut copy = runtime().memory.reserve_secret(records.length() as usize)?.filled(0);
    records.copy_to(&mut copy);
    Ok(sum::<G>(&copy).to_affine())
}

/// A, B and C, blinded, one after another. Each comes as points to be summed.
#[wasm_bindgen(js_name = blindProof)]
pub fn blind_proof(
    a: &Uint8Array,
    b: &Uint8Array,
    c: &Uint8Array,
    delta: &Uint8Array,
) -> Result<Vec<u8>, Failure> {
    require_prover()?;
    let seed = host::seed().ok_or_else(|| {
        Failure::new("UNSUPPORTED", "a proof is blinded with crypto.getRandomValues, which is missing here")
    })?;
    let proof =
        Proof::<ProverSpec> { a: secret_sum::<G1>(a)?, b: secret_sum::<G2>(b)?, c: secret_sum::<G1>(c)? };
    let Proof { a, b, c } = proof.blinded(&secret_sum::<G2>(delta)?, seed).ok_or_else(|| {
        Failure::new("BAD_WITNESS", "this key and witness give a proof whose point A cannot be blinded")
    })?;
    let format = &Format::BIGINT;
    Ok([format.encode_one::<G1>(&a), format.encode_one::<G2>(&b), format.encode_one::<G1>(&c)].concat())
}

/// `g1` is alpha, the public signals' sum, A and C. `g2` is beta, gamma, delta and B.
#[wasm_bindgen(js_name = verifyProof)]
pub fn verify_proof(g1: &[u8], g2: &[u8]) -> Result<bool, Failure> {
    use msm_core::groth16::{Claim, Verdict};

    fn point<G: Group>(record: &[u8]) -> Option<Affine<G::Field>> {
        let (points, bad) = Decoder::<G>::new(&Format::BIGINT, true).decode(0..1, |_| record);
        bad.is_none().then(|| points[0].to_points()[0])
    }

    require_prover()?;
    let ((key_g1, a_and_c), (key_g2, b)) = (g1.split_at(g1.len() / 2), g2.split_at(g2.len() / LANES * 3));
    let (a, c) = a_and_c.split_at(a_and_c.len() / 2);
    runtime().block_on(async {
        // So few points are tested one by one, and need no seed.
        let key = VerifyingKey::<ProverSpec>::new(runtime(), key_g1, key_g2, &Format::BIGINT, [0; 32])
            .await?
            .map_err(|_| {
                Failure::new("BAD_FILE", "the verification key has a point that is not in its group")
            })?;
        let (Some(a), Some(b), Some(c)) = (point::<G1>(a), point::<G2>(b), point::<G1>(c)) else {
            return Ok(false);
        };
        Ok(key.verify(runtime(), &Claim { proof: &Proof { a, b, c }, signals: &[] }).await? == Verdict::Valid)
    })
}
