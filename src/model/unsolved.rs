//! The ways in which working a program out can fail.

use crate::program::RuntimeError;

/// Why an engine gave no answer.
#[derive(Clone, Debug)]
pub enum Unsolved {
    RuntimeError(RuntimeError),
    /// Past the budget. It names what is too large.
    TooLarge(String),
    /// Only `dice` and `columns` follow positions.
    HasBoard,
    /// Lookahead is only ever sampled.
    IsLookahead,
    TooManyValues(usize),
    Cancelled,
}

impl From<RuntimeError> for Unsolved {
    fn from(error: RuntimeError) -> Self {
        Self::RuntimeError(error)
    }
}
