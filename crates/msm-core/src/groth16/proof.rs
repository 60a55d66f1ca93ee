//! A proof, and its blinding.

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::curve::{Affine, Endomorphism, Group, LanesOf, Lattice, ScalarOf, Xyzz, multiply_lanes};
use crate::field::{Factor, Field, LANES};
use crate::ntt::ScalarField;
use crate::pairing::{G1Field, G2Field, Pairing};
use crate::scalars::Scalar;

pub struct Proof<C: Pairing> {
    pub a: Affine<G1Field<C>>,
    pub b: Affine<G2Field<C>>,
    pub c: Affine<G1Field<C>>,
}

impl<C: Pairing> Proof<C> {
    /// (A / t, t B + t u delta, C + u A) for random t and u, from a `seed` that is fresh, secure and secret.
    /// This has the distribution of a fresh proof (Baghery, Kohlweiss, Siim and Volkhov), so the proof
    /// before it needs no blinding of its own, and no MSM for that. `None` if A or delta is the identity,
    /// which would leave a point as it was.
    pub fn blinded(&self, delta: &Affine<G2Field<C>>, seed: [u8; 32]) -> Option<Self> {
        if self.a.infinite_lanes() | delta.infinite_lanes() != 0 {
            return None;
        }
        let mut random = ChaCha12Rng::from_seed(seed);
        let [t, u] = [(); 2].map(|()| nonzero::<C::Scalar>(&mut random));
        let [a_over_t, u_a] = &multiples::<C::G1>([(&t.inverse(), &self.a), (&u, &self.a)]);
        Some(Self {
            a: Xyzz::sum(a_over_t),
            b: Xyzz::sum(multiples::<C::G2>([(&t, &self.b), (&t.times(&u), delta)]).as_flattened()),
            c: Xyzz::sum(&[u_a[0], u_a[1], Xyzz::from_affine(&self.c, &Field::ONE)]),
        })
    }
}

/// Uniform, by rejection.
#[inline(never)]
fn nonzero<F: ScalarField>(random: &mut ChaCha12Rng) -> F {
    loop {
        let words = std::array::from_fn(|_| random.next_u32());
        if let Some(element) = F::from_montgomery(words).filter(|element| *element != F::ZERO) {
            return element;
        }
    }
}

/// Two multiples, each as two points to be summed: the endomorphism splits the scalars into a half for each lane.
fn multiples<G: Group>(terms: [(&ScalarOf<G>, &Affine<G::Field>); 2]) -> [[Xyzz<G::Field>; 2]; 2] {
    let Endomorphism { beta, lattice } = &G::ENDOMORPHISM.expect("every curve with a pairing has one");
    let (mut points, mut scalars) = ([Affine::INFINITY; LANES], [0; LANES]);
    for lane in 0..LANES {
        let (scalar, point) = terms[lane / 2];
        let half = halves(lattice, scalar)[lane % 2];
        points[lane] = if half < 0 { point.negated() } else { *point };
        scalars[lane] = half.unsigned_abs();
        if lane % 2 == 1 {
            points[lane].x = point.x.times(beta);
        }
    }
    let [a, b, c, d] = multiply_lanes::<LanesOf<G>>(&points, &scalars).to_points();
    [[a, b], [c, d]]
}

#[inline(never)]
fn halves<F: ScalarField>(lattice: &Lattice, scalar: &F) -> [i128; 2] {
    let Scalar(words) = lattice.split(&Scalar::centered(scalar.to_integer(), &F::MODULUS));
    [0, 4].map(|start| words[start..][..4].iter().rfold(0, |high, &word| high << 32 | i128::from(word)))
}
