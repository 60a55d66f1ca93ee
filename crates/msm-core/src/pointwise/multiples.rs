//! Many multiples of one point, each a sum of one entry from every row of a table.

use std::ops::Range;

use super::Points;
use super::pass::{Pass, append};
use super::tile::{Effort, Tile};
use crate::Error;
use crate::codec::Format;
use crate::field::uint;
use crate::runtime::{Buffer, Runtime};
use crate::scalars::{DigitReader, Scalar};

/// Fewer scalars than this do not pay for a table.
const LEAST_SCALARS: usize = 48;
/// A table beyond this size saves little, as its entries miss the caches.
const MOST_BYTES: u64 = 16 << 20;
const WINDOWS: Range<u32> = 4..16;

/// It depends on the point alone, so it holds no secret.
pub struct Multiples {
    /// Entry `(digit - 1) rows + row` is the point times `digit 2^(window row)`.
    table: Box<dyn Points>,
    /// Without one, the table is just the point.
    window: Option<u32>,
}

fn rows(window: u32) -> usize {
    Scalar::BITS.div_ceil(window) as usize
}

fn entries(window: u32) -> usize {
    rows(window) << (window - 1)
}

impl Multiples {
    /// For the first of `points`, and `scalars` scalars in all. Takes at most a quarter of the memory that is left.
    pub async fn new(runtime: &Runtime, points: &dyn Points, scalars: usize) -> Result<Self, Error> {
        let room = MOST_BYTES.min(runtime.memory.available() / 4) as usize / points.record_size(None);
        // An entry is added and then copied, which costs as much as two additions.
        let cost = |&window: &u32| rows(window) as u64 * scalars as u64 + 2 * entries(window) as u64;
        let window =
            WINDOWS.filter(|&window| scalars >= LEAST_SCALARS && entries(window) <= room).min_by_key(cost);
        let (rows, len) = window.map_or((1, 1), |window| (rows(window), entries(window)));
        let mut table = points.reserve(&runtime.memory, len)?;

        let (doublings, additions) = (Effort::Steps(Scalar::BITS as usize), Effort::Steps(2));
        runtime.begin_phase("table of multiples", 1.0, doublings.work(rows) + additions.work(len));
        while table.count() < len {
            // The first pass gives the digit 1 of each row. Each later one adds the largest digit to all.
            let known = table.count();
            let describe = &|sums: Range<usize>, tile: &mut Tile| {
                for sum in sums {
                    if known == 0 {
                        tile.add(0, false);
                        (0..window.unwrap_or(0) * sum as u32).for_each(|_| tile.double());
                    } else {
                        tile.add(sum, false);
                        tile.add(known - rows + sum % rows, false);
                    }
                    tile.end_sum();
                }
            };
            let (points, count, effort) =
                if known == 0 { (points, rows, doublings) } else { (&*table, known, additions) };
            let records =
                Pass { points, others: None, count, effort, describe }.encode(runtime, None).await?;
            append(runtime, &mut *table, &records).await;
        }
        Ok(Self { table, window })
    }

    /// The point times each of `scalars`, in `format`. Each counts as its value from 0 to r - 1, so the results
    /// are right for a point outside the subgroup too.
    pub async fn encode(
        &self,
        runtime: &Runtime,
        scalars: &[Scalar],
        format: &Format,
    ) -> Result<Buffer<u8>, Error> {
        let order = self.table.subgroup_order();
        let describe = &|sums: Range<usize>, tile: &mut Tile| {
            for scalar in &scalars[sums] {
                let is_negative = scalar.0[7] >> 31 == 1;
                let scalar = order
                    .filter(|_| is_negative)
                    .map_or(*scalar, |order| Scalar(uint::add(&scalar.0, &order).0));
                match self.window {
                    Some(window) => look_up(&scalar, window, tile),
                    None => tile.sum_of_products(&[(0, scalar)]),
                }
            }
        };
        let products = if order.is_some() { Effort::WholeProducts } else { Effort::Products };
        let effort = self.window.map_or(products, |window| Effort::Steps(rows(window)));
        runtime.begin_phase("multiples", 1.0, effort.work(scalars.len()));
        let pass = Pass { points: &*self.table, others: None, count: scalars.len(), effort, describe };
        pass.encode(runtime, Some(format)).await
    }
}

fn look_up(scalar: &Scalar, window: u32, tile: &mut Tile) {
    let rows = rows(window);
    for row in 0..rows {
        let start = row as u32 * window;
        let digit = DigitReader::new(start..Scalar::BITS.min(start + window), 0).read(scalar);
        if digit != 0 {
            tile.add((digit.unsigned_abs() as usize - 1) * rows + row, digit < 0);
        }
    }
    tile.end_sum();
}
