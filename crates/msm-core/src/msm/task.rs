//! One task of the bucket method: recode, accumulate, reduce.

use std::ops::Range;

use super::terms::Terms;
use crate::bases::Bases;
use crate::buckets::{BucketSets, Buckets, Entry, Operand};
use crate::curve::{Group, Xyzz};
use crate::plan::{Capacity, Method, Recoding, Task, bucket_set};
use crate::runtime::{Worker, pieces};
use crate::scalars::{DigitReader, Scalar};
use crate::storage::SEGMENT_POINTS;

/// Digits between two checkpoints.
const DIGITS_PER_CHECKPOINT: usize = 16384;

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
    buckets.clear();
    for assignment @ Assignment { recoding, task, .. } in assignments {
        accumulate(assignment, sets, buckets, worker).await;
        let bits = (sets.count..).zip(task.windows.clone()).flat_map(|(set, window)| {
            (0..recoding.window_bits(window).len()).map(move |bit| sets.bucket(set, 1 << bit))
        });
        bit_buckets.push(bits.collect());
        sets.count += task.windows.len() as u32;
    }
    buckets.fold_to_bits(sets, worker).await;
    let first_bits = assignments
        .iter()
        .map(|Assignment { recoding, task, .. }| recoding.window_bits(task.windows.start).start);
    buckets.horner(&bit_buckets).into_iter().zip(first_bits).collect()
}

/// Fills one set of buckets for each of the task's windows, after the `earlier` sets.
async fn accumulate<G: Group>(
    &Assignment { bases, terms, first_segment, recoding, task }: &Assignment<'_, G>,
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
    let is_sparse = recoding.method == Method::Lfg;
    let digits_a_scalar = if is_sparse { recoding.rows as usize } else { 1 };
    let mut digits_read = 0;

    for (position, block) in terms.blocks.iter().enumerate() {
        let own: Range<usize> = block.bases.start.max(terms.offset + task.scalars.start)
            ..block.bases.end.min(terms.offset + task.scalars.end);
        for piece in pieces(own, Capacity::MOST_PUSHED / digits_a_scalar) {
            let (place, digits) = (piece.start - block.bases.start, piece.len() * digits_a_scalar);
            let scalars = &block.scalars[place..place + piece.len()];
            let stored_row = |row: u32| {
                Operand::base(first_segment + position * terms.segments_per_block + row as usize, place)
            };
            // Sparse digits carry from row to row, so all of a scalar's are read together.
            for &(row, origin, reader) in readers.iter().take(if is_sparse { 1 } else { readers.len() }) {
                buckets.make_room(digits, worker).await;
                let first = match row {
                    1 if recoding.glv => stored_row(terms.segments_per_block as u32 - 1),
                    _ => stored_row(row * recoding.row_step * multiples),
                };
                buckets.push(digits, |entries| match is_sparse {
                    true => read_sparse_digits(
                        scalars,
                        bases.decompositions(),
                        recoding.rows,
                        first,
                        task,
                        entries,
                    ),
                    false => {
                        read_digits(scalars, reader, Entry { bucket: origin, operand: first }, task, entries)
                    }
                });
                digits_read += digits;
                if digits_read >= DIGITS_PER_CHECKPOINT {
                    digits_read = 0;
                    worker.checkpoint().await;
                }
            }
            buckets.count_work(piece.len() * task.windows.len() / task.modulus as usize);
        }
    }
}

#[inline(always)]
fn is_own(task: &Task, weight: u32) -> bool {
    (weight != 0) & (weight & (task.modulus - 1) == task.residue)
}

// The loops over digits are functions of their own. An engine then optimises these few instructions, and not
// the whole task, which would take a first MSM twenty milliseconds.

/// Lists the points of Luo, Fu and Gong's digits. `first` is the first scalar's base, which its multiples follow
/// segment by segment.
#[inline(never)]
fn read_sparse_digits(
    scalars: &[Scalar],
    decompositions: &[bucket_set::Decomposition],
    rows: u32,
    first: Operand,
    task: &Task,
    entries: &mut [Entry],
) -> usize {
    let mut count = 0;
    for (index, scalar) in scalars.iter().enumerate() {
        bucket_set::recode(scalar, decompositions, rows, |row, multiplier, weight| {
            let multiple = (row * Method::Lfg.multiples() + multiplier.unsigned_abs() - 1) as usize;
            let operand = first.further(multiple * SEGMENT_POINTS + index, multiplier < 0);
            entries[count] = Entry { bucket: weight, operand };
            count += usize::from(is_own(task, weight));
        });
    }
    count
}

/// Lists the bucket and the signed point of each of the task's digits, without a branch on any. `first` has
/// the bucket of weight zero, and the first scalar's point.
#[inline(never)]
fn read_digits(
    scalars: &[Scalar],
    reader: DigitReader,
    first: Entry,
    task: &Task,
    entries: &mut [Entry],
) -> usize {
    let mut count = 0;
    for (index, scalar) in scalars.iter().enumerate() {
        let digit = reader.read(scalar);
        let weight = digit.unsigned_abs();
        entries[count] =
            Entry { bucket: first.bucket + weight, operand: first.operand.further(index, digit < 0) };
        count += usize::from(is_own(task, weight));
    }
    count
}
