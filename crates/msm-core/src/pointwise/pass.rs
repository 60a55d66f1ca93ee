//! One pass over some points, which computes many independent sums of them on all threads.

use std::ops::Range;
use std::sync::Mutex;

use super::Points;
use super::tile::{Effort, Tile};
use crate::Error;
use crate::codec::Format;
use crate::field::LANES;
use crate::runtime::{Buffer, Runtime, pieces, take_next};
use crate::storage::SEGMENT_POINTS;

/// The bytes of a tile's sums. With more, their tables would not stay in a cache.
const TILE_BYTES: usize = 42 << 10;
/// Smaller tiles would spend their time on inversions.
const LEAST_CAPACITY: usize = 64;
/// Fewer steps than this are not worth a thread.
const LEAST_STEPS: usize = 2048;

pub struct Pass<'a> {
    pub points: &'a dyn Points,
    /// More points, which operands name from the segment after the last of `points` on.
    pub others: Option<&'a dyn Points>,
    pub count: usize,
    pub effort: Effort,
    /// Describes these sums to a tile. They start at a multiple of the lanes.
    pub describe: &'a (dyn Fn(Range<usize>, &mut Tile) + Sync),
}

impl Effort {
    /// About how many additions `count` sums take, in units that keep the largest transform's within 32 bits.
    pub fn work(self, count: usize) -> usize {
        self.steps() * count.div_ceil(LANES) / 16
    }

    fn steps(self) -> usize {
        match self {
            Self::Steps(steps) => steps,
            Self::Products | Self::WholeProducts => 128,
        }
    }
}

impl Pass<'_> {
    /// The sums in `format`, or without one as they are stored. Reports its work to the current phase.
    pub async fn encode(&self, runtime: &Runtime, format: Option<&Format>) -> Result<Buffer<u8>, Error> {
        let size = self.points.record_size(format);
        runtime.memory.check(self.count as u64 * size as u64)?;
        let mut records = runtime.memory.reserve_secret(self.count * size)?.filled(0);
        let (mut tiles, capacity) = self.reserve_tiles(runtime)?;
        let queue = &Mutex::new(records.chunks_mut(capacity * size).zip(pieces(0..self.count, capacity)));
        let (workers, mut tiles) = (tiles.len(), tiles.iter_mut());
        runtime
            .parallel(workers, |mut worker| {
                let tile = tiles.next().expect("each thread has one");
                async move {
                    worker.start();
                    while let Some((records, sums)) = take_next(queue) {
                        (self.describe)(sums.clone(), tile);
                        tile.finish(&mut worker, format, records).await;
                        worker.report(self.effort.work(sums.end) - self.effort.work(sums.start));
                        worker.end_task();
                        worker.checkpoint().await;
                    }
                }
            })
            .await;
        Ok(records)
    }

    /// A tile for each thread, and their capacity. Where memory is short, they are smaller, and then fewer.
    fn reserve_tiles(&self, runtime: &Runtime) -> Result<(Vec<Tile<'_>>, usize), Error> {
        let threads = runtime.threads.min(self.count.div_ceil(LEAST_STEPS / self.effort.steps())).max(1);
        let mut most = TILE_BYTES / self.points.record_size(None);
        loop {
            let rounds = self.count.div_ceil(threads * most).max(1);
            let capacity = self.count.div_ceil(threads * rounds).max(1).next_multiple_of(LANES);
            let mut tiles = Vec::with_capacity(threads);
            let error = loop {
                match Tile::reserve(&runtime.memory, self.points, self.others, capacity, self.effort) {
                    Ok(tile) => tiles.push(tile),
                    Err(error) => break error,
                }
                if tiles.len() == threads {
                    return Ok((tiles, capacity));
                }
            };
            if capacity <= LEAST_CAPACITY {
                return if tiles.is_empty() { Err(error) } else { Ok((tiles, capacity)) };
            }
            most = capacity / 2;
        }
    }
}

/// Appends what [`Pass::encode`] gave without a format.
pub async fn append(runtime: &Runtime, points: &mut dyn Points, records: &[u8]) {
    let mut work = Some((records.chunks(SEGMENT_POINTS * points.record_size(None)), points));
    runtime
        .parallel(1, |mut worker| {
            let (segments, points) = work.take().expect("there is one thread");
            async move {
                worker.start();
                for records in segments {
                    points.append(records);
                    worker.checkpoint().await;
                }
            }
        })
        .await;
}
