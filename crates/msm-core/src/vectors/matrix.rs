//! Sparse matrices, and their products with a vector.

use std::ops::Range;

use super::Vector;
use crate::Error;
use crate::field::Factor;
use crate::ntt::{ScalarField, Words, element};
use crate::runtime::{Buffer, Memory, Runtime};

/// Values are looked up among the last few thousand. Circuits repeat a small set of them.
const REMEMBERED_VALUES: usize = 4096;
/// The places of 1 and -1 among the values.
const PLUS_ONE: u32 = 0;
const MINUS_ONE: u32 = 1;
const TERMS_PER_STEP: usize = 16384;

#[derive(Clone, Copy)]
pub struct Entry<V> {
    pub row: u32,
    pub column: u32,
    pub value: V,
}

/// Entries in any order, which take 12 bytes each and one copy of each value that recurs.
pub struct SparseMatrix<F> {
    /// Each with its place among the `values`.
    terms: Buffer<Entry<u32>>,
    values: Buffer<F>,
    /// No term has a row outside these, so that a thread can pass over what is not its own.
    rows: Range<usize>,
}

impl<F: ScalarField> SparseMatrix<F> {
    /// The `entries` have their values times `scale`, which is then taken off each distinct one.
    pub fn new(
        memory: &Memory,
        entries: impl ExactSizeIterator<Item = Entry<F>>,
        scale: F,
    ) -> Result<Self, Error> {
        let mut terms = memory.reserve(entries.len())?.filled(Entry { row: 0, column: 0, value: 0 });
        let mut found = memory.reserve::<F>(entries.len() + 2)?;
        found.grow_to(1, scale);
        found.grow_to(2, scale.negated());
        let mut remembered = vec![PLUS_ONE; REMEMBERED_VALUES];
        let (mut first_row, mut end_row) = (usize::MAX, 0);

        for (Entry { row, column, value }, term) in entries.zip(terms.iter_mut()) {
            let words = value.to_montgomery();
            let slot = &mut remembered[(words[0] ^ words[3]) as usize % REMEMBERED_VALUES];
            let known = [PLUS_ONE, MINUS_ONE, *slot].into_iter().find(|&at| found[at as usize] == value);
            let place = known.unwrap_or_else(|| {
                *slot = found.len() as u32;
                found.grow_to(found.len() + 1, value);
                *slot
            });
            *term = Entry { row, column, value: place };
            first_row = first_row.min(row as usize);
            end_row = end_row.max(row as usize + 1);
        }

        let (mut values, inverse) = (memory.reserve(found.len())?.filled(F::ZERO), scale.inverse());
        values.iter_mut().zip(found.iter()).for_each(|(value, scaled)| *value = scaled.times(&inverse));
        Ok(Self { terms, values, rows: first_row..end_row })
    }

    /// Adds this matrix's product with `vector` to `sums`.
    pub async fn add_product(
        &self,
        runtime: &Runtime,
        vector: &Vector<F>,
        sums: &mut Vector<F>,
    ) -> Result<(), Error> {
        if self.terms.is_empty() {
            return Ok(());
        }
        // Each thread reads every term, and takes those of its own rows.
        let share = self.rows.len().div_ceil(runtime.threads);
        let tasks = sums[self.rows.clone()].chunks_mut(share).enumerate();
        let tasks = tasks.map(|(index, sums)| ((sums, self.rows.start + index * share), 0..self.terms.len()));
        let step = |(sums, first_row): &mut (&mut [Words], usize), terms| {
            self.add_terms(terms, vector, sums, *first_row);
            Ok(())
        };
        runtime.for_each(tasks, TERMS_PER_STEP, step).await
    }

    /// Adds those of `terms` whose rows are in `sums`, which starts at `first_row`.
    fn add_terms(&self, terms: Range<usize>, vector: &[Words], sums: &mut [Words], first_row: usize) {
        for term in &self.terms[terms] {
            let Some(sum) = sums.get_mut((term.row as usize).wrapping_sub(first_row)) else { continue };
            let factor = &vector[term.column as usize];
            if factor.iter().all(|&word| word == 0) {
                continue;
            }
            // A product with an element in Montgomery form leaves plain words plain.
            let (total, factor): (F, F) = (element(sum), element(factor));
            let total = match term.value {
                PLUS_ONE => total.plus(&factor),
                MINUS_ONE => total.minus(&factor),
                value => total.plus(&factor.times(&self.values[value as usize])),
            };
            *sum = total.reduced().to_montgomery();
        }
    }
}
