//! What arkworks 0.6 names otherwise than 0.4 and 0.5.

use ark_ff::Field;
pub use ark_relations::gr1cs::*;

pub type Matrices<F> = [Matrix<F>];

pub fn a_and_b<F: Field>(matrices: &Matrices<F>) -> [&Matrix<F>; 2] {
    [&matrices[0], &matrices[1]]
}

pub fn enforce<F: Field>(
    system: &ConstraintSystemRef<F>,
    [a, b, c]: [LinearCombination<F>; 3],
) -> Result<()> {
    system.enforce_r1cs_constraint(|| a, || b, || c)
}

macro_rules! weierstrass {
    ($name:ident { $($items:tt)* }) => {
        impl SWCurveConfig for $name {
            type ZeroFlag = bool;
            $($items)*
        }
    };
}
pub(crate) use weierstrass;
