//! What one chunk of fights has learnt of a roll.
//!
//! A roll starts by throwing its dice. Once they are about to cost what a table of their outcomes would,
//! the table is built. So a rare or a vast roll wastes little, and a common one soon costs one look-up.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::table::Table;
use crate::dice::{self, Budget, Pool, Reading, Record, Values};
use crate::engine::columns::code::RollOp;
use crate::program::RuntimeError;

/// Of one roll whose dice vary.
const MOST_THROWS: usize = 512;
/// A table is first tried after this much work, in dice. A step of building it costs several.
const FIRST_TRY: u64 = 2_000;
const DICE_PER_STEP: u64 = 3;
/// What a throw costs besides its dice.
const OVERHEAD: u64 = 4;

/// By the roll's inputs.
#[derive(Default)]
pub struct Throws(IndexMap<Values, Throw, FxBuildHasher>);

pub struct Throw {
    pub pool: Pool<i64>,
    pub readings: Vec<Reading<i64>>,
    pub is_ordered: bool,
    pub table: Option<Table>,
    work: u64,
    next_try: u64,
}

impl Throws {
    /// `numbers` are those of its inputs.
    pub fn with(&mut self, op: &RollOp<'_>, numbers: Values) -> Result<&mut Throw, RuntimeError> {
        if let Some(at) = self.0.get_index_of(&numbers) {
            return Ok(&mut self.0[at]);
        }
        if self.0.len() == MOST_THROWS {
            self.0.clear();
        }
        let throw = Throw::new(op, &numbers)?;
        Ok(self.0.entry(numbers).or_insert(throw))
    }
}

impl Throw {
    fn new(op: &RollOp<'_>, numbers: &[i64]) -> Result<Self, RuntimeError> {
        let ((pool, readings), roll) = (op.dice(numbers)?, op.roll);
        let next_try = if roll.holders.is_empty() { FIRST_TRY } else { u64::MAX };
        Ok(Self { pool, readings, is_ordered: roll.needs_order(), table: None, work: 0, next_try })
    }

    pub fn note(&mut self, thrown: u64) {
        self.work += thrown + OVERHEAD;
    }

    /// Before a throw for so many lanes.
    pub fn tabulate_if_worthwhile(&mut self, lanes: usize) {
        let work = self.work + lanes as u64 * (OVERHEAD + 1);
        if work >= self.next_try {
            let mut budget = Budget::new(work / DICE_PER_STEP);
            let outcomes = dice::distribution(&self.pool, Record::Readings(&self.readings), &mut budget);
            self.next_try = if outcomes.is_ok() { u64::MAX } else { work.saturating_mul(4) };
            self.table = outcomes.ok().and_then(|outcomes| Table::new(&outcomes.rows, self.readings.len()));
        }
    }
}
