//! The scalars of a snarkjs key's H points: a b - c on the odd powers of a root of order 2n, where a, b
//! and c are the polynomials through A w, B w and their products.

use super::Products;
use crate::Error;
use crate::field::{Element, Factor, LANES, Lanes};
use crate::ntt::{Coset, Form, Polynomials, ScalarField, Words, fill_runs, load, store};
use crate::runtime::{Buffer, Runtime};

/// Which terms of a b - c to compute. Workers without shared memory take one each, and add the results.
#[derive(Clone, Copy, PartialEq)]
pub enum Terms {
    Both,
    /// a b.
    Product,
    /// -c.
    Negated,
}

impl Terms {
    pub const NAMES: [(&str, Self); 3] = [("ab-c", Self::Both), ("ab", Self::Product), ("-c", Self::Negated)];

    /// How many of a, b and c are transformed.
    pub fn polynomials(self) -> usize {
        match self {
            Self::Both => 3,
            Self::Product => 2,
            Self::Negated => 1,
        }
    }
}

/// The scalars, in natural order. Wiped when dropped.
pub struct Quotient(Buffer<Words>);

impl Quotient {
    /// `shift` has the order 2n.
    pub async fn compute<F: ScalarField>(
        runtime: &Runtime,
        Products(mut rows): Products,
        shift: F,
        terms: Terms,
    ) -> Result<Self, Error> {
        let domain = Coset { len: rows.len() / 2, root: shift.squared(), shift: F::ONE };
        let width = terms.polynomials();
        let mut polynomials = Polynomials::<F>::reserve(&runtime.memory, domain.len, width)?;
        let fill = |index: usize, out: &mut [F::Lanes]| {
            let (mut factors, mut words) = ([F::Lanes::ZERO; 2], [[[0; 8]; LANES]; 2]);
            for (row, sum) in rows[2 * LANES * index..].iter().take(2 * LANES).enumerate() {
                words[row % 2][row / 2] = *sum;
            }
            let (ab, c) = out.split_at_mut(width & 2);
            let ab = if ab.is_empty() { &mut factors[..] } else { ab };
            ab.iter_mut().zip(&words).for_each(|(lanes, words)| load::<F>(lanes, words));
            c.iter_mut().for_each(|c| c.assign_product(&ab[0], &ab[1]));
        };
        polynomials.fill(runtime, Form::Values, &fill).await?;
        polynomials.interpolate(runtime, &domain).await?;
        polynomials.evaluate(runtime, &Coset { shift, ..domain }).await?;

        // With k the constant of `load`, a and b are now n k times too large, and c is n k^2 times.
        let mut k = F::Lanes::ZERO;
        load::<F>(&mut k, &[[1, 0, 0, 0, 0, 0, 0, 0]]);
        let n = domain.size();
        let scale = F::Lanes::splat(&n.squared().times(&k.to_fields()[0]).inverse());
        let n = F::Lanes::splat(&n);
        runtime.begin_phase("store values", 1.0, domain.len);
        fill_runs(runtime, &mut rows[..domain.len], &|first, run| {
            let (mut product, mut c) = (F::Lanes::ZERO, F::Lanes::ZERO);
            for (values, index) in run.chunks_mut(LANES).zip(first / LANES..) {
                let (ab, rest) = polynomials.vectors(Form::Values, index).split_at(width & 2);
                if let [a, b] = ab {
                    product.assign_product(a, b);
                }
                rest.iter().for_each(|value| c.assign_product(value, &n));
                store::<F>(&product.minus(&c).times(&scale), values);
            }
            Ok(())
        })
        .await?;
        Ok(Self(rows))
    }

    pub fn scalars(&mut self) -> &mut [Words] {
        let len = self.0.len() / 2;
        &mut self.0[..len]
    }
}
