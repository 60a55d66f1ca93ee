//! Blinding and verifying, on proofs that are solved for from known discrete logarithms.

use ark_bn254::Fr;
use ark_ec::short_weierstrass::Affine as ArkAffine;
use ark_ec::{AffineRepr, CurveGroup};
use ark_ff::{BigInt, Field, PrimeField, UniformRand};
use ark_std::rand::rngs::StdRng;
use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::conversions::{Supported, from_arkworks, point_from_arkworks, point_to_arkworks};
use super::pairing::any_point;
use super::{random, runtime, test};
use crate::Fault::{NotInSubgroup, NotOnCurve};
use crate::codec::Format;
use crate::curve::{Affine, Group};
use crate::curves::bls12_381;
use crate::curves::bn254::{self, Spec};
use crate::field::{Element, PrimeField as _};
use crate::groth16::Verdict::{self, BadA, BadB, BadC, EquationFails, Valid, WrongSignalCount};
use crate::groth16::{BadKey, Claim, KeyPoint, Proof, VerifyingKey};
use crate::pairing::{G1Field, G2Field, Pairing};
use crate::scalars::Scalar;

fn multiple<P: Supported>(logarithm: P::ScalarField) -> Affine<<P::Group as Group>::Field> {
    point_from_arkworks(&(ArkAffine::<P>::generator() * logarithm).into_affine())
}

/// Ties a curve to its groups in arkworks.
trait Known: Pairing {
    type Fr: PrimeField;
    type P1: Supported<Group = Self::G1, ScalarField = Self::Fr>;
    type P2: Supported<Group = Self::G2, ScalarField = Self::Fr>;

    fn proof([a, b, c]: [Self::Fr; 3]) -> Proof<Self> {
        Proof { a: multiple::<Self::P1>(a), b: multiple::<Self::P2>(b), c: multiple::<Self::P1>(c) }
    }
}

impl Known for Spec {
    type Fr = Fr;
    type P1 = ark_bn254::g1::Config;
    type P2 = ark_bn254::g2::Config;
}

impl Known for bls12_381::Spec {
    type Fr = ark_bls12_381::Fr;
    type P1 = ark_bls12_381::g1::Config;
    type P2 = ark_bls12_381::g2::Config;
}

fn key<C: Pairing>(g1: &[Affine<G1Field<C>>], g2: &[Affine<G2Field<C>>]) -> Result<VerifyingKey<C>, BadKey> {
    let (runtime, format) = (&runtime(1), &Format::BIGINT);
    let g1: Vec<_> = g1.iter().flat_map(|point| format.encode_one::<C::G1>(point)).collect();
    let g2: Vec<_> = g2.iter().flat_map(|point| format.encode_one::<C::G2>(point)).collect();
    runtime.block_on(VerifyingKey::new(runtime, &g1, &g2, format, [1; 32])).unwrap()
}

type OwnedClaim<C> = (Proof<C>, Vec<Scalar>);

/// A key, with the logarithms of its points.
struct Setup<C: Known> {
    key: VerifyingKey<C>,
    g1: Vec<C::Fr>,
    g2: [C::Fr; 3],
    random: StdRng,
}

impl<C: Known> Setup<C> {
    fn new(signals: usize) -> Self {
        let mut random = random();
        let g1: Vec<_> = (0..signals + 2).map(|_| C::Fr::rand(&mut random)).collect();
        let g2 = [(); 3].map(|()| C::Fr::rand(&mut random));
        let points: Vec<_> = g1.iter().copied().map(multiple::<C::P1>).collect();
        Self { key: key(&points, &g2.map(multiple::<C::P2>)).unwrap(), g1, g2, random }
    }

    /// A claim whose equation is out by `error`, which is put in C.
    fn claim(&mut self, error: i8) -> OwnedClaim<C> {
        let mut draw = || C::Fr::rand(&mut self.random);
        let ([alpha, ic_0, ic @ ..], [beta, gamma, delta]) = (&self.g1[..], self.g2) else { unreachable!() };
        let (a, b, signals) = (draw(), draw(), Vec::from_iter(ic.iter().map(|_| draw())));
        let inputs = ic.iter().zip(&signals).fold(*ic_0, |sum, (point, signal)| sum + *point * signal);
        let c = (a * b - *alpha * beta - inputs * gamma + C::Fr::from(error)) / delta;
        let scalar = |signal| {
            Scalar::centered(from_arkworks::<_, C::Scalar>(signal).to_integer(), &C::Scalar::MODULUS)
        };
        (C::proof([a, b, c]), signals.iter().map(scalar).collect())
    }

    /// A claim for which `verdict` is due.
    fn claim_for(&mut self, verdict: Verdict) -> OwnedClaim<C> {
        let (mut proof, mut signals) = self.claim((verdict == EquationFails).into());
        match verdict {
            WrongSignalCount => signals.push(Scalar::ZERO),
            BadA(NotOnCurve) => proof.a.x = proof.c.x,
            BadB(NotOnCurve) => proof.b.y = Element::ZERO,
            BadC(NotOnCurve) => proof.c.x = proof.a.x,
            // A pairing is blind to this part of a point of G1, so the equation still holds.
            BadA(_) => proof.a = self.with_torsion(&proof.a),
            BadC(_) => proof.c = self.with_torsion(&proof.c),
            BadB(_) => proof.b = point_from_arkworks(&any_point::<C::P2>(&mut self.random)),
            Valid | EquationFails => {}
        }
        (proof, signals)
    }

    fn with_torsion(&mut self, point: &Affine<G1Field<C>>) -> Affine<G1Field<C>> {
        let torsion = any_point::<C::P1>(&mut self.random).mul_bigint(C::Fr::MODULUS);
        point_from_arkworks(&(torsion + point_to_arkworks::<C::P1>(point)).into_affine())
    }

    fn verify(&self, (proof, signals): &OwnedClaim<C>) -> Verdict {
        let runtime = &runtime(1);
        runtime.block_on(self.key.verify(runtime, &Claim { proof, signals })).unwrap()
    }

    /// The verdicts, and how many equations were checked for them.
    fn verify_all(&self, threads: usize, claims: &[&OwnedClaim<C>]) -> (Vec<Verdict>, usize) {
        let (runtime, mut verdicts) = (&runtime(threads), Vec::new());
        let claims: Vec<_> = claims.iter().map(|(proof, signals)| Claim { proof, signals }).collect();
        let deliver = &mut |verdict| verdicts.push(verdict);
        runtime.block_on(self.key.verify_all(runtime, &claims, [2; 32], deliver)).unwrap();
        let checks = runtime.take_trace().phases.into_iter().filter(|phase| phase.name == "check equations");
        (verdicts, checks.map(|phase| phase.tasks.len()).sum())
    }
}

fn check_verdicts<C: Known>() {
    let mut setup = Setup::<C>::new(2);
    let mut verdicts = vec![Valid, EquationFails, WrongSignalCount, BadB(NotInSubgroup)];
    verdicts.extend([BadA, BadB, BadC].map(|verdict| verdict(NotOnCurve)));
    if C::G1::HAS_COFACTOR {
        verdicts.extend([BadA(NotInSubgroup), BadC(NotInSubgroup)]);
    }
    let claims: Vec<_> = verdicts.iter().map(|&verdict| setup.claim_for(verdict)).collect();
    assert_eq!(claims.iter().map(|claim| setup.verify(claim)).collect::<Vec<_>>(), verdicts);
    assert_eq!(setup.verify_all(2, &claims.iter().collect::<Vec<_>>()).0, verdicts);
    // Each fault alone in a batch, where no other gives it away. In first place it leaves the combination empty.
    for (claim, &verdict) in claims.iter().zip(&verdicts) {
        for place in 0..3 {
            let (mut batch, mut expected) = ([&claims[0]; 3], [Valid; 3]);
            (batch[place], expected[place]) = (claim, verdict);
            assert_eq!(setup.verify_all(1, &batch).0, expected);
        }
    }
}

#[test]
fn a_claim_has_one_verdict_alone_and_in_a_batch() {
    check_verdicts::<Spec>();
    check_verdicts::<bls12_381::Spec>();
}

#[test]
fn a_claim_is_bound_to_each_of_its_signals() {
    for count in [0, 1, 70] {
        let mut setup = Setup::<Spec>::new(count);
        let (good, mut bad) = (setup.claim(0), setup.claim(0));
        assert_eq!((setup.key.signals(), setup.verify(&good)), (count, Valid));
        assert_eq!(setup.verify_all(2, &[&good, &bad, &good, &bad, &bad]), (vec![Valid; 5], 1));
        if let Some(last) = bad.1.last_mut() {
            last.0[0] ^= 1;
            assert_eq!(setup.verify_all(1, &[&good, &bad, &good]).0, [Valid, EquationFails, Valid]);
            bad.1.pop();
            assert_eq!(setup.verify(&bad), WrongSignalCount);
        }
        assert_eq!(setup.verify(&(Spec::proof([Fr::from(0); 3]), good.1)), EquationFails);
    }
}

#[test]
fn errors_that_cancel_are_refused_at_every_pair_of_places() {
    const LENGTH: usize = 6;
    let mut setup = Setup::<Spec>::new(1);
    let [under, good, over] = &[-1, 0, 1].map(|error| setup.claim(error));
    for (first, second) in (0..LENGTH).flat_map(|second| (0..second).map(move |first| (first, second))) {
        let (mut batch, mut expected) = ([good; LENGTH], [Valid; LENGTH]);
        (batch[first], batch[second], expected[first], expected[second]) =
            (under, over, EquationFails, EquationFails);
        // In one task, and in two.
        for threads in [1, 2] {
            assert_eq!(setup.verify_all(threads, &batch).0, expected);
        }
    }
}

#[test]
fn a_bad_claim_costs_a_long_batch_few_equations() {
    let mut setup = Setup::<Spec>::new(1);
    let [good, bad] = &[0, 1].map(|error| setup.claim(error));
    let (mut batch, mut expected) = (vec![good; 256 + 40], vec![Valid; 256 + 40]);
    (batch[280], expected[280]) = (bad, EquationFails);
    // Two rounds, the three tasks of the second, and the claims of one task.
    assert_eq!(setup.verify_all(1, &batch), (expected, 2 + 3 + 16));
    assert_eq!(setup.verify_all(1, &[]), (vec![], 0));
}

#[test]
fn a_key_names_its_bad_point_and_tells_if_it_is_forgeable() {
    let (g1, g2) = ([bn254::G1::GENERATOR; 3], [1, 2, 3].map(|n| in_g2(n.into())));
    for (index, point) in [KeyPoint::Alpha, KeyPoint::Ic(0), KeyPoint::Ic(1)].into_iter().enumerate() {
        let mut g1 = g1;
        g1[index].x = g1[index].y;
        assert_eq!(key::<Spec>(&g1, &g2).err(), Some(BadKey { point, fault: NotOnCurve }));
    }
    for (index, point) in [KeyPoint::Beta, KeyPoint::Gamma, KeyPoint::Delta].into_iter().enumerate() {
        let mut g2 = g2;
        g2[index] = point_from_arkworks(&any_point::<ark_bn254::g2::Config>(&mut random()));
        assert_eq!(key::<Spec>(&g1, &g2).err(), Some(BadKey { point, fault: NotInSubgroup }));
    }
    for (delta, is_forgeable) in [(g2[1], true), (g2[1].negated(), true), (g2[0], false)] {
        assert_eq!(key::<Spec>(&g1, &[g2[0], g2[1], delta]).unwrap().is_forgeable(), is_forgeable);
    }
}

fn in_g2(logarithm: Fr) -> Affine<G2Field<Spec>> {
    multiple::<ark_bn254::g2::Config>(logarithm)
}

#[test]
fn blinding_takes_two_whole_scalars_from_the_seed() {
    let random = &mut random();
    let [delta, a, b, c] = [(); 4].map(|()| Fr::rand(random));
    for seed in [[0; 32], std::array::from_fn(|i| i as u8)] {
        let mut stream = ChaCha12Rng::from_seed(seed);
        let draws = std::iter::repeat_with(|| BigInt([(); 4].map(|()| stream.next_u64())));
        let mut scalars = draws.filter(|draw| *draw < Fr::MODULUS).map(Fr::new_unchecked);
        let [t, u] = [(); 2].map(|()| scalars.next().unwrap());

        let blinded = Spec::proof([a, b, c]).blinded(&in_g2(delta), seed).unwrap();
        let expected = Spec::proof([a / t, t * (b + u * delta), c + u * a]);
        assert_eq!((blinded.a, blinded.b, blinded.c), (expected.a, expected.b, expected.c));
    }
}

#[test]
fn a_proof_that_blinding_would_not_hide_is_refused() {
    let (zero, one) = (Fr::from(0), Fr::ONE);
    assert!(Spec::proof([zero, one, one]).blinded(&in_g2(one), [0; 32]).is_none());
    assert!(Spec::proof([one, one, one]).blinded(&in_g2(zero), [0; 32]).is_none());
    assert!(Spec::proof([zero, one, one]).blinded(&in_g2(zero), [0; 32]).is_none());
    assert!(Spec::proof([one, zero, zero]).blinded(&in_g2(one), [0; 32]).is_some());
}
