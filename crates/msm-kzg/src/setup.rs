//! A setup in the one form that commitments and cell proofs share.
//!
//! Write a polynomial as the sum of X^a f_a(X^64), for a below 64, and let T be tau^64. For each 128th root of
//! unity y, the setup has the 64 points
//!
//! ```text
//! R(y, a) = tau^a (1 + T / y + ... + (T / y)^63) / 128
//! ```
//!
//! of Feist and Khovratovich's method. Let u(y) be the sum of f_a(y) R(y, a). Where y is a 64th root, R(y, a) is half
//! of tau^a L_y(T), with Lagrange's polynomial. So those u(y) add up to half of the commitment, and the ceremony's
//! own Lagrange points need not be downloaded.

use msm_core::curve::{Affine, Group, Xyzz};
use msm_core::curves::bls12_381::{G1, G2, Spec};
use msm_core::field::Field;
use msm_core::pairing::Prepared;
use msm_core::runtime::Buffer;

use crate::basis::Basis;
use crate::field::{domain, reverse_bits};
use crate::points::{Point, decode, encode, transform};
use crate::polynomial::Polynomial;
use crate::refusal::{Item, Outcome};
use crate::runtime::{list, memory};
use crate::{
    Bytes48, Bytes96, CELLS_PER_BLOB, CELLS_PER_EXT_BLOB, FIELD_ELEMENTS_PER_BLOB, FIELD_ELEMENTS_PER_CELL,
};

pub struct Setup {
    /// 1, tau and T in G2.
    g2: Prepared<Spec>,
    /// The powers of tau below T.
    pub monomials: Buffer<Point>,
    /// R(y, a) for the even powers y of the 128th root, and for the odd ones.
    bases: [Basis; 2],
}

/// What a proof's divisor has beside its constant.
#[derive(Clone, Copy)]
pub enum Power {
    Tau = 1,
    TauTo64 = 2,
}

impl Setup {
    /// The inverse of [`Self::encode`]. The points are trusted.
    pub fn decode(bytes: &[u8]) -> Outcome<Self> {
        let (g2, g1) = bytes.split_at(2 * size_of::<Bytes96>());
        let (g2, g1): (&[Bytes96], &[Bytes48]) = (g2.as_chunks().0, g1.as_chunks().0);
        let (monomials, bases) = g1.split_at(FIELD_ELEMENTS_PER_CELL);
        let g2 = decode::<G2>(g2.len(), &|i| (&g2[i], Item("setup", i)))?;
        let roots = domain(CELLS_PER_EXT_BLOB);
        let basis = |parity| {
            let points = &bases[parity * FIELD_ELEMENTS_PER_BLOB..][..FIELD_ELEMENTS_PER_BLOB];
            Basis::new(roots.part(parity, 2), points)
        };
        Ok(Self {
            g2: Prepared::new(memory(), &[G2::GENERATOR, g2[0], g2[1], Affine::INFINITY])?,
            monomials: decode::<G1>(monomials.len(), &|i| (&monomials[i], Item("setup", i)))?,
            bases: [basis(0)?, basis(1)?],
        })
    }

    /// From the powers of tau in both groups. It takes 64 transforms of points.
    pub fn encode(g1: &[Point], g2: &[Bytes96]) -> Outcome<Buffer<u8>> {
        let g2 = [g2[1], g2[FIELD_ELEMENTS_PER_CELL]];
        let g1_count = FIELD_ELEMENTS_PER_CELL * (1 + CELLS_PER_EXT_BLOB);
        let mut bytes = list(size_of_val(&g2) + g1_count * size_of::<Bytes48>(), 0)?;
        let (head, records) = bytes.split_at_mut(size_of_val(&g2));
        head.copy_from_slice(g2.as_flattened());
        let (monomials, bases) = records.as_chunks_mut().0.split_at_mut(FIELD_ELEMENTS_PER_CELL);
        for (a, monomial) in monomials.iter_mut().enumerate() {
            *monomial = encode(&g1[a]);
            let column: Vec<_> = g1[a..].iter().step_by(FIELD_ELEMENTS_PER_CELL).copied().collect();
            for (j, point) in transform(&column, domain(CELLS_PER_EXT_BLOB), true)?.iter().enumerate() {
                let row = j % 2 * CELLS_PER_BLOB + j / 2;
                bases[row * FIELD_ELEMENTS_PER_CELL + a] = encode(point);
            }
        }
        Ok(bytes)
    }

    /// The polynomial at tau.
    pub fn commit(&mut self, polynomial: &Polynomial) -> Outcome<Point> {
        let half = Xyzz::from_affine(&self.bases[0].total(polynomial)?, &Field::ONE);
        Ok(Xyzz::sum(&[half, half]))
    }

    /// For each cell, the quotient by its X^64 - y, at tau.
    ///
    /// As a function of y, that is a polynomial of degree 62. Its coefficients are those of u from the first to the 63rd.
    pub fn commit_to_cell_quotients(&mut self, polynomial: &Polynomial) -> Outcome<Vec<Point>> {
        let halves = [self.bases[0].sums(polynomial)?, self.bases[1].sums(polynomial)?];
        let u: Vec<_> = (0..CELLS_PER_EXT_BLOB).map(|j| halves[j % 2][j / 2]).collect();
        // R has the inverse transform's factor already.
        let roots = domain(CELLS_PER_EXT_BLOB);
        let coefficients = transform(&u, roots.inverted(), false)?;
        let quotients = transform(&coefficients[1..CELLS_PER_BLOB], roots, false)?;
        Ok((0..CELLS_PER_EXT_BLOB).map(|cell| quotients[reverse_bits(cell, CELLS_PER_EXT_BLOB)]).collect())
    }

    /// Whether `product` is `point` times `power`.
    pub fn is_multiple(&self, product: &Point, point: &Point, power: Power) -> bool {
        let mut points = [product.negated(), Point::INFINITY, Point::INFINITY, Point::INFINITY];
        points[power as usize] = *point;
        self.g2.miller_product(&points).pairs_to_one()
    }
}
