//! Exact integer arithmetic on `f64` limbs of w bits, by fused multiply-add.
//!
//! Doubles near C = 1.5 * 2^(52+w) are 2^w apart. So `h' = fma(x, y, h)`, started at h = C, gathers the
//! high parts of products, and `fma(x, y, h - h')` is exactly what each step rounded away.

use crate::kernels::{Arithmetic, Product, column_indices, column_terms, double_squared_operand};
use crate::program::{Builder, Limb, Opcode, Opcode::*, Value};
use crate::radix::Radix;

pub struct Fma;

fn float(code: &mut Builder, value: f64) -> Value {
    code.constant(value.to_bits())
}

fn integer(code: &mut Builder, value: i64) -> Limb {
    Limb { value: float(code, value as f64), bound: value.unsigned_abs().into() }
}

fn exact(code: &mut Builder, value: Value, bound: u128) -> Limb {
    code.require(bound <= Fma::LIMB_CAPACITY, "a sum can be rounded");
    Limb { value, bound }
}

fn add(code: &mut Builder, a: Option<Limb>, b: Limb) -> Limb {
    let Some(a) = a else { return b };
    let value = code.push(F64Add, [a.value, b.value]);
    exact(code, value, a.bound + b.bound)
}

/// A running sum of products, as `high - origin + low`.
#[derive(Clone, Copy)]
struct Chain {
    /// C or -C. Two chains of opposite sign lose their origins in one addition.
    origin: f64,
    /// `high.bound` is its distance from the origin.
    high: Limb,
    low: Option<Limb>,
}

impl Chain {
    fn new(code: &mut Builder, radix: &Radix, sign: f64) -> Self {
        let origin = sign * 1.5 * 2f64.powi(52 + radix.limb_bits as i32);
        Self { origin, high: Limb { value: float(code, origin), bound: 0 }, low: None }
    }

    fn has_room(&self, radix: &Radix, term: u128) -> bool {
        self.high.bound + term + radix.half_base() < 1 << (51 + radix.limb_bits)
    }

    /// Moves `high` to `next`, its rounded sum with a term of at most `term`; gives the old minus the new.
    fn advance(&mut self, code: &mut Builder, radix: &Radix, next: Value, term: u128) -> Value {
        code.require(self.has_room(radix, term), "a column can leave its binade");
        let step = code.push(F64Sub, [self.high.value, next]);
        self.high = Limb { value: next, bound: self.high.bound + term + radix.half_base() };
        step
    }

    /// Adds the high part of `x y` to the chain, and gives the low part.
    fn absorb_product(&mut self, code: &mut Builder, radix: &Radix, x: Limb, y: Limb) -> Limb {
        let next = code.push(F64MulAdd, [x.value, y.value, self.high.value]);
        let step = self.advance(code, radix, next, x.bound * y.bound);
        Limb { value: code.push(F64MulAdd, [x.value, y.value, step]), bound: radix.half_base() }
    }

    /// The same for a single limb.
    fn absorb(&mut self, code: &mut Builder, radix: &Radix, x: Limb) -> Limb {
        let next = code.push(F64Add, [x.value, self.high.value]);
        let step = self.advance(code, radix, next, x.bound);
        Limb { value: code.push(F64Add, [x.value, step]), bound: radix.half_base() }
    }

    fn add_product(&mut self, code: &mut Builder, radix: &Radix, (x, y): (Limb, Limb)) {
        let low = self.absorb_product(code, radix, x, y);
        self.low = Some(add(code, self.low, low));
        code.end_step();
    }
}

/// Adds two multiples of the base.
fn add_multiples(code: &mut Builder, radix: &Radix, a: Option<Limb>, b: Limb) -> Limb {
    let Some(a) = a else { return b };
    let bound = a.bound + b.bound;
    code.require(bound >> radix.limb_bits < Fma::LIMB_CAPACITY, "a carry can be rounded");
    Limb { value: code.push(F64Add, [a.value, b.value]), bound }
}

/// The high parts of all `chains`, whose signs alternate: a multiple of the base.
fn high_part(code: &mut Builder, radix: &Radix, chains: &[Chain]) -> Limb {
    let mut total = None;
    for pair in chains.chunks(2) {
        let counterweight = match pair {
            [_, second] => second.high,
            _ => Limb { value: float(code, -pair[0].origin), bound: 0 },
        };
        let high = add_multiples(code, radix, Some(pair[0].high), counterweight);
        total = Some(add_multiples(code, radix, total, high));
    }
    total.expect("a column has a chain")
}

/// Deals a column's terms out to as few chains as hold them, and runs those in turn.
fn sum_terms(code: &mut Builder, radix: &Radix, terms: &[(Limb, Limb)]) -> Vec<Chain> {
    let fits = |count: &usize| {
        let load =
            |first| terms.iter().skip(first).step_by(*count).map(|(x, y)| x.bound * y.bound).sum::<u128>();
        // The spare 2^(6+w) is for the roundings, and for the low part that one chain absorbs at the end.
        (0..*count).all(|first| (load(first) >> radix.limb_bits) + 64 < 1 << 51)
    };
    let count = (1..terms.len()).find(fits).unwrap_or(terms.len());
    let sign = |index: usize| if index.is_multiple_of(2) { 1.0 } else { -1.0 };
    let mut chains: Vec<_> = (0..count).map(|index| Chain::new(code, radix, sign(index))).collect();
    for (index, &term) in terms.iter().enumerate() {
        chains[index % count].add_product(code, radix, term);
    }
    chains
}

impl Arithmetic for Fma {
    const VECTORS: usize = 2;
    const LIMB_CAPACITY: u128 = 1 << 53;
    const ADD: Opcode = F64Add;
    const SUB: Opcode = F64Sub;

    /// The high part stays scaled by the base.
    fn split(code: &mut Builder, radix: &Radix, limb: Limb) -> (Limb, Limb) {
        let origin = Chain::new(code, radix, 1.0).high.value;
        let shifted = code.push(F64Add, [limb.value, origin]);
        let high = code.push(F64Sub, [shifted, origin]);
        let low = Limb { value: code.push(F64Sub, [limb.value, high]), bound: radix.half_base() };
        (low, Limb { value: high, bound: limb.bound + radix.half_base() })
    }

    fn add_carry(code: &mut Builder, radix: &Radix, limb: Limb, high: Limb) -> Limb {
        let scale = float(code, 0.5f64.powi(radix.limb_bits as i32));
        let value = code.push(F64MulAdd, [high.value, scale, limb.value]);
        exact(code, value, limb.bound + (high.bound >> radix.limb_bits))
    }

    fn estimate_quotient(code: &mut Builder, radix: &Radix, top: Limb) -> (Value, f64) {
        let reciprocal = float(code, radix.modulus_in_top_limbs().recip());
        let integer_grid = float(code, 1.5 * 2f64.powi(52));
        let shifted = code.push(F64MulAdd, [top.value, reciprocal, integer_grid]);
        (code.push(F64Sub, [shifted, integer_grid]), 0.5)
    }

    fn mul_add(code: &mut Builder, limb: Value, small: Value, factor: i64) -> Value {
        let factor = integer(code, factor);
        code.push(F64MulAdd, [small, factor.value, limb])
    }

    /// Product scanning, with the reduction woven in (FIPS of Koç, Acar and Kaliski).
    fn montgomery(code: &mut Builder, radix: &Radix, products: &[Product]) -> Vec<Limb> {
        let n = radix.len();
        let doubled = double_squared_operand::<Self>(code, products);
        let mut quotient: Vec<Limb> = Vec::new();
        let mut result = Vec::new();
        let mut carry = None;
        for k in 0..2 * n - 1 {
            let mut terms = column_terms(products, &doubled, k);
            // The newest quotient digit comes last, so that the other terms need not wait for it.
            for i in column_indices(n, k).filter(|&i| i < k && radix.limbs[k - i] != 0) {
                terms.push((quotient[i], integer(code, radix.limbs[k - i])));
            }
            let mut chains = sum_terms(code, radix, &terms);
            let low = chains.iter().filter_map(|chain| chain.low).reduce(|a, b| add(code, Some(a), b));
            let low = low.expect("a column has a term");
            let mut low = carry.map_or(low, |carry| Self::add_carry(code, radix, low, carry));

            code.end_step();

            let inverse = integer(code, radix.negated_inverse);
            let mut scratch = Chain::new(code, radix, 1.0);
            if k >= n || !scratch.has_room(radix, low.bound * inverse.bound) {
                low = chains[0].absorb(code, radix, low);
                code.end_step();
            }
            let mut high = high_part(code, radix, &chains);
            if k < n {
                let digit = scratch.absorb_product(code, radix, low, inverse);
                code.end_step();
                // low + digit p_0 is a multiple of the base, so it needs no splitting to be exact.
                let p0 = integer(code, radix.limbs[0]);
                let value = code.push(F64MulAdd, [digit.value, p0.value, low.value]);
                let cleared = Limb { value, bound: digit.bound * p0.bound + low.bound };
                high = add_multiples(code, radix, Some(high), cleared);
                quotient.push(digit);
            } else {
                result.push(low);
            }
            carry = Some(high);
            code.end_step();
        }
        let zero = integer(code, 0);
        result.extend(carry.map(|carry| Self::add_carry(code, radix, zero, carry)));
        code.end_step();
        result
    }
}
