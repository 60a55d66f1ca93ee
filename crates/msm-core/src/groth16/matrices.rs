//! The matrices A and B of a snarkjs key, and their products with a witness.

use std::ops::Range;

use crate::Error;
use crate::field::Factor;
use crate::ntt::{ScalarField, Words};
use crate::runtime::{Buffer, Memory, Runtime};

/// In a key: the matrix, the constraint and the signal as `u32`, then the value times 2^512.
pub const COEFFICIENT_BYTES: usize = 44;

/// Values are looked up among the last few thousand. Circuits repeat a small set of them.
const REMEMBERED_VALUES: usize = 4096;
/// The places of 1 and -1 among the values.
const PLUS_ONE: u32 = 0;
const MINUS_ONE: u32 = 1;
const TERMS_PER_STEP: usize = 16384;

/// What is wrong with a coefficient, as a predicate for "coefficient 7".
#[derive(Debug, PartialEq)]
pub struct BadCoefficient {
    pub index: usize,
    pub cause: &'static str,
}

#[derive(Clone, Copy)]
struct Term {
    /// Twice the constraint, plus one for B.
    row: u32,
    signal: u32,
    value: u32,
}

/// Some of the coefficients, in any order, in about a quarter of the room that they take in the key.
pub struct Coefficients<F> {
    terms: Buffer<Term>,
    values: Buffer<F>,
    /// No term has a row outside these, so that a thread can pass over what is not its own.
    rows: Range<usize>,
}

impl<F: ScalarField> Coefficients<F> {
    /// Reads whole records of a key with `constraints` rows and `signals` columns.
    pub fn parse(
        memory: &Memory,
        records: &[[u8; COEFFICIENT_BYTES]],
        constraints: usize,
        signals: usize,
    ) -> Result<Result<Self, BadCoefficient>, Error> {
        let mut terms = memory.reserve(records.len())?.filled(Term { row: 0, signal: 0, value: 0 });
        let mut found = memory.reserve::<F>(records.len() + 2)?;
        // While they are looked up, values stay as the key has them: 2^256 times too large.
        let one = F::from_integer(F::ONE.to_montgomery()).expect("it is below the modulus");
        found.grow_to(1, one);
        found.grow_to(2, one.negated());
        let mut remembered = vec![PLUS_ONE; REMEMBERED_VALUES];
        let (mut first_row, mut end_row) = (usize::MAX, 0);

        for (index, (record, term)) in records.iter().zip(terms.iter_mut()).enumerate() {
            let words: [u32; 11] = std::array::from_fn(|i| u32::from_le_bytes(record.as_chunks().0[i]));
            let [matrix, constraint, signal, value @ ..] = words;
            let checked = match F::from_montgomery(value) {
                _ if matrix > 1 => Err("is for a matrix other than A and B"),
                _ if constraint as usize >= constraints => Err("is for a constraint outside the domain"),
                _ if signal as usize >= signals => Err("is for a signal that the key does not have"),
                element => element.ok_or("is not below the group's order"),
            };
            let element = match checked {
                Ok(element) => element,
                Err(cause) => return Ok(Err(BadCoefficient { index, cause })),
            };
            let slot = &mut remembered[(value[0] ^ value[3]) as usize % REMEMBERED_VALUES];
            let known = [PLUS_ONE, MINUS_ONE, *slot].into_iter().find(|&at| found[at as usize] == element);
            let place = known.unwrap_or_else(|| {
                *slot = found.len() as u32;
                found.grow_to(found.len() + 1, element);
                *slot
            });
            *term = Term { row: 2 * constraint + matrix, signal, value: place };
            first_row = first_row.min(term.row as usize);
            end_row = end_row.max(term.row as usize + 1);
        }

        let mut values = memory.reserve(found.len())?.filled(F::ZERO);
        for (value, scaled) in values.iter_mut().zip(found.iter()) {
            *value = element(&scaled.to_integer());
        }
        Ok(Ok(Self { terms, values, rows: first_row..end_row }))
    }

    /// Adds those of `terms` whose rows are in `sums`, which starts at `first_row`.
    fn accumulate(&self, terms: Range<usize>, witness: &[Words], sums: &mut [Words], first_row: usize) {
        for term in &self.terms[terms] {
            let Some(sum) = sums.get_mut((term.row as usize).wrapping_sub(first_row)) else { continue };
            // A product with an element in Montgomery form leaves plain words plain.
            let (total, signal): (F, F) = (element(sum), element(&witness[term.signal as usize]));
            let total = match term.value {
                _ if signal == F::ZERO => continue,
                PLUS_ONE => total.plus(&signal),
                MINUS_ONE => total.minus(&signal),
                value => total.plus(&signal.times(&self.values[value as usize])),
            };
            *sum = total.reduced().to_montgomery();
        }
    }
}

#[inline(never)]
fn element<F: ScalarField>(words: &Words) -> F {
    F::from_montgomery(*words).expect("it is below the modulus")
}

/// A w and B w, for a witness w, with their rows alternating. Wiped when dropped.
pub struct Products(pub(super) Buffer<Words>);

impl Products {
    pub fn zeroed(memory: &Memory, constraints: usize) -> Result<Self, Error> {
        Ok(Self(memory.reserve_secret(2 * constraints)?.filled([0; 8])))
    }

    /// Adds what `coefficients` make of `witness`, whose values are below the modulus.
    pub async fn accumulate<F: ScalarField>(
        &mut self,
        runtime: &Runtime,
        coefficients: &Coefficients<F>,
        witness: &[Words],
    ) -> Result<(), Error> {
        let Coefficients { rows, terms, .. } = coefficients;
        let Some(sums) = self.0.get_mut(rows.clone()) else { return Ok(()) };
        // Each thread reads every term, and takes those of its own rows.
        let share = sums.len().div_ceil(runtime.threads);
        let tasks = sums.chunks_mut(share).enumerate();
        let tasks = tasks.map(|(index, sums)| ((sums, rows.start + index * share), 0..terms.len()));
        let step = |(sums, first_row): &mut (&mut [Words], usize), terms| {
            coefficients.accumulate(terms, witness, sums, *first_row);
            Ok(())
        };
        runtime.for_each(tasks, TERMS_PER_STEP, step).await
    }
}
