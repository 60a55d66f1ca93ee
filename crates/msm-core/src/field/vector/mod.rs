//! The `simd` and `fma` backends: lanes whose arithmetic is the kernels that `build.rs` generates.

#[cfg(feature = "fma")]
mod fma;
#[cfg(feature = "simd")]
mod simd;

#[cfg(feature = "fma")]
pub use fma::Fma;
#[cfg(feature = "simd")]
pub use simd::Simd;

use std::arch::wasm32::{i32x4, i32x4_eq, i32x4_splat, v128, v128_and};

use super::{Element, LANES, Lanes, Mask, Output, PrimeField, Unchecked, uint};

/// How a backend arranges signed limbs in vectors, and what it does to them without arithmetic.
///
/// # Safety
/// `gather` and `negate` must initialise their output.
pub unsafe trait Layout: Copy + Send + Sync + 'static {
    type Stored: Copy + Send + Sync;
    /// The limbs of one lane.
    type Limbs: AsRef<[i64]> + AsMut<[i64]> + Copy;
    const ZERO: Self;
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

/// The generated kernels of one field.
///
/// # Safety
/// Each must initialise its output.
pub unsafe trait KernelSet: Copy + Send + Sync + 'static {
    type Field: PrimeField;
    type Layout: Layout;
    const LIMB_BITS: u32;
    /// The factors that change the Montgomery radix from the portable element's to the kernels', and back.
    const FROM_PORTABLE: &Self::Layout;
    const TO_PORTABLE: &Self::Layout;

    fn add(out: Output<Self::Layout>, a: &Self::Layout, b: &Self::Layout);
    fn sub(out: Output<Self::Layout>, a: &Self::Layout, b: &Self::Layout);
    fn reduce(out: Output<Self::Layout>, a: &Self::Layout);
    fn sub_reduced(out: Output<Self::Layout>, a: &Self::Layout, b: &Self::Layout);
    fn mul(out: Output<Self::Layout>, a: &Self::Layout, b: &Self::Layout);
    fn dot(out: Output<Self::Layout>, a: &Self::Layout, b: &Self::Layout, c: &Self::Layout, d: &Self::Layout);
    fn square(out: Output<Self::Layout>, a: &Self::Layout);
}

/// Declares a [`KernelSet`]. `build.rs` writes the calls.
macro_rules! kernel_set {
    (
        name: $name:ident,
        field: $field:ident,
        layout: $layout:ident,
        limbs: $limbs:literal,
        limb_bits: $limb_bits:literal,
        from_portable: $from_portable:expr,
        to_portable: $to_portable:expr,
        constants: [$($constant:literal),*],
        $(fn $kernel:ident($($operand:ident),*) = $symbol:literal;)*
    ) => {
        #[derive(Clone, Copy)]
        pub struct $name;

        const _: () = {
            use std::arch::wasm32::{u64x2, v128};
            use std::mem::MaybeUninit;
            type Layout = $crate::field::vector::$layout<$limbs>;
            static CONSTANTS: &[v128] = &[$(u64x2($constant, $constant)),*];

            // SAFETY: every generated kernel stores all limbs of its result.
            unsafe impl $crate::field::vector::KernelSet for $name {
                type Field = $field;
                type Layout = Layout;
                const LIMB_BITS: u32 = $limb_bits;
                const FROM_PORTABLE: &Layout = &Layout::splat($from_portable);
                const TO_PORTABLE: &Layout = &Layout::splat($to_portable);

                $(#[inline(always)]
                fn $kernel(out: &mut MaybeUninit<Layout>, $($operand: &Layout),*) {
                    #[allow(improper_ctypes)]
                    unsafe extern "C" {
                        #[link_name = $symbol]
                        fn kernel(out: &mut MaybeUninit<Layout>, $($operand: &Layout,)* constants: *const v128);
                    }
                    // SAFETY: the kernel was generated for this layout and these constants, and touches
                    // no other memory. Being borrowed mutably, `out` overlaps no operand.
                    unsafe { kernel(out, $($operand,)* CONSTANTS.as_ptr()) }
                })*
            }
        };
    };
}
pub(crate) use kernel_set;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Vector<K: KernelSet>(K::Layout);

impl<K: KernelSet> Vector<K> {
    #[inline(always)]
    fn layout(out: Output<'_, Self>) -> Output<'_, K::Layout> {
        // SAFETY: `Self` is a transparent wrapper.
        unsafe { &mut *out.as_mut_ptr().cast() }
    }

    /// Lanes with exactly these limbs, for tests of the extremes.
    #[cfg(test)]
    pub fn from_limbs(limbs: &[Limbs<K>; LANES]) -> Self {
        Self(K::Layout::from_limbs(limbs))
    }

    pub fn to_limbs(&self, lane: usize) -> Limbs<K> {
        self.0.to_limbs(lane)
    }
}

/// Defines operations as the kernels of the same names.
macro_rules! by_kernel {
    ($($operation:ident($($operand:ident),*);)*) => {$(
        #[inline(always)]
        fn $operation(out: Output<Self>, $($operand: &Self),*) {
            K::$operation(Self::layout(out), $(&$operand.0),*);
        }
    )*};
}

// SAFETY: the kernels and the layout initialise their outputs, and `copy` writes every vector.
unsafe impl<K: KernelSet> Unchecked for Vector<K> {
    const MUL_NANOS: f32 = K::Layout::MUL_NANOS;

    by_kernel! {
        add(a, b);
        sub(a, b);
        reduce(a);
        sub_reduced(a, b);
        mul(a, b);
        square(a);
        dot(a, b, c, d);
    }

    #[inline(always)]
    fn neg(out: Output<Self>, a: &Self) {
        K::Layout::negate(Self::layout(out), &a.0);
    }

    #[target_feature(enable = "simd128")]
    fn copy(out: Output<Self>, a: &Self) {
        let (target, source) = (out.as_mut_ptr().cast::<v128>(), (&raw const a.0).cast::<v128>());
        for i in 0..size_of::<K::Layout>() / size_of::<v128>() {
            // SAFETY: a layout is an array of `v128`. Volatile, or LLVM makes this a `memory.copy` again.
            unsafe { target.add(i).write(source.add(i).read_volatile()) };
        }
    }
}

impl<K: KernelSet> Element for Vector<K> {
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

// SAFETY: the layout's `gather` initialises its output.
unsafe impl<K: KernelSet> Lanes for Vector<K> {
    type Field = K::Field;
    type Stored = <K::Layout as Layout>::Stored;
    const STORED_ZERO: Self::Stored = K::Layout::STORED_ZERO;
    const BACKEND: &str = K::Layout::BACKEND;

    /// Balanced limbs of a value below p make a loose element.
    #[inline(never)]
    fn from_fields(fields: &[K::Field; LANES]) -> Self {
        let mut limbs = [Self::ZERO.to_limbs(0); LANES];
        for (limbs, field) in limbs.iter_mut().zip(fields) {
            uint::to_balanced_limbs(field.to_montgomery().as_ref(), K::LIMB_BITS, limbs.as_mut());
        }
        Self(value!(K::mul, &K::Layout::from_limbs(&limbs), K::FROM_PORTABLE))
    }

    #[inline(never)]
    fn to_fields(&self) -> [K::Field; LANES] {
        let portable = value!(K::mul, &self.0, K::TO_PORTABLE);
        std::array::from_fn(|lane| {
            K::Field::from_signed_limbs(portable.to_limbs(lane).as_ref(), K::LIMB_BITS)
        })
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

/// All ones in each 32-bit lane that is in `lanes`.
#[inline]
#[target_feature(enable = "simd128")]
fn expand(lanes: Mask) -> v128 {
    let bits = i32x4(1, 2, 4, 8);
    i32x4_eq(v128_and(i32x4_splat(lanes.into()), bits), bits)
}

/// The first limb of each block that is transposed. Where the limbs do not divide into blocks, the last
/// block overlaps the one before.
#[inline(always)]
fn block_starts(limbs: usize, block: usize) -> impl Iterator<Item = usize> {
    (0..limbs.div_ceil(block)).map(move |index| (index * block).min(limbs - block))
}
