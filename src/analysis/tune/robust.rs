//! Judging a candidate in many combinations of the assumptions.

use super::trial::{CandidateJudge, Trial};
use crate::diagnostic::Result;
use crate::eval::Evaluator;

pub struct Judges<'a> {
    /// Of the game as written.
    pub own: CandidateJudge<'a>,
    /// One for each combination, with its weight. There are none unless the search is for a robust answer.
    pub others: Vec<(CandidateJudge<'a>, f64)>,
    /// The share of them in which the targets must be met.
    pub wanted: f64,
}

impl Judges<'_> {
    pub fn judge(&self, candidate: &[u16], evaluator: &Evaluator) -> Result<Trial> {
        self.own.judge(candidate, evaluator).map(|trial| self.in_all(trial, candidate, evaluator))
    }

    pub fn judge_fully(&self, candidate: &[u16], evaluator: &Evaluator) -> Result<Trial> {
        self.own.judge_fully(candidate, evaluator).map(|trial| self.in_all(trial, candidate, evaluator))
    }

    /// A candidate that misses in the game as written misses by over 1. Any other misses by the share that it lacks.
    fn in_all(&self, mut trial: Trial, candidate: &[u16], evaluator: &Evaluator) -> Trial {
        if self.others.is_empty() {
            return trial;
        }
        if trial.miss > 0.0 {
            trial.miss += 1.0;
            return trial;
        }
        let played = self
            .others
            .iter()
            .filter_map(|(judge, weight)| Some((judge.judge(candidate, evaluator).ok()?.miss == 0.0, *weight)));
        let [met, all] = played
            .fold([0.0; 2], |[met, all], (is_met, weight)| [if is_met { met + weight } else { met }, all + weight]);
        trial.miss = (self.wanted - met / f64::max(all, f64::MIN_POSITIVE)).max(0.0);
        trial
    }
}
