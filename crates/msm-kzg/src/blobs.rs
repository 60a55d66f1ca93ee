//! EIP-4844: commitments to blobs, and proofs of their values.

use msm_core::curve::Group;
use msm_core::curves::bls12_381::G1;
use msm_core::field::{Element, Factor, PrimeField};

use crate::field::{Fr, bytes_to_bls_field, hash, hash_to_bls_field, powers, to_bytes};
use crate::points::{Point, encode, g1_lincomb, validate_kzg_g1};
use crate::polynomial::{Polynomial, blob_to_polynomial, evaluate_at, zeros};
use crate::refusal::{Item, Outcome};
use crate::runtime::{list, memory, runtime, wait};
use crate::setup::{Power, Setup};
use crate::{Blob, Bytes32, Bytes48, FIELD_ELEMENTS_PER_BLOB};

const FIAT_SHAMIR_PROTOCOL_DOMAIN: &[u8] = b"FSBLOBVERIFY_V1_";
const RANDOM_CHALLENGE_KZG_BATCH_DOMAIN: &[u8] = b"RCKZGBATCH___V1_";
const VERSIONED_HASH_VERSION_KZG: u8 = 1;

pub fn blob_to_kzg_commitment(setup: &mut Setup, blob: &Blob) -> Outcome<Bytes48> {
    Ok(encode(&setup.commit(&blob_to_polynomial(blob, 0)?)?))
}

pub fn kzg_to_versioned_hash(commitment: &Bytes48) -> Bytes32 {
    let mut digest = hash(&[commitment]);
    digest[0] = VERSIONED_HASH_VERSION_KZG;
    digest
}

/// The proof, and the value y at `z`.
pub fn compute_kzg_proof(setup: &mut Setup, blob: &Blob, z: &Bytes32) -> Outcome<(Bytes48, Bytes32)> {
    let (polynomial, z) = (blob_to_polynomial(blob, 0)?, bytes_to_bls_field(z, Item("z", 0))?);
    Ok((prove(setup, &polynomial, z)?, to_bytes(&evaluate_at(&polynomial, z)?.to_integer())))
}

pub fn compute_blob_kzg_proof(setup: &mut Setup, blob: &Blob, commitment: &Bytes48) -> Outcome<Bytes48> {
    let polynomial = blob_to_polynomial(blob, 0)?;
    validate_kzg_g1(1, &|_| (commitment, Item("commitment", 0)))?;
    prove(setup, &polynomial, compute_challenge(blob, commitment))
}

/// The commitment to the quotient by X - z.
fn prove(setup: &mut Setup, polynomial: &Polynomial, z: Fr) -> Outcome<Bytes48> {
    let quotient = wait(polynomial.divide_at(runtime(), z))?.slice(memory(), 0..FIELD_ELEMENTS_PER_BLOB)?;
    Ok(encode(&setup.commit(&quotient)?))
}

fn compute_challenge(blob: &Blob, commitment: &Bytes48) -> Fr {
    let degree = (FIELD_ELEMENTS_PER_BLOB as u128).to_be_bytes();
    hash_to_bls_field(&[FIAT_SHAMIR_PROTOCOL_DOMAIN, &degree, blob, commitment])
}

/// The lists are equally long.
pub fn verify_blob_kzg_proof_batch(
    setup: &Setup,
    blobs: &[Blob],
    commitments: &[Bytes48],
    proofs: &[Bytes48],
) -> Outcome<bool> {
    let (mut zs, mut ys) = (list(blobs.len(), [0; 32])?, list(blobs.len(), [0; 32])?);
    for (i, (blob, commitment)) in blobs.iter().zip(commitments).enumerate() {
        let z = compute_challenge(blob, commitment);
        let y = evaluate_at(&blob_to_polynomial(blob, i)?, z)?;
        (zs[i], ys[i]) = (to_bytes(&z.to_integer()), to_bytes(&y.to_integer()));
    }
    verify_kzg_proof_batch(setup, commitments, &zs, &ys, proofs)
}

/// Each claims that `tau proof = commitment - y + z proof`. A random combination stands for all.
pub fn verify_kzg_proof_batch(
    setup: &Setup,
    commitments: &[Bytes48],
    zs: &[Bytes32],
    ys: &[Bytes32],
    proofs: &[Bytes48],
) -> Outcome<bool> {
    let count = proofs.len();
    if count == 0 {
        return Ok(true);
    }
    // The proofs, the commitments and the generator.
    let given = validate_kzg_g1(2 * count, &|i| match i.checked_sub(count) {
        None => (&proofs[i], Item("proof", i)),
        Some(i) => (&commitments[i], Item("commitment", i)),
    })?;
    let mut points = list::<Point>(2 * count + 1, G1::GENERATOR)?;
    points[..2 * count].copy_from_slice(&given);

    let challenge = hash_to_bls_field(&[
        RANDOM_CHALLENGE_KZG_BATCH_DOMAIN,
        commitments.as_flattened(),
        zs.as_flattened(),
        ys.as_flattened(),
        proofs.as_flattened(),
    ]);
    let (mut scalars, mut y_sum) = (zeros(points.len())?, Fr::ZERO);
    for (i, weight) in (0..count).zip(powers(challenge)) {
        scalars[i] = weight.times(&bytes_to_bls_field(&zs[i], Item("z", i))?).to_integer();
        scalars[count + i] = weight.to_integer();
        y_sum = y_sum.plus(&weight.times(&bytes_to_bls_field(&ys[i], Item("y", i))?)).reduced();
    }
    scalars[2 * count] = y_sum.negated().to_integer();

    let proof = g1_lincomb(&points[..count], &scalars[count..2 * count])?;
    Ok(setup.is_multiple(&g1_lincomb(&points, &scalars)?, &proof, Power::Tau))
}
