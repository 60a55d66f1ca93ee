//! Builds a table's rows by batch-affine doubling, one block of bases to a task.

use std::ops::Range;
use std::sync::Mutex;

use super::{Bases, Loader, POINTS_PER_STEP, Validation, costs};
use crate::Error;
use crate::buckets::{Buckets, Entry, Operand, Workspace, Workspaces};
use crate::curve::Group;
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
        let capacity = Capacity { buckets, occupied: buckets, points: 0, batch };
        let workers = runtime.threads.min(blocks(0..self.len).len());
        let mut workspaces = Workspaces::reserve(&runtime.memory, Accumulator::Affine, capacity, workers)?;
        let queue =
            &Mutex::new(loader.bases.segments.chunks_mut(shape.points_per_base()).zip(blocks(0..self.len)));
        runtime.begin_phase("precompute", 0.95, self.len * shape.rows as usize);
        workspaces
            .parallel(runtime, |mut worker, workspace| async move {
                worker.start();
                while let Some((segments, indices)) = take_next(queue) {
                    self.fill_block(indices, shape, segments, workspace, &mut worker).await;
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
        workspace: &mut Workspace<G>,
        worker: &mut Worker<'_>,
    ) {
        let (count, (first, multiples)) =
            (indices.len(), segments.split_first_mut().expect("a table has a row"));
        for places in pieces(0..count, POINTS_PER_STEP) {
            let points = self.affine_points(0, indices.start + places.start..indices.start + places.end);
            first.extend(places, &points);
        }
        let bases = [first.elements_from(0)];
        let buckets = &mut workspace.buckets(&bases);
        buckets.push(count, |entries| {
            let finite = (0..count).filter(|&place| !first.is_infinite(place));
            let list = |(entry, place): (&mut Entry, usize)| {
                *entry = Entry { bucket: place as u32, operand: Operand::base(0, place) };
            };
            entries.iter_mut().zip(finite).map(list).count()
        });

        let mut segments = multiples.iter_mut();
        let mut store = |buckets: &mut Buckets<G>, origin: u32| {
            let segment = segments.next().expect("each multiple has a segment");
            for places in pieces(0..count, POINTS_PER_STEP) {
                let sources = Vec::from_iter(places.clone().map(|place| origin + place as u32));
                segment.extend(places, &buckets.affine_sums(&sources));
            }
        };
        for row in 1..=shape.rows {
            let mut doublings = if row < shape.rows { shape.stride } else { 0 };
            if shape.method == Method::Lfg {
                for distance in [TRIPLES, 0, TRIPLES] {
                    add_copies(buckets, distance, worker).await;
                }
                store(buckets, 0);
                store(buckets, TRIPLES);
                buckets.redirect(|bucket| [(bucket < TRIPLES).then_some(bucket), None]);
                doublings = doublings.saturating_sub(1);
            }
            for _ in 0..doublings {
                add_copies(buckets, 0, worker).await;
            }
            if row < shape.rows {
                store(buckets, 0);
            }
            worker.report(count);
        }
    }
}

/// Adds each current multiple to the bucket `distance` further on. Zero doubles them.
async fn add_copies<G: Group>(buckets: &mut Buckets<'_, G>, distance: u32, worker: &mut Worker<'_>) {
    buckets.redirect(|bucket| [Some(bucket), (bucket < TRIPLES).then_some(bucket + distance)]);
    buckets.sum(0, worker).await;
}
