//! Cuts an MSM into tasks that keep threads of unequal speed busy.
//!
//! Tasks shrink as it goes on (guided self-scheduling): the first ones are large and efficient, and
//! the last are small enough to even out the threads.

use std::ops::Range;

use super::{Accumulator, Capacity, Census, Costs, Recoding, cost};

/// Small windows share a task, and so its inversions, up to this many buckets.
const BUCKETS_PER_TASK: u32 = 4096;
const MOST_PARTS: f32 = 64.0;

/// Sums some of the digits of some windows.
#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub windows: Range<u32>,
    /// Indices of the scalars.
    pub scalars: Range<usize>,
    /// The task takes the weights that are `residue` modulo this power of two. Unlike ranges of weights,
    /// such parts stay even in a top window whose digits are all small.
    pub modulus: u32,
    pub residue: u32,
    /// Its time in the cost model.
    pub nanos: f32,
}

/// A task with the planner's estimates.
pub struct Estimate {
    pub task: Task,
    pub additions: f32,
    /// The most buckets that it can occupy at once.
    pub occupied: usize,
    pub points: usize,
}

pub struct Division<'a> {
    pub costs: &'a Costs,
    pub census: &'a Census,
    pub recoding: Recoding,
    pub accumulator: Accumulator,
    pub threads: usize,
}

impl Division<'_> {
    fn estimate(&self, task: Task) -> Estimate {
        let Self { costs, census, recoding, accumulator, .. } = self;
        let digits = task.scalars.len() as f32 * recoding.rows as f32;
        let share = task.scalars.len() as f32 / census.scalars as f32 / task.modulus as f32;
        let (mut nanos, mut additions, mut occupied) = (costs.task(*accumulator, recoding.window), 0.0, 0);
        let mut points = 0.0;
        for window in task.windows.clone() {
            let (entries, top_weight) = (recoding.entries(window, census), recoding.top_weight(window));
            let buckets = cost::buckets(recoding.method, top_weight) / task.modulus as f32;
            nanos += digits * cost::scan(recoding.method)
                + costs.window(*accumulator, recoding.method, entries as f32 * share, buckets);
            additions += cost::additions(entries as f32 * share, buckets);
            points += entries as f32 * share;
            let filled = entries.min((top_weight / task.modulus + 1).into()) as usize;
            occupied += Capacity::while_reducing(filled, top_weight.ilog2());
        }
        Estimate { task: Task { nanos, ..task }, additions, occupied, points: points as usize }
    }

    fn whole(&self, windows: Range<u32>) -> Estimate {
        self.estimate(Task { windows, scalars: 0..self.census.scalars, modulus: 1, residue: 0, nanos: 0.0 })
    }

    /// What one more part of a window costs, and whether the cheaper cut is by weight. Parts by weight
    /// each read all the digits; parts by scalars each reduce all the buckets.
    fn cheapest_cut(&self, window: u32) -> (f32, bool) {
        let Self { costs, census, recoding, accumulator, .. } = self;
        let by_weight = census.scalars as f32 * recoding.rows as f32 * cost::scan(recoding.method);
        let buckets = cost::buckets(recoding.method, recoding.top_weight(window));
        let by_scalars = costs.reduction(*accumulator, buckets) / 2.0;
        let weights_are_enough = buckets >= MOST_PARTS;
        let task = costs.task(*accumulator, recoding.window);
        if by_weight < by_scalars && weights_are_enough {
            (task + by_weight, true)
        } else {
            (task + by_scalars, false)
        }
    }

    /// Visits the tasks in the order in which threads should take them. Low windows come first, as those
    /// have the most terms.
    pub fn for_each_task(&self, mut visit: impl FnMut(Estimate)) {
        let (windows, threads) = (self.recoding.windows(), self.threads as f32);
        let group_limit = (BUCKETS_PER_TASK >> (self.recoding.window - 1)).max(1);
        if self.threads == 1 {
            let starts = (0..windows).step_by(group_limit as usize);
            return starts.for_each(|start| visit(self.whole(start..windows.min(start + group_limit))));
        }
        let fixed = self.costs.task(self.accumulator, self.recoding.window);
        let total = self.whole(0..windows).task.nanos;
        let (mut remaining, mut window) = (total, 0);
        while window < windows {
            let (overhead, by_weight) = self.cheapest_cut(window);
            // Below the square root, another cut costs more than the idle time that it saves.
            let target = (remaining / (1.5 * threads)).max((total * overhead / threads).sqrt());
            let size = (self.whole(window..window + 1).task.nanos - fixed) / target;
            let group = (size.recip().round() as u32).clamp(1, group_limit).min(windows - window);
            let whole = self.whole(window..window + group);
            remaining -= whole.task.nanos - fixed;
            window += group;

            let parts = size.clamp(1.0, MOST_PARTS);
            let parts = if by_weight { 1 << parts.log2().round() as u32 } else { parts.round() as u32 };
            if parts == 1 {
                visit(whole);
                continue;
            }
            let boundary =
                |part: u32| (self.census.scalars as u64 * u64::from(part) / u64::from(parts)) as usize;
            for part in 0..parts {
                visit(self.estimate(match by_weight {
                    // Weight 1 is the crowded one in a real witness, so it goes first.
                    true => Task { modulus: parts, residue: (part + 1) % parts, ..whole.task.clone() },
                    false => Task { scalars: boundary(part)..boundary(part + 1), ..whole.task.clone() },
                }));
            }
        }
    }
}
