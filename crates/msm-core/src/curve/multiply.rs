//! A few points times short scalars, one to a lane.

use super::{Affine, Projective, Xyzz};
use crate::field::{Field, LANES, Lanes};

/// With four bits, the larger table costs nearly all that the fewer digits save.
const WINDOW: u32 = 3;

/// Each lane's point times its scalar. Only the stack ever holds either, so they may be secret.
#[inline(never)]
pub fn multiply_lanes<L: Lanes>(points: &[Affine<L::Field>; LANES], scalars: &[u128; LANES]) -> Xyzz<L> {
    let mut multiples = [Xyzz::INFINITY; 1 << WINDOW];
    multiples[1] = Xyzz::from_affine(&Affine::from_points(points), &L::splat(&Field::ONE));
    (2..1 << WINDOW).for_each(|digit| multiples[digit] = multiples[digit - 1].add(&multiples[1]));
    let (mut sum, mut term) = (multiples[0], multiples[0]);
    for window in (0..u128::BITS.div_ceil(WINDOW)).rev() {
        for (lane, scalar) in scalars.iter().enumerate() {
            term.replace_lanes(1 << lane, &multiples[(scalar >> (window * WINDOW)) as usize % (1 << WINDOW)]);
        }
        sum = sum.double_repeatedly(WINDOW).add(&term);
    }
    sum
}
