//! A proof, and its blinding.

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::VerifyingKey;
use super::multiply::multiply_lanes;
use crate::curve::{Affine, Endomorphism, Group, LanesOf, ScalarOf, Xyzz};
use crate::field::{Element, Factor, Field, LANES, Lanes};
use crate::ntt::ScalarField;
use crate::pairing::{G1Field, G2Field, Pairing};
use crate::scalars::Scalar;

pub struct Proof<C: Pairing> {
    pub a: Affine<G1Field<C>>,
    pub b: Affine<G2Field<C>>,
    pub c: Affine<G1Field<C>>,
}

/// The MSMs of a key's points: A, B and C with the witness, and H with the quotient.
pub struct Sums<C: Pairing> {
    pub a: Xyzz<G1Field<C>>,
    pub b: Xyzz<G2Field<C>>,
    pub c_and_h: Xyzz<G1Field<C>>,
}

impl<C: Pairing> VerifyingKey<C> {
    /// (alpha + <A, w>, beta + <B, w>, <C, w> + <H, h>), as [`Proof::blinded`] gives it.
    pub fn finish(&self, sums: &Sums<C>, seed: [u8; 32]) -> Option<Proof<C>> {
        let proof = Proof {
            a: Xyzz::sum(&[Xyzz::from_affine(&self.alpha, &Field::ONE), sums.a]),
            b: Xyzz::sum(&[Xyzz::from_affine(&self.beta, &Field::ONE), sums.b]),
            c: sums.c_and_h.to_affine(),
        };
        proof.blinded(&self.delta, seed)
    }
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
        let (t_inverse, tu) = (&t.inverse(), &t.times(&u));
        let mut g1 = multiples::<C::G1>([(t_inverse, &self.a), (&u, &self.a)]);
        let a = Xyzz::sum(&g1[..2]);
        g1[1] = Xyzz::from_affine(&self.c, &Field::ONE);
        let b = Xyzz::sum(&multiples::<C::G2>([(&t, &self.b), (tu, delta)]));
        Some(Self { a, b, c: Xyzz::sum(&g1[1..]) })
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

/// Two multiples, each as two points to be summed: the endomorphism splits a scalar into a half for each of two lanes.
#[inline(never)]
fn multiples<G: Group>([(s, p), (t, q)]: [(&ScalarOf<G>, &Affine<G::Field>); 2]) -> [Xyzz<G::Field>; LANES] {
    let Endomorphism { beta, lattice } = &G::ENDOMORPHISM.expect("every curve with a pairing has one");
    let mut points = Affine::<LanesOf<G>>::from_points(&[*p, *p, *q, *q]);
    points.x.replace_lanes(0b1010, &points.x.times(&LanesOf::<G>::splat(beta)));
    multiply_lanes(&points, &[lattice.split(&to_scalar(s)), lattice.split(&to_scalar(t))]).to_points()
}

#[inline(never)]
pub(super) fn to_scalar<F: ScalarField>(element: &F) -> Scalar {
    Scalar::centered(element.to_integer(), &F::MODULUS)
}
