//! Square roots in a prime field, four at a time.
//!
//! Where p = 3 mod 4, a root is one power. Elsewhere it is Tonelli and Shanks, with the discrete logarithm read from
//! tables a few bits at a time, after Bernstein's "Faster square roots in annoying finite fields". For BLS12-377,
//! where 2^46 divides p - 1, that takes 150 squarings instead of 1000, and every lane does the same work.

use std::any::Any;
use std::sync::Mutex;

use super::{Element, Factor, LANES, Lanes, PrimeField, each_lane, uint};

const DIGIT_BITS: u32 = 6;
/// The bits of an exponent that one multiplication covers.
const WINDOW: u32 = 5;

/// What roots in `F` need. Only a field's first use computes anything.
pub struct SquareRoots<F: 'static>(Option<&'static Tables<F>>);

/// With p - 1 = 2^s t for an odd t, and g of order 2^s.
struct Tables<F> {
    /// The powers of g^(2^s / 2^digit_bits).
    small_roots_of_unity: Vec<F>,
    /// For digit d in place i, g^(-d 2^(i digit_bits) / 2).
    corrections: Vec<Vec<F>>,
}

/// s, for a p whose two lowest words are not those of 1.
#[inline(always)]
fn two_adicity<F: PrimeField>() -> u32 {
    (uint::bits(F::MODULUS.as_ref(), 0, 64) - 1).trailing_zeros()
}

impl<F: PrimeField> Default for SquareRoots<F> {
    fn default() -> Self {
        static KNOWN: Mutex<Vec<&(dyn Any + Sync)>> = Mutex::new(Vec::new());
        Self((two_adicity::<F>() > 1).then(|| {
            let mut known = KNOWN.lock().expect("making tables does not panic");
            known.iter().find_map(|&tables| (tables as &dyn Any).downcast_ref()).unwrap_or_else(|| {
                let tables: &Tables<F> = Box::leak(Box::new(Tables::new()));
                known.push(tables);
                tables
            })
        }))
    }
}

impl<F: PrimeField> SquareRoots<F> {
    /// One root of each value that has any.
    pub fn of(&self, values: [F; LANES]) -> [Option<F>; LANES] {
        let values = &F::Lanes::from_fields(&values);
        checked(&self.inverse_roots(values).times(values), values)
    }

    /// The inverse of a root of each square, and zero for zero. That costs no more than the root. Where
    /// p = 3 mod 4, any other value gets that of its negative.
    #[inline(never)]
    pub(super) fn inverse_roots(&self, values: &F::Lanes) -> F::Lanes {
        let two_adicity = two_adicity::<F>();
        let mut root = power_of_modulus_bits::<F>(values, two_adicity + 1);
        let Some(tables) = self.0.filter(|_| two_adicity > 1) else { return root };
        // The error is a power of g, whose digits go one by one.
        let mut error = root.squared().times(values);
        let digit_bits = DIGIT_BITS.min(two_adicity);
        for (place, corrections) in (0..).zip(&tables.corrections) {
            let bits_left = two_adicity - place * digit_bits;
            let small_roots = square_repeatedly(error, bits_left.saturating_sub(digit_bits)).to_fields();
            let correction = F::Lanes::from_fields(&small_roots.map(|small_root| {
                let logarithm = tables.small_roots_of_unity.iter().position(|&known| known == small_root);
                corrections[logarithm.unwrap_or(0) >> digit_bits.saturating_sub(bits_left)]
            }));
            root = root.times(&correction);
            error = error.times(&correction.squared());
        }
        root
    }
}

/// Those of `roots` whose squares are `values`.
pub(super) fn checked<L: Lanes>(roots: &L, values: &L) -> [Option<L::Field>; LANES] {
    let (exact, roots) = (roots.squared().minus_reduced(values).zero_lanes(), roots.to_fields());
    each_lane(|lane| (exact >> lane & 1 == 1).then_some(roots[lane]))
}

impl<F: PrimeField> Tables<F> {
    fn new() -> Self {
        let two_adicity = two_adicity::<F>();
        let digit_bits = DIGIT_BITS.min(two_adicity);
        let candidates = std::iter::successors(Some(F::ONE), |x| Some(x.plus(&F::ONE).reduced()));
        let generator = candidates
            .map(|candidate| {
                power_of_modulus_bits::<F>(&F::Lanes::splat(&candidate), two_adicity).to_fields()[0]
            })
            .find(|root| square_repeatedly(*root, two_adicity - 1) != F::ONE)
            .expect("half of all elements are not squares");

        let inverse = generator.inverse();
        let corrections = (0..two_adicity).step_by(digit_bits as usize).map(|position| {
            // An odd digit in the first place means that there is no root, so its entry does not matter.
            powers(
                square_repeatedly(inverse, position.saturating_sub(1)),
                digit_bits,
                1 + usize::from(position == 0),
            )
        });
        let small_root = square_repeatedly(generator, two_adicity - digit_bits);
        Self { small_roots_of_unity: powers(small_root, digit_bits, 1), corrections: corrections.collect() }
    }
}

/// `base^(d / divisor)` for each digit d.
#[inline(never)]
fn powers<F: PrimeField>(base: F, digit_bits: u32, divisor: usize) -> Vec<F> {
    let mut powers = vec![F::ONE; 1 << digit_bits];
    (divisor..powers.len()).for_each(|digit| powers[digit] = powers[digit - divisor].times(&base));
    powers
}

fn square_repeatedly<E: Element>(mut value: E, times: u32) -> E {
    let mut square = value;
    for _ in 0..times / 2 {
        square.assign_square(&value);
        value.assign_square(&square);
    }
    if times % 2 == 1 { value.squared() } else { value }
}

/// `base` to the power `p >> shift`, by a sliding window.
#[inline(never)]
fn power_of_modulus_bits<F: PrimeField>(base: &F::Lanes, shift: u32) -> F::Lanes {
    let (mut odd_powers, square) = ([*base; 1 << (WINDOW - 1)], base.squared());
    for i in 1..odd_powers.len() {
        let (lower, higher) = odd_powers.split_at_mut(i);
        higher[0].assign_product(&lower[i - 1], &square);
    }
    // They change places at each step, so that no value is moved.
    let [mut result, mut next] = [&mut { *base }, &mut { square }];
    let mut done = F::BITS - 1;
    while done > shift {
        let mut width = WINDOW.min(done - shift);
        let mut digit = uint::bits(F::MODULUS.as_ref(), done - width, width) as usize;
        (digit, width) = match digit >> (width - 1) {
            0 => (0, 1),
            _ => (digit >> digit.trailing_zeros(), width - digit.trailing_zeros()),
        };
        for _ in 0..width {
            next.assign_square(result);
            (result, next) = (next, result);
        }
        if digit != 0 {
            next.assign_product(result, &odd_powers[digit / 2]);
            (result, next) = (next, result);
        }
        done -= width;
    }
    *result
}
