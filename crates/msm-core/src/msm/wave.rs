//! A wave: MSMs that are in memory together, and whose tasks the threads take from one queue.

use std::ops::Range;
use std::sync::Mutex;

use super::Msm;
use super::task::{self, Assignment, Part};
use super::terms::{self, Terms};
use crate::Error;
use crate::bases::{Bases, costs};
use crate::buckets::Workspaces;
use crate::curve::{Group, Projective, Xyzz};
use crate::field::LANES;
use crate::plan::{Capacity, Method, Plan};
use crate::runtime::{Runtime, lock, take_next};

/// An MSM with more buckets than this fills batches well enough alone, and four would crowd the cache.
const MOST_BUNDLED_BUCKETS: usize = 2048;

pub struct Wave<G: Group> {
    plans: Vec<Plan>,
    pub(super) terms: Vec<Terms<G>>,
    bundles: Vec<Bundle>,
    /// They belong to the threads, so their memory does not depend on the number of MSMs.
    workspaces: Workspaces<G>,
}

/// What a thread takes at a time: one task, or the only tasks of a few small MSMs, which then share the
/// inversions of their batches and the lanes of Horner's rule.
struct Bundle {
    msms: Range<usize>,
    task: usize,
}

impl<G: Group> Wave<G> {
    /// Takes all the memory for MSMs of these bases, ranges of them, and plans.
    pub fn reserve(runtime: &Runtime, msms: Vec<(&Bases<G>, Range<usize>, Plan)>) -> Result<Self, Error> {
        let (ranges, plans): (Vec<_>, Vec<_>) =
            msms.into_iter().map(|(bases, range, plan)| ((bases, range), plan)).unzip();
        let bundles = bundle(&plans, runtime.threads);
        let (accumulator, element_bytes) = (plans[0].accumulator, costs::<G>().element_bytes);
        let capacity = bundles
            .iter()
            .map(|bundle| capacity_for::<G>(&plans[bundle.msms.clone()]))
            .fold(plans[0].capacity, Capacity::covering);
        let workers =
            plans.iter().map(|plan| plan.workers).sum::<usize>().min(bundles.len()).min(runtime.threads);

        let term_bytes: u64 = plans.iter().map(|plan| plan.term_bytes).sum();
        let bytes = term_bytes + workers as u64 * capacity.bytes(accumulator, element_bytes);
        runtime
            .memory
            .all_or_none(bytes, || {
                let terms = ranges.into_iter().zip(&plans).map(|((bases, range), plan)| {
                    Terms::reserve(&runtime.memory, bases, range, plan.recoding.glv)
                });
                Ok((
                    terms.collect::<Result<_, _>>()?,
                    Workspaces::reserve(&runtime.memory, accumulator, capacity, workers)?,
                ))
            })
            .map(|(terms, workspaces)| Self { plans, terms, bundles, workspaces })
    }

    pub fn len(&self) -> usize {
        self.plans.len()
    }

    pub fn bundles(&self) -> usize {
        self.bundles.len()
    }

    pub fn plans(&self) -> &[Plan] {
        &self.plans
    }

    pub fn into_plans(self) -> Vec<Plan> {
        self.plans
    }

    pub async fn fill(&mut self, runtime: &Runtime, msms: &[Msm<'_, G>], share: f64) -> Result<(), Error> {
        runtime.begin_phase("split scalars", share, msms.iter().map(|msm| msm.scalars.len()).sum());
        terms::fill(runtime, &mut self.terms, msms).await
    }

    /// What these `bundles` add to the sum of each MSM.
    pub async fn run(
        &mut self,
        runtime: &Runtime,
        bases: &[&Bases<G>],
        bundles: Range<usize>,
        share: f64,
    ) -> Result<Vec<Xyzz<G::Field>>, Error> {
        let mut segments = Vec::new();
        let mut first_segments = Vec::new();
        for (terms, bases) in self.terms.iter().zip(bases) {
            first_segments.push(segments.len());
            runtime.memory.make_room(&mut segments, terms.segment_count())?;
            terms.list_segments(bases, &mut segments);
        }
        let assignment = &|msm: usize, task: usize| Assignment {
            bases: bases[msm],
            terms: &self.terms[msm],
            first_segment: first_segments[msm],
            recoding: &self.plans[msm].recoding,
            task: &self.plans[msm].tasks[task],
        };
        let bundles = &self.bundles[bundles];
        let tasks = || bundles.iter().flat_map(|bundle| bundle.msms.clone().map(|msm| (msm, bundle.task)));
        runtime.begin_phase(
            "buckets",
            share,
            tasks().map(|(msm, task)| task::work(&self.plans[msm].tasks[task])).sum(),
        );

        let mut parts = Vec::new();
        runtime.memory.make_room(&mut parts, tasks().count())?;
        let (segments, queue, parts) = (&segments[..], &Mutex::new(bundles.iter()), &Mutex::new(parts));
        self.workspaces
            .parallel(runtime, |mut worker, workspace| async move {
                worker.start();
                let mut buckets = workspace.buckets(segments);
                while let Some(bundle) = take_next(queue) {
                    let assignments: Vec<_> =
                        bundle.msms.clone().map(|msm| assignment(msm, bundle.task)).collect();
                    let sums = task::run(&assignments, &mut buckets, &mut worker).await;
                    lock(parts).extend(bundle.msms.clone().zip(sums));
                    worker.end_task();
                }
            })
            .await;
        let parts = &mut *lock(parts);
        Ok((0..self.plans.len()).map(|msm| take_sum::<G>(parts, msm)).collect())
    }
}

/// Takes an MSM's parts out, highest first, for Horner's rule.
fn take_sum<G: Group>(parts: &mut Vec<(usize, Part<G>)>, msm: usize) -> Xyzz<G::Field> {
    let highest_first = std::iter::from_fn(|| {
        let highest =
            (0..parts.len()).filter(|&index| parts[index].0 == msm).max_by_key(|&index| parts[index].1.1)?;
        Some(parts.swap_remove(highest).1)
    });
    Xyzz::horner(highest_first).unwrap_or(Xyzz::INFINITY)
}

/// Bundles get smaller towards the end, as tasks do.
fn bundle(plans: &[Plan], threads: usize) -> Vec<Bundle> {
    let is_small = |plan: &&Plan| {
        plan.tasks.len() == 1
            && plan.capacity.buckets <= MOST_BUNDLED_BUCKETS
            && plan.recoding.method != Method::Lfg
    };
    let (mut bundles, mut next) = (Vec::new(), 0);
    while let [first, ..] = &plans[next..] {
        let is_alike = |plan: &&Plan| is_small(plan) && plan.recoding.window == first.recoding.window;
        let most = LANES.min((plans.len() - next) / threads);
        let msms = next..next + plans[next..].iter().take(most).take_while(is_alike).count().max(1);
        bundles.extend((0..first.tasks.len()).map(|task| Bundle { msms: msms.clone(), task }));
        next = msms.end;
    }
    bundles
}

/// Buckets for a task of each of `plans`, side by side.
fn capacity_for<G: Group>(plans: &[Plan]) -> Capacity {
    let total = |size: fn(&Plan) -> usize| plans.iter().map(size).sum::<usize>();
    let top_weight = plans.iter().map(|plan| plan.recoding.top_weight(0) as usize).max().unwrap_or(0);
    Capacity {
        buckets: total(|plan| plan.capacity.buckets.saturating_sub(1) / plan.recoding.top_weight(0) as usize)
            * top_weight
            + 1,
        occupied: total(|plan| plan.capacity.occupied),
        points: total(|plan| plan.capacity.points),
        batch: total(|plan| plan.capacity.batch)
            .min(costs::<G>().batch(plans[0].accumulator).next_multiple_of(LANES)),
    }
}
