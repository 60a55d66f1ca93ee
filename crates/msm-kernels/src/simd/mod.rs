//! Signed limbs of w bits in `i32x4`, with columns summed in two `i64x2`.

mod column;
mod reduction;

use crate::arithmetic::{Arithmetic, Element, Product, VALUE_MARGIN, column_indices, column_terms};
use crate::program::{Builder, Limb, Opcode, Opcode::*, Value};
use crate::radix::Radix;
use column::{Karatsuba, add_product, difference, integer, low_bits};
use reduction::Reduction;

pub struct Simd;

impl Arithmetic for Simd {
    const VECTORS: usize = 1;
    const LIMB_CAPACITY: u128 = i32::MAX as u128;
    const SUBTRACTS_IN_PRODUCT: bool = false;
    const RUNS_BY_LANE: bool = true;
    const ADD: Opcode = I32Add;
    const SUB: Opcode = I32Sub;

    fn split(code: &mut Builder, radix: &Radix, limb: Limb) -> (Limb, Limb) {
        let low = low_bits(code, radix, limb.value);
        // Rounds up after the shift, by the sign of `low`; rounding before it could overflow.
        let floor = code.push(I32ShiftRight(radix.limb_bits), [limb.value]);
        let borrowed = code.push(I32ShiftRight(31), [low.value]);
        let bound = (limb.bound + radix.half_base()) >> radix.limb_bits;
        (low, Limb { value: code.push(I32Sub, [floor, borrowed]), bound })
    }

    fn add_carry(code: &mut Builder, _: &Radix, limb: Limb, high: Limb) -> Limb {
        Limb { value: code.push(I32Add, [limb.value, high.value]), bound: limb.bound + high.bound }
    }

    /// Fixed point: the top limb is cut to where p has 12 bits, and scaled by 2^24 / p.
    fn estimate_quotient(code: &mut Builder, radix: &Radix, top: Limb) -> (Value, f64) {
        const POINT: u32 = 24;
        let shift = (radix.modulus_in_top_limbs().log2() as u32).saturating_sub(11);
        let divisor = radix.modulus_in_top_limbs() / f64::from(1 << shift);
        let reciprocal = integer(code, (f64::from(1 << POINT) / divisor).round() as i64);
        let half = integer(code, 1 << (POINT - 1));
        let cut_bound = (top.bound >> shift) + 1;
        let fits = cut_bound * reciprocal.bound + half.bound <= Self::LIMB_CAPACITY;
        code.require(fits, "a quotient estimate can overflow");

        let cut = code.push(I32ShiftRight(shift), [top.value]);
        let scaled = code.push(I32Mul, [cut, reciprocal.value]);
        let rounded = code.push(I32Add, [scaled, half.value]);
        let error = 0.5 + divisor.recip() + 0.5 * cut_bound as f64 / f64::from(1 << POINT);
        (code.push(I32ShiftRight(POINT), [rounded]), error)
    }

    fn mul_add(code: &mut Builder, limb: Value, small: Value, factor: i64) -> Value {
        let factor = integer(code, factor);
        let product = code.push(I32Mul, [small, factor.value]);
        code.push(I32Add, [limb, product])
    }

    /// Product scanning, with the reduction woven in (FIPS of Koç, Acar and Kaliski).
    fn montgomery(
        code: &mut Builder,
        radix: &Radix,
        products: &[Product],
        subtrahend: Option<&Element>,
    ) -> Element {
        code.require(subtrahend.is_none(), "this product takes no subtrahend");
        let (n, w) = (radix.len(), radix.limb_bits);
        let doubled = Self::double_squared_operand(code, products);
        let mut by_product: Vec<_> = products.iter().map(|_| Karatsuba::default()).collect();
        let (mut reduction, mut result) = (Reduction::new(code, radix), Vec::new());
        let (mut carry, mut bound) = (None, 0);

        for k in 0..2 * n - 1 {
            let terms = column_terms(products, &doubled, k);
            bound += terms.iter().map(|(x, y)| x.bound * y.bound).sum::<u128>() + reduction.bound(k);
            code.require(bound + radix.half_base() < 1 << 63, "a column can overflow");

            // What the last column gives comes last, so that the rest need not wait for it.
            let mut sum = None;
            for (product, columns) in products.iter().zip(&mut by_product) {
                match *product {
                    Product::Of(Element { limbs: a, .. }, Element { limbs: b, .. }) => {
                        let b_difference = |code: &mut _, j: usize, i: usize| difference(code, b[j], b[i]);
                        columns.add_column(code, &mut sum, column_indices(n, k), (a, b), b_difference);
                    }
                    Product::Square(_) => terms.iter().for_each(|&(x, y)| add_product(code, &mut sum, x, y)),
                }
            }
            reduction.add_column(code, &mut sum, k, carry);

            let low_words = code.push(LowWords, sum.expect("a column has a term"));
            if k < n {
                reduction.clear_column(code, &mut sum, low_words);
            } else {
                result.push(low_bits(code, radix, low_words));
            }

            // x86 has no signed 64-bit shift, so round, add 2^63 and shift unsigned. That leaves each
            // carry 2^(63-w) too large, which no low word sees and the next column takes off.
            let excess = if k == 0 { 0 } else { 1 << (63 - w) };
            let bias = code.constant((1 << 63) + (1 << (w - 1)) - excess);
            carry = sum.map(|sum| {
                sum.map(|half| {
                    let biased = code.push(I64Add, [half, bias]);
                    code.push(I64ShiftRightUnsigned(w), [biased])
                })
            });
            bound = (bound + radix.half_base()) >> w;
            code.end_step();
        }
        code.require(bound <= Self::LIMB_CAPACITY, "the top limb can overflow");
        result.extend(carry.map(|carry| Limb { value: code.push(LowWords, carry), bound }));
        code.end_step();
        let value: f64 = products.iter().map(Product::factors).map(|(a, b)| a.value * b.value).sum();
        Element::new(radix, result, value * radix.fill() + reduction.value() + VALUE_MARGIN)
    }
}
