//! Who beats whom, by row and by size.

use super::twins::twins;
use crate::diagnostic::Result;
use crate::results::{Confidence, Matrix, Metric, Run};

/// Each pairing enters about this many tests.
const TESTS_PER_PAIRING: usize = 6;

pub struct Standings {
    /// Of scores or, with no duel, of the first measure.
    pub rows: Matrix,
    pub sizes: Matrix,
    /// Groups of `rows` that the rules cannot tell apart.
    pub twins: Vec<Vec<usize>>,
    /// Wide enough for all the tests that findings make.
    pub confidence: Confidence,
}

impl Standings {
    pub fn new(run: &Run) -> Result<Self> {
        let rows = Matrix::new(run, if run.has_duel() { Metric::Score } else { Metric::measure(&run.game, 0) });
        let confidence = Confidence::verdict(run.outcomes.len() * TESTS_PER_PAIRING);
        Ok(Self { sizes: rows.by_size()?, twins: twins(run, &rows, confidence), rows, confidence })
    }
}
