//! The instructions of a function: those of WebAssembly 1.0, and the conversions that came soon after.

use crate::binary::{Bytes, Reader, Writer};

pub const BLOCK: u8 = 0x02;
pub const LOOP: u8 = 0x03;
pub const IF: u8 = 0x04;
pub const END: u8 = 0x0b;
pub const BR: u8 = 0x0c;
pub const RETURN: u8 = 0x0f;
pub const CALL: u8 = 0x10;
pub const DROP: u8 = 0x1a;
pub const LOCAL_GET: u8 = 0x20;
pub const LOCAL_SET: u8 = 0x21;
pub const LOCAL_TEE: u8 = 0x22;
pub const GLOBAL_GET: u8 = 0x23;
pub const GLOBAL_SET: u8 = 0x24;
pub const I32_CONST: u8 = 0x41;
pub const I32_ADD: u8 = 0x6a;
pub const I32_MUL: u8 = 0x6c;

pub const I32: u8 = 0x7f;
pub const I64: u8 = 0x7e;
pub const NO_RESULT: u8 = 0x40;

pub struct Function {
    /// The index of its type.
    pub signature: u32,
    /// Runs of variables, as their count and type.
    pub locals: Vec<(u32, u8)>,
    pub code: Bytes,
}

/// An opcode and its last immediate.
pub fn read_instruction(reader: &mut Reader) -> Option<(u8, u32)> {
    let opcode = reader.byte()?;
    let immediate = match opcode {
        0x00 | 0x01 | 0x05 | END | RETURN | DROP | 0x1b | 0x45..=0xc4 => 0,
        BLOCK..=IF | BR | 0x0d | CALL | LOCAL_GET..=GLOBAL_SET | 0x3f..=0x42 => reader.number()?,
        // An indirect call, loads and stores.
        0x11 | 0x28..=0x3e => reader.number().and(reader.number())?,
        // A table of branches.
        0x0e => reader.list(|reader| reader.number().map(drop)).and(reader.number())?,
        // A double.
        0x44 => reader.0.split_off(..8).and(Some(0))?,
        // A saturating conversion.
        0xfc => reader.number().filter(|&kind| kind < 8)?,
        _ => return None,
    };
    Some((opcode, immediate))
}

/// Adds `code` to `out`, with the instructions for which `replace` returns true left to it.
pub fn edit(
    code: Bytes,
    out: &mut Vec<u8>,
    replace: &mut dyn FnMut(u8, u32, &mut Vec<u8>) -> bool,
) -> Option<()> {
    let mut reader = Reader(code);
    while !reader.0.is_empty() {
        let rest = reader.0;
        let (opcode, immediate) = read_instruction(&mut reader)?;
        if !replace(opcode, immediate, out) {
            rest[..rest.len() - reader.0.len()].iter().for_each(|&byte| out.push(byte));
        }
    }
    Some(())
}

impl Function {
    pub fn parse(signature: u32, body: Bytes) -> Option<Self> {
        let mut reader = Reader(body);
        let locals = reader.list(|reader| Some((reader.number()?, reader.byte()?)))?;
        Some(Self { signature, locals, code: reader.0 })
    }

    pub fn write_body(&self, out: &mut Vec<u8>) -> Option<()> {
        out.sized_with(&mut |out| {
            out.number(self.locals.len() as u32);
            for &(count, kind) in &self.locals {
                out.number(count);
                out.bytes(&[kind]);
            }
            out.bytes(self.code);
            Some(())
        })
    }
}
