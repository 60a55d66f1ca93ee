//! One file of constants for each curve.

/// Declares `NAME` and the fields `Base` and `Scalar`. `build.rs` reads the same lines to generate the
/// base field's kernels.
macro_rules! prime_fields {
    (curve: $name:literal, base: $base:literal, scalar: $scalar:literal,) => {
        const NAME: &str = $name;
        const BASE_WORDS: usize = ($base.len() - "0x".len()).div_ceil(8);
        pub type Base = $crate::field::Fp<BaseModulus, BASE_WORDS>;
        pub type Scalar = $crate::field::Fp<ScalarModulus, 8>;
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"));

        #[derive(Clone, Copy, PartialEq, Debug)]
        pub struct BaseModulus;

        impl $crate::field::Modulus<BASE_WORDS> for BaseModulus {
            const WORDS: [u32; BASE_WORDS] = $crate::field::uint::from_hex($base);
            type Lanes = BaseLanes;
        }

        #[derive(Clone, Copy, PartialEq, Debug)]
        pub struct ScalarModulus;

        impl $crate::field::Modulus<8> for ScalarModulus {
            const WORDS: [u32; 8] = $crate::field::uint::from_hex($scalar);
            type Lanes = $crate::field::Portable<Scalar>;
        }
    };
}

pub mod bls12_377;
pub mod bls12_381;
pub mod bn254;
pub mod pallas;
pub mod vesta;
