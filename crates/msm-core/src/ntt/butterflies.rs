//! The levels of a transform, and their twiddles.
//!
//! A span of 2h coefficients is a polynomial modulo x^2h - t^2. A level splits each span into its
//! remainders modulo x^h - t and x^h + t (Cooley and Tukey), or merges them again (Gentleman and Sande).
//! So one twiddle t serves a whole span, a coset's shift is part of the twiddles, and the values come out
//! in bit-reversed order.
//!
//! The first two levels, the *head*, leave four remainders, which a transposition puts in the four lanes.
//! From there on each vector is one coefficient of four independent transforms. Span b of a level has
//! t = s^h w(b), where s is the lane's shift, and w(b) is the product of a root of order 2^(i+2) for each
//! bit i of b. One multiplication leads from a span's twiddle to the next, so there is no table.

use super::{Coset, power};
use crate::field::{Factor, Field, LANES, Lanes, Loose, each_lane};

/// The lane of each of the head's remainders.
const HEAD_LANES: [usize; LANES] = [0, 2, 1, 3];
const IN_ORDER: [usize; LANES] = [0, 1, 2, 3];

/// Runs one direction of a transform on `width` polynomials, whose vectors alternate.
pub struct Butterflies<L> {
    merging: bool,
    width: usize,
    /// The twiddles of the head's three spans. Those that are one are left out.
    head: [Option<L>; 3],
    constants: Vec<BitConstants<L>>,
}

/// What goes with bit i of a span's length or index.
struct BitConstants<L> {
    /// s^(2^i).
    shifts: L,
    /// The root of order 2^(i+2).
    root: L,
    /// w(b) / w(b - 1), where i is the lowest bit of b. That is `-root^3`.
    step: L,
}

impl<F: Field<Lanes = L>, L: Lanes<Field = F>> Butterflies<L> {
    /// For merging, `coset` is the inverse of the one that was split.
    pub fn new(coset: &Coset<F>, width: usize, merging: bool) -> Box<Self> {
        let vectors = coset.len / LANES;
        let mut shifts = L::from_fields(&each_lane(|lane| coset.point(lane)));
        let constants = (0..vectors.ilog2()).map(|bit| {
            let root = L::splat(&power(&coset.root, vectors >> bit));
            let constants = BitConstants { shifts, root, step: root.squared().times(&root).negated() };
            shifts = shifts.squared();
            constants
        });
        let head = [(0, 2 * vectors), (0, vectors), (1, vectors)].map(|(lane, half)| {
            Some(power(&coset.point(lane), half)).filter(|twiddle| *twiddle != F::ONE).as_ref().map(L::splat)
        });
        Box::new(Self { merging, width, head, constants: constants.collect() })
    }

    /// The twiddle of a span whose halves have 2^`level` vectors of each polynomial.
    #[inline(never)]
    pub fn twiddle(&self, level: u32, span: usize) -> L {
        let roots = self.constants.iter().enumerate().filter(|(bit, _)| span >> bit & 1 != 0);
        roots.fold(self.constants[level as usize].shifts, |twiddle, (_, bit)| twiddle.times(&bit.root))
    }

    /// The butterflies between the halves of a span, or between equal pieces of them.
    #[inline(never)]
    pub fn pair(&self, low: &mut [L], high: &mut [L], twiddle: Option<&L>) {
        let (mut product, mut old, mut difference) = (L::ZERO, L::ZERO, Loose::ZERO);
        for (a, b) in low.iter_mut().zip(high) {
            old.assign(a);
            match twiddle {
                Some(twiddle) if !self.merging => {
                    product.assign_product(b, twiddle);
                    a.assign_reduced_sum(&old, &product);
                    b.assign_reduced_difference(&old, &product);
                }
                _ => {
                    a.assign_reduced_sum(&old, b);
                    difference.assign_difference(&old, b);
                    match twiddle {
                        Some(twiddle) => b.assign_product(&difference, twiddle),
                        None => b.assign_reduced_difference(&difference, &L::ZERO),
                    }
                }
            }
        }
    }

    fn span(&self, span: &mut [L], twiddle: Option<&L>) {
        let (low, high) = span.split_at_mut(span.len() / 2);
        self.pair(low, high, twiddle);
    }

    /// All the levels within the span `tile`, which is the `index`-th of its length.
    pub fn tile(&self, tile: &mut [L], index: usize) {
        let levels = (tile.len() / self.width).ilog2();
        let paired = if self.merging { 0 } else { levels & !1 };
        for step in 0..levels - paired {
            let level = if self.merging { step } else { levels - 1 - step };
            let (mut twiddle, mut next) =
                (&mut self.twiddle(level, index << (levels - 1 - level)), &mut { L::ZERO });
            for (place, span) in tile.chunks_exact_mut((2 * self.width) << level).enumerate() {
                if place != 0 {
                    next.assign_product(twiddle, &self.constants[place.trailing_zeros() as usize].step);
                    std::mem::swap(&mut twiddle, &mut next);
                }
                self.span(span, Some(twiddle));
            }
        }
        for level in (0..paired).step_by(2).rev() {
            self.split_twice(tile, level, index << (levels - 1 - level));
        }
    }

    /// Splits at `level + 1` and at `level`, whose spans in `tile` start with the `first`. What lies between
    /// the two may stay loose, which saves half of the reductions.
    #[inline(never)]
    fn split_twice(&self, tile: &mut [L], level: u32, first: usize) {
        let quarter = self.width << level;
        let ([whole, low, high, x, y], [a, b, c, d]) = &mut ([L::ZERO; 5], [Loose::ZERO; 4]);
        low.assign(&self.twiddle(level, first));
        for (place, span) in tile.chunks_exact_mut(4 * quarter).enumerate() {
            if place != 0 {
                low.assign_product(high, &self.constants[place.trailing_zeros() as usize + 1].step);
            }
            high.assign_product(low, &self.constants[0].root);
            whole.assign_product(low, low);
            for i in 0..quarter {
                x.assign_product(&span[i + 2 * quarter], whole);
                y.assign_product(&span[i + 3 * quarter], whole);
                a.assign_sum(&span[i], x);
                c.assign_difference(&span[i], x);
                b.assign_sum(&span[i + quarter], y);
                d.assign_difference(&span[i + quarter], y);
                for (at, term, factor, twiddle) in [(i, &*a, &*b, &*low), (i + 2 * quarter, &*c, &*d, &*high)]
                {
                    x.assign_product(factor, twiddle);
                    span[at].assign_reduced_difference(term, &x.negated());
                    span[at + quarter].assign_reduced_difference(term, x);
                }
            }
        }
    }

    /// The head, on groups of one vector from each quarter of the coefficients.
    pub fn head(&self, groups: &mut [L]) {
        let [whole, first, second] = self.head.each_ref().map(Option::as_ref);
        for group in groups.chunks_exact_mut(LANES * self.width) {
            if self.merging {
                self.transpose(group, &IN_ORDER, &HEAD_LANES);
            } else {
                self.span(group, whole);
            }
            let (low, high) = group.split_at_mut(2 * self.width);
            self.span(low, first);
            self.span(high, second);
            if self.merging {
                self.span(group, whole);
            } else {
                self.transpose(group, &HEAD_LANES, &IN_ORDER);
            }
        }
    }

    /// Lane `rows[i]` of vector j gets lane `columns[j]` of vector i.
    #[inline(never)]
    fn transpose(&self, group: &mut [L], rows: &[usize; LANES], columns: &[usize; LANES]) {
        let mut matrix = [L::STORED_ZERO; LANES * LANES];
        for polynomial in 0..self.width {
            for (i, row) in rows.iter().enumerate() {
                group[i * self.width + polynomial].scatter(&mut matrix, each_lane(|lane| LANES * row + lane));
            }
            for (j, column) in columns.iter().enumerate() {
                let sources = each_lane(|lane| &matrix[LANES * lane + column]);
                group[j * self.width + polynomial].assign_gathered(sources, 0);
            }
        }
    }
}
