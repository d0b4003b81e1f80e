//! What an engine learns from a pairing's fights.

use std::sync::Arc;

use super::summary::Summary;
use super::work::Work;
use crate::program::{Ending, RuleSet, Unit};

/// The engine that did the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum EngineUsed {
    Tables,
    Columns,
    Dice,
    Exact,
}

impl EngineUsed {
    pub fn name(self) -> &'static str {
        match self {
            Self::Tables => "tables",
            Self::Columns => "columns",
            Self::Dice => "dice",
            Self::Exact => "exact",
        }
    }
}

pub struct Solution {
    pub duel: DuelOutcome,
    /// The measures of the finished duel, each with its place among all the measures.
    pub measures: Vec<(usize, Summary)>,
    pub fired: RuleSet,
    pub work: Work,
}

#[derive(Clone, Debug)]
pub struct DuelOutcome {
    pub engine: EngineUsed,
    /// By [`Ending`].
    pub shares: [f64; 4],
    /// The shares won and lost by whoever acted first.
    pub first: [f64; 2],
    pub rounds: Summary,
    /// What was too much for tables, if they were wanted.
    pub obstacle: Option<Arc<str>>,
    /// An estimate for one more duel, without tables. It is 0 if the pairing was solved.
    pub work_per_duel: Work,
}

impl DuelOutcome {
    /// `endings` are weights, by who acted first and by [`Ending`]; `lengths` by round.
    pub fn new(
        engine: EngineUsed,
        endings: [[f64; 4]; 2],
        lengths: impl Iterator<Item = f64>,
        duels: u64,
        detail: bool,
    ) -> Self {
        let total: f64 = endings.as_flattened().iter().sum();
        let [a_first, b_first] = endings;
        let (win, loss) = (Ending::Win as usize, Ending::Loss as usize);
        Self {
            engine,
            shares: std::array::from_fn(|ending| (a_first[ending] + b_first[ending]) / total),
            first: [(a_first[win] + b_first[loss]) / total, (a_first[loss] + b_first[win]) / total],
            rounds: Summary::new((0..).zip(lengths), Unit::Whole, duels, detail),
            obstacle: None,
            work_per_duel: Work::default(),
        }
    }

    /// 0 if the pairing was solved exactly.
    pub fn duels(&self) -> u64 {
        self.rounds.samples
    }

    /// Adds an earlier, independent sample.
    pub fn extend(&mut self, earlier: &Self) {
        let weight = earlier.duels() as f64 / (earlier.duels() + self.duels()) as f64;
        let shares = self.shares.iter_mut().chain(&mut self.first).zip(earlier.shares.iter().chain(&earlier.first));
        shares.for_each(|(share, before)| *share += weight * (before - *share));
        self.rounds.extend(&earlier.rounds);
    }

    /// Tells the timeouts of a series from its draws, which most engines count as one.
    pub fn set_timeouts(&mut self, share: f64) {
        const ROUNDING: f64 = 1e-13;
        let draws = self.share(Ending::Draw) + self.share(Ending::Timeout) - share;
        self.shares[Ending::Draw as usize] = if draws < ROUNDING { 0.0 } else { draws };
        self.shares[Ending::Timeout as usize] = share;
    }

    pub fn score(&self) -> f64 {
        (1.0 + self.share(Ending::Win) - self.share(Ending::Loss)) / 2.0
    }

    pub fn share(&self, ending: Ending) -> f64 {
        self.shares[ending as usize]
    }
}
