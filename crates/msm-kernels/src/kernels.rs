//! The kernels, written once for both backends, and the contract that each must meet.
//!
//! A *tight* element has |value| <= 3p/4 and limbs barely over half the base. A *loose* one is the sum
//! or difference of two tight ones. `msm-core` gives the two different types, so the input bounds
//! assumed here hold at every call.

use crate::program::{Builder, Constants, Limb, Opcode, Program, Unsound, Value};
use crate::radix::Radix;

/// The bound of a tight value, in multiples of p. Below 1, so zero has only one form.
const TIGHT_VALUE: f64 = 0.75;
/// What carrying all limbs at once, rather than one after another, can leave above half the base.
const CARRY_SLACK: u128 = 8;
/// Covers the rounding of the `f64` arithmetic on value bounds, and Montgomery quotients just over R/2.
const VALUE_MARGIN: f64 = 1e-6;

/// One term of a sum of products.
pub enum Product<'a> {
    Of(&'a [Limb], &'a [Limb]),
    Square(&'a [Limb]),
}

/// The arithmetic of a backend. Each operation is exact, or reports to the builder that it may not be.
pub trait Arithmetic {
    const VECTORS: usize;
    /// The largest magnitude that a limb can hold.
    const LIMB_CAPACITY: u128;
    const ADD: Opcode;
    const SUB: Opcode;

    /// `(low, high)` with `limb = low + high * base` and `|low| <= base / 2`. `high` is in whatever
    /// form `add_carry` takes.
    fn split(code: &mut Builder, radix: &Radix, limb: Limb) -> (Limb, Limb);
    fn add_carry(code: &mut Builder, radix: &Radix, limb: Limb, high: Limb) -> Limb;
    /// An integer near `top / (p in top limbs)`, and how far from that it can be.
    fn estimate_quotient(code: &mut Builder, radix: &Radix, top: Limb) -> (Value, f64);
    /// `limb + small * factor`, unchecked.
    fn mul_add(code: &mut Builder, limb: Value, small: Value, factor: i64) -> Value;
    /// `(sum of products + m p) / R`, with balanced limbs in m and in all but the result's top limb.
    fn montgomery(code: &mut Builder, radix: &Radix, products: &[Product]) -> Vec<Limb>;
}

/// Four field elements, with a bound on their values in multiples of p.
#[derive(Clone)]
struct Element {
    limbs: Vec<Limb>,
    value: f64,
}

/// Limb and value bounds: what a kernel assumes of an operand or promises of its result.
#[derive(Clone, Copy)]
struct Class {
    limb: u128,
    value: f64,
}

/// All kernels of a field. Sums skip their carries where the products have room for that.
pub fn generate<A: Arithmetic>(radix: &Radix) -> Result<(Vec<Program>, Constants), Unsound> {
    generate_with_loose_limbs::<A>(radix, 2).or_else(|_| generate_with_loose_limbs::<A>(radix, 1))
}

fn generate_with_loose_limbs<A: Arithmetic>(
    radix: &Radix,
    growth: u128,
) -> Result<(Vec<Program>, Constants), Unsound> {
    type Body<A> = fn(&mut Writer<A>, &[Element]) -> Element;
    let tight = Class { limb: radix.half_base() + CARRY_SLACK, value: TIGHT_VALUE };
    let loose = Class { limb: growth * tight.limb, value: 2.0 * tight.value };
    let contracts: [(_, _, _, _, Body<A>); 7] = [
        ("add", 2, tight, loose, |w, x| w.combine(A::ADD, &x[0], &x[1])),
        ("sub", 2, tight, loose, |w, x| w.combine(A::SUB, &x[0], &x[1])),
        ("reduce", 1, loose, tight, |_, x| x[0].clone()),
        ("sub_reduced", 2, loose, tight, |w, x| w.combine(A::SUB, &x[0], &x[1])),
        ("mul", 2, loose, tight, |w, x| w.sum_of_products(x)),
        ("dot", 4, loose, tight, |w, x| w.sum_of_products(x)),
        ("square", 1, loose, tight, |w, x| w.square(&x[0])),
    ];
    let mut writer = Writer::<A> { code: Builder::default(), radix, backend: Default::default() };
    let mut programs = Vec::new();
    for (name, operands, input, output, body) in contracts {
        let inputs: Vec<_> = (0..operands).map(|operand| writer.input(operand, input)).collect();
        let result = body(&mut writer, &inputs);
        writer.store(result, output);
        let operations = std::mem::take(&mut writer.code.operations);
        programs.push(Program { name, operands, vectors: A::VECTORS, operations });
    }
    writer.code.failure.map_or(Ok((programs, writer.code.constants)), Err)
}

struct Writer<'a, A> {
    code: Builder,
    radix: &'a Radix,
    backend: std::marker::PhantomData<A>,
}

impl<A: Arithmetic> Writer<'_, A> {
    fn input(&self, operand: usize, class: Class) -> Element {
        let limb = |limb| Limb { value: Value::Input { operand, limb }, bound: class.limb };
        self.element((0..self.radix.len()).map(limb).collect(), class.value)
    }

    /// The top limb is bounded by the value, give or take what the lower limbs hold.
    fn element(&self, mut limbs: Vec<Limb>, value: f64) -> Element {
        let top = value * self.radix.modulus_in_top_limbs() + self.lower_limbs_in_top_limbs(&limbs);
        limbs.last_mut().expect("at least one limb").bound = top.ceil() as u128;
        Element { limbs, value }
    }

    fn lower_limbs_in_top_limbs(&self, limbs: &[Limb]) -> f64 {
        let widest = limbs[..limbs.len() - 1].iter().map(|limb| limb.bound).max().unwrap_or(0);
        widest as f64 / (2 * self.radix.half_base() - 1) as f64
    }

    fn limb(&mut self, value: Value, bound: u128) -> Limb {
        self.code.require(bound <= A::LIMB_CAPACITY, "a limb can overflow");
        self.code.end_step();
        Limb { value, bound }
    }

    fn combine(&mut self, opcode: Opcode, a: &Element, b: &Element) -> Element {
        let limbs = a.limbs.iter().zip(&b.limbs).map(|(a, b)| {
            let value = self.code.push(opcode, [a.value, b.value]);
            self.limb(value, a.bound + b.bound)
        });
        Element { limbs: limbs.collect(), value: a.value + b.value }
    }

    fn sum_of_products(&mut self, factors: &[Element]) -> Element {
        let products: Vec<_> = factors.chunks(2).map(|x| Product::Of(&x[0].limbs, &x[1].limbs)).collect();
        self.montgomery(&products, factors.chunks(2).map(|x| x[0].value * x[1].value).sum())
    }

    fn square(&mut self, a: &Element) -> Element {
        self.montgomery(&[Product::Square(&a.limbs)], a.value * a.value)
    }

    /// |T + m p| / R <= |T| / R + p / 2, since the limbs of m are balanced.
    fn montgomery(&mut self, products: &[Product], value: f64) -> Element {
        let limbs = A::montgomery(&mut self.code, self.radix, products);
        self.element(limbs, value * self.radix.fill() + 0.5 + VALUE_MARGIN)
    }

    fn carry(&mut self, a: &Element) -> Element {
        let mut incoming = None;
        let mut limbs = Vec::new();
        for (index, &limb) in a.limbs.iter().enumerate() {
            let parts = (index + 1 < a.limbs.len()).then(|| A::split(&mut self.code, self.radix, limb));
            let low = parts.map_or(limb, |(low, _)| low);
            let sum = incoming.map_or(low, |high| A::add_carry(&mut self.code, self.radix, low, high));
            limbs.push(self.limb(sum.value, sum.bound));
            incoming = parts.map(|(_, high)| high);
        }
        self.element(limbs, a.value)
    }

    /// Subtracts the multiple of p that the top limb suggests.
    fn subtract_nearest_multiple(&mut self, a: &Element) -> Element {
        let radix = self.radix;
        // The estimate is within one of value / p, so this bounds it.
        let room_needed =
            |limb: &Limb, p: i64| limb.bound + a.value.ceil() as u128 * p.unsigned_abs() as u128;
        let cramped =
            (a.limbs.iter().zip(&radix.limbs)).any(|(limb, &p)| room_needed(limb, p) > A::LIMB_CAPACITY);
        let a = if cramped { self.carry(a) } else { a.clone() };

        let (quotient, error) = A::estimate_quotient(&mut self.code, radix, a.limbs[radix.len() - 1]);
        let error = error + self.lower_limbs_in_top_limbs(&a.limbs) / radix.modulus_in_top_limbs();
        self.code.require(error < 1.0, "the top limb is too short to estimate a quotient");
        self.code.end_step();
        let limbs = a.limbs.iter().zip(&radix.limbs).map(|(limb, &p)| {
            let value =
                if p == 0 { limb.value } else { A::mul_add(&mut self.code, limb.value, quotient, -p) };
            self.limb(value, room_needed(limb, p))
        });
        let limbs = limbs.collect();
        self.element(limbs, error + VALUE_MARGIN)
    }

    /// Does the least that brings `result` into `class`, checks that it did, and writes it out.
    fn store(&mut self, mut result: Element, class: Class) {
        let limbs_fit = |a: &Element| a.limbs.iter().all(|limb| limb.bound <= class.limb);
        if result.value > class.value {
            result = self.subtract_nearest_multiple(&result);
        }
        if !limbs_fit(&result) {
            result = self.carry(&result);
        }
        self.code.require(limbs_fit(&result) && result.value <= class.value, "a result is out of bounds");
        for (index, limb) in result.limbs.iter().enumerate() {
            self.code.push(Opcode::Store(index), [limb.value]);
            self.code.end_step();
        }
    }
}

/// The limb pairs whose products make up column `k` of `products`. `doubled` is twice the operand of a
/// square, so that each of its cross terms appears once.
pub fn column_terms(products: &[Product], doubled: &[Limb], k: usize) -> Vec<(Limb, Limb)> {
    let terms = |product: &Product| -> Vec<_> {
        match *product {
            Product::Of(a, b) => column_indices(a.len(), k).map(|i| (a[i], b[k - i])).collect(),
            Product::Square(a) => column_indices(a.len(), k)
                .filter(|&i| i <= k - i)
                .map(|i| (if 2 * i == k { a[i] } else { doubled[i] }, a[k - i]))
                .collect(),
        }
    };
    products.iter().flat_map(terms).collect()
}

/// Each i for which limbs i and k - i both exist.
pub fn column_indices(limbs: usize, k: usize) -> std::ops::Range<usize> {
    (k + 1).saturating_sub(limbs)..(k + 1).min(limbs)
}

/// The `doubled` argument of [`column_terms`].
pub fn double_squared_operand<A: Arithmetic>(code: &mut Builder, products: &[Product]) -> Vec<Limb> {
    let [Product::Square(a)] = products else { return Vec::new() };
    let double = |limb: &Limb| {
        code.require(2 * limb.bound <= A::LIMB_CAPACITY, "a doubled limb can overflow");
        let value = code.push(A::ADD, [limb.value, limb.value]);
        code.end_step();
        Limb { value, bound: 2 * limb.bound }
    };
    a[..a.len() - 1].iter().map(double).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{fma::Fma, simd::Simd};
    use num_bigint::BigInt;

    /// 3^237, of 376 bits: dense limbs, as a real modulus has.
    fn radix(limb_bits: u32, limbs: usize) -> Radix {
        Radix::new(BigInt::from(3).pow(237), limb_bits, limbs)
    }

    #[test]
    fn thirty_bit_limbs_have_no_room_for_lazy_sums() {
        assert!(generate_with_loose_limbs::<Simd>(&radix(30, 13), 2).is_err());
        assert!(generate_with_loose_limbs::<Simd>(&radix(30, 13), 1).is_ok());
    }

    #[test]
    fn limbs_that_are_too_wide_are_refused() {
        assert!(generate::<Simd>(&radix(31, 13)).is_err());
        assert!(generate::<Fma>(&radix(48, 8)).is_ok());
        assert!(generate::<Fma>(&radix(51, 8)).is_err());
    }

    #[test]
    fn a_top_limb_without_bits_is_refused() {
        assert!(generate::<Fma>(&radix(47, 9)).is_err());
    }
}
