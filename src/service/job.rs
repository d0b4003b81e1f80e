//! Opening a scenario.

use std::sync::Arc;

use super::options::Options;
use crate::analysis::ResolvedTarget;
use crate::diagnostic::{Error, Result, grouped};
use crate::engine::Progress;
use crate::eval::{Engine, Evaluator, Query};
use crate::limits;
use crate::rules::Game;
use crate::scenario::Scenario;

/// Clones share one cache, so a pairing that any request has evaluated is not evaluated again.
#[derive(Clone, Default)]
pub struct Service(Evaluator);

/// A scenario that has been read and checked, with the options for its requests.
#[derive(Clone)]
pub struct Job {
    pub game: Arc<Game>,
    pub options: Options,
    /// An error for each target that picks no pairing.
    idle_targets: Vec<Error>,
    service: Service,
}

impl Service {
    /// Jobs that it opens report to this, and obey its cancellation.
    pub fn reporting_to(&self, progress: Progress) -> Self {
        Self(self.0.reporting_to(progress.into()))
    }

    /// Applies the overrides, and checks all that can be checked before any duel.
    pub fn open(&self, mut scenario: Scenario, options: Options) -> Result<Job> {
        options.apply(&mut scenario)?;
        let game = Arc::new(Game::new(scenario)?);
        let idle_targets = ResolvedTarget::idle(&ResolvedTarget::all(&game)?, &game.scenario);
        Ok(Job { game, options, idle_targets, service: self.clone() })
    }

    pub fn progress(&self) -> &Progress {
        &self.0.progress
    }

    #[cfg(test)]
    pub fn worked_out(&self) -> u64 {
        self.0.worked_out()
    }
}

impl Job {
    pub fn scenario(&self) -> &Scenario {
        &self.game.scenario
    }

    pub fn service(&self) -> &Service {
        &self.service
    }

    /// Each with its excerpt, for a terminal.
    pub fn warnings(&self) -> Vec<String> {
        self.game.warnings().iter().chain(&self.idle_targets).map(Error::as_warning).collect()
    }

    pub fn warning_sentences(&self) -> Vec<String> {
        self.game.warnings().iter().chain(&self.idle_targets).map(Error::as_sentence).collect()
    }

    /// For one request, whose progress starts from zero. Unless the options say otherwise it uses the `usual` engine, and
    /// the scenario's duels up to `most_duels`.
    pub(super) fn evaluator(&self, usual: Option<Engine>, most_duels: u64) -> Result<Evaluator> {
        let own = self.scenario().duels.unwrap_or(Query::DEFAULT_DUELS).min(most_duels);
        let duels = self.options.duels.unwrap_or(own);
        if !(1..=limits::DUELS).contains(&duels) {
            return Err(Error::new(format!("the number of duels must be from 1 to {}", grouped(limits::DUELS))));
        }
        self.service.progress().restart();
        let mut query = Query::new(self.options.engine.or(usual), duels, self.options.seed);
        if self.options.duels.or(self.scenario().duels).is_none() {
            query.most_under_lookahead = Query::LOOKAHEAD_DUELS;
        }
        Ok(self.service.0.with(query))
    }
}
