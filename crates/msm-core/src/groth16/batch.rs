//! Verifying many proofs by a random combination of their equations.
//!
//! With a weight of 128 bits for each, a false equation leaves the combination true with probability 2^-128. The
//! terms in beta, gamma and delta merge, which leaves a claim one Miller loop. If the combination fails, that of
//! each task's claims is tried, and where that fails too, each claim alone.

use std::ops::Range;
use std::sync::Mutex;

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::multiply::multiply_lanes;
use super::proof::to_scalar;
use super::verify::{Equation, Membership};
use super::{Claim, Proof, Verdict, VerifyingKey};
use crate::Error;
use crate::bases::Seed;
use crate::curve::weierstrass::normalize;
use crate::curve::{Affine, Projective, Xyzz};
use crate::field::{Element, Factor, Field, LANES, PrimeField, uint};
use crate::ntt::ScalarField;
use crate::pairing::{G1Field, G1Lanes, MillerProduct, Pairing, in_tasks, miller_loop, task_length};
use crate::runtime::{Buffer, Runtime, lock};
use crate::scalars::Scalar;

/// The most claims of one combination. This bounds the memory.
const ROUND: usize = 256;
/// The most claims of a task, which are verified one by one if one of them is bad.
const TASK: usize = 16;
/// Fewer claims are verified sooner one by one.
const FEWEST: usize = 3;

/// A weighted sum of equations.
struct Combination<C: Pairing> {
    /// The product of e(-weight A, B), or zero if a claim is malformed.
    pairs: MillerProduct<C>,
    /// Has the sum of weight C, and the identity for A and B.
    proof: Proof<C>,
    signals: Buffer<Scalar>,
    weight: C::Scalar,
}

impl<C: Pairing> VerifyingKey<C> {
    /// Gives `deliver` the verdict of [`Self::verify`] for each claim, in order. The `seed` must be fresh and secure,
    /// and unknown to whoever made the claims.
    pub async fn verify_all(
        &self,
        runtime: &Runtime,
        claims: &[Claim<'_, C>],
        seed: Seed,
        deliver: &mut dyn FnMut(Verdict),
    ) -> Result<(), Error> {
        let mut random = ChaCha12Rng::from_seed(seed);
        for claims in claims.chunks(ROUND) {
            let length = task_length(runtime, claims.len(), TASK);
            let of_tasks = self.judge_tasks(runtime, claims, length, &mut random).await?;
            let is_cleared = |index| of_tasks.get(index / length) == Some(&Verdict::Valid);
            let mut equations = Vec::new();
            for index in (0..claims.len()).filter(|&index| !is_cleared(index)) {
                equations.push(Equation::of(&claims[index]));
            }
            let mut alone = self.judge_all(runtime, &equations).await?.into_iter();
            for index in 0..claims.len() {
                deliver(if is_cleared(index) {
                    Verdict::Valid
                } else {
                    alone.next().expect("it was judged")
                });
            }
        }
        Ok(())
    }

    /// The verdict on the combination of each `length` of `claims`, if they are enough to combine.
    async fn judge_tasks(
        &self,
        runtime: &Runtime,
        claims: &[Claim<'_, C>],
        length: usize,
        random: &mut ChaCha12Rng,
    ) -> Result<Vec<Verdict>, Error> {
        if claims.len() < FEWEST {
            return Ok(Vec::new());
        }
        let mut weights = [[Scalar::ZERO; 2]; ROUND / LANES];
        random.fill_bytes(Scalar::as_bytes_mut(weights.as_flattened_mut()));
        let mut sums = Vec::new();
        for _ in 0..=claims.len().div_ceil(length) {
            sums.push(Combination::empty(runtime.memory.reserve_secret(self.signals())?));
        }
        let (whole, parts) = sums.split_first_mut().expect("there is one more than the tasks");

        let slots: Vec<_> = parts.iter_mut().map(Mutex::new).collect();
        let combine = |task: Range<usize>| {
            let (part, weights) = (&mut lock(&slots[task.start / length]), &weights[task.start / LANES..]);
            part.pairs = part.add_claims(&claims[task], weights).unwrap_or(MillerProduct::ZERO);
        };
        runtime.begin_phase("combine claims", 0.9, claims.len());
        in_tasks(runtime, 0..claims.len(), length, &combine).await;

        let mut equations = Vec::new();
        for part in &*parts {
            whole.add(part);
            equations.push(part.equation());
        }
        if parts.len() > 1 && self.judge_all(runtime, &[whole.equation()]).await?[0] == Verdict::Valid {
            return Ok(vec![Verdict::Valid; parts.len()]);
        }
        self.judge_all(runtime, &equations).await
    }
}

impl<C: Pairing> Combination<C> {
    #[inline(never)]
    fn empty(signals: Buffer<Scalar>) -> Self {
        let proof = Proof { a: Affine::INFINITY, b: Affine::INFINITY, c: Affine::INFINITY };
        Self {
            pairs: MillerProduct::empty(),
            proof,
            signals: signals.filled(Scalar::ZERO),
            weight: Element::ZERO,
        }
    }

    #[inline(never)]
    fn add(&mut self, other: &Self) {
        self.pairs = self.pairs.times(&other.pairs);
        self.add_c(&Xyzz::from_affine(&other.proof.c, &Field::ONE));
        self.add_signals(&other.signals, &Field::ONE);
        self.weight = self.weight.plus(&other.weight).reduced();
    }

    /// Adds `claims`, but for their pairs, which it returns. `None` if one is malformed. Each half of a scalar of
    /// `weights` is for one claim.
    fn add_claims(&mut self, claims: &[Claim<C>], weights: &[[Scalar; 2]]) -> Option<MillerProduct<C>> {
        let (mut weighted_a, mut all_b) = (Vec::new(), Vec::new());
        for (claims, weights) in claims.chunks(LANES).zip(weights) {
            let (mut a, mut b, mut c) =
                ([Affine::INFINITY; LANES], [Affine::INFINITY; LANES], [Affine::INFINITY; LANES]);
            for (lane, Claim { proof, signals }) in claims.iter().enumerate() {
                (a[lane], b[lane], c[lane]) = (proof.a, proof.b, proof.c);
                (signals.len() == self.signals.len()).then_some(())?;
                let weight = &half(&weights[lane / 2], lane % 2);
                self.add_signals(signals, weight);
                self.weight = self.weight.plus(weight).reduced();
            }
            let (a, b, c) = (&Affine::from_points(&a), Affine::from_points(&b), &Affine::from_points(&c));
            let memberships =
                [Membership::of::<C::G1>(a), Membership::given::<C::G2>(&b, !0), Membership::of::<C::G1>(c)];
            memberships.iter().all(Membership::is_full).then_some(())?;
            weighted_a.push(multiply_lanes(&a.negated(), weights));
            all_b.push(b);
            multiply_lanes(c, weights).to_points().iter().for_each(|point| self.add_c(point));
        }
        let (pairs, in_g2) = miller_loop(&normalize(&weighted_a), &all_b);
        (in_g2 == G1Lanes::<C>::ALL_LANES).then_some(pairs)
    }

    #[inline(never)]
    fn add_c(&mut self, point: &Xyzz<G1Field<C>>) {
        self.proof.c = Xyzz::from_affine(&self.proof.c, &Field::ONE).add(point).to_affine();
    }

    #[inline(never)]
    fn add_signals(&mut self, signals: &[Scalar], weight: &C::Scalar) {
        for (sum, signal) in self.signals.iter_mut().zip(signals) {
            *sum = to_scalar(&element::<C::Scalar>(signal).times(weight).plus(&element(sum)).reduced());
        }
    }

    #[inline(never)]
    fn equation(&self) -> Equation<'_, C> {
        let claim = Claim { proof: &self.proof, signals: &self.signals };
        Equation { claim, weight: self.weight.to_integer(), others: Some(&self.pairs) }
    }
}

/// The low or the high half of `scalar`, which is signed.
fn half<F: ScalarField>(Scalar(words): &Scalar, index: usize) -> F {
    let half = &words[4 * index..][..4];
    let mut whole = [(half[3] as i32 >> 31) as u32; 8];
    whole[..4].copy_from_slice(half);
    element(&Scalar(whole))
}

#[inline(never)]
fn element<F: ScalarField>(Scalar(words): &Scalar) -> F {
    let is_negative = (words[7] as i32) < 0;
    F::from_integer(if is_negative { uint::add(words, &F::MODULUS).0 } else { *words })
        .expect("a scalar is below r")
}
