//! Tells circom's field runtime, which is the first functions of a module, by a hash of its code and constants.

use std::ops::Range;

use crate::binary::Writer;
use crate::code::{self, CALL};
use crate::module::{Module, START};

pub const RUNTIME_FUNCTIONS: usize = 81;
/// The runtime's constants and scratch memory.
const RUNTIME_MEMORY: Range<u32> = 8..1952;

/// BN254's and BLS12-381's. Every version met so far has the same runtime.
const FINGERPRINTS: [u64; 2] = [0x6ef7168b1187bbce, 0xb194c4dbc078805f];

/// The names of the runtime's functions from [`FIRST_NAMED`] on, as far as we need them.
const NAMES: &[u8] =
    b"copy copyn isTrue - - - toLongNormal - neg - toInt add sub eqR - eq neq gt geq lt leq mul \
    idiv mod - div pow - - - - - - - - shl shr - band - bor - bxor - bnot";
const FIRST_NAMED: usize = 33;

/// Of a function such as `Fr_add`, among those that the module defines.
pub fn place_of(name: &[u8]) -> Option<usize> {
    let name = name.strip_prefix(b"Fr_")?;
    Some(FIRST_NAMED + NAMES.split(|&byte| byte == b' ').position(|known| known == name)?)
}

pub fn runtime_for(host: &Module) -> Option<usize> {
    // Otherwise the memory could hold more than the segments put there.
    if host.imports.iter().any(|import| !import.is_function)
        || host.sections.iter().any(|&(id, _)| id == START)
    {
        return None;
    }
    let found = fingerprint(host)?;
    FINGERPRINTS.iter().position(|&known| known == found)
}

/// FNV-1a. It need not resist forgery: whoever can change a module decides its witness anyway.
fn fingerprint(host: &Module) -> Option<u64> {
    let mut text = Vec::new();
    for place in 0..RUNTIME_FUNCTIONS {
        let mut function = host.function(place)?;
        let signature = host.signature_of(&function)?;
        text.sized(signature.parameters);
        text.sized(signature.results);
        let mut code = Vec::new();
        // Versions differ in how many imports come before the runtime.
        code::edit(function.code, &mut code, &mut |opcode, callee, out| {
            (opcode == CALL)
                .then(|| out.instruction(CALL, callee.wrapping_sub(host.imports.len() as u32)))
                .is_some()
        })?;
        function.code = code.leak();
        function.write_body(&mut text)?;
    }
    for segment in &host.segments {
        if segment.start < RUNTIME_MEMORY.end && segment.end > RUNTIME_MEMORY.start {
            text.number(segment.start);
            text.sized(segment.bytes);
        }
    }
    Some(
        text.iter()
            .fold(0xcbf29ce484222325, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100000001b3)),
    )
}
