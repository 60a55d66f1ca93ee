//! Many small sums of points at once: element by element, a fixed point's multiples, and transforms.
//!
//! All are passes, which differ only in the sums that they describe. Every addition and doubling is batch-affine,
//! and any point may be infinity, or equal or opposite to another.

mod multiples;
mod pass;
mod points;
mod tile;
mod transform;

pub use multiples::Multiples;
pub use points::Points;
pub use transform::transform;

use std::ops::Range;

use pass::Pass;
use tile::{Effort, Tile};

use crate::Error;
use crate::buckets::Operand;
use crate::codec::Format;
use crate::runtime::{Buffer, Runtime};
use crate::scalars::Scalar;
use crate::storage::SEGMENT_POINTS;

#[derive(Clone, Copy)]
pub enum Operation<'a> {
    /// Adds the point that has the same index.
    Add(&'a dyn Points),
    /// Multiplies by a scalar for each point of the range, or by one for all.
    Scale(&'a [Scalar]),
}

/// Encodes the results for a range of `points`.
pub async fn apply(
    runtime: &Runtime,
    points: &dyn Points,
    indices: Range<usize>,
    operation: Operation<'_>,
    format: &Format,
) -> Result<Buffer<u8>, Error> {
    let describe = &|sums: Range<usize>, tile: &mut Tile| {
        for sum in sums {
            let index = indices.start + sum;
            match operation {
                Operation::Add(others) => {
                    tile.add(index, false);
                    if !others.is_infinite(index) {
                        tile.push(Operand::base(points.count().div_ceil(SEGMENT_POINTS), index));
                    }
                    tile.end_sum();
                }
                Operation::Scale(scalars) => {
                    tile.sum_of_products(&[(index, scalars[sum.min(scalars.len() - 1)])])
                }
            }
        }
    };
    let (others, effort) = match operation {
        Operation::Add(others) => (Some(others), Effort::Steps(2)),
        Operation::Scale(_) => (None, Effort::Products),
    };
    runtime.begin_phase("pointwise", 1.0, effort.work(indices.len()));
    Pass { points, others, count: indices.len(), effort, describe }.encode(runtime, Some(format)).await
}
