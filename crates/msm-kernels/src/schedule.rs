//! Orders a kernel's steps so that few operations wait for their inputs.
//!
//! Engines keep the order that they are given, and a core looks only a few dozen operations ahead. So
//! the serial end of one column has to be spread among the products of the next.

use std::ops::Range;

use crate::program::{Opcode, Operation, Program, Value};

/// How many steps ahead to look. More than this costs more in spills than it saves in stalls.
const LOOKAHEAD: usize = 12;

/// Times are in issue slots, of which a cycle has about four.
fn latency(opcode: Opcode) -> i64 {
    let cycles = match opcode {
        Opcode::F64MulAdd | Opcode::I32Mul | Opcode::WideningMulLow | Opcode::WideningMulHigh => 4,
        Opcode::F64Add | Opcode::F64Sub => 3,
        _ => 1,
    };
    cycles * 4
}

/// List scheduling: runs the first step whose inputs are ready, or else the one that is ready soonest.
pub fn schedule(program: &Program) -> Vec<Range<usize>> {
    let operations = &program.operations;
    let mut waiting = Vec::new();
    for step in operations.chunk_by(|a, b| a.step == b.step) {
        let start = waiting.last().map_or(0, |last: &Range<usize>| last.end);
        waiting.push(start..start + step.len());
    }
    let mut finish_times = vec![None; operations.len()];
    let (mut order, mut now) = (Vec::new(), 0);
    while !waiting.is_empty() {
        let candidates = waiting.iter().take(LOOKAHEAD).enumerate().filter_map(|(position, step)| {
            let (ready, offsets) = timing(operations, step, &finish_times)?;
            Some((ready.max(now), position, offsets))
        });
        let (start, position, offsets) = candidates.min().expect("the first step's inputs are all scheduled");
        let step = waiting.remove(position);
        for (index, offset) in step.clone().zip(offsets) {
            finish_times[index] = Some(start + offset + latency(operations[index].opcode));
        }
        now = start + (step.len() * program.vectors) as i64;
        order.push(step);
    }
    order
}

/// When `step` can start without stalling, and how long after that each of its operations begins.
/// `None` while one of its inputs is unscheduled.
fn timing(
    operations: &[Operation],
    step: &Range<usize>,
    finish_times: &[Option<i64>],
) -> Option<(i64, Vec<i64>)> {
    let (mut ready, mut offsets) = (0, Vec::new());
    for operation in &operations[step.clone()] {
        let (mut offset, mut inputs_ready) = (0, 0);
        for argument in &operation.arguments {
            match *argument {
                Value::Computed(source) if step.contains(&source) => {
                    offset = offset.max(offsets[source - step.start] + latency(operations[source].opcode));
                }
                Value::Computed(source) => inputs_ready = inputs_ready.max(finish_times[source]?),
                _ => {}
            }
        }
        ready = ready.max(inputs_ready - offset);
        offsets.push(offset);
    }
    Some((ready, offsets))
}
