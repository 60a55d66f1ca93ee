//! Buckets of points.
//!
//! A bucket is only a number beside the names of its points. A *pass* sorts the names by bucket into runs, and
//! sums each run in a lane. A running sum stays in its lane, so each point is read once and each sum written
//! once. The sums are points of their buckets again, ready for more points, for another pass, or to be sent on
//! to other buckets, which is all that the reduction does. k points always cost k - 1 additions.

mod affine;
mod operand;
mod projective;
mod readout;
mod reduce;
mod registers;
mod rounds;
mod runs;
mod workspace;

pub use operand::Operand;
pub use reduce::BucketSets;
pub use registers::Registers;
pub use runs::Entry;
pub use workspace::{Workspace, Workspaces};

use operand::{Points, write};
use projective::{Coordinates, XyzzSystem};

use crate::curve::{Affine, EdwardsModel, Group, LanesOf, StoredOf};
use crate::field::{Field, LANES, Lanes};
use crate::plan::Accumulator;
use crate::runtime::Worker;

/// Points that are summed between two checkpoints, where no batch sets the pace.
const POINTS_PER_CHECKPOINT: u32 = 256;

enum Adder<G: Group> {
    Affine,
    Xyzz(XyzzSystem<LanesOf<G>>),
    Edwards(EdwardsModel<LanesOf<G>>),
}

impl<G: Group> Adder<G> {
    fn new(accumulator: Accumulator) -> Self {
        match (accumulator, &G::EDWARDS) {
            (Accumulator::Affine, _) => Self::Affine,
            (Accumulator::Edwards, Some(model)) => Self::Edwards(EdwardsModel::splat(model)),
            _ => Self::Xyzz(XyzzSystem { one: Lanes::splat(&G::Field::ONE) }),
        }
    }
}

pub struct Buckets<'a, G: Group> {
    adder: Box<Adder<G>>,
    segments: &'a [&'a [StoredOf<G>]],
    space: &'a mut Workspace<G>,
    /// Progress that the listed points stand for. It is reported as they are summed, which is what takes the time.
    unreported: usize,
}

impl<G: Group> Buckets<'_, G> {
    /// Makes room for up to [`Capacity::MOST_PUSHED`](crate::plan::Capacity::MOST_PUSHED) more points.
    pub async fn make_room(&mut self, count: usize, worker: &mut Worker<'_>) {
        if !self.space.runs.has_room(count) {
            self.sum(usize::MAX, worker).await;
        }
    }

    /// Puts points in buckets. `write` gets room for `most`, which has been made, and says how many it wrote.
    #[inline(always)]
    pub fn push(&mut self, most: usize, write: impl FnOnce(&mut [Entry]) -> usize) {
        self.space.runs.extend(most, write);
    }

    /// Says how much of the phase's work the points just pushed stand for.
    pub fn count_work(&mut self, work: usize) {
        self.unreported += work;
    }

    fn report(&mut self, work: usize, worker: &Worker<'_>) {
        let work = work.min(self.unreported);
        self.unreported -= work;
        worker.report(work);
    }

    /// Moves what each bucket holds to the buckets that `targets` gives for it. The buckets must have been summed.
    #[inline(always)]
    pub fn redirect(&mut self, targets: impl Fn(u32) -> [Option<u32>; 2]) {
        self.space.runs.redirect(targets);
    }

    pub fn clear(&mut self) {
        self.space.runs.clear();
    }

    /// Adds until each bucket holds one point at most, but for `spare` more in all.
    pub async fn sum(&mut self, spare: usize, worker: &mut Worker<'_>) {
        loop {
            let work_a_point = self.unreported as f32 / self.space.runs.len() as f32;
            let surplus = self.begin_pass();
            while let Some(points) = self.advance() {
                self.report((work_a_point * points as f32) as usize, worker);
                worker.checkpoint().await;
            }
            self.space.slots.swap(0, 1);
            if surplus <= spare {
                return;
            }
        }
    }

    /// Gives how many more runs there are than buckets.
    #[inline(never)]
    fn begin_pass(&mut self) -> usize {
        let Workspace { accumulator, capacity, runs, rounds, slots: [_, sums], .. } = self.space;
        let (count, buckets) = runs.sort(capacity.batch);
        sums.grow_to(count * accumulator.coordinates(), LanesOf::<G>::STORED_ZERO);
        rounds.begin(count);
        count - buckets
    }

    /// Does some of a pass, and gives the number of points that it took, unless the pass is over.
    #[inline(never)]
    fn advance(&mut self) -> Option<usize> {
        let Workspace { runs, rounds, sums, slots: [slots, storage], .. } = self.space;
        let points = Points::<G> { segments: self.segments, slots };
        if let steps @ [_, ..] = rounds.plan(runs) {
            let added = steps.len() * LANES;
            sums.add(points, steps);
            for (place, (step, bundle)) in rounds.finished() {
                sums.write(place, storage, bundle.slots);
                runs.finish(bundle, step.infinite);
            }
            return Some(added);
        }
        let mut work = 0;
        while work < POINTS_PER_CHECKPOINT {
            let mut bundle = runs.next_bundle(1)?;
            work += bundle.left * bundle.slots.len() as u32;
            match &*self.adder {
                // The rounds have left only runs of one point.
                Adder::Affine => {
                    let Affine { x, y } = &points.affine(runs.next_points(&mut bundle));
                    write(storage, bundle.slots, [x, y]);
                    runs.finish(&bundle, 0);
                }
                Adder::Xyzz(system) => system.sum_runs(points, runs, bundle, storage),
                Adder::Edwards(model) if const { G::EDWARDS.is_some() } => {
                    model.sum_runs(points, runs, bundle, storage)
                }
                Adder::Edwards(_) => unreachable!(),
            }
        }
        Some(work as usize)
    }

    fn points(&self) -> Points<'_, G> {
        Points { segments: self.segments, slots: &self.space.slots[0] }
    }
}
