//! One transform of a slice, in natural order at both ends.

use super::{Coset, Form, Polynomials, ScalarField, Words, fill_runs, load, power, store};
use crate::Error;
use crate::field::{Element, Factor, LANES, Lanes, each_lane};
use crate::runtime::Runtime;

/// From coefficients to the values on `coset`, or with `inverse` back.
#[derive(Clone, Copy)]
pub struct Transform<F> {
    pub coset: Coset<F>,
    pub inverse: bool,
    /// Only every `parts`-th output is made, from `first` on, in about that share of the time.
    pub parts: usize,
    pub first: usize,
}

impl<F: ScalarField> Transform<F> {
    /// Overwrites the start of `values` with the outputs, and gives that start.
    pub async fn run<'a>(
        &self,
        runtime: &Runtime,
        values: &'a mut [Words],
    ) -> Result<&'a mut [Words], Error> {
        assert!(values.len() == self.coset.len && self.first < self.parts);
        // Coefficient i is the value at root^-i, of the polynomial with the values for coefficients,
        // times shift^-i / len.
        let (points, scale, ratio) = if self.inverse {
            let Coset { len, root, shift } = self.coset.inverted();
            let scale = power(&shift, self.first).times(&self.coset.size().inverse());
            (Coset { len, root, shift: F::ONE }, scale, power(&shift, self.parts))
        } else {
            (self.coset, F::ONE, F::ONE)
        };
        let points = points.part(self.first, self.parts);
        let mut polynomial = Polynomials::<F>::reserve(&runtime.memory, points.len, 1)?;

        // x^len is the same at all of the part's points, so the coefficients fold onto the first `len`.
        let fold = F::Lanes::splat(&power(&points.shift, points.len));
        let fill = |index: usize, out: &mut [F::Lanes]| {
            let mut stretches =
                values.chunks_exact(points.len).rev().map(|stretch| &stretch[LANES * index..]);
            load::<F>(&mut out[0], stretches.next().unwrap_or_default());
            for stretch in stretches {
                let higher = out[0].times(&fold);
                load::<F>(&mut out[0], stretch);
                out[0] = out[0].plus(&higher).reduced();
            }
        };
        polynomial.fill(runtime, Form::Coefficients, &fill).await?;
        polynomial.evaluate(runtime, &points).await?;

        let factors = Coset { len: points.len, root: ratio, shift: scale };
        let outputs = &mut values[..points.len];
        runtime.begin_phase("store values", 1.0, points.len);
        fill_runs(runtime, outputs, &|first, run| {
            store_scaled(&polynomial, self.inverse.then_some(&factors), first, run);
            Ok(())
        })
        .await?;
        Ok(outputs)
    }
}

/// Stores the values from `first` on, each times its point of `factors`.
fn store_scaled<F: ScalarField>(
    polynomial: &Polynomials<F>,
    factors: Option<&Coset<F>>,
    first: usize,
    run: &mut [Words],
) {
    let outputs = run.chunks_mut(LANES).zip(first / LANES..);
    let outputs = outputs.map(|(values, index)| (&polynomial.vectors(Form::Values, index)[0], values));
    let Some(factors) = factors else { return outputs.for_each(|(lanes, values)| store::<F>(lanes, values)) };
    let mut factor = F::Lanes::from_fields(&each_lane(|lane| factors.point(first + lane)));
    let step = (factors.root != F::ONE).then(|| F::Lanes::splat(&power(&factors.root, LANES)));
    for (lanes, values) in outputs {
        store::<F>(&lanes.times(&factor), values);
        if let Some(step) = &step {
            factor = factor.times(step);
        }
    }
}
