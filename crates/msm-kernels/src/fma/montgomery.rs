//! Montgomery's product, column by column, with the reduction woven in. B is the base.
//!
//! **Folding.** The textbook clears each low column with a multiple of p, whose digit takes a multiplication
//! to find, so each column waits long for the last. Here the column's value t is itself the digit: it moves
//! up one column as t K, where K = (1 + q p) / B is 1 / B modulo p, and q = -1 / p modulo B. Only the last
//! low column is cleared in the textbook's way, which keeps the result short.
//!
//! **Centring.** The result's size is known from a few top limbs before its columns are summed. So the
//! nearest multiple of p comes off on the way, and a subtraction needs no reduction of its own.
//!
//! **Pairing.** `x_i y_j + x_j y_i = (x_i - x_j)(y_j - y_i) + x_i y_i + x_j y_j` (Scott's arbitrary-degree
//! Karatsuba) halves the products. The diagonal terms of all operands share one running sum.

use super::column::{Column, NegatedSum, absorb_product, chain_holds, combine, combine_multiples, exact};
use super::column::{integer, origin, rounded};
use crate::arithmetic::{Element, Product, VALUE_MARGIN, column_indices, column_terms};
use crate::program::{Builder, Limb, Opcode::*, Value};
use crate::radix::Radix;

/// With wider limbs, one product of two differences fills a chain.
const WIDEST_PAIRED_LIMB: u32 = 48;
/// A larger digit costs more in further chains than balancing it does.
const LARGEST_DIGIT: u128 = 1 << 49;
/// Products of up to this many times R p leave the result tight without being estimated.
const NEGLIGIBLE_PRODUCTS: f64 = 0.24;

/// See [`crate::arithmetic::Arithmetic::montgomery`].
pub fn multiply(
    code: &mut Builder,
    radix: &Radix,
    products: &[Product],
    doubled: &[Limb],
    subtrahend: Option<&Element>,
) -> Element {
    let fold = radix.base_inverse();
    let diagonal = NegatedSum::new(code, radix);
    let is_paired = radix.limb_bits <= WIDEST_PAIRED_LIMB;
    let (expired, digits) = (vec![diagonal], Vec::new());
    let mut scan =
        Scan { code, radix, products, doubled, fold, is_paired, diagonal, expired, digits, carry: None };
    for k in 0..radix.len() - 1 {
        scan.fold_column(k);
    }
    scan.clear_column();
    scan.finish(subtrahend)
}

struct Scan<'a> {
    code: &'a mut Builder,
    radix: &'a Radix,
    products: &'a [Product<'a>],
    doubled: &'a [Limb],
    /// The limbs of K. Pairing covers all but the lowest, so the newest digit meets only one product.
    fold: Vec<i64>,
    is_paired: bool,
    diagonal: NegatedSum,
    /// Entry i: the diagonal's terms that column n - 1 + i no longer has.
    expired: Vec<NegatedSum>,
    /// One for each low column: the last for p, the others for K.
    digits: Vec<Limb>,
    carry: Option<Limb>,
}

/// A column, and a bound on its value that does not count what pairing adds and takes off again.
struct BoundedColumn {
    column: Column,
    bound: u128,
}

/// Each i < j below `limbs` whose sum is `k`.
fn pairs(limbs: usize, k: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    column_indices(limbs, k).filter(move |&i| 2 * i < k).map(move |i| (i, k - i))
}

impl Scan<'_> {
    /// Column `k` with the carry, but for the product of digit `k - 1`.
    fn sum_column(&mut self, k: usize) -> BoundedColumn {
        let (code, radix, n) = (&mut *self.code, self.radix, self.radix.len());
        let paired = |product: &Product<'_>| self.is_paired && matches!(product, Product::Of(..));
        let operands = self.products.iter().filter(|product| paired(product)).map(Product::factors);
        let block_column = k.checked_sub(2).filter(|_| self.is_paired);

        if let Some(i) = block_column.filter(|&i| i < n - 1) {
            let factors = (self.digits[i], integer(code, self.fold[i + 1]));
            self.diagonal.add_product(code, radix, factors);
        }
        if (1..=n).contains(&k) {
            self.expired.push(self.diagonal);
        }
        for (a, b) in operands.clone().filter(|_| k < n) {
            self.diagonal.add_product(code, radix, (a.limbs[k], b.limbs[k]));
        }
        let mut column =
            Column::with_terms_between(code, self.expired[k.saturating_sub(n - 1)], self.diagonal);

        for (Element { limbs: a, .. }, Element { limbs: b, .. }) in operands {
            for (i, j) in pairs(n, k) {
                let factors = (combine(code, F64Sub, a[i], a[j]), combine(code, F64Sub, b[j], b[i]));
                column.add_product(code, radix, factors);
            }
        }
        let terms = column_terms(self.products, self.doubled, k);
        let mut bound = terms.iter().map(|(x, y)| x.bound * y.bound).sum();
        if !self.products.iter().any(paired) {
            terms.into_iter().for_each(|factors| column.add_product(code, radix, factors));
        }

        for (i, j) in block_column.into_iter().flat_map(|k| pairs(n - 1, k).rev()) {
            let difference = combine(code, F64Sub, self.digits[i], self.digits[j]);
            let factors = (difference, integer(code, self.fold[j + 1] - self.fold[i + 1]));
            column.add_product(code, radix, factors);
        }
        for (i, &digit) in self.digits.iter().enumerate() {
            let (is_folded, j) = (i < n - 1, k - 1 - i);
            let row = if is_folded { &self.fold } else { &radix.limbs[1..] };
            let Some(&limb) = row.get(j).filter(|&&limb| limb != 0) else { continue };
            bound += digit.bound * u128::from(limb.unsigned_abs());
            if !is_folded || (j > 0 && !self.is_paired) {
                let factors = (digit, integer(code, limb));
                column.add_product(code, radix, factors);
            }
        }
        BoundedColumn { column, bound }
    }

    fn add_small(
        &mut self,
        sum: &mut BoundedColumn,
        bound: u128,
        add_to: impl Fn(&mut Builder, Value) -> Value,
    ) {
        sum.column.add_small(self.code, self.radix, bound, add_to);
        sum.bound += bound;
    }

    fn add_carry(&mut self, sum: &mut BoundedColumn) {
        let Some(carry) = self.carry else { return };
        let scale = self.code.float(self.radix.base().recip());
        let bound = carry.bound >> self.radix.limb_bits;
        self.add_small(sum, bound, |code, low| code.push(F64MulAdd, [carry.value, scale, low]));
    }

    /// Gives the low part, and carries the rest.
    fn close(&mut self, BoundedColumn { mut column, bound }: BoundedColumn) -> Limb {
        let (low, high) = (column.low(self.code), column.high(self.code, self.radix));
        self.carry = Some(Limb { bound: high.bound.min(bound + low.bound), ..high });
        low
    }

    /// The low part of a low column, balanced if it `is_too_large`. The product of the newest digit comes
    /// after that, so that the next digit is ready soon after it.
    fn low_column(&mut self, k: usize, is_too_large: impl Fn(u128) -> bool) -> Limb {
        let mut sum = self.sum_column(k);
        self.add_carry(&mut sum);
        if is_too_large(sum.column.low(self.code).bound) {
            sum.column.balance(self.code, self.radix);
        }
        if let Some(&digit) = self.digits.last() {
            let factors = (digit, integer(self.code, self.fold[0]));
            sum.column.add_product(self.code, self.radix, factors);
        }
        self.close(sum)
    }

    fn fold_column(&mut self, k: usize) {
        let largest = LARGEST_DIGIT.max(self.radix.half_base());
        let digit = self.low_column(k, |bound| bound > largest);
        self.digits.push(digit);
    }

    /// Adds the multiple of p that makes the last low column a multiple of the base.
    fn clear_column(&mut self) {
        let radix = self.radix;
        let inverse = integer(self.code, radix.negated_inverse);
        let low = self.low_column(radix.len() - 1, |bound| {
            !chain_holds(radix, (bound + radix.half_base()) * inverse.bound)
        });
        let code = &mut *self.code;
        let mut scratch = origin(code, radix, 1.0);
        let digit = absorb_product(code, radix, &mut scratch, F64MulAdd, (low, inverse));
        code.end_step();
        // Being a multiple of the base, this needs no splitting to be exact.
        let p0 = integer(code, radix.limbs[0]);
        let value = code.push(F64MulAdd, [digit.value, p0.value, low.value]);
        let cleared = Limb { value, bound: digit.bound * p0.bound + low.bound };
        self.carry = self.carry.map(|high| combine_multiples(code, radix, F64Add, high, cleared));
        code.end_step();
        self.digits.push(digit);
    }

    /// The integer nearest to result / p, and how far from that the quotient can be.
    ///
    /// With t for the folded digits and m for the last, the quotient is
    /// `products / (R p) - subtrahend / p + q (t_(n-2) / B^2 + t_(n-3) / B^3 + ...) + m / B`.
    fn estimate_quotient(&mut self, subtrahend: Option<&Element>) -> (Limb, f64) {
        let (code, radix) = (&mut *self.code, self.radix);
        let (base, top_modulus) = (radix.base(), radix.modulus_in_top_limbs());
        // Each term is a value, its weight, and its bound. The weights are in digits, or p / B.
        let mut terms = Vec::new();
        let mut error = 0.5 + VALUE_MARGIN;
        for product in self.products {
            let (a, b) = product.factors();
            let size = a.value * b.value * radix.fill();
            if size <= NEGLIGIBLE_PRODUCTS / self.products.len() as f64 {
                error += size;
                continue;
            }
            let value = code.push(F64Mul, [a.top().value, b.top().value]);
            terms.push((value, top_modulus.recip(), a.top().bound * b.top().bound));
            let (a_rest, b_rest) = (a.rest_in_top_limbs(radix), b.rest_in_top_limbs(radix));
            let unseen = a_rest * (b.top().bound as f64 + b_rest) + b_rest * a.top().bound as f64;
            error += unseen / top_modulus / base;
        }
        if let Some(subtrahend) = subtrahend {
            terms.push((subtrahend.top().value, -base / top_modulus, subtrahend.top().bound));
            error += subtrahend.rest_in_top_limbs(radix) / top_modulus;
        }
        let [earlier @ .., folded, last] = &self.digits[..] else {
            unreachable!("a field has several limbs")
        };
        terms.push((folded.value, radix.negated_inverse as f64 / base, folded.bound));
        error += earlier.iter().map(|digit| digit.bound as f64 / base.powi(2)).sum::<f64>();
        terms.push((last.value, 1.0, last.bound));

        let (mut sum, mut bound) = (None, 0.0);
        for (value, weight, term_bound) in terms {
            let factor = code.float(weight / base);
            sum = Some(match sum {
                Some(sum) => code.push(F64MulAdd, [value, factor, sum]),
                None => code.push(F64Mul, [value, factor]),
            });
            bound += term_bound as f64 * weight.abs() / base;
            code.end_step();
        }
        let value = rounded(code, |code, grid| code.push(F64Add, [sum.expect("there are terms"), grid]));
        code.end_step();
        (Limb { value, bound: (bound + VALUE_MARGIN).round() as u128 }, error)
    }

    /// The high columns.
    fn finish(mut self, subtrahend: Option<&Element>) -> Element {
        let (radix, n) = (self.radix, self.radix.len());
        let (quotient, value) = self.estimate_quotient(subtrahend);
        let mut limbs = Vec::new();
        for i in 0..n - 1 {
            let mut sum = self.sum_column(n + i);
            if let Some(limb) = subtrahend.map(|subtrahend| subtrahend.limbs[i]) {
                self.add_small(&mut sum, limb.bound, |code, low| code.push(F64Sub, [low, limb.value]));
            }
            if radix.limbs[i] != 0 {
                let p = integer(self.code, radix.limbs[i]);
                let bound = quotient.bound * p.bound;
                self.add_small(&mut sum, bound, |code, low| {
                    code.push(F64NegatedMulAdd, [quotient.value, p.value, low])
                });
            }
            self.add_carry(&mut sum);
            sum.column.balance(self.code, radix);
            limbs.push(self.close(sum));
        }
        let (code, carry) = (self.code, self.carry.expect("there is a column"));
        let scale = code.float(radix.base().recip());
        let top = code.push(F64Mul, [carry.value, scale]);
        let mut top = exact(code, top, carry.bound >> radix.limb_bits);
        if let Some(subtrahend) = subtrahend {
            top = combine(code, F64Sub, top, subtrahend.top());
        }
        // Its exact value is the result's top limb, which is small, so this does not round.
        let p = integer(code, radix.limbs[n - 1]);
        top.value = code.push(F64NegatedMulAdd, [quotient.value, p.value, top.value]);
        code.end_step();
        limbs.push(top);
        Element::new(radix, limbs, value)
    }
}
