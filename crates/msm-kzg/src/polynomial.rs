//! Polynomials, between their coefficients and the values that blobs and cells hold.

use msm_core::field::{LANES, each_lane};
use msm_core::ntt::{Coset, Form, Polynomials, load, store};
use msm_core::vectors::{Operator, Vector};

use crate::field::{Fr, domain, read_each, reverse_bits};
use crate::refusal::{Item, Outcome};
use crate::runtime::{memory, runtime, wait};
use crate::{Blob, FIELD_ELEMENTS_PER_BLOB, FIELD_ELEMENTS_PER_CELL};

/// Coefficients, lowest first.
pub type Polynomial = Vector<Fr>;
/// Values on a coset, in natural order.
pub type Values = Vector<Fr>;

pub fn zeros(len: usize) -> Outcome<Vector<Fr>> {
    Ok(Vector::zeros(memory(), len)?)
}

pub fn blob_to_polynomial(blob: &Blob, index: usize) -> Outcome<Polynomial> {
    let mut values = zeros(FIELD_ELEMENTS_PER_BLOB)?;
    read_each(blob, Item("blob", index), |i, value| {
        values[reverse_bits(i, FIELD_ELEMENTS_PER_BLOB)] = value
    })?;
    interpolate(values, domain(FIELD_ELEMENTS_PER_BLOB))
}

pub fn evaluate(polynomial: &Polynomial, coset: Coset<Fr>) -> Outcome<Values> {
    transform(polynomial.slice(memory(), 0..coset.len)?, coset, false)
}

pub fn interpolate(values: Values, coset: Coset<Fr>) -> Outcome<Polynomial> {
    transform(values, coset, true)
}

#[inline(never)]
fn transform(mut vector: Vector<Fr>, coset: Coset<Fr>, inverse: bool) -> Outcome<Vector<Fr>> {
    wait(vector.transform(runtime(), coset, inverse))?;
    Ok(vector)
}

#[inline(never)]
pub fn evaluate_at(polynomial: &Polynomial, z: Fr) -> Outcome<Fr> {
    Ok(wait(polynomial.evaluate(runtime(), z))?)
}

#[inline(never)]
pub fn multiply(a: &Values, b: &Values) -> Outcome<Values> {
    Ok(wait(a.combine(runtime(), Operator::Multiply, b))?)
}

/// The remainder modulo X^64 - y, for each of the 64 points y of `coset` in turn.
///
/// With the polynomial written as the sum of X^a f_a(X^64), coefficient a of that remainder is f_a(y).
pub fn remainders(polynomial: &Polynomial, coset: &Coset<Fr>) -> Outcome<Vector<Fr>> {
    let place = |group: usize, lane: usize, a: usize| (LANES * group + lane) * FIELD_ELEMENTS_PER_CELL + a;
    let mut columns = Polynomials::<Fr>::reserve(memory(), coset.len, FIELD_ELEMENTS_PER_CELL)?;
    wait(columns.fill(runtime(), Form::Coefficients, &|group, columns| {
        for (a, lanes) in columns.iter_mut().enumerate() {
            load::<Fr>(lanes, &each_lane(|lane| polynomial[place(group, lane, a)]));
        }
    }))?;
    wait(columns.evaluate(runtime(), coset))?;

    let (mut remainders, mut values) = (zeros(coset.len * FIELD_ELEMENTS_PER_CELL)?, [[0; 8]; LANES]);
    for group in 0..coset.len / LANES {
        for (a, lanes) in columns.vectors(Form::Values, group).iter().enumerate() {
            store::<Fr>(lanes, &mut values);
            (0..LANES).for_each(|lane| remainders[place(group, lane, a)] = values[lane]);
        }
    }
    Ok(remainders)
}
