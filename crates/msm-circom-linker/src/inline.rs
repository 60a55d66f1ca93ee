//! Copies the short paths of our functions into a circuit's loops. A call takes longer than such a path, and
//! engines inline only a few in each function.

use crate::binary::{Bytes, Reader, Writer};
use crate::code::{
    self, BLOCK, BR, CALL, END, Function, I32, I64, IF, LOCAL_GET, LOCAL_SET, LOCAL_TEE, LOOP, NO_RESULT,
    RETURN,
};
use crate::module::Signature;

/// What loops spend their calls on: counters, indices, bits and sums of them.
pub const INLINED: &[u8] = b"Fr_copy Fr_toInt Fr_isTrue Fr_add Fr_sub Fr_mul Fr_eq Fr_lt Fr_leq Fr_gt Fr_geq";

/// A longer loop turns too seldom to repay its compiling.
const LONGEST_LOOP_BYTES: usize = 4096;
/// The snippets in a function share this many variables of each type.
const VARIABLES: u32 = 5;

/// Code that does what a call of one function does, with variables that count from zero.
pub struct Snippet {
    callee: u32,
    code: Bytes,
}

impl Snippet {
    /// Takes the arguments into variables, and runs the body as a block.
    pub fn new(callee: u32, function: &Function, signature: &Signature) -> Option<Self> {
        let mut kinds = signature.parameters.to_vec();
        for &(count, kind) in &function.locals {
            (0..count).for_each(|_| kinds.push(kind));
        }
        let (mut variables, mut used) = (Vec::new(), [0, 0]);
        for kind in kinds {
            let group = [I32, I64]
                .iter()
                .position(|&shared| shared == kind)
                .filter(|&group| used[group] < VARIABLES)?;
            variables.push(group as u32 * VARIABLES + used[group]);
            used[group] += 1;
        }

        let (mut code, mut depth) = (Vec::new(), 0u32);
        for &variable in variables[..signature.parameters.len()].iter().rev() {
            code.instruction(LOCAL_SET, variable);
        }
        code.bytes(&[BLOCK, *signature.results.first().unwrap_or(&NO_RESULT)]);
        code::edit(function.code, &mut code, &mut |opcode, local, out| {
            match opcode {
                RETURN => out.instruction(BR, depth),
                LOCAL_GET..=LOCAL_TEE => out.instruction(opcode, variables[local as usize]),
                _ => {
                    depth = depth.wrapping_add_signed(nesting_of(opcode));
                    return false;
                }
            }
            true
        })?;
        Some(Self { callee, code: code.leak() })
    }
}

fn nesting_of(opcode: u8) -> i32 {
    i32::from(matches!(opcode, BLOCK..=IF)) - i32::from(opcode == END)
}

pub fn inline(function: &mut Function, signature: &Signature, snippets: &[Snippet]) -> Option<()> {
    let first = function
        .locals
        .iter()
        .try_fold(signature.parameters.len() as u32, |sum, run| sum.checked_add(run.0))?;
    let (code, mut out, mut copied) = (function.code, Vec::new(), 0);
    let mut reader = Reader(code);
    while !reader.0.is_empty() {
        let start = code.len() - reader.0.len();
        let Some(length) = short_loop_length(reader) else {
            code::read_instruction(&mut reader)?;
            continue;
        };
        out.bytes(&code[copied..start]);
        code::edit(reader.0.split_off(..length)?, &mut out, &mut |opcode, callee, out| {
            let snippet = snippets.iter().find(|snippet| opcode == CALL && snippet.callee == callee);
            snippet.and_then(|snippet| write_snippet(snippet, first, out)).is_some()
        })?;
        copied = start + length;
    }
    if copied > 0 {
        out.bytes(&code[copied..]);
        function.code = out.leak();
        function.locals.extend([(VARIABLES, I32), (VARIABLES, I64)]);
    }
    Some(())
}

fn write_snippet(snippet: &Snippet, first_variable: u32, out: &mut Vec<u8>) -> Option<()> {
    code::edit(snippet.code, out, &mut |opcode, variable, out| {
        matches!(opcode, LOCAL_GET..=LOCAL_TEE)
            .then(|| out.instruction(opcode, first_variable + variable))
            .is_some()
    })
}

/// Of the loop that starts here, if one does.
#[inline(always)]
fn short_loop_length(Reader(code): Reader) -> Option<usize> {
    if code.first() != Some(&LOOP) {
        return None;
    }
    let window = &code[..code.len().min(LONGEST_LOOP_BYTES)];
    let (mut reader, mut depth) = (Reader(window), 0);
    loop {
        depth += nesting_of(code::read_instruction(&mut reader)?.0);
        if depth == 0 {
            return Some(window.len() - reader.0.len());
        }
    }
}
