//! BN254, also called alt_bn128: the curve of circom and of Ethereum's first precompiles.

use crate::codec::{Format, Formats};
use crate::curve::{Affine, Curve, Endomorphism, Group, Lattice};
use crate::field::{Element, Factor, Fp2};
use crate::pairing::{Family, G2Lanes, Pairing, Twist, tripled};

prime_fields!("bn254");

const LATTICE: Lattice = Lattice::new::<Scalar>(0x6f4d8248eeb859fc8211bbeb7d4f1128, 0x89d3256894d213e3);

pub struct Spec;

impl Curve for Spec {
    const NAME: &str = NAME;
    type Scalar = Scalar;
    type G1 = G1;
    type G2 = G2;
    const HAS_G2: bool = true;
}

impl Pairing for Spec {
    const FAMILY: Family = Family::Bn;
    const TWIST: Twist = Twist::Divisive;
    const X: i128 = 0x44e992b44a6909f1;
    const FROBENIUS: Fp2<Base, 1> = Fp2 {
        c0: Base::from_hex("0x1284b71c2865a7dfe8b99fdd76e68b605c521e08292f2176d60b35dadcc9e470"),
        c1: Base::from_hex("0x246996f3b4fae7e6a6327cfe12150b8e747992778eeec7e5ca5cf05f80f362ac"),
    };

    /// Xi is 9 + u.
    #[inline(never)]
    fn times_xi(Fp2 { c0, c1 }: &G2Lanes<Self>) -> G2Lanes<Self> {
        let (t0, t1) = (&tripled(c0), &tripled(c1));
        Fp2 {
            c0: t0.doubled().minus_reduced(&c1.minus(t0)),
            c1: t1.doubled().minus_reduced(&c0.negated().minus(t1)),
        }
    }
}

impl Formats for Spec {
    const FORMATS: &[Format] = &[
        Format::ARKWORKS,
        Format::ARKWORKS_COMPRESSED,
        Format::EVM.written_by(&Format::GNARK),
        Format::GNARK_COMPRESSED_TWO_BITS,
        Format::SNARKJS,
        Format::EVM,
        Format::HALO2,
        Format::HALO2_LEGACY,
        Format::BIGINT,
    ];
}

pub struct G1;

impl Group for G1 {
    type Curve = Spec;
    type Field = Base;
    const B: Self::Field = Base::from_hex("0x3");
    const GENERATOR: Affine<Self::Field> = Affine { x: Base::from_hex("0x1"), y: Base::from_hex("0x2") };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Base::from_hex("0x30644e72e131a0295e6dd9e7e0acccb0c28f069fbb966e3de4bd44e5607cfd48"),
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = false;
}

pub struct G2;

impl Group for G2 {
    type Curve = Spec;
    type Field = Fp2<Base, 1>;
    const B: Self::Field = Fp2 {
        c0: Base::from_hex("0x2b149d40ceb8aaae81be18991be06ac3b5b4c5e559dbefa33267e6dc24a138e5"),
        c1: Base::from_hex("0x9713b03af0fed4cd2cafadeed8fdf4a74fa084e52d1852e4a2bd0685c315d2"),
    };
    const GENERATOR: Affine<Self::Field> = Affine {
        x: Fp2 {
            c0: Base::from_hex("0x1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed"),
            c1: Base::from_hex("0x198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"),
        },
        y: Fp2 {
            c0: Base::from_hex("0x12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa"),
            c1: Base::from_hex("0x90689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"),
        },
    };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Fp2 {
            c0: Base::from_hex("0x59e26bcea0d48bacd4f263f1acdb5c4f5763473177fffffe"),
            c1: Base::from_hex("0x0"),
        },
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = true;
}
