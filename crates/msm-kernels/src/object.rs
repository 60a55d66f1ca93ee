//! Kernels as a relocatable wasm object, in an archive that `wasm-ld` can link.
//!
//! A kernel is a leaf function `(result, operands.., constants)` of pointers, so it needs no relocation.
//! Limb i of vector v lies at `16 * (i * vectors + v)`. The result must not overlap an operand.

use std::collections::HashMap;

use wasm_encoder::{
    CodeSection, Function, FunctionSection, ImportSection, InstructionSink, LinkingSection, MemArg,
    MemoryType, Module, SymbolTable, TypeSection, ValType,
};

use crate::KernelSet;
use crate::program::{Opcode, Program, Value};
use crate::schedule::schedule;

/// The bytes of a `.a` file with every kernel of `sets`. The linker drops those that are not called.
pub fn static_library(sets: &[KernelSet]) -> Vec<u8> {
    let object = object_file(sets);
    let mut archive = ar::Builder::new(Vec::new());
    let header = ar::Header::new(b"kernels.o".to_vec(), object.len() as u64);
    archive.append(&header, &object[..]).and_then(|()| archive.into_inner()).expect("writing to memory")
}

fn object_file(sets: &[KernelSet]) -> Vec<u8> {
    let (mut types, mut functions) = (TypeSection::new(), FunctionSection::new());
    let (mut code, mut symbols) = (CodeSection::new(), SymbolTable::new());
    let kernels = sets.iter().flat_map(|set| set.kernels.iter().map(move |kernel| (set, kernel)));
    for (index, (set, kernel)) in (0..).zip(kernels) {
        types.ty().function(vec![ValType::I32; kernel.operands + 2], []);
        functions.function(index);
        code.function(&Assembler::assemble(kernel));
        symbols.function(SymbolTable::WASM_SYM_VISIBILITY_HIDDEN, index, Some(&set.symbol(kernel)));
    }
    let memory =
        MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };
    let mut module = Module::new();
    module
        .section(&types)
        .section(ImportSection::new().import("env", "__linear_memory", memory))
        .section(&functions)
        .section(&code)
        .section(LinkingSection::new().symbol_table(&symbols));
    module.finish()
}

/// A value, and the vector of lanes that it belongs to. Constants serve all vectors as vector 0.
type Instance = (Value, usize);

struct Assembler<'a> {
    program: &'a Program,
    body: Vec<u8>,
    locals: HashMap<Instance, u32>,
    /// Reusing locals keeps the baseline compilers' frames small, and the code repetitive for gzip.
    free_locals: Vec<u32>,
    local_count: u32,
}

impl<'a> Assembler<'a> {
    fn assemble(program: &'a Program) -> Function {
        let steps = schedule(program);
        let mut last_use = vec![0; program.operations.len()];
        for index in steps.iter().cloned().flatten() {
            for argument in &program.operations[index].arguments {
                if let Value::Computed(source) = *argument {
                    last_use[source] = index;
                }
            }
        }
        let mut assembler = Self {
            program,
            body: Vec::new(),
            locals: HashMap::new(),
            free_locals: Vec::new(),
            local_count: 0,
        };
        for (position, step) in steps.iter().enumerate() {
            for vector in 0..program.vectors {
                step.clone().for_each(|index| assembler.operation(index, vector, &last_use));
            }
            let upcoming = steps.get(position + 1).map_or(&[][..], |next| &program.operations[next.clone()]);
            let needed_soon: Vec<_> = upcoming.iter().flat_map(|operation| &operation.arguments).collect();
            assembler
                .release(|(value, _)| !matches!(value, Value::Computed(_)) && !needed_soon.contains(&&value));
        }
        let mut function = Function::new([(assembler.local_count, ValType::V128)]);
        function.raw(assembler.body).instructions().end();
        function
    }

    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.body)
    }

    fn allocate(&mut self, instance: Instance) -> u32 {
        let local = self.free_locals.pop().unwrap_or_else(|| {
            self.local_count += 1;
            self.program.operands as u32 + 1 + self.local_count
        });
        self.locals.insert(instance, local);
        local
    }

    fn release(&mut self, is_dead: impl Fn(Instance) -> bool) {
        self.free_locals
            .extend(self.locals.extract_if(|&instance, _| is_dead(instance)).map(|(_, local)| local));
        self.free_locals.sort_unstable_by(|a, b| b.cmp(a));
    }

    fn push_value(&mut self, value: Value, vector: usize) {
        let instance = (value, if matches!(value, Value::Constant(_)) { 0 } else { vector });
        if let Some(&local) = self.locals.get(&instance) {
            self.sink().local_get(local);
            return;
        }
        let (pointer, index) = match value {
            Value::Input { operand, limb } => (1 + operand, limb * self.program.vectors + vector),
            Value::Constant(index) => (1 + self.program.operands, index),
            Value::Computed(_) => unreachable!("a value is computed before it is used"),
        };
        let local = self.allocate(instance);
        self.sink().local_get(pointer as u32).v128_load(vector_at(index)).local_tee(local);
    }

    fn operation(&mut self, index: usize, vector: usize, last_use: &[usize]) {
        let Program { operations, vectors, .. } = self.program;
        let opcode = operations[index].opcode;
        if let Opcode::Store(_) = opcode {
            self.sink().local_get(0);
        }
        operations[index].arguments.iter().for_each(|&argument| self.push_value(argument, vector));
        self.release(
            |(value, of)| matches!(value, Value::Computed(at) if last_use[at] == index && of == vector),
        );
        let mut sink = self.sink();
        match opcode {
            Opcode::F64Add => sink.f64x2_add(),
            Opcode::F64Sub => sink.f64x2_sub(),
            Opcode::F64MulAdd => sink.f64x2_relaxed_madd(),
            Opcode::I32Add => sink.i32x4_add(),
            Opcode::I32Sub => sink.i32x4_sub(),
            Opcode::I32Mul => sink.i32x4_mul(),
            Opcode::I32ShiftLeft(bits) => sink.i32_const(bits as i32).i32x4_shl(),
            Opcode::I32ShiftRight(bits) => sink.i32_const(bits as i32).i32x4_shr_s(),
            Opcode::I64Add => sink.i64x2_add(),
            Opcode::I64Sub => sink.i64x2_sub(),
            Opcode::I64ShiftRightUnsigned(bits) => sink.i32_const(bits as i32).i64x2_shr_u(),
            Opcode::WideningMulLow => sink.i64x2_extmul_low_i32x4_s(),
            Opcode::WideningMulHigh => sink.i64x2_extmul_high_i32x4_s(),
            Opcode::LowWords => {
                sink.i8x16_shuffle([0, 1, 2, 3, 8, 9, 10, 11, 16, 17, 18, 19, 24, 25, 26, 27])
            }
            Opcode::Store(limb) => {
                sink.v128_store(vector_at(limb * vectors + vector));
                return;
            }
        };
        let local = self.allocate((Value::Computed(index), vector));
        self.sink().local_set(local);
    }
}

fn vector_at(index: usize) -> MemArg {
    MemArg { offset: 16 * index as u64, align: 4, memory_index: 0 }
}
