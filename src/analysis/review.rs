//! A run with all that can be said about it.

use super::findings::{self, Finding, FindingKey, Kind};
use super::standings::Standings;
use super::targets::{JudgedTarget, TargetStatus};
use super::verdict;
use crate::diagnostic::Result;
use crate::eval::Evaluator;
use crate::results::Run;

pub struct Review {
    pub run: Run,
    pub targets: Vec<JudgedTarget>,
    /// For each setting.
    pub standings: Vec<Standings>,
    /// Worst first.
    pub findings: Vec<Finding>,
}

impl Review {
    /// With no further fights, so noise may leave a target too close to call.
    pub fn new(run: Run) -> Result<Self> {
        let targets = JudgedTarget::all(&run)?;
        Ok(Self::of_targets(run, targets))
    }

    pub fn decided(run: Run, evaluator: &Evaluator) -> Result<Self> {
        let targets = verdict::of_run(&run, evaluator)?;
        Ok(Self::of_targets(run, targets))
    }

    pub(super) fn of_targets(run: Run, targets: Vec<JudgedTarget>) -> Self {
        let standings: Vec<Standings> =
            run.settings_fought().into_iter().map(|setting| Standings::new(&run, setting)).collect();
        Self { findings: findings::find(&run, &targets, &standings), run, targets, standings }
    }

    /// `None` if there is no target to meet.
    pub fn status(&self) -> Option<TargetStatus> {
        self.targets.iter().map(JudgedTarget::status).max()
    }

    /// Those of its findings, and of each target as a whole.
    pub fn statements_of(run: Run) -> Result<Vec<FindingKey>> {
        let review = Self::new(run)?;
        Ok(review.targets.iter().filter_map(statement).chain(review.keys()).collect())
    }

    pub fn statements_of_targets(run: Run) -> Result<Vec<FindingKey>> {
        Ok(JudgedTarget::all(&run)?.iter().filter_map(statement).collect())
    }

    pub fn keys(&self) -> Vec<FindingKey> {
        self.findings.iter().flat_map(Finding::keys).collect()
    }
}

fn statement(target: &JudgedTarget) -> Option<FindingKey> {
    match target.status() {
        TargetStatus::Met => Some(FindingKey::new(Kind::MetTarget, &[&target.resolved.name])),
        TargetStatus::Missed => Some(FindingKey::new(Kind::MissedTarget, &[&target.resolved.name])),
        TargetStatus::TooClose => None,
    }
}
