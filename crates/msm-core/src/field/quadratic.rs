//! Fp2 = Fp\[u\] / (u^2 + `K`), over single elements or lanes.

use super::{
    Element, Factor, Field, LANES, Lanes, Mask, PrimeField, SquareRoots, Unchecked, batch_inverse, each_lane,
};

/// `c0 + c1 u`, where `u^2 = -K`.
#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(C)]
pub struct Fp2<E, const K: u8> {
    pub c0: E,
    pub c1: E,
}

impl<E: Element, const K: u8> Fp2<E, K> {
    /// `-K value`, at most loose, of a value that is at most loose.
    #[inline(always)]
    fn times_non_residue(value: &E) -> E {
        const { assert!(K == 1 || K == 5, "only u^2 = -1 and u^2 = -5 have an addition chain here") };
        let negated = value.negated();
        if K == 1 {
            return negated;
        }
        let once = negated.raw_reduce();
        let twice = once.doubled().reduced();
        twice.doubled().minus_reduced(&once.negated())
    }

    /// `c0^2 + K c1^2`.
    fn norm(&self) -> E {
        self.c0.raw_dot(&self.c0, &self.c1, &Self::times_non_residue(&self.c1).negated())
    }

    /// The inverse, given that of the norm.
    fn conjugate_times(&self, factor: &E) -> Self {
        Self { c0: self.c0.times(factor), c1: self.c1.negated().times(factor) }
    }

    #[inline(always)]
    fn zip(&self, other: &Self, operation: impl Fn(&E, &E) -> E) -> Self {
        Self { c0: operation(&self.c0, &other.c0), c1: operation(&self.c1, &other.c1) }
    }
}

impl<E: Element, const K: u8> Unchecked for Fp2<E, K> {
    const MUL_NANOS: f32 = 3.2 * E::MUL_NANOS;

    fn raw_add(&self, other: &Self) -> Self {
        self.zip(other, E::raw_add)
    }

    fn raw_sub(&self, other: &Self) -> Self {
        self.zip(other, E::raw_sub)
    }

    fn raw_reduce(&self) -> Self {
        Self { c0: self.c0.raw_reduce(), c1: self.c1.raw_reduce() }
    }

    fn raw_sub_reduced(&self, other: &Self) -> Self {
        self.zip(other, E::raw_sub_reduced)
    }

    /// Lazy reduction: four products, but only two Montgomery reductions.
    #[inline(never)]
    fn raw_mul(&self, other: &Self) -> Self {
        Self {
            c0: self.c0.raw_dot(&other.c0, &self.c1, &Self::times_non_residue(&other.c1)),
            c1: self.c0.raw_dot(&other.c1, &self.c1, &other.c0),
        }
    }

    /// Two multiplications where u^2 = -1.
    #[inline(never)]
    fn raw_square(&self) -> Self {
        if K != 1 {
            return self.raw_mul(self);
        }
        let Self { c0, c1 } = &self.raw_reduce();
        Self { c0: c0.plus(c1).times(&c0.minus(c1)), c1: c0.doubled().times(c1) }
    }

    #[inline(always)]
    fn raw_mul_into(&self, other: &Self, product: &mut Self) {
        product.assign(&self.raw_mul(other));
    }
}

impl<E: Element, const K: u8> Element for Fp2<E, K> {
    const ALL_LANES: Mask = E::ALL_LANES;
    const ZERO: Self = Self { c0: E::ZERO, c1: E::ZERO };

    fn negated(&self) -> Self {
        Self { c0: self.c0.negated(), c1: self.c1.negated() }
    }

    fn zero_lanes(&self) -> Mask {
        self.c0.zero_lanes() & self.c1.zero_lanes()
    }

    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        self.c0.replace_lanes(lanes, &other.c0);
        self.c1.replace_lanes(lanes, &other.c1);
    }

    fn assign(&mut self, other: &Self) {
        self.c0.assign(&other.c0);
        self.c1.assign(&other.c1);
    }
}

impl<F: PrimeField, const K: u8> Field for Fp2<F, K> {
    type Prime = F;
    type Lanes = Fp2<F::Lanes, K>;
    const DEGREE: usize = 2;
    const ONE: Self = Self { c0: F::ONE, c1: F::ZERO };

    fn from_components([c0, c1]: [F; 2]) -> Self {
        Self { c0, c1 }
    }

    fn components(&self) -> [F; 2] {
        [self.c0, self.c1]
    }

    fn inverse(&self) -> Self {
        self.conjugate_times(&self.norm().inverse())
    }

    /// For a root x0 + x1 u, the two values (c0 +- sqrt(norm)) / 2 are x0^2 and -K x1^2.
    fn square_roots(values: [Self; LANES], prime: &SquareRoots<F>) -> [Option<Self>; LANES] {
        let half = F::ONE.doubled().reduced().inverse();
        let non_residue_inverse = Self::times_non_residue(&F::ONE).inverse();
        let norm_roots = prime.of(values.map(|value| value.norm()));
        let either = each_lane(|lane| match (values[lane], norm_roots[lane]) {
            (Self { c0, c1 }, Some(root)) if c1 != F::ZERO => c0.plus(&root).times(&half),
            (Self { c0, .. }, _) => c0,
        });
        let real_parts = prime.of(either);
        let imaginary_parts = prime.of(either.map(|value| value.times(&non_residue_inverse)));
        each_lane(|lane| {
            let other_part = |part: &F| values[lane].c1.times(&half).times(&part.inverse());
            let root = match (real_parts[lane], imaginary_parts[lane]) {
                (Some(c0), _) => Self { c0, c1: other_part(&c0) },
                (None, c1) => Self { c0: other_part(&c1?), c1: c1? },
            };
            (root.squared() == values[lane]).then_some(root)
        })
    }
}

impl<L: Lanes<Field: PrimeField>, const K: u8> Lanes for Fp2<L, K> {
    type Field = Fp2<L::Field, K>;
    type Stored = [L::Stored; 2];
    const STORED_ZERO: Self::Stored = [L::STORED_ZERO; 2];
    const BACKEND: &str = L::BACKEND;

    fn from_fields(fields: &[Self::Field; LANES]) -> Self {
        Self { c0: L::from_fields(&fields.map(|x| x.c0)), c1: L::from_fields(&fields.map(|x| x.c1)) }
    }

    fn to_fields(&self) -> [Self::Field; LANES] {
        let (c0, c1) = (self.c0.to_fields(), self.c1.to_fields());
        each_lane(|lane| Fp2 { c0: c0[lane], c1: c1[lane] })
    }

    #[inline(always)]
    fn gather(sources: [&Self::Stored; LANES], negate: Mask) -> Self {
        let component = |index: usize| L::gather(each_lane(|lane| &sources[lane][index]), negate);
        Self { c0: component(0), c1: component(1) }
    }

    #[inline(always)]
    unsafe fn write_lanes(&self, targets: [*mut Self::Stored; LANES]) {
        // SAFETY: each target is a valid array of two, by the caller's promise.
        unsafe {
            self.c0.write_lanes(each_lane(|lane| &raw mut (*targets[lane])[0]));
            self.c1.write_lanes(each_lane(|lane| &raw mut (*targets[lane])[1]));
        }
    }

    /// Inverts the norms instead: 6.5 multiplications in Fp for each value, where the plain way takes 9.
    fn invert_all(values: &mut [Self], scratch: &mut [Self]) {
        // SAFETY: `Fp2` is `repr(C)` with two fields of type `L`, so it is laid out as `[L; 2]`.
        let scratch =
            unsafe { std::slice::from_raw_parts_mut(scratch.as_mut_ptr().cast(), 2 * scratch.len()) };
        let (norms, scratch): (&mut [L], _) = scratch.split_at_mut(values.len());
        norms.iter_mut().zip(&*values).for_each(|(norm, value)| norm.assign(&value.norm()));
        batch_inverse::invert_all(norms, scratch);
        values.iter_mut().zip(&*norms).for_each(|(value, norm)| value.assign(&value.conjugate_times(norm)));
    }
}
