//! Evaluating every pairing: for a report, and in the studio's three stages.

use super::job::{Job, Service};
use super::options::Options;
use crate::analysis::sensitivity::{Sensitivity, SensitivityLevel};
use crate::analysis::{self, Review};
use crate::diagnostic::Result;
use crate::eval::{Engine, Evaluator, Outputs};
use crate::limits;
use crate::report::Request;
use crate::results::Run;
use crate::scenario::{Pairing, Scenario};

/// Where the studio must sample a pairing, this tells its score to a third of a point.
const MOST_LIVE_DUELS: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// The shares and the means.
    Values,
    /// Distributions and the options' values too.
    Full,
}

impl Service {
    /// Rough values, in the time between two moves of a slider.
    pub fn preview(&self, mut scenario: Scenario, options: Options) -> Result<Review> {
        analysis::simplify_for_preview(&mut scenario);
        let job = self.open(scenario, options)?;
        Review::new(analysis::preview(&job.game, &job.evaluator(None, limits::DUELS)?)?)
    }
}

impl Job {
    /// It samples, unless the options name another engine.
    pub fn run(&self, detail: Detail) -> Result<Review> {
        let evaluator = self.evaluator(Some(Engine::Auto), limits::DUELS)?;
        let outputs = if detail == Detail::Full { Outputs::ALL } else { Outputs::default() };
        Review::decided(
            Run::new(self.game.clone(), &evaluator.with(evaluator.query.with_outputs(outputs)))?,
            &evaluator,
        )
    }

    /// For the studio, which solves what it can.
    pub fn look(&self, detail: Detail) -> Result<Review> {
        let evaluator = self.live_evaluator(detail)?;
        Review::decided(Run::new(self.game.clone(), &evaluator)?, &evaluator)
    }

    pub fn look_at(&self, pairing: Pairing) -> Result<Run> {
        Run::of_some(&self.game, &[pairing], &self.live_evaluator(Detail::Full)?)
    }

    /// Whatever comes from the same fights as the values is asked for with them, so that a fuller look finds it in the cache.
    fn live_evaluator(&self, detail: Detail) -> Result<Evaluator> {
        let evaluator = self.evaluator(None, MOST_LIVE_DUELS)?;
        let outputs = Outputs { tactics: detail == Detail::Full || self.scenario().has_strong_play(), ..Outputs::ALL };
        Ok(evaluator.with(evaluator.query.with_outputs(outputs)))
    }

    pub fn sensitivity(&self, review: &Review, level: SensitivityLevel) -> Result<Sensitivity> {
        Sensitivity::new(review, level, &self.evaluator(None, limits::DUELS)?)
    }

    /// What a report says of how it was asked for. `source` is the path from its folder to the scenario.
    pub fn request(&self, source: String) -> Request {
        let (options, path) = (&self.options, &self.scenario().path);
        Request {
            set: options.set.clone(),
            off: options.off.clone(),
            overrides: options.overrides(),
            command: options.command("run", path),
            source,
            warnings: self.warning_sentences(),
        }
    }
}
