//! The scalars of an MSM or of multiples, on their way in.

use std::rc::Rc;

use msm_core::runtime::Buffer;
use msm_core::scalars::{RawScalars, ScalarFormat, Scalars};

use crate::command::runtime;
use crate::failure::Failure;
use crate::objects;
use crate::values::{ScalarInput, copy_in, parse};
use crate::vectors::{Scalar, Vector};

/// What has been copied in, so that JavaScript can wipe its own.
pub enum PendingScalars {
    Bytes {
        raw: RawScalars,
        format: ScalarFormat,
        reduce: bool,
    },
    /// Elements of a vector, each named by a little-endian `u32`.
    Places {
        vector: Rc<Vector>,
        places: Buffer<u8>,
    },
}

impl PendingScalars {
    pub fn copy(input: &ScalarInput) -> Result<Self, Failure> {
        let (memory, bytes) = (&runtime().memory, input.bytes());
        if let Some(id) = input.vector() {
            return Ok(Self::Places { vector: objects::get(id)?, places: copy_in(memory, &bytes)? });
        }
        let mut raw = RawScalars::zeroed(memory, bytes.length() as usize / 32)?;
        bytes.copy_to(raw.bytes_mut());
        Ok(Self::Bytes { raw, format: parse(&ScalarFormat::NAMES, &input.format())?, reduce: input.reduce() })
    }

    pub fn count(&self) -> usize {
        match self {
            Self::Bytes { raw, .. } => raw.count(),
            Self::Places { places, .. } => places.len() / size_of::<u32>(),
        }
    }

    pub async fn decode(self) -> Result<Scalars, Failure> {
        let count = self.count();
        Ok(match self {
            Self::Bytes { raw, format, reduce } => raw.decode::<Scalar>(runtime(), format, reduce).await?,
            Self::Places { vector, places } => {
                let place = |index: usize| u32::from_le_bytes(places.as_chunks().0[index]) as usize;
                vector.gather(runtime(), count, place).await?
            }
        })
    }
}
