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
use std::mem::MaybeUninit;

use super::{Element, LANES, Lanes, Mask, PrimeField, Unchecked, uint};

/// How a backend arranges signed limbs in vectors, and what it does to them without arithmetic.
pub trait Layout: Copy + Send + Sync + 'static {
    type Stored: Copy + Send + Sync;
    /// The limbs of one lane.
    type Limbs: AsRef<[i64]> + AsMut<[i64]> + Copy;
    const ZERO: Self;
    const STORED_ZERO: Self::Stored;
    const BACKEND: &str;
    const MUL_NANOS: f32;

    fn from_limbs(limbs: &[Self::Limbs; LANES]) -> Self;
    fn to_limbs(&self, lane: usize) -> Self::Limbs;
    fn gather(a: &Self::Stored, b: &Self::Stored, c: &Self::Stored, d: &Self::Stored, negate: Mask) -> Self;
    /// # Safety
    /// As for [`Lanes::write_lanes`].
    unsafe fn write_lanes(
        &self,
        a: *mut Self::Stored,
        b: *mut Self::Stored,
        c: *mut Self::Stored,
        d: *mut Self::Stored,
    );
    fn negated(&self) -> Self;
    /// The lanes whose limbs are all zero.
    fn zero_lanes(&self) -> Mask;
    fn replace_lanes(&mut self, lanes: Mask, other: &Self);
}

type Output<K> = MaybeUninit<<K as KernelSet>::Layout>;
type Limbs<K> = <<K as KernelSet>::Layout as Layout>::Limbs;

/// The generated kernels of one field. Each initialises its output.
pub trait KernelSet: Copy + Send + Sync + 'static {
    type Field: PrimeField;
    type Layout: Layout;
    const LIMB_BITS: u32;
    /// The factors that change the Montgomery radix from the portable element's to the kernels', and back.
    const FROM_PORTABLE: &Self::Layout;
    const TO_PORTABLE: &Self::Layout;

    fn add(out: &mut Output<Self>, a: &Self::Layout, b: &Self::Layout);
    fn sub(out: &mut Output<Self>, a: &Self::Layout, b: &Self::Layout);
    fn reduce(out: &mut Output<Self>, a: &Self::Layout);
    fn sub_reduced(out: &mut Output<Self>, a: &Self::Layout, b: &Self::Layout);
    fn mul(out: &mut Output<Self>, a: &Self::Layout, b: &Self::Layout);
    fn dot(out: &mut Output<Self>, a: &Self::Layout, b: &Self::Layout, c: &Self::Layout, d: &Self::Layout);
    fn square(out: &mut Output<Self>, a: &Self::Layout);
}

/// Declares a [`KernelSet`] for `Base`. `build.rs` writes the calls.
macro_rules! kernel_set {
    (
        name: $name:ident,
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

            impl $crate::field::vector::KernelSet for $name {
                type Field = Base;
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
    fn written_by(kernel: impl FnOnce(&mut Output<K>)) -> Self {
        let mut out = MaybeUninit::uninit();
        kernel(&mut out);
        // SAFETY: every kernel writes all limbs of its output.
        Self(unsafe { out.assume_init() })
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

impl<K: KernelSet> Unchecked for Vector<K> {
    const MUL_NANOS: f32 = K::Layout::MUL_NANOS;

    #[inline(always)]
    fn raw_add(&self, other: &Self) -> Self {
        Self::written_by(|out| K::add(out, &self.0, &other.0))
    }

    #[inline(always)]
    fn raw_sub(&self, other: &Self) -> Self {
        Self::written_by(|out| K::sub(out, &self.0, &other.0))
    }

    #[inline(always)]
    fn raw_reduce(&self) -> Self {
        Self::written_by(|out| K::reduce(out, &self.0))
    }

    #[inline(always)]
    fn raw_sub_reduced(&self, other: &Self) -> Self {
        Self::written_by(|out| K::sub_reduced(out, &self.0, &other.0))
    }

    #[inline(always)]
    fn raw_mul(&self, other: &Self) -> Self {
        Self::written_by(|out| K::mul(out, &self.0, &other.0))
    }

    #[inline(always)]
    fn raw_square(&self) -> Self {
        Self::written_by(|out| K::square(out, &self.0))
    }

    #[inline(always)]
    fn raw_dot(&self, b: &Self, c: &Self, d: &Self) -> Self {
        Self::written_by(|out| K::dot(out, &self.0, &b.0, &c.0, &d.0))
    }

    #[inline(always)]
    fn raw_mul_into(&self, other: &Self, product: &mut Self) {
        // SAFETY: `MaybeUninit` has the layout of its content, and the kernel leaves it initialised.
        K::mul(unsafe { &mut *(&raw mut product.0).cast() }, &self.0, &other.0);
    }
}

impl<K: KernelSet> Element for Vector<K> {
    const ALL_LANES: Mask = (1 << LANES) - 1;
    const ZERO: Self = Self(K::Layout::ZERO);

    #[inline(always)]
    fn negated(&self) -> Self {
        Self(self.0.negated())
    }

    /// A tight value lies strictly between -p and p, with limbs below the base, so zero has one form.
    #[inline(always)]
    fn zero_lanes(&self) -> Mask {
        self.0.zero_lanes()
    }

    #[inline(always)]
    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        self.0.replace_lanes(lanes, &other.0);
    }

    #[target_feature(enable = "simd128")]
    fn assign(&mut self, other: &Self) {
        let (target, source) = ((&raw mut self.0).cast::<v128>(), (&raw const other.0).cast::<v128>());
        for i in 0..size_of::<K::Layout>() / size_of::<v128>() {
            // SAFETY: a layout is an array of `v128`. Volatile, or LLVM makes this a `memory.copy` again.
            unsafe { target.add(i).write(source.add(i).read_volatile()) };
        }
    }
}

impl<K: KernelSet> Lanes for Vector<K> {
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
        Self::written_by(|out| K::mul(out, &K::Layout::from_limbs(&limbs), K::FROM_PORTABLE))
    }

    #[inline(never)]
    fn to_fields(&self) -> [K::Field; LANES] {
        let portable = Self::written_by(|out| K::mul(out, &self.0, K::TO_PORTABLE));
        std::array::from_fn(|lane| {
            K::Field::from_signed_limbs(portable.to_limbs(lane).as_ref(), K::LIMB_BITS)
        })
    }

    #[inline(always)]
    fn gather([a, b, c, d]: [&Self::Stored; LANES], negate: Mask) -> Self {
        Self(K::Layout::gather(a, b, c, d, negate))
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
