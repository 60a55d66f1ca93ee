//! Groups on curves y^2 = x^3 + b, and their point formulas.

pub mod edwards;
pub mod weierstrass;

pub use edwards::EdwardsModel;
pub use weierstrass::{Affine, Xyzz};

use crate::codec::Format;
use crate::field::{Field, Lanes, PrimeField};
use crate::plan::glv::Lattice;

/// A curve: its name, its scalars, and one or two groups.
pub trait Curve: 'static {
    const NAME: &str;
    type Scalar: PrimeField<Words = [u32; 8]>;
    type G1: Group<Curve = Self>;
    /// `G1` again where `HAS_G2` is false.
    type G2: Group<Curve = Self>;
    const HAS_G2: bool;
    /// The order r is a^2 + ab + b^2 for these two, and `[a] P = [b] phi(P)` on each group.
    const LATTICE: Lattice;
    /// The byte formats of both groups.
    const FORMATS: &[Format];
}

/// The subgroup of order r of a curve y^2 = x^3 + b.
pub trait Group: Sized + Send + Sync + 'static {
    type Curve: Curve;
    type Field: Field;
    const B: Self::Field;
    const GENERATOR: Affine<Self::Field>;
    /// The cube root of one that gives the endomorphism phi(x, y) = (beta x, y).
    const BETA: Self::Field;
    /// Whether the curve has points outside the subgroup.
    const HAS_COFACTOR: bool;
    const EDWARDS: Option<EdwardsModel<Self::Field>> = None;
}

pub type ScalarOf<G> = <<G as Group>::Curve as Curve>::Scalar;
pub type LanesOf<G> = <<G as Group>::Field as Field>::Lanes;
pub type StoredOf<G> = <LanesOf<G> as Lanes>::Stored;

/// Coordinates in which any two points can be added without an inversion.
pub trait Projective: Copy {
    fn add(&self, other: &Self) -> Self;
    fn double(&self) -> Self;

    /// The sum of `2^bit point` over terms whose bits descend.
    fn horner(terms: impl IntoIterator<Item = (Self, u32)>) -> Option<Self> {
        let step = |(sum, high): (Self, u32), (point, low): (Self, u32)| {
            (sum.double_repeatedly(high - low).add(&point), low)
        };
        terms.into_iter().reduce(step).map(|(sum, bit)| sum.double_repeatedly(bit))
    }

    fn double_repeatedly(self, times: u32) -> Self {
        (0..times).fold(self, |point, _| point.double())
    }
}
