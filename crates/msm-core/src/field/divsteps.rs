//! Modular division by Bernstein and Yang's divsteps ("Fast constant-time gcd computation and modular
//! inversion"), in variable time. It costs about 30 multiplications; Fermat's method costs over 400.

use super::uint;

pub const LIMB_BITS: u32 = 30;
const LIMB_MASK: i64 = (1 << LIMB_BITS) - 1;
/// Enough for 12 words. Below the top one in use, limbs are not negative.
type Limbs = [i64; 13];

/// `numerator / denominator` modulo `p`, between -p and p; zero if the denominator is.
pub fn divide<const N: usize>(
    numerator: &[u32; N],
    denominator: &[u32; N],
    p: &[u32; N],
    negated_inverse: u32,
) -> Limbs {
    let length = const {
        assert!(N < size_of::<Limbs>() / 8, "the modulus is too wide");
        N + 1
    };
    let cut = |words: &[u32; N]| -> Limbs {
        std::array::from_fn(|i| uint::bits(words, i as u32 * LIMB_BITS, LIMB_BITS) as i64)
    };
    // Throughout, d denominator = f numerator and e denominator = g numerator, modulo p.
    let p = cut(p);
    let (mut f, mut g, mut d, mut e) = (p, cut(denominator), [0; _], cut(numerator));
    let mut delta = 1;
    while g[..length].iter().any(|&limb| limb != 0) {
        let matrix = thirty_divsteps(&mut delta, f[0], g[0]);
        transform(&matrix, &mut f[..length], &mut g[..length], &p, [0, 0]);
        // The multiples of p that make the division exact. Each round adds at most p/2 to |d| and |e|.
        let multiples = matrix.map(|[u, v]| {
            let low = (u * d[0] + v * e[0]).wrapping_mul(negated_inverse.into());
            low << (64 - LIMB_BITS) >> (64 - LIMB_BITS)
        });
        transform(&matrix, &mut d[..length], &mut e[..length], &p, multiples);
    }

    // Now f is 1 or -1, unless the denominator was zero, and then d is zero.
    let sign = if f[length - 1] < 0 { -1 } else { 1 };
    let approximate = |limbs: &Limbs| {
        limbs.iter().rev().fold(0.0, |high, &limb| high * f64::from(1 << LIMB_BITS) + limb as f64)
    };
    let excess = (approximate(&d) / approximate(&p)).round_ties_even() as i64;
    std::array::from_fn(|i| sign * (d[i] - excess * p[i]))
}

/// The matrix that takes (f, g) to 2^30 times their values 30 divsteps later. The low bits decide it.
fn thirty_divsteps(delta: &mut i32, mut f: i64, mut g: i64) -> [[i64; 2]; 2] {
    let ([mut u, mut v], [mut q, mut r]) = ([1, 0], [0, 1]);
    let mut steps_left = LIMB_BITS;
    loop {
        let zeros = g.trailing_zeros().min(steps_left);
        (g, u, v) = (g >> zeros, u << zeros, v << zeros);
        *delta += zeros as i32;
        steps_left -= zeros;
        if steps_left == 0 {
            return [[u, v], [q, r]];
        }
        if *delta > 0 {
            (*delta, f, u, v, g, q, r) = (-*delta, g, q, r, -f, -u, -v);
        }
        // No swap comes for 1 - delta steps, so clear up to that many bits of g at once.
        // f (2 - f^2) is 1/f modulo 2^6.
        let bits = steps_left.min((1 - *delta) as u32).min(6);
        let multiple = g.wrapping_mul(f).wrapping_mul(f.wrapping_mul(f).wrapping_sub(2)) & ((1 << bits) - 1);
        (g, q, r) = (g + multiple * f, q + multiple * u, r + multiple * v);
    }
}

/// `(a, b) = (matrix (a, b) + multiples p) / 2^30`, which is exact.
#[inline(always)]
fn transform(
    &[[u, v], [q, r]]: &[[i64; 2]; 2],
    a: &mut [i64],
    b: &mut [i64],
    p: &Limbs,
    multiples: [i64; 2],
) {
    let (mut a_carry, mut b_carry) = (0, 0);
    for i in 0..a.len() {
        a_carry += u * a[i] + v * b[i] + multiples[0] * p[i];
        b_carry += q * a[i] + r * b[i] + multiples[1] * p[i];
        if i > 0 {
            (a[i - 1], b[i - 1]) = (a_carry & LIMB_MASK, b_carry & LIMB_MASK);
        }
        (a_carry, b_carry) = (a_carry >> LIMB_BITS, b_carry >> LIMB_BITS);
    }
    let top = a.len() - 1;
    (a[top], b[top]) = (a_carry, b_carry);
}
