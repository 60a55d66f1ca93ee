//! Field arithmetic, on one element or on four at once.
//!
//! Formulas are written once over [`Element`]. Limb bounds are types: an element is *tight*, a sum or
//! difference is [`Loose`], and a loose value can only be multiplied or reduced. `msm-kernels` proves
//! each kernel for those two classes, so a formula that compiles cannot overflow.

mod batch_inverse;
mod divsteps;
mod portable;
mod prime;
mod quadratic;
mod self_test;
mod sqrt;
pub mod uint;
#[cfg(all(target_arch = "wasm32", any(feature = "simd", feature = "fma")))]
pub mod vector;

pub use batch_inverse::inverses;
pub use portable::Portable;
pub use prime::{Fp, Modulus, PrimeField};
pub use quadratic::Fp2;
pub use self_test::known_answers_hold;
pub use sqrt::SquareRoots;

/// How many independent elements a [`Lanes`] value holds.
pub const LANES: usize = 4;

/// A set of lanes: bit i stands for lane i.
pub type Mask = u8;

/// One value for each lane. Unlike `array::from_fn`, it is always unrolled.
#[inline(always)]
pub fn each_lane<T>(mut value: impl FnMut(usize) -> T) -> [T; LANES] {
    [value(0), value(1), value(2), value(3)]
}

/// The indices of `range` four at a time. Spare lanes repeat the last index, so they need no special case.
pub fn lane_groups(range: std::ops::Range<usize>) -> impl ExactSizeIterator<Item = [usize; LANES]> {
    let last = range.end.saturating_sub(1);
    range.step_by(LANES).map(move |start| each_lane(|lane| last.min(start + lane)))
}

/// The lanes for which `holds`.
#[inline(always)]
pub fn mask_of(holds: impl Fn(usize) -> bool) -> Mask {
    (0..LANES).fold(0, |mask, lane| mask | Mask::from(holds(lane)) << lane)
}

/// What a backend implements. Nothing here tells tight from loose, so only this module calls it.
pub trait Unchecked: Copy + Send + Sync + 'static {
    /// A rough time for one multiplication of one element, which the planner weighs other work against.
    const MUL_NANOS: f32;

    fn raw_add(&self, other: &Self) -> Self;
    fn raw_sub(&self, other: &Self) -> Self;
    fn raw_reduce(&self) -> Self;
    fn raw_sub_reduced(&self, other: &Self) -> Self;
    fn raw_mul(&self, other: &Self) -> Self;
    fn raw_square(&self) -> Self;

    /// `self b + c d`.
    fn raw_dot(&self, b: &Self, c: &Self, d: &Self) -> Self {
        self.raw_mul(b).raw_add(&c.raw_mul(d)).raw_reduce()
    }

    fn raw_mul_into(&self, other: &Self, product: &mut Self) {
        *product = self.raw_mul(other);
    }
}

/// One tight field element in each lane.
pub trait Element: Unchecked {
    const ALL_LANES: Mask;
    const ZERO: Self;

    fn negated(&self) -> Self;
    fn zero_lanes(&self) -> Mask;
    /// Takes `lanes` from `other`.
    fn replace_lanes(&mut self, lanes: Mask, other: &Self);

    /// `*self = *other`, but without `memory.copy`, which is a slow call in most engines.
    #[inline(always)]
    fn assign(&mut self, other: &Self) {
        *self = *other;
    }

    /// `*self = a b`, without a copy.
    #[inline(always)]
    fn assign_product(&mut self, a: &impl Factor<Of = Self>, b: &impl Factor<Of = Self>) {
        a.raw().raw_mul_into(b.raw(), self);
    }

    #[inline(always)]
    fn plus(&self, other: &Self) -> Loose<Self> {
        Loose(self.raw_add(other))
    }

    #[inline(always)]
    fn minus(&self, other: &Self) -> Loose<Self> {
        Loose(self.raw_sub(other))
    }

    #[inline(always)]
    fn doubled(&self) -> Loose<Self> {
        self.plus(self)
    }
}

/// A sum or difference whose carries and reduction are still to be done.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Loose<E>(E);

impl<E: Element> Loose<E> {
    #[inline(always)]
    pub fn reduced(&self) -> E {
        self.0.raw_reduce()
    }

    pub fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        self.0.replace_lanes(lanes, &other.0);
    }
}

/// A tight or a loose element.
pub trait Factor {
    type Of: Element;

    #[doc(hidden)]
    fn raw(&self) -> &Self::Of;

    #[inline(always)]
    fn times(&self, other: &impl Factor<Of = Self::Of>) -> Self::Of {
        self.raw().raw_mul(other.raw())
    }

    #[inline(always)]
    fn squared(&self) -> Self::Of {
        self.raw().raw_square()
    }

    #[inline(always)]
    fn minus_reduced(&self, other: &impl Factor<Of = Self::Of>) -> Self::Of {
        self.raw().raw_sub_reduced(other.raw())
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

/// A single element in canonical form: the one-lane case, used for input, output and constants.
pub trait Field: Element + PartialEq + std::fmt::Debug {
    type Prime: PrimeField;
    /// The fastest four-lane form in this build.
    type Lanes: Lanes<Field = Self>;
    /// Components over the prime field.
    const DEGREE: usize;
    const ONE: Self;

    fn from_components(components: [Self::Prime; 2]) -> Self;
    /// c0 and c1; the latter is zero in a prime field.
    fn components(&self) -> [Self::Prime; 2];
    /// Zero for zero.
    fn inverse(&self) -> Self;
    fn square_roots(values: [Self; LANES], prime: &SquareRoots<Self::Prime>) -> [Option<Self>; LANES];
}

/// Four field elements that go through the same operations.
pub trait Lanes: Element {
    type Field: Field;
    /// One lane on its own, as bases and buckets are kept.
    type Stored: Copy + Send + Sync;
    const STORED_ZERO: Self::Stored;
    const BACKEND: &str;

    fn from_fields(fields: &[Self::Field; LANES]) -> Self;
    fn to_fields(&self) -> [Self::Field; LANES];
    /// Transposes four stored elements into lanes, and negates those in `negate`.
    fn gather(sources: [&Self::Stored; LANES], negate: Mask) -> Self;
    /// Writes each lane through its target, in order.
    ///
    /// # Safety
    /// Each target must be valid for a write. They may be equal.
    unsafe fn write_lanes(&self, targets: [*mut Self::Stored; LANES]);

    /// Writes lane i to `storage[indices[i]]`.
    #[inline(always)]
    fn scatter(&self, storage: &mut [Self::Stored], indices: [usize; LANES]) {
        assert!(indices.iter().all(|&index| index < storage.len()));
        let start = storage.as_mut_ptr();
        // SAFETY: every index was just checked against the slice, which is borrowed mutably.
        unsafe { self.write_lanes(each_lane(|lane| start.add(indices[lane]))) }
    }

    /// Inverts every lane of every value with one inversion and three multiplications each
    /// (Montgomery's trick). A zero spoils them all. `scratch` is at least as long as `values`.
    fn invert_all(values: &mut [Self], scratch: &mut [Self]) {
        batch_inverse::invert_all(values, scratch);
    }

    fn splat(field: &Self::Field) -> Self {
        Self::from_fields(&[*field; LANES])
    }
}
