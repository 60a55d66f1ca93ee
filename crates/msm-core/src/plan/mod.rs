//! Integers only: how scalars are recoded, and which way to run an MSM is fastest.

pub mod bucket_set;
mod capacity;
mod census;
pub mod cost;
mod options;
mod planner;
mod recoding;
mod table;
mod tasks;

pub use capacity::Capacity;
pub use census::Census;
pub use cost::Costs;
pub use options::{Accumulator, Form, Method, TableShape, Tuning, WINDOWS};
pub use planner::{Plan, Planner};
pub use recoding::Recoding;
pub use table::{TableRequest, choose_table};
pub use tasks::Task;
