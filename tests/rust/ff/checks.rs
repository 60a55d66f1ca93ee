//! Compiled once for each adapter.

use std::iter::successors;

use msm_core::Error;

use super::Affine;
use super::adapter::{
    PreparedBases, Step, evaluate, inverse_ntt, inverse_ntt_with_root, msm, ntt, ntt_with_root, scale,
};
use super::group::ff::{Field, PrimeField};
use super::group::{Curve, Group};

pub fn all<C: Affine>() {
    sums_and_multiples::<C>();
    a_long_sum_of_few_points::<C>();
    transforms::<C::Scalar>();
    formulas::<C::Scalar>();
}

/// Of full length, with no pattern.
fn scalars<F: PrimeField>(count: usize) -> Vec<F> {
    successors(Some(F::DELTA), |last| Some(last.square() + F::ONE)).take(count).collect()
}

/// With the identity, and equal and opposite points.
fn points<C: Affine>() -> [C; 6] {
    let (one, two) = (C::generator(), C::generator().to_curve().double().to_affine());
    [one, one, -one, C::identity(), two, (two.to_curve().double() + one).to_affine()]
}

fn products<C: Affine>(points: &[C], scalars: &[C::Scalar]) -> Vec<C::Curve> {
    points.iter().zip(scalars).map(|(point, scalar)| point.to_curve() * scalar).collect()
}

fn sums_and_multiples<C: Affine>() {
    let (points, one, half) = (points::<C>(), C::Scalar::ONE, C::Scalar::TWO_INV);
    let bases = PreparedBases::new(&points).unwrap();
    // The two halves are where a scalar's centred form changes its sign.
    let extremes = vec![-one, half, -half, half, C::Scalar::ZERO, one];
    let (varied, equal) = (scalars(6), vec![C::Scalar::DELTA; 6]);
    for scalars in [&extremes, &varied, &equal] {
        let products = products(&points, scalars);
        assert_eq!(msm(&points, scalars), Ok(products.iter().sum()));
        assert_eq!(bases.msm_from(2, &scalars[2..5]), Ok(products[2..5].iter().sum()));
        assert_eq!(scale(&points, scalars), Ok(products.iter().map(Curve::to_affine).collect()));
    }
    assert_eq!(scale(&points, &equal[..1]), scale(&points, &equal));
    assert_eq!(bases.msm_from(1, &equal[..3]), Ok(C::Curve::identity()));
    assert_eq!(msm::<C>(&[], &[]), Ok(C::Curve::identity()));
    assert_eq!(scale::<C>(&[], &[]), Ok(vec![]));

    assert_eq!(msm(&points, &varied[1..]), Err(Error::BadLength { bases: 6, scalars: 5 }));
    assert_eq!(msm(&points[1..], &varied), Err(Error::BadLength { bases: 5, scalars: 6 }));
    assert_eq!(bases.msm_from(2, &varied), Err(Error::BadLength { bases: 4, scalars: 6 }));
    assert_eq!(scale(&points, &varied[1..]), Err(Error::BadLength { bases: 6, scalars: 5 }));
    assert_eq!(scale(&points, &[]), Err(Error::BadLength { bases: 6, scalars: 0 }));
}

/// Equal and opposite points meet in the buckets.
fn a_long_sum_of_few_points<C: Affine>() {
    let (points, scalars) = (points::<C>(), scalars::<C::Scalar>(1200));
    let totals: Vec<_> = (0..6).map(|first| scalars[first..].iter().step_by(6).sum()).collect();
    assert_eq!(msm(&points.repeat(200), &scalars), Ok(products(&points, &totals).iter().sum()));
}

fn transforms<F: PrimeField>() {
    // Grumpkin's scalars have no root but -1.
    for bits in [0, 1, 5].into_iter().filter(|&bits| bits <= F::S) {
        let mut coefficients = scalars::<F>(1 << bits);
        coefficients[0] = -F::ONE;
        let on_coset = |root: F, shift: F| -> Vec<F> {
            let value_at =
                |x: F| coefficients.iter().rfold(F::ZERO, |value, coefficient| value * x + coefficient);
            successors(Some(shift), |x| Some(*x * root)).take(1 << bits).map(value_at).collect()
        };
        let (root, shift) = (F::ROOT_OF_UNITY.pow_vartime([1 << (F::S - bits)]), F::MULTIPLICATIVE_GENERATOR);
        let mut values = coefficients.clone();
        ntt(&mut values, shift).unwrap();
        assert_eq!(values, on_coset(root, shift));
        inverse_ntt(&mut values, shift).unwrap();
        assert_eq!(values, coefficients);
        ntt_with_root(&mut values, root.cube(), F::ONE).unwrap();
        assert_eq!(values, on_coset(root.cube(), F::ONE));
        inverse_ntt_with_root(&mut values, root.cube(), F::ONE).unwrap();
        assert_eq!(values, coefficients);
    }

    let mut values = scalars::<F>(4);
    assert!(matches!(ntt(&mut values[..3], F::ONE), Err(Error::BadOption(_))));
    assert!(matches!(ntt(&mut values[..0], F::ONE), Err(Error::BadOption(_))));
    assert!(matches!(ntt(&mut values[..2], F::ZERO), Err(Error::BadOption(_))));
    assert!(matches!(ntt_with_root(&mut values, -F::ONE, F::ONE), Err(Error::BadOption(_))));
    assert_eq!(values, scalars(4));
    assert_eq!(ntt(&mut values, F::ONE).is_ok(), F::S >= 2);
}

fn formulas<F: PrimeField>() {
    use Step::{Add, Column, Constant, Multiply};

    let (x, y) = (Column { index: 0, rotation: -1 }, Column { index: 1, rotation: 2 });
    let formula = [x, y, Add, x, y, Add, Multiply, Constant(-F::ONE), x, y, Multiply, Multiply, Add];
    // The longest ends within a second run of rows, and within a vector.
    for rows in [1, 4, 1030] {
        let (xs, ys) = (scalars::<F>(rows), [-F::ONE, F::ZERO, F::DELTA].repeat(rows));
        let (columns, mut out) = ([&xs[..], &ys[..rows]], vec![F::ONE; rows]);
        evaluate(&formula, &columns, &mut out).unwrap();
        for (row, value) in out.iter().enumerate() {
            let (x, y) = (xs[(row + rows - 1) % rows], ys[(row + 2) % rows]);
            assert_eq!(*value, (x + y).square() - x * y);
        }
    }

    let (column, mut out) = (&[F::ONE; 2][..], [F::DELTA; 2]);
    for formula in [&[][..], &[x, x], &[x, Add], &[y]] {
        assert!(matches!(evaluate(formula, &[column], &mut out), Err(Error::BadOption(_))));
    }
    assert!(matches!(evaluate(&[x], &[column, &column[1..]], &mut out), Err(Error::BadOption(_))));
    assert_eq!(out, [F::DELTA; 2]);
}
