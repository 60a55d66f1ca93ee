//! Makes the functions of `msm-circom` fit another module.

use std::ops::Range;

use crate::binary::{Reader, Writer};
use crate::code::{self, CALL, DROP, Function, GLOBAL_GET, GLOBAL_SET, I32_CONST};
use crate::module::Module;
use crate::recognise::place_of;

/// circom's runtime never touches this. scripts/compile/circom-runtime.mjs has the constants put at its start.
const CONSTANTS: Range<u32> = 1024..1280;
/// circom's runtime keeps nothing here between calls.
const STACK: Range<u32> = 1280..1920;

/// Puts each export in the place of the host's function of that name, and adds the other functions. An import is
/// the host's function as it was.
pub fn install(runtime: &Module, host: &Module, functions: &mut Vec<Function>) -> Option<()> {
    if runtime.segments.iter().any(|data| data.start < CONSTANTS.start || data.end > CONSTANTS.end) {
        return None;
    }
    let mut places = Vec::new();
    for import in runtime.imports.iter().filter(|import| import.is_function) {
        places.push(functions.len());
        functions.push(host.function(place_of(import.name)?)?);
    }
    let imports = places.len();
    for own in 0..runtime.function_count() {
        let mut function = runtime.function(own)?;
        function.signature += host.signatures.len() as u32;
        match runtime
            .exports
            .iter()
            .find(|export| export.is_function && export.index as usize == imports + own)
        {
            Some(export) => {
                places.push(place_of(export.name)?);
                functions[place_of(export.name)?] = function;
            }
            None => {
                places.push(functions.len());
                functions.push(function);
            }
        }
    }

    let tops = frame_tops(runtime, imports)?;
    for (&place, top) in places[imports..].iter().zip(tops) {
        let mut code = Vec::new();
        code::edit(functions[place].code, &mut code, &mut |opcode, callee, out| {
            match opcode {
                CALL => out.instruction(CALL, (host.imports.len() + places[callee as usize]) as u32),
                GLOBAL_GET => out.instruction(I32_CONST, top),
                GLOBAL_SET => out.bytes(&[DROP]),
                _ => return false,
            }
            true
        })?;
        functions[place].code = code.leak();
    }
    Some(())
}

/// A fixed address for each function's frame, below those of its callers. A stack pointer would stay where a trap
/// had left it.
fn frame_tops(runtime: &Module, imports: usize) -> Option<Vec<u32>> {
    let (mut sizes, mut calls) = (vec![0; runtime.function_count()], Vec::new());
    for (caller, size) in sizes.iter_mut().enumerate() {
        let function = runtime.function(caller)?;
        let mut reader = Reader(function.code);
        while !reader.0.is_empty() {
            match code::read_instruction(&mut reader)? {
                (GLOBAL_GET, _) => {
                    *size = code::read_instruction(&mut reader).filter(|next| next.0 == I32_CONST)?.1
                }
                (CALL, callee) if callee as usize >= imports => {
                    calls.push((caller, callee as usize - imports))
                }
                _ => {}
            }
        }
    }
    let mut tops = vec![STACK.end; sizes.len()];
    while let Some(&(caller, callee)) =
        calls.iter().find(|&&(caller, callee)| tops[callee] + sizes[caller] > tops[caller])
    {
        tops[callee] = tops[caller].checked_sub(sizes[caller])?;
    }
    tops.iter().zip(sizes).all(|(&top, size)| top >= STACK.start + size).then_some(tops)
}
