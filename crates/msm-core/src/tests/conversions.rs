//! Between arkworks' field elements and points, and the core's.

use ark_ec::AffineRepr;
use ark_ec::short_weierstrass::{Affine as ArkAffine, SWCurveConfig};
use ark_ff::{Field as ArkField, PrimeField as ArkPrimeField};

use crate::codec::Formats;
use crate::curve::{Affine, Group};
use crate::curves::{bls12_377, bls12_381, bn254, grumpkin, pallas, vesta};
use crate::field::{Element, Field, PrimeField};

/// An arkworks configuration, with the core's group that it describes.
pub trait Supported: SWCurveConfig {
    type Group: Group<Curve: Formats>;
}

macro_rules! support {
    ($($config:ty => $group:ty,)*) => {$(
        impl Supported for $config {
            type Group = $group;
        }
    )*};
}

support! {
    ark_bls12_377::g1::Config => bls12_377::G1,
    ark_bls12_377::g2::Config => bls12_377::G2,
    ark_bls12_381::g1::Config => bls12_381::G1,
    ark_bls12_381::g2::Config => bls12_381::G2,
    ark_bn254::g1::Config => bn254::G1,
    ark_bn254::g2::Config => bn254::G2,
    ark_grumpkin::GrumpkinConfig => grumpkin::G1,
    ark_pallas::PallasConfig => pallas::G1,
    ark_vesta::VestaConfig => vesta::G1,
}

pub fn from_arkworks<A: ArkField, F: Field>(value: &A) -> F {
    let mut components = [F::Prime::ZERO; 2];
    for (component, theirs) in components.iter_mut().zip(value.to_base_prime_field_elements()) {
        let (mut words, limbs) = (F::Prime::MODULUS, theirs.into_bigint());
        for (index, word) in words.as_mut().iter_mut().enumerate() {
            *word = (limbs.as_ref()[index / 2] >> (32 * (index % 2))) as u32;
        }
        *component = F::Prime::from_integer(words).expect("both fields have the same modulus");
    }
    F::from_components(components)
}

pub fn to_arkworks<A: ArkField, F: Field>(value: &F) -> A {
    let component = |component: &F::Prime| {
        let bytes: Vec<_> =
            component.to_integer().as_ref().iter().flat_map(|word| word.to_le_bytes()).collect();
        A::BasePrimeField::from_le_bytes_mod_order(&bytes)
    };
    A::from_base_prime_field_elems(value.components()[..F::DEGREE].iter().map(component))
        .expect("the degrees agree")
}

pub fn point_from_arkworks<P: Supported>(point: &ArkAffine<P>) -> Affine<<P::Group as Group>::Field> {
    point.xy().map_or(Affine::INFINITY, |(x, y)| Affine { x: from_arkworks(&x), y: from_arkworks(&y) })
}

pub fn point_to_arkworks<P: Supported>(point: &Affine<<P::Group as Group>::Field>) -> ArkAffine<P> {
    match point.infinite_lanes() {
        0 => ArkAffine::new_unchecked(to_arkworks(&point.x), to_arkworks(&point.y)),
        _ => ArkAffine::identity(),
    }
}
