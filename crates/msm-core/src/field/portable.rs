//! The `portable` backend: four lanes, one after another.

use super::{Element, Field, LANES, Lanes, Mask, Unchecked, each_lane, mask_of};

#[derive(Clone, Copy)]
pub struct Portable<F>([F; LANES]);

impl<F: Field> Portable<F> {
    fn zip(&self, other: &Self, operation: impl Fn(&F, &F) -> F) -> Self {
        Self(each_lane(|lane| operation(&self.0[lane], &other.0[lane])))
    }
}

impl<F: Field> Unchecked for Portable<F> {
    const MUL_NANOS: f32 = F::MUL_NANOS;

    fn raw_add(&self, other: &Self) -> Self {
        self.zip(other, F::raw_add)
    }

    fn raw_sub(&self, other: &Self) -> Self {
        self.zip(other, F::raw_sub)
    }

    fn raw_reduce(&self) -> Self {
        *self
    }

    fn raw_sub_reduced(&self, other: &Self) -> Self {
        self.raw_sub(other)
    }

    fn raw_mul(&self, other: &Self) -> Self {
        self.zip(other, F::raw_mul)
    }

    fn raw_square(&self) -> Self {
        Self(each_lane(|lane| self.0[lane].raw_square()))
    }
}

impl<F: Field> Element for Portable<F> {
    const ALL_LANES: Mask = (1 << LANES) - 1;
    const ZERO: Self = Self([F::ZERO; LANES]);

    fn negated(&self) -> Self {
        Self::ZERO.raw_sub(self)
    }

    fn zero_lanes(&self) -> Mask {
        mask_of(|lane| self.0[lane].zero_lanes() != 0)
    }

    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        for (lane, (target, source)) in self.0.iter_mut().zip(&other.0).enumerate() {
            target.replace_lanes(lanes >> lane, source);
        }
    }
}

impl<F: Field> Lanes for Portable<F> {
    type Field = F;
    type Stored = F;
    const STORED_ZERO: F = F::ZERO;
    const BACKEND: &str = "portable";

    fn from_fields(fields: &[F; LANES]) -> Self {
        Self(*fields)
    }

    fn to_fields(&self) -> [F; LANES] {
        self.0
    }

    #[inline(never)]
    fn gather(sources: [&F; LANES], negate: Mask) -> Self {
        Self(each_lane(|lane| if negate >> lane & 1 == 0 { *sources[lane] } else { sources[lane].negated() }))
    }

    unsafe fn write_lanes(&self, targets: [*mut F; LANES]) {
        for (target, &value) in targets.into_iter().zip(&self.0) {
            // SAFETY: the caller gives valid targets.
            unsafe { target.write(value) };
        }
    }
}
