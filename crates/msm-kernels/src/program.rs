//! Straight-line vector code.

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

/// One `v128`.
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

#[derive(Clone, Copy, PartialEq)]
pub enum Opcode {
    F64Add,
    F64Sub,
    F64Mul,
    /// `x y + z`, rounded once.
    F64MulAdd,
    /// `z - x y`, rounded once.
    F64NegatedMulAdd,
    I32Add,
    I32Sub,
    I32Mul,
    /// The low bits, as a signed number.
    I32SignExtend(u32),
    I32ShiftRight(u32),
    I64Add,
    I64Sub,
    I64ShiftRightUnsigned(u32),
    WideningMulLow,
    WideningMulHigh,
    /// The low 32 bits of each lane of two `i64x2`.
    LowWords,
    /// Writes a limb of the result. Once scheduled, limbs of results and inputs count single vectors.
    Store(usize),
}

#[derive(Clone)]
pub struct Operation {
    pub opcode: Opcode,
    pub arguments: Vec<Value>,
    /// The operations of a step, such as one limb product, pass short-lived values to each other.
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
    /// Whether it runs in general registers, one lane after another.
    pub by_lane: bool,
    pub operations: Vec<Operation>,
}

impl Operation {
    /// The operations whose results this one reads.
    pub fn sources(&self) -> impl Iterator<Item = usize> {
        self.arguments.iter().filter_map(|argument| match *argument {
            Value::Computed(source) => Some(source),
            _ => None,
        })
    }
}

impl Program {
    /// The same integer program for one lane, to be run four times. Lane 0 is in the low halves of wide
    /// values, so the high halves are no longer needed.
    pub fn by_lane(&self, name: &'static str) -> Self {
        let mut operations = self.operations.clone();
        for operation in operations.iter_mut().filter(|operation| operation.opcode == Opcode::LowWords) {
            operation.arguments.truncate(1);
        }
        Self { name, by_lane: true, operations, ..*self }
    }

    /// The operations that a store depends on, in order.
    pub fn needed_operations(&self) -> Vec<usize> {
        let mut needed = vec![false; self.operations.len()];
        for (index, operation) in self.operations.iter().enumerate().rev() {
            if needed[index] || matches!(operation.opcode, Opcode::Store(_)) {
                needed[index] = true;
                operation.sources().for_each(|source| needed[source] = true);
            }
        }
        (0..needed.len()).filter(|&index| needed[index]).collect()
    }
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

    pub fn float(&mut self, value: f64) -> Value {
        self.constant(value.to_bits())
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
