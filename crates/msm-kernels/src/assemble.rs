//! Turns a scheduled program into a wasm function.

use std::collections::{BTreeSet, HashMap};

use wasm_encoder::{BlockType, Function, InstructionSink, MemArg, ValType};

use crate::program::{Opcode, Operation, Program, Value};
use crate::schedule::schedule;

/// An input or constant stays in its local if it is used again within this many operations. Otherwise it is
/// loaded anew, which is cheaper than the spill that an engine would make.
const REUSE_DISTANCE: usize = 16;
const LANES: i32 = 4;
const LANE_BYTES: i32 = 4;

pub fn assemble(program: &Program) -> Function {
    let operations = schedule(program);
    let mut uses: HashMap<Value, Vec<usize>> = HashMap::new();
    for (position, operation) in operations.iter().enumerate().rev() {
        operation.arguments.iter().for_each(|&argument| uses.entry(argument).or_default().push(position));
    }
    let (locals, free) = (HashMap::new(), BTreeSet::new());
    let mut assembler = Assembler { program, body: Vec::new(), uses, types: Vec::new(), locals, free };
    let write_all = |assembler: &mut Assembler| {
        operations
            .iter()
            .enumerate()
            .for_each(|(position, operation)| assembler.operation(position, operation))
    };
    if program.by_lane {
        assembler.for_each_lane(write_all)
    } else {
        write_all(&mut assembler)
    }

    let runs = assembler.types.chunk_by(|a, b| a == b).map(|run| (run.len() as u32, run[0]));
    let mut function = Function::new(runs.collect::<Vec<_>>());
    function.raw(assembler.body).instructions().end();
    function
}

struct Assembler<'a> {
    program: &'a Program,
    body: Vec<u8>,
    /// Where each value is still to be used, the nearest last.
    uses: HashMap<Value, Vec<usize>>,
    /// Of the locals that follow the parameters.
    types: Vec<ValType>,
    locals: HashMap<Value, u32>,
    /// Reusing locals keeps the baseline compilers' frames small, and the code repetitive for gzip.
    free: BTreeSet<u32>,
}

impl Assembler<'_> {
    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.body)
    }

    fn allocate(&mut self, kind: ValType) -> u32 {
        let first = self.program.operands as u32 + 2;
        let reusable = self.free.iter().copied().find(|local| self.types[(local - first) as usize] == kind);
        reusable.and_then(|local| self.free.take(&local)).unwrap_or_else(|| {
            self.types.push(kind);
            first + self.types.len() as u32 - 1
        })
    }

    /// Repeats `body`, with the result and the operands one lane further each time.
    fn for_each_lane(&mut self, body: impl Fn(&mut Self)) {
        let lane = self.allocate(ValType::I32);
        self.sink().loop_(BlockType::Empty);
        body(self);
        for pointer in 0..=self.program.operands as u32 {
            self.sink().local_get(pointer).i32_const(LANE_BYTES).i32_add().local_set(pointer);
        }
        self.sink().local_get(lane).i32_const(1).i32_add().local_tee(lane);
        self.sink().i32_const(LANES).i32_ne().br_if(0).end();
    }

    fn type_of(&self, is_wide: bool) -> ValType {
        match (self.program.by_lane, is_wide) {
            (false, _) => ValType::V128,
            (true, false) => ValType::I32,
            (true, true) => ValType::I64,
        }
    }

    fn push_value(&mut self, value: Value, kind: ValType) {
        if let Some(&local) = self.locals.get(&value) {
            self.sink().local_get(local);
            return;
        }
        let (pointer, index) = match value {
            Value::Input { operand, limb } => (1 + operand, limb),
            Value::Constant(index) => (1 + self.program.operands, index),
            Value::Computed(_) => unreachable!("a value is computed before it is used"),
        };
        let local = self.allocate(kind);
        self.locals.insert(value, local);
        let mut sink = self.sink();
        sink.local_get(pointer as u32);
        match kind {
            ValType::I32 => sink.i32_load(vector_at(index)),
            ValType::I64 => sink.i64_load(vector_at(index)),
            _ => sink.v128_load(vector_at(index)),
        };
        sink.local_tee(local);
    }

    fn finish_use(&mut self, value: Value, position: usize) {
        let uses = self.uses.get_mut(&value).expect("it is used here");
        uses.pop();
        let can_reload = !matches!(value, Value::Computed(_));
        if uses.last().is_none_or(|&next| can_reload && next > position + REUSE_DISTANCE) {
            self.free.extend(self.locals.remove(&value));
        }
    }

    fn operation(&mut self, position: usize, &Operation { opcode, ref arguments, .. }: &Operation) {
        use Opcode::*;
        let by_lane = self.program.by_lane;
        let is_wide = matches!(opcode, I64Add | I64Sub | I64ShiftRightUnsigned(_));
        if let Store(_) = opcode {
            self.sink().local_get(0);
        }
        for &argument in arguments {
            self.push_value(argument, self.type_of(is_wide));
            if by_lane && opcode == WideningMulLow {
                self.sink().i64_extend_i32_s();
            }
        }
        arguments.iter().for_each(|&argument| self.finish_use(argument, position));
        if by_lane {
            lane_instruction(self.sink(), opcode)
        } else {
            vector_instruction(self.sink(), opcode)
        }
        if !matches!(opcode, Store(_)) {
            let local = self.allocate(self.type_of(is_wide || opcode == WideningMulLow));
            self.locals.insert(Value::Computed(position), local);
            self.sink().local_set(local);
        }
    }
}

fn vector_instruction(mut sink: InstructionSink, opcode: Opcode) {
    match opcode {
        Opcode::F64Add => sink.f64x2_add(),
        Opcode::F64Sub => sink.f64x2_sub(),
        Opcode::F64Mul => sink.f64x2_mul(),
        Opcode::F64MulAdd => sink.f64x2_relaxed_madd(),
        Opcode::F64NegatedMulAdd => sink.f64x2_relaxed_nmadd(),
        Opcode::I32Add => sink.i32x4_add(),
        Opcode::I32Sub => sink.i32x4_sub(),
        Opcode::I32Mul => sink.i32x4_mul(),
        Opcode::I32SignExtend(bits) => {
            sink.i32_const(32 - bits as i32).i32x4_shl().i32_const(32 - bits as i32).i32x4_shr_s()
        }
        Opcode::I32ShiftRight(bits) => sink.i32_const(bits as i32).i32x4_shr_s(),
        Opcode::I64Add => sink.i64x2_add(),
        Opcode::I64Sub => sink.i64x2_sub(),
        Opcode::I64ShiftRightUnsigned(bits) => sink.i32_const(bits as i32).i64x2_shr_u(),
        Opcode::WideningMulLow => sink.i64x2_extmul_low_i32x4_s(),
        Opcode::WideningMulHigh => sink.i64x2_extmul_high_i32x4_s(),
        Opcode::LowWords => sink.i8x16_shuffle([0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27]),
        Opcode::Store(limb) => sink.v128_store(vector_at(limb)),
    };
}

fn lane_instruction(mut sink: InstructionSink, opcode: Opcode) {
    match opcode {
        Opcode::I32Add => sink.i32_add(),
        Opcode::I32Sub => sink.i32_sub(),
        Opcode::I32Mul => sink.i32_mul(),
        Opcode::I32SignExtend(bits) => {
            sink.i32_const(32 - bits as i32).i32_shl().i32_const(32 - bits as i32).i32_shr_s()
        }
        Opcode::I32ShiftRight(bits) => sink.i32_const(bits as i32).i32_shr_s(),
        Opcode::I64Add => sink.i64_add(),
        Opcode::I64Sub => sink.i64_sub(),
        Opcode::I64ShiftRightUnsigned(bits) => sink.i64_const(bits.into()).i64_shr_u(),
        Opcode::WideningMulLow => sink.i64_mul(),
        Opcode::LowWords => sink.i32_wrap_i64(),
        Opcode::Store(limb) => sink.i32_store(vector_at(limb)),
        _ => unreachable!("only the low halves of integer code run by lane"),
    };
}

fn vector_at(index: usize) -> MemArg {
    MemArg { offset: 16 * index as u64, align: 2, memory_index: 0 }
}
