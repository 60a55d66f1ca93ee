//! The points at which a polynomial is evaluated.

use crate::field::{Factor, Field};

/// The points `shift root^i`, where `root` has the order `len`, a power of two.
#[derive(Clone, Copy)]
pub struct Coset<F> {
    pub len: usize,
    pub root: F,
    pub shift: F,
}

impl<F: Field> Coset<F> {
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
