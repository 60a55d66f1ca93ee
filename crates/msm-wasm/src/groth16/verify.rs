//! Verification keys, and their verdicts.

use js_sys::Uint8Array;
use msm_core::Error;
use msm_core::codec::{Decoder, Format};
use msm_core::curve::{Affine, Group};
use msm_core::groth16::{BadKey, Claim, KeyPoint, Proof, Verdict};
use msm_core::runtime::pieces;
use msm_core::scalars::{RawScalars, ScalarFormat};
use wasm_bindgen::prelude::*;

use super::VerifyingKey;
use crate::command::{runtime, start};
use crate::failure::Failure;
use crate::groups::{self, G1, G2};
use crate::values::{copy_in, seed};
use crate::vectors::Scalar;
use crate::{Spec, objects};

/// Prepares the key `id` from alpha and IC, and from beta, gamma and delta. A refusal counts alpha, beta, gamma,
/// delta and then IC. The result is the same points in the format "bigint", and a byte: whether it is forgeable.
#[wasm_bindgen(js_name = startVerifyingKey)]
pub fn start_verifying_key(id: u32, g1: &Uint8Array, g2: &Uint8Array, format: &str) -> Result<(), Failure> {
    let (memory, format, seed) = (&runtime().memory, groups::format::<G1>(format)?, seed()?);
    let (mut g1, mut g2) = (copy_in(memory, g1)?, copy_in(memory, g2)?);
    start(async move {
        let key = VerifyingKey::new(runtime(), &g1, &g2, format, seed).await?.map_err(
            |BadKey { point, fault }| {
                let index = match point {
                    KeyPoint::Alpha => 0,
                    KeyPoint::Beta => 1,
                    KeyPoint::Gamma => 2,
                    KeyPoint::Delta => 3,
                    KeyPoint::Ic(index) => 4 + index,
                };
                Error::BadPoint { index, fault }
            },
        )?;
        rewrite_as_bigint::<G1>(&mut g1, format);
        rewrite_as_bigint::<G2>(&mut g2, format);
        let report = Uint8Array::new_with_length((g1.len() + g2.len() + 1) as u32);
        let mut at = 0;
        for part in [&g1[..], &g2[..], &[key.is_forgeable().into()]] {
            report.subarray(at, at + part.len() as u32).copy_from(part);
            at += part.len() as u32;
        }
        objects::insert(id, key);
        Ok(report)
    });
    Ok(())
}

/// The two formats have records of one size.
fn rewrite_as_bigint<G: Group>(records: &mut [u8], format: &Format) {
    for record in records.chunks_mut(format.size::<G::Field>()) {
        record.copy_from_slice(&Format::BIGINT.encode_one::<G>(&unchecked_point::<G>(record, format)));
    }
}

/// The coordinates are below the modulus.
#[inline(never)]
fn unchecked_point<G: Group>(record: &[u8], format: &Format) -> Affine<G::Field> {
    Decoder::<G>::new(format, false).decode(0..1, |_| record).0[0].to_points()[0]
}

/// Each claim has A, B and C among the `proofs`, in the format "bigint", and its little-endian `signals`. The result
/// has a byte for each: 0 if it holds, 1 if its equation fails, and 2, 3 or 4 if A, B or C is not in its group.
#[wasm_bindgen(js_name = startVerify)]
pub fn start_verify(key_id: u32, proofs: &Uint8Array, signals: &Uint8Array) -> Result<(), Failure> {
    let (memory, key, seed) = (&runtime().memory, objects::get::<VerifyingKey>(key_id)?, seed()?);
    let size = Format::BIGINT.size::<<G1 as Group>::Field>();
    let proof = |records: &[u8]| Proof::<Spec> {
        a: unchecked_point::<G1>(&records[..size], &Format::BIGINT),
        b: unchecked_point::<G2>(&records[size..3 * size], &Format::BIGINT),
        c: unchecked_point::<G1>(&records[3 * size..], &Format::BIGINT),
    };
    let (records, mut proofs) = (copy_in(memory, proofs)?, Vec::new());
    memory.make_room(&mut proofs, records.len() / (4 * size))?;
    proofs.extend(pieces(0..records.len(), 4 * size).map(|range| proof(&records[range])));
    let mut raw = RawScalars::zeroed(memory, signals.length() as usize / 32)?;
    signals.copy_to(raw.bytes_mut());
    start(async move {
        let signals = raw.decode::<Scalar>(runtime(), ScalarFormat::LittleEndian, false).await?;
        let claim =
            |(index, proof)| Claim { proof, signals: &signals[index * key.signals()..][..key.signals()] };
        let claims: Vec<_> = proofs.iter().enumerate().map(claim).collect();
        let mut verdicts = Vec::new();
        let mut deliver = |verdict| {
            verdicts.push(match verdict {
                Verdict::Valid => 0u8,
                Verdict::EquationFails | Verdict::WrongSignalCount => 1,
                Verdict::BadA(_) => 2,
                Verdict::BadB(_) => 3,
                Verdict::BadC(_) => 4,
            });
        };
        key.verify_all(runtime(), &claims, seed, &mut deliver).await?;
        Ok(verdicts[..].into())
    });
    Ok(())
}
