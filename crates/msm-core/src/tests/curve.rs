use ark_bls12_377::{G1Affine, G1TEAffine, g1};
use ark_ec::short_weierstrass::Affine as ArkAffine;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::UniformRand;

use super::conversions::{Supported, from_arkworks, point_from_arkworks, point_to_arkworks};
use super::{random, test};
use crate::curve::weierstrass::normalize;
use crate::curve::{Affine, EdwardsModel, Group, LanesOf, Projective, Xyzz};
use crate::curves::bls12_377::G1;
use crate::field::{Field, Lanes};

/// Two vectors whose lanes are, in turn: unrelated, equal, opposite, and at infinity in each way.
fn pairs<P: Supported>() -> [[[ArkAffine<P>; 4]; 2]; 2] {
    let mut random = random();
    let ([p, q], zero) = ([(); 2].map(|()| ArkAffine::<P>::rand(&mut random)), ArkAffine::identity());
    [[[p, q, p, q], [q, q, -p, p]], [[zero, p, zero, q], [p, zero, zero, p]]]
}

fn lanes<P: Supported>(points: &[ArkAffine<P>; 4]) -> Affine<LanesOf<P::Group>> {
    Affine::from_points(&points.map(|point| point_from_arkworks(&point)))
}

fn assert_points<P: Supported>(
    ours: &Affine<LanesOf<P::Group>>,
    expected: impl Fn(usize) -> ark_ec::short_weierstrass::Projective<P>,
) {
    assert_eq!(
        ours.to_points().map(|point| point_to_arkworks(&point)),
        [0, 1, 2, 3].map(|lane| expected(lane).into_affine())
    );
}

#[test]
fn constants_equal_arkworks() {
    fn check<P: Supported>() {
        assert_eq!(P::Group::GENERATOR, point_from_arkworks(&P::GENERATOR));
        assert_eq!(P::Group::B, from_arkworks(&P::COEFF_B));
        assert_eq!(P::Group::HAS_COFACTOR, !P::cofactor_is_one());
    }
    on_every_group!(check);
}

#[test]
fn xyzz_formulas_equal_arkworks() {
    fn check<P: Supported>() {
        let one = LanesOf::<P::Group>::splat(&Field::ONE);
        for (case, [p, q]) in pairs::<P>().into_iter().enumerate() {
            let (ours_p, ours_q) = (Xyzz::from_affine(&lanes(&p), &one), Xyzz::from_affine(&lanes(&q), &one));
            let sums =
                normalize(&[ours_p.add(&ours_q), ours_p.double(), ours_p.double().add(&ours_q.double())]);
            assert_points(&sums[0], |lane| p[lane] + q[lane]);
            assert_points(&sums[1], |lane| p[lane] + p[lane]);
            assert_points(&sums[2], |lane| p[lane] + p[lane] + q[lane] + q[lane]);
            if case == 0 {
                let doubled_q = &normalize(&[ours_q.double()])[0];
                let mixed = normalize(&[ours_p.double().add_finite_affine(doubled_q)]);
                assert_points(&mixed[0], |lane| p[lane] + p[lane] + q[lane] + q[lane]);
            }
        }
    }
    on_every_group!(check);
}

#[test]
fn edwards_formulas_equal_arkworks() {
    let model = EdwardsModel::<LanesOf<G1>>::splat(&G1::EDWARDS.unwrap());
    for [p, q] in pairs::<g1::Config>() {
        let images = model.images(&[lanes(&p), lanes(&q)]);
        assert_eq!(model.lanes_on_curve(&images[0]), 0b1111);
        let (ours_p, niels_q) = (model.extend(&images[0]), model.to_niels(&images[1]));
        let results = [
            ours_p,
            ours_p.add_niels(&niels_q),
            model.add(&ours_p, &model.extend_niels(&niels_q)),
            ours_p.double(),
        ];
        let results = model.preimages(results.into_iter());
        assert_points(&results[0], |lane| p[lane].into_group());
        assert_points(&results[1], |lane| p[lane] + q[lane]);
        assert_points(&results[2], |lane| p[lane] + q[lane]);
        assert_points(&results[3], |lane| p[lane] + p[lane]);
    }
}

#[test]
fn the_generator_maps_to_arkworks_edwards_generator() {
    let model = EdwardsModel::<LanesOf<G1>>::splat(&G1::EDWARDS.unwrap());
    let (image, theirs) = (model.images(&[lanes(&[G1Affine::generator(); 4])])[0], G1TEAffine::generator());
    assert_eq!(
        [image.u.to_fields()[0], image.v.to_fields()[0]],
        [from_arkworks(&theirs.x), from_arkworks(&theirs.y)]
    );
}
