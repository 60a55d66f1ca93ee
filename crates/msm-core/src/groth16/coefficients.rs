//! The matrices A and B, as a snarkjs key has them.

use crate::Error;
use crate::ntt::ScalarField;
use crate::runtime::Memory;
use crate::vectors::{Entry, SparseMatrix};

/// The matrix, the constraint and the signal as `u32`, then the value times 2^512.
pub const COEFFICIENT_BYTES: usize = 44;

/// What is wrong with a coefficient, as a predicate for "coefficient 7".
#[derive(Debug, PartialEq)]
pub struct BadCoefficient {
    pub index: usize,
    pub cause: &'static str,
}

/// Some records of a key with `constraints` rows and `signals` columns, as one matrix in which the rows of A
/// and of B alternate.
pub fn read_coefficients<F: ScalarField>(
    memory: &Memory,
    records: &[[u8; COEFFICIENT_BYTES]],
    constraints: usize,
    signals: usize,
) -> Result<Result<SparseMatrix<F>, BadCoefficient>, Error> {
    let read = |record: &[u8; COEFFICIENT_BYTES]| {
        let words: [u32; 11] = std::array::from_fn(|i| u32::from_le_bytes(record.as_chunks().0[i]));
        let [matrix, constraint, column, value @ ..] = words;
        match F::from_montgomery(value) {
            _ if matrix > 1 => Err("is for a matrix other than A and B"),
            _ if constraint as usize >= constraints => Err("is for a constraint outside the domain"),
            _ if column as usize >= signals => Err("is for a signal that the key does not have"),
            None => Err("is not below the group's order"),
            Some(value) => Ok(Entry { row: 2 * constraint + matrix, column, value }),
        }
    };
    let mut first_bad = None;
    let entries = records.iter().enumerate().map(|(index, record)| {
        read(record).unwrap_or_else(|cause| {
            first_bad.get_or_insert(BadCoefficient { index, cause });
            Entry { row: 0, column: 0, value: F::ZERO }
        })
    });
    // Read as a Montgomery form, a value is still 2^256 times too large.
    let scale = F::from_integer(F::ONE.to_montgomery()).expect("it is below the modulus");
    let matrix = SparseMatrix::new(memory, entries, scale)?;
    Ok(first_bad.map_or(Ok(matrix), Err))
}
