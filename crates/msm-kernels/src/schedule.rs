//! Orders a kernel's operations so that few of them wait, on big cores and little ones alike.
//!
//! Engines keep the order that they are given. Take two limb products, `a` and `b`, each a *step* of four
//! operations that need one another, and `c`, a carry that needs all of `a`:
//!
//! ```text
//! as written        a1 a2 a3 a4  c1  b1 b2 b3 b4
//! by steps          a1 a2 a3 a4  b1 b2 b3 b4  c1
//! by operations     a1 b1 a2 b2 a3 b3 a4 b4 c1
//! ```
//!
//! A big core reorders a few dozen operations itself. It only needs steps that wait, such as `c`, moved well
//! away from what they wait for, and a step kept whole needs few registers. That is the first pass.
//!
//! A little core runs in order, and would stall between `a1` and `a2`. The second pass fills such gaps with
//! the next operations. It looks only a few places ahead, since every step that is open holds registers, and
//! x86 has sixteen.

use std::collections::VecDeque;
use std::ops::Range;

use crate::program::{Opcode, Operation, Program, Value};

/// How many steps the first pass looks ahead. More cost more in spills than they save in stalls.
const STEPS_AHEAD: usize = 16;
/// Operations that a big core starts in a cycle.
const WIDTH: usize = 3;
/// How many operations the second pass looks ahead. Each more helps little cores, and spills on x86.
const OPERATIONS_AHEAD: usize = 5;
/// A little core starts one vector operation a cycle, and has its result this many cycles later.
const LITTLE_LATENCY: usize = 4;

fn latency(opcode: Opcode) -> usize {
    match opcode {
        Opcode::F64Mul | Opcode::F64MulAdd | Opcode::F64NegatedMulAdd => 4,
        Opcode::I32Mul | Opcode::WideningMulLow | Opcode::WideningMulHigh => 4,
        Opcode::F64Add | Opcode::F64Sub => 3,
        _ => 2,
    }
}

/// The operations for all of the program's vectors, in the order in which they will run.
pub fn schedule(program: &Program) -> Vec<Operation> {
    let written = unroll_vectors(program);
    if program.by_lane {
        // It is for big cores, and has so many values alive that any reordering only adds spills.
        return written;
    }
    let steps = written.chunk_by(|a, b| a.step == b.step).map(<[_]>::len);
    let by_steps = list_schedule(&written, steps, STEPS_AHEAD, |opcode| WIDTH * latency(opcode));
    list_schedule(&by_steps, by_steps.iter().map(|_| 1), OPERATIONS_AHEAD, |_| LITTLE_LATENCY)
}

/// A copy of each needed step for each vector. A limb is stored as soon as it exists.
fn unroll_vectors(program @ Program { operations, vectors, .. }: &Program) -> Vec<Operation> {
    let step_of = |index: usize| match operations[index] {
        ref store @ Operation { opcode: Opcode::Store(_), .. } => {
            store.sources().next().map_or(0, |source| operations[source].step)
        }
        Operation { step, .. } => step,
    };
    let mut copies: Vec<_> = (program.needed_operations().into_iter())
        .flat_map(|index| (0..*vectors).map(move |vector| (step_of(index), vector, index)))
        .collect();
    copies.sort_unstable();

    let mut places = vec![0; operations.len() * vectors];
    let copy = |(place, (step, vector, index)): (usize, (usize, usize, usize))| {
        places[index * vectors + vector] = place;
        let mut operation = Operation { step: step * vectors + vector, ..operations[index].clone() };
        if let Opcode::Store(limb) = &mut operation.opcode {
            *limb = *limb * vectors + vector;
        }
        for argument in &mut operation.arguments {
            match argument {
                Value::Input { limb, .. } => *limb = *limb * vectors + vector,
                Value::Computed(source) => *source = places[*source * vectors + vector],
                Value::Constant(_) => {}
            }
        }
        operation
    };
    copies.into_iter().enumerate().map(copy).collect()
}

/// Reorders groups of operations, of these `lengths`. Of the next few it runs the first that would not stall,
/// or else the one that is ready soonest. Time is counted in operations.
fn list_schedule(
    operations: &[Operation],
    lengths: impl Iterator<Item = usize>,
    lookahead: usize,
    latency: impl Fn(Opcode) -> usize,
) -> Vec<Operation> {
    let ranges = lengths.scan(0, |end, length| Some(std::mem::replace(end, *end + length)..*end));
    let mut waiting: VecDeque<Range<usize>> = ranges.collect();

    // How long after the start of its group each operation can begin.
    let mut offsets = vec![0; operations.len()];
    for group in &waiting {
        for index in group.clone() {
            let own = operations[index].sources().filter(|source| group.contains(source));
            offsets[index] =
                own.map(|source| offsets[source] + latency(operations[source].opcode)).max().unwrap_or(0);
        }
    }

    let (mut finish_times, mut places) = (vec![None; operations.len()], vec![0; operations.len()]);
    let (mut scheduled, mut now) = (Vec::new(), 0);
    while !waiting.is_empty() {
        let start_of = |group: &Range<usize>| {
            let mut start = now;
            for index in group.clone() {
                for source in operations[index].sources().filter(|source| !group.contains(source)) {
                    start = usize::max(start, usize::saturating_sub(finish_times[source]?, offsets[index]));
                }
            }
            Some(start)
        };
        let mut best: Option<(usize, usize)> = None;
        for (position, group) in waiting.iter().take(lookahead).enumerate() {
            best = best.into_iter().chain(start_of(group).map(|start| (start, position))).min();
            if best.is_some_and(|(start, _)| start == now) {
                break;
            }
        }
        let (start, position) = best.expect("the first group's inputs are all scheduled");
        let group = waiting.remove(position).expect("it was just seen");
        now = start + group.len();
        for index in group {
            finish_times[index] = Some(start + offsets[index] + latency(operations[index].opcode));
            places[index] = scheduled.len();
            let mut operation = operations[index].clone();
            for argument in &mut operation.arguments {
                if let Value::Computed(source) = argument {
                    *source = places[*source];
                }
            }
            scheduled.push(operation);
        }
    }
    scheduled
}
