//! EIP-7594: a blob's cells, their proofs, and recovery from half of them.

use msm_core::curves::bls12_381::SCALAR_GENERATOR;
use msm_core::field::{Element, Factor, Field, PrimeField};
use msm_core::ntt::{Coset, Words};
use msm_core::runtime::Buffer;

use crate::field::{Fr, domain, hash_to_bls_field, powers, read_each, reverse_bits, small, to_bytes};
use crate::points::{Point, encode, g1_lincomb, validate_kzg_g1};
use crate::polynomial::{Polynomial, Values, evaluate, interpolate, multiply, zeros};
use crate::refusal::{Item, Outcome};
use crate::runtime::{list, memory, runtime, wait};
use crate::setup::{Power, Setup};
use crate::{
    Bytes48, CELLS_PER_EXT_BLOB, Cell, FIELD_ELEMENTS_PER_BLOB, FIELD_ELEMENTS_PER_CELL,
    FIELD_ELEMENTS_PER_EXT_BLOB,
};

const RANDOM_CHALLENGE_KZG_CELL_BATCH_DOMAIN: &[u8] = b"RCKZGCBATCH__V1_";
/// How many of the last distinct commitments a repeated one is looked for among. That only saves work.
const COMMITMENTS_REMEMBERED: usize = 256;

/// Where a cell's value `element` lies among the values on the extended domain.
fn place(cell_index: u8, element: usize) -> usize {
    reverse_bits(usize::from(cell_index) * FIELD_ELEMENTS_PER_CELL + element, FIELD_ELEMENTS_PER_EXT_BLOB)
}

/// For each cell, the y for which X^64 - y vanishes on its points.
fn cell_roots() -> Vec<Fr> {
    let roots: Vec<_> = powers(domain(CELLS_PER_EXT_BLOB).root).take(CELLS_PER_EXT_BLOB).collect();
    (0..CELLS_PER_EXT_BLOB).map(|cell| roots[reverse_bits(cell, CELLS_PER_EXT_BLOB)]).collect()
}

/// All cells, one after another.
pub fn compute_cells(polynomial: &Polynomial) -> Outcome<Buffer<u8>> {
    let values = evaluate(polynomial, domain(FIELD_ELEMENTS_PER_EXT_BLOB))?;
    let mut cells = list(CELLS_PER_EXT_BLOB * size_of::<Cell>(), 0)?;
    for (index, bytes) in cells.as_chunks_mut().0.iter_mut().enumerate() {
        *bytes = to_bytes(&values[place(0, index)]);
    }
    Ok(cells)
}

pub fn compute_cell_proofs(setup: &mut Setup, polynomial: &Polynomial) -> Outcome<Vec<Bytes48>> {
    Ok(setup.commit_to_cell_quotients(polynomial)?.iter().map(encode).collect())
}

/// Each claims that `tau^64 proof = commitment - I(tau) + y proof`, where I interpolates the cell. A random
/// combination stands for all. The lists are equally long, and the indices are below 128.
pub fn verify_cell_kzg_proof_batch(
    setup: &Setup,
    commitments: &[Bytes48],
    cell_indices: &[u8],
    cells: &[Cell],
    proofs: &[Bytes48],
) -> Outcome<bool> {
    let count = proofs.len();
    if count == 0 {
        return Ok(true);
    }
    // The proofs, the distinct commitments and the monomials.
    let (distinct, owners) = deduplicate(commitments)?;
    let given = validate_kzg_g1(count + distinct.len(), &|i| match i.checked_sub(count) {
        None => (&proofs[i], Item("proof", i)),
        Some(i) => (&commitments[distinct[i]], Item("commitment", distinct[i])),
    })?;
    let mut points = list(given.len() + FIELD_ELEMENTS_PER_CELL, Point::INFINITY)?;
    points[..given.len()].copy_from_slice(&given);
    points[given.len()..].copy_from_slice(&setup.monomials);

    let challenge = hash_to_bls_field(&[
        RANDOM_CHALLENGE_KZG_CELL_BATCH_DOMAIN,
        commitments.as_flattened(),
        cell_indices,
        cells.as_flattened(),
        proofs.as_flattened(),
    ]);
    let (mut weights, mut scalars) = (zeros(count)?, zeros(points.len())?);
    let (mut values, roots) = (zeros(FIELD_ELEMENTS_PER_EXT_BLOB)?, cell_roots());
    // The lowest 64 coefficients of what interpolates all cells are the mean of the 128 cells' own I.
    let minus_128 = small(CELLS_PER_EXT_BLOB).negated();
    for (i, weight) in (0..count).zip(powers(challenge)) {
        weights[i] = weight.to_integer();
        scalars[i] = weight.times(&roots[usize::from(cell_indices[i])]).to_integer();
        add_product(&mut scalars[count + owners[i]], weights[i], &Fr::ONE);
        let factor = weight.times(&minus_128);
        read_each(&cells[i], Item("cell", i), |element, value| {
            add_product(&mut values[place(cell_indices[i], element)], value, &factor)
        })?;
    }
    let interpolation = interpolate(values, domain(FIELD_ELEMENTS_PER_EXT_BLOB))?;
    scalars[given.len()..].copy_from_slice(&interpolation[..FIELD_ELEMENTS_PER_CELL]);

    let proof = g1_lincomb(&points[..count], &weights)?;
    Ok(setup.is_multiple(&g1_lincomb(&points, &scalars)?, &proof, Power::TauTo64))
}

/// The map is linear, so the integers can pass for Montgomery forms.
#[inline(never)]
fn add_product(sum: &mut Words, value: Words, factor: &Fr) {
    let element = |words| Fr::from_montgomery(words).expect("it is below r");
    *sum = element(*sum).plus(&element(value).times(factor)).reduced().to_montgomery();
}

/// The index of each distinct commitment, and for every commitment its place among those.
fn deduplicate(commitments: &[Bytes48]) -> Outcome<(Buffer<usize>, Buffer<usize>)> {
    let (mut distinct, mut owners) = (memory().reserve(commitments.len())?, list(commitments.len(), 0)?);
    for (index, commitment) in commitments.iter().enumerate() {
        let mut recent = (0..distinct.len()).rev().take(COMMITMENTS_REMEMBERED);
        owners[index] =
            recent.find(|&place| commitments[distinct[place]] == *commitment).unwrap_or(distinct.len());
        distinct.grow_to(owners[index] + 1, index);
    }
    Ok((distinct, owners))
}

/// There are at least 64 cells, and as many indices, which are below 128.
///
/// Let Z vanish on the missing cells. Then the polynomial times Z is known on the whole extended domain, and can be
/// divided by Z on a coset.
pub fn recover_polynomialcoeff(cell_indices: &[u8], cells: &[Cell]) -> Outcome<Polynomial> {
    if let Some(before) = cell_indices.windows(2).position(|pair| pair[0] >= pair[1]) {
        let predicate = match cell_indices[..=before].contains(&cell_indices[before + 1]) {
            true => "is repeated: the indices must be distinct and in ascending order",
            false => "is below the one before it: the indices must be in ascending order",
        };
        return Err(Item("cellIndex", before + 1).refusal("BAD_INPUT", predicate));
    }
    let mut values: Values = zeros(FIELD_ELEMENTS_PER_EXT_BLOB)?;
    for (i, (cell, &cell_index)) in cells.iter().zip(cell_indices).enumerate() {
        read_each(cell, Item("cell", i), |element, value| values[place(cell_index, element)] = value)?;
    }
    let roots = domain(FIELD_ELEMENTS_PER_EXT_BLOB);
    let coset = Coset { shift: small(SCALAR_GENERATOR as usize), ..roots };
    let vanishing = construct_vanishing_polynomial(cell_indices)?;
    let product = interpolate(multiply(&values, &evaluate(&vanishing, roots)?)?, roots)?;
    let divisors = wait(evaluate(&vanishing, coset)?.inverted(runtime()))?;
    let quotient = interpolate(multiply(&evaluate(&product, coset)?, &divisors)?, coset)?;
    Ok(quotient.slice(memory(), 0..FIELD_ELEMENTS_PER_BLOB)?)
}

/// The product of X^64 - y over the cells that are not `present`.
fn construct_vanishing_polynomial(present: &[u8]) -> Outcome<Polynomial> {
    let mut short = vec![Fr::ONE];
    for (_, y) in (0..).zip(cell_roots()).filter(|(cell_index, _)| !present.contains(cell_index)) {
        short.insert(0, Fr::ZERO);
        (1..short.len()).for_each(|i| short[i - 1] = short[i - 1].minus_reduced(&short[i].times(&y)));
    }
    let mut polynomial = zeros(FIELD_ELEMENTS_PER_EXT_BLOB)?;
    for (i, coefficient) in short.iter().enumerate() {
        polynomial[i * FIELD_ELEMENTS_PER_CELL] = coefficient.to_integer();
    }
    Ok(polynomial)
}
