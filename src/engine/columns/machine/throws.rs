//! What one chunk of fights has learnt of a roll.
//!
//! A roll starts by throwing its dice. Once they have cost about what a table of their outcomes would,
//! the table is built. So a rare or a vast roll wastes little, and a common one soon costs one look-up.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::alias::{Alias, ESCAPE};
use super::columns::LANES;
use super::steps::Steps;
use crate::dice::{self, Budget, Pool, Reading, Record, Values};
use crate::engine::cells::Remainders;
use crate::engine::streams::Bits;
use crate::program::{ErrorCause, Roll, RuntimeError};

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
    /// `numbers` are those of [`Roll::inputs`].
    pub fn with(&mut self, roll: &Roll, numbers: Values) -> Result<&mut Throw, RuntimeError> {
        if let Some(at) = self.0.get_index_of(&numbers) {
            return Ok(&mut self.0[at]);
        }
        if self.0.len() == MOST_THROWS {
            self.0.clear();
        }
        let throw = Throw::new(roll, &numbers)?;
        Ok(self.0.entry(numbers).or_insert(throw))
    }

    /// Of a roll whose inputs never change.
    #[inline(always)]
    pub fn only_table(&self) -> Option<&Table> {
        self.0.first()?.1.table.as_ref()
    }
}

impl Throw {
    fn new(roll: &Roll, numbers: &[i64]) -> Result<Self, RuntimeError> {
        let mut numbers = numbers.iter().copied();
        let pool = roll.pool.try_map(|_| numbers.next().ok_or(())).expect("a number for each input");
        pool.check().map_err(|bad| ErrorCause::Dice(bad).at(roll.site))?;
        let readings =
            roll.readings.iter().flat_map(|(_, reading)| reading.try_map(|_| numbers.next().ok_or(()))).collect();
        let next_try = if roll.holders.is_empty() { FIRST_TRY } else { u64::MAX };
        Ok(Self { pool, readings, is_ordered: roll.needs_order(), table: None, work: 0, next_try })
    }

    pub fn note(&mut self, thrown: u64) {
        self.work += thrown + OVERHEAD;
    }

    pub fn tabulate_if_worthwhile(&mut self) {
        if self.work >= self.next_try {
            let mut budget = Budget::new(self.work / DICE_PER_STEP);
            let outcomes = dice::distribution(&self.pool, Record::Readings(&self.readings), &mut budget);
            self.next_try = if outcomes.is_ok() { u64::MAX } else { self.work.saturating_mul(4) };
            self.table = outcomes.ok().and_then(|outcomes| Table::new(&outcomes.rows, self.readings.len()));
        }
    }
}

/// An outcome is the value of the only reading, or the place of a row of several.
pub struct Table {
    method: Method,
    rows: Vec<i16>,
    readings: usize,
}

enum Method {
    Steps(Steps),
    Alias(Alias),
}

impl Table {
    /// `None` unless its numbers fit in 16 bits.
    fn new(outcomes: &[(Values, f64)], readings: usize) -> Option<Self> {
        let small = |number: i64| i16::try_from(number).ok().filter(|&number| number != ESCAPE);
        let rows: Vec<i16> =
            outcomes.iter().flat_map(|(row, _)| row).map(|&value| small(value)).collect::<Option<_>>()?;
        small(outcomes.len() as i64)?;
        let named = (0..)
            .zip(outcomes)
            .map(|(place, (row, chance))| (*chance, if readings == 1 { row[0] as i16 } else { place }));
        let method =
            Steps::new(named.clone().collect()).map_or_else(|| Method::Alias(Alias::new(named)), Method::Steps);
        Some(Self { method, rows, readings })
    }

    #[inline(always)]
    pub fn draw(&self, bits: &[Bits; LANES], wanted: impl Fn(usize) -> bool, drawn: &mut [i16; LANES]) {
        match &self.method {
            Method::Steps(steps) => steps.draw(bits, drawn),
            Method::Alias(alias) => *drawn = alias.draw(bits, wanted),
        }
    }

    pub fn remainders(&self) -> &Remainders<i16> {
        match &self.method {
            Method::Steps(steps) => &steps.remainders,
            Method::Alias(alias) => &alias.remainders,
        }
    }

    #[inline(always)]
    pub fn row(&self, place: i16) -> &[i16] {
        &self.rows[place as usize * self.readings..][..self.readings]
    }
}
