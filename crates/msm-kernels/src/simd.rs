//! Signed limbs of w bits in `i32x4`, with columns summed in two `i64x2`.

use std::ops::Range;

use crate::arithmetic::{Arithmetic, Element, Product, VALUE_MARGIN, column_indices, column_terms};
use crate::program::{Builder, Limb, Opcode, Opcode::*, Value};
use crate::radix::Radix;

pub struct Simd;

/// Four 64-bit lanes. Sums wrap, so only a column's final value has to fit.
type Wide = [Value; 2];

fn integer(code: &mut Builder, value: i64) -> Limb {
    code.require(i32::try_from(value).is_ok(), "a constant does not fit a limb");
    let word = u64::from(value as u32);
    Limb { value: code.constant(word << 32 | word), bound: value.unsigned_abs().into() }
}

fn difference(code: &mut Builder, a: Limb, b: Limb) -> Limb {
    code.require(a.bound + b.bound <= Simd::LIMB_CAPACITY, "a difference of limbs can overflow");
    Limb { value: code.push(I32Sub, [a.value, b.value]), bound: a.bound + b.bound }
}

fn widening_mul(code: &mut Builder, x: Limb, y: Limb) -> Wide {
    [WideningMulLow, WideningMulHigh].map(|opcode| code.push(opcode, [x.value, y.value]))
}

fn accumulate(code: &mut Builder, sum: &mut Option<Wide>, opcode: Opcode, term: Wide) {
    *sum = Some(sum.map_or(term, |sum| [0, 1].map(|half| code.push(opcode, [sum[half], term[half]]))));
    code.end_step();
}

fn add_product(code: &mut Builder, sum: &mut Option<Wide>, x: Limb, y: Limb) {
    let term = widening_mul(code, x, y);
    accumulate(code, sum, I64Add, term);
}

/// The low w bits, as a balanced limb.
fn low_bits(code: &mut Builder, radix: &Radix, value: Value) -> Limb {
    Limb { value: code.push(I32SignExtend(radix.limb_bits), [value]), bound: radix.half_base() }
}

/// Columns of a product by Scott's arbitrary-degree Karatsuba, which halves the multiplications:
/// `x_i y_j + x_j y_i = (x_i - x_j)(y_j - y_i) + x_i y_i + x_j y_j`.
#[derive(Default)]
struct Karatsuba {
    /// `x_i y_i`, from the first index in use.
    diagonal: std::collections::VecDeque<Wide>,
    diagonal_sum: Option<Wide>,
    in_use: Range<usize>,
}

impl Karatsuba {
    /// Adds `x_i y_j` for all i and j in `indices` whose sum is that of its two ends. `indices` never
    /// moves down from one call to the next.
    fn add_column(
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
        let p: Vec<_> = radix.limbs.iter().map(|&limb| integer(code, limb)).collect();
        let p_is_sparse = radix.limbs.contains(&0);
        let mut by_product: Vec<_> = products.iter().map(|_| Karatsuba::default()).collect();
        let mut by_modulus = Karatsuba::default();
        let (mut quotient, mut result) = (Vec::new(), Vec::new());
        let (mut sum, mut bound) = (None, 0);

        for k in 0..2 * n - 1 {
            let indices = column_indices(n, k);
            let terms = column_terms(products, &doubled, k);
            bound += terms.iter().map(|(x, y)| x.bound * y.bound).sum::<u128>();
            bound += indices.clone().map(|i| radix.half_base() * p[k - i].bound).sum::<u128>();
            code.require(bound + radix.half_base() < 1 << 63, "a column can overflow");

            for (product, columns) in products.iter().zip(&mut by_product) {
                match *product {
                    Product::Of(Element { limbs: a, .. }, Element { limbs: b, .. }) => {
                        let b_difference = |code: &mut _, j: usize, i: usize| difference(code, b[j], b[i]);
                        columns.add_column(code, &mut sum, indices.clone(), (a, b), b_difference);
                    }
                    Product::Square(_) => terms.iter().for_each(|&(x, y)| add_product(code, &mut sum, x, y)),
                }
            }

            // Below column n, digit k is still to be found, so digit 0 has no partner.
            let known = indices.start..indices.end.min(k);
            let paired = if p_is_sparse { known.end..known.end } else { known.start.max(1)..known.end };
            for i in (known.start..paired.start.min(known.end)).filter(|i| p[k - i].bound != 0) {
                add_product(code, &mut sum, quotient[i], p[k - i]);
            }
            let p_difference =
                |code: &mut _, j: usize, i: usize| integer(code, radix.limbs[j] - radix.limbs[i]);
            by_modulus.add_column(code, &mut sum, paired, (&quotient, &p), p_difference);

            let low_words = code.push(LowWords, sum.expect("a column has a term"));
            if k < n {
                // The constant moves the digit to the top of its lane, which keeps a shift off the serial path.
                let inverse = integer(code, radix.negated_inverse << (32 - w));
                let shifted = code.push(I32Mul, [low_words, inverse.value]);
                let value = code.push(I32ShiftRight(32 - w), [shifted]);
                quotient.push(Limb { value, bound: radix.half_base() });
                add_product(code, &mut sum, quotient[k], p[0]);
            } else {
                result.push(low_bits(code, radix, low_words));
            }

            // x86 has no signed 64-bit shift, so round, add 2^63 and shift unsigned. That leaves each
            // carry 2^(63-w) too large, which no low word sees and the next column takes off.
            let excess = if k == 0 { 0 } else { 1 << (63 - w) };
            let bias = code.constant((1 << 63) + (1 << (w - 1)) - excess);
            sum = sum.map(|sum| {
                sum.map(|half| {
                    let biased = code.push(I64Add, [half, bias]);
                    code.push(I64ShiftRightUnsigned(w), [biased])
                })
            });
            bound = (bound + radix.half_base()) >> w;
            code.end_step();
        }
        code.require(bound <= Self::LIMB_CAPACITY, "the top limb can overflow");
        result.extend(sum.map(|sum| Limb { value: code.push(LowWords, sum), bound }));
        code.end_step();
        // |T + m p| / R <= |T| / R + p / 2, since the limbs of m are balanced.
        let value: f64 = products.iter().map(Product::factors).map(|(a, b)| a.value * b.value).sum();
        Element::new(radix, result, value * radix.fill() + 0.5 + VALUE_MARGIN)
    }
}
