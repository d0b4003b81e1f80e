//! Every pairing of one scenario, worked out.

use std::sync::Arc;

use super::{Estimate, Metric};
use crate::diagnostic::{Result, grouped, listed};
use crate::engine::{EngineUsed, Outcome, Settings, Solver};
use crate::rules::Game;
use crate::scenario::Scenario;

#[derive(Clone)]
pub struct Run {
    pub game: Arc<Game>,
    pub settings: Settings,
    /// By pairing.
    pub outcomes: Vec<Arc<Outcome>>,
}

impl Run {
    pub fn new(game: Arc<Game>, solver: &Solver) -> Result<Self> {
        let pairings: Vec<usize> = (0..game.scenario.pairings()).collect();
        Ok(Self { outcomes: solver.pairings(&game, &pairings, &solver.settings)?, game, settings: solver.settings })
    }

    pub fn scenario(&self) -> &Scenario {
        &self.game.scenario
    }

    pub fn has_duel(&self) -> bool {
        self.scenario().duel.is_some()
    }

    /// The number of rows on side `a`, and on side `b`.
    pub fn shape(&self) -> [usize; 2] {
        self.scenario().rosters().map(<[_]>::len)
    }

    pub fn figure(&self, metric: Metric, a: usize, b: usize) -> Estimate {
        metric.of(&self.outcomes[a * self.shape()[1] + b])
    }

    pub fn score(&self, a: usize, b: usize) -> Estimate {
        self.figure(Metric::Score, a, b)
    }

    /// A size's mean score against every opponent.
    pub fn overall(&self, a: usize) -> Estimate {
        Estimate::mean((0..self.shape()[1]).map(|b| self.score(a, b)))
    }

    /// The mean score at each gap in size, from `a`'s side.
    pub fn by_gap(&self) -> Vec<(i128, Estimate)> {
        let gap = |pairing: usize| {
            let [a, b] = self.scenario().pairing(pairing);
            i128::from(a.size) - i128::from(b.size)
        };
        let mut pairings: Vec<usize> = (0..self.outcomes.len()).collect();
        pairings.sort_by_key(|&pairing| gap(pairing));
        let groups = pairings.chunk_by(|&one, &other| gap(one) == gap(other));
        groups
            .map(|group| {
                (gap(group[0]), Estimate::mean(group.iter().map(|&pairing| Metric::Score.of(&self.outcomes[pairing]))))
            })
            .collect()
    }

    pub fn duels(&self) -> u64 {
        self.outcomes.iter().filter_map(|outcome| outcome.duel.as_ref()).map(|duel| duel.duels()).sum()
    }

    pub fn is_exact(&self) -> bool {
        self.duels() == 0
            && self.outcomes.iter().flat_map(|outcome| &outcome.measures).all(|measure| measure.samples == 0)
    }

    pub fn engines(&self) -> Vec<&'static str> {
        let is_used = |engine: &EngineUsed| {
            self.outcomes.iter().any(|outcome| outcome.duel.as_ref().is_some_and(|duel| duel.engine == *engine))
        };
        [EngineUsed::Tables, EngineUsed::Dice, EngineUsed::Exact]
            .into_iter()
            .filter(is_used)
            .map(EngineUsed::name)
            .collect()
    }

    /// "100,000,000 duels on tables, seed 0", or "solved exactly".
    pub fn method(&self) -> String {
        match self.duels() {
            0 if self.is_exact() => "solved exactly".to_owned(),
            0 => format!("sampled, seed {}", self.settings.seed),
            duels => format!("{} duels on {}, seed {}", grouped(duels), listed(&self.engines(), 3), self.settings.seed),
        }
    }
}
