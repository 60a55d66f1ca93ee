use ark_ff::{Field as ArkField, PrimeField as ArkPrimeField};
use ark_std::rand::Rng;

use super::conversions::{Supported, from_arkworks, to_arkworks};
use super::{cases, random, test};
use crate::curve::{Group, ScalarOf};
use crate::field::{
    Element, Factor, Field, Lanes, PrimeField, SquareRoots, each_lane, inverses, known_answers_hold,
};

/// Values at the edges, and values whose Montgomery words are long runs of equal bits.
fn awkward_values<A: ArkField, F: Field>() -> Vec<A> {
    let mut random = random();
    let mut components = vec![F::Prime::ZERO, F::Prime::ONE, F::Prime::ONE.negated()];
    let half = F::Prime::ONE.doubled().reduced().inverse();
    components.extend([half, half.negated()]);
    for low in [0, 1, 2] {
        let mut words = F::Prime::ZERO.to_montgomery();
        words.as_mut()[0] = low;
        components.extend(F::Prime::from_montgomery(words).into_iter().flat_map(|x| [x, x.negated()]));
    }
    while components.len() < cases(120) {
        let mut words = F::Prime::MODULUS;
        let top = words.as_ref().len() - 1;
        for word in &mut words.as_mut()[..top] {
            *word = [0, u32::MAX, u32::MAX << random.gen_range(0..32), *word][random.gen_range(0..4)];
        }
        words.as_mut()[top] >>= [0, 0, 1, 31][random.gen_range(0..4)];
        components.extend(F::Prime::from_montgomery(words));
    }
    let mut values: Vec<A> = Vec::new();
    for &component in &components {
        let other = components[random.gen_range(0..components.len())];
        let pairs = [[component, F::Prime::ZERO], [F::Prime::ZERO, component], [component, other]];
        values.extend(pairs.map(|pair| to_arkworks::<A, F>(&F::from_components(pair))));
        values.push(A::rand(&mut random));
    }
    values
}

fn operations<E: Element>(a: &E, b: &E) -> [E; 8] {
    let mut product = *a;
    product.assign_product(a, b);
    [
        a.plus(b).reduced(),
        a.minus(b).reduced(),
        a.negated(),
        product,
        a.squared(),
        a.plus(b).times(&a.minus(b)),
        a.plus(b).squared(),
        a.doubled().minus_reduced(&b.minus(a)),
    ]
}

fn expected<A: ArkField>(a: A, b: A) -> [A; 8] {
    [a + b, a - b, -a, a * b, a.square(), (a + b) * (a - b), (a + b).square(), a.double() - (b - a)]
}

fn check_arithmetic<A: ArkField, F: Field>() {
    let (values, mut random) = (awkward_values::<A, F>(), random());
    for firsts in values.as_chunks::<4>().0 {
        let seconds = each_lane(|lane| {
            if random.gen_bool(0.2) { firsts[lane] } else { values[random.gen_range(0..values.len())] }
        });
        let (a, b): ([F; 4], [F; 4]) =
            (firsts.map(|x| from_arkworks(&x)), seconds.map(|x| from_arkworks(&x)));
        let in_lanes = operations(&F::Lanes::from_fields(&a), &F::Lanes::from_fields(&b));
        for lane in 0..4 {
            let expected = expected(firsts[lane], seconds[lane]).map(|x| from_arkworks::<A, F>(&x));
            assert_eq!(operations(&a[lane], &b[lane]), expected);
            assert_eq!(in_lanes.map(|x| x.to_fields()[lane]), expected);
            assert_eq!(in_lanes.map(|x| x.zero_lanes() >> lane & 1 == 1), expected.map(|x| x == F::ZERO));
            assert_eq!(to_arkworks::<A, F>(&a[lane].inverse()), firsts[lane].inverse().unwrap_or(A::ZERO));
        }
    }
}

#[test]
fn arithmetic_equals_arkworks() {
    fn check<P: Supported>() {
        check_arithmetic::<P::BaseField, <P::Group as Group>::Field>();
        check_arithmetic::<P::ScalarField, ScalarOf<P::Group>>();
        assert_eq!(ScalarOf::<P::Group>::BITS, P::ScalarField::MODULUS_BIT_SIZE);
        assert!(known_answers_hold(&P::Group::GENERATOR.x));
    }
    on_every_group!(check);
}

#[test]
fn batch_inversion_equals_arkworks_and_keeps_zeros() {
    fn check<P: Supported>() {
        type F<P> = <<P as Supported>::Group as Group>::Field;
        let values = awkward_values::<P::BaseField, F<P>>();
        for vectors in [0, 1, 2, 3, 40] {
            let values = &values.as_chunks::<4>().0[..vectors];
            let lanes = values
                .iter()
                .map(|four| <F<P> as Field>::Lanes::from_fields(&four.map(|x| from_arkworks(&x))));
            let ours: Vec<P::BaseField> =
                inverses(lanes).iter().flat_map(|x| x.to_fields()).map(|x| to_arkworks(&x)).collect();
            let theirs: Vec<P::BaseField> =
                values.as_flattened().iter().map(|x| x.inverse().unwrap_or(*x)).collect();
            assert_eq!(ours, theirs);
        }
    }
    on_every_group!(check);
}

#[test]
fn square_roots_exist_exactly_for_squares() {
    fn check<P: Supported>() {
        let roots = SquareRoots::default();
        for values in awkward_values::<P::BaseField, <P::Group as Group>::Field>()
            .as_chunks::<4>()
            .0
            .iter()
            .take(cases(30))
        {
            let found = <P::Group as Group>::Field::square_roots(values.map(|x| from_arkworks(&x)), &roots);
            for (value, root) in values.iter().zip(found) {
                let square = root.map(|root| to_arkworks::<P::BaseField, _>(&root).square());
                assert_eq!(square, (!value.legendre().is_qnr()).then_some(*value));
            }
        }
    }
    on_every_group!(check);
}
