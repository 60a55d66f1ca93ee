//! One element of Fp12, whose operations spread their independent products over the lanes.

use super::tower::{Fp6, G2Field, G2Lanes, Pairing, Quadratic, less_both, sum};
use crate::curve::{Curve, StoredOf};
use crate::field::{Element, Factor, Field, LANES, Lanes, Mask, each_lane};

type Stored<C> = StoredOf<<C as Curve>::G2>;

/// A coefficient for each lane. A spare lane repeats the one before it.
type Places = [u8; LANES];

const CONSTANT: Places = [0; LANES];
const LOW: Places = [0, 1, 2, 2];
const HIGH: Places = [3, 4, 5, 5];
const EVEN: Places = [0, 2, 4, 4];
const ODD: Places = [3, 5, 1, 1];

/// The coefficients of 1 to w^5.
pub struct Fp12<C: Pairing>([Stored<C>; 6]);

impl<C: Pairing> Clone for Fp12<C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C: Pairing> Copy for Fp12<C> {}

#[inline(never)]
fn gather<L: Lanes>(stored: &[L::Stored], places: Places, negate: Mask) -> L {
    L::gather(each_lane(|lane| &stored[usize::from(places[lane])]), negate)
}

#[inline(never)]
fn scatter<L: Lanes>(lanes: &L, stored: &mut [L::Stored], places: Places) {
    lanes.scatter(stored, each_lane(|lane| places[lane].into()));
}

impl<C: Pairing> Fp12<C> {
    pub const ZERO: Self = Self([G2Lanes::<C>::STORED_ZERO; 6]);

    #[inline(always)]
    fn lanes(&self, places: Places) -> G2Lanes<C> {
        gather(&self.0, places, 0)
    }

    pub fn coefficients(&self) -> [G2Field<C>; 6] {
        std::array::from_fn(|i| self.lanes([i as u8; LANES]).to_fields()[0])
    }

    #[inline(never)]
    fn constant(value: &G2Field<C>) -> Self {
        let mut result = Self::ZERO;
        scatter(&G2Lanes::<C>::splat(value), &mut result.0, CONSTANT);
        result
    }

    pub fn one() -> Self {
        Self::constant(&Field::ONE)
    }

    pub fn is_one(&self) -> bool {
        let one = Self::one();
        let agree = |&places| self.lanes(places).minus_reduced(&one.lanes(places)).zero_lanes();
        [LOW, HIGH].iter().all(|places| agree(places) == G2Lanes::<C>::ALL_LANES)
    }

    /// The element as it lies in memory.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: a stored element is an array of numbers, so it has no padding and any bytes are valid.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), size_of::<Self>()) }
    }

    /// The product of the four lanes of `halves[0] + halves[1] w`.
    pub fn product_of_lanes(halves: &[Fp6<C>; 2]) -> Self {
        let mut stored = [G2Lanes::<C>::STORED_ZERO; 6 * LANES];
        for i in 0..6 {
            scatter(&halves[i % 2].0[i / 2], &mut stored[i..], [0, 6, 12, 18]);
        }
        stored.as_chunks().0.iter().fold(Self::one(), |product, lane| product.times(&Self(*lane)))
    }

    /// (a0 + a1 w) (b0 + b1 w) = a0 b0 + a1 b1 v + (a0 b1 + a1 b0) w, with a product of Fp6 in each lane.
    #[inline(never)]
    pub fn times(&self, other: &Self) -> Self {
        let halves = |value: &Self, places| Fp6::<C>::from_fn(|i| gather(&value.0[2 * i..], places, 0));
        let products = halves(self, [0, 1, 0, 1]).times(&halves(other, [0, 1, 1, 0]));
        // Coefficient i of lane j goes to 4 i + j. Last comes the top one times xi, which v brings to the bottom.
        let mut terms = [G2Lanes::<C>::STORED_ZERO; 4 * LANES];
        let wrapped = &C::times_xi(&products.0[2]);
        for (row, lanes) in
            terms.chunks_mut(LANES).zip([&products.0[0], &products.0[1], &products.0[2], wrapped])
        {
            scatter(lanes, row, [0, 1, 2, 3]);
        }
        let mut result = Self::ZERO;
        for &[places, left, right] in
            &[[LOW, [0, 2, 4, 4], [13, 3, 1, 1]], [HIGH, [6, 8, 10, 10], [7, 5, 11, 11]]]
        {
            scatter(
                &sum::<G2Lanes<C>>(&gather(&terms, left, 0), &gather(&terms, right, 0)),
                &mut result.0,
                places,
            );
        }
        result
    }

    /// Squares an element of the cyclotomic subgroup, as Granger and Scott do: three squares of x + y w^3 in
    /// Fp4, here one to a lane.
    #[inline(never)]
    fn square_cyclotomic(&mut self) {
        let (x, y) = (&self.lanes(LOW), &self.lanes(HIGH));
        let mut xy = x.times(y);
        let xi_xy = &C::times_xi(&xy);
        let even = &less_both(&x.plus(y).times(&x.plus(&C::times_xi(y))), &xy, xi_xy);
        xy.replace_lanes(0b1100, xi_xy);
        // Each coefficient becomes three times the square's, less twice the conjugate's.
        for (square, places, negate) in [(even, EVEN, 0), (&sum(&xy, &xy), ODD, G2Lanes::<C>::ALL_LANES)] {
            let excess = gather::<G2Lanes<C>>(&self.0, places, negate).minus_reduced(square);
            scatter(&less_both(square, &excess, &excess), &mut self.0, places);
        }
    }

    /// The p^6-th power, which in the cyclotomic subgroup is the inverse.
    #[inline(never)]
    pub fn conjugate(&self) -> Self {
        let mut result = *self;
        scatter(&gather::<G2Lanes<C>>(&self.0, ODD, G2Lanes::<C>::ALL_LANES), &mut result.0, ODD);
        result
    }

    /// The p^`times`-th power.
    #[inline(never)]
    pub fn frobenius(&self, times: u32) -> Self {
        let (base, mut factors, mut result) = (&G2Lanes::<C>::splat(&C::FROBENIUS), Self::one(), *self);
        for i in 0..5 {
            scatter(
                &gather::<G2Lanes<C>>(&factors.0[i..], CONSTANT, 0).times(base),
                &mut factors.0[i + 1..],
                CONSTANT,
            );
        }
        for _ in 0..times {
            for &places in &[LOW, HIGH] {
                scatter(
                    &result.lanes(places).conjugate().times(&factors.lanes(places)),
                    &mut result.0,
                    places,
                );
            }
        }
        result
    }

    /// The product of the five other conjugates over Fp2, divided by the norm. Zero for zero.
    pub fn inverse(&self) -> Self {
        let conjugate = self.conjugate();
        let in_fp6 = self.times(&conjugate).frobenius(2);
        let others = conjugate.times(&in_fp6).times(&in_fp6.frobenius(2));
        others.times(&Self::constant(&self.times(&others).lanes(CONSTANT).to_fields()[0].inverse()))
    }

    /// For an element of the cyclotomic subgroup, and an exponent other than zero.
    #[inline(never)]
    pub fn power(&self, exponent: i128) -> Self {
        let (mut result, inverse) = (*self, self.conjugate());
        for digit in signed_digits(exponent.unsigned_abs()) {
            result.square_cyclotomic();
            if digit != 0 {
                result = result.times(if digit > 0 { self } else { &inverse });
            }
        }
        if exponent < 0 { result.conjugate() } else { result }
    }
}

/// The non-adjacent form of `n`, from the top, without its leading one: the bits of 3n less those of n.
pub fn signed_digits(n: u128) -> impl Iterator<Item = i8> {
    let triple = 3 * n;
    (1..triple.ilog2()).rev().map(move |bit| (triple >> bit & 1) as i8 - (n >> bit & 1) as i8)
}
