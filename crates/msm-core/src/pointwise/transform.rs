//! The number-theoretic transform of points.
//!
//! Multiplying a point by a twiddle costs as much as 180 additions, most of them doublings, so nothing else counts.
//! The order is Stockham's, where each stage reads one list and writes the next, and no permutation is left to do.

use std::ops::Range;

use super::Points;
use super::pass::{Pass, append};
use super::tile::{Effort, Tile};
use crate::Error;
use crate::field::{Factor, PrimeField};
use crate::ntt::{Coset, Transform, power};
use crate::runtime::Runtime;
use crate::scalars::Scalar;

/// The outputs of `transform`, which are bases of the same group as `points`.
pub async fn transform<F: PrimeField<Words = [u32; 8]>>(
    runtime: &Runtime,
    points: &dyn Points,
    transform: &Transform<F>,
) -> Result<Box<dyn Points>, Error> {
    assert!(points.count() == transform.coset.len && transform.first < transform.parts);
    let stages = plan(transform);
    runtime.begin_phase(
        "transform points",
        1.0,
        stages.iter().map(|stage| stage.effort().work(stage.count)).sum(),
    );
    let mut latest: Option<Box<dyn Points>> = None;
    for stage in &stages {
        let pass = Pass {
            points: latest.as_deref().unwrap_or(points),
            others: None,
            count: stage.count,
            effort: stage.effort(),
            describe: &|sums, tile| stage.describe(sums, tile),
        };
        let records = pass.encode(runtime, None).await?;
        latest = None;
        append(runtime, &mut **latest.insert(points.reserve(&runtime.memory, stage.count)?), &records).await;
    }
    Ok(latest.expect("there is a stage"))
}

/// One pass, with `count` outputs.
struct Stage<F> {
    count: usize,
    kind: Kind<F>,
}

enum Kind<F> {
    /// Takes a polynomial modulo `x^count - factor`, from twice as many coefficients.
    Fold {
        factor: F,
    },
    Products(Products<F>),
    /// Ends the butterflies whose products lie side by side.
    Sums {
        radix: usize,
    },
    /// Multiplies each by its point of a coset.
    Scale(Coset<F>),
}

/// The products in the butterflies that make `blocks` transforms out of `radix` times as many. Value k of transform
/// r lies at `k blocks + r`.
///
/// With the twiddle t and i^2 = -1, the values a, b, c and d give a, t^2 c, t b + t^3 d and i (t b - t^3 d). That
/// is three runs of doublings, where two stages of radix 2 have four.
struct Products<F> {
    radix: usize,
    blocks: usize,
    /// The twiddle of each k.
    twiddles: Coset<F>,
    /// Block 0 is multiplied by this, which reaches every output, and costs nothing where there is a twiddle.
    scale: F,
    /// What its a is multiplied by: the scale in the first stage that has one, and afterwards 1.
    scale_of_first: F,
}

fn plan<F: PrimeField>(&Transform { coset, inverse, parts, first }: &Transform<F>) -> Vec<Stage<F>> {
    // Coefficient i is the value at root^-i, times shift^-i / len.
    let (whole, factors) = if inverse {
        let Coset { len, root, shift } = coset.inverted();
        (Coset { len, root, shift: F::ONE }, Coset { len, root: shift, shift: coset.size().inverse() })
    } else {
        (coset, Coset { root: F::ONE, shift: F::ONE, ..coset })
    };
    let (part, factors) = (whole.part(first, parts), factors.part(first, parts));
    let scales_afterwards = factors.root != F::ONE || part.len < 4;

    let mut stages = Vec::new();
    let mut count = whole.len;
    while count > part.len {
        count /= 2;
        stages.push(Stage { count, kind: Kind::Fold { factor: power(&part.shift, count) } });
    }
    let mut blocks = count;
    while blocks > 1 {
        let radix = if blocks.ilog2() % 2 == 1 { 2 } else { 4 };
        let is_first = 2 * blocks >= count;
        blocks /= radix;
        let twiddles =
            Coset { len: count / blocks, root: power(&part.root, blocks), shift: power(&part.shift, blocks) };
        // A stage of radix 2 comes first, and seldom multiplies at all.
        let scale = if scales_afterwards || radix == 2 { F::ONE } else { factors.shift };
        let scale_of_first = if is_first { scale } else { F::ONE };
        stages.push(Stage {
            count,
            kind: Kind::Products(Products { radix, blocks, twiddles, scale, scale_of_first }),
        });
        stages.push(Stage { count, kind: Kind::Sums { radix } });
    }
    if scales_afterwards {
        stages.push(Stage { count, kind: Kind::Scale(factors) });
    }
    stages
}

impl<F: PrimeField<Words = [u32; 8]>> Stage<F> {
    fn effort(&self) -> Effort {
        if let Kind::Sums { .. } = self.kind { Effort::Steps(3) } else { Effort::Products }
    }

    fn describe(&self, sums: Range<usize>, tile: &mut Tile) {
        match &self.kind {
            Kind::Fold { factor } => {
                let (one, factor) = (scalar(&F::ONE), scalar(factor));
                sums.for_each(|sum| tile.sum_of_products(&[(sum, one), (sum + self.count, factor)]));
            }
            Kind::Products(products) => products.describe(sums, tile),
            &Kind::Sums { radix } => {
                let butterflies = self.count / radix;
                for sum in sums {
                    let (products, output) = (sum % butterflies * radix, sum / butterflies);
                    tile.add(products, false);
                    tile.add(products + 1, output % 2 == 1);
                    if radix == 4 {
                        tile.add(products + 2 + output % 2, output >= 2);
                    }
                    tile.end_sum();
                }
            }
            Kind::Scale(factors) => {
                let mut factor = factors.point(sums.start);
                for sum in sums {
                    tile.sum_of_products(&[(sum, scalar(&factor))]);
                    factor = factor.times(&factors.root);
                }
            }
        }
    }
}

impl<F: PrimeField<Words = [u32; 8]>> Products<F> {
    fn describe(&self, sums: Range<usize>, tile: &mut Tile) {
        let &Self { radix, blocks, ref twiddles, .. } = self;
        let butterflies = sums.start / radix..sums.end / radix;
        let (mut twiddle, i) =
            (twiddles.point(butterflies.start / blocks), power(&twiddles.root, twiddles.len / 4));
        for butterfly in butterflies {
            let (k, block) = (butterfly / blocks, butterfly % blocks);
            let [a, b, c, d] = [0, 1, 2, 3].map(|input| (k * radix + input) * blocks + block);
            let (scale, scale_of_first) =
                if block == 0 { (self.scale, self.scale_of_first) } else { (F::ONE, F::ONE) };
            let t = scale.times(&twiddle);
            tile.sum_of_products(&[(a, scalar(&scale_of_first))]);
            if radix == 2 {
                tile.sum_of_products(&[(b, scalar(&t))]);
            } else {
                let t2 = t.times(&twiddle);
                let t3 = t2.times(&twiddle);
                tile.sum_of_products(&[(c, scalar(&t2))]);
                tile.sum_of_products(&[(b, scalar(&t)), (d, scalar(&t3))]);
                tile.sum_of_products(&[(b, scalar(&t.times(&i))), (d, scalar(&t3.times(&i).negated()))]);
            }
            if block == blocks - 1 {
                twiddle = twiddle.times(&twiddles.root);
            }
        }
    }
}

#[inline(never)]
fn scalar<F: PrimeField<Words = [u32; 8]>>(value: &F) -> Scalar {
    Scalar::centered(value.to_integer(), &F::MODULUS)
}
