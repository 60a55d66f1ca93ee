//! Sums, multiples and transforms of points. Each point is a known multiple of one, so arkworks says what to expect.

use ark_ec::scalar_mul::double_and_add_affine;
use ark_ec::short_weierstrass::{Affine as ArkAffine, Projective};
use ark_ec::{AffineRepr, CurveGroup, ScalarMul};
use ark_ff::{AdditiveGroup, FftField, Field, PrimeField};
use ark_std::rand::seq::SliceRandom;

use super::conversions::{Supported, from_arkworks, point_from_arkworks};
use super::{load, random, runtime, test};
use crate::bases::{Bases, Validation};
use crate::codec::Format;
use crate::curve::ScalarOf;
use crate::field::PrimeField as _;
use crate::ntt::{Coset, Transform};
use crate::pointwise::{Multiples, Operation, Points, apply, transform};
use crate::scalars::Scalar;

const FORMAT: &Format = &Format::BIGINT;

fn times<P: Supported>(point: ArkAffine<P>, logarithms: &[P::ScalarField]) -> Vec<ArkAffine<P>> {
    Projective::from(point).batch_mul(logarithms)
}

fn bases<P: Supported>(points: &[ArkAffine<P>]) -> Bases<P::Group> {
    load(&points.iter().map(point_from_arkworks).collect::<Vec<_>>(), Validation::None, None).unwrap()
}

fn records<P: Supported>(points: &[ArkAffine<P>]) -> Vec<u8> {
    points.iter().flat_map(|point| FORMAT.encode_one::<P::Group>(&point_from_arkworks(point))).collect()
}

fn centered<P: Supported>(values: &[P::ScalarField]) -> Vec<Scalar> {
    let words = |value| from_arkworks::<_, ScalarOf<P::Group>>(value).to_integer();
    values.iter().map(|value| Scalar::centered(words(value), &ScalarOf::<P::Group>::MODULUS)).collect()
}

/// Half are random. The others repeat, cancel, or have digits that carry far.
fn awkward<F: PrimeField>(count: usize) -> Vec<F> {
    let (mut random, two) = (random(), F::from(2));
    let powers = [1, 4, 5, 32, 126, 127, 128, 252].map(|bit| two.pow([bit]));
    let mut edges = vec![F::ZERO, two.inverse().unwrap()];
    edges.extend(powers.into_iter().flat_map(|power| [power, power - F::ONE]));
    let mut values: Vec<_> = edges.iter().cycle().flat_map(|&edge| [edge, -edge]).take(count / 2).collect();
    values.resize_with(count, || F::rand(&mut random));
    values.shuffle(&mut random);
    values
}

#[test]
fn sums_and_products_equal_arkworks() {
    fn check<P: Supported>() {
        let (runtime, logarithms) = (runtime(2), awkward::<P::ScalarField>(75));
        let points = bases(&times(P::GENERATOR, &logarithms));
        let run = |operation| {
            runtime.block_on(apply(&runtime, &points, 2..75, operation, FORMAT)).unwrap().to_vec()
        };
        let expect = |each: &dyn Fn(usize) -> P::ScalarField| {
            records(&times(P::GENERATOR, &Vec::from_iter((2..75).map(each))))
        };

        let others =
            Vec::from_iter((0..75).map(|i| [logarithms[i], -logarithms[i], logarithms[74 - i]][i % 3]));
        let other_points = bases(&times(P::GENERATOR, &others));
        assert_eq!(run(Operation::Add(&other_points)), expect(&|i| logarithms[i] + others[i]));
        let scalars = centered::<P>(&logarithms);
        assert_eq!(run(Operation::Scale(&scalars[..73])), expect(&|i| logarithms[i] * logarithms[i - 2]));
        let one = scalars.iter().position(|scalar| scalar.bit_length() > 200).unwrap();
        assert_eq!(run(Operation::Scale(&scalars[one..=one])), expect(&|i| logarithms[i] * logarithms[one]));
    }
    on_every_group!(check);
}

fn multiples(point: &dyn Points, expected: usize, scalars: &[Scalar]) -> Vec<u8> {
    let runtime = runtime(2);
    let table = runtime.block_on(Multiples::new(&runtime, point, expected)).unwrap();
    runtime.block_on(table.encode(&runtime, scalars, FORMAT)).unwrap().to_vec()
}

#[test]
fn multiples_equal_arkworks_with_a_table_of_any_size() {
    fn check<P: Supported>() {
        let values = awkward::<P::ScalarField>(101);
        let (scalars, expected) = (centered::<P>(&values), records(&times(P::GENERATOR, &values)));
        for count in [1, 64, 300, 5000] {
            assert_eq!(multiples(&bases(&[P::GENERATOR]), count, &scalars), expected, "{count}");
            assert_eq!(
                multiples(&bases(&[ArkAffine::<P>::zero()]), count, &scalars),
                vec![0; expected.len()]
            );
        }
        assert!(multiples(&bases(&[P::GENERATOR]), 0, &[]).is_empty());
    }
    on_every_group!(check);
}

#[test]
fn points_of_small_order_have_their_multiples() {
    type P = ark_bls12_377::g1::Config;
    let values = awkward::<ark_bls12_377::Fr>(80);
    let scalars = centered::<P>(&values);
    for (x, y, order) in [(-1, 0, 2), (0, 1, 3), (2, 3, 6)] {
        let point = ArkAffine::<P>::new_unchecked(x.into(), y.into());
        let multiple =
            |value: &ark_bls12_377::Fr| double_and_add_affine(&point, value.into_bigint()).into_affine();
        let expected = records(&Vec::from_iter(values.iter().map(multiple)));
        for count in [1, 300] {
            assert_eq!(multiples(&bases(&[point]), count, &scalars), expected, "order {order}");
        }
    }
}

/// Against the definition, on the logarithms.
fn check_transform<P: Supported>(values: &[P::ScalarField], shift: u64, inverse: bool, parts: usize) {
    let (runtime, len, first) = (runtime(3), values.len(), parts * 3 / 4);
    let (root, shift) = (P::ScalarField::get_root_of_unity(len as u64).unwrap(), P::ScalarField::from(shift));
    let evaluate = |i| {
        let x = shift * root.pow([i as u64]);
        values.iter().rfold(P::ScalarField::ZERO, |sum, value| sum * x + value)
    };
    let evaluations = Vec::from_iter((0..len).map(evaluate));
    let (inputs, outputs) = if inverse { (&evaluations[..], values) } else { (values, &evaluations[..]) };

    let coset = Coset::<ScalarOf<P::Group>> { len, root: from_arkworks(&root), shift: from_arkworks(&shift) };
    let points = bases(&times(P::GENERATOR, inputs));
    let ours: Box<dyn std::any::Any> =
        runtime.block_on(transform(&runtime, &points, &Transform { coset, inverse, parts, first })).unwrap();
    let ours = ours.downcast::<Bases<P::Group>>().unwrap();
    assert_eq!(
        runtime.block_on(ours.export(&runtime, 0..ours.len(), FORMAT, false)).unwrap()[..],
        records(&times(P::GENERATOR, &Vec::from_iter(outputs[first..].iter().step_by(parts).copied()))),
        "{len} points, shift {shift}, inverse {inverse}, {parts} parts"
    );
}

#[test]
fn transforms_follow_their_definition() {
    fn check<P: Supported>() {
        for len in
            [1, 2, 4, 8, 16, 32].into_iter().filter(|&len: &usize| len.ilog2() <= P::ScalarField::TWO_ADICITY)
        {
            for (shift, inverse) in [(1, false), (1, true), (7, false), (7, true)] {
                check_transform::<P>(&awkward(len), shift, inverse, 1);
                check_transform::<P>(&awkward(len), shift, inverse, len.min(4));
            }
            // Every butterfly meets equal or opposite points, or infinity.
            check_transform::<P>(&vec![P::ScalarField::from(5); len], 1, false, 1);
            check_transform::<P>(&vec![P::ScalarField::from(5); len], 1, true, 1);
        }
    }
    on_every_group!(check);
}

#[test]
fn a_transform_spans_tiles_and_segments() {
    check_transform::<ark_bn254::g1::Config>(&awkward(2048), 1, true, 1);
}
