//! The choice of a table for a set of bases.

use super::{Census, Costs, Form, Method, Planner, TableShape, Tuning};
use crate::Error;

/// A larger table must be this much faster to be worth its memory, and the cost model's error.
const LEAST_GAIN: f32 = 1.01;

/// The modelled time of an MSM of uniform scalars.
fn uniform_nanos(costs: Costs, length: usize, form: Form, table: TableShape, threads: usize) -> f32 {
    let census = &Census::uniform(length, costs.order_bits);
    let tuning = Tuning { method: Some(table.method), ..Tuning::default() };
    let planner = Planner { costs, census, form, table, threads, tuning };
    planner.plan(u64::MAX).expect("a table's own method always has a plan").nanos
}

pub struct TableRequest {
    /// Bases in all shards together.
    pub length: usize,
    pub shards: usize,
    /// Threads in each shard.
    pub threads: usize,
    pub max_bytes: u64,
    /// Bytes of a file that are not points.
    pub overhead: u64,
    /// Bytes of a point, loaded or in a file, whichever is more.
    pub point_bytes: usize,
    pub tuning: Tuning,
}

impl TableRequest {
    fn bytes(&self, table: &TableShape) -> u64 {
        let points = self.length as u64 * (table.points_per_base() * self.point_bytes) as u64;
        self.overhead + points + self.shards as u64 * (table.decompositions() * size_of::<u32>()) as u64
    }
}

/// The fastest table within the request's bytes.
pub fn choose_table(costs: Costs, request: &TableRequest) -> Result<TableShape, Error> {
    let TableRequest { tuning, max_bytes, .. } = *request;
    tuning.windows()?;
    if tuning.glv == Some(true) && tuning.method.is_some_and(|method| method != Method::None) {
        return Err(Error::BadOption("a table takes the place of GLV; they cannot both be forced"));
    }
    let mut tables = Vec::new();
    for (_, method) in
        Method::NAMES.into_iter().filter(|&(_, method)| tuning.method.is_none_or(|only| only == method))
    {
        // Of the strides that give as many rows, the shortest leaves the fewest bits to each.
        let strides = (0..costs.order_bits).filter(|&stride| match (method, tuning.window) {
            (Method::None, _) | (Method::Lfg, None) => true,
            (_, Some(window)) => stride == window,
            (Method::Bgmw, None) => {
                stride > 0 && stride == costs.order_bits.div_ceil(costs.order_bits.div_ceil(stride))
            }
        });
        tables.extend(strides.filter_map(|stride| TableShape::new(method, stride, costs.order_bits)));
    }
    tables.sort_unstable_by_key(|table| (request.bytes(table), table.points_per_base()));
    let smallest = tables.first().ok_or(Error::BadOption("the lfg method needs a window from 10 to 20"))?;

    let form = tuning.accumulator.map_or(Form::Weierstrass, |accumulator| accumulator.form());
    let mut best = None;
    for &table in tables.iter().filter(|table| request.bytes(table) <= max_bytes) {
        let nanos =
            uniform_nanos(costs, request.length.div_ceil(request.shards), form, table, request.threads);
        if best.is_none_or(|(_, fastest)| nanos * LEAST_GAIN < fastest) {
            best = Some((table, nanos));
        }
    }
    best.map(|(table, _)| table)
        .ok_or(Error::OutOfMemory { needed: request.bytes(smallest), allowed: max_bytes })
}
