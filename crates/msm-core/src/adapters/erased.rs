//! The seam's calls without their group in the type, for callers that are generic over another library's curves.

use crate::Error;
use crate::runtime::Memory;
use crate::seam::{Bases, Group, Ntt, Scalar};

pub type Scalars<'a> = &'a mut dyn ExactSizeIterator<Item = Scalar>;

pub type Transform = fn(&Ntt, &mut [Scalar]) -> Result<(), Error>;

pub trait AnyBases: Send + Sync {
    fn len(&self) -> usize;
    fn msm(&self, offset: usize, scalars: Scalars) -> Result<Vec<u8>, Error>;

    /// Refuses any number of scalars but one for each base.
    fn check_count(&self, scalars: usize) -> Result<(), Error> {
        if scalars == self.len() { Ok(()) } else { Err(Error::BadLength { bases: self.len(), scalars }) }
    }
}

impl<G: Group> AnyBases for Bases<G> {
    fn len(&self) -> usize {
        self.len()
    }

    fn msm(&self, offset: usize, scalars: Scalars) -> Result<Vec<u8>, Error> {
        self.msm(offset, scalars)
    }
}

/// Has `change` work on `values` as the seam's scalars, which are wiped afterwards. If it fails, nothing changes.
pub fn on_copy<F>(
    values: &mut [F],
    write: impl Fn(&F) -> Scalar,
    read: impl Fn(&[u8]) -> F,
    change: impl FnOnce(&mut [Scalar]) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut copy = Memory::UNLIMITED.reserve_secret(values.len())?.filled([0; 32]);
    copy.iter_mut().zip(&*values).for_each(|(scalar, value)| *scalar = write(value));
    change(&mut copy)?;
    values.iter_mut().zip(&*copy).for_each(|(value, scalar)| *value = read(scalar));
    Ok(())
}
