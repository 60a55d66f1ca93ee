//! MSM on arkworks types.
//!
//! ```
//! use ark_bls12_377::{Fr, G1Affine, G1Projective};
//! use ark_ec::{AffineRepr, VariableBaseMSM};
//! use msm_core::arkworks::PreparedBases;
//!
//! let points = [G1Affine::generator(); 3];
//! let scalars = [Fr::from(1), Fr::from(2), Fr::from(-7)];
//!
//! let bases = PreparedBases::new(&points)?;
//! assert_eq!(bases.msm(&scalars)?, G1Projective::msm(&points, &scalars).unwrap());
//! # Ok::<(), msm_core::Error>(())
//! ```
//!
//! Points are trusted to be in the prime-order subgroup, as arkworks' own MSM trusts them; arkworks checks
//! that when it deserialises them. With the `parallel` feature, calls run on the current rayon pool.
//! Nothing here runs in constant time.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine as ArkAffine, Projective, SWCurveConfig};
use ark_ff::{Field as ArkField, PrimeField as ArkPrimeField};

use crate::Error;
use crate::bases::{Bases, Loader, Validation};
use crate::curve::{Affine, Group, ScalarOf};
use crate::curves::{bls12_377, bls12_381, bn254, pallas, vesta};
use crate::field::{Element, Field, PrimeField, known_answers_hold, lane_groups};
use crate::msm::Msm;
use crate::plan::{TableShape, Tuning};
use crate::runtime::{Memory, Runtime};
use crate::scalars::{RawScalars, ScalarFormat};

/// The arkworks curve configurations that this crate has: G1 and G2 of BLS12-377, BLS12-381 and BN254;
/// Pallas; and Vesta.
pub trait Supported: SWCurveConfig + sealed::Sealed {}

pub(crate) mod sealed {
    pub trait Sealed {
        type Group: crate::curve::Group<Curve: crate::codec::Formats>;
    }
}

macro_rules! support {
    ($($config:ty => $group:ty,)*) => {$(
        impl Supported for $config {}
        impl sealed::Sealed for $config {
            type Group = $group;
        }
    )*};
}

support! {
    ark_bls12_377::g1::Config => bls12_377::G1,
    ark_bls12_377::g2::Config => bls12_377::G2,
    ark_bls12_381::g1::Config => bls12_381::G1,
    ark_bls12_381::g2::Config => bls12_381::G2,
    ark_bn254::g1::Config => bn254::G1,
    ark_bn254::g2::Config => bn254::G2,
    ark_pallas::PallasConfig => pallas::G1,
    ark_vesta::VestaConfig => vesta::G1,
}

/// Bases in the form that the kernels read. Prepare a proving key's points once, and use them for every proof.
pub struct PreparedBases<P: Supported>(Bases<P::Group>);

impl<P: Supported> PreparedBases<P> {
    /// Converts `points`, which takes about a twentieth of an MSM's time.
    ///
    /// # Errors
    /// [`Error::OutOfMemory`], or [`Error::Unsupported`] if the engine computes wrongly with the kernels
    /// that were compiled in.
    pub fn new(points: &[ArkAffine<P>]) -> Result<Self, Error> {
        if !known_answers_hold(&P::Group::GENERATOR.x) {
            return Err(Error::Unsupported(
                "the field kernels fail their self-test on this engine; build without the fma feature",
            ));
        }
        let runtime = runtime();
        let lanes = |indices: [usize; _]| {
            Affine::from_points(&indices.map(|index| point_from_arkworks(&points[index])))
        };
        runtime.block_on(async {
            let mut loader = Loader::new(&runtime.memory, TableShape::NONE, points.len())?;
            loader
                .append_with(&runtime, points.len(), |_, indices| {
                    (lane_groups(indices).map(lanes).collect(), None)
                })
                .await?;
            loader.finish(&runtime, Validation::None, None).await.map(Self)
        })
    }

    /// The number of bases.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no bases.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The sum of each scalar times its base.
    ///
    /// # Errors
    /// [`Error::BadLength`] unless there is one scalar for each base, or [`Error::OutOfMemory`].
    pub fn msm(&self, scalars: &[P::ScalarField]) -> Result<Projective<P>, Error> {
        if scalars.len() != self.len() {
            return Err(Error::BadLength { bases: self.len(), scalars: scalars.len() });
        }
        self.msm_from(0, scalars)
    }

    /// The same with the bases from `offset` on, of which there may be more than scalars.
    ///
    /// # Errors
    /// [`Error::BadLength`] if the scalars run past the last base, or [`Error::OutOfMemory`].
    pub fn msm_from(&self, offset: usize, scalars: &[P::ScalarField]) -> Result<Projective<P>, Error> {
        let runtime = runtime();
        let mut raw = RawScalars::zeroed(&runtime.memory, scalars.len())?;
        for (bytes, scalar) in raw.bytes_mut().chunks_mut(32).zip(scalars) {
            let integer = scalar.into_bigint();
            bytes
                .chunks_mut(8)
                .zip(integer.as_ref())
                .for_each(|(bytes, limb)| bytes.copy_from_slice(&limb.to_le_bytes()));
        }
        runtime.block_on(async {
            let scalars =
                raw.decode::<ScalarOf<P::Group>>(&runtime, ScalarFormat::LittleEndian, false).await?;
            let (sum, _) = Msm::new(&self.0, &scalars, offset, Tuning::default())?.run(&runtime).await?;
            Ok(point_to_arkworks(&sum).into())
        })
    }
}

/// One MSM on bases that are used once.
///
/// # Errors
/// As for [`PreparedBases::new`] and [`PreparedBases::msm`].
pub fn msm<P: Supported>(
    points: &[ArkAffine<P>],
    scalars: &[P::ScalarField],
) -> Result<Projective<P>, Error> {
    PreparedBases::new(points)?.msm(scalars)
}

fn runtime() -> Runtime {
    #[cfg(feature = "parallel")]
    let threads = rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    let threads = 1;
    Runtime::new(threads, Memory::UNLIMITED, || 0.0)
}

pub(crate) fn from_arkworks<A: ArkField, F: Field>(value: &A) -> F {
    let mut components = [F::Prime::ZERO; 2];
    for (component, theirs) in components.iter_mut().zip(value.to_base_prime_field_elements()) {
        let (mut words, limbs) = (F::Prime::MODULUS, theirs.into_bigint());
        for (index, word) in words.as_mut().iter_mut().enumerate() {
            *word = (limbs.as_ref()[index / 2] >> (32 * (index % 2))) as u32;
        }
        *component = F::Prime::from_integer(words).expect("both fields have the same modulus");
    }
    F::from_components(components)
}

pub(crate) fn to_arkworks<A: ArkField, F: Field>(value: &F) -> A {
    let component = |component: &F::Prime| {
        let bytes: Vec<_> =
            component.to_integer().as_ref().iter().flat_map(|word| word.to_le_bytes()).collect();
        A::BasePrimeField::from_le_bytes_mod_order(&bytes)
    };
    A::from_base_prime_field_elems(value.components()[..F::DEGREE].iter().map(component))
        .expect("the degrees agree")
}

pub(crate) fn point_from_arkworks<P: Supported>(point: &ArkAffine<P>) -> Affine<<P::Group as Group>::Field> {
    point.xy().map_or(Affine::INFINITY, |(x, y)| Affine { x: from_arkworks(&x), y: from_arkworks(&y) })
}

pub(crate) fn point_to_arkworks<P: Supported>(point: &Affine<<P::Group as Group>::Field>) -> ArkAffine<P> {
    match point.infinite_lanes() {
        0 => ArkAffine::new_unchecked(to_arkworks(&point.x), to_arkworks(&point.y)),
        _ => ArkAffine::identity(),
    }
}
