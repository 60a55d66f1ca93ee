//! Many points, each times a scalar, on the seam's bytes.

use std::ops::Range;

use crate::Error;
use crate::adapters::erased::Scalars;
use crate::bases::{Loader, Validation};
use crate::codec::{Decoder, Format};
use crate::curve::ScalarOf;
use crate::plan::TableShape;
use crate::pointwise::{Operation, apply};
use crate::runtime::Buffer;
use crate::scalars::{RawScalars, ScalarFormat};
use crate::seam::Group;
use crate::seam::checked_runtime;

/// There is a scalar for each of `points`, or one for all.
pub fn scale<G: Group>(points: &[u8], scalars: Scalars) -> Result<Buffer<u8>, Error> {
    let count = points.len() / G::POINT_BYTES;
    if ![1, count].contains(&scalars.len()) {
        return Err(Error::BadLength { bases: count, scalars: scalars.len() });
    }
    let runtime = &checked_runtime(&G::GENERATOR.x)?;
    let mut raw = RawScalars::zeroed(&runtime.memory, scalars.len())?;
    scalars.zip(raw.bytes_mut().as_chunks_mut().0).for_each(|(scalar, bytes)| *bytes = scalar);
    let decoder = Decoder::<G>::new(&Format::BIGINT, true);
    let point = |index: usize| &points[index * G::POINT_BYTES..][..G::POINT_BYTES];
    runtime.block_on(async {
        let mut loader = Loader::<G>::new(&runtime.memory, TableShape::NONE, count)?;
        loader.append_with(runtime, count, |_, indices: Range<usize>| decoder.decode(indices, point)).await?;
        let bases = loader.finish(runtime, Validation::None, None).await?;
        let scalars = raw.decode::<ScalarOf<G>>(runtime, ScalarFormat::LittleEndian, false).await?;
        apply(runtime, &bases, 0..count, Operation::Scale(&scalars), &Format::BIGINT).await
    })
}
