//! The side of Miller's loop that is in G2: a walk through multiples of a point, and the lines on the way.

use super::fp12::signed_digits;
use super::tower::{Family, G2Lanes, Pairing, Quadratic, Twist, less_both, sum, tripled};
use crate::curve::{Affine, Group};
use crate::field::{Element, Factor, Field, Lanes, Mask};

/// What a walk from Q adds to its point.
#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    Double,
    /// psi^`images`(Q), or its negative. Psi is the Frobenius map, carried over to the twist.
    Add {
        images: u8,
        negate: bool,
    },
}

/// The steps to [6x + 2] Q + psi(Q) - psi^2(Q) on a BN curve, and to [|x|] Q on a BLS12 curve.
pub fn steps<C: Pairing>() -> Vec<Step> {
    const { assert!(C::X > 0 || !matches!(C::FAMILY, Family::Bn), "the walk's point would have to be negated") };
    let length = if C::FAMILY == Family::Bn { 6 * C::X + 2 } else { C::X };
    let mut steps = Vec::new();
    for digit in signed_digits(length.unsigned_abs()) {
        steps.push(Step::Double);
        if digit != 0 {
            steps.push(Step::Add { images: 0, negate: digit < 0 });
        }
    }
    if C::FAMILY == Family::Bn {
        steps.push(Step::Add { images: 1, negate: false });
        steps.push(Step::Add { images: 2, negate: true });
    }
    steps
}

/// The line `a y - b x + c = 0` on the twist.
#[derive(Clone, Copy)]
pub struct Line<E> {
    pub a: E,
    pub b: E,
    pub c: E,
}

/// Four walks, each at (x / z, y / z). The formulas are those of Costello, Lange and Naehrig. They have no
/// exception within G2. Outside it, an exception makes z zero for good.
pub struct Walk<'a, C: Pairing> {
    start: &'a Affine<G2Lanes<C>>,
    three_b: G2Lanes<C>,
    x: G2Lanes<C>,
    y: G2Lanes<C>,
    z: G2Lanes<C>,
}

impl<'a, C: Pairing> Walk<'a, C> {
    pub fn new(start: &'a Affine<G2Lanes<C>>) -> Self {
        let three_b = tripled(&G2Lanes::<C>::splat(&C::G2::B));
        Self { start, three_b, x: start.x, y: start.y, z: Lanes::splat(&Field::ONE) }
    }

    /// Gives the line through the two points that the step adds.
    pub fn take(&mut self, step: Step) -> Line<G2Lanes<C>> {
        match step {
            Step::Double => self.double(),
            Step::Add { images, negate } => self.add(&self.image(images, negate)),
        }
    }

    #[inline(never)]
    fn double(&mut self) -> Line<G2Lanes<C>> {
        let Self { x, y, z, three_b, .. } = self;
        let (yy, e) = (&y.squared(), &z.squared().times(three_b));
        let (f, two_y) = (&tripled(e), &y.doubled());
        let line = Line { a: two_y.times(z), b: tripled(&x.squared()), c: yy.minus_reduced(e) };
        x.assign_product(&two_y.times(x), &yy.minus(f));
        y.assign_square_minus(&sum(yy, f), &e.doubled().times(&f.doubled()), &Element::ZERO);
        z.assign_product(&yy.doubled(), &line.a.doubled());
        line
    }

    #[inline(never)]
    fn add(&mut self, other: &Affine<G2Lanes<C>>) -> Line<G2Lanes<C>> {
        let Self { x, y, z, .. } = self;
        let (run, rise) = (other.x.times(z).minus_reduced(x), other.y.times(z).minus_reduced(y));
        let square = &run.squared();
        let (cube, g) = (&square.times(&run), &square.times(x));
        let h = &less_both(&rise.squared().times(z), cube, &sum(g, g));
        x.assign_product(&run, h);
        y.assign_product_minus(&rise, &g.minus(h), &cube.times(y));
        *z = cube.times(z);
        Line { c: rise.times(&other.x).minus_reduced(&run.times(&other.y)), a: run, b: rise }
    }

    #[inline(never)]
    fn image(&self, images: u8, negate: bool) -> Affine<G2Lanes<C>> {
        let mut point = if negate { self.start.negated() } else { *self.start };
        for _ in 0..images {
            let factor = if C::TWIST == Twist::Divisive { C::FROBENIUS } else { C::FROBENIUS.inverse() };
            let factor = &G2Lanes::<C>::splat(&factor);
            let square = &factor.squared();
            point.x.assign_product(&point.x.conjugate(), square);
            point.y.assign_product(&point.y.conjugate(), &square.times(factor));
        }
        point
    }

    /// After the last step, the lanes whose start, if it is on the twist, is in G2. Those have come to
    /// -psi^3(Q) on a BN curve, and [x] Q is psi(Q) on a BLS12 curve. No other point does that: the degree of
    /// either relation is prime to the cofactor of G2, on each of the three curves.
    pub fn lanes_in_subgroup(&self) -> Mask {
        let end = if C::FAMILY == Family::Bn { self.image(3, true) } else { self.image(1, C::X < 0) };
        let agree = |affine: &G2Lanes<C>, own| affine.times(&self.z).minus_reduced(own).zero_lanes();
        agree(&end.x, &self.x) & agree(&end.y, &self.y) & !self.z.zero_lanes() | self.start.infinite_lanes()
    }
}
