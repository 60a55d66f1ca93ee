//! Number-theoretic transforms over a scalar field, on its lanes.
//!
//! Values come and go as words. A transform is linear, so it does not matter which multiple of a value its
//! words stand for, and no conversion changes a Montgomery radix.

mod butterflies;
mod coset;
mod polynomials;
mod transform;
mod words;

pub use coset::{Coset, power, root_of_unity};
pub use polynomials::{Form, Polynomials};
pub use transform::Transform;
pub use words::{RUN, ScalarField, Words, as_bytes_mut, element, fill_runs, load, store};
