//! Formulas for y^2 = x^3 + b. Those in XYZZ coordinates are Sutherland's, named as in the
//! Explicit-Formulas Database, with their exceptional cases filled in lane by lane.

use super::{Endomorphism, Group, LanesOf, Projective, ScalarOf};
use crate::field::{
    Element, Factor, Field, LANES, Lanes, Loose, Mask, PrimeField, each_lane, inverses, uint,
};

/// (0, 0), which is on no such curve, stands for infinity.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Affine<E> {
    pub x: E,
    pub y: E,
}

impl<E: Element> Affine<E> {
    pub const INFINITY: Self = Self { x: E::ZERO, y: E::ZERO };

    pub fn infinite_lanes(&self) -> Mask {
        self.x.zero_lanes() & self.y.zero_lanes()
    }

    pub fn negated(&self) -> Self {
        Self { x: self.x, y: self.y.negated() }
    }

    /// x^3 + b.
    pub fn y_squared(x: &E, b: &E) -> E {
        x.squared().times(x).plus(b).reduced()
    }

    pub fn lanes_on_curve(&self, b: &E) -> Mask {
        self.y.squared().minus_reduced(&Self::y_squared(&self.x, b)).zero_lanes()
    }
}

impl<L: Lanes> Affine<L> {
    pub fn from_points(points: &[Affine<L::Field>; LANES]) -> Self {
        Self {
            x: L::from_fields(&each_lane(|lane| points[lane].x)),
            y: L::from_fields(&each_lane(|lane| points[lane].y)),
        }
    }

    pub fn to_points(&self) -> [Affine<L::Field>; LANES] {
        let (x, y) = (self.x.to_fields(), self.y.to_fields());
        each_lane(|lane| Affine { x: x[lane], y: y[lane] })
    }
}

/// 3 x^2: the numerator of the tangent's slope.
pub fn tangent_numerator<E: Element>(x: &E) -> Loose<E> {
    let square = x.squared();
    square.doubled().reduced().plus(&square)
}

/// Extended Jacobian coordinates: (x / zz, y / zzz) with zz^3 = zzz^2, and zz = 0 at infinity.
#[derive(Clone, Copy, Debug)]
pub struct Xyzz<E> {
    pub x: E,
    pub y: E,
    pub zz: E,
    pub zzz: E,
}

impl<E: Element> Xyzz<E> {
    pub const INFINITY: Self = Self { x: E::ZERO, y: E::ZERO, zz: E::ZERO, zzz: E::ZERO };

    pub fn from_affine(point: &Affine<E>, one: &E) -> Self {
        let mut z = *one;
        z.replace_lanes(point.infinite_lanes(), &E::ZERO);
        Self { x: point.x, y: point.y, zz: z, zzz: z }
    }

    /// The affine point, given 1 / zzz, or zero at infinity.
    fn affine_given(&self, zzz_inverse: &E) -> Affine<E> {
        let z_inverse = self.zz.times(zzz_inverse);
        Affine { x: self.x.times(&z_inverse.squared()), y: self.y.times(zzz_inverse) }
    }

    /// madd-2008-s, 8M + 2S. Neither point may be at infinity.
    #[inline(always)]
    pub fn add_finite_affine(&self, other: &Affine<E>) -> Self {
        let scaled = Affine { x: other.x.times(&self.zz), y: other.y.times(&self.zzz) };
        self.add_same_denominators([&self.x, &self.y, &self.zz, &self.zzz], &scaled)
    }

    /// The rest of both additions, once `self` and the other point share the denominators zz and zzz.
    fn add_same_denominators(&self, [u1, s1, zz, zzz]: [&E; 4], other: &Affine<E>) -> Self {
        let (p, r) = (other.x.minus_reduced(u1), other.y.minus_reduced(s1));
        let (pp, rr) = (p.squared(), r.squared());
        let (ppp, q) = (p.times(&pp), u1.times(&pp));
        let x = rr.minus(&ppp).minus_reduced(&q.doubled());
        let y = r.times(&q.minus(&x)).minus_reduced(&s1.times(&ppp));
        // Opposite points give p = 0 and so infinity, rightly. Equal ones need the tangent.
        let mut sum = Self { x, y, zz: zz.times(&pp), zzz: zzz.times(&ppp) };
        let equal = p.zero_lanes() & r.zero_lanes();
        if equal != 0 {
            sum.replace_lanes(equal, &self.double());
        }
        sum
    }

    pub fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        if lanes != 0 {
            self.x.replace_lanes(lanes, &other.x);
            self.y.replace_lanes(lanes, &other.y);
            self.zz.replace_lanes(lanes, &other.zz);
            self.zzz.replace_lanes(lanes, &other.zzz);
        }
    }

    /// The sum of `[scalar] point` over `terms`, by double-and-add.
    pub fn linear_combination(terms: &[(&[u32], Self)]) -> Self {
        let bits = terms.iter().map(|(scalar, _)| uint::bit_length(scalar)).max().unwrap_or(0);
        (0..bits).rev().fold(Self::INFINITY, |sum, bit| {
            let set = terms.iter().filter(|(scalar, _)| uint::bits(scalar, bit, 1) == 1);
            set.fold(sum.double(), |sum, (_, point)| sum.add(point))
        })
    }
}

/// The affine forms of `points`, with one inversion.
pub fn normalize<L: Lanes>(points: &[Xyzz<L>]) -> Vec<Affine<L>> {
    let inverses = inverses(points.iter().map(|point| point.zzz));
    points.iter().zip(&inverses).map(|(point, inverse)| point.affine_given(inverse)).collect()
}

impl<L: Lanes> Xyzz<L> {
    pub fn to_points(&self) -> [Xyzz<L::Field>; LANES] {
        let [x, y, zz, zzz] = [&self.x, &self.y, &self.zz, &self.zzz].map(L::to_fields);
        each_lane(|lane| Xyzz { x: x[lane], y: y[lane], zz: zz[lane], zzz: zzz[lane] })
    }
}

impl<F: Field> Xyzz<F> {
    pub fn to_affine(&self) -> Affine<F> {
        self.affine_given(&self.zzz.inverse())
    }

    #[inline(never)]
    pub fn sum(points: &[Self]) -> Affine<F> {
        points.iter().fold(Self::INFINITY, |sum, point| sum.add(point)).to_affine()
    }
}

impl<E: Element> Projective for Xyzz<E> {
    /// add-2008-s, 12M + 2S.
    #[inline(never)]
    fn add(&self, other: &Self) -> Self {
        let (u1, s1) = (self.x.times(&other.zz), self.y.times(&other.zzz));
        let scaled = Affine { x: other.x.times(&self.zz), y: other.y.times(&self.zzz) };
        let (zz, zzz) = (self.zz.times(&other.zz), self.zzz.times(&other.zzz));
        let mut sum = self.add_same_denominators([&u1, &s1, &zz, &zzz], &scaled);
        sum.replace_lanes(self.zz.zero_lanes(), other);
        sum.replace_lanes(other.zz.zero_lanes(), self);
        sum
    }

    /// dbl-2008-s-1, 6M + 3S. Right for infinity and points of order two as it stands.
    #[inline(never)]
    fn double(&self) -> Self {
        let u = self.y.doubled();
        let v = u.squared();
        let (w, s, m) = (u.times(&v), self.x.times(&v), tangent_numerator(&self.x));
        let x = m.squared().minus_reduced(&s.doubled());
        let y = m.times(&s.minus(&x)).minus_reduced(&w.times(&self.y));
        Self { x, y, zz: v.times(&self.zz), zzz: w.times(&self.zzz) }
    }
}

/// The lanes whose points, which are on the curve, are in the subgroup. The test is exact: the
/// endomorphism `[a] - [b] phi` has degree a^2 + ab + b^2 = r, so the subgroup is its whole kernel.
pub fn lanes_in_subgroup<G: Group>(points: &Affine<LanesOf<G>>) -> Mask {
    let one = LanesOf::<G>::splat(&G::Field::ONE);
    let lift = |points| Xyzz::from_affine(points, &one);
    let Some(Endomorphism { beta, lattice }) = &G::ENDOMORPHISM else {
        return Xyzz::linear_combination(&[(&ScalarOf::<G>::MODULUS, lift(points))]).zz.zero_lanes();
    };
    let negated_image = Affine { x: points.x.times(&LanesOf::<G>::splat(beta)), y: points.y.negated() };
    Xyzz::linear_combination(&[(&lattice.a, lift(points)), (&lattice.b, lift(&negated_image))])
        .zz
        .zero_lanes()
}
