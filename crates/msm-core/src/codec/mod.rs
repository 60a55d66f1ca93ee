//! Points to and from bytes. Every format is one description, read by one codec.

mod decoder;
mod formats;
mod record;
mod suggest;

pub use decoder::{Decoded, Decoder};
pub use suggest::suggest_formats;

use crate::curve::{Affine, Curve, EdwardsModel, Group, LanesOf};
use crate::field::{Field, PrimeField};
use crate::scalars::ScalarFormat;

#[derive(Clone, Copy)]
pub struct Format {
    pub name: &'static str,
    order: Order,
    /// The order of the two components of an Fp2 element.
    c1_first: bool,
    /// Whether elements are multiplied by 2^(8 * their bytes).
    montgomery: bool,
    /// Zero bytes in front of each element.
    padding: usize,
    compressed: bool,
    /// Whether the coordinates are those of the Edwards model.
    edwards: bool,
    flags: Flags,
    /// Whether any coordinates may stand beside the infinity flag. snarkVM writes (0, 1) there.
    /// Never in a compressed format, where another library's sign flag would pass for infinity.
    infinity_has_coordinates: bool,
    /// What the format's library writes in front of a vector.
    pub count_prefix: Option<CountPrefix>,
    /// How that library writes scalars, if it has one way.
    pub scalar_format: Option<ScalarFormat>,
}

#[derive(Clone, Copy, PartialEq)]
enum Order {
    LittleEndian,
    BigEndian,
}

/// The top bits of a record: of its last byte if it is little-endian, or else of its first.
#[derive(Clone, Copy)]
struct Flags {
    mask: u8,
    /// The bits of a finite point whose y lacks, and has, the sign.
    signs: [u8; 2],
    sign: Sign,
    infinity: Option<u8>,
    zero_is_infinity: bool,
}

/// What tells y from -y.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    /// y > p - y; in Fp2, c1 decides unless it is zero.
    Larger,
    /// y is odd; in Fp2, c0 is.
    Odd,
    /// The Montgomery form of y is odd; in Fp2, c0 decides unless it is zero.
    OddMontgomery,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CountPrefix {
    U64LittleEndian,
    U32BigEndian,
}

impl CountPrefix {
    pub const NAMES: [(&str, Self); 2] = [("u64le", Self::U64LittleEndian), ("u32be", Self::U32BigEndian)];

    fn size(self) -> usize {
        if self == Self::U64LittleEndian { 8 } else { 4 }
    }
}

/// The byte formats that libraries have for the groups of a curve.
pub trait Formats: Curve {
    const FORMATS: &[Format];
}

/// The formats that `G` has.
pub fn formats_of<G: Group<Curve: Formats>>() -> impl Iterator<Item = &'static Format> {
    G::Curve::FORMATS.iter().chain(G::EDWARDS.map(|_| &Format::EDWARDS))
}

impl Format {
    /// Bytes of one point. Flags that do not fit above the modulus get a byte of their own.
    pub fn size<F: Field>(&self) -> usize {
        let spare_bits = 8 * F::Prime::BYTES as u32 - F::Prime::BITS;
        let elements = F::DEGREE * if self.compressed { 1 } else { 2 };
        elements * (self.padding + F::Prime::BYTES) + usize::from(self.flags.mask.count_ones() > spare_bits)
    }

    /// Writes a point to each of `records`, which are zeroed.
    pub fn encode<'a, G: Group>(
        &self,
        points: &[Affine<LanesOf<G>>],
        records: impl Iterator<Item = &'a mut [u8]>,
    ) {
        let images: Vec<_>;
        let points = match &G::EDWARDS {
            Some(model) if self.edwards => {
                let as_pair =
                    |image: crate::curve::edwards::EdwardsAffine<_>| Affine { x: image.u, y: image.v };
                images = EdwardsModel::splat(model).images(points).into_iter().map(as_pair).collect();
                &images
            }
            _ => points,
        };
        records
            .zip(points.iter().flat_map(Affine::to_points))
            .for_each(|(record, point)| self.write(&point, record));
    }

    pub fn encode_one<G: Group>(&self, point: &Affine<G::Field>) -> Vec<u8> {
        let mut record = vec![0; self.size::<G::Field>()];
        self.encode::<G>(&[Affine::from_points(&[*point; _])], std::iter::once(&mut record[..]));
        record
    }
}
