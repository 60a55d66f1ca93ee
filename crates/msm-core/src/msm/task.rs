//! One task of the bucket method: recode, accumulate, reduce.

use std::ops::Range;

use super::terms::Terms;
use crate::bases::Bases;
use crate::buckets::{BucketSets, Buckets, Operand};
use crate::curve::{Group, Xyzz};
use crate::plan::{Method, Recoding, Task, bucket_set, gap_limit};
use crate::runtime::{Worker, pieces};
use crate::scalars::{DigitReader, Scalar};
use crate::storage::SEGMENT_POINTS;

/// Digits that are read in one go.
const RUN: usize = 256;
/// Digits between two checkpoints.
const DIGITS_PER_CHECKPOINT: usize = 1024;

/// What every task of a job reads.
pub struct Inputs<'a, G: Group> {
    pub bases: &'a Bases<G>,
    pub terms: &'a Terms<G>,
    pub offset: usize,
    pub recoding: &'a Recoding,
}

/// The work that a task reports at its checkpoints.
pub fn work(task: &Task) -> usize {
    task.scalars.len() * task.windows.len() / task.modulus as usize
}

/// The task's share of the sum, as a point and the power of two to multiply it by.
pub async fn run<G: Group>(
    inputs: &Inputs<'_, G>,
    task: &Task,
    buckets: &mut Buckets<'_, G>,
    worker: &mut Worker<'_>,
) -> (Xyzz<G::Field>, u32) {
    let recoding = inputs.recoding;
    let sets = BucketSets {
        count: task.windows.len() as u32,
        top_weight: task.windows.clone().map(|window| recoding.top_weight(window)).max().unwrap_or(1),
    };
    accumulate(inputs, task, sets, buckets, worker).await;
    if recoding.method == Method::Lfg {
        buckets.close_gaps(sets.top_weight, gap_limit(recoding.method, sets.top_weight), worker).await;
    }
    buckets.fold_to_bits(sets, worker).await;
    let bit_buckets = (0..).zip(task.windows.clone()).flat_map(|(set, window)| {
        (0..recoding.window_bits(window).len()).map(move |bit| sets.bucket(set, 1 << bit))
    });
    (buckets.take_horner(bit_buckets), recoding.window_bits(task.windows.start).start)
}

async fn accumulate<G: Group>(
    &Inputs { bases, terms, offset, recoding }: &Inputs<'_, G>,
    task: &Task,
    sets: BucketSets,
    buckets: &mut Buckets<'_, G>,
    worker: &mut Worker<'_>,
) {
    let is_own = |weight: u32| (weight != 0) & (weight & (task.modulus - 1) == task.residue);
    let multiples = bases.shape().method.multiples();
    let readers: Vec<_> = (0..recoding.rows)
        .flat_map(|row| task.windows.clone().map(move |window| (row, window)))
        .filter_map(|(row, window)| {
            Some((row, sets.bucket(window - task.windows.start, 0), recoding.reader(row, window)?))
        })
        .collect();
    let (mut entries, mut digits_read) = ([(0, Operand::NONE); RUN], 0);

    for (position, block) in terms.blocks.iter().enumerate() {
        let own: Range<usize> = block.bases.start.max(offset + task.scalars.start)
            ..block.bases.end.min(offset + task.scalars.end);
        for run in pieces(own, if recoding.method == Method::Lfg { RUN / 8 } else { RUN }) {
            let place = run.start - block.bases.start;
            let scalars = &block.scalars[place..place + run.len()];
            let stored_row = |row: u32| {
                Operand::base(
                    bases.segment_index(run.start / SEGMENT_POINTS, row as usize),
                    run.start % SEGMENT_POINTS,
                )
            };
            if recoding.method == Method::Lfg {
                for (index, scalar) in scalars.iter().enumerate() {
                    bucket_set::recode(
                        scalar,
                        bases.decompositions(),
                        recoding.rows,
                        |row, multiplier, weight| {
                            if is_own(weight) {
                                let multiple = stored_row(row * multiples + multiplier.unsigned_abs() - 1);
                                buckets.push(weight, multiple.further(index, multiplier < 0));
                            }
                        },
                    );
                }
                worker.checkpoint().await;
            } else {
                for &(row, origin, reader) in &readers {
                    let first = match row {
                        1 if recoding.glv => Operand::image(position, place),
                        _ => stored_row(row * recoding.row_step * multiples),
                    };
                    let count = read_digits(scalars, reader, first, is_own, &mut entries);
                    entries[..count]
                        .iter()
                        .for_each(|&(weight, operand)| buckets.push(origin + weight, operand));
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

/// Lists the weight and the signed point of each digit that `is_own`, without a branch on any.
#[inline(always)]
fn read_digits(
    scalars: &[Scalar],
    reader: DigitReader,
    first: Operand,
    is_own: impl Fn(u32) -> bool,
    entries: &mut [(u32, Operand); RUN],
) -> usize {
    let mut count = 0;
    for (index, scalar) in scalars.iter().enumerate() {
        let digit = reader.read(scalar);
        entries[count % RUN] = (digit.unsigned_abs(), first.further(index, digit < 0));
        count += usize::from(is_own(digit.unsigned_abs()));
    }
    count
}
