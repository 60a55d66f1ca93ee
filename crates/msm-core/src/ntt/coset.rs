//! The points at which a polynomial is evaluated.

use super::ScalarField;
use crate::Error;
use crate::field::{Factor, Field, uint};

/// The points `shift root^i`, where `root` has the order `len`, a power of two.
#[derive(Clone, Copy)]
pub struct Coset<F> {
    pub len: usize,
    pub root: F,
    pub shift: F,
}

impl<F: Field> Coset<F> {
    /// A caller's coset. `None` stands for a number that is not below the modulus.
    pub fn checked(len: usize, root: Option<F>, shift: Option<F>) -> Result<Self, Error> {
        if !len.is_power_of_two() {
            return Err(Error::BadOption("the number of values must be a power of two"));
        }
        let has_order = |root: &F| power(root, len) == F::ONE && (len == 1 || power(root, len / 2) != F::ONE);
        let (root, shift) = (root.filter(has_order), shift.filter(|shift| *shift != F::ZERO));
        Ok(Self {
            len,
            root: root.ok_or(Error::BadOption("the root's order must be the number of values"))?,
            shift: shift.ok_or(Error::BadOption("the shift must be from 1 to r - 1"))?,
        })
    }

    /// The inverse of each point.
    pub fn inverted(&self) -> Self {
        Self { len: self.len, root: self.root.inverse(), shift: self.shift.inverse() }
    }

    pub fn point(&self, index: usize) -> F {
        self.shift.times(&power(&self.root, index))
    }

    /// Every `parts`-th point, from `first` on.
    pub fn part(&self, first: usize, parts: usize) -> Self {
        Self { len: self.len / parts, root: power(&self.root, parts), shift: self.point(first) }
    }

    /// `len`, as an element.
    pub fn size(&self) -> F {
        power(&F::ONE.doubled().reduced(), self.len.ilog2() as usize)
    }
}

#[inline(never)]
pub fn power<F: Field>(base: &F, exponent: usize) -> F {
    (0..usize::BITS - exponent.leading_zeros()).rev().fold(F::ONE, |power, bit| {
        if exponent >> bit & 1 == 0 { power.squared() } else { power.squared().times(base) }
    })
}

/// `base^((r - 1) / 2^bits)`, if 2^`bits` divides r - 1. It has that order where `base` is no square.
pub fn root_of_unity<F: ScalarField>(base: u32, bits: u32) -> Option<F> {
    let is_set = |bit| uint::bits(&F::MODULUS, bit, 1) == 1;
    let base = F::from_integer([base, 0, 0, 0, 0, 0, 0, 0]).filter(|_| !(1..bits).any(is_set))?;
    // The lowest bit of r - 1 is clear.
    let step =
        |power: F, bit| if bit > 0 && is_set(bit) { power.squared().times(&base) } else { power.squared() };
    Some((bits..F::BITS).rev().fold(F::ONE, step))
}
