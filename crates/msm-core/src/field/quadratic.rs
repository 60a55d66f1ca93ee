//! Fp2 = Fp\[u\] / (u^2 + `K`), over single elements or lanes.

use std::mem::MaybeUninit;

use super::{
    Element, Factor, Field, LANES, Lanes, Mask, Output, PrimeField, SquareRoots, Unchecked, batch_inverse,
    each_lane, sqrt,
};

/// `c0 + c1 u`, where `u^2 = -K`.
#[derive(Clone, Copy, PartialEq, Debug)]
#[repr(C)]
pub struct Fp2<E, const K: u8> {
    pub c0: E,
    pub c1: E,
}

impl<E: Element, const K: u8> Fp2<E, K> {
    #[inline(always)]
    fn halves(out: Output<'_, Self>) -> &mut [MaybeUninit<E>; 2] {
        // SAFETY: `Self` is `repr(C)` with two fields of type `E`, and `MaybeUninit` keeps that layout.
        unsafe { &mut *out.as_mut_ptr().cast() }
    }

    /// `-K value`, at most loose, of a value that is at most loose.
    #[inline(always)]
    fn times_non_residue(out: Output<E>, value: &E) {
        const { assert!(K == 1 || K == 5, "only u^2 = -1 and u^2 = -5 have an addition chain here") };
        if K == 1 {
            return E::neg(out, value);
        }
        let negated = value!(E::sub_reduced, &E::ZERO, value);
        let minus_two = value!(E::sub_reduced, &negated, value);
        E::sub_reduced(out, temporary!(E::add, &minus_two, &minus_two), value);
    }

    /// `c0^2 + K c1^2`.
    #[inline(always)]
    fn norm(out: Output<E>, Self { c0, c1 }: &Self) {
        if K == 1 {
            return E::dot(out, c0, c0, c1, c1);
        }
        E::dot(out, c0, c0, temporary!(E::neg, c1), temporary!(Self::times_non_residue, c1));
    }

    /// Where u^2 = -1, each half of a tight value's square is one product. Calls `write` for each.
    #[inline(always)]
    fn with_square_factors(&self, out: Output<Self>, write: impl Fn(Output<E>, usize, &E, &E)) {
        let ([c0, c1], Self { c0: a0, c1: a1 }) = (Self::halves(out), self);
        write(c0, 0, temporary!(E::add, a0, a1), temporary!(E::sub, a0, a1));
        write(c1, 1, temporary!(E::add, a0, a0), a1);
    }

    /// The inverse, given that of the norm.
    #[inline(always)]
    fn write_inverse(&self, [c0, c1]: &mut [E; 2], norm_inverse: &E) {
        c0.assign_product(&self.c0, norm_inverse);
        c1.assign_product(temporary!(E::neg, &self.c1), norm_inverse);
    }
}

/// Defines operations that work on each half alone.
macro_rules! on_both_halves {
    ($($operation:ident($($operand:ident),*);)*) => {$(
        #[inline(always)]
        fn $operation(out: Output<Self>, $($operand: &Self),*) {
            let [c0, c1] = Self::halves(out);
            E::$operation(c0, $(&$operand.c0),*);
            E::$operation(c1, $(&$operand.c1),*);
        }
    )*};
}

// SAFETY: every operation writes both halves with operations of `E`.
unsafe impl<E: Element, const K: u8> Unchecked for Fp2<E, K> {
    const MUL_NANOS: f32 = 3.0 * E::MUL_NANOS;

    on_both_halves! {
        add(a, b);
        sub(a, b);
        neg(a);
        copy(a);
        reduce(a);
        add_reduced(a, b);
        sub_reduced(a, b);
    }

    /// Lazy reduction: four products, but only two Montgomery reductions.
    #[inline(never)]
    fn mul(out: Output<Self>, a: &Self, b: &Self) {
        let [c0, c1] = Self::halves(out);
        E::dot(c0, &a.c0, &b.c0, &a.c1, temporary!(Self::times_non_residue, &b.c1));
        E::dot(c1, &a.c0, &b.c1, &a.c1, &b.c0);
    }

    #[inline(never)]
    fn mul_sub(out: Output<Self>, a: &Self, b: &Self, c: &Self) {
        let [c0, c1] = Self::halves(out);
        E::dot_sub(c0, &a.c0, &b.c0, &a.c1, temporary!(Self::times_non_residue, &b.c1), &c.c0);
        E::dot_sub(c1, &a.c0, &b.c1, &a.c1, &b.c0, &c.c1);
    }

    /// Two multiplications where u^2 = -1.
    #[inline(never)]
    fn square(out: Output<Self>, a: &Self) {
        if K != 1 {
            return Self::mul(out, a, a);
        }
        Self::with_square_factors(temporary!(Self::reduce, a), out, |out, _, x, y| E::mul(out, x, y));
    }

    #[inline(never)]
    fn square_sub(out: Output<Self>, a: &Self, b: &Self, c: &Self) {
        let sum = &value!(Self::add, b, c);
        if K != 1 {
            return Self::mul_sub(out, a, a, sum);
        }
        Self::with_square_factors(a, out, |out, half, x, y| E::mul_sub(out, x, y, [&sum.c0, &sum.c1][half]));
    }
}

impl<E: Element, const K: u8> Element for Fp2<E, K> {
    const ALL_LANES: Mask = E::ALL_LANES;
    const ZERO: Self = Self { c0: E::ZERO, c1: E::ZERO };

    fn zero_lanes(&self) -> Mask {
        self.c0.zero_lanes() & self.c1.zero_lanes()
    }

    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        self.c0.replace_lanes(lanes, &other.c0);
        self.c1.replace_lanes(lanes, &other.c1);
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
        let mut inverse = [F::ZERO; 2];
        self.write_inverse(&mut inverse, &value!(Self::norm, self).inverse());
        Self::from_components(inverse)
    }

    /// For a root x0 + x1 u, the sum `c0 + sqrt(norm)` is 2 x0^2 or -2K x1^2, and c1 is 2 x0 x1. So the inverse of one
    /// more root gives both halves, with no division.
    fn square_roots(values: [Self; LANES], prime: &SquareRoots<F>) -> [Option<Self>; LANES] {
        let values @ Fp2 { c0, c1 } = &Self::Lanes::from_fields(&values);
        let norm = &value!(Self::Lanes::norm, values);
        let mut sum = prime.inverse_roots(norm).times(norm).plus(c0).reduced();
        // Where c1 is zero, only the norm's other root may be of use.
        sum.replace_lanes(sum.zero_lanes(), &c0.doubled().reduced());
        let square = &sum.doubled().reduced();

        // 1 / (2 x0), or else 1 / (2K x1).
        let mut inverse = prime.inverse_roots(square);
        let is_imaginary =
            F::Lanes::ALL_LANES ^ inverse.times(square).squared().minus_reduced(square).zero_lanes();
        let times_non_residue =
            |value: &F::Lanes| value!(F::Lanes::reduce, temporary!(Self::Lanes::times_non_residue, value));
        // u^2 = -1 only where p = 3 mod 4, and there the first power has served for both cases.
        if K != 1 {
            inverse.replace_lanes(is_imaginary, &prime.inverse_roots(&times_non_residue(square)));
        }
        let (known, other) = (sum.times(&inverse), c1.times(&inverse));
        let mut roots = Fp2 { c0: known, c1: other };
        roots.replace_lanes(is_imaginary, &Fp2 { c0: times_non_residue(&other), c1: known });
        sqrt::checked(&roots, values)
    }
}

// SAFETY: `transpose_in` writes both halves.
unsafe impl<L: Lanes<Field: PrimeField>, const K: u8> Lanes for Fp2<L, K> {
    type Field = Fp2<L::Field, K>;
    type Stored = [L::Stored; 2];
    const STORED_ZERO: Self::Stored = [L::STORED_ZERO; 2];
    const NONZERO: Self = Self { c0: L::NONZERO, c1: L::ZERO };
    const BACKEND: &str = L::BACKEND;

    fn from_fields(fields: &[Self::Field; LANES]) -> Self {
        Self { c0: L::from_fields(&fields.map(|x| x.c0)), c1: L::from_fields(&fields.map(|x| x.c1)) }
    }

    fn to_fields(&self) -> [Self::Field; LANES] {
        let (c0, c1) = (self.c0.to_fields(), self.c1.to_fields());
        each_lane(|lane| Fp2 { c0: c0[lane], c1: c1[lane] })
    }

    #[inline(always)]
    fn transpose_in(out: Output<Self>, sources: [&Self::Stored; LANES], negate: Mask) {
        let [c0, c1] = Self::halves(out);
        L::transpose_in(c0, each_lane(|lane| &sources[lane][0]), negate);
        L::transpose_in(c1, each_lane(|lane| &sources[lane][1]), negate);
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
    fn invert_all(values: &[impl Factor<Of = Self>], inverses: &mut [Self]) -> bool {
        // SAFETY: `Fp2` is `repr(C)` with two fields of type `L`, so it is laid out as `[L; 2]`.
        let halves: &mut [L] =
            unsafe { std::slice::from_raw_parts_mut(inverses.as_mut_ptr().cast(), 2 * inverses.len()) };
        let (norm_inverses, norms) = halves.split_at_mut(values.len());
        norms.iter_mut().zip(values).for_each(|(norm, value)| assign!(norm, Self::norm, value.raw()));
        if !batch_inverse::invert_all(norms, norm_inverses) {
            return false;
        }
        // From the top, so that a result covers only what has been read.
        for (i, value) in values.iter().enumerate().rev() {
            let norm_inverse = &value!(L::copy, &halves[i]);
            value.raw().write_inverse(&mut halves.as_chunks_mut().0[i], norm_inverse);
        }
        true
    }
}
