//! Binds the generated kernels to [`Unchecked`](crate::field::Unchecked).

/// Declares a [`KernelSet`](super::KernelSet) and its arithmetic. `build.rs` writes the calls.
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

            use $crate::field::vector::{KernelSet, Layout, Vector, by_kernel, products, $layout};
            use $crate::field::{Output, Unchecked};

            type Lanes = Vector<$name>;
            static CONSTANTS: &[v128] = &[$(u64x2($constant, $constant)),*];

            impl KernelSet for $name {
                type Field = $field;
                type Layout = $layout<$limbs>;
                const LIMB_BITS: u32 = $limb_bits;
                const FROM_PORTABLE: &Lanes = &Vector($layout::splat($from_portable));
                const TO_PORTABLE: &Lanes = &Vector($layout::splat($to_portable));
            }

            $(#[inline(always)]
            fn $kernel(out: Output<Lanes>, $($operand: &Lanes),*) {
                #[allow(improper_ctypes)]
                unsafe extern "C" {
                    #[link_name = $symbol]
                    fn kernel(out: Output<Lanes>, $($operand: &Lanes,)* constants: *const v128);
                }
                // SAFETY: the kernel was generated for this layout and these constants, and touches
                // no other memory. Being borrowed mutably, `out` overlaps no operand.
                unsafe { kernel(out, $($operand,)* CONSTANTS.as_ptr()) }
            })*

            // SAFETY: every generated kernel stores all limbs of its result, and so do `negate` and the copy.
            unsafe impl Unchecked for Lanes {
                const MUL_NANOS: f32 = <$layout<$limbs>>::MUL_NANOS;

                by_kernel! {
                    add(a, b);
                    sub(a, b);
                    reduce(a);
                    add_reduced(a, b);
                    sub_reduced(a, b);
                }
                products!($layout);

                #[inline(always)]
                fn neg(out: Output<Self>, a: &Self) {
                    a.write_negated(out);
                }

                #[inline(always)]
                fn copy(out: Output<Self>, a: &Self) {
                    a.write_copy(out);
                }
            }
        };
    };
}

/// Defines operations as the kernels of the same names.
macro_rules! by_kernel {
    ($($operation:ident($($operand:ident),*);)*) => {$(
        #[inline(always)]
        fn $operation(out: Output<Self>, $($operand: &Self),*) {
            $operation(out, $($operand),*);
        }
    )*};
}

/// A backend's products. Each such kernel is some kilobytes of the download, so a backend has only four, and
/// makes the other operations of those.
macro_rules! products {
    (Fma) => {
        by_kernel! {
            mul(a, b);
            mul_sub(a, b, c);
            square_sub(a, b, c);
            dot_sub(a, b, c, d, e);
        }

        #[inline(always)]
        fn square(out: Output<Self>, a: &Self) {
            let zero = const { &Vector(Layout::ZERO) };
            square_sub(out, a, zero, zero);
        }

        #[inline(always)]
        fn dot(out: Output<Self>, a: &Self, b: &Self, c: &Self, d: &Self) {
            dot_sub(out, a, b, c, d, const { &Vector(Layout::ZERO) });
        }
    };
    (Simd) => {
        #[inline(always)]
        fn mul(out: Output<Self>, a: &Self, b: &Self) {
            if $crate::field::vector::simd::is_by_lane() { mul_by_lane(out, a, b) } else { mul(out, a, b) }
        }

        #[inline(never)]
        fn square(out: Output<Self>, a: &Self) {
            if $crate::field::vector::simd::is_by_lane() { mul_by_lane(out, a, a) } else { square(out, a) }
        }

        #[inline(never)]
        fn dot(out: Output<Self>, a: &Self, b: &Self, c: &Self, d: &Self) {
            if $crate::field::vector::simd::is_by_lane() {
                return Self::dot_of_two_products(out, a, b, c, d);
            }
            dot(out, a, b, c, d);
        }
    };
}

pub(crate) use {by_kernel, kernel_set, products};
