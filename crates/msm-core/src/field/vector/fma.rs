//! Limbs as `f64`: two vectors for each limb, with lanes 0 and 1 in the first.

use std::arch::wasm32::*;

use super::{Layout, expand, square_starts, unit_limbs, vectors_of};
use crate::field::{LANES, Mask, Output};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Fma<const LIMBS: usize>([[v128; 2]; LIMBS]);

impl<const LIMBS: usize> Fma<LIMBS> {
    pub const fn splat(limbs: [i64; LIMBS]) -> Self {
        let (mut lanes, mut i) = (Self::ZERO, 0);
        while i < LIMBS {
            lanes.0[i] = [f64x2(limbs[i] as f64, limbs[i] as f64); 2];
            i += 1;
        }
        lanes
    }
}

#[inline]
#[target_feature(enable = "simd128")]
fn transpose(a: v128, b: v128) -> [v128; 2] {
    [i64x2_shuffle::<0, 2>(a, b), i64x2_shuffle::<1, 3>(a, b)]
}

#[inline]
#[target_feature(enable = "simd128")]
fn expand_wide(lanes: Mask) -> [v128; 2] {
    [i64x2_extend_low_i32x4(expand(lanes)), i64x2_extend_high_i32x4(expand(lanes))]
}

/// The sign bits of each set of two lanes.
static SIGNS: [v128; 4] = [f64x2(0.0, 0.0), f64x2(-0.0, 0.0), f64x2(0.0, -0.0), f64x2(-0.0, -0.0)];

// SAFETY: it is a transparent array of `v128` in the generator's order. The functions only move and negate
// limbs, and write whole values.
unsafe impl<const LIMBS: usize> Layout for Fma<LIMBS> {
    type Stored = [f64; LIMBS];
    type Limbs = [i64; LIMBS];
    const ZERO: Self = Self([[f64x2(0.0, 0.0); 2]; LIMBS]);
    const UNIT: Self = Self::splat(unit_limbs());
    const STORED_ZERO: Self::Stored = [0.0; LIMBS];
    const BACKEND: &str = "fma";
    const MUL_NANOS: f32 = 0.57 * (LIMBS * LIMBS) as f32;

    #[target_feature(enable = "simd128")]
    fn from_limbs([a, b, c, d]: &[[i64; LIMBS]; LANES]) -> Self {
        Self(std::array::from_fn(|i| [f64x2(a[i] as f64, b[i] as f64), f64x2(c[i] as f64, d[i] as f64)]))
    }

    #[inline]
    fn to_limbs(&self, lane: usize) -> [i64; LIMBS] {
        // SAFETY: two vectors have the size of four `f64`, and any bits are a valid `f64`.
        self.0.map(|limb| unsafe { std::mem::transmute::<[v128; 2], [f64; LANES]>(limb) }[lane] as i64)
    }

    #[target_feature(enable = "simd128")]
    fn gather(
        out: Output<Self>,
        a: &Self::Stored,
        b: &Self::Stored,
        c: &Self::Stored,
        d: &Self::Stored,
        negate: Mask,
    ) {
        let (limbs, _) = vectors_of(out).as_chunks_mut::<2>();
        for (half, sources) in [[a, b], [c, d]].into_iter().enumerate() {
            let signs = SIGNS[usize::from(negate >> (2 * half) & 3)];
            for i in square_starts(LIMBS, 2) {
                // SAFETY: a square lies within the limbs, and `v128_load` needs no alignment.
                let [low, high] = unsafe {
                    transpose(
                        v128_load(sources[0].as_ptr().add(i).cast()),
                        v128_load(sources[1].as_ptr().add(i).cast()),
                    )
                };
                limbs[i][half].write(v128_xor(low, signs));
                limbs[i + 1][half].write(v128_xor(high, signs));
            }
        }
    }

    #[target_feature(enable = "simd128")]
    unsafe fn write_lanes(
        &self,
        a: *mut Self::Stored,
        b: *mut Self::Stored,
        c: *mut Self::Stored,
        d: *mut Self::Stored,
    ) {
        for (half, targets) in [[a, b], [c, d]].into_iter().enumerate() {
            for i in square_starts(LIMBS, 2) {
                for (target, limbs) in
                    targets.into_iter().zip(transpose(self.0[i][half], self.0[i + 1][half]))
                {
                    // SAFETY: the target is valid, a square lies within it, and no alignment is needed.
                    unsafe { v128_store(target.cast::<f64>().add(i).cast(), limbs) };
                }
            }
        }
    }

    #[target_feature(enable = "simd128")]
    fn negate(out: Output<Self>, a: &Self) {
        for (target, &source) in vectors_of(out).iter_mut().zip(a.0.as_flattened()) {
            target.write(f64x2_neg(source));
        }
    }

    #[target_feature(enable = "simd128")]
    fn zero_lanes(&self) -> Mask {
        let mut lanes = (1 << LANES) - 1;
        for &[low, high] in &self.0 {
            let zero = f64x2_splat(0.0);
            lanes &= i64x2_bitmask(f64x2_eq(low, zero)) | i64x2_bitmask(f64x2_eq(high, zero)) << 2;
            if lanes == 0 {
                break;
            }
        }
        lanes
    }

    #[target_feature(enable = "simd128")]
    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        let masks = expand_wide(lanes);
        for (target, source) in self.0.iter_mut().zip(&other.0) {
            *target = [
                v128_bitselect(source[0], target[0], masks[0]),
                v128_bitselect(source[1], target[1], masks[1]),
            ];
        }
    }
}
