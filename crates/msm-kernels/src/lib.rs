//! Generates the field kernels of `msm-core` as a wasm object file, at build time.
//!
//! LLVM and wasm-opt both reorder and "simplify" straight-line SIMD code into something much slower,
//! so the kernels bypass the compiler. Each limb carries its worst-case magnitude through the
//! generator, which refuses to emit an operation that could overflow or round.

mod fma;
mod kernels;
mod object;
mod program;
mod radix;
mod rust;
mod schedule;
mod simd;

pub use object::static_library;
pub use program::Unsound;
pub use rust::declarations;

use num_bigint::BigInt;
use program::{Constants, Program};
use radix::Radix;

/// How four field elements are laid out in vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    /// Signed limbs of 29 or 30 bits in `i32x4`.
    Simd,
    /// Signed limbs of 44 or 48 bits in `f64x2`; needs a fused `relaxed_madd`.
    Fma,
}

/// The kernels of one field on one backend.
pub struct KernelSet {
    /// Starts each symbol, such as `bn254_fma`.
    prefix: String,
    backend: Backend,
    radix: Radix,
    constants: Constants,
    kernels: Vec<Program>,
}

impl KernelSet {
    /// Generates and checks the kernels for `modulus`, an odd number written as `0x` and hex digits.
    pub fn generate(field: &str, modulus: &str, backend: Backend) -> Result<Self, Unsound> {
        let modulus = modulus
            .strip_prefix("0x")
            .and_then(|digits| BigInt::parse_bytes(digits.as_bytes(), 16))
            .filter(|modulus| modulus.bit(0))
            .ok_or(Unsound("the modulus is not an odd hexadecimal number"))?;
        let (suffix, widths, generate): (_, _, fn(&Radix) -> _) = match backend {
            Backend::Simd => ("simd", [29, 30], kernels::generate::<simd::Simd>),
            Backend::Fma => ("fma", [44, 48], kernels::generate::<fma::Fma>),
        };
        let radix = Radix::with_fewest_limbs(modulus, widths);
        let (kernels, constants) = generate(&radix)?;
        Ok(Self { prefix: format!("{field}_{suffix}"), backend, radix, constants, kernels })
    }

    fn symbol(&self, kernel: &Program) -> String {
        format!("msm_{}_{}", self.prefix, kernel.name)
    }
}
