//! What each way of sampling a pairing would cost, judged from a few pilot duels.
//!
//! Costs are counted and never timed, so every machine makes the same choice. The `auto` benchmark checks the
//! constants: it compares the engine that they pick with the quickest.

use crate::engine::columns::{Code, LANES};
use crate::engine::dice::Effort;
use crate::engine::{EngineUsed, Work};

/// In nanoseconds. The interpreter pays for each statement, each tick's exit and each die.
const STATEMENT: u64 = 7;
const TICK: u64 = 10;
const DIE: u64 = 3;
/// Every engine pays this for each word or square of a search on a board.
const SEARCHING: u64 = 6;
/// One pass over a plane, including its idle lanes.
const PASS: u64 = 5;
/// One tick from a table that is in cache.
const LOOK_UP: f64 = 1.3;
/// The lanes empty slowly as the last and longest fights end, which costs about this many more batches.
const DRAINING_BATCHES: f64 = 2.0;

pub struct SamplingCosts {
    /// These three are for all the duels together.
    pub ticks: u64,
    dice: Work,
    columns: Option<Work>,
    /// For a large sample, by the quicker of dice and columns.
    pub per_duel: Work,
}

/// The estimate for columns leaves out starting and counting the fights, which cost about half as much again.
const COLUMNS_OVERHEAD: f64 = 1.5;

impl SamplingCosts {
    pub fn new(effort: Effort, code: Option<&Code<'_>>, duels: u64) -> Self {
        let dice = Work(
            effort.statements * STATEMENT + effort.ticks * TICK + effort.dice * DIE + effort.searching * SEARCHING,
        );
        let columns = code.map(|code| {
            let batch = Work(code.cost_of_a_tick() as u64 * PASS * effort.ticks);
            let by_lane = Work(code.lane_work_of_a_tick().0 * effort.ticks + effort.searching * SEARCHING);
            (batch.shared_by(LANES) + by_lane, batch.times(DRAINING_BATCHES))
        });
        Self {
            ticks: effort.ticks.saturating_mul(duels),
            dice: dice.times(duels as f64),
            columns: columns.map(|(each, draining)| each.times(duels as f64) + draining),
            per_duel: columns.map_or(dice, |(each, _)| dice.min(each.times(COLUMNS_OVERHEAD))).max(Work(1)),
        }
    }

    /// Of playing the duels, once any tables are built.
    pub fn of(&self, engine: EngineUsed) -> Work {
        match engine {
            EngineUsed::Tables => Work(self.ticks).times(LOOK_UP),
            EngineUsed::Columns => self.columns.unwrap_or(self.dice).times(COLUMNS_OVERHEAD),
            _ => self.dice,
        }
    }

    pub fn prefers_columns(&self) -> bool {
        self.columns.is_some_and(|columns| columns < self.dice)
    }

    /// The cost of tables is known only by building them. They may take up to a third of the time that they could save,
    /// and less where that is a small part of the whole. That is then the most that a failure can waste.
    pub fn table_limit(&self) -> Work {
        let other = self.without_tables();
        let saved = Work(other.0.saturating_sub(self.of(EngineUsed::Tables).0));
        saved.times(saved.0 as f64 / other.0.max(1) as f64).shared_by(3)
    }

    /// More nodes put their tables in slower memory, until a look-up costs more than playing the tick another way.
    pub fn most_nodes(&self) -> usize {
        match self.without_tables().0 / self.ticks.max(1) {
            ..=2 => 1_000,
            3..=5 => 20_000,
            _ => 50_000,
        }
    }

    fn without_tables(&self) -> Work {
        self.of(EngineUsed::Columns).min(self.dice)
    }
}
