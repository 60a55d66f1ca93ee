//! Refusals, as JavaScript gets them.

use msm_core::runtime::heap_size;
use msm_core::{Error, Fault};
use wasm_bindgen::prelude::*;

use crate::js::object;

/// What is thrown when a call is refused: `{ code, message, .. }`. The wrapper makes an `MsmError` of it.
pub struct Failure(pub JsValue);

impl Failure {
    pub fn new(code: &str, message: &str) -> Self {
        Self(object! { code: code, message: message })
    }
}

impl From<Error> for Failure {
    /// With an index, the message is only a predicate: a shard does not know the index in the whole.
    fn from(error: Error) -> Self {
        Self(match error {
            Error::BadPoint { index, fault } => {
                let code = match fault {
                    Fault::NotOnCurve => "NOT_ON_CURVE",
                    Fault::NotInSubgroup => "NOT_IN_SUBGROUP",
                    _ => "BAD_ENCODING",
                };
                object! { code: code, message: fault.to_string(), index: index }
            }
            Error::ScalarOutOfRange { index } => {
                object! { code: "SCALAR_OUT_OF_RANGE", message: "is not below the group's order", index: index }
            }
            Error::OutOfMemory { needed, allowed } => {
                object! { code: "OUT_OF_MEMORY", message: error.to_string(), needed: needed as f64, allowed: allowed as f64, held: heap_size() as f64 }
            }
            Error::Unsupported(cause) => object! { code: "UNSUPPORTED", message: cause },
            Error::BadLength { .. } => object! { code: "BAD_LENGTH", message: error.to_string() },
            _ => object! { code: "BAD_OPTION", message: error.to_string() },
        })
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

pub fn unknown(name: &str) -> Failure {
    Failure::new("BAD_OPTION", &["unknown name: ", name].concat())
}
