//! The portable prime field: Montgomery form on 32-bit words, with R = 2^(32 N).
//!
//! Multiplication and squaring are Algorithms 4 and 5 of Botrel and El Housni, "Faster Montgomery
//! multiplication and Multi-Scalar-Multiplication for SNARKs".

use std::fmt::Debug;
use std::marker::PhantomData;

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

/// `a b + c + d`, which fits two words, as (high, low).
#[inline(always)]
const fn mul_add(a: u32, b: u32, c: u32, d: u32) -> (u32, u32) {
    let sum = a as u64 * b as u64 + c as u64 + d as u64;
    ((sum >> 32) as u32, sum as u32)
}

impl<M: Modulus<N>, const N: usize> Fp<M, N> {
    const P: [u32; N] = {
        assert!(M::WORDS[0] % 2 == 1, "Montgomery form needs an odd modulus");
        assert!(M::WORDS[N - 1] < u32::MAX / 2, "no-carry multiplication needs a spare bit in the top word");
        M::WORDS
    };
    /// Algorithm 5 needs a second spare bit, and can give a wrong square without it.
    const HAS_NO_CARRY_SQUARE: bool = Self::P[N - 1] < u32::MAX / 4;
    /// -1/p mod 2^32. Newton's iteration doubles the correct bits, from three.
    pub const NEGATED_INVERSE: u32 = {
        let (mut inverse, mut rounds) = (Self::P[0], 0);
        while rounds < 4 {
            inverse = inverse.wrapping_mul(2u32.wrapping_sub(Self::P[0].wrapping_mul(inverse)));
            rounds += 1;
        }
        inverse.wrapping_neg()
    };
    const R_SQUARED: Self = Self::new(uint::divide_shifted(1, 64 * N as u32, &Self::P).1);

    const fn new(words: [u32; N]) -> Self {
        Self(words, PhantomData)
    }

    /// A constant, from `0x` and hex digits.
    pub const fn from_hex(text: &str) -> Self {
        let words = uint::from_hex(text);
        assert!(uint::sub(&words, &Self::P).1, "a constant is below the modulus");
        Self::new(words).multiply(&Self::R_SQUARED)
    }

    /// Brings a value below 2p below p.
    #[inline(always)]
    const fn reduce_once(words: [u32; N]) -> Self {
        match uint::sub(&words, &Self::P) {
            (reduced, false) => Self::new(reduced),
            _ => Self::new(words),
        }
    }

    /// Brings a value above -p, in two's complement and with its sign, up to zero or more.
    #[inline(always)]
    fn wrap_once((words, negative): ([u32; N], bool)) -> Self {
        // Without a branch, which random signs would mispredict half the time.
        let mask = u32::from(negative).wrapping_neg();
        Self::new(uint::add(&words, &Self::P.map(|word| word & mask)).0)
    }

    /// Algorithm 4: with a spare top bit, CIOS needs no words beyond the modulus's.
    #[inline(always)]
    const fn multiply(&self, other: &Self) -> Self {
        let (a, b, mut t, mut i) = (&self.0, &other.0, [0; N], 0);
        while i < N {
            let (mut carry, mut j) = (0, 0);
            while j < N {
                (carry, t[j]) = mul_add(a[j], b[i], t[j], carry);
                j += 1;
            }
            Self::reduce_word(&mut t, carry);
            i += 1;
        }
        Self::reduce_once(t)
    }

    /// Divides `t`, with `top` as one more word, by 2^32 modulo p. Joined with the caller's loop, this one
    /// would be too long for LLVM to unroll at twelve words.
    #[inline(always)]
    const fn reduce_word(t: &mut [u32; N], top: u32) {
        let m = t[0].wrapping_mul(Self::NEGATED_INVERSE);
        let (mut carry, mut j) = (mul_add(m, Self::P[0], t[0], 0).0, 1);
        while j < N {
            (carry, t[j - 1]) = mul_add(m, Self::P[j], t[j], carry);
            j += 1;
        }
        t[N - 1] = carry + top;
    }

    /// Algorithm 5: each cross product is computed once and doubled.
    #[inline(always)]
    fn no_carry_square(&self) -> Self {
        let (a, mut t) = (&self.0, [0; N]);
        for i in 0..N {
            let (high, low) = mul_add(a[i], a[i], t[i], 0);
            t[i] = low;
            // The paper's (p, C): doubling a product makes the carry 33 bits wide.
            let mut carry = u64::from(high);
            for j in i + 1..N {
                let product = u64::from(a[j]) * u64::from(a[i]);
                let low = 2 * u64::from(product as u32) + u64::from(t[j]) + carry;
                t[j] = low as u32;
                carry = 2 * (product >> 32) + (low >> 32);
            }
            Self::reduce_word(&mut t, carry as u32);
        }
        Self::reduce_once(t)
    }
}

// SAFETY: every operation writes its whole output.
unsafe impl<M: Modulus<N>, const N: usize> Unchecked for Fp<M, N> {
    const MUL_NANOS: f32 = (N * N) as f32;

    #[inline(never)]
    fn add(out: Output<Self>, a: &Self, b: &Self) {
        out.write(Self::reduce_once(uint::add(&a.0, &b.0).0));
    }

    #[inline(never)]
    fn sub(out: Output<Self>, a: &Self, b: &Self) {
        out.write(Self::wrap_once(uint::sub(&a.0, &b.0)));
    }

    fn neg(out: Output<Self>, a: &Self) {
        Self::sub(out, &Self::ZERO, a);
    }

    #[inline(never)]
    fn mul(out: Output<Self>, a: &Self, b: &Self) {
        out.write(a.multiply(b));
    }

    #[inline(never)]
    fn square(out: Output<Self>, a: &Self) {
        if Self::HAS_NO_CARRY_SQUARE {
            out.write(a.no_carry_square());
        } else {
            Self::mul(out, a, a);
        }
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
        Self::wrap_once(uint::from_signed_limbs(limbs, limb_bits))
    }
}
