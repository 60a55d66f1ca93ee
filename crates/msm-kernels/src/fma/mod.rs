//! Exact integer arithmetic on `f64` limbs of w bits, by fused multiply-add.
//!
//! A product of two limbs has 2w bits, and a double holds 53. But a fused multiply-add rounds only once, so
//! a second one can recover what the first rounded away.
//!
//! Take decimal floats of four digits, and limbs in base 100. Floats near the *origin* C = 500,000 are 100
//! apart, so adding C rounds to a multiple of the base. To sum 37 × 41 + 29 × 23, start at h = C:
//!
//! | Step | Exactly | Rounded |
//! | --- | --- | --- |
//! | `h' = fma(37, 41, h)` | 501,517 | 501,500 |
//! | `fma(37, 41, h - h')` | 1517 - 1500 | 17 |
//! | `h'' = fma(29, 23, h')` | 502,167 | 502,200 |
//! | `fma(29, 23, h' - h'')` | 667 - 700 | -33 |
//!
//! The high parts have gathered in h'' - C = 2200, the low parts add up to -16, and 2200 - 16 is the sum.
//! Only the steps to h round, and those to exactly the base as long as h keeps C's exponent. That, and that
//! sums of low parts stay within 53 bits, is what [`column`] proves. In binary, C is 1.5 × 2^(52+w).

mod column;
mod montgomery;

use crate::arithmetic::{Arithmetic, Element, Product};
use crate::program::{Builder, Limb, Opcode, Opcode::*, Value};
use crate::radix::Radix;
use column::{exact, integer, origin, rounded};

pub struct Fma;

impl Arithmetic for Fma {
    const VECTORS: usize = 2;
    const LIMB_CAPACITY: u128 = column::EXACT_INTEGERS;
    const SUBTRACTS_IN_PRODUCT: bool = true;
    const RUNS_BY_LANE: bool = false;
    const ADD: Opcode = F64Add;
    const SUB: Opcode = F64Sub;

    /// The high part stays scaled by the base.
    fn split(code: &mut Builder, radix: &Radix, limb: Limb) -> (Limb, Limb) {
        let origin = origin(code, radix, 1.0).value;
        let shifted = code.push(F64Add, [limb.value, origin]);
        let high = code.push(F64Sub, [shifted, origin]);
        let low = Limb { value: code.push(F64Sub, [limb.value, high]), bound: radix.half_base() };
        (low, Limb { value: high, bound: limb.bound + radix.half_base() })
    }

    fn add_carry(code: &mut Builder, radix: &Radix, limb: Limb, high: Limb) -> Limb {
        let scale = code.float(radix.base().recip());
        let value = code.push(F64MulAdd, [high.value, scale, limb.value]);
        exact(code, value, limb.bound + (high.bound >> radix.limb_bits))
    }

    fn estimate_quotient(code: &mut Builder, radix: &Radix, top: Limb) -> (Value, f64) {
        let reciprocal = code.float(radix.modulus_in_top_limbs().recip());
        (rounded(code, |code, grid| code.push(F64MulAdd, [top.value, reciprocal, grid])), 0.5)
    }

    fn mul_add(code: &mut Builder, limb: Value, small: Value, factor: i64) -> Value {
        let factor = integer(code, factor);
        code.push(F64MulAdd, [small, factor.value, limb])
    }

    fn montgomery(
        code: &mut Builder,
        radix: &Radix,
        products: &[Product],
        subtrahend: Option<&Element>,
    ) -> Element {
        let doubled = Self::double_squared_operand(code, products);
        montgomery::multiply(code, radix, products, &doubled, subtrahend)
    }
}
