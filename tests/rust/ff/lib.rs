//! Checks of the adapters for `ff` and `group` against each library's own arithmetic. A panic is a failure.

#![allow(clippy::duplicate_mod)]

#[path = "../src/text.rs"]
mod text;

/// Exports the checks of one adapter under its name.
macro_rules! checks {
    ($adapter:ident, $group:path, $affine:path, [$($point:ty),*]) => {
        #[path = "."]
        mod $adapter {
            use ::msm_core::$adapter as adapter;
            use {$affine as Affine, $group as group};

            mod checks;

            #[unsafe(no_mangle)]
            extern "C" fn $adapter() {
                $(checks::all::<$point>();)*
            }
        }
    };
}

checks!(pasta_curves, ::group, ::group::CurveAffine, [::pasta_curves::EpAffine, ::pasta_curves::EqAffine]);
checks!(zkcrypto, ::group, ::group::CurveAffine, [bls12_381::G1Affine, bls12_381::G2Affine]);
checks!(
    halo2curves,
    ::halo2curves::group,
    ::halo2curves::group::prime::PrimeCurveAffine,
    [
        ::halo2curves::bn256::G1Affine,
        ::halo2curves::bn256::G2Affine,
        ::halo2curves::grumpkin::G1Affine,
        ::halo2curves::pasta::PallasAffine,
        ::halo2curves::pasta::VestaAffine
    ]
);
checks!(
    midnight,
    midnight_curves::pairing::group,
    midnight_curves::pairing::group::prime::PrimeCurveAffine,
    [midnight_curves::G1Affine, midnight_curves::G2Affine]
);

#[unsafe(no_mangle)]
extern "C" fn other_curves_are_refused() {
    use ::halo2curves::secp256k1::{Fq, Secp256k1Affine};
    use msm_core::Error::Unsupported;
    use msm_core::halo2curves::{msm, ntt, scale};

    let (points, mut scalars) = ([Secp256k1Affine::generator()], [Fq::one()]);
    assert!(matches!(msm(&points, &scalars), Err(Unsupported(_))));
    assert!(matches!(scale(&points, &scalars), Err(Unsupported(_))));
    assert!(matches!(ntt(&mut scalars, Fq::one()), Err(Unsupported(_))));

    // Another library's type has the same size and modulus, but another encoding.
    assert!(matches!(msm::<midnight_curves::G1Affine>(&[], &[]), Err(Unsupported(_))));
    assert!(matches!(
        msm_core::midnight::msm::<::halo2curves::bls12381::G1Affine>(&[], &[]),
        Err(Unsupported(_))
    ));
}

#[unsafe(no_mangle)]
extern "C" fn a_point_off_the_curve_is_refused() {
    use ::halo2curves::bn256::{Fq, Fr, G1Affine};
    use msm_core::halo2curves::{msm, scale};
    use msm_core::{Error, Fault};

    let points = [G1Affine::generator(), G1Affine { x: Fq::one(), y: Fq::one() }];
    let refusal = Error::BadPoint { index: 1, fault: Fault::NotOnCurve };
    assert_eq!(msm(&points, &[Fr::one(); 2]), Err(refusal));
    assert_eq!(scale(&points, &[Fr::one()]), Err(refusal));
}
