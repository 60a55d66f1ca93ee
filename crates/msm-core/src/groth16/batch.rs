//! Verifying many proofs by a random combination of their equations.
//!
//! With a weight of 128 bits for each, a false equation leaves the combination true with probability 2^-128. The
//! terms in beta, gamma and delta merge, which leaves a claim one Miller loop. If the combination fails, that of
//! each task's claims is tried, and where that fails too, each claim alone.

use std::ops::Range;
use std::sync::Mutex;

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::verify::{Equation, Membership};
use super::{Claim, Proof, Verdict, VerifyingKey};
use crate::Error;
use crate::bases::Seed;
use crate::curve::weierstrass::normalize;
use crate::curve::{Affine, Projective, Xyzz, multiply_lanes};
use crate::field::{Element, Factor, Field, LANES, PrimeField};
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
    /// The product of e(-weight A, B).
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
            let mut is_valid = [false; ROUND];
            if claims.len() >= FEWEST {
                self.clear(runtime, claims, &mut random, &mut is_valid).await?;
            }
            let doubtful = claims.iter().zip(&is_valid).filter(|(_, is_valid)| !**is_valid);
            let equations: Vec<_> = doubtful.map(|(claim, _)| Equation::of(claim)).collect();
            let mut verdicts = self.judge_all(runtime, &equations).await?.into_iter();
            for &is_valid in &is_valid[..claims.len()] {
                deliver(if is_valid { Verdict::Valid } else { verdicts.next().expect("it has been judged") });
            }
        }
        Ok(())
    }

    /// Marks the claims that a combination shows to be valid.
    async fn clear(
        &self,
        runtime: &Runtime,
        claims: &[Claim<'_, C>],
        random: &mut ChaCha12Rng,
        is_valid: &mut [bool],
    ) -> Result<(), Error> {
        let mut weights = vec![0; claims.len().next_multiple_of(LANES)];
        weights.fill_with(|| (0..4).fold(0, |high: u128, _| high << 32 | u128::from(random.next_u32())));
        let (length, signals) = (task_length(runtime, claims.len(), TASK), self.signals());
        // Room for the combined signals of each task, and for those of all.
        let mut rows = Vec::new();
        for _ in 0..=claims.len().div_ceil(length) {
            rows.push(runtime.memory.reserve(signals)?.filled(Scalar::ZERO));
        }

        let (rows, parts) = (Mutex::new(rows), Mutex::new(Vec::new()));
        let take_row = || lock(&rows).pop().expect("there is a row for each");
        let combine = |task: Range<usize>| {
            if let Some(part) = Combination::of(&claims[task.clone()], &weights[task.start..], take_row()) {
                lock(&parts).push((task, part));
            }
        };
        runtime.begin_phase("combine claims", 0.9, claims.len());
        in_tasks(runtime, 0..claims.len(), length, &combine).await;

        let parts = std::mem::take(&mut *lock(&parts));
        let mut whole = Combination::empty(take_row());
        parts.iter().for_each(|(_, part)| whole.add(part));
        let mut verdicts = vec![Verdict::Valid; parts.len()];
        if parts.len() < 2 || self.judge_all(runtime, &[whole.equation()]).await?[0] != Verdict::Valid {
            let equations: Vec<_> = parts.iter().map(|(_, part)| part.equation()).collect();
            verdicts = self.judge_all(runtime, &equations).await?;
        }
        for ((task, _), verdict) in parts.iter().zip(verdicts) {
            is_valid[task.clone()].fill(verdict == Verdict::Valid);
        }
        Ok(())
    }
}

impl<C: Pairing> Combination<C> {
    fn empty(signals: Buffer<Scalar>) -> Self {
        let proof = Proof { a: Affine::INFINITY, b: Affine::INFINITY, c: Affine::INFINITY };
        Self { pairs: MillerProduct::empty(), proof, signals, weight: Element::ZERO }
    }

    /// `None` if a claim is malformed. There are `weights` for spare lanes too, and `signals` are zero.
    fn of(claims: &[Claim<C>], weights: &[u128], signals: Buffer<Scalar>) -> Option<Self> {
        let mut sum = Self::empty(signals);
        let (mut weighted_a, mut b, mut c) = (Vec::new(), Vec::new(), Xyzz::<G1Lanes<C>>::INFINITY);
        for (claims, weights) in claims.chunks(LANES).zip(weights.as_chunks().0) {
            let (mut g1, mut g2) = ([[Affine::INFINITY; LANES]; 2], [Affine::INFINITY; LANES]);
            for (lane, (Claim { proof, signals }, &weight)) in claims.iter().zip(weights).enumerate() {
                if signals.len() != sum.signals.len() {
                    return None;
                }
                (g1[0][lane], g2[lane], g1[1][lane]) = (proof.a.negated(), proof.b, proof.c);
                let weight =
                    C::Scalar::from_integer(Scalar::from_halves(weight, 0).0).expect("it is below r");
                sum.weight = sum.weight.plus(&weight).reduced();
                sum.add_signals(signals, &weight);
            }
            let g2 = Affine::from_points(&g2);
            let in_g1 = |points| Membership::of::<C::G1>(&Affine::from_points(points)).is_full();
            if !(g1.iter().all(in_g1) && Membership::given::<C::G2>(&g2, !0).is_full()) {
                return None;
            }
            weighted_a.push(multiply_lanes(&g1[0], weights));
            b.push(g2);
            c = c.add(&multiply_lanes(&g1[1], weights));
        }
        let (pairs, in_g2) = miller_loop(&normalize(&weighted_a), &b);
        (sum.pairs, sum.proof.c) = (pairs, Xyzz::sum(&c.to_points()));
        (in_g2 == G1Lanes::<C>::ALL_LANES).then_some(sum)
    }

    fn add(&mut self, other: &Self) {
        let lift = |point| Xyzz::from_affine(point, &G1Field::<C>::ONE);
        self.pairs = self.pairs.times(&other.pairs);
        self.proof.c = Xyzz::sum(&[lift(&self.proof.c), lift(&other.proof.c)]);
        self.weight = self.weight.plus(&other.weight).reduced();
        self.add_signals(&other.signals, &Field::ONE);
    }

    #[inline(never)]
    fn add_signals(&mut self, signals: &[Scalar], weight: &C::Scalar) {
        for (sum, signal) in self.signals.iter_mut().zip(signals) {
            let total = element::<C::Scalar>(signal).times(weight).plus(&element(sum)).reduced();
            *sum = Scalar::centered(total.to_montgomery(), &C::Scalar::MODULUS);
        }
    }

    fn equation(&self) -> Equation<'_, C> {
        let claim = Claim { proof: &self.proof, signals: &self.signals };
        Equation { claim, weight: self.weight.to_integer(), others: Some(&self.pairs) }
    }
}

/// The element whose Montgomery form is `scalar`. A linear map needs no other conversion.
#[inline(never)]
fn element<F: PrimeField<Words = [u32; 8]>>(scalar: &Scalar) -> F {
    let (magnitude, is_negative) = scalar.magnitude();
    let element = F::from_montgomery(magnitude).expect("a scalar is below r");
    if is_negative { element.negated() } else { element }
}
