//! Montgomery products with R = 2^256, on nine limbs of 29 bits.
//!
//! A column of up to 18 limb products fits 64 bits, so no carry is handled within it. That takes half the time of
//! msm-core's product on whole words, and hashes such as Poseidon do little else.

use msm_core::field::uint;

use crate::field::{self, NEGATED_INVERSE, P};
use crate::words::Words;

const LIMB_BITS: u32 = 29;
const LIMB_MASK: u64 = (1 << LIMB_BITS) - 1;
/// Nine limbs divide by 2^261, so one factor is taken times 2^5.
const EXCESS_BITS: u32 = 9 * LIMB_BITS - 256;

type Limbs = [u64; 9];

/// Runs `step` on each index of a limb. LLVM would not unroll loops as long as these.
#[inline(always)]
fn each_limb(mut step: impl FnMut(usize)) {
    macro_rules! steps {
        ($($index:literal)*) => { $(step($index);)* };
    }
    steps!(0 1 2 3 4 5 6 7 8);
}

/// The limbs of `a 2^shift`.
#[inline(always)]
fn cut(a: &Words, shift: u32) -> Limbs {
    let mut limbs = [0; 9];
    each_limb(
        #[inline(always)]
        |i| {
            limbs[i] = match (i as u32 * LIMB_BITS).checked_sub(shift) {
                Some(start) => uint::bits(a, start, LIMB_BITS),
                None => uint::bits(a, 0, LIMB_BITS - shift) << shift,
            }
        },
    );
    limbs
}

/// `a b / R`. Before its reduction it is below `p (p / R + 1)`, which is less than 2p.
#[inline(always)]
pub fn product(a: &Words, b: &Words) -> Words {
    let (a, b, p) = (cut(a, EXCESS_BITS), cut(b, 0), cut(&P, 0));
    let mut columns = [0; 18];
    each_limb(
        #[inline(always)]
        |i| {
            each_limb(
                #[inline(always)]
                |j| columns[i + j] += a[j] * b[i],
            );
            let multiple = columns[i].wrapping_mul(NEGATED_INVERSE.into()) & LIMB_MASK;
            each_limb(
                #[inline(always)]
                |j| columns[i + j] += p[j] * multiple,
            );
            columns[i + 1] += columns[i] >> LIMB_BITS;
        },
    );
    let mut limbs = [0; 9];
    each_limb(
        #[inline(always)]
        |i| limbs[i] = columns[9 + i] as i64,
    );
    field::reduce_once(&uint::from_signed_limbs(&limbs, LIMB_BITS))
}
