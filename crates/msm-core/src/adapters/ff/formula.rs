//! One formula on every row of some columns, as a PLONK prover evaluates its gates.

use std::collections::HashMap;

use crate::Error;
use crate::field::{Element, Factor, LANES, Lanes, each_lane};
use crate::ntt::{ScalarField, Words, fill_runs, load, store};
use crate::seam::{Scalar, checked_runtime, words_of};
use crate::vectors::{Vector, loading_factor};

/// A step of a formula in postfix order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Step<F> {
    /// Pushes a column's value.
    Column {
        /// Which column.
        index: usize,
        /// How many rows further on to read. Rows wrap around.
        rotation: isize,
    },
    /// Pushes a constant.
    Constant(F),
    /// Replaces the last two values by their sum.
    Add,
    /// Replaces the last two values by their product.
    Multiply,
}

impl<F> Step<F> {
    pub(crate) fn map<T>(&self, convert: impl Fn(&F) -> T) -> Step<T> {
        match *self {
            Self::Column { index, rotation } => Step::Column { index, rotation },
            Self::Constant(ref constant) => Step::Constant(convert(constant)),
            Self::Add => Step::Add,
            Self::Multiply => Step::Multiply,
        }
    }
}

/// A step, with the earlier nodes that are its operands.
type Node = (Step<Scalar>, [usize; 2]);

/// The formula's distinct parts, with the whole last. Gates repeat much, such as their selectors.
fn distinct_nodes(steps: &[Step<Scalar>], columns: usize) -> Result<Vec<Node>, Error> {
    const UNBALANCED: Error = Error::BadOption("the steps must be one formula in postfix order");
    let (mut nodes, mut places, mut stack) = (Vec::new(), HashMap::new(), Vec::new());
    for &step in steps {
        let operands = match step {
            Step::Column { index, .. } if index >= columns => {
                return Err(Error::BadOption("a step names a column that was not given"));
            }
            Step::Column { .. } | Step::Constant(_) => [0; 2],
            Step::Add | Step::Multiply => [stack.pop().ok_or(UNBALANCED)?, stack.pop().ok_or(UNBALANCED)?],
        };
        stack.push(*places.entry((step, operands)).or_insert_with(|| {
            nodes.push((step, operands));
            nodes.len() - 1
        }));
    }
    if stack.len() == 1 { Ok(nodes) } else { Err(UNBALANCED) }
}

/// Writes the formula's value for each of `out`'s rows, of which there is at least one. The columns are one after
/// another in `table`, and all values are below the modulus.
pub fn evaluate<F: ScalarField>(
    steps: &[Step<Scalar>],
    table: &[Scalar],
    out: &mut [Scalar],
) -> Result<(), Error> {
    let (rows, runtime) = (out.len(), checked_runtime(&F::ONE)?);
    let nodes = distinct_nodes(steps, table.len() / rows)?;
    let k = loading_factor::<F>();
    let (k, over_k) = (F::Lanes::splat(&k), F::Lanes::splat(&k.inverse()));
    let lanes_of = |scalars: [&Scalar; LANES]| {
        let mut lanes = F::Lanes::ZERO;
        load::<F>(&mut lanes, &scalars.map(words_of));
        lanes.times(&over_k)
    };
    let fill = |first: usize, run: &mut [Words]| {
        let mut values = runtime.memory.reserve_secret(nodes.len())?.filled(F::Lanes::ZERO);
        for (results, row) in run.chunks_mut(LANES).zip((first..).step_by(LANES)) {
            for (place, &(ref step, [a, b])) in nodes.iter().enumerate() {
                let (earlier, [value, ..]) = values.split_at_mut(place) else { unreachable!() };
                match *step {
                    Step::Column { index, rotation } => {
                        let start = row + rotation.rem_euclid(rows as isize) as usize;
                        *value = lanes_of(each_lane(|lane| &table[index * rows + (start + lane) % rows]));
                    }
                    Step::Constant(ref constant) if row == first => *value = lanes_of([constant; LANES]),
                    Step::Constant(_) => {}
                    Step::Add => value.assign_reduced_sum(&earlier[a], &earlier[b]),
                    Step::Multiply => value.assign_product(&earlier[a], &earlier[b]),
                }
            }
            store::<F>(&values[nodes.len() - 1].times(&k), results);
        }
        Ok(())
    };
    let mut results = Vector::<F>::zeros(&runtime.memory, rows)?;
    runtime.block_on(fill_runs(&runtime, &mut results, &fill))?;
    out.as_flattened_mut().copy_from_slice(results.bytes_mut());
    Ok(())
}
