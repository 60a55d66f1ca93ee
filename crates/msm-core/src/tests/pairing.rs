//! The pairing against arkworks'.

use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use ark_ec::pairing::Pairing as ArkPairing;
use ark_ec::short_weierstrass::{Affine as ArkAffine, SWCurveConfig};
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{Fp12, Fp12Config, PrimeField, UniformRand};
use ark_std::rand::Rng;

use super::conversions::{Supported, from_arkworks, point_from_arkworks};
use super::{load, random, runtime, test};
use crate::Error;
use crate::bases::{Bases, Validation};
use crate::curve::{Affine, Group};
use crate::curves::{bls12_377, bls12_381, bn254};
use crate::field::mask_of;
use crate::pairing::{MillerProduct, Pairing, Prepared, miller_loop, miller_product};
use crate::plan::Accumulator;
use crate::runtime::{Memory, Runtime};

/// A point of the curve, which is outside the subgroup if there is a cofactor.
pub fn any_point<P: SWCurveConfig>(random: &mut impl Rng) -> ArkAffine<P> {
    let mut tries =
        std::iter::repeat_with(|| ArkAffine::get_point_from_x_unchecked(UniformRand::rand(random), true));
    tries.find_map(|point| point).unwrap()
}

fn bases<P: Supported>(points: &[ArkAffine<P>]) -> Bases<P::Group> {
    load(&points.iter().map(point_from_arkworks).collect::<Vec<_>>(), Validation::None, None).unwrap()
}

fn check_products<C: Pairing, E, P1, P2, T: Fp12Config>()
where
    P1: Supported<Group = C::G1>,
    P2: Supported<Group = C::G2>,
    E: ArkPairing<G1Affine = ArkAffine<P1>, G2Affine = ArkAffine<P2>, TargetField = Fp12<T>>,
{
    let (random, runtime) = (&mut random(), &runtime(2));
    let (mut p, mut q): (Vec<_>, Vec<_>) =
        (0..11).map(|_| (E::G1Affine::rand(random), E::G2Affine::rand(random))).unzip();
    (p[1], q[2], p[7], q[7]) =
        (AffineRepr::zero(), AffineRepr::zero(), AffineRepr::zero(), AffineRepr::zero());
    (p[10], q[10]) = (-p[9], q[9]);
    let expect = |product: &MillerProduct<C>, indices: std::ops::Range<usize>| {
        let expected = E::multi_pairing(p[indices.clone()].to_vec(), q[indices].to_vec()).0;
        let Fp12::<T> { c0: even, c1: odd } = expected;
        let coefficients = [even.c0, odd.c0, even.c1, odd.c1, even.c2, odd.c2].map(|c| from_arkworks(&c));
        assert_eq!(product.final_exponentiation().coefficients(), coefficients);
        assert_eq!(product.pairs_to_one(), expected == ark_ff::Field::ONE);
    };
    let (g1, g2) = (&bases(&p), &bases(&q));
    let product = |indices| runtime.block_on(miller_product::<C>(runtime, g1, g2, indices));
    for indices in [0..0, 0..1, 1..3, 3..7, 9..11, 0..11] {
        expect(&product(indices.clone()).unwrap(), indices);
    }
    assert_eq!(product(9..12).err(), Some(Error::BadLength { bases: 2, scalars: 3 }));

    let bytes = product(0..5).unwrap().to_bytes();
    expect(&MillerProduct::from_bytes(&bytes).unwrap().times(&product(5..9).unwrap()), 0..9);
    assert!(MillerProduct::<C>::from_bytes(&bytes[1..]).is_none());
    assert!(!MillerProduct::<C>::ZERO.pairs_to_one());

    let prepared = Prepared::<C>::new(&runtime.memory, &std::array::from_fn(|i| point_from_arkworks(&q[i])));
    expect(&prepared.unwrap().miller_product(&std::array::from_fn(|i| point_from_arkworks(&p[i]))), 0..4);
}

#[test]
fn products_of_pairings_match_arkworks() {
    check_products::<bn254::Spec, ark_bn254::Bn254, _, _, _>();
    check_products::<bls12_381::Spec, ark_bls12_381::Bls12_381, _, _, _>();
    check_products::<bls12_377::Spec, ark_bls12_377::Bls12_377, _, _, _>();
}

/// `prime` divides the cofactor, so that a walk can meet the identity or its own start.
fn check_subgroup<C: Pairing, P: Supported<Group = C::G2>>(prime: Option<u64>) {
    let random = &mut random();
    let (member, stranger) = (ArkAffine::<P>::rand(random), any_point::<P>(random));
    let mut torsion = stranger.mul_bigint(P::ScalarField::MODULUS).into_affine();
    if let Some(prime) = prime {
        let mut cofactor = P::COFACTOR.to_vec();
        let divide = |limbs: &mut [u64]| {
            limbs.iter_mut().rfold(0, |rest, limb| {
                let value = rest << 64 | u128::from(*limb);
                *limb = (value / u128::from(prime)) as u64;
                value % u128::from(prime)
            })
        };
        while divide(&mut cofactor.clone()) == 0 {
            divide(&mut cofactor);
        }
        torsion = torsion.mul_bigint(cofactor).into_affine();
        assert!(!torsion.is_zero() && torsion.mul_bigint([prime]).into_affine().is_zero());
    }
    let points = [member, stranger, AffineRepr::zero(), torsion, (member + torsion).into_affine(), -member];
    let g1 = [Affine::from_points(&[C::G1::GENERATOR; 4])];
    for points in points.windows(4) {
        let g2 = [Affine::from_points(&std::array::from_fn(|lane| point_from_arkworks(&points[lane])))];
        let (product, lanes) = miller_loop::<C>(&g1, &g2);
        let is_member =
            |lane: usize| points[lane].mul_bigint(P::ScalarField::MODULUS).into_affine().is_zero();
        assert_eq!(lanes, mask_of(is_member));
        // Any answer will do, so long as there is one.
        product.pairs_to_one();
    }
}

#[test]
fn the_loop_tells_which_points_are_in_g2() {
    check_subgroup::<bn254::Spec, ark_bn254::g2::Config>(Some(10069));
    check_subgroup::<bls12_381::Spec, ark_bls12_381::g2::Config>(Some(13));
    check_subgroup::<bls12_381::Spec, ark_bls12_381::g2::Config>(Some(23));
    check_subgroup::<bls12_377::Spec, ark_bls12_377::g2::Config>(None);
}

#[test]
fn bases_in_edwards_form_are_refused() {
    use bls12_377::{G1, G2, Spec};
    let g1 = load::<G1>(&[G1::GENERATOR], Validation::None, Some(Accumulator::Edwards)).unwrap();
    let (g2, runtime) = (load::<G2>(&[G2::GENERATOR], Validation::None, None).unwrap(), &runtime(1));
    assert!(matches!(
        runtime.block_on(miller_product::<Spec>(runtime, &g1, &g2, 0..1)),
        Err(Error::BadOption(_))
    ));
}

#[test]
fn a_long_product_runs_in_slices() {
    static TICKS: AtomicU32 = AtomicU32::new(0);
    let runtime = &Runtime::new(1, Memory::UNLIMITED, || TICKS.fetch_add(1, Relaxed).into());
    let mut p = vec![ark_bn254::G1Affine::generator(); 97];
    p[96] = (p[0] * ark_bn254::Fr::from(-96)).into_affine();
    let (g1, g2) = (&bases(&p), &bases(&[ark_bn254::G2Affine::generator(); 97]));
    let (mut command, mut slices) = (pin!(miller_product::<bn254::Spec>(runtime, g1, g2, 0..97)), 1);
    let product = loop {
        match runtime.run_slice(command.as_mut(), 1.0) {
            std::task::Poll::Ready(product) => break product.unwrap(),
            std::task::Poll::Pending => slices += 1,
        }
    };
    assert!(slices >= 4 && product.pairs_to_one());
}
