//! The ways in which working a program out can fail.

use crate::program::Fault;

/// Why an engine gave no answer.
#[derive(Clone, Debug)]
pub enum Unsolved {
    Fault(Fault),
    /// Past the budget. It names what is too large.
    TooLarge(String),
    TooManyValues(usize),
}

impl From<Fault> for Unsolved {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}
