//! BLS12-381, used by Zcash and by Ethereum's KZG commitments.

use crate::codec::{Format, Formats};
use crate::curve::{Affine, Curve, Endomorphism, Group, Lattice};
use crate::field::{Element, Factor, Fp2};
use crate::pairing::{Family, G2Lanes, Pairing, Twist};

prime_fields!("bls12-381");

const LATTICE: Lattice = Lattice::new::<Scalar>(0xac45a4010001a40200000000ffffffff, 0x1);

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
    const TWIST: Twist = Twist::Multiplicative;
    const X: i128 = -0xd201000000010000;
    const FROBENIUS: Fp2<Base, 1> = Fp2 {
        c0: Base::from_hex(
            "0x1904d3bf02bb0667c231beb4202c0d1f0fd603fd3cbd5f4f7b2443d784bab9c4f67ea53d63e7813d8d0775ed92235fb8",
        ),
        c1: Base::from_hex(
            "0xfc3e2b36c4e03288e9e902231f9fb854a14787b6c7b36fec0c8ec971f63c5f282d5ac14d6c7ec22cf78a126ddc4af3",
        ),
    };

    /// Xi is 1 + u.
    #[inline(never)]
    fn times_xi(Fp2 { c0, c1 }: &G2Lanes<Self>) -> G2Lanes<Self> {
        Fp2 { c0: c0.minus_reduced(c1), c1: c0.plus(c1).reduced() }
    }
}

impl Formats for Spec {
    const FORMATS: &[Format] = &[
        Format::ZCASH.written_by(&Format::ARKWORKS),
        Format::ZCASH_COMPRESSED.written_by(&Format::ARKWORKS_COMPRESSED),
        Format::GNARK,
        Format::GNARK_COMPRESSED,
        Format::ZCASH,
        Format::ZCASH_COMPRESSED,
        Format::SNARKJS,
        Format::EVM_PADDED,
        Format::HALO2_BLS12_381,
        Format::BIGINT,
    ];
}

pub struct G1;

impl Group for G1 {
    type Curve = Spec;
    type Field = Base;
    const B: Self::Field = Base::from_hex("0x4");
    const GENERATOR: Affine<Self::Field> = Affine {
        x: Base::from_hex(
            "0x17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb",
        ),
        y: Base::from_hex(
            "0x8b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af600db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1",
        ),
    };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Base::from_hex(
            "0x1a0111ea397fe699ec02408663d4de85aa0d857d89759ad4897d29650fb85f9b409427eb4f49fffd8bfd00000000aaac",
        ),
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = true;
}

pub struct G2;

impl Group for G2 {
    type Curve = Spec;
    type Field = Fp2<Base, 1>;
    const B: Self::Field = Fp2 { c0: Base::from_hex("0x4"), c1: Base::from_hex("0x4") };
    const GENERATOR: Affine<Self::Field> = Affine {
        x: Fp2 {
            c0: Base::from_hex(
                "0x24aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
            ),
            c1: Base::from_hex(
                "0x13e02b6052719f607dacd3a088274f65596bd0d09920b61ab5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e",
            ),
        },
        y: Fp2 {
            c0: Base::from_hex(
                "0xce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a76d429a695160d12c923ac9cc3baca289e193548608b82801",
            ),
            c1: Base::from_hex(
                "0x606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be",
            ),
        },
    };
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = Some(Endomorphism {
        beta: Fp2 {
            c0: Base::from_hex(
                "0x5f19672fdf76ce51ba69c6076a0f77eaddb3a93be6f89688de17d813620a00022e01fffffffefffe",
            ),
            c1: Base::from_hex("0x0"),
        },
        lattice: LATTICE,
    });
    const HAS_COFACTOR: bool = true;
}
