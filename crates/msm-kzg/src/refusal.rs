//! Why a call is refused.

use msm_core::{Error, Fault};

pub type Outcome<T> = Result<T, Refusal>;

/// An argument, or one item of a list. The wrapper knows which of the two it is.
#[derive(Clone, Copy)]
pub struct Item(pub &'static str, pub usize);

pub enum Refusal {
    /// `predicate` is said of the item, or of its field element `element`.
    Bad {
        item: Item,
        element: Option<usize>,
        code: &'static str,
        predicate: &'static str,
    },
    OutOfMemory {
        needed: u64,
        allowed: u64,
    },
}

impl Item {
    pub fn refusal(self, code: &'static str, predicate: &'static str) -> Refusal {
        Refusal::Bad { item: self, element: None, code, predicate }
    }

    pub fn bad_point(self, fault: Fault) -> Refusal {
        match fault {
            Fault::Encoding(cause) => self.refusal("BAD_ENCODING", cause),
            Fault::NotOnCurve => self.refusal("NOT_ON_CURVE", "is not on the curve"),
            _ => self.refusal("NOT_IN_SUBGROUP", "is on the curve but not in the prime-order subgroup"),
        }
    }

    pub fn out_of_range(self, element: Option<usize>) -> Refusal {
        let predicate = "is not below the scalar field's modulus";
        Refusal::Bad { item: self, element, code: "SCALAR_OUT_OF_RANGE", predicate }
    }
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        match error {
            Error::OutOfMemory { needed, allowed } => Self::OutOfMemory { needed, allowed },
            _ => unreachable!("the core gets only what has been checked"),
        }
    }
}

impl Refusal {
    pub fn to_json(&self) -> String {
        match self {
            Self::Bad { item: Item(kind, index), element, code, predicate } => {
                let element = element.map_or(String::new(), |element| format!(r#","element":{element}"#));
                format!(
                    r#"{{"code":"{code}","message":"{predicate}","kind":"{kind}","index":{index}{element}}}"#
                )
            }
            Self::OutOfMemory { needed, allowed } => {
                format!(r#"{{"code":"OUT_OF_MEMORY","needed":{needed},"allowed":{allowed}}}"#)
            }
        }
    }
}
