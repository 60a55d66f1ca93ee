//! What the kernels need of a backend.

use std::ops::Range;

use crate::program::{Builder, Limb, Opcode, Value};
use crate::radix::Radix;

/// Covers the rounding of the `f64` arithmetic on value bounds and on estimates of quotients, and Montgomery
/// quotients just over R/2.
pub const VALUE_MARGIN: f64 = 1e-6;

/// Four field elements, with a bound on their values in multiples of p.
#[derive(Clone)]
pub struct Element {
    pub limbs: Vec<Limb>,
    pub value: f64,
}

impl Element {
    /// The top limb is bounded by the value, give or take what the lower limbs hold.
    pub fn new(radix: &Radix, limbs: Vec<Limb>, value: f64) -> Self {
        let mut element = Self { limbs, value };
        let top = value * radix.modulus_in_top_limbs() + element.rest_in_top_limbs(radix);
        element.limbs[radix.len() - 1].bound = (top * (1.0 + 4.0 * f64::EPSILON)).ceil() as u128;
        element
    }

    pub fn top(&self) -> Limb {
        self.limbs[self.limbs.len() - 1]
    }

    /// The most that the other limbs hold, in units of the top one.
    pub fn rest_in_top_limbs(&self, radix: &Radix) -> f64 {
        let widest = self.limbs[..self.limbs.len() - 1].iter().map(|limb| limb.bound).max().unwrap_or(0);
        widest as f64 / (radix.base() - 1.0)
    }
}

/// One term of a sum of products.
pub enum Product<'a> {
    Of(&'a Element, &'a Element),
    Square(&'a Element),
}

impl<'a> Product<'a> {
    pub fn factors(&self) -> (&'a Element, &'a Element) {
        match *self {
            Self::Of(a, b) => (a, b),
            Self::Square(a) => (a, a),
        }
    }
}

/// The arithmetic of a backend. Each operation is exact, or reports to the builder that it may not be.
pub trait Arithmetic {
    const VECTORS: usize;
    /// The largest magnitude that a limb can hold.
    const LIMB_CAPACITY: u128;
    /// Whether `montgomery` takes a subtrahend.
    const SUBTRACTS_IN_PRODUCT: bool;
    /// Whether its code can also run in general registers.
    const RUNS_BY_LANE: bool;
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
    /// `sum of products / R - subtrahend` modulo p, with balanced limbs but for the top one.
    fn montgomery(
        code: &mut Builder,
        radix: &Radix,
        products: &[Product],
        subtrahend: Option<&Element>,
    ) -> Element;

    /// The `doubled` argument of [`column_terms`].
    fn double_squared_operand(code: &mut Builder, products: &[Product]) -> Vec<Limb> {
        let [Product::Square(Element { limbs, .. })] = products else { return Vec::new() };
        let double = |limb: &Limb| {
            code.require(2 * limb.bound <= Self::LIMB_CAPACITY, "a doubled limb can overflow");
            let value = code.push(Self::ADD, [limb.value, limb.value]);
            code.end_step();
            Limb { value, bound: 2 * limb.bound }
        };
        limbs[..limbs.len() - 1].iter().map(double).collect()
    }
}

/// The limb pairs whose products make up column `k` of `products`. `doubled` is twice the operand of a
/// square, so that each of its cross terms appears once.
pub fn column_terms(products: &[Product], doubled: &[Limb], k: usize) -> Vec<(Limb, Limb)> {
    let terms = |product: &Product| -> Vec<_> {
        let (Element { limbs: a, .. }, Element { limbs: b, .. }) = product.factors();
        let indices = column_indices(a.len(), k);
        match product {
            Product::Of(..) => indices.map(|i| (a[i], b[k - i])).collect(),
            Product::Square(_) => indices
                .filter(|&i| i <= k - i)
                .map(|i| (if 2 * i == k { a[i] } else { doubled[i] }, a[k - i]))
                .collect(),
        }
    };
    products.iter().flat_map(terms).collect()
}

/// Each i for which limbs i and k - i both exist.
pub fn column_indices(limbs: usize, k: usize) -> Range<usize> {
    (k + 1).saturating_sub(limbs)..(k + 1).min(limbs)
}
