//! Vectors of scalars, and sparse matrices. Protocols are written on these.

mod elementwise;
mod matrix;
mod recurrences;

pub use elementwise::Operator;
pub use matrix::{Entry, SparseMatrix};

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use crate::Error;
use crate::field::{Element, Lanes};
use crate::ntt::{Coset, ScalarField, Transform, Words, as_bytes_mut, fill_runs, load};
use crate::runtime::{Buffer, Memory, Runtime};
use crate::scalars::{ScalarFormat, Scalars};

/// Integers below `F`'s modulus. They are secret, and wiped when dropped.
pub struct Vector<F>(Buffer<Words>, PhantomData<F>);

impl<F: ScalarField> Vector<F> {
    pub fn zeros(memory: &Memory, len: usize) -> Result<Self, Error> {
        Ok(Self(memory.reserve_secret(len)?.filled([0; 8]), PhantomData))
    }

    /// Whoever writes bytes that may spell anything calls [`Self::decode`] next.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        as_bytes_mut(&mut self.0)
    }

    /// Reads each element's bytes in `format`. Values of r and above are refused, unless `reduce`.
    pub async fn decode(
        &mut self,
        runtime: &Runtime,
        format: ScalarFormat,
        reduce: bool,
    ) -> Result<(), Error> {
        runtime.begin_phase("decode scalars", 0.05, self.len());
        fill_runs(runtime, self, &|first, run| {
            for (words, index) in run.iter_mut().zip(first..) {
                *words = format.read::<F>(words, reduce).ok_or(Error::ScalarOutOfRange { index })?;
            }
            Ok(())
        })
        .await
    }

    /// The inverse of [`Self::decode`]. Only the bytes mean anything afterwards.
    pub async fn encode(&mut self, runtime: &Runtime, format: ScalarFormat) -> Result<&[u8], Error> {
        if format != ScalarFormat::LittleEndian {
            fill_runs(runtime, self, &|_, run| {
                run.iter_mut().for_each(|words| *words = format.write::<F>(words));
                Ok(())
            })
            .await?;
        }
        Ok(self.bytes_mut())
    }

    pub fn get(&self, index: usize) -> F {
        F::from_integer(self[index]).expect("it is below the modulus")
    }

    /// A copy of `range`, with zeros where that runs past the end.
    pub fn slice(&self, memory: &Memory, range: Range<usize>) -> Result<Self, Error> {
        let mut copy = Self::zeros(memory, range.len())?;
        let kept = &self[range.start.min(self.len())..range.end.min(self.len())];
        copy[..kept.len()].copy_from_slice(kept);
        Ok(copy)
    }

    /// `count` elements, each from its `place`, as an MSM reads them.
    pub async fn gather(
        &self,
        runtime: &Runtime,
        count: usize,
        place: impl Fn(usize) -> usize + Sync,
    ) -> Result<Scalars, Error> {
        Scalars::from_integers::<F>(runtime, count, &|index| &self[place(index)]).await
    }

    /// From coefficients to the values on `coset`, or with `inverse` back.
    pub async fn transform(
        &mut self,
        runtime: &Runtime,
        coset: Coset<F>,
        inverse: bool,
    ) -> Result<(), Error> {
        Transform { coset, inverse, parts: 1, first: 0 }.run(runtime, self).await.map(drop)
    }
}

impl<F> Deref for Vector<F> {
    type Target = [Words];

    fn deref(&self) -> &[Words] {
        &self.0
    }
}

impl<F> DerefMut for Vector<F> {
    fn deref_mut(&mut self) -> &mut [Words] {
        &mut self.0
    }
}

/// [`load`] multiplies by this constant k of the backend, and `store` divides by it. So a product of two
/// loaded values needs a factor of 1 / k.
pub fn loading_factor<F: ScalarField>() -> F {
    loaded::<F>(&[[1, 0, 0, 0, 0, 0, 0, 0]]).to_fields()[0]
}

#[inline(never)]
fn loaded<F: ScalarField>(values: &[Words]) -> F::Lanes {
    let mut lanes = F::Lanes::ZERO;
    load::<F>(&mut lanes, values);
    lanes
}
