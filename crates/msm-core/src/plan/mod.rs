//! Integers only: how scalars are recoded, and which way to run an MSM is fastest.

pub mod bucket_set;
mod census;
pub mod cost;
mod options;
mod planner;
mod recoding;
mod table;
mod tasks;

pub use census::Census;
pub use cost::Costs;
pub use options::{Accumulator, Form, Method, TableShape, Tuning, WINDOWS};
pub use planner::{Capacity, Plan, Planner};
pub use recoding::Recoding;
pub use table::{TableRequest, choose_table};
pub use tasks::Task;

/// The reduction of a sparse bucket set works on runs of this many weights; zero for a dense set.
/// About the square root of their number balances full batches against few of them.
pub fn gap_limit(method: Method, top_weight: u32) -> u32 {
    if method == Method::Lfg { 1 << (top_weight.ilog2() / 2 - 1) } else { 0 }
}
