//! Sums and transforms.

use ark_bn254::{Fq, Fr};
use ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use ark_ec::{CurveConfig, CurveGroup, VariableBaseMSM};
use ark_ff::{MontFp, One, PrimeField, UniformRand, Zero};
use ark_poly::{EvaluationDomain, Radix2EvaluationDomain};
use msm_core::{Error, Fault};

use crate::adapter::{PreparedBases, inverse_ntt, msm, msm_bigint, ntt};

fn check_sums<P: SWCurveConfig>() {
    let rng = &mut ark_std::test_rng();
    let multiples: Vec<_> =
        std::iter::successors(Some(P::GENERATOR + P::GENERATOR), |last| Some(*last + P::GENERATOR))
            .take(9)
            .collect();
    let mut points = Projective::normalize_batch(&multiples);
    points.extend([Affine::identity(), points[0], -points[1]]);
    let mut scalars: Vec<_> = points.iter().map(|_| P::ScalarField::rand(rng)).collect();
    scalars[2..5].copy_from_slice(&[Zero::zero(), One::one(), -P::ScalarField::one()]);
    let integers: Vec<_> = scalars.iter().map(|scalar| scalar.into_bigint()).collect();

    let expected = Projective::msm_bigint(&points, &integers);
    assert_eq!(msm(&points, &scalars), Ok(expected));
    assert_eq!(msm_bigint(&points, &integers), Ok(expected));

    let bases = PreparedBases::new(&points).unwrap();
    assert_eq!(bases.msm_from(7, &scalars[2..5]), Ok(points[8] + -points[9]));
    assert_eq!(bases.msm_bigint_from(9, &integers[3..4]), Ok(Projective::zero()));
    assert_eq!(bases.msm(&scalars[1..]), Err(Error::BadLength { bases: 12, scalars: 11 }));
    assert_eq!(bases.msm_from(2, &scalars), Err(Error::BadLength { bases: 10, scalars: 12 }));
    let too_large = [integers[0], P::ScalarField::MODULUS];
    assert_eq!(bases.msm_bigint_from(0, &too_large), Err(Error::ScalarOutOfRange { index: 1 }));

    points[5] = Affine::new_unchecked(points[5].x, points[6].y);
    assert_eq!(msm(&points, &scalars), Err(Error::BadPoint { index: 5, fault: Fault::NotOnCurve }));
}

#[unsafe(no_mangle)]
extern "C" fn sums_are_arkworks_own() {
    check_sums::<ark_bls12_377::g1::Config>();
    check_sums::<ark_bls12_377::g2::Config>();
    check_sums::<ark_bls12_381::g1::Config>();
    check_sums::<ark_bn254::g2::Config>();
    check_sums::<ark_pallas::PallasConfig>();
}

/// Declares a curve that no arkworks crate has a configuration for.
macro_rules! curve {
    ($name:ident, $base:ty, $scalar:ty, a: $a:literal, b: $b:literal, generator: ($x:literal, $y:literal)) => {
        #[derive(Clone, PartialEq, Eq)]
        struct $name;

        impl CurveConfig for $name {
            type BaseField = $base;
            type ScalarField = $scalar;
            const COFACTOR: &[u64] = &[1];
            const COFACTOR_INV: $scalar = MontFp!("1");
        }

        crate::version::weierstrass!($name {
            const COEFF_A: $base = MontFp!($a);
            const COEFF_B: $base = MontFp!($b);
            const GENERATOR: Affine<Self> = Affine::new_unchecked(MontFp!($x), MontFp!($y));
        });
    };
}

curve!(Grumpkin, Fr, Fq, a: "0", b: "-17", generator: ("1", "17631683881184975370165255887551781615748388533673675138860"));
curve!(OtherB, Fq, Fr, a: "0", b: "8", generator: ("1", "3"));
curve!(OtherA, Fq, Fr, a: "5", b: "3", generator: ("1", "3"));
curve!(OtherOrder, Fq, Fq, a: "0", b: "3", generator: ("1", "2"));

#[unsafe(no_mangle)]
extern "C" fn a_curve_is_known_by_its_fields_and_equation() {
    fn is_refused<P: SWCurveConfig>() -> bool {
        matches!(PreparedBases::new(&[P::GENERATOR]), Err(Error::Unsupported(_)))
    }
    check_sums::<Grumpkin>();
    assert!(is_refused::<OtherB>() && is_refused::<OtherA>() && is_refused::<OtherOrder>());
}

fn check_transforms<F: PrimeField>(lengths: &[usize]) {
    let rng = &mut ark_std::test_rng();
    for (&length, shift) in lengths.iter().flat_map(|length| [(length, F::ONE), (length, F::GENERATOR)]) {
        let coefficients: Vec<_> = (0..length).map(|_| F::rand(rng)).collect();
        let mut values = coefficients.clone();
        ntt(&mut values, shift).unwrap();
        assert_eq!(values, Radix2EvaluationDomain::new_coset(length, shift).unwrap().fft(&coefficients));
        inverse_ntt(&mut values, shift).unwrap();
        assert_eq!(values, coefficients);
    }
}

#[unsafe(no_mangle)]
extern "C" fn transforms_are_ark_polys() {
    check_transforms::<Fr>(&[1, 2, 8, 64]);
    check_transforms::<ark_bls12_381::Fr>(&[32]);
    check_transforms::<Fq>(&[1, 2]);
    assert!(matches!(ntt(&mut [Fq::one(); 4], One::one()), Err(Error::BadOption(_))));
    assert!(matches!(ntt(&mut [Fr::one(); 3], One::one()), Err(Error::BadOption(_))));
    assert!(matches!(ntt::<Fr>(&mut [], One::one()), Err(Error::BadOption(_))));
    assert!(matches!(ntt(&mut [Fr::one(); 4], Zero::zero()), Err(Error::BadOption(_))));
    assert!(matches!(ntt(&mut [ark_bls12_377::Fq::one(); 2], One::one()), Err(Error::Unsupported(_))));
}
