//! The recoders at every width, and the GLV split.

use ark_ec::CurveGroup;
use ark_ff::{AdditiveGroup, Field, PrimeField as ArkPrimeField, UniformRand};

use super::conversions::{Supported, from_arkworks, point_from_arkworks};
use super::{cases, random, test};
use crate::curve::{Affine, Group};
use crate::field::{Factor, uint};
use crate::plan::bucket_set::tests::decompositions;
use crate::plan::*;
use crate::scalars::Scalar;

pub fn signed<F: ArkPrimeField>(scalar: &F) -> Scalar {
    let words =
        |integer: F::BigInt| std::array::from_fn(|i| (integer.as_ref()[i / 2] >> (32 * (i % 2))) as u32);
    Scalar::centered(words(scalar.into_bigint()), &words(F::MODULUS))
}

/// Scalars made of one repeated digit at the edges of a window's range, and those around 0 and r/2.
fn awkward_scalars<F: ArkPrimeField>(window: u32) -> Vec<F> {
    let repeated = |digit: u64| {
        (0..250 / window).fold(F::ZERO, |high, _| high * F::from(1u64 << window) + F::from(digit))
    };
    let half = 1 << (window - 1);
    let mut scalars = [half - 1, half, half + 1, 2 * half - 1].map(repeated).to_vec();
    scalars.extend([
        F::ZERO,
        F::ONE,
        F::from(2u64).inverse().unwrap(),
        F::from(2u64).pow([127]),
        F::from(2u64).pow([127]) - F::ONE,
    ]);
    scalars.push(F::rand(&mut random()));
    scalars.iter().flat_map(|&scalar| [scalar, -scalar]).collect()
}

/// The value of each row's digits.
fn row_values<F: ArkPrimeField>(scalar: &Scalar, recoding: &Recoding) -> Vec<F> {
    let digit = |row, window| {
        let digit = recoding.reader(row, window).map_or(0, |reader| reader.read(scalar));
        assert!(
            digit.unsigned_abs() <= recoding.top_weight(window)
                && recoding.window_bits(window).len() as u32 <= recoding.window
        );
        F::from(digit) * F::from(2u64).pow([recoding.window_bits(window).start.into()])
    };
    (0..recoding.rows).map(|row| (0..recoding.windows()).map(|window| digit(row, window)).sum()).collect()
}

#[test]
fn signed_digits_add_up_at_every_width() {
    fn check<F: ArkPrimeField>() {
        for (window, balanced) in WINDOWS.flat_map(|window| [(window, false), (window, true)]) {
            for scalar in awkward_scalars::<F>(window) {
                let span = signed(&scalar).bit_length() + 1;
                for stride in [span, window.min(span), 100.min(span)] {
                    let rows = span.div_ceil(stride);
                    let recoding = Recoding {
                        method: Method::Bgmw,
                        glv: false,
                        rows,
                        stride,
                        row_step: 1,
                        span,
                        window,
                        balanced,
                    };
                    let shift = F::from(2u64).pow([stride.into()]);
                    assert_eq!(
                        row_values::<F>(&signed(&scalar), &recoding)
                            .iter()
                            .rfold(F::ZERO, |high, row| high * shift + row),
                        scalar
                    );
                }
            }
        }
    }
    check::<ark_bls12_381::Fr>();
    check::<ark_bn254::Fr>();
}

#[test]
fn glv_halves_add_up_at_every_width() {
    fn check<P: Supported>() {
        let crate::curve::Endomorphism { beta, lattice } = &P::Group::ENDOMORPHISM.unwrap();
        let [a, b] = [lattice.a, lattice.b].map(|words| {
            P::ScalarField::from(
                u128::from(uint::bits(&words, 64, 64)) << 64 | u128::from(uint::bits(&words, 0, 64)),
            )
        });
        let (lambda, generator) = (a / b, P::Group::GENERATOR);
        let image = Affine { x: generator.x.times(beta), y: from_arkworks(&P::GENERATOR.y) };
        assert_eq!(point_from_arkworks(&(P::GENERATOR * lambda).into_affine()), image);

        let mut random = random();
        for window in WINDOWS {
            let mut scalars = awkward_scalars(window);
            scalars.extend((0..cases(10)).map(|_| P::ScalarField::rand(&mut random)));
            // The corners of the lattice's cell, where the halves are longest and the rounding is a tie.
            let half = P::ScalarField::from(2u64).inverse().unwrap();
            let corners = [lambda, -lambda, half * lambda, half * (lambda + P::ScalarField::ONE)];
            let floor_half = |x: P::ScalarField| P::ScalarField::from_bigint(x.into_bigint() >> 1).unwrap();
            let corners = corners.into_iter().chain([
                floor_half(a + b) + floor_half(a) * lambda,
                floor_half(a + b + b) * lambda - floor_half(a - b),
            ]);
            scalars.extend(
                corners.flat_map(|corner| [-1, 0, 1].map(|step| corner + P::ScalarField::from(step))),
            );
            let recoding = Recoding {
                method: Method::None,
                glv: true,
                rows: 2,
                stride: 128,
                row_step: 1,
                span: 256,
                window,
                balanced: false,
            };
            for scalar in scalars {
                let halves = row_values::<P::ScalarField>(&lattice.split(&signed(&scalar)), &recoding);
                assert_eq!(halves[0] + halves[1] * lambda, scalar);
            }
        }
    }
    on_every_group!(check);
}

#[test]
fn luo_fu_gong_digits_add_up_at_every_width() {
    type F = ark_bls12_381::Fr;
    for window in bucket_set::WINDOWS {
        let table = decompositions(window);
        for scalar in awkward_scalars::<F>(window) {
            let mut sum = F::ZERO;
            bucket_set::recode(
                &signed(&scalar),
                &table,
                (signed(&scalar).bit_length() + 1).div_ceil(window),
                |row, multiplier, bucket| {
                    assert!(bucket <= 1 << (window - 1));
                    sum += F::from(multiplier) * F::from(bucket) * F::from(2u64).pow([(row * window).into()]);
                },
            );
            assert_eq!(sum, scalar);
        }
    }
}

/// Buckets are reserved by this count, so it must never be too low.
#[test]
fn a_windows_entries_bound_its_digits() {
    type F = ark_bls12_381::Fr;
    let mut random = random();
    for bits in [1, 20, 40, 100, 129, 135, 200, 253] {
        let scalars: Vec<_> = (0..20)
            .map(|_| signed(&F::from_bigint(F::rand(&mut random).into_bigint() >> (255 - bits)).unwrap()))
            .collect();
        let census = Census::new(scalars.iter().map(Scalar::bit_length));
        let table = Recoding {
            method: Method::Bgmw,
            glv: false,
            rows: 8,
            stride: 32,
            row_step: 1,
            span: 256,
            window: 8,
            balanced: true,
        };
        let split = Recoding { method: Method::None, glv: true, rows: 2, stride: 128, ..table };
        let lattice = &crate::curves::bls12_381::G1::ENDOMORPHISM.unwrap().lattice;
        let halves: Vec<_> = scalars.iter().map(|scalar| lattice.split(scalar)).collect();
        for (recoding, scalars) in [(table, &scalars), (split, &halves)] {
            for window in 0..recoding.windows() {
                let readers = (0..recoding.rows).filter_map(|row| recoding.reader(row, window));
                let digits = readers
                    .flat_map(|reader| scalars.iter().filter(move |scalar| reader.read(scalar) != 0))
                    .count() as u64;
                let entries = recoding.entries(window, &census);
                assert!((digits..=digits + 22).contains(&entries), "{entries} for {digits} of {bits} bits");
            }
        }
    }
}
