//! Field operations, with limb bounds as types.
//!
//! An element is *tight*. A sum or difference is [`Loose`], and can only be multiplied or reduced.
//! `msm-kernels` proves each kernel for those two classes, so a formula that compiles cannot overflow.
//!
//! Each operation comes by value, for formulas that should read like their source, and as `assign_*` for
//! the hottest loops: moving a value can cost a `memory.copy`, which is a slow call in most engines.

use std::mem::MaybeUninit;

use super::Mask;

/// Where an operation writes its result.
pub type Output<'a, E> = &'a mut MaybeUninit<E>;

/// What a backend implements. Nothing here tells tight from loose, so only `field` calls it.
///
/// # Safety
/// Whatever its operands hold, every operation must leave all of its output initialised, and must never
/// write uninitialised bytes to it, even for a moment: `value!` assumes the first, and `assign!`, which
/// lends a live value as the output, the second. Operands outside their class may give a wrong value, but
/// no undefined behaviour.
pub unsafe trait Unchecked: Copy + Send + Sync + 'static {
    /// A rough time for one multiplication of one element, which the planner weighs other work against.
    const MUL_NANOS: f32;

    fn add(out: Output<Self>, a: &Self, b: &Self);
    fn sub(out: Output<Self>, a: &Self, b: &Self);
    fn neg(out: Output<Self>, a: &Self);
    fn mul(out: Output<Self>, a: &Self, b: &Self);
    fn square(out: Output<Self>, a: &Self);

    // The defaults suit backends whose sums are tight already.

    fn copy(out: Output<Self>, a: &Self) {
        out.write(*a);
    }

    fn reduce(out: Output<Self>, a: &Self) {
        Self::copy(out, a);
    }

    fn sub_reduced(out: Output<Self>, a: &Self, b: &Self) {
        Self::sub(out, a, b);
    }

    fn add_reduced(out: Output<Self>, a: &Self, b: &Self) {
        Self::add(out, a, b);
    }

    /// `a b + c d`.
    fn dot(out: Output<Self>, a: &Self, b: &Self, c: &Self, d: &Self) {
        Self::dot_of_two_products(out, a, b, c, d);
    }

    fn dot_of_two_products(out: Output<Self>, a: &Self, b: &Self, c: &Self, d: &Self) {
        Self::add_reduced(out, temporary!(Self::mul, a, b), temporary!(Self::mul, c, d));
    }

    /// `a b - c`.
    #[inline(always)]
    fn mul_sub(out: Output<Self>, a: &Self, b: &Self, c: &Self) {
        Self::sub_reduced(out, temporary!(Self::mul, a, b), c);
    }

    /// `a^2 - b - c`, of tight operands.
    #[inline(always)]
    fn square_sub(out: Output<Self>, a: &Self, b: &Self, c: &Self) {
        Self::sub_reduced(out, temporary!(Self::square, a), temporary!(Self::add, b, c));
    }

    /// `a b + c d - e`.
    #[inline(always)]
    fn dot_sub(out: Output<Self>, a: &Self, b: &Self, c: &Self, d: &Self, e: &Self) {
        Self::sub_reduced(out, temporary!(Self::dot, a, b, c, d), e);
    }
}

/// One tight field element in each lane.
pub trait Element: Unchecked {
    const ALL_LANES: Mask;
    const ZERO: Self;

    fn zero_lanes(&self) -> Mask;
    /// Takes `lanes` from `other`.
    fn replace_lanes(&mut self, lanes: Mask, other: &Self);

    #[inline(always)]
    fn negated(&self) -> Self {
        value!(Self::neg, self)
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Loose<Self> {
        Loose(value!(Self::add, self, other))
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Loose<Self> {
        Loose(value!(Self::sub, self, other))
    }

    #[inline(always)]
    fn doubled(&self) -> Loose<Self> {
        self.plus(self)
    }

    #[inline(always)]
    fn assign(&mut self, other: &Self) {
        assign!(self, Self::copy, other);
    }

    #[inline(always)]
    fn assign_product(&mut self, a: &impl Factor<Of = Self>, b: &impl Factor<Of = Self>) {
        assign!(self, Self::mul, a.raw(), b.raw());
    }

    #[inline(always)]
    fn assign_square(&mut self, a: &impl Factor<Of = Self>) {
        assign!(self, Self::square, a.raw());
    }

    #[inline(always)]
    fn assign_reduced_difference(&mut self, a: &impl Factor<Of = Self>, b: &impl Factor<Of = Self>) {
        assign!(self, Self::sub_reduced, a.raw(), b.raw());
    }

    #[inline(always)]
    fn assign_reduced_sum(&mut self, a: &Self, b: &Self) {
        assign!(self, Self::add_reduced, a, b);
    }

    /// Becomes `a b - c`.
    #[inline(always)]
    fn assign_product_minus(&mut self, a: &impl Factor<Of = Self>, b: &impl Factor<Of = Self>, c: &Self) {
        assign!(self, Self::mul_sub, a.raw(), b.raw(), c);
    }

    /// Becomes `a^2 - b - c`.
    #[inline(always)]
    fn assign_square_minus(&mut self, a: &Self, b: &Self, c: &Self) {
        assign!(self, Self::square_sub, a, b, c);
    }
}

/// A sum or difference whose carries and reduction are still to be done.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Loose<E>(E);

impl<E: Element> Loose<E> {
    pub const ZERO: Self = Self(E::ZERO);

    #[inline(always)]
    pub fn reduced(&self) -> E {
        value!(E::reduce, &self.0)
    }

    pub fn replace_lanes(&mut self, lanes: Mask, other: &impl Factor<Of = E>) {
        self.0.replace_lanes(lanes, other.raw());
    }

    #[inline(always)]
    pub fn assign_sum(&mut self, a: &E, b: &E) {
        assign!(&mut self.0, E::add, a, b);
    }

    #[inline(always)]
    pub fn assign_difference(&mut self, a: &E, b: &E) {
        assign!(&mut self.0, E::sub, a, b);
    }
}

/// A tight or a loose element.
pub trait Factor {
    type Of: Element;

    #[doc(hidden)]
    fn raw(&self) -> &Self::Of;

    #[inline(always)]
    fn times(&self, other: &impl Factor<Of = Self::Of>) -> Self::Of {
        value!(Self::Of::mul, self.raw(), other.raw())
    }

    #[inline(always)]
    fn squared(&self) -> Self::Of {
        value!(Self::Of::square, self.raw())
    }

    #[inline(always)]
    fn minus_reduced(&self, other: &impl Factor<Of = Self::Of>) -> Self::Of {
        value!(Self::Of::sub_reduced, self.raw(), other.raw())
    }
}

impl<E: Element> Factor for E {
    type Of = E;

    #[inline(always)]
    fn raw(&self) -> &E {
        self
    }
}

impl<E: Element> Factor for Loose<E> {
    type Of = E;

    #[inline(always)]
    fn raw(&self) -> &E {
        &self.0
    }
}
