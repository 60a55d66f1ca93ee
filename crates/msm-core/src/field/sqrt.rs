//! Square roots in a prime field, four at a time.
//!
//! Tonelli and Shanks, with the discrete logarithm read from tables a few bits at a time, after
//! Bernstein's "Faster square roots in annoying finite fields". For BLS12-377, where 2^46 divides p - 1,
//! that takes 150 squarings instead of 1000, and every lane does the same work.

use super::{Element, Factor, LANES, Lanes, PrimeField, each_lane, uint};

const DIGIT_BITS: u32 = 6;

/// With p - 1 = 2^s t for an odd t, and g of order 2^s.
pub struct SquareRoots<F> {
    two_adicity: u32,
    /// The powers of g^(2^s / 2^digit_bits).
    small_roots_of_unity: Vec<F>,
    /// For digit d in place i, g^(-d 2^(i digit_bits) / 2).
    corrections: Vec<Vec<F>>,
}

impl<F: PrimeField> Default for SquareRoots<F> {
    fn default() -> Self {
        let two_adicity =
            (1..).find(|&bit| uint::bits(F::MODULUS.as_ref(), bit, 1) == 1).expect("p exceeds 1");
        let digit_bits = DIGIT_BITS.min(two_adicity);
        let candidates = std::iter::successors(Some(F::ONE), |x| Some(x.plus(&F::ONE).reduced())).skip(1);
        let generator = candidates
            .map(|candidate| power_of_modulus_bits::<F, _>(&candidate, F::ONE, two_adicity))
            .find(|root| square_repeatedly(*root, two_adicity - 1) != F::ONE)
            .expect("half of all elements are not squares");

        let powers = |base: F| std::iter::successors(Some(F::ONE), move |x| Some(x.times(&base)));
        let inverse = generator.inverse();
        let corrections = (0..two_adicity).step_by(digit_bits as usize).map(|position| match position {
            // An odd digit here means that there is no root, so its entry does not matter.
            0 => powers(inverse).flat_map(|power| [power; 2]).take(1 << digit_bits).collect(),
            _ => powers(square_repeatedly(inverse, position - 1)).take(1 << digit_bits).collect(),
        });
        let small_root = square_repeatedly(generator, two_adicity - digit_bits);
        Self {
            two_adicity,
            small_roots_of_unity: powers(small_root).take(1 << digit_bits).collect(),
            corrections: corrections.collect(),
        }
    }
}

impl<F: PrimeField> SquareRoots<F> {
    /// One root of each value that has any.
    pub fn of(&self, values: [F; LANES]) -> [Option<F>; LANES] {
        let value = F::Lanes::from_fields(&values);
        let power = power_of_modulus_bits::<F, _>(&value, F::Lanes::splat(&F::ONE), self.two_adicity + 1);
        // root^2 = value error, and the error is a power of g whose digits go one by one.
        let mut root = value.times(&power);
        let mut error = root.times(&power);
        let digit_bits = self.small_roots_of_unity.len().ilog2();
        for (place, corrections) in (0..).zip(&self.corrections) {
            let bits_left = self.two_adicity - place * digit_bits;
            let small_roots = square_repeatedly(error, bits_left.saturating_sub(digit_bits)).to_fields();
            let correction = F::Lanes::from_fields(&small_roots.map(|small_root| {
                let logarithm = self.small_roots_of_unity.iter().position(|&known| known == small_root);
                corrections[logarithm.unwrap_or(0) >> digit_bits.saturating_sub(bits_left)]
            }));
            root = root.times(&correction);
            error = error.times(&correction.squared());
        }
        let (exact, roots) = (root.squared().minus_reduced(&value).zero_lanes(), root.to_fields());
        each_lane(|lane| (exact >> lane & 1 == 1).then_some(roots[lane]))
    }
}

fn square_repeatedly<E: Element>(mut value: E, times: u32) -> E {
    let mut square = value;
    for _ in 0..times / 2 {
        square.assign_square(&value);
        value.assign_square(&square);
    }
    if times % 2 == 1 { value.squared() } else { value }
}

/// `base` to the power `p >> shift`, by windows of four bits.
fn power_of_modulus_bits<F: PrimeField, E: Element>(base: &E, one: E, shift: u32) -> E {
    let mut powers = [one; 16];
    for i in 1..powers.len() {
        powers[i] = powers[i - 1].times(base);
    }
    let mut result = one;
    for position in (shift..F::BITS).step_by(4).rev() {
        let digit = uint::bits(F::MODULUS.as_ref(), position, 4) as usize;
        result.assign_product(&square_repeatedly(result, 4), &powers[digit]);
    }
    result
}
