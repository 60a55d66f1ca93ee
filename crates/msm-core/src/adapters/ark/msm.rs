//! MSM on any configuration that describes one of the seam's groups.

use std::marker::PhantomData;

use super::ark_ec::AffineRepr;
use super::ark_ec::short_weierstrass::{Affine, Projective, SWCurveConfig};
use super::ark_ff::{Field, PrimeField, Zero};
use super::bytes;
use crate::Error;
use crate::adapters::erased::{AnyBases, Scalars};
use crate::curve::ScalarOf;
use crate::field::{self, Field as _, PrimeField as _};
use crate::seam::{self, Group, Search};

type BigInt<P> = <<P as super::ark_ec::CurveConfig>::ScalarField as PrimeField>::BigInt;
type TheirPrime<P> = <<P as super::ark_ec::CurveConfig>::BaseField as Field>::BasePrimeField;
type OurPrime<G> = <<G as crate::curve::Group>::Field as field::Field>::Prime;

/// Bases in the form that the kernels read. Prepare a proving key's points once, and use them for every proof.
///
/// `P` may come from any crate, provided that its fields and its equation are those of a group in
/// [`seam`](crate::seam). Points are trusted to be in the prime-order subgroup, as arkworks' own MSM trusts them.
pub struct PreparedBases<P: SWCurveConfig>(pub(super) Box<dyn AnyBases>, PhantomData<P>);

impl<P: SWCurveConfig> PreparedBases<P> {
    /// Converts `points`, which takes a small part of an MSM's time.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a curve that this crate lacks, and those of [`seam::Bases::new`].
    pub fn new(points: &[Affine<P>]) -> Result<Self, Error> {
        let prepare = seam::search::<Self>().ok_or(Error::Unsupported(
            "this curve's fields and equation are not those of any group in msm_core::seam",
        ))?;
        Ok(Self(prepare(points)?, PhantomData))
    }

    /// The number of bases.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no bases.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The sum of each scalar times its base.
    ///
    /// # Errors
    /// [`Error::BadLength`] unless there is one scalar for each base, or [`Error::OutOfMemory`].
    pub fn msm(&self, scalars: &[P::ScalarField]) -> Result<Projective<P>, Error> {
        self.0.check_count(scalars.len())?;
        self.msm_from(0, scalars)
    }

    /// The same with the bases from `offset` on, of which there may be more than scalars.
    ///
    /// # Errors
    /// [`Error::BadLength`] if the scalars run past the last base, or [`Error::OutOfMemory`].
    pub fn msm_from(&self, offset: usize, scalars: &[P::ScalarField]) -> Result<Projective<P>, Error> {
        sum(&*self.0, offset, &mut scalars.iter().map(bytes::of_scalar))
    }

    /// [`Self::msm`] with integers for scalars.
    ///
    /// # Errors
    /// Also [`Error::ScalarOutOfRange`].
    pub fn msm_bigint(&self, scalars: &[BigInt<P>]) -> Result<Projective<P>, Error> {
        self.0.check_count(scalars.len())?;
        self.msm_bigint_from(0, scalars)
    }

    /// [`Self::msm_from`] with integers for scalars.
    ///
    /// # Errors
    /// Also [`Error::ScalarOutOfRange`].
    pub fn msm_bigint_from(&self, offset: usize, scalars: &[BigInt<P>]) -> Result<Projective<P>, Error> {
        sum(&*self.0, offset, &mut scalars.iter().map(bytes::of_integer))
    }
}

/// One MSM on bases that are used once.
///
/// # Errors
/// As for [`PreparedBases::new`] and [`PreparedBases::msm`].
pub fn msm<P: SWCurveConfig>(
    points: &[Affine<P>],
    scalars: &[P::ScalarField],
) -> Result<Projective<P>, Error> {
    PreparedBases::new(points)?.msm(scalars)
}

/// [`msm`] with integers for scalars.
///
/// # Errors
/// As for [`PreparedBases::new`] and [`PreparedBases::msm_bigint`].
pub fn msm_bigint<P: SWCurveConfig>(
    points: &[Affine<P>],
    scalars: &[BigInt<P>],
) -> Result<Projective<P>, Error> {
    PreparedBases::new(points)?.msm_bigint(scalars)
}

pub fn sum<P: SWCurveConfig>(
    bases: &dyn AnyBases,
    offset: usize,
    scalars: Scalars,
) -> Result<Projective<P>, Error> {
    let sum = bases.msm(offset, scalars)?;
    if sum.iter().all(|&byte| byte == 0) {
        return Ok(Projective::zero());
    }
    let (x, y) = sum.split_at(sum.len() / 2);
    Ok(Affine::new_unchecked(bytes::read(x), bytes::read(y)).into())
}

impl<P: SWCurveConfig> Search for PreparedBases<P> {
    type Found = fn(&[Affine<P>]) -> Result<Box<dyn AnyBases>, Error>;

    #[inline(always)]
    fn test<G: Group>() -> Option<Self::Found> {
        // A constant condition spares compiling the groups of other sizes at all.
        if const {
            TheirPrime::<P>::MODULUS_BIT_SIZE == OurPrime::<G>::BITS
                && size_of::<P::BaseField>() == G::Field::DEGREE * size_of::<TheirPrime<P>>()
        } && bytes::same_field::<TheirPrime<P>, OurPrime<G>>()
            && bytes::same_field::<P::ScalarField, ScalarOf<G>>()
            && same_equation::<P, G>()
        {
            return Some(prepare::<P, G>);
        }
        None
    }
}

/// Given the same prime. If our generator is on their curve, both build the extension field alike.
fn same_equation<P: SWCurveConfig, G: Group>() -> bool {
    let theirs = |ours: G::Field| -> P::BaseField {
        let integers = ours.components().map(|component| component.to_integer());
        let words = integers[..G::Field::DEGREE].iter().flat_map(AsRef::as_ref);
        bytes::read(&words.flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
    };
    P::BaseField::extension_degree() == G::Field::DEGREE as u64
        && P::COEFF_A.is_zero()
        && P::COEFF_B == theirs(G::B)
        && Affine::<P>::new_unchecked(theirs(G::GENERATOR.x), theirs(G::GENERATOR.y)).is_on_curve()
}

fn prepare<P: SWCurveConfig, G: Group>(points: &[Affine<P>]) -> Result<Box<dyn AnyBases>, Error> {
    let write = |index: usize, record: &mut [u8]| {
        let (point, (x, y)) = (&points[index], record.split_at_mut(G::POINT_BYTES / 2));
        if !point.is_zero() {
            bytes::write(&point.x, x);
            bytes::write(&point.y, y);
        }
    };
    Ok(Box::new(seam::Bases::<G>::new(points.len(), write)?))
}
