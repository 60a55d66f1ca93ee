//! The kernels, written once for both backends, and the contract that each must meet.
//!
//! A *tight* element has |value| <= 3p/4 and limbs barely over half the base. A *loose* one is the sum
//! or difference of two tight ones. `msm-core` gives the two different types, so the input bounds
//! assumed here hold at every call.

use crate::arithmetic::{Arithmetic, Element, Product, VALUE_MARGIN};
use crate::program::{Builder, Constants, Limb, Opcode, Program, Unsound, Value};
use crate::radix::Radix;

/// The bound of a tight value, in multiples of p. Below 1, so zero has only one form.
const TIGHT_VALUE: f64 = 0.75;
/// What carrying all limbs at once, rather than one after another, can leave above half the base.
const CARRY_SLACK: u128 = 8;

/// Limb and value bounds: what a kernel assumes of an operand or promises of its result. The top limb is
/// bounded by the value instead.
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
    let mut contracts: Vec<(_, Vec<Class>, _, Body<A>)> = vec![
        ("add", vec![tight; 2], loose, |w, x| w.combine(A::ADD, &x[0], &x[1])),
        ("sub", vec![tight; 2], loose, |w, x| w.combine(A::SUB, &x[0], &x[1])),
        ("reduce", vec![loose], tight, |_, x| x[0].clone()),
        ("add_reduced", vec![tight; 2], tight, |w, x| w.combine(A::ADD, &x[0], &x[1])),
        ("sub_reduced", vec![loose; 2], tight, |w, x| w.combine(A::SUB, &x[0], &x[1])),
        ("mul", vec![loose; 2], tight, |w, x| w.sum_of_products(x, None)),
    ];
    if A::SUBTRACTS_IN_PRODUCT {
        contracts.extend::<[(_, _, _, Body<A>); _]>([
            ("mul_sub", vec![loose; 3], tight, |w, x| w.sum_of_products(&x[..2], Some(&x[2]))),
            ("dot_sub", vec![loose; 5], tight, |w, x| w.sum_of_products(&x[..4], Some(&x[4]))),
            ("square_sub", vec![loose, tight, tight], tight, |w, x| {
                let sum = w.combine(A::ADD, &x[1], &x[2]);
                w.square(&x[0], Some(&sum))
            }),
        ]);
    } else {
        contracts.extend::<[(_, _, _, Body<A>); _]>([
            ("dot", vec![loose; 4], tight, |w, x| w.sum_of_products(x, None)),
            ("square", vec![loose], tight, |w, x| w.square(&x[0], None)),
        ]);
    }
    let mut writer = Writer::<A> { code: Builder::default(), radix, backend: Default::default() };
    let mut programs = Vec::new();
    for (name, classes, output, body) in contracts {
        let inputs: Vec<_> =
            classes.iter().enumerate().map(|(operand, &class)| writer.input(operand, class)).collect();
        let result = body(&mut writer, &inputs);
        writer.store(result, output);
        let operations = std::mem::take(&mut writer.code.operations);
        programs.push(Program {
            name,
            operands: classes.len(),
            vectors: A::VECTORS,
            by_lane: false,
            operations,
        });
        if let Some(failure) = writer.code.failure {
            return Err(failure);
        }
    }
    if A::RUNS_BY_LANE {
        let mul = programs.iter().find(|program| program.name == "mul").expect("every set multiplies");
        programs.push(mul.by_lane("mul_by_lane"));
    }
    Ok((programs, writer.code.constants))
}

struct Writer<'a, A> {
    code: Builder,
    radix: &'a Radix,
    backend: std::marker::PhantomData<A>,
}

impl<A: Arithmetic> Writer<'_, A> {
    fn input(&self, operand: usize, class: Class) -> Element {
        let limb = |limb| Limb { value: Value::Input { operand, limb }, bound: class.limb };
        Element::new(self.radix, (0..self.radix.len()).map(limb).collect(), class.value)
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

    fn sum_of_products(&mut self, factors: &[Element], subtrahend: Option<&Element>) -> Element {
        let products: Vec<_> = factors.chunks(2).map(|x| Product::Of(&x[0], &x[1])).collect();
        A::montgomery(&mut self.code, self.radix, &products, subtrahend)
    }

    fn square(&mut self, a: &Element, subtrahend: Option<&Element>) -> Element {
        A::montgomery(&mut self.code, self.radix, &[Product::Square(a)], subtrahend)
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
        Element::new(self.radix, limbs, a.value)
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

        let (quotient, error) = A::estimate_quotient(&mut self.code, radix, a.top());
        let error = error + a.rest_in_top_limbs(radix) / radix.modulus_in_top_limbs();
        self.code.require(error < 1.0, "the top limb is too short to estimate a quotient");
        self.code.end_step();
        let limbs = a.limbs.iter().zip(&radix.limbs).map(|(limb, &p)| {
            let value =
                if p == 0 { limb.value } else { A::mul_add(&mut self.code, limb.value, quotient, -p) };
            self.limb(value, room_needed(limb, p))
        });
        let limbs = limbs.collect();
        Element::new(self.radix, limbs, error + VALUE_MARGIN)
    }

    /// Does the least that brings `result` into `class`, checks that it did, and writes it out.
    fn store(&mut self, mut result: Element, class: Class) {
        let limbs_fit = |a: &Element| a.limbs.iter().rev().skip(1).all(|limb| limb.bound <= class.limb);
        if result.value > class.value {
            result = self.subtract_nearest_multiple(&result);
        }
        if !limbs_fit(&result) {
            result = self.carry(&result);
        }
        self.code.require(limbs_fit(&result) && result.value <= class.value, "a result is out of bounds");
        self.code.require(result.top().bound <= A::LIMB_CAPACITY, "a top limb can overflow");
        for (index, limb) in result.limbs.iter().enumerate() {
            self.code.push(Opcode::Store(index), [limb.value]);
            self.code.end_step();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{fma::Fma, simd::Simd};
    use num_bigint::BigInt;

    /// A power of three has dense limbs, as a real modulus has. 3^237 has 376 bits, and 3^160 has 254.
    fn radix(exponent: u32, limb_bits: u32) -> Radix {
        Radix::new(BigInt::from(3).pow(exponent), limb_bits, 0)
    }

    #[test]
    fn thirty_bit_limbs_have_no_room_for_lazy_sums() {
        assert!(generate_with_loose_limbs::<Simd>(&radix(237, 30), 2).is_err());
        assert!(generate_with_loose_limbs::<Simd>(&radix(237, 30), 1).is_ok());
    }

    #[test]
    fn limbs_that_are_too_wide_are_refused() {
        assert!(generate::<Simd>(&radix(237, 31)).is_err());
        assert!(generate::<Fma>(&radix(237, 48)).is_ok());
        assert!(generate::<Fma>(&radix(160, 51)).is_ok());
        assert!(generate::<Fma>(&radix(160, 52)).is_err());
    }

    #[test]
    fn a_top_limb_without_bits_is_refused() {
        assert!(generate::<Fma>(&Radix::new(BigInt::from(3).pow(237), 47, 3)).is_err());
    }
}
