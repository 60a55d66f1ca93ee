//! The optimal ate pairing (Vercauteren) of BN and BLS12 curves, on the portable element.
//!
//! It runs once for each proof, so it is written to be short: affine lines, and Fp12 as plain polynomials.

mod fp12;
mod tower;

pub use fp12::Fp12;
pub use tower::{Family, G1Field, G2Field, Pairing};

use crate::curve::Affine;
use crate::curve::weierstrass::tangent_numerator;
use crate::field::{Element, Factor, Field};
use fp12::{conjugate, signed_digits};

pub type Pair<C> = (Affine<G1Field<C>>, Affine<G2Field<C>>);

/// The product of the pairings of `pairs`, whose points must be in their groups.
pub fn product<C: Pairing>(pairs: &[Pair<C>]) -> Fp12<C> {
    final_exponentiation(&miller_loop(pairs))
}

/// One pair's state in Miller's loop: `t` is a multiple of `q`.
struct Walk<'a, C: Pairing> {
    p: &'a Affine<G1Field<C>>,
    q: &'a Affine<G2Field<C>>,
    t: Affine<G2Field<C>>,
}

impl<C: Pairing> Walk<'_, C> {
    /// Adds `other` to `t`, and multiplies `f` by the line through both, at `p`. The multiples that the
    /// loop meets are never opposite.
    #[inline(never)]
    fn step(&mut self, f: &mut Fp12<C>, other: Affine<G2Field<C>>) {
        let t = self.t;
        let (rise, run) = if other == t {
            (tangent_numerator(&t.x), t.y.doubled())
        } else {
            (other.y.minus(&t.y), other.x.minus(&t.x))
        };
        let slope = rise.times(&run.reduced().inverse());
        let intercept = slope.times(&t.x).minus_reduced(&t.y);
        let x = slope.squared().minus_reduced(&t.x.plus(&other.x));
        self.t = Affine { x, y: intercept.minus_reduced(&slope.times(&x)) };

        let lift = |value| G2Field::<C>::from_components([value, Element::ZERO]);
        let powers_of_w = if C::FAMILY == Family::Bn { [0, 1, 3] } else { [3, 2, 0] };
        let mut line = Fp12::ZERO;
        line.0[powers_of_w[0]] = lift(self.p.y);
        line.0[powers_of_w[1]] = slope.times(&lift(self.p.x.negated()));
        line.0[powers_of_w[2]] = intercept;
        *f = line.times(f);
    }
}

fn miller_loop<C: Pairing>(pairs: &[Pair<C>]) -> Fp12<C> {
    let finite = pairs.iter().filter(|(p, q)| p.infinite_lanes() | q.infinite_lanes() == 0);
    let mut walks: Vec<_> = finite.map(|(p, q)| Walk::<C> { p, q, t: *q }).collect();
    let length = if C::FAMILY == Family::Bn { 6 * C::X + 2 } else { C::X };
    let mut f = Fp12::ONE;
    for digit in signed_digits(length.unsigned_abs()) {
        f = f.squared();
        for walk in &mut walks {
            walk.step(&mut f, walk.t);
            if digit != 0 {
                walk.step(&mut f, if digit > 0 { *walk.q } else { walk.q.negated() });
            }
        }
    }
    if C::FAMILY == Family::Bn {
        const { assert!(C::X > 0 || !matches!(C::FAMILY, Family::Bn), "t would have to be negated") };
        let frobenius = |point: &Affine<G2Field<C>>| {
            let square = C::FROBENIUS.squared();
            let cube = square.times(&C::FROBENIUS);
            Affine { x: conjugate(&point.x).times(&square), y: conjugate(&point.y).times(&cube) }
        };
        for walk in &mut walks {
            let image = frobenius(walk.q);
            walk.step(&mut f, image);
            walk.step(&mut f, frobenius(&image).negated());
        }
    }
    if length < 0 { f.conjugate() } else { f }
}

/// Raises `f` to a multiple of (p^12 - 1) / r that r does not divide.
fn final_exponentiation<C: Pairing>(f: &Fp12<C>) -> Fp12<C> {
    let f = f.conjugate().times(&f.inverse());
    let f = f.frobenius(2).times(&f);
    let x = C::X;
    match C::FAMILY {
        // Fuentes-Castañeda, Knapp and Rodríguez-Henríquez, "Faster hashing to G2", section 4.1.
        Family::Bn => {
            let f_2x = f.power(2 * x);
            let f_6xx = f_2x.power(3 * x);
            let a = f_6xx.power(2 * x + 1).times(&f_2x.power(3));
            let b = a.times(&f_2x.conjugate());
            let low = a.times(&f_6xx).times(&f).times(&b.frobenius(1));
            low.times(&a.frobenius(2)).times(&b.times(&f.conjugate()).frobenius(3))
        }
        // Hayashida, Hayasaka and Teruya: (x - 1)^2 (x + p) (x^2 + p^2 - 1) + 3.
        Family::Bls12 => {
            let a = f.power(x - 1).power(x - 1);
            let b = a.power(x).times(&a.frobenius(1));
            b.power(x).power(x).times(&b.frobenius(2)).times(&b.conjugate()).times(&f.power(3))
        }
    }
}
