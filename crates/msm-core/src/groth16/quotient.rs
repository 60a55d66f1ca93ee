//! a b - c on a coset, where a, b and c are the polynomials through A w, B w and their products. That is the
//! quotient h times the vanishing polynomial, which has one value on the whole coset.

use crate::Error;
use crate::field::{Element, Factor, LANES, Lanes};
use crate::ntt::{Coset, Form, Polynomials, ScalarField, Words, load, root_of_unity, store};
use crate::runtime::Runtime;
use crate::vectors::{Vector, loading_factor};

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

    /// The most that [`quotient`] holds for each row of the domain, its argument included.
    pub fn bytes_a_row<F: ScalarField>(self) -> usize {
        2 * size_of::<Words>() + self.polynomials() * size_of::<F::Lanes>() / LANES
    }
}

/// The coset of a snarkjs key: the odd powers of a root of order 2 `len`, which comes from 5 on both its curves.
pub fn snarkjs_coset<F: ScalarField>(len: usize) -> Option<Coset<F>> {
    let shift = root_of_unity::<F>(5, len.ilog2() + 1)?;
    Some(Coset { len, root: shift.squared(), shift })
}

/// `rows` has A w and B w, alternating, which are values on the subgroup that `coset` is a shift of.
pub async fn quotient<F: ScalarField>(
    runtime: &Runtime,
    rows: Vector<F>,
    coset: &Coset<F>,
    terms: Terms,
) -> Result<Vector<F>, Error> {
    assert!(rows.len() == 2 * coset.len);
    let width = terms.polynomials();
    let mut polynomials = Polynomials::<F>::reserve(&runtime.memory, coset.len, width)?;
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
    drop(rows);
    polynomials.interpolate(runtime, &Coset { shift: F::ONE, ..*coset }).await?;
    polynomials.evaluate(runtime, coset).await?;

    // With k the loading factor, a and b are now n k times too large, and c is n k^2 times.
    let n = coset.size();
    let scale = F::Lanes::splat(&n.squared().times(&loading_factor::<F>()).inverse());
    let n = F::Lanes::splat(&n);
    Vector::from_runs(runtime, coset.len, &|first, run| {
        let (mut product, mut c) = (F::Lanes::ZERO, F::Lanes::ZERO);
        for (values, index) in run.chunks_mut(LANES).zip(first / LANES..) {
            let (ab, rest) = polynomials.vectors(Form::Values, index).split_at(width & 2);
            if let [a, b] = ab {
                product.assign_product(a, b);
            }
            rest.iter().for_each(|value| c.assign_product(value, &n));
            store::<F>(&product.minus(&c).times(&scale), values);
        }
    })
    .await
}
