//! What a pairing needs to know of its curve, and the fields up to Fp6, on the lanes.

use crate::curve::{Curve, Group, LanesOf};
use crate::field::{Element, Factor, Field, Fp2, Lanes, PrimeField};

pub type G1Field<C> = <<C as Curve>::G1 as Group>::Field;
pub type G2Field<C> = <<C as Curve>::G2 as Group>::Field;
pub type G1Lanes<C> = LanesOf<<C as Curve>::G1>;
pub type G2Lanes<C> = LanesOf<<C as Curve>::G2>;

/// A curve with a pairing into Fp12 = Fp2\[w\] / (w^6 - xi).
pub trait Pairing:
    Curve<
        G1: Group<Field: PrimeField>,
        G2: Group<Field: Field<Prime = G1Field<Self>, Lanes: Quadratic<G1Lanes<Self>>>>,
    > + Sized
{
    const FAMILY: Family;
    const TWIST: Twist;
    /// The parameter that the family's polynomials take.
    const X: i128;
    /// w^(p-1), which is xi^((p-1)/6).
    const FROBENIUS: G2Field<Self>;

    /// Xi is small, so this takes only additions.
    fn times_xi(value: &G2Lanes<Self>) -> G2Lanes<Self>;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    /// Barreto and Naehrig's.
    Bn,
    /// Barreto, Lynn and Scott's.
    Bls12,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Twist {
    /// G2 is on y^2 = x^3 + b / xi.
    Divisive,
    /// G2 is on y^2 = x^3 + b xi.
    Multiplicative,
}

/// Lanes of Fp2, over the lanes `L` of Fp.
pub trait Quadratic<L> {
    /// The p-th power.
    fn conjugate(&self) -> Self;
    fn scaled(&self, factor: &L) -> Self;
}

impl<L: Lanes<Field: PrimeField>, const K: u8> Quadratic<L> for Fp2<L, K> {
    #[inline(never)]
    fn conjugate(&self) -> Self {
        Self { c0: self.c0, c1: self.c1.negated() }
    }

    #[inline(never)]
    fn scaled(&self, factor: &L) -> Self {
        Self { c0: self.c0.times(factor), c1: self.c1.times(factor) }
    }
}

// These are calls, and not inlined as the operations of `Element` are, to keep the formulas' code short.

#[inline(never)]
pub fn sum<E: Element>(a: &E, b: &E) -> E {
    a.plus(b).reduced()
}

#[inline(never)]
pub fn tripled<E: Element>(value: &E) -> E {
    value.doubled().minus_reduced(&value.negated())
}

/// `a - b - c`.
#[inline(never)]
pub fn less_both<E: Element>(a: &E, b: &E, c: &E) -> E {
    a.minus_reduced(&b.plus(c))
}

/// Karatsuba's `a0 b1 + a1 b0`, given `a0 b0` and `a1 b1`.
#[inline(never)]
fn cross<E: Element>([a0, a1]: [&E; 2], [b0, b1]: [&E; 2], [low, high]: [&E; 2]) -> E {
    less_both(&a0.plus(a1).times(&b0.plus(b1)), low, high)
}

/// In each lane, the coefficients of 1, v and v^2, where v = w^2.
pub struct Fp6<C: Pairing>(pub [G2Lanes<C>; 3]);

impl<C: Pairing> Fp6<C> {
    pub const ZERO: Self = Self([Element::ZERO; 3]);

    #[inline(always)]
    pub fn from_fn(coefficient: impl Fn(usize) -> G2Lanes<C>) -> Self {
        Self([coefficient(0), coefficient(1), coefficient(2)])
    }

    #[inline(never)]
    pub fn plus(&self, other: &Self) -> Self {
        Self::from_fn(|i| sum(&self.0[i], &other.0[i]))
    }

    /// `self + v other`.
    #[inline(never)]
    pub fn plus_shifted(&self, Self([b0, b1, b2]): &Self) -> Self {
        let [a0, a1, a2] = &self.0;
        Self([sum(a0, &C::times_xi(b2)), sum(a1, b0), sum(a2, b1)])
    }

    #[inline(never)]
    pub fn less_both(&self, b: &Self, c: &Self) -> Self {
        Self::from_fn(|i| less_both(&self.0[i], &b.0[i], &c.0[i]))
    }

    /// Six products.
    #[inline(never)]
    pub fn times(&self, Self([b0, b1, b2]): &Self) -> Self {
        let [a0, a1, a2] = &self.0;
        let (p0, p1, p2) = (&a0.times(b0), &a1.times(b1), &a2.times(b2));
        Self([
            sum(p0, &C::times_xi(&cross([a1, a2], [b1, b2], [p1, p2]))),
            sum(&cross([a0, a1], [b0, b1], [p0, p1]), &C::times_xi(p2)),
            sum(&cross([a0, a2], [b0, b2], [p0, p2]), p1),
        ])
    }

    /// Times `b0 + b1 v`, in five products.
    #[inline(never)]
    pub fn times_linear(&self, b0: &G2Lanes<C>, b1: &G2Lanes<C>) -> Self {
        let [a0, a1, a2] = &self.0;
        let (p0, p1) = (&a0.times(b0), &a1.times(b1));
        Self([
            sum(p0, &C::times_xi(&a2.times(b1))),
            cross([a0, a1], [b0, b1], [p0, p1]),
            sum(p1, &a2.times(b0)),
        ])
    }
}
