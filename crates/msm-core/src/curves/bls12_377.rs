//! BLS12-377, the inner curve of Zexe, used by Aleo and Penumbra.

use crate::codec::{Format, Formats};
use crate::curve::{Affine, Curve, EdwardsModel, Endomorphism, Group, Lattice};
use crate::field::{Element, Factor, Fp2};
use crate::pairing::{Family, G2Lanes, Pairing, Twist, tripled};

prime_fields!("bls12-377");

const LATTICE: Lattice = Lattice::new::<Scalar>(0x452217cc900000010a11800000000000, 0x1);

pub struct Spec;

impl Curve for Spec {
    const NAME: &str = NAME;
    type Scalar = Scalar;
    type G1 = G1;
    type G2 = G2;
    const HAS_G2: bool = true;
}

impl Pairing for Spec {
    const FAMILY: Family = Family::Bls12;
    const TWIST: Twist = Twist::Divisive;
    const X: i128 = 0x8508c00000000001;
    const FROBENIUS: Fp2<Base, 5> = Fp2 {
        c0: Base::from_hex(
            "0x9a9975399c019633c1e30682567f915c8a45e0f94ebc8ec681bf34a3aa559db57668e558eb0188e938a9d1104f2031",
        ),
        c1: Base::from_hex("0x0"),
    };

    /// Xi is u.
    #[inline(never)]
    fn times_xi(Fp2 { c0, c1 }: &G2Lanes<Self>) -> G2Lanes<Self> {
        Fp2 { c0: tripled(c1).negated().minus_reduced(&c1.doubled()), c1: *c0 }
    }
}

impl Formats for Spec {
    const FORMATS: &[Format] = &[
        Format::ARKWORKS,
        Format::ARKWORKS_COMPRESSED,
        Format::GNARK,
        Format::GNARK_COMPRESSED,
        Format::EVM_PADDED,
        Format::BIGINT,
    ];
}

pub struct G1;

impl Group for G1 {
    type Curve = Spec;
    type Field = Base;
    const B: Self::Field = Base::from_hex("0x1");
    const GENERATOR: Affine<Self::Field> = Affine {
        x: Base::from_hex(
            "0x8848defe740a67c8fc6225bf87ff5485951e2caa9d41bb188282c8bd37cb5cd5481512ffcd394eeab9b16eb21be9ef",
        ),
        y: Base::from_hex(
            "0x1914a69c5102eff1f674f5d30afeec4bd7fb348ca3e52d96d182ad44fb82305c2fe3d3634a9591afd82de55559c8ea6",
        ),
    };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Base::from_hex(
            "0x9b3af05dd14f6ec619aaf7d34594aabc5ed1347970dec00452217cc900000008508c00000000001",
        ),
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = true;
    const EDWARDS: Option<EdwardsModel<Base>> = Some(EdwardsModel {
        one: Base::from_hex("0x1"),
        s: Base::from_hex(
            "0x32d756062d349e59416ece15ccbf8e86ef0d33183465a42fe2cb65fc1664272e6bb28f0e1c7a7c9c05824ad09adc01",
        ),
        f: Base::from_hex(
            "0x272fd56ac5c6690cec22e65036018380d743e1f6c15c7cab82b31405cf8a307af39509df5027b6450ae9206343e6e4",
        ),
        d: Base::from_hex(
            "0xcb5d5818b4d2796505bb385732fe3a1bbc34cc60d19690bf8b2d97f059909cb9aeca3c3871e9f27016092b426b700b",
        ),
        d_inverse: Base::from_hex(
            "0xe2dcedff103e7161354a88156e4b00fe66a526a0237cfe5f683497c9afb7635d5c9307f78e160e14f2b6d4bd949004",
        ),
    });
}

pub struct G2;

impl Group for G2 {
    type Curve = Spec;
    type Field = Fp2<Base, 5>;
    const B: Self::Field = Fp2 {
        c0: Base::from_hex("0x0"),
        c1: Base::from_hex(
            "0x10222f6db0fd6f343bd03737460c589dc7b4f91cd5fd889129207b63c6bf8000dd39e5c1ccccccd1c9ed9999999999a",
        ),
    };
    const GENERATOR: Affine<Self::Field> = Affine {
        x: Fp2 {
            c0: Base::from_hex(
                "0x18480be71c785fec89630a2a3841d01c565f071203e50317ea501f557db6b9b71889f52bb53540274e3e48f7c005196",
            ),
            c1: Base::from_hex(
                "0xea6040e700403170dc5a51b1b140d5532777ee6651cecbe7223ece0799c9de5cf89984bff76fe6b26bfefa6ea16afe",
            ),
        },
        y: Fp2 {
            c0: Base::from_hex(
                "0x690d665d446f7bd960736bcbb2efb4de03ed7274b49a58e458c282f832d204f2cf88886d8c7c2ef094094409fd4ddf",
            ),
            c1: Base::from_hex(
                "0xf8169fd28355189e549da3151a70aa61ef11ac3d591bf12463b01acee304c24279b83f5e52270bd9a1cdd185eb8f93",
            ),
        },
    };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Fp2 {
            c0: Base::from_hex(
                "0x1ae3a4617c510eabc8756ba8f8c524eb8882a75cc9bc8e359064ee822fb5bffd1e945779fffffffffffffffffffffff",
            ),
            c1: Base::from_hex("0x0"),
        },
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = true;
}
