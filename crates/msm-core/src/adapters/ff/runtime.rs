//! A runtime for the calls that go past the seam.

use crate::Error;
use crate::field::{Field, known_answers_hold};
use crate::runtime::{Memory, Runtime};

/// On the current rayon pool, if the kernels of `sample`'s field are right on this engine.
pub fn checked_runtime(sample: &impl Field) -> Result<Runtime, Error> {
    if !known_answers_hold(sample) {
        return Err(Error::Unsupported(
            "the field kernels fail their self-test on this engine; build without the fma feature",
        ));
    }
    #[cfg(feature = "parallel")]
    let threads = rayon::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    let threads = 1;
    Ok(Runtime::new(threads, Memory::UNLIMITED, || 0.0))
}
