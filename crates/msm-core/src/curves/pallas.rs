//! Pallas, of the Pasta cycle, used by halo2 and Mina.

use crate::codec::{Format, Formats};
use crate::curve::{Affine, Curve, Endomorphism, Group, Lattice};

prime_fields!("pallas");

const LATTICE: Lattice =
    Lattice::new::<Scalar>(0x49e69d1640f049157fcae1c700000001, 0x49e69d1640a899538cb1279300000000);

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
        x: Base::from_hex("0x40000000000000000000000000000000224698fc094cf91b992d30ed00000000"),
        y: Base::from_hex("0x2"),
    };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Base::from_hex("0x12ccca834acdba712caad5dc57aab1b01d1f8bd237ad31491dad5ebdfdfe4ab9"),
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = false;
}
