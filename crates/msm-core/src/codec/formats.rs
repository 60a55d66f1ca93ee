//! The byte formats, as data. `docs/formats.md` describes them in words.

use super::{CountPrefix, Flags, Format, Order, Sign};
use crate::scalars::ScalarFormat;

impl Flags {
    const NONE: Self =
        Self { mask: 0, signs: [0, 0], sign: Sign::Larger, infinity: None, zero_is_infinity: true };
    const ARKWORKS: Self =
        Self { mask: 0xc0, signs: [0, 0x80], infinity: Some(0x40), zero_is_infinity: false, ..Self::NONE };
}

impl Format {
    /// What `"bigint"` is turned into on its way to and from wasm.
    pub const BIGINT: Self = Self {
        name: "bigint",
        order: Order::LittleEndian,
        c1_first: false,
        montgomery: false,
        padding: 0,
        compressed: false,
        edwards: false,
        flags: Flags::NONE,
        infinity_has_coordinates: false,
        count_prefix: None,
        scalar_format: None,
    };

    pub const SNARKJS: Self = Self {
        name: "snarkjs",
        montgomery: true,
        scalar_format: Some(ScalarFormat::LittleEndian),
        ..Self::BIGINT
    };
    /// The points of a table file. This is a stored format, and must never change.
    pub const TABLE: Self = Self { name: "table", montgomery: true, ..Self::BIGINT };
    /// The points of a packed proving key, none of which is infinity. This too must never change.
    pub const PACKED: Self = Self {
        name: "packed",
        compressed: true,
        flags: Flags {
            mask: 0x80,
            signs: [0, 0x80],
            sign: Sign::OddMontgomery,
            infinity: None,
            zero_is_infinity: false,
        },
        ..Self::TABLE
    };

    pub const ARKWORKS: Self = Self {
        name: "arkworks",
        flags: Flags::ARKWORKS,
        infinity_has_coordinates: true,
        count_prefix: Some(CountPrefix::U64LittleEndian),
        scalar_format: Some(ScalarFormat::LittleEndian),
        ..Self::BIGINT
    };
    pub const ARKWORKS_COMPRESSED: Self = Self {
        name: "arkworks-compressed",
        compressed: true,
        infinity_has_coordinates: false,
        ..Self::ARKWORKS
    };
    pub const EDWARDS: Self = Self {
        name: "edwards",
        edwards: true,
        flags: Flags { zero_is_infinity: false, ..Flags::NONE },
        ..Self::ARKWORKS
    };

    pub const ZCASH: Self = Self {
        name: "zcash",
        order: Order::BigEndian,
        c1_first: true,
        flags: Flags { mask: 0xe0, signs: [0, 0], ..Flags::ARKWORKS },
        ..Self::BIGINT
    };
    pub const ZCASH_COMPRESSED: Self = Self {
        name: "zcash-compressed",
        compressed: true,
        flags: Flags { signs: [0x80, 0xa0], infinity: Some(0xc0), ..Self::ZCASH.flags },
        ..Self::ZCASH
    };

    pub const GNARK: Self = Self {
        name: "gnark",
        flags: Flags { zero_is_infinity: true, ..Self::ZCASH.flags },
        count_prefix: Some(CountPrefix::U32BigEndian),
        scalar_format: Some(ScalarFormat::BigEndian),
        ..Self::ZCASH
    };
    pub const GNARK_COMPRESSED: Self = Self {
        name: "gnark-compressed",
        compressed: true,
        flags: Self::ZCASH_COMPRESSED.flags,
        ..Self::GNARK
    };
    /// Where the modulus leaves only two spare bits.
    pub const GNARK_COMPRESSED_TWO_BITS: Self =
        Self { flags: Flags { signs: [0x80, 0xc0], ..Flags::ARKWORKS }, ..Self::GNARK_COMPRESSED };

    /// EIP-196 and EIP-197.
    pub const EVM: Self = Self { name: "evm", flags: Flags::NONE, count_prefix: None, ..Self::GNARK };
    /// EIP-2537 and EIP-2539.
    pub const EVM_PADDED: Self = Self { c1_first: false, padding: 16, ..Self::EVM };

    pub const HALO2: Self = Self {
        name: "halo2",
        compressed: true,
        flags: Flags { sign: Sign::Odd, ..Flags::ARKWORKS },
        scalar_format: Some(ScalarFormat::LittleEndian),
        ..Self::BIGINT
    };
    /// halo2curves 0.3.2 to 0.6.1, and halo2curves-axiom, have the two flags swapped.
    pub const HALO2_LEGACY: Self = Self {
        name: "halo2-legacy",
        flags: Flags { signs: [0, 0x40], infinity: Some(0x80), ..Self::HALO2.flags },
        ..Self::HALO2
    };
    pub const HALO2_PASTA: Self =
        Self { flags: Flags { mask: 0x80, signs: [0, 0x80], sign: Sign::Odd, ..Flags::NONE }, ..Self::HALO2 };
    pub const HALO2_BLS12_381: Self =
        Self { c1_first: false, ..Self::ZCASH_COMPRESSED.written_by(&Self::HALO2) };

    /// This layout of a point, under another library's name and with its counts and scalars.
    pub const fn written_by(self, library: &Self) -> Self {
        Self {
            name: library.name,
            count_prefix: library.count_prefix,
            scalar_format: library.scalar_format,
            ..self
        }
    }
}
