//! Seeded points with known discrete logarithms, so that an MSM of any size can be checked with one
//! scalar multiplication.
//!
//! Point i is `[a 3^(i mod n) + b 5^(i div n)] G`, with a and b from the seed: one addition a point, and
//! no small relation between a few of them, which would send an MSM down its exceptional paths.

use std::ops::Range;

use rand_chacha::ChaCha12Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::Error;
use crate::bases::{Bases, Loader, Validation};
use crate::curve::weierstrass::normalize;
use crate::curve::{Affine, Group, LanesOf, Projective, ScalarOf, Xyzz};
use crate::field::{Element, Factor, Field, Lanes, PrimeField, lane_groups};
use crate::plan::{Accumulator, TableShape};
use crate::runtime::{Runtime, lock, pieces};
use crate::scalars::Scalar;

/// n in the formula above.
const COLUMNS: usize = 256;

/// The logarithms of the points.
struct Logarithms<F> {
    columns: Vec<F>,
    first_row: F,
}

impl<F: PrimeField<Words = [u32; 8]>> Logarithms<F> {
    fn new(seed: u64) -> Self {
        let mut random = ChaCha12Rng::seed_from_u64(seed);
        let mut element = || (0..8).fold(F::ZERO, |high, _| shifted_in(high, random.next_u32()));
        let (first_column, first_row, three) = (element(), element(), shifted_in(F::ZERO, 3));
        let columns = std::iter::successors(Some(first_column), |column| Some(column.times(&three)));
        Self { columns: columns.take(COLUMNS).collect(), first_row }
    }

    fn row(&self, row: usize) -> F {
        let five = shifted_in(F::ZERO, 5);
        let step = |power: F, bit: u32| {
            if row >> bit & 1 == 1 { power.squared().times(&five) } else { power.squared() }
        };
        (0..usize::BITS - row.leading_zeros()).rev().fold(F::ONE, step).times(&self.first_row)
    }

    /// The logarithm of the sum of `scalars` times the points from `offset` on.
    fn combine(&self, scalars: &[Scalar], offset: usize) -> F {
        let (mut sum, mut row) = (F::ZERO, F::ZERO);
        for (index, scalar) in (offset..).zip(scalars) {
            if index == offset || index.is_multiple_of(COLUMNS) {
                row = self.row(index / COLUMNS);
            }
            let (magnitude, negative) = scalar.magnitude();
            let term = F::from_integer(magnitude)
                .expect("it is below r")
                .times(&self.columns[index % COLUMNS].plus(&row));
            sum = if negative { sum.minus(&term) } else { sum.plus(&term) }.reduced();
        }
        sum
    }
}

/// `high 2^32 + low`.
#[inline(never)]
fn shifted_in<F: Field>(high: F, low: u32) -> F {
    let digits = [F::ZERO, F::ONE];
    let step = |sum: F, bit: u32| sum.doubled().reduced().plus(&digits[(low >> bit & 1) as usize]).reduced();
    (0..u32::BITS).rev().fold(high, step)
}

fn times_generator<G: Group>(logarithm: &ScalarOf<G>) -> Xyzz<G::Field> {
    Xyzz::linear_combination(&[(&logarithm.to_integer(), Xyzz::from_affine(&G::GENERATOR, &G::Field::ONE))])
}

/// The points with these `indices`.
pub async fn points<G: Group>(
    runtime: &Runtime,
    seed: u64,
    indices: Range<usize>,
) -> Result<Bases<G>, Error> {
    let logarithms = Logarithms::<ScalarOf<G>>::new(seed);
    let first_row = indices.start / COLUMNS;
    let chain = |first, count: usize, doublings| -> Vec<_> {
        let next = |point: &Xyzz<G::Field>| Some(point.double_repeatedly(doublings).add(point));
        std::iter::successors(Some(times_generator::<G>(&first)), next)
            .take(count)
            .map(|point| point.to_affine())
            .collect()
    };
    let columns = chain(logarithms.columns[0], COLUMNS.min(indices.end), 1);
    let rows = chain(logarithms.row(first_row), indices.end.div_ceil(COLUMNS) - first_row, 2);

    let one = &LanesOf::<G>::splat(&G::Field::ONE);
    let lanes = |points| Xyzz::from_affine(&Affine::from_points(&points), one);
    let sums = |_, new: Range<usize>| {
        let groups = lane_groups(indices.start + new.start..indices.start + new.end);
        let sum = |at: [usize; _]| {
            lanes(at.map(|i| columns[i % COLUMNS])).add(&lanes(at.map(|i| rows[i / COLUMNS - first_row])))
        };
        (normalize(&groups.map(sum).collect::<Vec<_>>()), None)
    };
    let mut loader = Loader::new(&runtime.memory, TableShape::NONE, indices.len())?;
    loader.append_with(runtime, indices.len(), sums).await?;
    loader.finish(runtime, Validation::None, Some(Accumulator::Affine)).await
}

/// What an MSM of `scalars` with the points from `offset` on must give.
pub async fn expected_sum<G: Group>(
    runtime: &Runtime,
    seed: u64,
    scalars: &[Scalar],
    offset: usize,
) -> Result<Affine<G::Field>, Error> {
    const SCALARS_PER_TASK: usize = 4096;
    let (logarithms, sum) = (Logarithms::new(seed), std::sync::Mutex::new(ScalarOf::<G>::ZERO));
    let add = |(): &mut (), range: Range<usize>| {
        let part = logarithms.combine(&scalars[range.clone()], offset + range.start);
        let mut sum = lock(&sum);
        *sum = sum.plus(&part).reduced();
        Ok(())
    };
    runtime.begin_phase("expected sum", 1.0, scalars.len());
    runtime
        .for_each(pieces(0..scalars.len(), SCALARS_PER_TASK).map(|range| ((), range)), SCALARS_PER_TASK, add)
        .await?;
    Ok(times_generator::<G>(&lock(&sum)).to_affine())
}
