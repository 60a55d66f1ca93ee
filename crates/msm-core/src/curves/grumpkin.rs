//! Grumpkin, which forms a cycle with BN254, used by folding schemes and Aztec.

use crate::codec::{Format, Formats};
use crate::curve::{Affine, Curve, Endomorphism, Group, Lattice};

prime_fields!("grumpkin");

const LATTICE: Lattice = Lattice::new::<Scalar>(0x6f4d8248eeb859fc8211bbeb7d4f1129, 0x89d3256894d213e2);

pub struct Spec;

impl Curve for Spec {
    const NAME: &str = NAME;
    type Scalar = Scalar;
    type G1 = G1;
    type G2 = G1;
    const HAS_G2: bool = false;
}

impl Formats for Spec {
    const FORMATS: &[Format] =
        &[Format::ARKWORKS, Format::ARKWORKS_COMPRESSED, Format::HALO2, Format::HALO2_LEGACY, Format::BIGINT];
}

pub struct G1;

impl Group for G1 {
    type Curve = Spec;
    type Field = Base;
    /// -17.
    const B: Self::Field =
        Base::from_hex("0x30644e72e131a029b85045b68181585d2833e84879b9709143e1f593effffff0");
    const GENERATOR: Affine<Self::Field> = Affine {
        x: Base::from_hex("0x1"),
        y: Base::from_hex("0x2cf135e7506a45d632d270d45f1181294833fc48d823f272c"),
    };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Base::from_hex("0x30644e72e131a029048b6e193fd84104cc37a73fec2bc5e9b8ca0b2d36636f23"),
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = false;
}
