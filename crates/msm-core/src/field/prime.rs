//! The prime field's single element: Montgomery form on 32-bit words, with R = 2^(32 N).

use std::fmt::Debug;
use std::marker::PhantomData;

use super::no_carry::NoCarry;
use super::{Element, Factor, Field, LANES, Lanes, Mask, Output, SquareRoots, Unchecked, divsteps, uint};

pub trait Modulus<const N: usize>: Copy + PartialEq + Debug + Send + Sync + 'static {
    const WORDS: [u32; N];
    type Lanes: Lanes<Field = Fp<Self, N>>;
}

/// What codecs and scalars need of a prime field, without naming its size.
pub trait PrimeField: Field<Prime = Self> {
    type Words: AsRef<[u32]> + AsMut<[u32]> + Copy + Send + Sync;
    const MODULUS: Self::Words;
    const BITS: u32;
    const BYTES: usize;

    /// The element whose Montgomery form is `words`, if that is below the modulus.
    fn from_montgomery(words: Self::Words) -> Option<Self>;
    fn to_montgomery(&self) -> Self::Words;
    /// The element `words`, if that is below the modulus.
    fn from_integer(words: Self::Words) -> Option<Self>;
    fn to_integer(&self) -> Self::Words;
    /// The element whose Montgomery form is the value of `limbs`, which is between -p and p.
    fn from_signed_limbs(limbs: &[i64], limb_bits: u32) -> Self;
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Fp<M, const N: usize>([u32; N], PhantomData<M>);

impl<M: Modulus<N>, const N: usize> Fp<M, N> {
    const P: [u32; N] = M::WORDS;
    /// -1/p mod 2^32.
    #[allow(clippy::unnecessary_cast, reason = "a limb may be wider")]
    pub const NEGATED_INVERSE: u32 = NoCarry::<M, N>::NEGATED_INVERSE as u32;
    const R_SQUARED: Self = Self::new(uint::divide_shifted(1, 64 * N as u32, &Self::P).1);

    const fn new(words: [u32; N]) -> Self {
        Self(words, PhantomData)
    }

    /// A constant, from `0x` and hex digits.
    pub const fn from_hex(text: &str) -> Self {
        let words = uint::from_hex(text);
        assert!(uint::sub(&words, &Self::P).1, "a constant is below the modulus");
        Self::new(NoCarry::<M, N>::multiply_constants(&words, &Self::R_SQUARED.0))
    }
}

// SAFETY: every operation writes its whole output.
unsafe impl<M: Modulus<N>, const N: usize> Unchecked for Fp<M, N> {
    const MUL_NANOS: f32 = NoCarry::<M, N>::MUL_NANOS;

    #[inline(never)]
    fn add(out: Output<Self>, a: &Self, b: &Self) {
        out.write(Self::new(NoCarry::<M, N>::add(&a.0, &b.0)));
    }

    #[inline(never)]
    fn sub(out: Output<Self>, a: &Self, b: &Self) {
        out.write(Self::new(NoCarry::<M, N>::sub(&a.0, &b.0)));
    }

    fn neg(out: Output<Self>, a: &Self) {
        Self::sub(out, &Self::ZERO, a);
    }

    #[inline(never)]
    fn mul(out: Output<Self>, a: &Self, b: &Self) {
        out.write(Self::new(NoCarry::<M, N>::multiply(&a.0, &b.0)));
    }

    #[inline(never)]
    fn square(out: Output<Self>, a: &Self) {
        if !NoCarry::<M, N>::HAS_TWO_SPARE_BITS {
            return Self::mul(out, a, a);
        }
        out.write(Self::new(NoCarry::<M, N>::square(&a.0)));
    }

    /// One function, where a call costs as much as a subtraction and a copy of the product is short.
    #[cfg(feature = "wide")]
    #[inline(never)]
    fn mul_sub(out: Output<Self>, a: &Self, b: &Self, c: &Self) {
        out.write(Self::new(NoCarry::<M, N>::sub(&NoCarry::<M, N>::multiply(&a.0, &b.0), &c.0)));
    }

    #[cfg(feature = "wide")]
    #[inline(never)]
    fn square_sub(out: Output<Self>, a: &Self, b: &Self, c: &Self) {
        let square =
            &if NoCarry::<M, N>::HAS_TWO_SPARE_BITS { NoCarry::<M, N>::square(&a.0) } else { a.squared().0 };
        out.write(Self::new(NoCarry::<M, N>::sub(&NoCarry::<M, N>::sub(square, &b.0), &c.0)));
    }

    #[inline(never)]
    fn dot(out: Output<Self>, a: &Self, b: &Self, c: &Self, d: &Self) {
        if !NoCarry::<M, N>::HAS_TWO_SPARE_BITS {
            return Self::dot_of_two_products(out, a, b, c, d);
        }
        out.write(Self::new(NoCarry::<M, N>::dot([&a.0, &b.0, &c.0, &d.0])));
    }
}

impl<M: Modulus<N>, const N: usize> Element for Fp<M, N> {
    const ALL_LANES: Mask = 1;
    const ZERO: Self = Self::new([0; N]);

    fn zero_lanes(&self) -> Mask {
        self.0.iter().all(|&word| word == 0).into()
    }

    fn replace_lanes(&mut self, lanes: Mask, other: &Self) {
        if lanes & 1 != 0 {
            *self = *other;
        }
    }
}

impl<M: Modulus<N>, const N: usize> Field for Fp<M, N> {
    type Prime = Self;
    type Lanes = M::Lanes;
    const DEGREE: usize = 1;
    const ONE: Self = Self::from_hex("0x1");

    fn from_components([value, _]: [Self; 2]) -> Self {
        value
    }

    fn components(&self) -> [Self; 2] {
        [*self, Self::ZERO]
    }

    /// R^2 / (a R) is the Montgomery form of 1 / a.
    fn inverse(&self) -> Self {
        let quotient = divsteps::divide(&Self::R_SQUARED.0, &self.0, &Self::P, Self::NEGATED_INVERSE);
        Self::from_signed_limbs(&quotient, divsteps::LIMB_BITS)
    }

    fn square_roots(values: [Self; LANES], prime: &SquareRoots<Self>) -> [Option<Self>; LANES] {
        prime.of(values)
    }
}

impl<M: Modulus<N>, const N: usize> PrimeField for Fp<M, N> {
    type Words = [u32; N];
    const MODULUS: [u32; N] = Self::P;
    const BITS: u32 = uint::bit_length(&Self::P);
    const BYTES: usize = 4 * N;

    #[inline]
    fn from_montgomery(words: [u32; N]) -> Option<Self> {
        uint::is_less(&words, &Self::P).then_some(Self::new(words))
    }

    fn to_montgomery(&self) -> [u32; N] {
        self.0
    }

    fn from_integer(words: [u32; N]) -> Option<Self> {
        Some(Self::from_montgomery(words)?.times(&Self::R_SQUARED))
    }

    fn to_integer(&self) -> [u32; N] {
        self.times(&const { Self::new(uint::from_hex("0x1")) }).0
    }

    #[inline(always)]
    fn from_signed_limbs(limbs: &[i64], limb_bits: u32) -> Self {
        Self::new(NoCarry::<M, N>::from_signed(&uint::from_signed_limbs(limbs, limb_bits)))
    }
}
