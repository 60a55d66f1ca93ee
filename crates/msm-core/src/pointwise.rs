//! Sums and multiples of many points, element by element.
//!
//! Each point of a tile has a bucket, and all take the same step at once. So every addition and doubling is
//! batch-affine, and the buckets see to equal and opposite points.

use std::ops::Range;
use std::sync::Mutex;

use crate::Error;
use crate::bases::Bases;
use crate::buckets::{Buckets, Operand, Workspaces};
use crate::codec::Format;
use crate::curve::{Affine, Group, LanesOf, StoredOf};
use crate::field::{Factor, LANES, Lanes, lane_groups};
use crate::plan::{Accumulator, Capacity};
use crate::runtime::{Buffer, Runtime, pieces, take_next};
use crate::scalars::{DigitReader, Scalar, Scalars};
use crate::storage::SEGMENT_POINTS;

/// The points of a task. Fewer would not pay for their inversions, and more would not stay in a cache.
const TILE: Range<usize> = 16..256;
/// With five bits, the larger table costs all that the fewer digits save.
const WINDOW: u32 = 4;
/// The largest digit.
const MULTIPLES: usize = 1 << (WINDOW - 1);

pub enum Operation<'a, G: Group> {
    /// Adds the point that has the same index.
    Add(&'a Bases<G>),
    /// Multiplies by a scalar for each point of the range, or by one for all.
    Scale(Scalars),
}

/// Encodes the results for a range of `points`. All bases are in Weierstrass form, without a table.
pub async fn apply<G: Group>(
    runtime: &Runtime,
    points: &Bases<G>,
    indices: Range<usize>,
    mut operation: Operation<'_, G>,
    format: &Format,
) -> Result<Buffer<u8>, Error> {
    let tile = indices.len().div_ceil(runtime.threads).clamp(TILE.start, TILE.end).next_multiple_of(LANES);
    let mut blocks: Vec<_> = points.blocks().collect();
    let mut table_len = 1;
    match &mut operation {
        Operation::Add(others) => blocks.extend(others.blocks()),
        Operation::Scale(scalars) => {
            table_len = 2 * tile * MULTIPLES * Table::<G>::HALVES as usize;
            if let Some(endomorphism) = &G::ENDOMORPHISM {
                scalars.iter_mut().for_each(|scalar| *scalar = endomorphism.lattice.split(scalar));
            }
        }
    }

    let (memory, size) = (&runtime.memory, format.size::<G::Field>());
    let workers = runtime.threads.min(indices.len().div_ceil(tile));
    let capacity = Capacity { buckets: tile, occupied: tile, batch: tile };
    let mut workspaces = Workspaces::reserve(memory, Accumulator::Affine, capacity, workers)?;
    let mut tables = memory.reserve(workers * table_len)?.filled(LanesOf::<G>::STORED_ZERO);
    let mut records = memory.reserve_secret(indices.len() * size)?.filled(0);

    let (first, operation, blocks) = (indices.start, &operation, &blocks);
    runtime.begin_phase("pointwise", 1.0, indices.len());
    let tables = &Mutex::new(tables.chunks_mut(table_len));
    let queue = &Mutex::new(records.chunks_mut(tile * size).zip(pieces(indices, tile)));
    workspaces
        .parallel(runtime, |mut worker, workspace| async move {
            worker.start();
            let elements = take_next(tables).expect("each thread has one");
            while let Some((records, indices)) = take_next(queue) {
                let count = indices.len();
                let mut buckets = workspace.buckets(blocks);
                match operation {
                    Operation::Add(others) => {
                        add_bases(&mut buckets, points, 0, indices.clone());
                        add_bases(&mut buckets, others, points.blocks().len(), indices);
                        take_results(&mut buckets, format, records);
                    }
                    Operation::Scale(scalars) => {
                        let table = Table::new(&mut buckets, points, indices.clone(), elements);
                        let scalars =
                            scalars.get(indices.start - first..indices.end - first).unwrap_or(scalars);
                        let mut buckets = workspace.buckets(&table.blocks);
                        for window in (0..Table::<G>::HALF_BITS / WINDOW).rev() {
                            table.step(&mut buckets, scalars, window);
                            worker.checkpoint().await;
                        }
                        take_results(&mut buckets, format, records);
                    }
                }
                worker.report(count);
                worker.end_task();
                worker.checkpoint().await;
            }
        })
        .await;
    Ok(records)
}

/// The first multiples of a tile's points, and then their images under the endomorphism.
struct Table<'a, G: Group> {
    count: usize,
    blocks: Vec<&'a [StoredOf<G>]>,
    /// For each multiple of each point. One of small order has some at infinity.
    is_finite: Vec<bool>,
}

impl<'a, G: Group> Table<'a, G> {
    const HALVES: u32 = if G::ENDOMORPHISM.is_some() { 2 } else { 1 };
    const HALF_BITS: u32 = Scalar::BITS / Self::HALVES;

    fn new(
        buckets: &mut Buckets<G>,
        points: &Bases<G>,
        indices: Range<usize>,
        elements: &'a mut [StoredOf<G>],
    ) -> Self {
        let count = indices.len();
        let beta = G::ENDOMORPHISM.map(|endomorphism| LanesOf::<G>::splat(&endomorphism.beta));
        let mut is_finite = vec![false; MULTIPLES * count];
        for row in 0..MULTIPLES {
            add_bases(buckets, points, 0, indices.clone());
            for (lanes, mut multiples) in lane_groups(0..count).zip(sums(buckets, count)) {
                for half in 0..Self::HALVES as usize {
                    if let (Some(beta), 1) = (&beta, half) {
                        multiples.x = multiples.x.times(beta);
                    }
                    let places = lanes.map(|lane| 2 * ((half * MULTIPLES + row) * count + lane));
                    multiples.x.scatter(elements, places);
                    multiples.y.scatter(&mut elements[1..], places);
                }
            }
            (0..count).for_each(|point| is_finite[row * count + point] = !buckets.is_empty(point as u32));
        }
        clear(buckets, count);
        Self { count, blocks: elements.chunks(2 * SEGMENT_POINTS).collect(), is_finite }
    }

    /// One step of Horner's rule: shifts each sum by a window, and adds its scalar's digits there.
    fn step(&self, buckets: &mut Buckets<G>, scalars: &[Scalar], window: u32) {
        (0..WINDOW).for_each(|_| buckets.add_copies(self.count as u32, 0));
        for half in 0..Self::HALVES {
            let origin = half * Self::HALF_BITS;
            let reader = DigitReader::new(origin + window * WINDOW..origin + (window + 1) * WINDOW, origin);
            let start = Operand::base(0, half as usize * MULTIPLES * self.count);
            for point in 0..self.count {
                let digit = reader.read(&scalars[point.min(scalars.len() - 1)]);
                let Some(row) = (digit.unsigned_abs() as usize).checked_sub(1) else { continue };
                let place = row * self.count + point;
                if self.is_finite[place] {
                    buckets.push(point as u32, start.further(place, digit < 0));
                }
            }
        }
        buckets.drain();
    }
}

/// Adds each base to its bucket. The buckets know these bases' blocks from `first_block` on.
#[inline(never)]
fn add_bases<G: Group>(
    buckets: &mut Buckets<G>,
    bases: &Bases<G>,
    first_block: usize,
    indices: Range<usize>,
) {
    for (bucket, index) in (0..).zip(indices) {
        if !bases.is_infinite(index) {
            buckets.push(bucket, Operand::base(first_block, index));
        }
    }
    buckets.drain();
}

#[inline(never)]
fn sums<G: Group>(buckets: &Buckets<G>, count: usize) -> Vec<Affine<LanesOf<G>>> {
    lane_groups(0..count).map(|lanes| buckets.affine_sums(lanes.map(|lane| lane as u32))).collect()
}

fn clear<G: Group>(buckets: &mut Buckets<G>, count: usize) {
    (0..count as u32).for_each(|bucket| buckets.clear(bucket));
}

#[inline(never)]
fn take_results<G: Group>(buckets: &mut Buckets<G>, format: &Format, records: &mut [u8]) {
    let records = records.chunks_mut(format.size::<G::Field>());
    let count = records.len();
    format.encode::<G>(&sums(buckets, count), records);
    clear(buckets, count);
}
