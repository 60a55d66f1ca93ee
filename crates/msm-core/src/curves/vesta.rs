//! Vesta, of the Pasta cycle, used by halo2 and Mina.

use crate::codec::{Format, Formats};
use crate::curve::{Affine, Curve, Endomorphism, Group, Lattice};

prime_fields!("vesta");

const LATTICE: Lattice =
    Lattice::new::<Scalar>(0x49e69d1640f049157fcae1c700000000, 0x49e69d1640a899538cb1279300000001);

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
        &[Format::ARKWORKS, Format::ARKWORKS_COMPRESSED, Format::HALO2_PASTA, Format::BIGINT];
}

pub struct G1;

impl Group for G1 {
    type Curve = Spec;
    type Field = Base;
    const B: Self::Field = Base::from_hex("0x5");
    const GENERATOR: Affine<Self::Field> = Affine {
        x: Base::from_hex("0x40000000000000000000000000000000224698fc0994a8dd8c46eb2100000000"),
        y: Base::from_hex("0x2"),
    };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Base::from_hex("0x6819a58283e528e511db4d81cf70f5a0fed467d47c033af2aa9d2e050aa0e4f"),
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = false;
}
