//! The twisted Edwards model -u^2 + v^2 = 1 + d u^2 v^2 of y^2 = x^3 + 1 (Botrel and El Housni,
//! Lemma 1), with the formulas of Hisil, Wong, Carter and Dawson, "Twisted Edwards curves revisited".
//!
//! Here d is a square, so the formulas are free of exceptions only on points of odd order.

use super::weierstrass::normalize;
use super::{Affine, Projective, Xyzz};
use crate::field::{Element, Factor, Lanes, Loose, Mask, inverses};

/// u = f (x + 1) / y and v = (x + 1 - s) / (x + 1 + s), where s^2 = 3, f^2 = 3 - 2s and d = 7 + 4s.
#[derive(Clone, Copy)]
pub struct EdwardsModel<E> {
    pub one: E,
    pub s: E,
    pub f: E,
    pub d: E,
    pub d_inverse: E,
}

/// A point of the Edwards curve. The identity is (0, 1).
#[derive(Clone, Copy)]
pub struct EdwardsAffine<E> {
    pub u: E,
    pub v: E,
}

/// How a base is stored: (v - u, v + u, 2d u v). Its negative swaps the first two and negates the third.
pub struct Niels<E> {
    pub difference: E,
    pub sum: E,
    pub product: E,
}

/// (u, v) = (x / z, y / z), with t = x y / z.
#[derive(Clone, Copy)]
pub struct Extended<E> {
    pub x: E,
    pub y: E,
    pub t: E,
    pub z: E,
}

impl<L: Lanes> EdwardsModel<L> {
    pub fn splat(model: &EdwardsModel<L::Field>) -> Self {
        let [one, s, f, d, d_inverse] =
            [model.one, model.s, model.f, model.d, model.d_inverse].map(|x| L::splat(&x));
        Self { one, s, f, d, d_inverse }
    }

    /// Maps `points` to this model with one inversion. Infinity becomes the identity, and so do the few
    /// points of even order at which the map is not defined.
    pub fn images(&self, points: &[Affine<L>]) -> Vec<EdwardsAffine<L>> {
        let shifted = |point: &Affine<L>| point.x.plus(&self.one).reduced();
        let inverses = inverses(points.iter().map(|point| point.y.times(&shifted(point).plus(&self.s))));
        let image = |(point, inverse): (&Affine<L>, &L)| {
            let shifted = shifted(point);
            let u = shifted.times(&self.f).times(&shifted.plus(&self.s)).times(inverse);
            let mut v = shifted.minus(&self.s).times(&point.y).times(inverse);
            v.replace_lanes(inverse.zero_lanes(), &self.one);
            EdwardsAffine { u, v }
        };
        points.iter().zip(&inverses).map(image).collect()
    }

    /// Maps `points` back, with one inversion.
    pub fn preimages(&self, points: impl Iterator<Item = Extended<L>>) -> Vec<Affine<L>> {
        normalize(&points.map(|point| self.preimage(&point)).collect::<Vec<_>>())
    }
}

impl<E: Element> EdwardsModel<E> {
    /// The lanes of `point` that satisfy the curve's equation.
    pub fn lanes_on_curve(&self, point: &EdwardsAffine<E>) -> Mask {
        let (uu, vv) = (point.u.squared(), point.v.squared());
        vv.minus(&uu).minus_reduced(&uu.times(&vv).times(&self.d).plus(&self.one)).zero_lanes()
    }

    /// The inverse map: x + 1 = s (1 + v) / (1 - v) and y = f (x + 1) / u.
    pub fn preimage(&self, Extended { x, y, z, .. }: &Extended<E>) -> Xyzz<E> {
        let (above, below) = (z.plus(y).times(&self.s), z.minus_reduced(y));
        let w = below.times(x);
        let zz = w.squared();
        let mut point = Xyzz {
            x: above.minus(&below).times(x).times(&w),
            y: above.times(&self.f).times(z).times(&zz),
            zz,
            zzz: zz.times(&w),
        };
        // (0, -1) also has w = 0, but it is the point (-1, 0) of order two, not the identity.
        let order_two = above.zero_lanes();
        point.x.replace_lanes(order_two, &self.one.negated());
        point.zz.replace_lanes(order_two, &self.one);
        point.zzz.replace_lanes(order_two, &self.one);
        point
    }

    pub fn to_niels(&self, EdwardsAffine { u, v }: &EdwardsAffine<E>) -> Niels<E> {
        Niels {
            difference: v.minus_reduced(u),
            sum: v.plus(u).reduced(),
            product: u.times(v).times(&self.d.doubled()),
        }
    }

    pub fn extend(&self, EdwardsAffine { u, v }: &EdwardsAffine<E>) -> Extended<E> {
        Extended { x: *u, y: *v, t: u.times(v), z: self.one }
    }

    /// 1M: the point with z = 2.
    pub fn extend_niels(&self, Niels { difference, sum, product }: &Niels<E>) -> Extended<E> {
        Extended {
            x: sum.minus_reduced(difference),
            y: sum.plus(difference).reduced(),
            t: product.times(&self.d_inverse),
            z: self.one.doubled().reduced(),
        }
    }

    /// The unified addition of section 3.1, 9M.
    pub fn add(&self, p: &Extended<E>, q: &Extended<E>) -> Extended<E> {
        let a = p.y.minus(&p.x).times(&q.y.minus(&q.x));
        let b = p.y.plus(&p.x).times(&q.y.plus(&q.x));
        let c = p.t.times(&q.t).times(&self.d.doubled());
        Extended::finish_addition(&a, &b, &c, &p.z.times(&q.z.doubled()))
    }
}

impl<E: Element> Extended<E> {
    /// The mixed addition, 7M.
    #[inline(always)]
    pub fn add_niels(&self, other: &Niels<E>) -> Self {
        let a = self.y.minus(&self.x).times(&other.difference);
        let b = self.y.plus(&self.x).times(&other.sum);
        Self::finish_addition(&a, &b, &self.t.times(&other.product), &self.z.doubled().reduced())
    }

    /// The dedicated doubling of section 3.3, 4M + 4S.
    pub fn double(&self) -> Self {
        let (xx, yy) = (self.x.squared(), self.y.squared());
        let (g, h) = (yy.minus_reduced(&xx), xx.plus(&yy).reduced());
        let e = self.x.plus(&self.y).squared().minus(&h);
        let f = self.z.squared().doubled().reduced().minus(&g);
        Self::from_completed(&e, &f, &g, &h)
    }

    #[inline(always)]
    fn finish_addition(a: &E, b: &E, c: &E, d: &E) -> Self {
        Self::from_completed(&b.minus(a), &d.minus(c), &d.plus(c), &b.plus(a))
    }

    /// The point (e / g, h / f).
    #[inline(always)]
    fn from_completed(e: &Loose<E>, f: &Loose<E>, g: &impl Factor<Of = E>, h: &impl Factor<Of = E>) -> Self {
        Self { x: e.times(f), y: g.times(h), t: e.times(h), z: f.times(g) }
    }
}

/// A point with its model, which the addition needs for d.
impl<E: Element> Projective for (Extended<E>, &EdwardsModel<E>) {
    fn add(&self, other: &Self) -> Self {
        (self.1.add(&self.0, &other.0), self.1)
    }

    fn double(&self) -> Self {
        (self.0.double(), self.1)
    }
}
