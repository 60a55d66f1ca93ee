//! Scalars as they come in, and decoded.

use super::Scalar;
use crate::Error;
use crate::field::{PrimeField, uint};
use crate::runtime::{Buffer, Memory, Runtime, pieces};

const SCALARS_PER_TASK: usize = 4096;

type Fill<'a> = dyn Fn(&mut [Scalar], usize) -> Result<(), Error> + Sync + 'a;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScalarFormat {
    LittleEndian,
    BigEndian,
    /// Little-endian, times 2^256.
    Montgomery,
}

impl ScalarFormat {
    pub const NAMES: [(&str, Self); 3] =
        [("le", Self::LittleEndian), ("be", Self::BigEndian), ("montgomery", Self::Montgomery)];

    /// The integer that `raw` spells. `None` if that is r or more, unless `reduce`.
    #[inline(never)]
    pub fn read<F: PrimeField<Words = [u32; 8]>>(self, raw: &[u32; 8], reduce: bool) -> Option<[u32; 8]> {
        let mut words = match self {
            Self::BigEndian => std::array::from_fn(|i| u32::from_be(raw[7 - i])),
            _ => raw.map(u32::from_le),
        };
        if !uint::is_less(&words, &F::MODULUS) {
            if !reduce {
                return None;
            }
            // At most 15 rounds: every order has 253 bits or more.
            while let (smaller, false) = uint::sub(&words, &F::MODULUS) {
                words = smaller;
            }
        }
        if self == Self::Montgomery {
            F::from_montgomery(words).map(|value| value.to_integer())
        } else {
            Some(words)
        }
    }

    /// The inverse of [`Self::read`].
    pub fn write<F: PrimeField<Words = [u32; 8]>>(self, words: &[u32; 8]) -> [u32; 8] {
        match self {
            Self::LittleEndian => words.map(u32::to_le),
            Self::BigEndian => std::array::from_fn(|i| words[7 - i].to_be()),
            Self::Montgomery => {
                F::from_integer(*words).expect("it is below r").to_montgomery().map(u32::to_le)
            }
        }
    }
}

/// Scalars of 32 bytes, not yet decoded.
pub struct RawScalars(Buffer<Scalar>);

/// Scalars between -r/2 and r/2. They are wiped when dropped.
pub struct Scalars(Buffer<Scalar>);

impl RawScalars {
    pub fn zeroed(memory: &Memory, count: usize) -> Result<Self, Error> {
        Ok(Self(memory.reserve_secret(count)?.filled(Scalar::ZERO)))
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn bytes_mut(&mut self) -> &mut [u8] {
        Scalar::as_bytes_mut(&mut self.0)
    }

    /// Decodes in place. Scalars of r and above are refused, unless `reduce`.
    pub async fn decode<F: PrimeField<Words = [u32; 8]>>(
        mut self,
        runtime: &Runtime,
        format: ScalarFormat,
        reduce: bool,
    ) -> Result<Scalars, Error> {
        let decode = |scalars: &mut [Scalar], first: usize| {
            for (scalar, index) in scalars.iter_mut().zip(first..) {
                let words = format.read::<F>(&scalar.0, reduce).ok_or(Error::ScalarOutOfRange { index })?;
                *scalar = Scalar::centered(words, &F::MODULUS);
            }
            Ok(())
        };
        self.fill(runtime, &decode).await?;
        Ok(Scalars(self.0))
    }

    async fn fill(&mut self, runtime: &Runtime, fill: &Fill<'_>) -> Result<(), Error> {
        let count = self.0.len();
        let tasks = self.0.chunks_mut(SCALARS_PER_TASK).zip(pieces(0..count, SCALARS_PER_TASK));
        runtime.for_each(tasks, SCALARS_PER_TASK, |scalars, indices| fill(scalars, indices.start)).await
    }
}

impl Scalars {
    /// `integer` gives each, which is below r already.
    pub async fn from_integers<'a, F: PrimeField<Words = [u32; 8]>>(
        runtime: &Runtime,
        count: usize,
        integer: &(impl Fn(usize) -> &'a [u32; 8] + Sync),
    ) -> Result<Self, Error> {
        let mut raw = RawScalars::zeroed(&runtime.memory, count)?;
        let center = |scalars: &mut [Scalar], first: usize| {
            for (scalar, index) in scalars.iter_mut().zip(first..) {
                *scalar = Scalar::centered(*integer(index), &F::MODULUS);
            }
            Ok(())
        };
        raw.fill(runtime, &center).await?;
        Ok(Self(raw.0))
    }
}

impl std::ops::Deref for Scalars {
    type Target = [Scalar];

    fn deref(&self) -> &[Scalar] {
        &self.0
    }
}

impl std::ops::DerefMut for Scalars {
    fn deref_mut(&mut self) -> &mut [Scalar] {
        &mut self.0
    }
}
