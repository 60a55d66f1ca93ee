//! Operations in which no element depends on its neighbours.

use std::sync::Mutex;

use super::{Vector, loaded, loading_factor};
use crate::Error;
use crate::field::{Element, Factor, LANES, Lanes, each_lane, inverses};
use crate::ntt::{ScalarField, Words, fill_runs, power, store};
use crate::runtime::{Runtime, lock, pieces};

/// The elements that share an inversion. Their lanes fit a small allocation, which is wiped when it is freed.
const INVERTED_TOGETHER: usize = 512;
const TERMS_PER_TASK: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
}

impl<F: ScalarField> Vector<F> {
    /// 1, base, base^2 and so on.
    pub async fn powers(runtime: &Runtime, base: F, len: usize) -> Result<Self, Error> {
        let (k, step) = (loading_factor::<F>(), &F::Lanes::splat(&power(&base, LANES)));
        Self::from_runs(runtime, len, &|first, run| {
            let mut lanes = F::Lanes::from_fields(&each_lane(|lane| k.times(&power(&base, first + lane))));
            for values in run.chunks_mut(LANES) {
                store::<F>(&lanes, values);
                lanes = lanes.times(step);
            }
        })
        .await
    }

    /// `other` has an element for each of these, or one for all.
    pub async fn combine(&self, runtime: &Runtime, operator: Operator, other: &Self) -> Result<Self, Error> {
        assert!(other.len() == self.len() || other.len() == 1);
        let over_k = &F::Lanes::splat(&loading_factor::<F>().inverse());
        let constant = &(other.len() == 1).then(|| loaded::<F>(&[other[0]; LANES]));
        Self::from_runs(runtime, self.len(), &|first, run| {
            for (values, index) in run.chunks_mut(LANES).zip((first..).step_by(LANES)) {
                let (a, b) =
                    (loaded::<F>(&self[index..]), constant.unwrap_or_else(|| loaded::<F>(&other[index..])));
                let result = match operator {
                    Operator::Add => a.plus(&b).reduced(),
                    Operator::Subtract => a.minus_reduced(&b),
                    Operator::Multiply => a.times(&b).times(over_k),
                };
                store::<F>(&result, values);
            }
        })
        .await
    }

    /// Zero stays zero.
    pub async fn inverted(&self, runtime: &Runtime) -> Result<Self, Error> {
        let k_squared = &F::Lanes::splat(&loading_factor::<F>().squared());
        Self::from_runs(runtime, self.len(), &|first, run| {
            for (outputs, inputs) in
                run.chunks_mut(INVERTED_TOGETHER).zip(self[first..].chunks(INVERTED_TOGETHER))
            {
                let inverses = inverses(inputs.chunks(LANES).map(loaded::<F>));
                for (values, inverse) in outputs.chunks_mut(LANES).zip(&inverses) {
                    store::<F>(&inverse.times(k_squared), values);
                }
            }
        })
        .await
    }

    pub async fn dot(&self, runtime: &Runtime, other: &Self) -> Result<F, Error> {
        assert!(other.len() == self.len());
        let total = Mutex::new(F::ZERO);
        let add = |(): &mut (), terms: std::ops::Range<usize>| {
            let product = |index| loaded::<F>(&self[index..]).times(&loaded::<F>(&other[index..]));
            let sums =
                terms.step_by(LANES).fold(F::Lanes::ZERO, |sum, index| sum.plus(&product(index)).reduced());
            let mut total = lock(&total);
            sums.to_fields().iter().for_each(|sum| *total = total.plus(sum).reduced());
            Ok(())
        };
        runtime.begin_phase("dot product", 1.0, self.len());
        runtime
            .for_each(pieces(0..self.len(), TERMS_PER_TASK).map(|terms| ((), terms)), TERMS_PER_TASK, add)
            .await?;
        Ok(lock(&total).times(&loading_factor::<F>().squared().inverse()))
    }

    /// Has threads `fill` the runs of a new vector, each given the index of its first, a multiple of four.
    pub async fn from_runs(
        runtime: &Runtime,
        len: usize,
        fill: &(dyn Fn(usize, &mut [Words]) + Sync),
    ) -> Result<Self, Error> {
        let mut vector = Self::zeros(&runtime.memory, len)?;
        runtime.begin_phase("store values", 1.0, len);
        fill_runs(runtime, &mut vector, &|first, run| {
            fill(first, run);
            Ok(())
        })
        .await?;
        Ok(vector)
    }
}
