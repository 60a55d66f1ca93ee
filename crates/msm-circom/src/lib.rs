//! The field runtime that `optimizeCircuit` links into circom's witness modules.
//!
//! Each export takes the place of circom's function of that name. It leaves the same number in every value as
//! circom's does, though often in another [form](value). Exports handle short values themselves and leave the rest
//! to a call, so that engines inline them into the circuit's code.
#![cfg(target_arch = "wasm32")]

mod arithmetic;
mod bits;
mod comparison;
mod copy;
mod division;
mod field;
mod montgomery;
mod original;
mod value;
mod words;
