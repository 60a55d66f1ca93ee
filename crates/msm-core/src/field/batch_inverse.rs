//! Montgomery's trick: many inverses for the price of one.

use super::{Factor, Field, Lanes, each_lane};

/// The inverse of each lane of each value, and zero for zero.
pub fn inverses<L: Lanes>(values: impl Iterator<Item = L>) -> Vec<L> {
    let one = L::splat(&L::Field::ONE);
    let mut values: Vec<L> = values.collect();
    let zeros: Vec<_> = values.iter().map(L::zero_lanes).collect();
    values.iter_mut().zip(&zeros).for_each(|(value, &lanes)| value.replace_lanes(lanes, &one));
    let mut inverses = values.clone();
    L::invert_all(&values, &mut inverses);
    inverses.iter_mut().zip(&zeros).for_each(|(inverse, &lanes)| inverse.replace_lanes(lanes, &L::ZERO));
    inverses
}

/// See [`Lanes::invert_all`].
///
/// The even and the odd entries each form a chain of products. A multiplication that needs the one just
/// before it is slower than one that can start while that ends.
pub fn invert_all<L: Lanes>(values: &[impl Factor<Of = L>], inverses: &mut [L]) -> bool {
    // Going up, entry i becomes the product of the values i, i - 2 and so on.
    for (i, value) in values.iter().enumerate() {
        let (before, after) = inverses.split_at_mut(i);
        match i.checked_sub(2) {
            Some(previous) => after[0].assign_product(&before[previous], value),
            None => assign!(&mut after[0], L::reduce, value.raw()),
        }
    }
    let product = match inverses {
        [] => return true,
        [only] => *only,
        [.., a, b] => a.times(b),
    };
    if product.zero_lanes() != 0 {
        return false;
    }
    let (inverse, last) = (invert_each_lane(&product), values.len() - 1);
    if last == 0 {
        inverses[0].assign(&inverse);
        return true;
    }
    // Going down, `running[i % 4]` is the inverse of entry i. With four places, nothing is copied.
    let mut running = [L::ZERO; 4];
    running[last % 4].assign_product(&inverse, &inverses[last - 1]);
    running[(last - 1) % 4].assign_product(&inverse, &inverses[last]);
    for i in (2..=last).rev() {
        let [current, next] = running.get_disjoint_mut([i % 4, (i - 2) % 4]).expect("the places differ");
        let (before, after) = inverses.split_at_mut(i);
        next.assign_product(current, &values[i]);
        after[0].assign_product(current, &before[i - 2]);
    }
    inverses[0].assign(&running[0]);
    inverses[1].assign(&running[1]);
    true
}

fn invert_each_lane<L: Lanes>(lanes: &L) -> L {
    let fields = lanes.to_fields();
    let pairs = [fields[0].times(&fields[1]), fields[2].times(&fields[3])];
    let inverse = pairs[0].times(&pairs[1]).inverse();
    let pair_inverses = [inverse.times(&pairs[1]), inverse.times(&pairs[0])];
    L::from_fields(&each_lane(|lane| pair_inverses[lane / 2].times(&fields[lane ^ 1])))
}
