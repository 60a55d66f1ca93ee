//! Formulas on columns of a library's scalars.

use super::ff::PrimeField;
use super::scalars::{self, Calls};
use crate::Error;
use crate::adapters::erased::on_copy;
use crate::adapters::ff::formula::Step;
use crate::runtime::Memory;

/// Writes the value of `formula` for each row of `columns` to `out`. Parts that repeat are computed once.
///
/// # Errors
/// [`Error::BadOption`] about the lengths or the steps, [`Error::OutOfMemory`], or [`Error::Unsupported`] as for
/// [`ntt`](super::ntt()).
pub fn evaluate<F: PrimeField>(formula: &[Step<F>], columns: &[&[F]], out: &mut [F]) -> Result<(), Error> {
    let (evaluate, rows) = (Calls::<F>::find()?.evaluate, out.len());
    if rows == 0 || columns.iter().any(|column| column.len() != rows) {
        return Err(Error::BadOption("the columns and the output must have one length, which is not zero"));
    }
    let steps: Vec<_> = formula.iter().map(|step| step.map(scalars::write)).collect();
    let mut table = Memory::UNLIMITED.reserve_secret(rows.saturating_mul(columns.len()))?.filled([0; 32]);
    table
        .iter_mut()
        .zip(columns.iter().copied().flatten())
        .for_each(|(copy, value)| *copy = scalars::write(value));
    on_copy(out, |_| [0; 32], scalars::read, |out| evaluate(&steps, &table, out))
}
