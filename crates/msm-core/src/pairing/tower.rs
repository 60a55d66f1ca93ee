//! What a pairing needs to know of its curve.

use crate::curve::{Curve, Group};
use crate::field::Field;

pub type G1Field<C> = <<C as Curve>::G1 as Group>::Field;
pub type G2Field<C> = <<C as Curve>::G2 as Group>::Field;

/// A curve with a pairing into Fp12 = Fp2\[w\] / (w^6 - `XI`).
pub trait Pairing: Curve<G2: Group<Field: Field<Prime = G1Field<Self>>>> + Sized {
    const FAMILY: Family;
    /// The parameter that the family's polynomials take.
    const X: i128;
    const XI: G2Field<Self>;
    /// w^(p-1), which is XI^((p-1)/6).
    const FROBENIUS: G2Field<Self>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// Barreto and Naehrig's, with G2 on y^2 = x^3 + b / XI.
    Bn,
    /// Barreto, Lynn and Scott's, with G2 on y^2 = x^3 + b XI.
    Bls12,
}
