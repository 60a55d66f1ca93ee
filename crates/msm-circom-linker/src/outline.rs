//! Moves runs of statements that copy constants into functions of their own. circom spells out a template's
//! parameters anew in each instance, and a function's tables whichever of them is used. That is most of the code of
//! a hash such as Poseidon. Now an engine compiles each run once, and only if it is reached.

use crate::binary::{Bytes, Reader, Writer};
use crate::code::{self, CALL, END, Function, I32, I32_ADD, I32_CONST, I32_MUL, LOCAL_GET, LOCAL_SET};

const RUN_STATEMENTS: usize = 32;
const VALUE_BYTES: u8 = 40;
const REMEMBERED_RUNS: usize = 1021;

pub struct Outliner {
    /// The index of `Fr_copy`.
    copy: u32,
    /// That of the type of a function of one `i32`.
    signature: u32,
    /// That of the first new function.
    first: u32,
    pub functions: Vec<Function>,
    /// Places in `functions`, by a hash of their code.
    recent: Vec<u32>,
}

impl Outliner {
    pub fn new(copy: u32, signature: u32, first: u32) -> Self {
        Self { copy, signature, first, functions: Vec::new(), recent: vec![0; REMEMBERED_RUNS] }
    }

    pub fn outline(&mut self, code: Bytes) -> Option<Bytes> {
        let (mut reader, mut out, mut copied) = (Reader(code), Vec::new(), 0);
        while !reader.0.is_empty() {
            let start = code.len() - reader.0.len();
            let Some(frame) = self.read_copy(&mut reader, None) else {
                code::read_instruction(&mut reader)?;
                continue;
            };
            if (1..RUN_STATEMENTS).all(|_| self.read_copy(&mut reader, Some(frame)).is_some()) {
                out.bytes(&code[copied..start]);
                copied = code.len() - reader.0.len();
                out.instruction(LOCAL_GET, frame.into());
                out.instruction(CALL, self.function_of(&code[start..copied], frame));
            }
        }
        if copied == 0 {
            return Some(code);
        }
        out.bytes(&code[copied..]);
        Some(out.leak())
    }

    /// Passes `copy(N * 40 + frame, ADDRESS)` if that comes next, and gives the variable `frame`.
    #[inline(always)]
    fn read_copy(&self, reader: &mut Reader, wanted: Option<u8>) -> Option<u8> {
        let mut rest = Reader(reader.0.strip_prefix(&[I32_CONST])?);
        rest.number()?;
        let &[I32_CONST, VALUE_BYTES, I32_MUL, LOCAL_GET, frame @ 0..128, I32_ADD, I32_CONST] =
            rest.0.split_off(..7)?
        else {
            return None;
        };
        rest.number()?;
        let is_copy = rest.byte()? == CALL && rest.number()? == self.copy;
        (is_copy && wanted.is_none_or(|wanted| wanted == frame)).then(|| *reader = rest).and(Some(frame))
    }

    fn function_of(&mut self, run: &[u8], frame: u8) -> u32 {
        let ends = run[..16].iter().chain(&run[run.len() - 16..]);
        let hash = ends.fold(0usize, |hash, &byte| hash.wrapping_mul(257).wrapping_add(byte.into()));
        let head = [LOCAL_GET, 0, LOCAL_SET, frame];
        let place = &mut self.recent[hash % REMEMBERED_RUNS];
        let is_same = |known: &Function| known.code[head.len()..known.code.len() - 1] == *run;
        if !self.functions.get(*place as usize).is_some_and(is_same) {
            *place = self.functions.len() as u32;
            let mut code = Vec::with_capacity(head.len() + run.len() + 1);
            [&head, run, &[END]].iter().for_each(|part| code.bytes(part));
            let locals = vec![(frame.into(), I32)];
            self.functions.push(Function { signature: self.signature, locals, code: code.leak() });
        }
        self.first + *place
    }
}
