//! A few hundred sums of multiples of points, computed side by side.
//!
//! Each sum has a register, and a list of steps: operands to add to it, where the register itself doubles it. One
//! batch takes the next step of every sum. So each follows its own sparse digits, and batches are full all the same.

use std::ops::Range;

use super::Points;
use crate::Error;
use crate::buckets::{Operand, Registers};
use crate::codec::Format;
use crate::curve::Lattice;
use crate::field::uint;
use crate::runtime::{Buffer, Memory, Worker};
use crate::scalars::Scalar;

/// Digits are odd and have this many bits with their sign, so one place in six has a digit.
const WINDOW: u32 = 5;
const ODD_MULTIPLES: u32 = 1 << (WINDOW - 2);
/// A table has a point's double, its odd multiples, and their images under the endomorphism.
const TABLE_ROWS: u32 = 1 + 2 * ODD_MULTIPLES;
/// The most terms of a sum of products.
const MOST_TERMS: usize = 2;

/// What the sums of a tile take, on average at most.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// So many steps each, and no table.
    Steps(usize),
    /// A table each, and a doubling for each bit of a scalar.
    Products,
    /// The same without the endomorphism, which is right only in the subgroup.
    WholeProducts,
}

pub struct Tile<'a> {
    points: &'a dyn Points,
    lattice: Option<Lattice>,
    /// Those of the sums, and then as many for each row of the tables.
    registers: Registers<'a>,
    capacity: u32,
    /// The point of each table.
    tables: Buffer<Operand>,
    table_count: u32,
    steps: Buffer<Operand>,
    /// For each sum that has been described, its steps that are yet to be taken.
    sums: Buffer<(usize, usize)>,
    /// The number of sums so far, and where the steps of the current one lie.
    count: usize,
    current: Range<usize>,
}

impl<'a> Tile<'a> {
    pub fn reserve(
        memory: &Memory,
        points: &'a dyn Points,
        others: Option<&'a dyn Points>,
        capacity: usize,
        effort: Effort,
    ) -> Result<Self, Error> {
        let lattice = points.lattice().filter(|_| effort == Effort::Products);
        let (rows, steps) = match effort {
            Effort::Steps(steps) => (0, steps),
            // A doubling for each bit, and at worst a digit in every window of each term.
            _ => (TABLE_ROWS as usize, if lattice.is_some() { 240 } else { 368 }),
        };
        Ok(Self {
            points,
            lattice,
            registers: points.registers(others, memory, capacity * (1 + rows), capacity)?,
            capacity: capacity as u32,
            tables: memory.reserve_secret(capacity)?.filled(Operand::NONE),
            table_count: 0,
            steps: memory.reserve_secret(capacity * steps)?.filled(Operand::NONE),
            sums: memory.reserve_secret(capacity)?.filled((0, 0)),
            count: 0,
            current: 0..0,
        })
    }

    /// Adds an operand, which is not a base at infinity, to the current sum.
    pub fn push(&mut self, operand: Operand) {
        self.steps[self.current.end] = operand;
        self.current.end += 1;
    }

    /// Adds a point to the current sum, or subtracts it.
    #[inline(never)]
    pub fn add(&mut self, point: usize, negate: bool) {
        if !self.points.is_infinite(point) {
            self.push(Operand::base(0, point).negated_if(negate));
        }
    }

    pub fn double(&mut self) {
        if !self.current.is_empty() {
            self.push(Operand::slot(self.count as u32));
        }
    }

    /// Goes on to the next sum.
    #[inline(never)]
    pub fn end_sum(&mut self) {
        self.sums[self.count] = (self.current.start, self.current.end);
        (self.count, self.current.start) = (self.count + 1, self.current.end);
    }

    /// A whole sum of points times scalars. The terms share their doublings (Straus).
    #[inline(never)]
    pub fn sum_of_products(&mut self, terms: &[(usize, Scalar)]) {
        // For each place, the digits of both halves of each scalar.
        let mut places = [[0; 2 * MOST_TERMS]; Scalar::BITS as usize + 1];
        let (mut tables, mut length) = ([0; MOST_TERMS], 0);
        for (term, (point, scalar)) in terms.iter().enumerate() {
            if is_unit(scalar) || self.points.is_infinite(*point) {
                continue;
            }
            tables[term] = self.table_of(Operand::base(0, *point));
            let Scalar(words) = self.lattice.as_ref().map_or(*scalar, |lattice| lattice.split(scalar));
            for (half, words) in words.chunks(if self.lattice.is_some() { 4 } else { 8 }).enumerate() {
                sparse_digits(words, |place, digit| {
                    places[place][2 * term + half] = digit;
                    length = length.max(place + 1);
                });
            }
        }
        for digits in places[..length].iter().rev() {
            self.double();
            let mut digits = u32::from_le_bytes(digits.map(i8::cast_unsigned));
            while digits != 0 {
                let column = digits.trailing_zeros() / 8;
                let digit = (digits >> (8 * column)) as i8;
                digits &= !(0xff << (8 * column));
                let row = 1 + column % 2 * ODD_MULTIPLES + u32::from(digit.unsigned_abs() / 2);
                self.push(Operand::slot(self.entry(tables[column as usize / 2], row)).negated_if(digit < 0));
            }
        }
        for (point, scalar) in terms.iter().filter(|(_, scalar)| is_unit(scalar)) {
            self.add(*point, scalar.0[0] != 1);
        }
        self.end_sum();
    }

    /// Sums that follow each other share the tables of their points.
    fn table_of(&mut self, point: Operand) -> u32 {
        let mut recent = self.table_count.saturating_sub(MOST_TERMS as u32)..self.table_count;
        recent.find(|&table| self.tables[table as usize] == point).unwrap_or_else(|| {
            self.tables[self.table_count as usize] = point;
            self.table_count += 1;
            self.table_count - 1
        })
    }

    fn entry(&self, table: u32, row: u32) -> u32 {
        (1 + row) * self.capacity + table
    }

    /// Computes the sums into `records`, and leaves the tile ready for more.
    pub async fn finish(&mut self, worker: &mut Worker<'_>, format: Option<&Format>, records: &mut [u8]) {
        self.fill_tables();
        while self.step() {
            worker.checkpoint().await;
        }
        self.registers.take(self.count, format, records);
        (self.count, self.current) = (0, 0..0);
    }

    fn fill_tables(&mut self) {
        for row in 0..=ODD_MULTIPLES {
            for (table, &point) in (0..self.table_count).zip(&*self.tables) {
                let (left, right) = match row {
                    0 => (point, point),
                    1 => (point, Operand::NONE),
                    _ => (Operand::slot(self.entry(table, row - 1)), Operand::slot(self.entry(table, 0))),
                };
                self.registers.add(self.entry(table, row), left, right);
            }
            self.registers.flush();
            if row > 0 && self.lattice.is_some() {
                let entries = self.entry(0, row)..self.entry(self.table_count, row);
                self.registers.map(entries, ODD_MULTIPLES * self.capacity);
            }
        }
        self.table_count = 0;
    }

    /// Whether any sum had a step left.
    fn step(&mut self) -> bool {
        let mut has_stepped = false;
        for (sum, (next, end)) in (0..).zip(&mut self.sums[..self.count]) {
            if next < end {
                self.registers.add(sum, Operand::slot(sum), self.steps[*next]);
                (*next, has_stepped) = (*next + 1, true);
            }
        }
        self.registers.flush();
        has_stepped
    }
}

/// Whether it is 1 or -1.
#[inline(never)]
fn is_unit(Scalar([low, high @ ..]): &Scalar) -> bool {
    *low == 1 && *high == [0; 7] || *low == u32::MAX && *high == [u32::MAX; 7]
}

/// Gives the place and the value of each digit that is not zero, in the non-adjacent form of width `WINDOW` of a
/// number in two's complement.
fn sparse_digits(words: &[u32], mut found: impl FnMut(usize, i8)) {
    // The magnitude of a negative number is its complement, with a carry.
    let sign = (words[words.len() - 1] as i32 >> 31) as u32;
    let mut magnitude = [0; 8];
    magnitude.iter_mut().zip(words).for_each(|(target, word)| *target = word ^ sign);
    let (mut place, mut carry) = (0, sign & 1);
    while place <= 32 * words.len() as u32 {
        let ahead = uint::bits(&magnitude, place, 32) + u64::from(carry);
        let zeros = ahead.trailing_zeros().min(32 - WINDOW);
        let digit = ((ahead >> zeros) as i8) << (8 - WINDOW) >> (8 - WINDOW);
        place += zeros;
        if digit % 2 != 0 {
            found(place as usize, if sign == 0 { digit } else { -digit });
            (place, carry) = (place + WINDOW, u32::from(digit < 0));
        }
    }
}
