//! What arkworks 0.4 and 0.5 name otherwise than 0.6.

use ark_ff::Field;
pub use ark_relations::r1cs::*;

pub type Matrices<F> = ConstraintMatrices<F>;

pub fn a_and_b<F: Field>(matrices: &Matrices<F>) -> [&Matrix<F>; 2] {
    [&matrices.a, &matrices.b]
}

pub fn enforce<F: Field>(
    system: &ConstraintSystemRef<F>,
    [a, b, c]: [LinearCombination<F>; 3],
) -> Result<()> {
    system.enforce_constraint(a, b, c)
}

macro_rules! weierstrass {
    ($name:ident { $($items:tt)* }) => {
        impl SWCurveConfig for $name {
            $($items)*
        }
    };
}
pub(crate) use weierstrass;
