//! Transforms against plain evaluation in arkworks' fields.

use ark_ff::{BigInt, FftField, Field, PrimeField, UniformRand};

use super::conversions::from_arkworks;
use super::{random, runtime, test};
use crate::curves::{bls12_377, bls12_381, bn254, grumpkin, pallas, vesta};
use crate::field::{Lanes, each_lane};
use crate::ntt::{Coset, Form, Polynomials, ScalarField, Transform, Words};

pub fn words<A: PrimeField<BigInt = BigInt<4>>>(value: &A) -> Words {
    std::array::from_fn(|i| (value.into_bigint().0[i / 2] >> (32 * (i % 2))) as u32)
}

fn evaluate<A: PrimeField>(coefficients: &[A], point: A) -> A {
    coefficients.iter().rfold(A::ZERO, |sum, coefficient| sum * point + coefficient)
}

fn run<F: ScalarField>(transform: Transform<F>, input: &[Words]) -> Vec<Words> {
    let runtime = runtime(3);
    runtime.block_on(transform.run(&runtime, &mut input.to_vec())).unwrap().to_vec()
}

fn check<F: ScalarField, A: PrimeField<BigInt = BigInt<4>>>(bits: impl Iterator<Item = u32>) {
    let random = &mut random();
    for (len, shifted) in bits.flat_map(|bits| [(1 << bits, false), (1 << bits, true)]) {
        let root = <A as FftField>::get_root_of_unity(len as u64).unwrap().pow([3]);
        let shift = if shifted { A::rand(random) } else { A::ONE };
        let mut polynomial: Vec<_> = (0..len).map(|_| A::rand(random)).collect();
        polynomial[len / 2] = -A::ONE;
        let coefficients: Vec<_> = polynomial.iter().map(words).collect();
        let coset = Coset::<F> { len, root: from_arkworks(&root), shift: from_arkworks(&shift) };
        let forward = Transform { coset, inverse: false, parts: 1, first: 0 };

        let values = run(forward, &coefficients);
        for index in (0..len).step_by((len / 64) | 1) {
            let expected = evaluate(&polynomial, shift * root.pow([index as u64]));
            assert_eq!(values[index], words(&expected), "value {index} of {len}");
        }
        for (inverse, input, output) in [(false, &coefficients, &values), (true, &values, &coefficients)] {
            for (first, parts) in [(0, 1), (1, 2), (2, 4)].into_iter().filter(|&(_, parts)| parts <= len) {
                let expected: Vec<_> = output.iter().copied().skip(first).step_by(parts).collect();
                let part = run(Transform { coset, inverse, parts, first }, input);
                assert!(part == expected, "part {first} of {parts} of {len}, inverse: {inverse}");
            }
        }
    }
}

#[test]
fn every_length_matches_plain_evaluation() {
    // From 2^11 on, a level has blocks longer than a tile.
    check::<bn254::Scalar, ark_bn254::Fr>(0..=13);
}

#[test]
fn interpolating_on_a_coset_gives_a_multiple_of_the_coefficients() {
    use ark_bn254::Fr;
    let (random, runtime) = (&mut random(), runtime(3));
    for len in [4, 8, 64] {
        let (root, shift) = (Fr::get_root_of_unity(len as u64).unwrap(), Fr::rand(random));
        let coefficients: Vec<_> = (0..len).map(|_| Fr::rand(random)).collect();
        let value = |index: usize| from_arkworks(&evaluate(&coefficients, shift * root.pow([index as u64])));
        let mut polynomial = Polynomials::<bn254::Scalar>::reserve(&runtime.memory, len, 1).unwrap();
        let fill = |index: usize, out: &mut [_]| {
            out[0] = Lanes::from_fields(&each_lane(|lane| value(4 * index + lane)))
        };
        runtime.block_on(polynomial.fill(&runtime, Form::Values, &fill)).unwrap();
        let coset = Coset { len, root: from_arkworks(&root), shift: from_arkworks(&shift) };
        runtime.block_on(polynomial.interpolate(&runtime, &coset)).unwrap();
        for (index, coefficient) in coefficients.iter().enumerate() {
            let found = polynomial.vectors(Form::Coefficients, index / 4)[0].to_fields()[index % 4];
            assert_eq!(found, from_arkworks(&(Fr::from(len as u64) * coefficient)), "{index} of {len}");
        }
    }
}

#[test]
fn the_manifest_has_the_generators_of_arkworks_roots() {
    fn check<A: PrimeField>(generator: u32) {
        assert_eq!(A::from(generator).pow(A::TRACE), A::TWO_ADIC_ROOT_OF_UNITY);
    }
    check::<ark_bn254::Fr>(bn254::SCALAR_GENERATOR);
    check::<ark_bls12_377::Fr>(bls12_377::SCALAR_GENERATOR);
    check::<ark_bls12_381::Fr>(bls12_381::SCALAR_GENERATOR);
    check::<ark_pallas::Fr>(pallas::SCALAR_GENERATOR);
    check::<ark_grumpkin::Fr>(grumpkin::SCALAR_GENERATOR);
    check::<ark_vesta::Fr>(vesta::SCALAR_GENERATOR);
}

#[test]
fn every_field_matches_plain_evaluation() {
    check::<bls12_377::Scalar, ark_bls12_377::Fr>([3, 7].into_iter());
    check::<bls12_381::Scalar, ark_bls12_381::Fr>([3, 7].into_iter());
    check::<pallas::Scalar, ark_pallas::Fr>([3, 7].into_iter());
    check::<vesta::Scalar, ark_vesta::Fr>([3, 7].into_iter());
}
