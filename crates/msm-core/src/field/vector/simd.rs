//! Limbs as `i32`: one vector for each limb.

use std::arch::wasm32::*;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Layout, expand, square_starts, unit_limbs, vectors_of};
use crate::field::{LANES, Mask, Output};

/// See [`crate::field::multiply_by_lane`].
pub static BY_LANE: AtomicBool = AtomicBool::new(false);

#[inline(always)]
pub fn is_by_lane() -> bool {
    BY_LANE.load(Ordering::Relaxed)
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Simd<const LIMBS: usize>([v128; LIMBS]);

impl<const LIMBS: usize> Simd<LIMBS> {
    pub const fn splat(limbs: [i64; LIMBS]) -> Self {
        let (mut lanes, mut i) = (Self::ZERO, 0);
        while i < LIMBS {
            let limb = limbs[i] as i32;
            lanes.0[i] = i32x4(limb, limb, limb, limb);
            i += 1;
        }
        lanes
    }
}

#[inline]
#[target_feature(enable = "simd128")]
fn transpose([a, b, c, d]: [v128; 4]) -> [v128; 4] {
    let (ab_low, ab_high) = (i32x4_shuffle::<0, 4, 1, 5>(a, b), i32x4_shuffle::<2, 6, 3, 7>(a, b));
    let (cd_low, cd_high) = (i32x4_shuffle::<0, 4, 1, 5>(c, d), i32x4_shuffle::<2, 6, 3, 7>(c, d));
    [
        i64x2_shuffle::<0, 2>(ab_low, cd_low),
        i64x2_shuffle::<1, 3>(ab_low, cd_low),
        i64x2_shuffle::<0, 2>(ab_high, cd_high),
        i64x2_shuffle::<1, 3>(ab_high, cd_high),
    ]
}

// SAFETY: it is a transparent array of `v128` in the generator's order. The functions only move and negate
// limbs, and write whole values.
unsafe impl<const LIMBS: usize> Layout for Simd<LIMBS> {
    type Stored = [i32; LIMBS];
    type Limbs = [i64; LIMBS];
    const ZERO: Self = Self([i32x4(0, 0, 0, 0); LIMBS]);
    const UNIT: Self = Self::splat(unit_limbs());
    const STORED_ZERO: Self::Stored = [0; LIMBS];
    const BACKEND: &str = "simd";
    const MUL_NANOS: f32 = 0.29 * (LIMBS * LIMBS) as f32;

    #[target_feature(enable = "simd128")]
    fn from_limbs([a, b, c, d]: &[[i64; LIMBS]; LANES]) -> Self {
        Self(std::array::from_fn(|i| i32x4(a[i] as i32, b[i] as i32, c[i] as i32, d[i] as i32)))
    }

    #[inline]
    fn to_limbs(&self, lane: usize) -> [i64; LIMBS] {
        // SAFETY: a vector has the size of four `i32`, and any bits are a valid `i32`.
        self.0.map(|limb| unsafe { std::mem::transmute::<v128, [i32; LANES]>(limb) }[lane].into())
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
        let (limbs, signs) = (vectors_of(out), expand(negate));
        for i in square_starts(LIMBS, 4) {
            // SAFETY: a square lies within the limbs, and `v128_load` needs no alignment.
            let square = |source: &Self::Stored| unsafe { v128_load(source.as_ptr().add(i).cast()) };
            for (j, limb) in transpose([square(a), square(b), square(c), square(d)]).into_iter().enumerate() {
                limbs[i + j].write(i32x4_sub(v128_xor(limb, signs), signs));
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
        for i in square_starts(LIMBS, 4) {
            let square = transpose([self.0[i], self.0[i + 1], self.0[i + 2], self.0[i + 3]]);
            for (target, limbs) in [a, b, c, d].into_iter().zip(square) {
                // SAFETY: the target is valid, a square lies within it, and no alignment is needed.
                unsafe { v128_store(target.cast::<i32>().add(i).cast(), limbs) };
            }
        }
    }

    #[target_feature(enable = "simd128")]
    fn negate(out: Output<Self>, a: &Self) {
        for (target, &source) in vectors_of(out).iter_mut().zip(&a.0) {
            target.write(i32x4_neg(source));
        }
    }

    #[target_feature(enable = "simd128")]
    fn zero_lanes(&self) -> Mask {
        let zero = i32x4_splat(0);
        i32x4_bitmask(i32x4_eq(self.0.iter().fold(zero, |bits, &limb| v128_or(bits, limb)), zero))
    }

    #[target_feature(enable = "simd128")]
    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        let mask = expand(lanes);
        for (target, &source) in self.0.iter_mut().zip(&other.0) {
            *target = v128_bitselect(source, *target, mask);
        }
    }
}
