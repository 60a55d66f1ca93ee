//! Tries every way to run an MSM in the cost model, and keeps the fastest that fits in memory.

use std::ops::RangeInclusive;

use super::tasks::{Division, Estimate};
use super::{Accumulator, Capacity, Census, Costs, Form, Method, Recoding, TableShape, Task, Tuning};
use crate::Error;
use crate::curve::glv;
use crate::scalars::Scalar;

/// The most rows of a table that a plan skips between two that it uses.
const MOST_ROW_STEP: u32 = 4;
/// How much slower than a wider window a plan must be, for the search to stop there.
const PAST_THE_BEST: f32 = 1.05;

#[derive(Clone, Debug)]
pub struct Plan {
    pub accumulator: Accumulator,
    pub recoding: Recoding,
    pub tasks: Vec<Task>,
    /// Threads that can work at once, each with buckets of `capacity`.
    pub workers: usize,
    pub capacity: Capacity,
    pub additions: f32,
    /// Working memory: the terms, and the buckets of all workers.
    pub bytes: u64,
    pub term_bytes: u64,
    pub nanos: f32,
}

pub struct Planner<'a> {
    pub costs: Costs,
    pub census: &'a Census,
    pub form: Form,
    pub table: TableShape,
    pub threads: usize,
    pub tuning: Tuning,
}

impl Planner<'_> {
    /// The fastest plan whose working memory is within `memory`, or else the smallest.
    pub fn plan(&self, memory: u64) -> Result<Plan, Error> {
        let (accumulators, cuts, windows) = (self.accumulators()?, self.row_cuts()?, self.tuning.windows()?);
        let rank = |plan: &Plan| (plan.bytes.saturating_sub(memory), plan.nanos);
        let mut best: Option<(Plan, usize)> = None;
        let mut threads = self.tuning.threads.unwrap_or(self.threads).max(1);
        // Fewer threads need fewer buckets.
        while threads > 0 && best.as_ref().is_none_or(|(best, _)| best.bytes > memory) {
            for (&accumulator, &cut) in accumulators.iter().flat_map(|a| cuts.iter().map(move |l| (a, l))) {
                let mut fastest = f32::INFINITY;
                for recoding in self.recodings(cut, windows.clone()) {
                    let plan = self.evaluate(accumulator, recoding, threads, |_| ());
                    if plan.bytes <= memory {
                        // Past the best width, narrower windows only get slower.
                        if plan.nanos > PAST_THE_BEST * fastest {
                            break;
                        }
                        fastest = fastest.min(plan.nanos);
                    }
                    if best.as_ref().is_none_or(|(best, _)| rank(&plan) < rank(best)) {
                        best = Some((plan, threads));
                    }
                }
            }
            threads /= 2;
        }
        let (best, threads) = best.expect("there is an accumulator and a recoding");
        let mut tasks = Vec::new();
        self.evaluate(best.accumulator, best.recoding, threads, |task| tasks.push(task));
        Ok(Plan { tasks, ..best })
    }

    fn accumulators(&self) -> Result<&[Accumulator], Error> {
        match &self.tuning.accumulator {
            None => Ok(self.form.accumulators()),
            Some(forced) if forced.form() == self.form => Ok(std::slice::from_ref(forced)),
            Some(_) => Err(Error::BadOption(
                "the bases are not stored for this accumulator; give tuning.accumulator where they are loaded",
            )),
        }
    }

    /// The ways to cut scalars into rows, each still with one window a row.
    fn row_cuts(&self) -> Result<Vec<Recoding>, Error> {
        let Self { table, tuning, .. } = self;
        let span = self.census.span();
        let cut = |method, glv, span: u32, stride: u32, row_step| {
            let rows = span.div_ceil(stride);
            Recoding {
                method,
                glv,
                rows,
                stride,
                row_step,
                span,
                window: stride,
                balanced: tuning.window.is_none(),
            }
        };
        let from_table = |step: u32| cut(Method::Bgmw, false, span, span.min(table.stride * step), step);
        let plain = cut(Method::None, false, span, span, 1);
        let split = cut(Method::None, true, Scalar::BITS, glv::HALF_BITS, 1);
        let sparse = || cut(Method::Lfg, false, span, table.stride, 1);

        let refuse = |cause| Err(Error::BadOption(cause));
        let is_full_table = super::WINDOWS.contains(&table.stride);
        let has_other_window = tuning.window.is_some_and(|window| window != table.stride);
        match (tuning.method, tuning.glv) {
            (_, Some(true)) if !self.costs.has_endomorphism => refuse("this group has no GLV"),
            (_, Some(true)) if self.form == Form::Edwards => refuse("the edwards accumulator has no GLV"),
            (None | Some(Method::None), Some(true)) => Ok(vec![split]),
            (_, Some(true)) => refuse("a table takes the place of GLV; they cannot both be forced"),
            (Some(Method::Bgmw | Method::Lfg), _) if tuning.method != Some(table.method) => {
                refuse("these bases have no table of that method; give tuning.method to precompute")
            }
            (Some(Method::Bgmw | Method::Lfg), _) if is_full_table && has_other_window => {
                refuse("this table was built for another window")
            }
            (Some(Method::Bgmw), _) => Ok(vec![from_table(1)]),
            (Some(Method::Lfg), _) => Ok(vec![sparse()]),
            (method, glv) => {
                let mut cuts = vec![plain];
                let can_split = self.costs.has_endomorphism && self.form == Form::Weierstrass;
                if glv.is_none() && can_split && span > glv::HALF_BITS {
                    cuts.push(split);
                }
                if method.is_none() && table.method != Method::None {
                    cuts.extend((1..=MOST_ROW_STEP).map(from_table).filter(|cut| cut.rows > 1));
                    cuts.extend((table.method == Method::Lfg && !has_other_window).then(sparse));
                }
                Ok(cuts)
            }
        }
    }

    /// The ways to cut a cut's rows into windows, widest first.
    fn recodings(&self, cut: Recoding, windows: RangeInclusive<u32>) -> Vec<Recoding> {
        if cut.method == Method::Lfg {
            return vec![cut];
        }
        // More buckets than entries never pay.
        let entries = u64::from(self.census.reaching(0)) * u64::from(cut.rows);
        let widest = (entries.max(1).ilog2() + 1).clamp(*windows.start(), *windows.end());
        let with_width = |window: u32| match cut.balanced {
            true => Recoding { window: cut.stride.div_ceil(cut.stride.div_ceil(window)), ..cut },
            false => Recoding { window, ..cut },
        };
        let mut recodings: Vec<_> = (*windows.start()..=widest).rev().map(with_width).collect();
        recodings.dedup();
        recodings
    }

    /// A plan without its tasks, which go to `keep`.
    fn evaluate(
        &self,
        accumulator: Accumulator,
        recoding: Recoding,
        threads: usize,
        mut keep: impl FnMut(Task),
    ) -> Plan {
        let Self { costs, census, .. } = self;
        let (mut tasks, mut work, mut last_task, mut additions) = (0, 0.0, 0.0, 0.0);
        let mut capacity = Capacity::default();
        if census.reaching(0) > 0 {
            Division { costs, census, recoding, accumulator, threads }.for_each_task(|estimate| {
                (tasks, work, last_task) = (tasks + 1, work + estimate.task.nanos, estimate.task.nanos);
                additions += estimate.additions;
                let buckets = estimate.task.windows.len() * recoding.top_weight(0) as usize + 1;
                let Estimate { occupied, points, .. } = estimate;
                capacity = capacity.covering(Capacity { buckets, occupied, points, batch: 0 });
                keep(estimate.task);
            });
        }
        capacity.batch =
            costs.batch(accumulator).min(additions as usize + 1).next_multiple_of(crate::field::LANES);

        let workers = threads.min(tasks);
        let (mut bytes_per_scalar, mut nanos) = (size_of::<Scalar>(), costs.horner(recoding.stride));
        if recoding.glv {
            bytes_per_scalar += 2 * costs.element_bytes;
            work += census.scalars as f32 * costs.glv();
        }
        // The threads wait for half of the last task, on average.
        nanos += if workers > 1 { work / workers as f32 + last_task / 2.0 } else { work };
        let workers = workers.min(self.threads);
        let term_bytes = census.scalars as u64 * bytes_per_scalar as u64;
        let bytes = term_bytes + workers as u64 * capacity.bytes(accumulator, costs.element_bytes);
        Plan {
            accumulator,
            recoding,
            tasks: Vec::new(),
            workers,
            capacity,
            additions,
            bytes,
            term_bytes,
            nanos,
        }
    }
}
