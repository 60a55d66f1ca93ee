//! Between a library's scalars and the seam's. Every field that an adapter names has the seam's bytes as its `Repr`.

use std::any::TypeId;
use std::marker::PhantomData;

use super::ff::PrimeField;
use super::{Affine, Encoded, Search};
use crate::Error;
use crate::adapters::erased::Transform;
use crate::adapters::ff::formula::{Step, evaluate};
use crate::curve::ScalarOf;
use crate::seam::{Group, Ntt, Scalar};

pub fn write<F: PrimeField>(element: &F) -> Scalar {
    element.to_repr().as_ref().try_into().expect("the field has 32 bytes")
}

pub fn read<F: PrimeField>(bytes: &[u8]) -> F {
    let mut repr = F::Repr::default();
    repr.as_mut().copy_from_slice(bytes);
    F::from_repr(repr).expect("both fields have the same modulus")
}

/// Whether they may be one type. Unlike a `TypeId` this is a constant, which spares compiling the other groups.
pub const fn same_modulus<A: PrimeField, B: PrimeField>() -> bool {
    A::MODULUS.eq_ignore_ascii_case(B::MODULUS)
}

/// What must know the core's field for `F`.
#[allow(clippy::type_complexity)]
pub struct Calls<F> {
    pub transform: Transform,
    pub evaluate: fn(&[Step<Scalar>], &[Scalar], &mut [Scalar]) -> Result<(), Error>,
    field: PhantomData<F>,
}

impl<F: PrimeField> Calls<F> {
    #[inline(always)]
    pub fn find() -> Result<Self, Error> {
        Self::search().ok_or(Error::Unsupported("this adapter has no curve whose scalars are in this field"))
    }
}

impl<F: PrimeField> Search for Calls<F> {
    #[inline(always)]
    fn test<P: Affine + Encoded, G: Group>() -> Option<Self> {
        if const { same_modulus::<F, P::Scalar>() } {
            let calls =
                Self { transform: Ntt::run::<G>, evaluate: evaluate::<ScalarOf<G>>, field: PhantomData };
            return (TypeId::of::<F>() == TypeId::of::<P::Scalar>()).then_some(calls);
        }
        None
    }
}
