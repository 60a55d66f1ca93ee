//! Three ways to multiply in the base field of BLS12-377. Each export raises the same element to the
//! power `count + 1` by `count` multiplications, and gives the low word of the result.

use std::hint::black_box;

use msm_core::curve::{Group, LanesOf};
use msm_core::curves::bls12_377::{Base, G1};
use msm_core::field::{Element, Lanes, PrimeField, uint};

const N: usize = 12;

/// Koç, Acar and Kaliski's CIOS as published, with the two extra words that the no-carry form saves.
#[inline(never)]
fn multiply_with_carries(a: &[u32; N], b: &[u32; N]) -> [u32; N] {
    let (mut t, mut overflow) = ([0; N], 0);
    for &b in b {
        let mut carry = 0;
        for (t, &a) in t.iter_mut().zip(a) {
            carry += u64::from(*t) + u64::from(a) * u64::from(b);
            (*t, carry) = (carry as u32, carry >> 32);
        }
        overflow += carry;
        let m = u64::from(t[0].wrapping_mul(Base::NEGATED_INVERSE));
        carry = (u64::from(t[0]) + m * u64::from(Base::MODULUS[0])) >> 32;
        for j in 1..N {
            carry += u64::from(t[j]) + m * u64::from(Base::MODULUS[j]);
            (t[j - 1], carry) = (carry as u32, carry >> 32);
        }
        overflow += carry;
        (t[N - 1], overflow) = (overflow as u32, overflow >> 32);
    }
    match uint::sub(&t, &Base::MODULUS) {
        (_, true) if overflow == 0 => t,
        (reduced, _) => reduced,
    }
}

fn power<E: Element>(base: &E, count: u32) -> E {
    let (mut power, mut next) = (*base, *base);
    for _ in 0..count / 2 {
        next.assign_product(&power, base);
        power.assign_product(&next, base);
    }
    next.assign_product(&power, base);
    if count % 2 == 1 { next } else { power }
}

/// The textbook multiplication.
#[unsafe(no_mangle)]
pub extern "C" fn plain_cios(count: u32) -> u32 {
    let base = black_box(G1::GENERATOR.x.to_montgomery());
    (0..count).fold(base, |power, _| multiply_with_carries(&power, &base))[0]
}

/// The portable element.
#[unsafe(no_mangle)]
pub extern "C" fn no_carry_cios(count: u32) -> u32 {
    power(&black_box(G1::GENERATOR.x), count).to_montgomery()[0]
}

/// This build's lanes, four elements at once.
#[unsafe(no_mangle)]
pub extern "C" fn lanes(count: u32) -> u32 {
    power(&LanesOf::<G1>::splat(&G1::GENERATOR.x), count).to_fields()[0].to_montgomery()[0]
}
