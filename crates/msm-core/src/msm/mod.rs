//! The one MSM driver. Group, backend, accumulator, table and threads are all its parameters.

mod task;
mod terms;

use std::pin::Pin;
use std::sync::Mutex;

use terms::Terms;

use crate::Error;
use crate::bases::Bases;
use crate::buckets::Workspaces;
use crate::curve::{Affine, Group, Projective, Xyzz};
use crate::plan::{Census, Plan, Tuning};
use crate::runtime::{Runtime, Work, Worker, lock, take_next};
use crate::scalars::Scalar;

/// One MSM: `scalars` meet the bases from `offset` on.
pub struct Job<'a, G: Group> {
    bases: &'a Bases<G>,
    scalars: &'a [Scalar],
    offset: usize,
    tuning: Tuning,
    census: Census,
    running: Option<Running<G>>,
    outcome: Option<(Affine<G::Field>, Plan)>,
}

struct Running<G: Group> {
    plan: Plan,
    terms: Terms<G>,
    workspaces: Workspaces<G>,
    /// Indices of the tasks that no thread has taken.
    queue: Mutex<std::ops::Range<usize>>,
    /// Each finished task's point, and the power of two to multiply it by.
    partial_sums: Mutex<Vec<(Xyzz<G::Field>, u32)>>,
}

impl<'a, G: Group> Job<'a, G> {
    pub fn new(
        bases: &'a Bases<G>,
        scalars: &'a [Scalar],
        offset: usize,
        tuning: Tuning,
    ) -> Result<Self, Error> {
        if bases.len().checked_sub(offset).is_none_or(|rest| rest < scalars.len()) {
            return Err(Error::BadLength {
                bases: bases.len().saturating_sub(offset),
                scalars: scalars.len(),
            });
        }
        let length = |(index, scalar): (usize, &Scalar)| {
            if bases.is_infinite(offset + index) { 0 } else { scalar.bit_length() }
        };
        let census = Census::new(scalars.iter().enumerate().map(length));
        Ok(Self { bases, scalars, offset, tuning, census, running: None, outcome: None })
    }

    /// The sum and the plan that gave it, once [`run_all`] has succeeded.
    pub fn into_outcome(self) -> (Affine<G::Field>, Plan) {
        self.outcome.expect("the job has run")
    }
}

/// A job of any group, in the steps that [`run_all`] takes it through.
pub trait AnyJob: Sync {
    fn plan(&self, threads: usize, memory: u64) -> Result<Plan, Error>;
    /// Takes all the memory that the plan needs, and lays out the terms.
    fn prepare<'a>(
        &'a mut self,
        runtime: &'a Runtime,
        plan: Plan,
    ) -> Pin<Box<dyn Future<Output = Result<(), Error>> + 'a>>;
    /// Runs tasks until none is left.
    fn work<'a>(&'a self, worker: &'a mut Worker<'_>) -> Work<'a>;
    /// Combines the tasks' sums, and frees the memory.
    fn finish(&mut self);
}

impl<G: Group> AnyJob for Job<'_, G> {
    fn plan(&self, threads: usize, memory: u64) -> Result<Plan, Error> {
        self.bases.plan(&self.census, threads, self.tuning, memory)
    }

    fn prepare<'a>(
        &'a mut self,
        runtime: &'a Runtime,
        plan: Plan,
    ) -> Pin<Box<dyn Future<Output = Result<(), Error>> + 'a>> {
        Box::pin(async move {
            runtime.memory.expect(plan.bytes)?;
            let workspaces =
                Workspaces::reserve(&runtime.memory, plan.accumulator, plan.capacity, plan.workers)?;
            self.running = Some(Running {
                terms: Terms::new(runtime, self.bases, self.scalars, self.offset, plan.recoding.glv).await?,
                workspaces,
                queue: Mutex::new(0..plan.tasks.len()),
                partial_sums: Mutex::new(Vec::with_capacity(plan.tasks.len())),
                plan,
            });
            Ok(())
        })
    }

    fn work<'a>(&'a self, worker: &'a mut Worker<'_>) -> Work<'a> {
        Box::pin(async move {
            let Running { plan, terms, workspaces, queue, partial_sums } =
                self.running.as_ref().expect("it is prepared");
            let Some(mut workspace) = workspaces.claim() else { return };
            let mut buckets = workspace.buckets(self.bases.segments(), &terms.images);
            let inputs =
                task::Inputs { bases: self.bases, terms, offset: self.offset, recoding: &plan.recoding };
            while let Some(index) = take_next(queue) {
                let partial_sum = task::run(&inputs, &plan.tasks[index], &mut buckets, worker).await;
                lock(partial_sums).push(partial_sum);
                worker.end_task();
            }
        })
    }

    fn finish(&mut self) {
        let Running { plan, partial_sums, .. } = self.running.take().expect("it is prepared");
        let mut partial_sums = std::mem::take(&mut *lock(&partial_sums));
        let highest_first = std::iter::from_fn(|| {
            let highest = (0..partial_sums.len()).max_by_key(|&index| partial_sums[index].1)?;
            Some(partial_sums.swap_remove(highest))
        });
        let sum = Xyzz::horner(highest_first).unwrap_or(Xyzz::INFINITY);
        self.outcome = Some((sum.to_affine(), plan));
    }
}

/// Runs the jobs, as many at a time as memory allows. A thread that finds no task left in one job goes
/// on to the next, so threads idle only at the very end.
pub async fn run_all(runtime: &Runtime, jobs: &mut [&mut dyn AnyJob]) -> Result<(), Error> {
    let mut plans = jobs
        .iter()
        .map(|job| job.plan(runtime.threads, runtime.memory.available()))
        .collect::<Result<Vec<_>, _>>()?;
    plans.iter().try_for_each(|plan| runtime.memory.check(plan.bytes))?;
    let mut nanos_left: f32 = plans.iter().map(|plan| plan.nanos).sum();
    let mut done = 0;
    while done < jobs.len() {
        let (mut end, mut work, mut workers, mut nanos) = (done, 0, 0, 0.0);
        while end < jobs.len() {
            match jobs[end].prepare(runtime, plans[end].clone()).await {
                Ok(()) => {}
                Err(_) if end > done => break,
                // The heap is fragmented, or the engine will not grow it. A smaller plan may still fit.
                Err(error) => {
                    let smaller = jobs[end].plan(runtime.threads, plans[end].bytes / 4 * 3)?;
                    plans[end] = if smaller.bytes < plans[end].bytes { smaller } else { return Err(error) };
                    continue;
                }
            }
            work += plans[end].tasks.iter().map(task::work).sum::<usize>();
            (workers, nanos, end) = (workers + plans[end].workers, nanos + plans[end].nanos, end + 1);
        }

        runtime.begin_phase("buckets", f64::from(nanos / nanos_left.max(nanos)), work);
        let together = &jobs[done..end];
        runtime
            .parallel(workers, |mut worker| async move {
                worker.start();
                for job in together {
                    job.work(&mut worker).await;
                }
            })
            .await;
        jobs[done..end].iter_mut().for_each(|job| job.finish());
        (done, nanos_left) = (end, nanos_left - nanos);
    }
    Ok(())
}
