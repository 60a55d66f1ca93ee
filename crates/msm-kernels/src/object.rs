//! Kernels as a relocatable wasm object, in an archive that `wasm-ld` can link.
//!
//! A kernel is a leaf function `(result, operands.., constants)` of pointers, so it needs no relocation.
//! Limb i of vector v lies at `16 * (i * vectors + v)`. The result must not overlap an operand.

use wasm_encoder::{
    CodeSection, FunctionSection, ImportSection, LinkingSection, MemoryType, Module, SymbolTable,
    TypeSection, ValType,
};

use crate::KernelSet;
use crate::assemble::assemble;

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
        code.function(&assemble(kernel));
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
