//! Miller's loop, with a pair in each lane. All the pairs of a lane share one value, and so its squarings.

use super::MillerProduct;
use super::fp12::Fp12;
use super::lines::{Line, Step, Walk, steps};
use super::tower::{Fp6, G1Field, G1Lanes, G2Field, G2Lanes, Pairing, Quadratic, Twist, sum};
use crate::Error;
use crate::curve::Affine;
use crate::field::{Element, Factor, Field, LANES, Lanes, Mask};
use crate::runtime::{Buffer, Memory};

/// The product of the Miller functions of `g1` and `g2`, lane by lane, and the lanes in which every point of `g2`
/// is in G2, given that it is on the twist. Outside the groups the product means nothing.
#[inline(never)]
pub fn miller_loop<C: Pairing>(
    g1: &[Affine<G1Lanes<C>>],
    g2: &[Affine<G2Lanes<C>>],
) -> (MillerProduct<C>, Mask) {
    let mut walks: Vec<_> = g2.iter().map(Walk::<C>::new).collect();
    let mut value = Value::one();
    for step in steps::<C>() {
        value.begin(step);
        for ((walk, p), q) in walks.iter_mut().zip(g1).zip(g2) {
            value.multiply(&walk.take(step), p, q.infinite_lanes());
        }
    }
    (
        value.finish(),
        walks.iter().fold(G2Lanes::<C>::ALL_LANES, |lanes, walk| lanes & walk.lanes_in_subgroup()),
    )
}

/// Four fixed points of G2, as their lines. A point that is not needed is the identity.
pub struct Prepared<C: Pairing> {
    lines: Buffer<Line<G2Lanes<C>>>,
    infinite: Mask,
}

impl<C: Pairing> Prepared<C> {
    pub fn new(memory: &Memory, points: &[Affine<G2Field<C>>; LANES]) -> Result<Self, Error> {
        let (points, steps, zero) = (Affine::from_points(points), steps::<C>(), Element::ZERO);
        let mut lines = memory.reserve(steps.len())?.filled(Line { a: zero, b: zero, c: zero });
        let mut walk = Walk::<C>::new(&points);
        lines.iter_mut().zip(steps).for_each(|(line, step)| *line = walk.take(step));
        Ok(Self { lines, infinite: points.infinite_lanes() })
    }

    /// Pairs each of `points` with the fixed point in its place.
    pub fn miller_product(&self, points: &[Affine<G1Field<C>>; LANES]) -> MillerProduct<C> {
        let (points, mut value) = (Affine::from_points(points), Value::one());
        for (line, step) in self.lines.iter().zip(steps::<C>()) {
            value.begin(step);
            value.multiply(line, &points, self.infinite);
        }
        value.finish()
    }
}

/// An element f0 + f1 w of Fp12 in each lane.
struct Value<C: Pairing> {
    halves: [Fp6<C>; 2],
    one: G2Lanes<C>,
}

impl<C: Pairing> Value<C> {
    fn one() -> Self {
        let mut value = Self { halves: [Fp6::ZERO, Fp6::ZERO], one: Lanes::splat(&Field::ONE) };
        value.halves[0].0[0] = value.one;
        value
    }

    /// A doubling squares the value, in two products of Fp6.
    #[inline(never)]
    fn begin(&mut self, step: Step) {
        if step == Step::Double {
            let [f0, f1] = &mut self.halves;
            let (product, mixed) = (&f0.times(f1), &f0.plus(f1).times(&f0.plus_shifted(f1)));
            *f0 = mixed.less_both(product, &Fp6::ZERO.plus_shifted(product));
            *f1 = product.plus(product);
        }
    }

    /// Multiplies by the line's value at `p`, in thirteen products. Lanes in which `p` is the identity, and those
    /// in `skipped`, get a factor that the final exponentiation removes.
    #[inline(never)]
    fn multiply(&mut self, line: &Line<G2Lanes<C>>, p: &Affine<G1Lanes<C>>, skipped: Mask) {
        let (mut a, mut b) = (line.a.scaled(&p.y), line.b.scaled(&p.x.negated()));
        let (mut c, skipped) = (line.c, skipped | p.infinite_lanes());
        if skipped != 0 {
            a.replace_lanes(skipped, &self.one);
            b.replace_lanes(skipped, &Element::ZERO);
            c.replace_lanes(skipped, &Element::ZERO);
        }
        let ([f0, f1], a, b, c) = (&mut self.halves, &a, &b, &c);
        let (low, high, mixed) = &match C::TWIST {
            // a + (b + c v) w
            Twist::Divisive => {
                let low = Fp6::from_fn(|i| f0.0[i].times(a));
                (low, f1.times_linear(b, c), f0.plus(f1).times_linear(&sum(a, b), c))
            }
            // (c + b v) + a v w
            Twist::Multiplicative => {
                let high = Fp6([C::times_xi(&f1.0[2].times(a)), f1.0[0].times(a), f1.0[1].times(a)]);
                (f0.times_linear(c, b), high, f0.plus(f1).times_linear(c, &sum(a, b)))
            }
        };
        *f0 = low.plus_shifted(high);
        *f1 = mixed.less_both(low, high);
    }

    fn finish(&self) -> MillerProduct<C> {
        let product = Fp12::product_of_lanes(&self.halves);
        MillerProduct(if C::X < 0 { product.conjugate() } else { product })
    }
}
