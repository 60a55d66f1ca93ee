//! One file of constants for each curve.

/// Declares `NAME` and the fields `Base` and `Scalar`, which `build.rs` writes from `manifest.json`.
macro_rules! prime_fields {
    ($curve:literal) => {
        const NAME: &str = $curve;
        include!(concat!(env!("OUT_DIR"), "/", $curve, ".rs"));
    };
}

/// Declares one prime field. `build.rs` writes the calls.
macro_rules! prime_field {
    ($field:ident, $modulus:ident = $digits:literal, words: $words:literal, lanes: $lanes:ty) => {
        pub type $field = $crate::field::Fp<$modulus, $words>;

        #[derive(Clone, Copy, PartialEq, Debug)]
        pub struct $modulus;

        impl $crate::field::Modulus<$words> for $modulus {
            const WORDS: [u32; $words] = $crate::field::uint::from_hex($digits);
            type Lanes = $lanes;
        }
    };
}

pub mod bls12_377;
pub mod bls12_381;
pub mod bn254;
pub mod grumpkin;
pub mod pallas;
pub mod vesta;
