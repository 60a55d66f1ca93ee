//! One MSM whose tasks are dealt out to instances that share no memory, each with a copy of the bases.
//!
//! Any instance prepares a range of the scalars. Then each gets all of them with their census, makes the
//! same plan from it, and runs the tasks that it is given. Their points add up to the sum.

use std::ops::Range;

use super::wave::Wave;
use super::{Msm, terms};
use crate::Error;
use crate::bases::Bases;
use crate::curve::{Affine, Group, glv};
use crate::plan::{Census, Plan, TableShape, Tuning};
use crate::runtime::Runtime;
use crate::scalars::Scalar;

pub struct DealtMsm<G: Group>(Wave<G>);

/// Scalars are split before their census is known, so this is not left to the planner. With the images at
/// hand it pays at any size.
fn splits<G: Group>(bases: &Bases<G>, tuning: Tuning) -> bool {
    bases.has_images() && tuning.glv.unwrap_or(bases.shape() == TableShape::NONE)
}

impl<G: Group> DealtMsm<G> {
    /// Prepares, in place, scalars that meet the bases from `offset` on, and counts them.
    pub fn prepare(
        bases: &Bases<G>,
        scalars: &mut [Scalar],
        offset: usize,
        tuning: Tuning,
    ) -> Result<Census, Error> {
        let (census, glv) = (Msm::new(bases, scalars, offset, tuning)?.census(), splits(bases, tuning));
        for (index, scalar) in (offset..).zip(scalars) {
            *scalar = terms::prepared::<G>(scalar, bases.is_infinite(index), glv);
        }
        Ok(census)
    }

    /// It depends on nothing but the arguments, so every instance finds the same.
    pub fn plan(bases: &Bases<G>, census: &Census, mut tuning: Tuning) -> Result<Plan, Error> {
        // A short scalar is its own low half, so a plan without GLV can read it split.
        tuning.glv = tuning.glv.or(Some(splits(bases, tuning) && census.span() > glv::HALF_BITS));
        bases.plan(census, 1, tuning, u64::MAX)
    }

    /// `read` copies a range of the prepared scalars.
    pub fn open(
        runtime: &Runtime,
        bases: &Bases<G>,
        indices: Range<usize>,
        plan: Plan,
        read: &dyn Fn(Range<usize>, &mut [Scalar]),
    ) -> Result<Self, Error> {
        bases.check_range(indices.start, indices.len())?;
        let mut wave = Wave::reserve(runtime, vec![(bases, indices.clone(), plan)])?;
        for block in &mut wave.terms[0].blocks {
            block.scalars.grow_to(block.bases.len(), Scalar::ZERO);
            read(block.bases.start - indices.start..block.bases.end - indices.start, &mut block.scalars);
        }
        Ok(Self(wave))
    }

    pub fn own_plan(&self) -> &Plan {
        &self.0.plans()[0]
    }

    /// What one of the plan's tasks adds to the sum.
    pub async fn run(
        &mut self,
        runtime: &Runtime,
        bases: &Bases<G>,
        task: usize,
    ) -> Result<Affine<G::Field>, Error> {
        Ok(self.0.run(runtime, &[bases], task..task + 1, 1.0).await?[0].to_affine())
    }
}
