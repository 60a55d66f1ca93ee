//! A few points times short scalars, one to a lane.

use crate::curve::glv::HALF_BITS;
use crate::curve::{Affine, Projective, Xyzz};
use crate::field::{Field, LANES, Lanes};
use crate::scalars::{DigitReader, Scalar};

/// With five bits, the larger table costs all that the fewer digits save.
const WINDOW: u32 = 4;
/// The largest digit.
const MULTIPLES: usize = 1 << (WINDOW - 1);

/// Each lane's point times one of the four signed halves of `scalars`.
#[inline(never)]
pub fn multiply_lanes<L: Lanes>(points: &Affine<L>, scalars: &[Scalar; LANES / 2]) -> Xyzz<L> {
    let point = &Xyzz::from_affine(points, &L::splat(&Field::ONE));
    // On the heap, as only the top of the stack is wiped of secrets.
    let mut multiples = Vec::with_capacity(MULTIPLES + 1);
    multiples.push(Xyzz::INFINITY);
    (0..MULTIPLES).for_each(|digit| multiples.push(multiples[digit].add(point)));
    let (mut sum, mut term) = (Xyzz::INFINITY, Xyzz::INFINITY);
    for bit in (0..HALF_BITS / WINDOW).rev().map(|window| window * WINDOW) {
        let mut negative = 0;
        for lane in 0..LANES {
            let origin = lane as u32 % 2 * HALF_BITS;
            let digit =
                DigitReader::new(origin + bit..origin + bit + WINDOW, origin).read(&scalars[lane / 2]);
            term.replace_lanes(1 << lane, &multiples[digit.unsigned_abs() as usize]);
            negative |= u8::from(digit < 0) << lane;
        }
        term.y.replace_lanes(negative, &term.y.negated());
        sum = sum.double_repeatedly(WINDOW).add(&term);
    }
    sum
}
