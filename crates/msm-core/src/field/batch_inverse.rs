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
pub fn invert_all<L: Lanes>(values: &[impl Factor<Of = L>], inverses: &mut [L]) -> bool {
    let Some(last) = values.len().checked_sub(1) else { return true };
    // Going up, entry i becomes the product of values 0 to i.
    assign!(&mut inverses[0], L::reduce, values[0].raw());
    for i in 1..=last {
        let (before, after) = inverses.split_at_mut(i);
        after[0].assign_product(&before[i - 1], &values[i]);
    }
    if inverses[last].zero_lanes() != 0 {
        return false;
    }
    // Going down, `running` is the inverse of that product. It changes places, so that nothing is copied.
    let (mut running, mut spare) = (&mut invert_each_lane(&inverses[last]), &mut { L::ZERO });
    for i in (1..=last).rev() {
        let (before, after) = inverses.split_at_mut(i);
        after[0].assign_product(running, &before[i - 1]);
        spare.assign_product(running, &values[i]);
        (running, spare) = (spare, running);
    }
    inverses[0].assign(running);
    true
}

fn invert_each_lane<L: Lanes>(lanes: &L) -> L {
    let fields = lanes.to_fields();
    let pairs = [fields[0].times(&fields[1]), fields[2].times(&fields[3])];
    let inverse = pairs[0].times(&pairs[1]).inverse();
    let pair_inverses = [inverse.times(&pairs[1]), inverse.times(&pairs[0])];
    L::from_fields(&each_lane(|lane| pair_inverses[lane / 2].times(&fields[lane ^ 1])))
}
