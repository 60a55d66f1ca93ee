//! Checks that a ceremony's points are the powers of one tau.

use msm_core::Fault;
use msm_core::curve::{Affine, Group};
use msm_core::curves::bls12_381::{G1, G2, Spec};
use msm_core::field::{Field, LANES, PrimeField};
use msm_core::pairing::{G2Field, miller_loop};
use msm_core::runtime::Buffer;

use crate::field::{domain, hash_to_bls_field, powers};
use crate::points::{Point, decode, g1_lincomb, transform, validate_kzg_g1};
use crate::polynomial::{evaluate, zeros};
use crate::refusal::{Item, Outcome};
use crate::{Bytes48, Bytes96, FIELD_ELEMENTS_PER_BLOB};

const LAGRANGE: &str = "g1Lagrange";
const MONOMIAL: &str = "g1Monomial";
const G2_MONOMIAL: &str = "g2Monomial";

/// The powers of tau in G1. A file from before EIP-7594 has no `monomial` points, which then follow from the others.
pub fn checked_powers(lagrange: &[Bytes48], monomial: &[Bytes48], g2: &[Bytes96]) -> Outcome<Buffer<Point>> {
    let challenge = hash_to_bls_field(&[lagrange.as_flattened(), monomial.as_flattened(), g2.as_flattened()]);
    let roots = domain(FIELD_ELEMENTS_PER_BLOB);
    let g2 = decode::<G2>(g2.len(), &|i| (&g2[i], Item(G2_MONOMIAL, i)))?;
    refuse_identity(&g2, G2_MONOMIAL)?;
    let lagrange = section(lagrange, LAGRANGE)?;
    let monomial = match monomial {
        [] => transform(&lagrange, roots, false)?,
        given => section(given, MONOMIAL)?,
    };
    if monomial[0] != G1::GENERATOR {
        return Err(Item(MONOMIAL, 0).refusal("BAD_FILE", "is not the generator"));
    }

    for (index, (in_g1, in_g2)) in monomial.iter().zip(&*g2).enumerate() {
        let item = Item(G2_MONOMIAL, index);
        match is_multiple(in_g1, &G1::GENERATOR, in_g2) {
            None => return Err(item.bad_point(Fault::NotInSubgroup)),
            Some(false) => return Err(item.refusal("BAD_FILE", "does not match that power in G1")),
            Some(true) => {}
        }
    }

    // A random polynomial stands for all.
    let mut random = zeros(FIELD_ELEMENTS_PER_BLOB)?;
    random.iter_mut().zip(powers(challenge)).for_each(|(out, power)| *out = power.to_integer());
    let last = FIELD_ELEMENTS_PER_BLOB - 1;
    let (lower, higher) = (&monomial[..last], &monomial[1..]);
    let (lower, higher) = (g1_lincomb(lower, &random[..last])?, g1_lincomb(higher, &random[..last])?);
    if is_multiple(&higher, &lower, &g2[1]) != Some(true) {
        return Err(
            Item("setup", 0).refusal("BAD_FILE", "has G1 points that are not the powers of one number")
        );
    }
    if g1_lincomb(&lagrange, &evaluate(&random, roots)?)? != g1_lincomb(&monomial, &random)? {
        return Err(Item("setup", 0).refusal("BAD_FILE", "has Lagrange points that do not match its powers"));
    }
    Ok(monomial)
}

fn section(records: &[Bytes48], name: &'static str) -> Outcome<Buffer<Point>> {
    let points = validate_kzg_g1(records.len(), &|i| (&records[i], Item(name, i)))?;
    refuse_identity(&points, name)?;
    Ok(points)
}

/// Only a tau that everyone knows gives one: zero, or a root of unity.
fn refuse_identity<F: Field>(points: &[Affine<F>], name: &'static str) -> Outcome<()> {
    match points.iter().position(|point| *point == Affine::INFINITY) {
        Some(index) => Err(Item(name, index).refusal("BAD_FILE", "is the identity")),
        None => Ok(()),
    }
}

/// Whether `product` is `point` times the logarithm of `factor`. `None` if that is outside G2.
fn is_multiple(product: &Point, point: &Point, factor: &Affine<G2Field<Spec>>) -> Option<bool> {
    let g1 = Affine::from_points(&[product.negated(), *point, Point::INFINITY, Point::INFINITY]);
    let g2 = Affine::from_points(&[G2::GENERATOR, *factor, Affine::INFINITY, Affine::INFINITY]);
    let (pairings, in_subgroup) = miller_loop::<Spec>(&[g1], &[g2]);
    (in_subgroup.count_ones() as usize == LANES).then(|| pairings.pairs_to_one())
}
