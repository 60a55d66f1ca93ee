//! Fp12, as polynomials in w over Fp2.

use super::tower::{G2Field, Pairing};
use crate::field::{Element, Factor, Field};

/// The coefficients of 1 to w^5.
pub struct Fp12<C: Pairing>(pub [G2Field<C>; 6]);

impl<C: Pairing> Fp12<C> {
    pub const ZERO: Self = Self([Element::ZERO; 6]);
    pub const ONE: Self = {
        let mut one = Self::ZERO;
        one.0[0] = Field::ONE;
        one
    };

    pub fn is_one(&self) -> bool {
        self.0 == Self::ONE.0
    }

    /// Costs in proportion to the coefficients of `self` that are not zero.
    pub fn times(&self, other: &Self) -> Self {
        self.sum_of_products(other, false)
    }

    pub fn squared(&self) -> Self {
        self.sum_of_products(self, true)
    }

    /// Schoolbook. Of a square, each cross product is taken once and doubled.
    #[inline(never)]
    fn sum_of_products(&self, other: &Self, is_square: bool) -> Self {
        let mut columns = [G2Field::<C>::ZERO; 11];
        for (i, a) in self.0.iter().enumerate().filter(|(_, a)| a.zero_lanes() == 0) {
            let doubled = a.doubled().reduced();
            for j in if is_square { i } else { 0 }..6 {
                let product = if is_square && j != i { &doubled } else { a }.times(&other.0[j]);
                columns[i + j] = columns[i + j].plus(&product).reduced();
            }
        }
        let mut product = Self(*columns.first_chunk().expect("there are eleven"));
        for (low, high) in product.0.iter_mut().zip(&columns[6..]) {
            *low = low.plus(&high.times(&C::XI)).reduced();
        }
        product
    }

    /// The p^6-th power, which is the inverse once the easy part of the final exponentiation is done.
    #[inline(never)]
    pub fn conjugate(&self) -> Self {
        let mut result = Self(self.0);
        result.0.iter_mut().skip(1).step_by(2).for_each(|odd| *odd = odd.negated());
        result
    }

    /// The p^`times`-th power.
    #[inline(never)]
    pub fn frobenius(&self, times: u32) -> Self {
        let mut result = Self(self.0);
        for _ in 0..times {
            let mut factor = G2Field::<C>::ONE;
            for coefficient in &mut result.0 {
                *coefficient = conjugate(coefficient).times(&factor);
                factor = factor.times(&C::FROBENIUS);
            }
        }
        result
    }

    /// The product of the five other conjugates over Fp2, divided by the norm.
    pub fn inverse(&self) -> Self {
        let others = (1..6).fold(Self::ONE, |product, index| product.times(&self.frobenius(2 * index)));
        let mut scale = Self::ZERO;
        scale.0[0] = self.times(&others).0[0].inverse();
        scale.times(&others)
    }

    /// For an element whose conjugate is its inverse, and an exponent other than zero.
    #[inline(never)]
    pub fn power(&self, exponent: i128) -> Self {
        let (mut result, inverse) = (Self(self.0), self.conjugate());
        for digit in signed_digits(exponent.unsigned_abs()) {
            result = result.squared();
            if digit != 0 {
                result = result.times(if digit > 0 { self } else { &inverse });
            }
        }
        if exponent < 0 { result.conjugate() } else { result }
    }
}

/// The p-th power in Fp2.
pub fn conjugate<F: Field>(value: &F) -> F {
    let [c0, c1] = value.components();
    F::from_components([c0, c1.negated()])
}

/// The non-adjacent form of `n`, from the top, without its leading one: the bits of 3n less those of n.
pub fn signed_digits(n: u128) -> impl Iterator<Item = i8> {
    let triple = 3 * n;
    (1..triple.ilog2()).rev().map(move |bit| (triple >> bit & 1) as i8 - (n >> bit & 1) as i8)
}
