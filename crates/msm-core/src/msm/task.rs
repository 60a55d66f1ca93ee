//! One task of the bucket method: recode, accumulate, reduce.

use std::ops::Range;

use super::terms::Terms;
use crate::bases::Bases;
use crate::buckets::{BucketSets, Buckets, Operand};
use crate::curve::{Group, Xyzz};
use crate::plan::{Method, Recoding, Task, bucket_set, gap_limit};
use crate::runtime::{Worker, pieces};
use crate::scalars::{DigitReader, Scalar};

/// Digits that are read in one go.
const RUN: usize = 256;
/// Digits between two checkpoints.
const DIGITS_PER_CHECKPOINT: usize = 1024;

/// A task, with what it reads.
pub struct Assignment<'a, G: Group> {
    pub bases: &'a Bases<G>,
    pub terms: &'a Terms<G>,
    /// Where the terms' segments start among those that the buckets can name.
    pub first_segment: usize,
    pub recoding: &'a Recoding,
    pub task: &'a Task,
}

/// A task's point, and the power of two to multiply it by.
pub type Part<G> = (Xyzz<<G as Group>::Field>, u32);

/// The work that a task reports at its checkpoints.
pub fn work(task: &Task) -> usize {
    task.scalars.len() * task.windows.len() / task.modulus as usize
}

/// Runs up to four tasks in the same buckets. A task with Luo, Fu and Gong's digits must come alone.
pub async fn run<G: Group>(
    assignments: &[Assignment<'_, G>],
    buckets: &mut Buckets<'_, G>,
    worker: &mut Worker<'_>,
) -> Vec<Part<G>> {
    let top_weight = |Assignment { recoding, task, .. }: &Assignment<G>| {
        task.windows.clone().map(|window| recoding.top_weight(window)).max()
    };
    let mut sets =
        BucketSets { count: 0, top_weight: assignments.iter().filter_map(top_weight).max().unwrap_or(1) };
    let mut bit_buckets = Vec::new();
    for assignment @ Assignment { recoding, task, .. } in assignments {
        accumulate(assignment, sets, buckets, worker).await;
        let bits = (sets.count..).zip(task.windows.clone()).flat_map(|(set, window)| {
            (0..recoding.window_bits(window).len()).map(move |bit| sets.bucket(set, 1 << bit))
        });
        bit_buckets.push(bits.collect());
        sets.count += task.windows.len() as u32;
    }
    if assignments[0].recoding.method == Method::Lfg {
        buckets.close_gaps(sets.top_weight, gap_limit(Method::Lfg, sets.top_weight), worker).await;
    }
    buckets.fold_to_bits(sets, worker).await;
    let first_bits = assignments
        .iter()
        .map(|Assignment { recoding, task, .. }| recoding.window_bits(task.windows.start).start);
    buckets.take_horner(&bit_buckets).into_iter().zip(first_bits).collect()
}

/// Fills one set of buckets for each of the task's windows, after the `earlier` sets.
async fn accumulate<G: Group>(
    assignment @ &Assignment { bases, terms, first_segment, recoding, task }: &Assignment<'_, G>,
    earlier: BucketSets,
    buckets: &mut Buckets<'_, G>,
    worker: &mut Worker<'_>,
) {
    let multiples = bases.shape().method.multiples();
    let readers: Vec<_> = (0..recoding.rows)
        .flat_map(|row| task.windows.clone().map(move |window| (row, window)))
        .filter_map(|(row, window)| {
            Some((
                row,
                earlier.bucket(earlier.count + window - task.windows.start, 0),
                recoding.reader(row, window)?,
            ))
        })
        .collect();
    let (mut entries, mut digits_read) = ([(0, Operand::NONE); RUN], 0);

    for (position, block) in terms.blocks.iter().enumerate() {
        let own: Range<usize> = block.bases.start.max(terms.offset + task.scalars.start)
            ..block.bases.end.min(terms.offset + task.scalars.end);
        for run in pieces(own, if recoding.method == Method::Lfg { RUN / 8 } else { RUN }) {
            let place = run.start - block.bases.start;
            let scalars = &block.scalars[place..place + run.len()];
            let stored_row = |row: u32| {
                Operand::base(first_segment + position * terms.segments_per_block + row as usize, place)
            };
            if recoding.method == Method::Lfg {
                push_sparse_digits(assignment, scalars, stored_row, buckets);
                worker.checkpoint().await;
            } else {
                for &(row, origin, reader) in &readers {
                    let first = match row {
                        1 if recoding.glv => stored_row(terms.segments_per_block as u32 - 1),
                        _ => stored_row(row * recoding.row_step * multiples),
                    };
                    let count = read_digits(scalars, reader, first, task, &mut entries);
                    buckets.push_all(origin, &entries[..count]);
                    digits_read += run.len();
                    if digits_read >= DIGITS_PER_CHECKPOINT {
                        digits_read = 0;
                        worker.checkpoint().await;
                    }
                }
            }
            worker.report(run.len() * task.windows.len() / task.modulus as usize);
        }
    }
}

#[inline(always)]
fn is_own(task: &Task, weight: u32) -> bool {
    (weight != 0) & (weight & (task.modulus - 1) == task.residue)
}

// The loops over digits are functions of their own. An engine then optimises these few instructions, and not
// the whole task, which would take a first MSM twenty milliseconds.

/// Adds the points of Luo, Fu and Gong's digits. `stored_row` names the first scalar's point in a row.
#[inline(never)]
fn push_sparse_digits<G: Group>(
    &Assignment { bases, recoding, task, .. }: &Assignment<'_, G>,
    scalars: &[Scalar],
    stored_row: impl Fn(u32) -> Operand,
    buckets: &mut Buckets<'_, G>,
) {
    for (index, scalar) in scalars.iter().enumerate() {
        bucket_set::recode(scalar, bases.decompositions(), recoding.rows, |row, multiplier, weight| {
            if is_own(task, weight) {
                let multiple = stored_row(row * Method::Lfg.multiples() + multiplier.unsigned_abs() - 1);
                buckets.push(weight, multiple.further(index, multiplier < 0));
            }
        });
    }
}

/// Lists the weight and the signed point of each of the task's digits, without a branch on any.
#[inline(never)]
fn read_digits(
    scalars: &[Scalar],
    reader: DigitReader,
    first: Operand,
    task: &Task,
    entries: &mut [(u32, Operand); RUN],
) -> usize {
    let mut count = 0;
    for (index, scalar) in scalars.iter().enumerate() {
        let digit = reader.read(scalar);
        entries[count % RUN] = (digit.unsigned_abs(), first.further(index, digit < 0));
        count += usize::from(is_own(task, digit.unsigned_abs()));
    }
    count
}
