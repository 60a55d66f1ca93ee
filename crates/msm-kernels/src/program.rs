//! Straight-line vector code, in the order in which it will run.

use std::fmt;

/// Why a kernel could give a wrong result.
#[derive(Debug, PartialEq, Eq)]
pub struct Unsound(pub &'static str);

impl fmt::Display for Unsound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no sound kernel exists: {}", self.0)
    }
}

impl std::error::Error for Unsound {}

/// One `v128`. Inputs and constants are loaded anew in each step that uses them, which is cheaper
/// than the spills that an engine would make.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Input { operand: usize, limb: usize },
    Constant(usize),
    Computed(usize),
}

/// A vector of integers, with the largest magnitude that any lane can have.
#[derive(Clone, Copy)]
pub struct Limb {
    pub value: Value,
    pub bound: u128,
}

#[derive(Clone, Copy)]
pub enum Opcode {
    F64Add,
    F64Sub,
    F64MulAdd,
    I32Add,
    I32Sub,
    I32Mul,
    I32ShiftLeft(u32),
    I32ShiftRight(u32),
    I64Add,
    I64Sub,
    I64ShiftRightUnsigned(u32),
    WideningMulLow,
    WideningMulHigh,
    /// The low 32 bits of each lane of two `i64x2`.
    LowWords,
    /// Writes a limb of the result.
    Store(usize),
}

pub struct Operation {
    pub opcode: Opcode,
    pub arguments: Vec<Value>,
    /// The operations of a step run for one vector of lanes, then for the next.
    pub step: usize,
}

/// The constants of a kernel set, each repeated in both halves of a `v128`. Kernels read them through
/// a pointer, since engines build a `v128.const` from scalars each time.
pub type Constants = Vec<u64>;

pub struct Program {
    pub name: &'static str,
    pub operands: usize,
    /// How many vectors make up one limb of four lanes.
    pub vectors: usize,
    pub operations: Vec<Operation>,
}

/// Writes a [`Program`], and remembers the first bound that does not hold.
#[derive(Default)]
pub struct Builder {
    pub operations: Vec<Operation>,
    pub constants: Constants,
    pub failure: Option<Unsound>,
    step: usize,
}

impl Builder {
    pub fn push<const N: usize>(&mut self, opcode: Opcode, arguments: [Value; N]) -> Value {
        self.operations.push(Operation { opcode, arguments: arguments.to_vec(), step: self.step });
        Value::Computed(self.operations.len() - 1)
    }

    pub fn end_step(&mut self) {
        self.step += 1;
    }

    pub fn constant(&mut self, bits: u64) -> Value {
        Value::Constant(self.constants.iter().position(|&known| known == bits).unwrap_or_else(|| {
            self.constants.push(bits);
            self.constants.len() - 1
        }))
    }

    pub fn require(&mut self, holds: bool, otherwise: &'static str) {
        if !holds && self.failure.is_none() {
            self.failure = Some(Unsound(otherwise));
        }
    }
}
