//! The fixed points that meet a polynomial's remainders. They are decoded when they are first used, and get a table
//! once they have been used often.

use msm_core::bases::Bases;
use msm_core::curve::StoredOf;
use msm_core::curves::bls12_381::G1;
use msm_core::field::PrimeField;
use msm_core::ntt::Coset;
use msm_core::plan::{Method, TableShape};
use msm_core::runtime::Buffer;

use crate::field::Fr;
use crate::points::{Point, decode, lincombs, to_bases};
use crate::polynomial::{Polynomial, remainders};
use crate::refusal::{Item, Outcome};
use crate::runtime::{list, memory, runtime, wait};
use crate::{Bytes48, FIELD_ELEMENTS_PER_BLOB, FIELD_ELEMENTS_PER_CELL};

/// One window for a commitment, and two for the short sums of cell proofs.
const TABLE_STRIDE: u32 = 13;
/// A table takes as long as fourteen commitments and saves a fifth of each, so it pays after seventy. An app that has
/// done about half as many is taken to go on. One transaction's six blobs stay below this.
const WORK_BEFORE_TABLE: usize = 32;
/// What it saves of the short sums, in what it saves of a commitment.
const WORK_OF_SUMS: usize = 4;
/// What a table must leave free, for the calls themselves.
const WORKING_BYTES: u64 = 6 << 20;

pub struct Basis {
    coset: Coset<Fr>,
    encoded: Buffer<Bytes48>,
    bases: Option<Bases<G1>>,
    /// So far, in commitments.
    work: usize,
}

impl Basis {
    /// `encoded` has 64 points for each y of `coset`.
    pub fn new(coset: Coset<Fr>, encoded: &[Bytes48]) -> Outcome<Self> {
        let mut copy = list(encoded.len(), [0; _])?;
        copy.copy_from_slice(encoded);
        Ok(Self { coset, encoded: copy, bases: None, work: 0 })
    }

    /// For each y, the sum of its points times the coefficients of the remainder modulo X^64 - y.
    pub fn sums(&mut self, polynomial: &Polynomial) -> Outcome<Vec<Point>> {
        let scalars = remainders(polynomial, &self.coset)?;
        lincombs(self.bases_for(WORK_OF_SUMS)?, &scalars, FIELD_ELEMENTS_PER_CELL)
    }

    /// All of those sums together, as one MSM.
    pub fn total(&mut self, polynomial: &Polynomial) -> Outcome<Point> {
        let scalars = remainders(polynomial, &self.coset)?;
        Ok(lincombs(self.bases_for(1)?, &scalars, FIELD_ELEMENTS_PER_BLOB)?[0])
    }

    fn bases_for(&mut self, work: usize) -> Outcome<&Bases<G1>> {
        let bases = match &mut self.bases {
            Some(bases) => bases,
            absent => {
                let points = decode::<G1>(self.encoded.len(), &|i| (&self.encoded[i], Item("setup", i)))?;
                absent.insert(to_bases(points.len(), &|index| points[index])?)
            }
        };
        self.work = self.work.saturating_add(work);
        if self.work > WORK_BEFORE_TABLE
            && bases.shape() == TableShape::NONE
            && let Some(table) = table_of(bases)
        {
            *bases = table;
        }
        Ok(bases)
    }
}

/// `None` where memory is short.
fn table_of(bases: &Bases<G1>) -> Option<Bases<G1>> {
    let shape = TableShape::new(Method::Bgmw, TABLE_STRIDE, Fr::BITS)?;
    let bytes = bases.len() * shape.points_per_base() * 2 * size_of::<StoredOf<G1>>();
    memory().check(bytes as u64 + WORKING_BYTES).ok()?;
    wait(bases.precompute(runtime(), shape)).ok()
}
