//! Groups on curves y^2 = x^3 + b, and their point formulas.

pub mod edwards;
pub mod glv;
pub mod weierstrass;

pub use edwards::EdwardsModel;
pub use glv::{Endomorphism, Lattice};
pub use weierstrass::{Affine, Xyzz};

use crate::field::{Field, Lanes, PrimeField};

/// A curve: its name, its scalars, and one or two groups.
pub trait Curve: 'static {
    const NAME: &str;
    type Scalar: PrimeField<Words = [u32; 8]>;
    type G1: Group<Curve = Self>;
    /// `G1` again where `HAS_G2` is false.
    type G2: Group<Curve = Self>;
    const HAS_G2: bool;
}

/// The subgroup of order r of a curve y^2 = x^3 + b.
pub trait Group: Sized + Send + Sync + 'static {
    type Curve: Curve;
    type Field: Field;
    const B: Self::Field;
    const GENERATOR: Affine<Self::Field>;
    /// Whether the curve has points outside the subgroup.
    const HAS_COFACTOR: bool;
    /// Without one, scalars are not split, and the subgroup is tested by a multiplication by r.
    const ENDOMORPHISM: Option<Endomorphism<Self::Field>> = None;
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
