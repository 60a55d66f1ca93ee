//! Luo, Fu and Gong's digits ("Speeding up multi-scalar multiplication over fixed points towards efficient
//! zkSNARKs"): with P, 2P and 3P stored, a window of c bits needs only about 0.21 * 2^c buckets.

use std::ops::RangeInclusive;

use crate::field::uint;
use crate::scalars::Scalar;

/// The windows that the construction is checked for.
pub const WINDOWS: RangeInclusive<u32> = 10..=20;

/// `multiplier * bucket`, and a carry into the next window if the multiplier is negative.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Decomposition(i32);

impl Decomposition {
    pub const NONE: Self = Self(0);

    fn new(multiplier: i32, bucket: usize) -> Self {
        Self((bucket as i32) << 3 | multiplier & 7)
    }

    /// One of 1, 2, 3 and their negatives.
    pub fn multiplier(self) -> i32 {
        self.0 << 29 >> 29
    }

    pub fn bucket(self) -> u32 {
        (self.0 >> 3) as u32
    }
}

/// The paper's B0 and B2: zero, and the numbers whose exponents of 2 and 3 have an even sum.
fn has_even_exponents(mut number: usize) -> bool {
    let mut exponents = number.trailing_zeros();
    while number > 0 && number.is_multiple_of(3) {
        number /= 3;
        exponents += 1;
    }
    exponents.is_multiple_of(2)
}

/// Marks the members of B1 by Algorithm 5, corrected: it must test against B1 as it shrinks, not
/// against B0, or some digits have no decomposition.
fn mark_b1(table: &mut [Decomposition]) {
    let q = table.len() - 1;
    for bucket in (0..=q / 2).filter(|&bucket| has_even_exponents(bucket)) {
        table[bucket] = Decomposition::new(1, bucket);
    }
    for (multiplier, range) in [(2, q / 4..q / 2), (3, q / 6..q / 4)] {
        for i in range {
            if table[i] != Decomposition::NONE {
                table[q - multiplier * i] = Decomposition::NONE;
            }
        }
    }
}

/// Algorithm 7: fills `table`, of 2^c + 1 entries that are all `NONE`, with each digit's decomposition.
/// The buckets are the digits whose multiplier is 1.
pub fn fill_decompositions(table: &mut [Decomposition]) {
    mark_b1(table);
    let q = table.len() - 1;
    for multiplier in [2, 3, -1, -2, -3] {
        for bucket in 0..=q / 2 {
            let digit = multiplier * bucket as i32 + if multiplier < 0 { q as i32 } else { 0 };
            if table[bucket].multiplier() == 1 && table.get(digit as usize) == Some(&Decomposition::NONE) {
                table[digit as usize] = Decomposition::new(multiplier, bucket);
            }
        }
    }
}

/// The top digit has no window to carry into, so it takes a positive multiplier and a bucket of B2.
fn decompose_top(digit: usize) -> Decomposition {
    let multiplier = match digit {
        _ if has_even_exponents(digit) => 1,
        _ if digit.is_multiple_of(2) => 2,
        _ => 3,
    };
    Decomposition::new(multiplier as i32, digit / multiplier)
}

/// Algorithm 6: calls `emit` with the row, the signed multiplier and the bucket of each of the scalar's
/// `rows` digits. The rows must cover one bit more than its absolute value has.
#[inline(always)]
pub fn recode(scalar: &Scalar, table: &[Decomposition], rows: u32, mut emit: impl FnMut(u32, i32, u32)) {
    let window = table.len().ilog2();
    let ((magnitude, negative), mut carry) = (scalar.magnitude(), 0);
    for row in 0..rows {
        let digit = uint::bits(&magnitude, row * window, window) as usize + carry;
        let parts = if row + 1 < rows { table[digit] } else { decompose_top(digit) };
        carry = usize::from(parts.multiplier() < 0);
        emit(row, if negative { -parts.multiplier() } else { parts.multiplier() }, parts.bucket());
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::curves::bls12_381;
    use crate::field::PrimeField;

    pub fn decompositions(window: u32) -> Vec<Decomposition> {
        let mut table = vec![Decomposition::NONE; (1 << window) + 1];
        fill_decompositions(&mut table);
        table
    }

    /// The size of B1 with B2 on BLS12-381, as the paper counts it.
    pub fn bucket_set_size(window: u32) -> usize {
        let order = bls12_381::Scalar::MODULUS;
        let top_digit = uint::bits(&order, (255u32.div_ceil(window) - 1) * window, window) as usize;
        let in_b2: std::collections::HashSet<_> =
            (0..=top_digit + 1).map(|digit| decompose_top(digit).bucket()).collect();
        let table = decompositions(window);
        (0..table.len()).filter(|&b| table[b].multiplier() == 1 || in_b2.contains(&(b as u32))).count()
    }

    #[test]
    fn bucket_sets_have_the_sizes_of_table_6() {
        let sizes: Vec<_> = WINDOWS.map(bucket_set_size).collect();
        assert_eq!(sizes, [218, 427, 857, 1725, 3417, 17312, 18343, 69249, 54618, 109244, 220931]);
    }

    #[test]
    fn every_digit_decomposes() {
        for window in WINDOWS {
            let table = decompositions(window);
            for (digit, parts) in table.iter().enumerate() {
                let carry = i32::from(parts.multiplier() < 0) << window;
                assert_eq!(parts.multiplier() * parts.bucket() as i32 + carry, digit as i32);
                assert!((1..=3).contains(&parts.multiplier().abs()));
                assert!(
                    table[parts.bucket() as usize].multiplier() == 1 && parts.bucket() <= 1 << (window - 1)
                );
                let top = decompose_top(digit);
                assert_eq!(top.multiplier() as usize * top.bucket() as usize, digit);
            }
        }
    }
}
