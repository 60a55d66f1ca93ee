//! One column of a product: a sum of limb products.

use std::ops::Range;

use super::Simd;
use crate::arithmetic::Arithmetic;
use crate::program::{Builder, Limb, Opcode, Opcode::*, Value};
use crate::radix::Radix;

/// Four 64-bit lanes. Sums wrap, so only a column's final value has to fit.
pub type Wide = [Value; 2];

pub fn integer(code: &mut Builder, value: i64) -> Limb {
    code.require(i32::try_from(value).is_ok(), "a constant does not fit a limb");
    let word = u64::from(value as u32);
    Limb { value: code.constant(word << 32 | word), bound: value.unsigned_abs().into() }
}

pub fn difference(code: &mut Builder, a: Limb, b: Limb) -> Limb {
    code.require(a.bound + b.bound <= Simd::LIMB_CAPACITY, "a difference of limbs can overflow");
    Limb { value: code.push(I32Sub, [a.value, b.value]), bound: a.bound + b.bound }
}

fn widening_mul(code: &mut Builder, x: Limb, y: Limb) -> Wide {
    [WideningMulLow, WideningMulHigh].map(|opcode| code.push(opcode, [x.value, y.value]))
}

pub fn accumulate(code: &mut Builder, sum: &mut Option<Wide>, opcode: Opcode, term: Wide) {
    *sum = Some(sum.map_or(term, |sum| [0, 1].map(|half| code.push(opcode, [sum[half], term[half]]))));
    code.end_step();
}

pub fn add_product(code: &mut Builder, sum: &mut Option<Wide>, x: Limb, y: Limb) {
    let term = widening_mul(code, x, y);
    accumulate(code, sum, I64Add, term);
}

/// The low w bits, as a balanced limb.
pub fn low_bits(code: &mut Builder, radix: &Radix, value: Value) -> Limb {
    Limb { value: code.push(I32SignExtend(radix.limb_bits), [value]), bound: radix.half_base() }
}

/// Columns of a product by Scott's arbitrary-degree Karatsuba, which halves the multiplications:
/// `x_i y_j + x_j y_i = (x_i - x_j)(y_j - y_i) + x_i y_i + x_j y_j`.
#[derive(Default)]
pub struct Karatsuba {
    /// `x_i y_i`, from the first index in use.
    diagonal: std::collections::VecDeque<Wide>,
    diagonal_sum: Option<Wide>,
    in_use: Range<usize>,
}

impl Karatsuba {
    /// Adds `x_i y_j` for all i and j in `indices` whose sum is that of its two ends. `indices` never
    /// moves down from one call to the next.
    pub fn add_column(
        &mut self,
        code: &mut Builder,
        sum: &mut Option<Wide>,
        indices: Range<usize>,
        (x, y): (&[Limb], &[Limb]),
        y_difference: impl Fn(&mut Builder, usize, usize) -> Limb,
    ) {
        if indices.is_empty() {
            return;
        }
        for i in self.in_use.end.max(indices.start)..indices.end {
            let term = widening_mul(code, x[i], y[i]);
            self.diagonal.push_back(term);
            accumulate(code, &mut self.diagonal_sum, I64Add, term);
        }
        for term in self.diagonal.drain(..self.diagonal.len() - indices.len()) {
            accumulate(code, &mut self.diagonal_sum, I64Sub, term);
        }
        accumulate(code, sum, I64Add, self.diagonal_sum.expect("the column is not empty"));
        for (i, j) in indices.clone().zip(indices.clone().rev()).take(indices.len() / 2) {
            let factors = (difference(code, x[i], x[j]), y_difference(code, j, i));
            add_product(code, sum, factors.0, factors.1);
        }
        self.in_use = indices;
    }
}
