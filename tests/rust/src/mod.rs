//! Checks of one adapter against arkworks itself. `provers.test.ts` calls the exports, and a panic is a failure.

mod groth16;
mod groups;
mod text;
mod zkey;
