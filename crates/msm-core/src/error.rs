//! What can go wrong.

use std::fmt;

/// Why a call was refused. Nothing has changed when one is returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// The options ask for something that does not exist.
    BadOption(&'static str),
    /// The scalars do not match the bases in number.
    BadLength {
        /// How many bases there are, from the offset on.
        bases: usize,
        /// How many scalars were given.
        scalars: usize,
    },
    /// A point is not a member of the group.
    BadPoint {
        /// The first such point.
        index: usize,
        /// What is wrong with it.
        fault: Fault,
    },
    /// A scalar is not below the group's order.
    ScalarOutOfRange {
        /// The first such scalar.
        index: usize,
    },
    /// This engine cannot run the build, as the text says.
    Unsupported(&'static str),
    /// The work does not fit in memory.
    OutOfMemory {
        /// Bytes that the call would have in use.
        needed: u64,
        /// Bytes that it may have.
        allowed: u64,
    },
}

/// What is wrong with a point.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// Its bytes break the format's rules, as the text says.
    Encoding(&'static str),
    /// It does not satisfy the curve's equation.
    NotOnCurve,
    /// It is on the curve, but its order is not the group's.
    NotInSubgroup,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Encoding(cause) => cause,
            Self::NotOnCurve => "is not on the curve",
            Self::NotInSubgroup => "is on the curve but not in the prime-order subgroup",
        })
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadOption(cause) | Self::Unsupported(cause) => f.write_str(cause),
            Self::BadLength { bases, scalars } => write!(f, "{scalars} scalars were given for {bases} bases"),
            Self::BadPoint { index, fault } => write!(f, "point {index} {fault}"),
            Self::ScalarOutOfRange { index } => write!(f, "scalar {index} is not below the group's order"),
            Self::OutOfMemory { needed, allowed } => {
                write!(f, "{needed} bytes of memory are needed, and {allowed} are allowed")
            }
        }
    }
}

impl std::error::Error for Error {}
