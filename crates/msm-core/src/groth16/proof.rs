//! Blinding a proof, and verifying one.

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::curve::{Affine, Xyzz};
use crate::field::{Factor, Field, PrimeField};
use crate::ntt::{ScalarField, Words};
use crate::pairing::{self, G1Field, G2Field, Pairing};

pub struct Proof<C: Pairing> {
    pub a: Affine<G1Field<C>>,
    pub b: Affine<G2Field<C>>,
    pub c: Affine<G1Field<C>>,
}

/// A verification key, with the public signals already applied to it.
pub struct VerifyingKey<C: Pairing> {
    pub alpha: Affine<G1Field<C>>,
    pub beta: Affine<G2Field<C>>,
    pub gamma: Affine<G2Field<C>>,
    pub delta: Affine<G2Field<C>>,
    /// The key's IC points times 1 and the public signals.
    pub inputs: Affine<G1Field<C>>,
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
        let [one, t_inverse, t, tu, u] = [Field::ONE, t.inverse(), t, t.times(&u), u].map(|x| x.to_integer());
        Some(Self {
            a: combine([(&t_inverse, &self.a), (&[0; 8], &self.a)]),
            b: combine([(&t, &self.b), (&tu, delta)]),
            c: combine([(&one, &self.c), (&u, &self.a)]),
        })
    }

    /// Whether e(A, B) = e(alpha, beta) e(inputs, gamma) e(C, delta). All points must be in their groups.
    pub fn verifies(&self, key: &VerifyingKey<C>) -> bool {
        let pairs =
            [(self.a.negated(), self.b), (key.alpha, key.beta), (key.inputs, key.gamma), (self.c, key.delta)];
        pairing::product::<C>(&pairs).is_one()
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

#[inline(never)]
fn combine<F: Field>(terms: [(&Words, &Affine<F>); 2]) -> Affine<F> {
    Xyzz::linear_combination(&terms.map(|(scalar, point)| (&scalar[..], Xyzz::from_affine(point, &F::ONE))))
        .to_affine()
}
