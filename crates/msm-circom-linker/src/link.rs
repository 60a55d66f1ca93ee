//! The work on one module. Every function of the host keeps its index.

use crate::code::Function;
use crate::inline::{INLINED, Snippet, inline};
use crate::module::Module;
use crate::outline::Outliner;
use crate::recognise::{RUNTIME_FUNCTIONS, place_of};
use crate::runtime;
use crate::write::write_module;

const STEP_BYTES: usize = 128 << 10;
/// All that inlining adds must be compiled. The innermost templates come first, and so are served first.
const MOST_GROWTH_BYTES: usize = 4 << 20;
/// Engines refuse a function of more than about 7 MB.
const LARGEST_INLINING_BYTES: usize = 256 << 10;

pub struct Linking {
    host: &'static Module,
    runtime: &'static Module,
    functions: Vec<Function>,
    snippets: Vec<Snippet>,
    outliner: Outliner,
    /// The place of the next of the circuit's own functions.
    next: usize,
    growth: usize,
}

impl Linking {
    pub fn start(host: &'static Module, runtime: &'static Module) -> Option<Self> {
        let index = |place: usize| (host.imports.len() + place) as u32;
        let (mut functions, mut snippets) = (Vec::new(), Vec::new());
        for place in 0..host.function_count() {
            functions.push(host.function(place)?);
        }
        let of_one_pointer = functions.get(place_of(b"Fr_toLongNormal")?)?.signature;
        runtime::install(runtime, host, &mut functions)?;
        for name in INLINED.split(|&byte| byte == b' ') {
            let place = place_of(name)?;
            snippets.push(Snippet::new(
                index(place),
                &functions[place],
                host.signature_of(&host.function(place)?)?,
            )?);
        }
        let outliner = Outliner::new(index(place_of(b"Fr_copy")?), of_one_pointer, index(functions.len()));
        Some(Self { host, runtime, functions, snippets, outliner, next: RUNTIME_FUNCTIONS, growth: 0 })
    }

    /// Rewrites some of the circuit's own functions, and tells whether any are left.
    pub fn step(&mut self) -> bool {
        let mut bytes = 0;
        while bytes < STEP_BYTES && self.next < self.host.function_count() {
            bytes += self.functions[self.next].code.len();
            // One that cannot be read works as it is.
            self.rewrite(self.next);
            self.next += 1;
        }
        self.next < self.host.function_count()
    }

    fn rewrite(&mut self, place: usize) -> Option<()> {
        let function = &mut self.functions[place];
        let given = function.code.len();
        function.code = self.outliner.outline(function.code)?;
        let length = function.code.len();
        // A function that was mostly constants works on long values.
        if 2 * length > given && length <= LARGEST_INLINING_BYTES && self.growth < MOST_GROWTH_BYTES {
            inline(function, self.host.signature_of(function)?, &self.snippets)?;
            self.growth += function.code.len().saturating_sub(length);
        }
        Some(())
    }

    pub fn finish(&mut self) -> Option<Vec<u8>> {
        self.functions.append(&mut self.outliner.functions);
        write_module(self.host, self.runtime, &self.functions)
    }
}
