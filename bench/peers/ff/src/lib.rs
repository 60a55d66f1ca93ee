//! Each library's export makes an input and sets up the MSMs to race on it. Bases are not prepared for any of them.

use std::cell::RefCell;
use std::hash::{DefaultHasher, Hasher};
use std::iter::successors;
use std::sync::Arc;

use bellman::multicore::Worker;
use bellman::multiexp::{Exponent, FullDensity, multiexp};
use halo2_proofs::pasta::group as group_14;
use halo2curves::group as group_13;

thread_local! {
    /// msm-core's comes first.
    static MSMS: RefCell<Vec<Box<dyn Fn() -> u32>>> = const { RefCell::new(Vec::new()) };
}

/// Runs an MSM, and gives 32 bits of its sum.
#[unsafe(no_mangle)]
extern "C" fn msm(index: usize) -> u32 {
    MSMS.with_borrow(|msms| msms[index]())
}

/// `$theirs` are closures that take the points and the scalars.
macro_rules! library {
    ($adapter:ident, $group:ident, $curve:ty, $($theirs:expr),*) => {
        #[unsafe(no_mangle)]
        extern "C" fn $adapter(count: usize) {
            use $group::ff::{Field, PrimeField};
            use $group::{Curve, Group, GroupEncoding};
            type Scalar = <$curve as Group>::Scalar;

            // Neither list has a small relation, and neither needs a scalar multiplication.
            let next = |last: &$curve| Some(Group::double(last) + last);
            let multiples: Vec<_> = successors(Some(<$curve as Group>::generator()), next).take(count).collect();
            let mut points = vec![Default::default(); count];
            Curve::batch_normalize(&multiples, &mut points);
            let next = |last: &Scalar| Some(Field::square(last) + Scalar::ONE);
            let scalars: Vec<_> = successors(Some(Scalar::DELTA), next).take(count).collect();

            let input = Arc::new((Arc::new(points), scalars));
            let msms: &[fn(&Arc<Vec<_>>, &[Scalar]) -> $curve] =
                &[|points, scalars| msm_core::$adapter::msm(points, scalars).unwrap(), $($theirs),*];
            MSMS.set(Vec::from_iter(msms.iter().map(|&msm| -> Box<dyn Fn() -> u32> {
                let input = input.clone();
                Box::new(move || digest(msm(&input.0, &input.1).to_bytes().as_ref()))
            })));
        }
    };
}

fn digest(bytes: &[u8]) -> u32 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish() as u32
}

library!(
    pasta_curves,
    group_14,
    halo2_proofs::pasta::Eq,
    |points, scalars| halo2_proofs::arithmetic::best_multiexp(scalars, points),
    |points, scalars| halo2_proofs::arithmetic::CurveExt::try_multiexp_vartime(scalars, points).unwrap()
);
library!(halo2curves, group_13, halo2curves::bn256::G1, |points, scalars| {
    halo2curves::msm::msm_best(scalars, points)
});
library!(zkcrypto, group_14, bls12_381::G1Projective, |points, scalars| {
    let exponents = Arc::new(scalars.iter().map(Exponent::from).collect());
    multiexp(&Worker::new(), (points.clone(), 0), FullDensity, exponents).wait().unwrap()
});
// Its `msm_best` takes nine times as long as this, which is blst's.
library!(midnight, group_13, midnight_curves::G1Projective, |points, scalars| {
    midnight_curves::G1Projective::multi_exp(&Vec::from_iter(points.iter().map(Into::into)), scalars)
});
