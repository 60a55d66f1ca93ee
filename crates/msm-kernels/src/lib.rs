//! Generates the field kernels of `msm-core` as a wasm object file, at build time.
//!
//! LLVM and wasm-opt both reorder and "simplify" straight-line SIMD code into something much slower,
//! so the kernels bypass the compiler. Each limb carries its worst-case magnitude through the
//! generator, which refuses to emit an operation that could overflow or round.

mod arithmetic;
mod assemble;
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
    /// Signed limbs of 44, 48 or 51 bits in `f64x2`; needs a fused `relaxed_madd`.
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
        let (suffix, widths, spare_bits, generate): (_, &[u32], _, fn(&Radix) -> _) = match backend {
            // With R over 8 p, a product of two loose values comes out tight.
            Backend::Simd => ("simd", &[29, 30], 3, kernels::generate::<simd::Simd>),
            Backend::Fma => ("fma", &[44, 48, 51], 0, kernels::generate::<fma::Fma>),
        };
        // The fewest limbs that are sound, and of those the narrowest, which leave the most room.
        let mut radices: Vec<_> =
            widths.iter().map(|&bits| Radix::new(modulus.clone(), bits, spare_bits)).collect();
        radices.sort_by_key(Radix::len);
        let mut attempts = radices.into_iter().map(|radix| generate(&radix).map(|code| (radix, code)));
        let first = attempts.next().expect("a backend has a width");
        let (radix, (kernels, constants)) =
            first.or_else(|error| attempts.find_map(Result::ok).ok_or(error))?;
        Ok(Self { prefix: format!("{field}_{suffix}"), backend, radix, constants, kernels })
    }

    fn symbol(&self, kernel: &Program) -> String {
        format!("msm_{}_{}", self.prefix, kernel.name)
    }
}
