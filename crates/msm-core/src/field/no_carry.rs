//! Montgomery arithmetic on whole limbs, with R = 2^(32 N). A limb is 32 bits, or 64 in the `wide` backend.
//!
//! Multiplication and squaring are Algorithms 4 and 5 of Botrel and El Housni, "Faster Montgomery
//! multiplication and Multi-Scalar-Multiplication for SNARKs".

use std::marker::PhantomData;

use super::Modulus;

#[cfg(not(feature = "wide"))]
mod width {
    pub type Limb = u32;
    pub type Double = u64;
    pub const BACKEND: &str = "portable";

    /// Runs `body` for each limb's index. Unrolled, these would add kilobytes to the download.
    macro_rules! each_limb {
        ($limb:ident < $limbs:expr, $body:block) => {{
            let mut $limb = 0;
            while $limb < $limbs {
                $body;
                $limb += 1;
            }
        }};
    }
    pub(super) use each_limb;
}

/// With wasm's wide arithmetic, a product or a sum of two `Double`s is one instruction.
#[cfg(feature = "wide")]
mod width {
    pub type Limb = u64;
    pub type Double = u128;
    pub const BACKEND: &str = "wide";

    /// Runs `body` for each limb's index. LLVM would not unroll six of them.
    macro_rules! each_limb {
        ($limb:ident < $limbs:expr, $body:block) => {{
            const { assert!($limbs <= 6, "the modulus is too wide") };
            each_limb!($limb < $limbs, $body, 0 1 2 3 4 5);
        }};
        ($limb:ident < $limbs:expr, $body:block, $($index:literal)*) => {$(
            if $index < $limbs {
                let $limb: usize = $index;
                $body;
            }
        )*};
    }
    pub(super) use each_limb;
}

pub use width::BACKEND;
use width::{Double, Limb, each_limb};

const WORDS_PER_LIMB: usize = Limb::BITS as usize / 32;

/// The low `NoCarry::LEN` are in use, and the compiler drops the others.
type Limbs<const N: usize> = [Limb; N];

/// `a b + c + d`, which fits two limbs, as (high, low).
#[inline(always)]
const fn mul_add(a: Limb, b: Limb, c: Limb, d: Limb) -> (Limb, Limb) {
    let sum = a as Double * b as Double + c as Double + d as Double;
    ((sum >> Limb::BITS) as Limb, sum as Limb)
}

#[inline(always)]
const fn limb<const N: usize>(words: &[u32; N], index: usize) -> Limb {
    assert!((index + 1) * WORDS_PER_LIMB <= N);
    const { assert!(WORDS_PER_LIMB == 1 || cfg!(target_endian = "little")) };
    // SAFETY: the limb's words were just found to be within the array.
    unsafe { words.as_ptr().cast::<Limb>().add(index).read_unaligned() }
}

/// Operations on the words of values below `M`.
pub struct NoCarry<M, const N: usize>(PhantomData<M>);

impl<M: Modulus<N>, const N: usize> NoCarry<M, N> {
    const LEN: usize = {
        assert!(N.is_multiple_of(2 * WORDS_PER_LIMB), "the modulus is not whole pairs of limbs");
        N / WORDS_PER_LIMB
    };
    const P: Limbs<N> = {
        assert!(M::WORDS[0] % 2 == 1, "Montgomery form needs an odd modulus");
        assert!(M::WORDS[N - 1] < u32::MAX / 2, "no-carry multiplication needs a spare bit in the top word");
        Self::load(&M::WORDS)
    };
    /// Algorithm 5 and a sum of two products need a second spare bit, and can be wrong without it.
    pub const HAS_TWO_SPARE_BITS: bool = M::WORDS[N - 1] < u32::MAX / 4;
    /// -1/p modulo a limb. Newton's iteration doubles the correct bits, from three.
    pub const NEGATED_INVERSE: Limb = {
        let (mut inverse, mut rounds) = (Self::P[0], 0);
        while rounds < 5 {
            inverse = inverse.wrapping_mul((2 as Limb).wrapping_sub(Self::P[0].wrapping_mul(inverse)));
            rounds += 1;
        }
        inverse.wrapping_neg()
    };
    /// A rough time for a multiplication.
    pub const MUL_NANOS: f32 = (Self::LEN * Self::LEN) as f32 * if WORDS_PER_LIMB == 1 { 1.0 } else { 1.3 };

    #[inline(always)]
    const fn load(words: &[u32; N]) -> Limbs<N> {
        let (mut limbs, mut i) = ([0; N], 0);
        while i < Self::LEN {
            limbs[i] = limb(words, i);
            i += 1;
        }
        limbs
    }

    #[inline(always)]
    const fn store(limbs: &Limbs<N>) -> [u32; N] {
        // SAFETY: the limbs take at least as much room as the words, and any bits are a word.
        unsafe { limbs.as_ptr().cast::<[u32; N]>().read() }
    }

    /// The modulus, for use at run time. Engines for ARM build a 64-bit constant anew, from four instructions, for
    /// each use. So limbs that save no multiplication by being known are read from memory, once.
    #[inline(always)]
    fn modulus() -> Limbs<N> {
        let mut p = Self::P;
        if WORDS_PER_LIMB > 1 {
            // SAFETY: it is a reference. Being volatile, the read hides which limbs it leads to.
            let stored: &Limbs<N> = unsafe { std::ptr::read_volatile(const { &&Self::P }) };
            each_limb!(i < Self::LEN, {
                if p[i].count_ones() > 1 {
                    p[i] = stored[i];
                }
            });
        }
        p
    }

    /// `a + b` or `a - b`, wrapping, two limbs at a time. A difference is above -p and below p, so
    /// its top bit is its sign.
    #[inline(always)]
    const fn combine<const SUBTRACT: bool>(a: &Limbs<N>, b: &Limbs<N>) -> Limbs<N> {
        const fn pair(low: Limb, high: Limb) -> Double {
            (high as Double) << Limb::BITS | low as Double
        }
        let (flip, mut carry) = if SUBTRACT { (Limb::MAX, 1) } else { (0, 0) };
        let (mut result, mut i) = ([0; N], 0);
        while i < Self::LEN {
            let (x, y) = (a[i + 1], b[i + 1] ^ flip);
            let sum = pair(a[i], x).wrapping_add(pair(b[i] ^ flip, y)).wrapping_add(carry);
            (result[i], result[i + 1]) = (sum as Limb, (sum >> Limb::BITS) as Limb);
            // Wasm has no carry flag, but the top bits of both operands and the sum tell it.
            carry = ((x & y | (x | y) & !result[i + 1]) >> (Limb::BITS - 1)) as Double;
            i += 2;
        }
        result
    }

    #[inline(always)]
    const fn is_negative(limbs: &Limbs<N>) -> bool {
        limbs[Self::LEN - 1] >> (Limb::BITS - 1) != 0
    }

    /// Adds p to a negative value. It has no branch, which random signs would mispredict half the time.
    #[inline(always)]
    fn wrap_once(limbs: &Limbs<N>, mut p: Limbs<N>) -> [u32; N] {
        let sign = (limbs[Self::LEN - 1] >> (Limb::BITS - 1)).wrapping_neg();
        p[..Self::LEN].iter_mut().for_each(|limb| *limb &= sign);
        Self::store(&Self::combine::<false>(limbs, &p))
    }

    /// Brings a product, which is below 2p, below p. Most are already, and their top limb shows it.
    #[inline(always)]
    const fn reduce_once(t: &Limbs<N>, p: &Limbs<N>) -> [u32; N] {
        if t[Self::LEN - 1] >= p[Self::LEN - 1] {
            let reduced = &Self::combine::<true>(t, p);
            if !Self::is_negative(reduced) {
                return Self::store(reduced);
            }
        }
        Self::store(t)
    }

    /// Brings a value above -p, in two's complement, up to zero or more.
    #[inline(always)]
    pub fn from_signed(words: &[u32; N]) -> [u32; N] {
        Self::wrap_once(&Self::load(words), Self::P)
    }

    #[inline(always)]
    pub fn add(a: &[u32; N], b: &[u32; N]) -> [u32; N] {
        let (sum, p) = (Self::combine::<false>(&Self::load(a), &Self::load(b)), Self::modulus());
        Self::wrap_once(&Self::combine::<true>(&sum, &p), p)
    }

    #[inline(always)]
    pub fn sub(a: &[u32; N], b: &[u32; N]) -> [u32; N] {
        Self::wrap_once(&Self::combine::<true>(&Self::load(a), &Self::load(b)), Self::modulus())
    }

    #[inline(always)]
    pub fn multiply(a: &[u32; N], b: &[u32; N]) -> [u32; N] {
        Self::multiply_modulo(a, b, &Self::modulus())
    }

    pub const fn multiply_constants(a: &[u32; N], b: &[u32; N]) -> [u32; N] {
        Self::multiply_modulo(a, b, &Self::P)
    }

    /// Algorithm 4: with a spare top bit, CIOS needs no limbs beyond the modulus's.
    #[inline(always)]
    const fn multiply_modulo(a: &[u32; N], b: &[u32; N], p: &Limbs<N>) -> [u32; N] {
        // Unrolled, the rows would be woven together by LLVM, and need more registers than any processor has.
        let (a, mut t, mut i) = (&Self::load(a), [0; N], 0);
        while i < Self::LEN {
            let top = Self::add_row(&mut t, a, limb(b, i));
            Self::reduce_limb(&mut t, top, p);
            i += 1;
        }
        Self::reduce_once(&t, p)
    }

    /// `a b + c d`, with one reduction. Between rows the sum stays below 3p.
    #[inline(always)]
    pub fn dot([a, b, c, d]: [&[u32; N]; 4]) -> [u32; N] {
        let (a, c, p, mut t) = (&Self::load(a), &Self::load(c), &Self::modulus(), [0; N]);
        each_limb!(i < Self::LEN, {
            let top = Self::add_row(&mut t, a, limb(b, i)) + Self::add_row(&mut t, c, limb(d, i));
            Self::reduce_limb(&mut t, top, p);
        });
        Self::reduce_once(&t, p)
    }

    /// Algorithm 5: each cross product is computed once and doubled.
    #[inline(always)]
    pub fn square(a: &[u32; N]) -> [u32; N] {
        let (a, p, mut t) = (&Self::load(a), &Self::modulus(), [0; N]);
        each_limb!(i < Self::LEN, {
            let (high, low) = mul_add(a[i], a[i], t[i], 0);
            t[i] = low;
            // The row takes twice the limbs above a[i]. Doubling those, and not each product, keeps the paper's
            // wide carry out of the loop: the spare bits take what it shifts out.
            let (mut carry, mut shifted_out) = (high, 0);
            for j in i + 1..Self::LEN {
                (carry, t[j]) = mul_add(a[j] << 1 | shifted_out, a[i], t[j], carry);
                shifted_out = a[j] >> (Limb::BITS - 1);
            }
            Self::reduce_limb(&mut t, carry, p);
        });
        Self::reduce_once(&t, p)
    }

    /// Adds `a factor` to `t`, and gives the limb above it.
    #[inline(always)]
    const fn add_row(t: &mut Limbs<N>, a: &Limbs<N>, factor: Limb) -> Limb {
        let (mut carry, mut j) = (0, 0);
        while j < Self::LEN {
            (carry, t[j]) = mul_add(a[j], factor, t[j], carry);
            j += 1;
        }
        carry
    }

    /// Divides `t`, with `top` as one more limb, by a limb's base modulo p. Joined with the caller's loop, this
    /// one would be too long for LLVM to unroll at twelve limbs.
    #[inline(always)]
    const fn reduce_limb(t: &mut Limbs<N>, top: Limb, p: &Limbs<N>) {
        let m = t[0].wrapping_mul(Self::NEGATED_INVERSE);
        let (mut carry, mut j) = (mul_add(m, p[0], t[0], 0).0, 1);
        while j < Self::LEN {
            (carry, t[j - 1]) = mul_add(m, p[j], t[j], carry);
            j += 1;
        }
        t[Self::LEN - 1] = carry + top;
    }
}
