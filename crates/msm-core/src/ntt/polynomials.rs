//! Polynomials that are transformed together, and the passes that threads share.

use super::butterflies::Butterflies;
use super::{Coset, ScalarField};
use crate::Error;
use crate::field::{Element, Factor, LANES, Lanes};
use crate::runtime::{Buffer, Memory, Runtime};

/// The vectors of each polynomial in one task. The levels within a tile stay in a core's cache.
const TILE: usize = 256;
/// The head needs a vector from each quarter. Shorter polynomials are evaluated point by point.
const SHORTEST_WITH_BUTTERFLIES: usize = LANES * LANES;

type Visit<'a, L> = dyn Fn(usize, &mut [L]) + Sync + 'a;

/// What the vectors hold. Either way a vector is four consecutive items, but the vectors are out of order.
#[derive(Clone, Copy)]
pub enum Form {
    /// One vector from each quarter in turn.
    Coefficients,
    /// In bit-reversed order.
    Values,
}

/// `width` polynomials of `len` coefficients, which share the making of twiddles. Wiped when dropped.
pub struct Polynomials<F: ScalarField> {
    /// One vector of each polynomial in turn.
    vectors: Buffer<F::Lanes>,
    len: usize,
    width: usize,
}

impl<F: ScalarField> Polynomials<F> {
    pub fn reserve(memory: &Memory, len: usize, width: usize) -> Result<Self, Error> {
        assert!(len.is_power_of_two());
        let vectors = memory.reserve_secret(len.div_ceil(LANES) * width)?.filled(F::Lanes::ZERO);
        Ok(Self { vectors, len, width })
    }

    /// The items from `4 index` on, of each polynomial.
    pub fn vectors(&self, form: Form, index: usize) -> &[F::Lanes] {
        let bits = self.len.div_ceil(LANES).ilog2();
        let place = match form {
            Form::Coefficients => rotate_left(index, bits, 2),
            Form::Values => reverse(index, bits),
        };
        &self.vectors[place * self.width..][..self.width]
    }

    /// Has `fill` write each of [`Self::vectors`], given its index.
    pub async fn fill(
        &mut self,
        runtime: &Runtime,
        form: Form,
        fill: &Visit<'_, F::Lanes>,
    ) -> Result<(), Error> {
        let (bits, width) = (self.len.div_ceil(LANES).ilog2(), self.width);
        runtime.begin_phase("load values", 0.05, self.len / LANES);
        self.each_tile(runtime, &|first, tile| {
            for (vectors, place) in tile.chunks_exact_mut(width).zip(first..) {
                let index = match form {
                    Form::Coefficients => rotate_left(place, bits, bits.saturating_sub(2)),
                    Form::Values => reverse(place, bits),
                };
                fill(index, vectors);
            }
        })
        .await
    }

    /// From coefficients to the values on `coset`.
    pub async fn evaluate(&mut self, runtime: &Runtime, coset: &Coset<F>) -> Result<(), Error> {
        self.transform(runtime, coset, false).await
    }

    /// From the values on `coset` to `len` times the coefficients.
    pub async fn interpolate(&mut self, runtime: &Runtime, coset: &Coset<F>) -> Result<(), Error> {
        self.transform(runtime, &coset.inverted(), true).await
    }

    async fn transform(&mut self, runtime: &Runtime, coset: &Coset<F>, merging: bool) -> Result<(), Error> {
        assert!(coset.len == self.len);
        if self.len < SHORTEST_WITH_BUTTERFLIES {
            self.transform_directly(coset, merging);
            return Ok(());
        }
        let butterflies = &*Butterflies::new(coset, self.width, merging);
        let levels = (self.len / LANES).ilog2();
        // The head, each level whose spans are longer than a tile, and the rest.
        let passes = levels.saturating_sub(TILE.ilog2()) + 2;
        runtime.begin_phase("transform", if merging { 0.5 } else { 0.9 }, passes as usize * self.len / LANES);
        for step in 0..passes {
            match if merging { passes - 1 - step } else { step } {
                0 => self.each_tile(runtime, &|_, tile| butterflies.head(tile)).await?,
                pass if pass < passes - 1 => self.level(runtime, butterflies, levels - pass).await?,
                _ => self.each_tile(runtime, &|first, tile| butterflies.tile(tile, first / TILE)).await?,
            }
        }
        Ok(())
    }

    /// Calls `visit` on each tile, with the place at which it starts.
    async fn each_tile(&mut self, runtime: &Runtime, visit: &Visit<'_, F::Lanes>) -> Result<(), Error> {
        let tiles = self.vectors.chunks_mut(TILE * self.width).enumerate();
        let tasks = tiles.map(|(index, tile)| (tile, index * TILE..(index + 1) * TILE));
        let step = |tile: &mut &mut [F::Lanes], places: std::ops::Range<usize>| {
            visit(places.start, tile);
            Ok(())
        };
        runtime.for_each(tasks, TILE, step).await
    }

    /// A level whose half spans are whole tiles. A task is one tile from each half.
    async fn level(
        &mut self,
        runtime: &Runtime,
        butterflies: &Butterflies<F::Lanes>,
        level: u32,
    ) -> Result<(), Error> {
        let (half, tile) = (self.width << level, TILE * self.width);
        let mut tasks = Vec::with_capacity(self.vectors.len() / (2 * tile));
        for (index, span) in self.vectors.chunks_exact_mut(2 * half).enumerate() {
            let (low, high) = span.split_at_mut(half);
            for (low, high) in low.chunks_exact_mut(tile).zip(high.chunks_exact_mut(tile)) {
                tasks.push((low, high, index));
            }
        }
        let step = |(low, high, index): &mut (&mut [F::Lanes], &mut [F::Lanes], usize), _| {
            butterflies.pair(low, high, Some(&butterflies.twiddle(level, *index)));
            Ok(())
        };
        runtime.for_each(tasks.into_iter().map(|task| (task, 0..2 * TILE)), 2 * TILE, step).await
    }

    /// Horner's rule. Two vectors are in order in either form.
    fn transform_directly(&mut self, coset: &Coset<F>, merging: bool) {
        let unshifted = Coset { shift: F::ONE, ..*coset };
        for polynomial in 0..self.width {
            let [mut input, mut output] = [[[F::ZERO; LANES]; 2]; 2];
            let places = (polynomial..self.vectors.len()).step_by(self.width).enumerate();
            places.clone().for_each(|(index, place)| input[index] = self.vectors[place].to_fields());
            for (index, out) in output.as_flattened_mut()[..self.len].iter_mut().enumerate() {
                let point = if merging { &unshifted } else { coset }.point(index);
                for term in input.as_flattened()[..self.len].iter().rev() {
                    *out = out.times(&point).plus(term).reduced();
                }
                if merging {
                    *out = out.times(&super::power(&coset.shift, index));
                }
            }
            places.for_each(|(index, place)| self.vectors[place] = Lanes::from_fields(&output[index]));
        }
    }
}

/// The low `bits` of `index`, backwards.
fn reverse(index: usize, bits: u32) -> usize {
    index.reverse_bits().unbounded_shr(usize::BITS - bits)
}

fn rotate_left(index: usize, bits: u32, by: u32) -> usize {
    let by = by.min(bits);
    (index << by | index >> (bits - by)) & ((1 << bits) - 1)
}
