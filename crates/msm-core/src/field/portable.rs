//! The `portable` and `wide` backends: four lanes, one after another.

use std::mem::MaybeUninit;

use super::{Element, Field, LANES, Lanes, Mask, Output, Unchecked, mask_of};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Portable<F>([F; LANES]);

impl<F: Field> Portable<F> {
    #[inline(always)]
    fn write_each(out: Output<Self>, write: impl Fn(Output<F>, usize)) {
        // SAFETY: `Self` is an array of `F`, and `MaybeUninit` has the layout of its content.
        let lanes: &mut [MaybeUninit<F>; LANES] = unsafe { &mut *out.as_mut_ptr().cast() };
        lanes.iter_mut().enumerate().for_each(|(lane, out)| write(out, lane));
    }
}

/// Defines operations as those of `F`, on each lane.
macro_rules! lane_by_lane {
    ($($operation:ident($($operand:ident),*);)*) => {$(
        #[inline(never)]
        fn $operation(out: Output<Self>, $($operand: &Self),*) {
            Self::write_each(out, |out, lane| F::$operation(out, $(&$operand.0[lane]),*));
        }
    )*};
}

// SAFETY: every operation writes each lane with one of `F`'s.
unsafe impl<F: Field> Unchecked for Portable<F> {
    const MUL_NANOS: f32 = F::MUL_NANOS;

    lane_by_lane! {
        add(a, b);
        sub(a, b);
        neg(a);
        mul(a, b);
        square(a);
        dot(a, b, c, d);
        mul_sub(a, b, c);
        square_sub(a, b, c);
    }
}

impl<F: Field> Element for Portable<F> {
    const ALL_LANES: Mask = (1 << LANES) - 1;
    const ZERO: Self = Self([F::ZERO; LANES]);

    fn zero_lanes(&self) -> Mask {
        mask_of(|lane| self.0[lane].zero_lanes() != 0)
    }

    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        for (lane, (target, source)) in self.0.iter_mut().zip(&other.0).enumerate() {
            target.replace_lanes(lanes >> lane, source);
        }
    }
}

// SAFETY: as above.
unsafe impl<F: Field> Lanes for Portable<F> {
    type Field = F;
    type Stored = F;
    const STORED_ZERO: F = F::ZERO;
    const NONZERO: Self = Self([F::ONE; LANES]);
    const BACKEND: &str = super::no_carry::BACKEND;

    fn from_fields(fields: &[F; LANES]) -> Self {
        Self(*fields)
    }

    fn to_fields(&self) -> [F; LANES] {
        self.0
    }

    #[inline(never)]
    fn transpose_in(out: Output<Self>, sources: [&F; LANES], negate: Mask) {
        Self::write_each(out, |out, lane| {
            if negate >> lane & 1 == 0 { F::copy(out, sources[lane]) } else { F::neg(out, sources[lane]) }
        });
    }

    unsafe fn write_lanes(&self, targets: [*mut F; LANES]) {
        for (target, &value) in targets.into_iter().zip(&self.0) {
            // SAFETY: the caller gives valid targets.
            unsafe { target.write(value) };
        }
    }
}
