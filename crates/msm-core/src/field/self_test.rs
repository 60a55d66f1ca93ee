//! A start-up check of the lanes against the portable element.

use super::{Element, Factor, Field, Lanes, each_lane};

/// Whether every kernel agrees with the portable code on values grown from `seed`. It fails where
/// `relaxed_madd` is not fused, and on engines that miscompile SIMD.
pub fn known_answers_hold<F: Field>(seed: &F) -> bool {
    fn formula<E: Element>(a: &E, b: &E) -> E {
        let [mut x, mut y, mut sum] = [E::ZERO; 3];
        x.assign_square_minus(a, b, &a.times(b));
        y.assign_product_minus(&a.plus(b), &a.minus(&x), b);
        sum.assign_reduced_sum(&x, &y);
        sum.minus_reduced(&b.negated().squared()).doubled().reduced()
    }
    // An inverse has full-length limbs, however small the seed.
    let mut value = seed.squared().doubled().reduced().plus(&F::ONE).reduced().inverse();
    let mut next = |_| {
        value = value.squared().plus(&F::ONE).reduced();
        value
    };
    let (a, b) = (each_lane(&mut next), each_lane(&mut next));
    let result = formula(&F::Lanes::from_fields(&a), &F::Lanes::from_fields(&b));

    let mut stored = [F::Lanes::STORED_ZERO; 4];
    result.scatter(&mut stored, [3, 2, 1, 0]);
    let reversed = F::Lanes::gather(stored.each_ref(), F::Lanes::ALL_LANES).to_fields();
    reversed == each_lane(|lane| formula(&a[3 - lane], &b[3 - lane]).negated())
}
