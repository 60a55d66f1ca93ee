//! Field arithmetic, on one element or on four at once.
//! Formulas are written once over [`Element`].

/// The result of a backend's operation, such as `value!(E::mul, &a, &b)`.
macro_rules! value {
    ($operation:path, $($operand:expr),*) => {{
        let mut out = std::mem::MaybeUninit::uninit();
        $operation(&mut out, $($operand),*);
        // SAFETY: a backend's operations initialise their output.
        unsafe { out.assume_init() }
    }};
}

/// Like `&value!(..)`, but the result is never moved, and lasts only to the end of the statement.
macro_rules! temporary {
    ($operation:path, $($operand:expr),*) => {
        $crate::field::written(&mut std::mem::MaybeUninit::uninit(), |out| $operation(out, $($operand),*))
    };
}

/// Runs a backend's operation with an existing value as its output.
macro_rules! assign {
    ($target:expr, $operation:path, $($operand:expr),*) => {{
        let target = $target;
        // SAFETY: a backend's operations leave their output initialised.
        $operation(unsafe { $crate::field::as_output(target) }, $($operand),*)
    }};
}

mod batch_inverse;
mod divsteps;
mod element;
mod no_carry;
mod portable;
mod prime;
mod quadratic;
mod self_test;
mod sqrt;
pub mod uint;
#[cfg(all(target_arch = "wasm32", any(feature = "simd", feature = "fma")))]
pub mod vector;

pub use batch_inverse::inverses;
pub use element::{Element, Factor, Loose, Output, Unchecked};
pub use portable::Portable;
pub use prime::{Fp, Modulus, PrimeField};
pub use quadratic::Fp2;
pub use self_test::known_answers_hold;
pub use sqrt::SquareRoots;

/// Makes the `simd` backend multiply in general registers, for engines that compile widening vector
/// multiplications badly. Results stay the same, so it can be called at any time. Other backends ignore it.
#[cfg_attr(not(all(target_arch = "wasm32", feature = "simd")), expect(unused_variables))]
pub fn multiply_by_lane(by_lane: bool) {
    #[cfg(all(target_arch = "wasm32", feature = "simd"))]
    vector::simd::BY_LANE.store(by_lane, std::sync::atomic::Ordering::Relaxed);
}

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

/// # Safety
/// Only initialised values may be written to the result.
#[inline(always)]
unsafe fn as_output<E>(value: &mut E) -> Output<'_, E> {
    // SAFETY: `MaybeUninit` has the layout of its content.
    unsafe { &mut *(&raw mut *value).cast() }
}

/// For `temporary!` alone.
#[inline(always)]
fn written<E>(out: Output<'_, E>, operation: impl FnOnce(Output<E>)) -> &E {
    operation(out);
    // SAFETY: a backend's operations initialise their output.
    unsafe { out.assume_init_ref() }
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
///
/// # Safety
/// - `transpose_in` must treat its output as the operations of [`Unchecked`] do.
/// - `write_lanes` must write one whole, initialised `Stored` through each target and touch nothing else. It
///   must allow for equal targets, as a short group repeats its last index.
pub unsafe trait Lanes: Element {
    type Field: Field;
    /// One lane on its own, as bases and buckets are kept.
    type Stored: Copy + Send + Sync;
    const STORED_ZERO: Self::Stored;
    /// Some value that is zero in no lane.
    const NONZERO: Self;
    const BACKEND: &str;

    fn from_fields(fields: &[Self::Field; LANES]) -> Self;
    fn to_fields(&self) -> [Self::Field; LANES];
    /// As `from_fields`, but the lanes hold the fields times a constant of the backend, which
    /// `to_scaled_fields` takes off again. That saves a multiplication each way around a linear map.
    fn assign_scaled_fields(&mut self, fields: &[Self::Field; LANES]) {
        *self = Self::from_fields(fields);
    }

    fn to_scaled_fields(&self) -> [Self::Field; LANES] {
        self.to_fields()
    }

    /// Transposes four stored elements into lanes, and negates those in `negate`.
    fn transpose_in(out: Output<Self>, sources: [&Self::Stored; LANES], negate: Mask);
    /// Writes each lane through its target, in order.
    ///
    /// # Safety
    /// Each target must be valid for a write. They may be equal.
    unsafe fn write_lanes(&self, targets: [*mut Self::Stored; LANES]);

    #[inline(always)]
    fn gather(sources: [&Self::Stored; LANES], negate: Mask) -> Self {
        value!(Self::transpose_in, sources, negate)
    }

    #[inline(always)]
    fn assign_gathered(&mut self, sources: [&Self::Stored; LANES], negate: Mask) {
        assign!(self, Self::transpose_in, sources, negate);
    }

    /// Writes lane i to `storage[indices[i]]`.
    #[inline(always)]
    fn scatter(&self, storage: &mut [Self::Stored], indices: [usize; LANES]) {
        assert!(indices.iter().all(|&index| index < storage.len()));
        let start = storage.as_mut_ptr();
        // SAFETY: every index was just checked against the slice, which is borrowed mutably.
        unsafe { self.write_lanes(each_lane(|lane| start.add(indices[lane]))) }
    }

    /// Inverts every lane of every value with one inversion and three multiplications each
    /// (Montgomery's trick). `inverses` is as long as `values`. If one is zero, gives up and returns false.
    fn invert_all(values: &[impl Factor<Of = Self>], inverses: &mut [Self]) -> bool {
        batch_inverse::invert_all(values, inverses)
    }

    fn splat(field: &Self::Field) -> Self {
        Self::from_fields(&[*field; LANES])
    }
}
