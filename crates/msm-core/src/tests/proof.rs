//! Blinding and verifying, on proofs that are solved for from known discrete logarithms.

use ark_bn254::{Fr, G1Affine, G2Affine};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInt, Field, PrimeField, UniformRand};
use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::conversions::point_from_arkworks;
use super::{random, test};
use crate::curve::Affine;
use crate::curves::bn254::Spec;
use crate::groth16::{Proof, VerifyingKey};
use crate::pairing::{G1Field, G2Field};

fn in_g1(logarithm: Fr) -> Affine<G1Field<Spec>> {
    point_from_arkworks(&(G1Affine::generator() * logarithm).into_affine())
}

fn in_g2(logarithm: Fr) -> Affine<G2Field<Spec>> {
    point_from_arkworks(&(G2Affine::generator() * logarithm).into_affine())
}

fn proof([a, b, c]: [Fr; 3]) -> Proof<Spec> {
    Proof { a: in_g1(a), b: in_g2(b), c: in_g1(c) }
}

#[test]
fn a_proof_verifies_only_if_its_equation_holds() {
    let random = &mut random();
    let [alpha, beta, gamma, delta, inputs, a, b] = [(); 7].map(|()| Fr::rand(random));
    let c = (a * b - alpha * beta - inputs * gamma) / delta;
    let key = VerifyingKey {
        alpha: in_g1(alpha),
        beta: in_g2(beta),
        gamma: in_g2(gamma),
        delta: in_g2(delta),
        inputs: in_g1(inputs),
    };
    assert!(proof([a, b, c]).verifies(&key));
    for wrong in [[-a, b, c], [a, b + Fr::ONE, c], [a, b, -c], [Fr::from(0); 3]] {
        assert!(!proof(wrong).verifies(&key));
    }
}

#[test]
fn blinding_takes_two_whole_scalars_from_the_seed() {
    let random = &mut random();
    let [delta, a, b, c] = [(); 4].map(|()| Fr::rand(random));
    for seed in [[0; 32], std::array::from_fn(|i| i as u8)] {
        let mut stream = ChaCha12Rng::from_seed(seed);
        let draws = std::iter::repeat_with(|| BigInt([(); 4].map(|()| stream.next_u64())));
        let mut scalars = draws.filter(|draw| *draw < Fr::MODULUS).map(Fr::new_unchecked);
        let [t, u] = [(); 2].map(|()| scalars.next().unwrap());

        let blinded = proof([a, b, c]).blinded(&in_g2(delta), seed).unwrap();
        let expected = proof([a / t, t * (b + u * delta), c + u * a]);
        assert_eq!((blinded.a, blinded.b, blinded.c), (expected.a, expected.b, expected.c));
    }
}

#[test]
fn a_proof_that_blinding_would_not_hide_is_refused() {
    let (zero, one) = (Fr::from(0), Fr::ONE);
    assert!(proof([zero, one, one]).blinded(&in_g2(one), [0; 32]).is_none());
    assert!(proof([one, one, one]).blinded(&in_g2(zero), [0; 32]).is_none());
    assert!(proof([zero, one, one]).blinded(&in_g2(zero), [0; 32]).is_none());
    assert!(proof([one, zero, zero]).blinded(&in_g2(one), [0; 32]).is_some());
}
