//! Every pairing of one scenario, worked out.

use std::sync::Arc;

use indexmap::map::Slice;

use super::estimate::Estimate;
use super::metric::Metric;
use crate::diagnostic::{Result, grouped, listed, plural};
use crate::engine::{EngineUsed, Work};
use crate::eval::{Evaluator, Outcome, Outcomes, Query, Tactics};
use crate::rules::Game;
use crate::scenario::{Pairing, PlayPolicy, Scenario};

#[derive(Clone)]
pub struct Run {
    pub game: Arc<Game>,
    pub query: Query,
    /// In the order of the pairings.
    pub outcomes: Outcomes,
}

impl Run {
    pub fn new(game: Arc<Game>, evaluator: &Evaluator) -> Result<Self> {
        Self::of_some(&game, &game.pairings, evaluator)
    }

    /// `pairings` are in order.
    pub fn of_some(game: &Arc<Game>, pairings: &[Pairing], evaluator: &Evaluator) -> Result<Self> {
        let outcomes = evaluator.evaluate(game, pairings)?;
        Ok(Self { game: Arc::clone(game), query: evaluator.query, outcomes })
    }

    pub fn scenario(&self) -> &Scenario {
        &self.game.scenario
    }

    pub fn has_duel(&self) -> bool {
        self.scenario().duel.is_some()
    }

    pub fn settings_fought(&self) -> Vec<usize> {
        (0..self.scenario().settings()).filter(|&setting| !self.in_setting(setting).is_empty()).collect()
    }

    pub fn in_setting(&self, setting: usize) -> &Slice<Pairing, Arc<Outcome>> {
        let [start, end] =
            [setting, setting + 1].map(|next| self.outcomes.partition_point(|pairing, _| pairing.setting < next));
        &self.outcomes.as_slice()[start..end]
    }

    pub fn estimates(&self, metric: Metric) -> impl Iterator<Item = (Pairing, Estimate)> + Clone {
        self.outcomes.iter().map(move |(&pairing, outcome)| (pairing, metric.of(outcome)))
    }

    pub fn measures(&self) -> impl Iterator<Item = Metric> {
        (0..self.scenario().measures.len()).map(|index| Metric::measure(&self.game, index))
    }

    /// Each pairing with what was learnt of its choices, if anything was.
    pub fn tactics(&self) -> impl Iterator<Item = (Pairing, &Tactics)> + Clone {
        self.outcomes.iter().filter_map(|(&pairing, outcome)| Some((pairing, outcome.tactics.as_deref()?)))
    }

    /// Those that the tactics tell of.
    pub fn options(&self) -> Vec<(usize, usize)> {
        self.tactics().next().map(|_| self.scenario().options()).unwrap_or_default()
    }

    pub fn duels(&self) -> u64 {
        self.outcomes.values().filter_map(|outcome| outcome.duel.as_ref()).map(|duel| duel.duels()).sum()
    }

    /// The most that any was sampled.
    pub fn duels_a_pairing(&self) -> u64 {
        self.outcomes.values().filter_map(|outcome| outcome.duel.as_ref()).map(|duel| duel.duels()).max().unwrap_or(0)
    }

    pub fn work(&self) -> Work {
        self.outcomes.values().map(|outcome| Work::LOWERING + outcome.work).sum()
    }

    /// As if every value were exact.
    pub fn at_face_value(&self) -> Self {
        let outcomes = self.outcomes.iter().map(|(&pairing, outcome)| (pairing, Arc::new(outcome.at_face_value())));
        Self { game: Arc::clone(&self.game), query: self.query, outcomes: outcomes.collect() }
    }

    pub fn is_exact(&self) -> bool {
        self.outcomes.values().all(|outcome| outcome.is_exact())
    }

    pub fn engines(&self) -> Vec<&'static str> {
        let is_used = |engine: &EngineUsed| {
            self.outcomes.values().any(|outcome| outcome.duel.as_ref().is_some_and(|duel| duel.engine == *engine))
        };
        [EngineUsed::Tables, EngineUsed::Columns, EngineUsed::Dice, EngineUsed::Exact]
            .into_iter()
            .filter(is_used)
            .map(EngineUsed::name)
            .collect()
    }

    /// How each side played in one pairing.
    pub fn play_in(&self, outcome: &Outcome) -> [PlayPolicy; 2] {
        self.scenario()
            .play
            .map(|way| if way.is_strong() && outcome.is_lookahead { PlayPolicy::Lookahead } else { way })
    }

    /// The same for the whole run, which is lookahead if any pairing was.
    pub fn play(&self) -> [PlayPolicy; 2] {
        self.outcomes
            .values()
            .find(|outcome| outcome.is_lookahead)
            .map_or(self.scenario().play, |outcome| self.play_in(outcome))
    }

    /// "100,000,000 duels on tables, seed 0", or "solved exactly, with best play".
    pub fn method(&self) -> String {
        let method = match self.duels() {
            0 if self.is_exact() => "solved exactly".to_owned(),
            0 => format!("sampled, seed {}", self.query.seed),
            duels => format!("{} duels on {}, seed {}", grouped(duels), listed(&self.engines(), 3), self.query.seed),
        };
        let learnt = self.outcomes.values().filter(|outcome| outcome.is_lookahead).count();
        match self.play() {
            _ if !self.scenario().has_choices() => method,
            _ if learnt > 0 && learnt < self.outcomes.len() => {
                format!("{method}, with lookahead in {} and best play in the rest", plural(learnt, "pairing"))
            }
            [a, b] if a == b => format!("{method}, with {a} play"),
            [a, b] => format!("{method}, with {a} play for side a and {b} play for side b"),
        }
    }
}
