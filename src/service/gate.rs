//! Recording a baseline, checking against one, and comparing two versions of a game.

use super::job::Job;
use super::options::Options;
use crate::analysis::Review;
use crate::analysis::gate::{Baseline, Gate, Recording, Verdict};
use crate::diagnostic::{Error, Result, plural};
use crate::eval::Evaluator;
use crate::limits;
use crate::report::views::gate::Checked;
use crate::results::Run;

impl Job {
    /// Every pairing, solved if it can be.
    pub fn review_to_compare(&self) -> Result<Review> {
        Baseline::can_hold(&self.game)?;
        let evaluator = self.evaluator(None, limits::DUELS)?;
        Review::decided(Run::new(self.game.clone(), &evaluator)?, &evaluator)
    }

    /// The gate chooses its own duels, unless the options limit them. The scenario's own are returned beside it.
    fn gate_evaluator(&self) -> Result<(Evaluator, u64)> {
        let usual = self.evaluator(None, limits::DUELS)?;
        let mut query = usual.query.with_duels(self.options.duels.unwrap_or(limits::DUELS));
        query.most_under_lookahead = u64::MAX;
        Ok((usual.with(query), usual.query.duels))
    }

    /// The text of the baseline's file, precise enough for checks at this tolerance.
    pub fn baseline(&self, tolerance: f64) -> Result<(String, Recording)> {
        Baseline::can_hold(&self.game)?;
        let (evaluator, usual_duels) = self.gate_evaluator()?;
        let recording = Recording::new(&self.game, tolerance, self.options.duels, usual_duels, &evaluator)?;
        let text = recording.baseline.to_csv();
        if text.len() as u64 > limits::BASELINE_BYTES || text.lines().count() > limits::BASELINE_ROWS {
            let (path, rows) = (Baseline::path_for(&self.scenario().path), plural(limits::BASELINE_ROWS, "row"));
            let message =
                format!("{} would be past the limit of {rows} or {} MB", path.display(), limits::BASELINE_BYTES >> 20);
            return Err(Error::new(message).hint("use a shorter roster or fewer measures"));
        }
        Ok((text, recording))
    }

    /// Against the targets, and the baseline beside the scenario if there is one.
    pub fn check(&self, gate: Gate) -> Result<Verdict> {
        let stored = Baseline::path_for(&self.scenario().path);
        let baseline = stored.symlink_metadata().is_ok().then(|| Baseline::load(&stored)).transpose()?;
        let Options { engine, duels, seed, .. } = self.options;
        // Whoever says how to fight expects fights.
        let refights = gate.refights || engine.is_some() || duels.is_some() || seed != 0;
        let (evaluator, usual_duels) = self.gate_evaluator()?;
        Gate { refights, has_fixed_duels: duels.is_some(), ..gate }.check(
            self.game.clone(),
            baseline.as_ref(),
            usual_duels,
            &evaluator,
        )
    }

    /// What has changed since `before`.
    pub fn compare(&self, before: &Baseline, tolerance: f64) -> Result<Checked> {
        let (verdict, comparison) = Gate::compare(before, &self.review_to_compare()?, tolerance);
        Ok(Checked {
            name: self.scenario().name.clone(),
            verdict: Ok(verdict),
            accept: self.options.command("baseline", &self.scenario().path),
            comparison: Some(comparison),
            warnings: self.warning_sentences(),
        })
    }
}
