//! Sums and multiples of points.

use std::any::Any;

use super::{Affine, Encoded, Search, scalars};
use crate::Error;
use crate::adapters::erased::AnyBases;
use crate::seam::{Bases, Group};

/// Bases in the form that the kernels read. Prepare a proving key's points once, and use them for every proof.
///
/// Points are trusted to be in the prime-order subgroup, which their library checks when it decodes them.
pub struct PreparedBases<C: Affine> {
    bases: Box<dyn AnyBases>,
    read: fn(&[u8]) -> C,
}

impl<C: Affine> PreparedBases<C> {
    /// Converts `points`, which takes a small part of an MSM's time.
    ///
    /// # Errors
    /// [`Error::Unsupported`] for a type of point that this module does not name, and those of [`Bases::new`].
    pub fn new(points: &[C]) -> Result<Self, Error> {
        (Calls::find()?.prepare)(points)
    }

    /// The number of bases.
    pub fn len(&self) -> usize {
        self.bases.len()
    }

    /// Whether there are no bases.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The sum of each scalar times its base.
    ///
    /// # Errors
    /// [`Error::BadLength`] unless there is one scalar for each base, or [`Error::OutOfMemory`].
    pub fn msm(&self, scalars: &[C::Scalar]) -> Result<C::Curve, Error> {
        self.bases.check_count(scalars.len())?;
        self.msm_from(0, scalars)
    }

    /// The same with the bases from `offset` on, of which there may be more than scalars.
    ///
    /// # Errors
    /// [`Error::BadLength`] if the scalars run past the last base, or [`Error::OutOfMemory`].
    pub fn msm_from(&self, offset: usize, scalars: &[C::Scalar]) -> Result<C::Curve, Error> {
        let sum = self.bases.msm(offset, &mut scalars.iter().map(scalars::write))?;
        Ok((self.read)(&sum).to_curve())
    }
}

/// One MSM on bases that are used once.
///
/// # Errors
/// As for [`PreparedBases::new`] and [`PreparedBases::msm`].
pub fn msm<C: Affine>(points: &[C], scalars: &[C::Scalar]) -> Result<C::Curve, Error> {
    PreparedBases::new(points)?.msm(scalars)
}

/// Each point times its scalar. A single scalar multiplies every point.
///
/// # Errors
/// [`Error::BadLength`] for any other number of scalars, and those of [`PreparedBases::new`].
pub fn scale<C: Affine>(points: &[C], scalars: &[C::Scalar]) -> Result<Vec<C>, Error> {
    (Calls::find()?.scale)(points, scalars)
}

/// What must know the group of `C`.
#[derive(Clone, Copy)]
#[allow(clippy::type_complexity)]
struct Calls<C: Affine> {
    prepare: fn(&[C]) -> Result<PreparedBases<C>, Error>,
    scale: fn(&[C], &[C::Scalar]) -> Result<Vec<C>, Error>,
}

impl<C: Affine> Calls<C> {
    #[inline(always)]
    fn find() -> Result<Self, Error> {
        Self::search().ok_or(Error::Unsupported("this adapter does not have the curve of these points"))
    }
}

impl<C: Affine> Search for Calls<C> {
    #[inline(always)]
    fn test<P: Affine + Encoded, G: Group>() -> Option<Self> {
        if const { size_of::<C>() == size_of::<P>() && scalars::same_modulus::<C::Scalar, P::Scalar>() } {
            let calls: &dyn Any = &Calls::<P> { prepare: prepare::<P, G>, scale: multiples::<P, G> };
            return calls.downcast_ref().copied();
        }
        None
    }
}

fn prepare<P: Affine + Encoded, G: Group>(points: &[P]) -> Result<PreparedBases<P>, Error> {
    let bases = Bases::<G>::new(points.len(), |index, bytes| write(&points[index], bytes))?;
    Ok(PreparedBases { bases: Box::new(bases), read })
}

fn multiples<P: Affine + Encoded, G: Group>(points: &[P], scalars: &[P::Scalar]) -> Result<Vec<P>, Error> {
    let mut records = vec![0; points.len() * G::POINT_BYTES];
    points.iter().zip(records.chunks_mut(G::POINT_BYTES)).for_each(|(point, bytes)| write(point, bytes));
    let multiples =
        crate::adapters::ff::scale::scale::<G>(&records, &mut scalars.iter().map(scalars::write))?;
    Ok(multiples.chunks(G::POINT_BYTES).map(read).collect())
}

/// The identity leaves the zeros that are there.
fn write<P: Affine + Encoded>(point: &P, bytes: &mut [u8]) {
    if !bool::from(point.is_identity()) {
        super::write(point, bytes);
    }
}

fn read<P: Affine + Encoded>(bytes: &[u8]) -> P {
    if bytes.iter().all(|&byte| byte == 0) {
        return P::identity();
    }
    super::read(bytes).expect("both curves are the same")
}
