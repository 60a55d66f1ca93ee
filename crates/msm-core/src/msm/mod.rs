//! The one MSM driver. Group, backend, accumulator, table and threads are all its parameters.

mod dealt;
mod task;
mod terms;
mod wave;

pub use dealt::DealtMsm;

use wave::Wave;

use crate::Error;
use crate::bases::Bases;
use crate::curve::{Affine, Group};
use crate::plan::{Census, Plan, Tuning};
use crate::runtime::Runtime;
use crate::scalars::Scalar;

/// What a wave holds for each thread, unless one MSM alone is larger. This bounds the memory of any
/// number of MSMs, and still gives a thread enough tasks to even out their ends.
const WAVE_SCALARS: usize = 8192;
const WAVE_MSMS: usize = 16;

/// One MSM: `scalars` meet the bases from `offset` on.
pub struct Msm<'a, G: Group> {
    bases: &'a Bases<G>,
    scalars: &'a [Scalar],
    offset: usize,
    tuning: Tuning,
}

impl<'a, G: Group> Msm<'a, G> {
    pub fn new(
        bases: &'a Bases<G>,
        scalars: &'a [Scalar],
        offset: usize,
        tuning: Tuning,
    ) -> Result<Self, Error> {
        bases.check_range(offset, scalars.len())?;
        Ok(Self { bases, scalars, offset, tuning })
    }

    /// The sum, and the plan that gave it.
    pub async fn run(&self, runtime: &Runtime) -> Result<(Affine<G::Field>, Plan), Error> {
        let mut outcome = None;
        run_all(runtime, std::slice::from_ref(self), 1.0, &mut |sum, plan| outcome = Some((sum, plan)))
            .await?;
        Ok(outcome.expect("each MSM has an outcome"))
    }

    fn census(&self) -> Census {
        let length = |(index, scalar): (usize, &Scalar)| {
            if self.bases.is_infinite(self.offset + index) { 0 } else { scalar.bit_length() }
        };
        Census::new(self.scalars.iter().enumerate().map(length))
    }
}

/// Gives `deliver` the sum and the plan of each MSM, in order. They take `share` of the progress that is left.
pub async fn run_all<G: Group>(
    runtime: &Runtime,
    mut msms: &[Msm<'_, G>],
    mut share: f64,
    deliver: &mut dyn FnMut(Affine<G::Field>, Plan),
) -> Result<(), Error> {
    let size = |msms: &[Msm<G>]| msms.iter().map(|msm| msm.scalars.len() as f64 + 1.0).sum::<f64>();
    let mut size_left = size(msms);
    while !msms.is_empty() {
        let mut wave = reserve_next_wave(runtime, msms)?;
        let members;
        (members, msms) = msms.split_at(wave.len());
        let own_share = share * size(members) / size_left;
        wave.fill(runtime, members, 0.02 * own_share).await?;
        let bases: Vec<_> = members.iter().map(|msm| msm.bases).collect();
        let sums = wave.run(runtime, &bases, 0..wave.bundles(), own_share).await?;
        sums.iter().zip(wave.into_plans()).for_each(|(sum, plan)| deliver(sum.to_affine(), plan));
        size_left -= size(members);
        share = (share - own_share) / (1.0 - own_share).max(f64::EPSILON);
    }
    Ok(())
}

/// A wave of the first few MSMs. Where the heap is fragmented or will not grow, it takes fewer of them,
/// and then smaller plans.
fn reserve_next_wave<G: Group>(runtime: &Runtime, msms: &[Msm<G>]) -> Result<Wave<G>, Error> {
    let mut scalars = 0;
    let fits = |msm: &&Msm<G>| {
        scalars += msm.scalars.len();
        scalars <= WAVE_SCALARS * runtime.threads
    };
    let mut count = msms.iter().take(WAVE_MSMS * runtime.threads).take_while(fits).count().max(1);
    let mut memory = runtime.memory.available();
    loop {
        let plans = plan_wave(&msms[..count], runtime.threads, memory)?;
        let bytes = plans[0].bytes;
        let members = msms
            .iter()
            .zip(plans)
            .map(|(msm, plan)| (msm.bases, msm.offset..msm.offset + msm.scalars.len(), plan));
        match Wave::reserve(runtime, members.collect()) {
            Err(_) if count > 1 => count /= 2,
            Err(_) if bytes <= memory && bytes > 0 => memory = bytes / 4 * 3,
            outcome => return outcome,
        }
    }
}

/// Plans for the first of `msms`, as far as they can share one kind of buckets. An MSM is cut up only as
/// finely as its place calls for: while many follow it, each thread can have one to itself.
fn plan_wave<G: Group>(msms: &[Msm<G>], threads: usize, memory: u64) -> Result<Vec<Plan>, Error> {
    /// Below this, planning takes a noticeable part of an MSM's time.
    const WORTH_A_PLAN: usize = 2048;
    let mut scalars_left: usize = msms.iter().map(|msm| msm.scalars.len()).sum();
    let with_threads = |msm| {
        let Msm { scalars, .. } = msm as &Msm<G>;
        let part = scalars.len() as f32 / scalars_left.max(1) as f32;
        scalars_left -= scalars.len();
        (msm, ((1.5 * part * threads as f32).round() as usize).clamp(1, threads))
    };
    let kind =
        |&(msm, threads): &(&Msm<G>, usize)| (msm.scalars.len(), msm.bases.kind(), msm.tuning, threads);

    let mut plans: Vec<Plan> = Vec::new();
    let msms: Vec<_> = msms.iter().map(with_threads).collect();
    for alike in msms.chunk_by(|a, b| kind(a) == kind(b) && a.0.scalars.len() < WORTH_A_PLAN) {
        let (first, threads) = alike[0];
        let census =
            alike[1..].iter().fold(first.census(), |census, (msm, _)| census.covering(&msm.census()));
        let plan = first.bases.plan(&census, threads, first.tuning, memory)?;
        if plans.first().is_some_and(|earlier| earlier.accumulator != plan.accumulator) {
            break;
        }
        plans.extend(std::iter::repeat_n(plan, alike.len()));
    }
    Ok(plans)
}
