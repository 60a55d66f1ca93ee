//! Verifying a proof: e(A, B) = e(alpha, beta) e(IC_0 + the sum of signal_i IC_i, gamma) e(C, delta).

use std::ops::Range;
use std::sync::Mutex;

use super::Proof;
use crate::bases::{Bases, Loader, Seed, Validation};
use crate::codec::{Decoder, Format};
use crate::curve::weierstrass::lanes_in_subgroup;
use crate::curve::{Affine, Group, LanesOf, Projective, Xyzz};
use crate::field::{Element, Field, LANES, Lanes, Mask};
use crate::msm::{self, Msm};
use crate::ntt::Words;
use crate::pairing::{self, G1Field, G2Field, MillerProduct, Pairing, in_tasks, miller_loop};
use crate::plan::{TableShape, Tuning};
use crate::runtime::{Runtime, lock};
use crate::scalars::Scalar;
use crate::{Error, Fault};

/// A proof, whose points may be anything, and the public signals that it is said to prove.
pub struct Claim<'a, C: Pairing> {
    pub proof: &'a Proof<C>,
    pub signals: &'a [Scalar],
}

/// What is found of a claim. Of several faults, it is the first in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Valid,
    /// The key takes another number of public signals.
    WrongSignalCount,
    BadA(Fault),
    BadB(Fault),
    BadC(Fault),
    EquationFails,
}

/// A point of a verification key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyPoint {
    Alpha,
    Beta,
    Gamma,
    Delta,
    Ic(usize),
}

/// The first point of a key that is not in its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadKey {
    pub point: KeyPoint,
    pub fault: Fault,
}

/// A verification key whose points are all in their groups.
///
/// Beta, gamma and delta take the three lanes that B leaves free in Miller's loop, so neither their lines nor
/// e(alpha, beta) would be worth keeping.
pub struct VerifyingKey<C: Pairing> {
    pub(super) alpha: Affine<G1Field<C>>,
    pub(super) beta: Affine<G2Field<C>>,
    gamma: Affine<G2Field<C>>,
    pub(super) delta: Affine<G2Field<C>>,
    ic_0: Affine<G1Field<C>>,
    /// Alpha, and then all of IC.
    g1: Bases<C::G1>,
}

/// Where the points of the public signals start in a key's `g1`.
const IC_1: usize = 2;

/// The equation of one claim, or a weighted sum of those of several.
pub(super) struct Equation<'a, C: Pairing> {
    pub claim: Claim<'a, C>,
    /// What multiplies alpha and IC_0.
    pub weight: Words,
    /// More factors on the side of e(A, B).
    pub others: Option<&'a MillerProduct<C>>,
}

impl<'a, C: Pairing> Equation<'a, C> {
    pub fn of(&Claim { proof, signals }: &Claim<'a, C>) -> Self {
        Self { claim: Claim { proof, signals }, weight: [1, 0, 0, 0, 0, 0, 0, 0], others: None }
    }
}

impl<C: Pairing> VerifyingKey<C> {
    /// `g1` has the records of alpha and IC, and `g2` those of beta, gamma and delta. The `seed` is for
    /// [`Validation::Subgroup`].
    pub async fn new(
        runtime: &Runtime,
        g1: &[u8],
        g2: &[u8],
        format: &Format,
        seed: Seed,
    ) -> Result<Result<Self, BadKey>, Error> {
        if g1.len() < IC_1 * format.size::<G1Field<C>>() || g2.len() != 3 * format.size::<G2Field<C>>() {
            return Err(Error::BadOption(
                "a verification key needs alpha, beta, gamma, delta and a point of IC",
            ));
        }
        let (mut loader, validation) =
            (Loader::new(&runtime.memory, TableShape::NONE, 0)?, Validation::Subgroup(seed));
        let loaded = match loader.append(runtime, g1, format, validation).await {
            Ok(()) => loader.finish(runtime, validation, None).await,
            Err(error) => Err(error),
        };
        match loaded {
            Ok(g1) => Ok(Self::with_g2(g1, g2, format)),
            Err(Error::BadPoint { index, fault }) => {
                Ok(Err(BadKey { point: index.checked_sub(1).map_or(KeyPoint::Alpha, KeyPoint::Ic), fault }))
            }
            Err(error) => Err(error),
        }
    }

    fn with_g2(g1: Bases<C::G1>, records: &[u8], format: &Format) -> Result<Self, BadKey> {
        let size = records.len() / 3;
        let (g2, bad) =
            Decoder::<C::G2>::new(format, true).decode(0..3, |index| &records[index * size..][..size]);
        let members = lanes_in_subgroup::<C::G2>(&g2[0]).trailing_ones() as usize;
        let (index, fault) =
            bad.filter(|&(index, _)| index <= members).unwrap_or((members, Fault::NotInSubgroup));
        if let Some(&point) = [KeyPoint::Beta, KeyPoint::Gamma, KeyPoint::Delta].get(index) {
            return Err(BadKey { point, fault });
        }
        let [alpha, ic_0, ..] = pairing::points(&g1, 0..IC_1)[0].to_points();
        let [beta, gamma, delta, _] = g2[0].to_points();
        Ok(Self { alpha, beta, gamma, delta, ic_0, g1 })
    }

    /// How many public signals a claim has.
    pub fn signals(&self) -> usize {
        self.g1.len() - IC_1
    }

    /// Whether delta is gamma or its negative. Then C can cancel any signals, and anyone can prove anything.
    pub fn is_forgeable(&self) -> bool {
        // Only a point and its negative share their x.
        self.delta.x == self.gamma.x
    }

    pub async fn verify(&self, runtime: &Runtime, claim: &Claim<'_, C>) -> Result<Verdict, Error> {
        Ok(self.judge_all(runtime, &[Equation::of(claim)]).await?[0])
    }

    pub(super) async fn judge_all(
        &self,
        runtime: &Runtime,
        equations: &[Equation<'_, C>],
    ) -> Result<Vec<Verdict>, Error> {
        let (mut msms, mut sums) = (Vec::new(), Vec::new());
        for Equation { claim: Claim { signals, .. }, .. } in equations {
            msms.push(Msm::new(
                &self.g1,
                &signals[..signals.len().min(self.signals())],
                IC_1,
                Tuning::default(),
            )?);
        }
        msm::run_all(runtime, &msms, 0.1, &mut |sum, _| sums.push(sum)).await?;

        let verdicts = Mutex::new(vec![Verdict::EquationFails; equations.len()]);
        let judge = |Range { start: index, .. }| {
            let verdict = self.judge(&equations[index], &sums[index]);
            lock(&verdicts)[index] = verdict;
        };
        runtime.begin_phase("check equations", 0.5, equations.len());
        in_tasks(runtime, 0..equations.len(), 1, &judge).await;
        Ok(std::mem::take(&mut lock(&verdicts)))
    }

    /// `sum` is that of the signals times their points.
    fn judge(&self, equation: &Equation<C>, sum: &Affine<G1Field<C>>) -> Verdict {
        let Equation { claim: Claim { proof: Proof { a, b, c }, signals }, weight, others } = equation;
        if signals.len() != self.signals() {
            return Verdict::WrongSignalCount;
        }
        let lift = |point| Xyzz::from_affine(point, &Field::ONE);
        let weighted = |point| Xyzz::linear_combination(&[(weight, lift(point))]);
        let (alpha, inputs) =
            (weighted(&self.alpha).to_affine(), weighted(&self.ic_0).add(&lift(sum)).to_affine());

        let g1 = Affine::from_points(&[a.negated(), alpha, inputs, *c]);
        let g2 = Affine::from_points(&[*b, self.beta, self.gamma, self.delta]);
        let (product, in_g2) = miller_loop::<C>(&[g1], &[g2]);
        let (of_g1, of_g2) = (Membership::of::<C::G1>(&g1), Membership::given::<C::G2>(&g2, in_g2));
        let bad_point = (of_g1.fault(0).map(Verdict::BadA))
            .or(of_g2.fault(0).map(Verdict::BadB))
            .or(of_g1.fault(LANES - 1).map(Verdict::BadC));
        match bad_point {
            Some(verdict) => verdict,
            None if others.unwrap_or(&MillerProduct::empty()).times(&product).pairs_to_one() => {
                Verdict::Valid
            }
            None => Verdict::EquationFails,
        }
    }
}

/// Which of four points are in their group.
pub(super) struct Membership {
    on_curve: Mask,
    /// Means nothing off the curve.
    in_subgroup: Mask,
}

impl Membership {
    pub fn of<G: Group>(points: &Affine<LanesOf<G>>) -> Self {
        let in_subgroup =
            if G::HAS_COFACTOR { lanes_in_subgroup::<G>(points) } else { LanesOf::<G>::ALL_LANES };
        Self::given::<G>(points, in_subgroup)
    }

    #[inline(never)]
    pub fn given<G: Group>(points: &Affine<LanesOf<G>>, in_subgroup: Mask) -> Self {
        Self { on_curve: points.lanes_on_curve(&Lanes::splat(&G::B)) | points.infinite_lanes(), in_subgroup }
    }

    pub fn is_full(&self) -> bool {
        (self.on_curve & self.in_subgroup).count_ones() == LANES as u32
    }

    fn fault(&self, lane: usize) -> Option<Fault> {
        match (self.on_curve >> lane & 1, self.in_subgroup >> lane & 1) {
            (0, _) => Some(Fault::NotOnCurve),
            (_, 0) => Some(Fault::NotInSubgroup),
            _ => None,
        }
    }
}
