//! The `simd` and `fma` backends: lanes whose arithmetic is the kernels that `build.rs` generates.

#[cfg(feature = "fma")]
mod fma;
mod kernel_set;
#[cfg(feature = "simd")]
pub(crate) mod simd;

#[cfg(feature = "fma")]
pub use fma::Fma;
pub(crate) use kernel_set::{by_kernel, kernel_set, products};
#[cfg(feature = "simd")]
pub use simd::Simd;

use std::arch::wasm32::{i32x4, i32x4_eq, i32x4_splat, v128, v128_and};
use std::mem::MaybeUninit;

use super::{Element, LANES, Lanes, Mask, Output, PrimeField, Unchecked, uint};

/// How a backend arranges signed limbs in vectors, and what it does to them without arithmetic.
///
/// # Safety
/// The kernels reach a layout through bare pointers, so the compiler checks none of this:
///
/// - **Size.** It is exactly the `v128`s that the generator expects, with no padding: for each limb, least
///   significant first, one for `Simd` and two for `Fma`. Any bits are a valid value.
/// - **Alignment.** It has that of `v128`.
/// - **Initialisation.** `gather` and `negate` write all of their output, and nothing uninitialised.
///   `write_lanes` writes one whole `Stored` through each target, and nothing else.
/// - **Limb bounds.** Every function keeps each limb's magnitude exactly, so that a tight element stays
///   tight, and a loose one loose. The kernels are proved for those classes only: beyond them they stay in
///   bounds of memory, but give wrong sums.
pub unsafe trait Layout: Copy + Send + Sync + 'static {
    type Stored: Copy + Send + Sync;
    /// The limbs of one lane.
    type Limbs: AsRef<[i64]> + AsMut<[i64]> + Copy;
    const ZERO: Self;
    /// The lowest limb is one, and the others are zero.
    const UNIT: Self;
    const STORED_ZERO: Self::Stored;
    const BACKEND: &str;
    const MUL_NANOS: f32;

    fn from_limbs(limbs: &[Self::Limbs; LANES]) -> Self;
    fn to_limbs(&self, lane: usize) -> Self::Limbs;
    fn gather(
        out: Output<Self>,
        a: &Self::Stored,
        b: &Self::Stored,
        c: &Self::Stored,
        d: &Self::Stored,
        negate: Mask,
    );
    /// # Safety
    /// As for [`Lanes::write_lanes`].
    unsafe fn write_lanes(
        &self,
        a: *mut Self::Stored,
        b: *mut Self::Stored,
        c: *mut Self::Stored,
        d: *mut Self::Stored,
    );
    fn negate(out: Output<Self>, a: &Self);
    /// The lanes whose limbs are all zero.
    fn zero_lanes(&self) -> Mask;
    fn replace_lanes(&mut self, lanes: Mask, other: &Self);
}

type Limbs<K> = <<K as KernelSet>::Layout as Layout>::Limbs;

/// One field's constants on one backend. `kernel_set!` makes its kernels the arithmetic of `Vector<Self>`.
pub trait KernelSet: Copy + Send + Sync + 'static {
    type Field: PrimeField;
    type Layout: Layout;
    const LIMB_BITS: u32;
    /// The factors that change the Montgomery radix from the portable element's to the kernels', and back.
    const FROM_PORTABLE: &Vector<Self>;
    const TO_PORTABLE: &Vector<Self>;
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Vector<K: KernelSet>(pub(crate) K::Layout);

impl<K: KernelSet> Vector<K> {
    #[inline(always)]
    fn layout(out: Output<'_, Self>) -> Output<'_, K::Layout> {
        // SAFETY: `Self` is a transparent wrapper.
        unsafe { &mut *out.as_mut_ptr().cast() }
    }

    #[inline(always)]
    pub(crate) fn write_negated(&self, out: Output<Self>) {
        K::Layout::negate(Self::layout(out), &self.0);
    }

    #[target_feature(enable = "simd128")]
    pub(crate) fn write_copy(&self, out: Output<Self>) {
        let (target, source) = (out.as_mut_ptr().cast::<v128>(), (&raw const self.0).cast::<v128>());
        for i in 0..size_of::<K::Layout>() / size_of::<v128>() {
            // SAFETY: a layout is an array of `v128`. Volatile, or LLVM makes this a `memory.copy` again.
            unsafe { target.add(i).write(source.add(i).read_volatile()) };
        }
    }

    /// The words of `fields` as balanced limbs. Being below p, they make a loose element.
    #[inline(never)]
    fn cut(fields: &[K::Field; LANES]) -> Self {
        let mut limbs = [K::Layout::ZERO.to_limbs(0); LANES];
        for (limbs, field) in limbs.iter_mut().zip(fields) {
            uint::to_balanced_limbs(field.to_montgomery().as_ref(), K::LIMB_BITS, limbs.as_mut());
        }
        Self(K::Layout::from_limbs(&limbs))
    }

    /// Lanes with exactly these limbs, for tests of the extremes.
    #[cfg(test)]
    pub fn from_limbs(limbs: &[Limbs<K>; LANES]) -> Self {
        Self(K::Layout::from_limbs(limbs))
    }

    #[inline(always)]
    pub fn to_limbs(&self, lane: usize) -> Limbs<K> {
        self.0.to_limbs(lane)
    }
}

impl<K: KernelSet> Element for Vector<K>
where
    Self: Unchecked,
{
    const ALL_LANES: Mask = (1 << LANES) - 1;
    const ZERO: Self = Self(K::Layout::ZERO);

    /// A tight value lies strictly between -p and p, with limbs below the base, so zero has one form.
    #[inline(always)]
    fn zero_lanes(&self) -> Mask {
        self.0.zero_lanes()
    }

    #[inline(always)]
    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        self.0.replace_lanes(lanes, &other.0);
    }
}

// SAFETY: the layout promises the same of `gather` and `write_lanes`.
unsafe impl<K: KernelSet> Lanes for Vector<K>
where
    Self: Unchecked,
{
    type Field = K::Field;
    type Stored = <K::Layout as Layout>::Stored;
    const STORED_ZERO: Self::Stored = K::Layout::STORED_ZERO;
    const NONZERO: Self = Self(K::Layout::UNIT);
    const BACKEND: &str = K::Layout::BACKEND;

    fn from_fields(fields: &[K::Field; LANES]) -> Self {
        value!(Self::mul, &Self::cut(fields), K::FROM_PORTABLE)
    }

    fn to_fields(&self) -> [K::Field; LANES] {
        value!(Self::mul, self, K::TO_PORTABLE).to_scaled_fields()
    }

    fn assign_scaled_fields(&mut self, fields: &[K::Field; LANES]) {
        assign!(self, Self::reduce, &Self::cut(fields));
    }

    #[inline(never)]
    fn to_scaled_fields(&self) -> [K::Field; LANES] {
        std::array::from_fn(|lane| K::Field::from_signed_limbs(self.to_limbs(lane).as_ref(), K::LIMB_BITS))
    }

    #[inline(always)]
    fn transpose_in(out: Output<Self>, [a, b, c, d]: [&Self::Stored; LANES], negate: Mask) {
        K::Layout::gather(Self::layout(out), a, b, c, d, negate);
    }

    #[inline(always)]
    unsafe fn write_lanes(&self, [a, b, c, d]: [*mut Self::Stored; LANES]) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.0.write_lanes(a, b, c, d) }
    }
}

/// For writing a layout in place. One that is built aside and then moved costs a `memory.copy`.
#[inline(always)]
fn vectors_of<L: Layout>(out: Output<'_, L>) -> &mut [MaybeUninit<v128>] {
    // SAFETY: a layout is an array of `v128`.
    unsafe { std::slice::from_raw_parts_mut(out.as_mut_ptr().cast(), size_of::<L>() / size_of::<v128>()) }
}

const fn unit_limbs<const LIMBS: usize>() -> [i64; LIMBS] {
    let mut limbs = [0; LIMBS];
    limbs[0] = 1;
    limbs
}

/// All ones in each 32-bit lane that is in `lanes`.
#[inline]
#[target_feature(enable = "simd128")]
fn expand(lanes: Mask) -> v128 {
    let bits = i32x4(1, 2, 4, 8);
    i32x4_eq(v128_and(i32x4_splat(lanes.into()), bits), bits)
}

/// The first limb of each square that is transposed. Where the limbs do not divide into squares, the last
/// square overlaps the one before.
#[inline(always)]
fn square_starts(limbs: usize, square: usize) -> impl Iterator<Item = usize> {
    (0..limbs.div_ceil(square)).map(move |index| (index * square).min(limbs - square))
}
