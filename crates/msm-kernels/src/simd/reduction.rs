//! Montgomery's reduction, column by column. Each low column gives a digit that the next one needs, and a core
//! waits for that chain longer than for all the other products. So it is kept as short as the modulus allows.

use super::column::{Karatsuba, Wide, accumulate, add_product, difference, integer, low_bits};
use crate::arithmetic::column_indices;
use crate::program::{Builder, Limb, Opcode::*, Value};
use crate::radix::Radix;

/// What folding may add to a result, in multiples of p, and still leave it tight.
const MOST_FOLDED: f64 = 0.2;

pub struct Reduction<'a> {
    radix: &'a Radix,
    p: Vec<Limb>,
    /// The limbs of 1 / B modulo p, if the digits but the last are folded as in [`crate::fma`]: a column's low
    /// bits are then the digit themselves.
    fold: Option<(Vec<i64>, Vec<Limb>)>,
    digits: Vec<Limb>,
    paired: Karatsuba,
}

/// The folded digits add at most this multiple of p to the result.
fn folded_value(radix: &Radix) -> f64 {
    (radix.negated_inverse.unsigned_abs() + 1) as f64 / (radix.base() - 1.0) / 2.0
}

impl<'a> Reduction<'a> {
    pub fn new(code: &mut Builder, radix: &'a Radix) -> Self {
        let mut constants = |limbs: &[i64]| limbs.iter().map(|&limb| integer(code, limb)).collect();
        let folds = radix.limbs[0] != 1 && folded_value(radix) <= MOST_FOLDED;
        let fold = folds.then(|| radix.base_inverse()).map(|limbs| (limbs.clone(), constants(&limbs)));
        Self { radix, p: constants(&radix.limbs), fold, digits: Vec::new(), paired: Karatsuba::default() }
    }

    /// |m p| / R <= p / 2, since the digits of m are balanced.
    pub fn value(&self) -> f64 {
        0.5 + self.fold.as_ref().map_or(0.0, |_| folded_value(self.radix))
    }

    /// The most that the digits add to column `k`.
    pub fn bound(&self, k: usize) -> u128 {
        let factor = |digit: usize| match &self.fold {
            Some((_, fold)) if digit + 1 < self.p.len() => fold.get(k.checked_sub(digit + 1)?),
            _ => self.p.get(k.checked_sub(digit)?),
        };
        (0..self.p.len()).filter_map(factor).map(|limb| self.radix.half_base() * limb.bound).sum()
    }

    /// Adds the products of the earlier columns' digits, and the `carry`.
    pub fn add_column(&mut self, code: &mut Builder, sum: &mut Option<Wide>, k: usize, carry: Option<Wide>) {
        let Self { radix, p, fold, digits, paired } = self;
        let Some(carry) = carry else { return };
        let n = p.len();
        if let Some((limbs, fold)) = fold {
            if let Some(column) = k.checked_sub(2) {
                let fold_difference =
                    |code: &mut _, j: usize, i: usize| integer(code, limbs[j + 1] - limbs[i + 1]);
                paired.add_column(
                    code,
                    sum,
                    column_indices(n - 1, column),
                    (digits, &fold[1..]),
                    fold_difference,
                );
            }
            accumulate(code, sum, I64Add, carry);
            return match k.checked_sub(n - 1) {
                None | Some(0) => add_product(code, sum, digits[k - 1], fold[0]),
                Some(limb) => add_product(code, sum, digits[n - 1], p[limb]),
            };
        }
        // Below column n, digit k is still to be found, so digit 0 has no partner.
        let known = column_indices(n, k).start..k.min(n);
        let pairs =
            if radix.limbs.contains(&0) { known.end..known.end } else { known.start.max(1)..known.end };
        for i in (known.start..pairs.start.min(known.end)).filter(|i| p[k - i].bound != 0) {
            add_product(code, sum, digits[i], p[k - i]);
        }
        let p_difference = |code: &mut _, j: usize, i: usize| integer(code, radix.limbs[j] - radix.limbs[i]);
        paired.add_column(code, sum, pairs, (digits, p), p_difference);
        accumulate(code, sum, I64Add, carry);
    }

    /// Finds a low column's digit. Where it needs no product, rounding the carry takes the low bits off.
    pub fn clear_column(&mut self, code: &mut Builder, sum: &mut Option<Wide>, low_words: Value) {
        let radix = self.radix;
        let digit = if self.fold.is_some() && self.digits.len() + 1 < radix.len() {
            low_bits(code, radix, low_words)
        } else if radix.limbs[0] == 1 {
            let (zero, low) = (integer(code, 0), low_bits(code, radix, low_words));
            difference(code, zero, low)
        } else {
            // The constant moves the digit to the top of its lane, which keeps a shift off the serial path.
            let inverse = integer(code, radix.negated_inverse << (32 - radix.limb_bits));
            let shifted = code.push(I32Mul, [low_words, inverse.value]);
            let value = code.push(I32ShiftRight(32 - radix.limb_bits), [shifted]);
            let digit = Limb { value, bound: radix.half_base() };
            add_product(code, sum, digit, self.p[0]);
            digit
        };
        self.digits.push(digit);
    }
}
