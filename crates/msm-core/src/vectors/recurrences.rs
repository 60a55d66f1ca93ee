//! Recurrences s' = m s + c, which look serial.
//!
//! The steps are cut into stretches, one to a lane. A first pass finds the one step M s + C that each stretch
//! amounts to, which tells the state at its start. A second then runs all the stretches at once.

use super::{Vector, loaded, loading_factor};
use crate::Error;
use crate::field::{Element, Factor, LANES, Lanes, each_lane};
use crate::ntt::{RUN, ScalarField, Words, fill_runs, store};
use crate::runtime::{Buffer, Runtime, pieces};

/// The steps of one task: four stretches.
const TASK: usize = RUN;

/// m, and c as it is loaded, given the elements that four stretches meet next.
type Step<'a, L> = dyn Fn(L) -> [L; 2] + Sync + 'a;

struct Recurrence<'a, F: ScalarField> {
    elements: &'a [Words],
    /// Whether it runs from the last element to the first.
    descends: bool,
    start: F,
    step: &'a Step<'a, F::Lanes>,
}

impl<F: ScalarField> Vector<F> {
    /// Element i is the product of those before it.
    pub async fn running_product(&self, runtime: &Runtime) -> Result<Self, Error> {
        let over_k = F::Lanes::splat(&loading_factor::<F>().inverse());
        let step = &|element: F::Lanes| [element.times(&over_k), Element::ZERO];
        let recurrence = Recurrence { elements: self, descends: false, start: F::ONE, step };
        recurrence.states(runtime, self.len()).await
    }

    /// The value at `z` of the polynomial with these coefficients, by Horner's rule.
    pub async fn evaluate(&self, runtime: &Runtime, z: F) -> Result<F, Error> {
        let z = F::Lanes::splat(&z);
        let step = &|coefficient| [z, coefficient];
        Ok(Recurrence { elements: self, descends: true, start: F::ZERO, step }.starts(runtime).await?.1)
    }

    /// That polynomial's quotient by x - z. Its coefficients are the states of Horner's rule.
    pub async fn divide_at(&self, runtime: &Runtime, z: F) -> Result<Self, Error> {
        let z = F::Lanes::splat(&z);
        let step = &|coefficient| [z, coefficient];
        let recurrence = Recurrence { elements: self, descends: true, start: F::ZERO, step };
        recurrence.states(runtime, self.len().saturating_sub(1)).await
    }
}

impl<F: ScalarField> Recurrence<'_, F> {
    /// Calls `visit` with the indices and the step of each place in the stretches of the task from `first` on.
    /// Elements past the end are zero, which neither use of a recurrence is changed by.
    fn walk(&self, first: usize, visit: &mut dyn FnMut([usize; LANES], [F::Lanes; 2])) {
        let stretch = (self.elements.len() - first).min(TASK).div_ceil(LANES);
        for place in 0..stretch {
            let place = if self.descends { stretch - 1 - place } else { place };
            let indices = each_lane(|lane| first + lane * stretch + place);
            let elements = indices.map(|index| self.elements.get(index).copied().unwrap_or_default());
            visit(indices, (self.step)(loaded::<F>(&elements)));
        }
    }

    /// The state at the start of each stretch, times k and in the first of each pair; and the last state.
    async fn starts(&self, runtime: &Runtime) -> Result<(Buffer<[F; 2]>, F), Error> {
        let len = self.elements.len();
        let mut stretches = runtime.memory.reserve_secret(len.div_ceil(TASK) * LANES)?.filled([F::ZERO; 2]);
        let summarize = |stretches: &mut &mut [[F; 2]], steps: std::ops::Range<usize>| {
            let mut whole = [F::Lanes::splat(&F::ONE), Element::ZERO];
            self.walk(steps.start, &mut |_, [m, c]| {
                whole = [whole[0].times(&m), whole[1].times(&m).plus(&c).reduced()]
            });
            let (m, c) = (whole[0].to_fields(), whole[1].to_fields());
            stretches.copy_from_slice(&each_lane(|lane| [m[lane], c[lane]]));
            Ok(())
        };
        runtime.begin_phase("summarize stretches", 0.5, len);
        let tasks = stretches.chunks_mut(LANES).zip(pieces(0..len, TASK));
        runtime.for_each(tasks, TASK, summarize).await?;

        let (k, count) = (loading_factor::<F>(), stretches.len());
        let mut state = self.start.times(&k);
        for place in 0..count {
            let [m, c] = &mut stretches[if self.descends { count - 1 - place } else { place }];
            (*m, state) = (state, state.times(m).plus(c).reduced());
        }
        Ok((stretches, state.times(&k.inverse())))
    }

    /// The state that each of the first `len` elements meets.
    async fn states(&self, runtime: &Runtime, len: usize) -> Result<Vector<F>, Error> {
        let (starts, _) = self.starts(runtime).await?;
        let mut states = Vector::zeros(&runtime.memory, len)?;
        runtime.begin_phase("run stretches", 1.0, len);
        fill_runs(runtime, &mut states, &|first, run| {
            let mut state = F::Lanes::from_fields(&each_lane(|lane| starts[first / TASK * LANES + lane][0]));
            self.walk(first, &mut |indices, [m, c]| {
                let mut values = [[0; 8]; LANES];
                store::<F>(&state, &mut values);
                for (index, value) in indices.into_iter().zip(values) {
                    if let Some(target) = run.get_mut(index - first) {
                        *target = value;
                    }
                }
                state = state.times(&m).plus(&c).reduced();
            });
            Ok(())
        })
        .await?;
        Ok(states)
    }
}
