//! The pairing against arkworks'.

use ark_ec::short_weierstrass::Affine as ArkAffine;
use ark_ec::{AffineRepr, pairing::Pairing as ArkPairing};
use ark_ff::{Fp12, Fp12Config, UniformRand};

use super::conversions::{from_arkworks, point_from_arkworks};
use super::{random, test};
use crate::arkworks::Supported;
use crate::curves::{bls12_381, bn254};
use crate::pairing::{Pairing, product};

fn check<C: Pairing, E, P1, P2, T: Fp12Config>()
where
    P1: Supported<Group = C::G1>,
    P2: Supported<Group = C::G2>,
    E: ArkPairing<G1Affine = ArkAffine<P1>, G2Affine = ArkAffine<P2>, TargetField = Fp12<T>>,
{
    let random = &mut random();
    let (mut p, mut q): (Vec<_>, Vec<_>) =
        (0..4).map(|_| (E::G1Affine::rand(random), E::G2Affine::rand(random))).unzip();
    (p[1], q[2]) = (AffineRepr::zero(), AffineRepr::zero());
    let pairs: Vec<_> =
        p.iter().zip(&q).map(|(p, q)| (point_from_arkworks(p), point_from_arkworks(q))).collect();
    for count in [0, 1, 4] {
        let Fp12::<T> { c0: even, c1: odd } = E::multi_pairing(p[..count].to_vec(), q[..count].to_vec()).0;
        let expected = [even.c0, odd.c0, even.c1, odd.c1, even.c2, odd.c2].map(|c| from_arkworks(&c));
        let result = product::<C>(&pairs[..count]);
        assert_eq!(result.0, expected);
        assert_eq!(result.is_one(), count == 0);
    }
}

#[test]
fn products_of_pairings_match_arkworks() {
    check::<bn254::Spec, ark_bn254::Bn254, _, _, _>();
    check::<bls12_381::Spec, ark_bls12_381::Bls12_381, _, _, _>();
}
