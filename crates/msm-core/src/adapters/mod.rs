//! The seam, on the types of other libraries. A family's files are compiled once for each of its libraries.

#![allow(clippy::duplicate_mod)]

#[cfg(feature = "_ark")]
pub mod ark;
mod erased;
#[cfg(feature = "_ff")]
pub mod ff;
