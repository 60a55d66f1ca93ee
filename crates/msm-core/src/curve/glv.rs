//! The constants of Gallant, Lambert and Vanstone's method, for curves y^2 = x^3 + b.

use crate::field::{PrimeField, uint};

/// Bits of a half, with its sign.
pub const HALF_BITS: u32 = 128;
/// The fixed point of the rounding factors. It leaves a quotient wrong by under 2^-24.
pub const POINT: u32 = 280;

/// phi(x, y) = (beta x, y), which multiplies each point of the group by lambda.
pub struct Endomorphism<F> {
    /// The cube root of one for which `[a] P = [b] phi(P)`.
    pub beta: F,
    pub lattice: Lattice,
}

/// The pairs (k1, k2) with k1 + k2 lambda = 0 mod r are spanned by (a, -b) and (b, a + b), where
/// r = a^2 + ab + b^2 and lambda = a / b.
pub struct Lattice {
    pub a: [u32; 4],
    pub b: [u32; 4],
    /// 2^POINT (a + b) / r and 2^POINT b / r.
    pub rounding_factors: [[u32; 8]; 2],
}

impl Lattice {
    pub const fn new<F: PrimeField<Words = [u32; 8]>>(a: u128, b: u128) -> Self {
        // Rounding leaves halves of at most (a + b) / 2 and (a + 2b) / 2; the rest is for its errors.
        assert!(a / 2 + b + (a >> 16) < 1 << (HALF_BITS - 1), "the halves would not fit");
        let rounding_factors = [
            uint::divide_shifted(a + b, POINT, &F::MODULUS).0,
            uint::divide_shifted(b, POINT, &F::MODULUS).0,
        ];
        Self { a: uint::from_u128(a), b: uint::from_u128(b), rounding_factors }
    }
}
