//! Links the runtime of `msm-circom` into a witness module of circom's, for js/witness/optimize.ts.
//!
//! It runs once for each circuit, so in JavaScript it would spend most of its time warming up. An instance serves
//! one module and frees nothing. What is malformed, or is not as circom writes it, gives `None`.
#![cfg(target_arch = "wasm32")]

mod arena;
mod binary;
mod code;
mod inline;
mod link;
mod module;
mod outline;
mod recognise;
mod runtime;
mod write;

use link::Linking;
use module::Module;

/// Where some bytes are in the memory.
#[repr(C)]
struct Span {
    start: *const u8,
    length: usize,
}

impl Span {
    fn leak(bytes: Vec<u8>) -> &'static Self {
        Box::leak(Box::new(Self { length: bytes.len(), start: bytes.leak().as_mut_ptr() }))
    }
}

#[unsafe(no_mangle)]
extern "C" fn allocate(length: usize) -> &'static Span {
    Span::leak(vec![0; length])
}

#[unsafe(no_mangle)]
extern "C" fn parse(span: &Span) -> Option<&'static Module> {
    // SAFETY: a span's bytes are never freed, and JavaScript fills them before it calls this.
    let bytes = unsafe { std::slice::from_raw_parts(span.start, span.length) };
    Some(Box::leak(Box::new(Module::parse(bytes)?)))
}

/// Which of the runtimes the module needs, or -1.
#[unsafe(no_mangle)]
extern "C" fn runtime_for(host: &Module) -> i32 {
    recognise::runtime_for(host).map_or(-1, |index| index as i32)
}

#[unsafe(no_mangle)]
extern "C" fn start(host: &'static Module, runtime: &'static Module) -> Option<&'static mut Linking> {
    Some(Box::leak(Box::new(Linking::start(host, runtime)?)))
}

/// Does a few milliseconds of work, and tells whether more is left.
#[unsafe(no_mangle)]
extern "C" fn step(linking: &mut Linking) -> bool {
    linking.step()
}

#[unsafe(no_mangle)]
extern "C" fn finish(linking: &mut Linking) -> Option<&'static Span> {
    linking.finish().map(Span::leak)
}
