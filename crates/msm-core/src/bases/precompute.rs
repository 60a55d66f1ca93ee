//! Builds a table's rows by batch-affine doubling, one block of bases to a task.

use std::ops::Range;
use std::sync::Mutex;

use super::{Bases, Loader, POINTS_PER_STEP, Validation, costs};
use crate::Error;
use crate::buckets::{Buckets, Workspaces};
use crate::curve::Group;
use crate::field::lane_groups;
use crate::plan::{Accumulator, Capacity, Method, TableShape};
use crate::runtime::{Runtime, Worker, pieces, take_next};
use crate::storage::{SEGMENT_POINTS, Segment, blocks};

/// Base i of a block has its current multiple in bucket i, and that multiple's triple this far on.
const TRIPLES: u32 = SEGMENT_POINTS as u32;

impl<G: Group> Bases<G> {
    /// New bases with the table `shape`.
    pub async fn precompute(&self, runtime: &Runtime, shape: TableShape) -> Result<Self, Error> {
        let mut loader = Loader::<G>::new(&runtime.memory, shape, self.len)?;
        loader.make_room(&runtime.memory, self.len)?;
        loader.bases.len = self.len;

        let (buckets, batch) = (2 * SEGMENT_POINTS, costs::<G>().batch(Accumulator::Affine));
        let capacity = Capacity { buckets, occupied: buckets + POINTS_PER_STEP, batch };
        let workers = runtime.threads.min(blocks(0..self.len).len());
        let mut workspaces = Workspaces::reserve(&runtime.memory, Accumulator::Affine, capacity, workers)?;
        let queue =
            &Mutex::new(loader.bases.segments.chunks_mut(shape.points_per_base()).zip(blocks(0..self.len)));
        runtime.begin_phase("precompute", 0.95, self.len * shape.rows as usize);
        workspaces
            .parallel(runtime, |mut worker, workspace| async move {
                worker.start();
                let mut buckets = workspace.buckets(&[]);
                while let Some((segments, indices)) = take_next(queue) {
                    self.fill_block(indices, shape, segments, &mut buckets, &mut worker).await;
                    worker.end_task();
                }
            })
            .await;
        loader.finish(runtime, Validation::None, self.accumulator).await
    }

    async fn fill_block(
        &self,
        indices: Range<usize>,
        shape: TableShape,
        segments: &mut [Segment<G>],
        buckets: &mut Buckets<'_, G>,
        worker: &mut Worker<'_>,
    ) {
        let count = indices.len() as u32;
        for step in pieces(indices.clone(), POINTS_PER_STEP) {
            let operands: Vec<_> = self
                .affine_points(0, step.clone())
                .iter()
                .flat_map(|points| buckets.insert(points))
                .collect();
            for (index, operand) in (step.start..).zip(operands) {
                match step.contains(&index) && !self.is_infinite(index) {
                    true => buckets.push((index - indices.start) as u32, operand),
                    false => buckets.release(operand),
                }
            }
        }
        for (row, multiples) in (1..).zip(segments.chunks_mut(shape.method.multiples() as usize)) {
            store(buckets, 0..count, &mut multiples[0]);
            let mut doublings = if row < shape.rows { shape.stride } else { 0 };
            if shape.method == Method::Lfg {
                buckets.add_copies(count, TRIPLES);
                buckets.add_copies(count, 0);
                buckets.add_copies(count, TRIPLES);
                store(buckets, 0..count, &mut multiples[1]);
                store(buckets, TRIPLES..TRIPLES + count, &mut multiples[2]);
                (TRIPLES..TRIPLES + count).for_each(|bucket| buckets.clear(bucket));
                doublings = doublings.saturating_sub(1);
            }
            for _ in 0..doublings {
                buckets.add_copies(count, 0);
                worker.checkpoint().await;
            }
            worker.report(indices.len());
        }
        (0..count).for_each(|bucket| buckets.clear(bucket));
    }
}

fn store<G: Group>(buckets: &Buckets<G>, from: Range<u32>, segment: &mut Segment<G>) {
    for places in pieces(0..from.len(), POINTS_PER_STEP) {
        let sums = |places: [usize; _]| buckets.affine_sums(places.map(|place| from.start + place as u32));
        segment.extend(places.clone(), &lane_groups(places).map(sums).collect::<Vec<_>>());
    }
}
