//! The sensitivity analysis of a run: how robust each finding and target is, and the main cause of the imbalance.

use super::cause::Cause;
use super::reruns::Reruns;
use super::robustness::{Grade, Robustness};
use super::sample::Sample;
use super::tester::{Assertion, Tester};
use crate::analysis::assumptions::Assumptions;
use crate::analysis::findings::{Fact, Finding, FindingKey, Kind};
use crate::analysis::fit::Fit;
use crate::analysis::imbalance::Imbalance;
use crate::analysis::vary::{without_unused_measures, without_worth_targets};
use crate::analysis::{JudgedTarget, PairingScope, Review, TOLERANCE, TargetStatus};
use crate::diagnostic::Result;
use crate::engine::Work;
use crate::eval::{Evaluator, Query, spread};
use crate::ordering::Order;
use crate::results::{Frame, Metric, Run, counts, numbers, texts};

/// The quick level is meant to add at most one run, or two seconds if that is more. Its allowance is less than either,
/// because estimates of work are rough and the last variant may overrun.
const SHARE_OF_RUN: f64 = 0.6;
const LEAST_WORK: Work = Work::millis(1_350);
/// Fewer pairings than this keep only one thread busy, so they get two thirds as much.
const FEW_PAIRINGS: usize = 8;
/// The findings may use this share of the allowance. The search for the cause gets whatever they leave.
const SHARE_FOR_FINDINGS: f64 = 0.7;
/// An imbalance is a mean, which this many pairings estimate well enough.
const MOST_FOR_CAUSE: usize = 400;
/// The cause is not sought with an allowance that covers fewer edits than this.
const FEWEST_EDITS: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "terminal", derive(clap::ValueEnum))]
pub enum SensitivityLevel {
    /// Not at all
    None,
    /// For up to as long again as the run takes, or two seconds
    Quick,
    /// However long it takes
    Full,
}

impl SensitivityLevel {
    /// `None` if there is no limit.
    pub fn allowance(self, run: &Run) -> Option<Work> {
        let least = LEAST_WORK.times(if run.outcomes.len() < FEW_PAIRINGS { 2.0 / 3.0 } else { 1.0 });
        (self != Self::Full).then(|| run.work().times(SHARE_OF_RUN).max(least))
    }
}

pub struct Sensitivity {
    pub level: SensitivityLevel,
    pub sample: Sample,
    /// If the scenario has playtests.
    pub fit: Option<Fit>,
    /// For each of the review's findings.
    pub of_findings: Vec<Robustness>,
    /// For each of its targets: of its being missed if it is, and otherwise of its being met.
    pub of_targets: Vec<Robustness>,
    /// `None` if there is no imbalance to explain.
    pub cause: Option<Cause>,
}

impl Sensitivity {
    /// That of [`SensitivityLevel::None`].
    pub fn untested(review: &Review) -> Self {
        let (run, assumptions) = (&review.run, Assumptions::written(review.run.scenario()));
        let is_uneven = run.has_duel() && !review.findings.is_empty() && Imbalance::of(run).value > TOLERANCE;
        let robustness = Tester::untested(&assumptions, assumptions.fixed.clone());
        Self {
            level: SensitivityLevel::None,
            sample: Sample { assumptions, ..Sample::default() },
            fit: None,
            of_findings: vec![robustness.clone(); review.findings.len()],
            of_targets: vec![robustness; review.targets.len()],
            cause: is_uneven.then(Cause::default),
        }
    }

    pub fn new(review: &Review, level: SensitivityLevel, evaluator: &Evaluator) -> Result<Self> {
        let (mut this, left) = Self::with_no_cause(review, level, evaluator)?;
        if this.cause.is_some() && level != SensitivityLevel::None {
            let evaluator = evaluator.with(Query::new(None, review.run.query.duels, review.run.query.seed));
            this.cause = Some(Cause { was_sought: true, ..cause(review, left, &evaluator)? });
        }
        evaluator.progress.cancellation.check().map(|()| this)
    }

    /// With what is left of the allowance.
    pub fn with_no_cause(
        review: &Review,
        level: SensitivityLevel,
        evaluator: &Evaluator,
    ) -> Result<(Self, Option<Work>)> {
        let (run, mut this) = (&review.run, Self { level, ..Self::untested(review) });
        let allowance = level.allowance(run);
        let assumptions = if level == SensitivityLevel::None {
            Assumptions::default()
        } else {
            Assumptions::of(&run.game, evaluator)?
        };
        this.fit = Fit::of_scenario(&run.game, &assumptions, allowance, evaluator)?;
        if level == SensitivityLevel::None || assumptions.is_empty() {
            return Ok((this, allowance));
        }
        this.sample = Sample::new(assumptions, this.fit.as_ref().map(|fit| &fit.posterior), run.query.seed);
        let share =
            allowance.map(|allowance| allowance.times(if this.cause.is_some() { SHARE_FOR_FINDINGS } else { 1.0 }));
        let mut tester = Tester {
            run,
            sample: &this.sample,
            evaluator,
            statements: Review::statements_of,
            allowance: share,
            halves: halves(review),
        };
        let is_worth_slow = allowance.is_some() && run.scenario().board.is_some();
        let others = || review.findings.iter().filter(|finding| !matches!(finding.fact, Fact::MissedTarget { .. }));
        let assertions: Vec<Assertion> = review
            .targets
            .iter()
            .map(|target| of_target(target, is_worth_slow))
            .chain(others().map(|finding| of_finding(finding, run)))
            .collect();
        let mut robustness = tester.test(&assertions)?;
        let mut of_others = robustness.split_off(review.targets.len()).into_iter();
        let of_findings = review.findings.iter().filter_map(|finding| match finding.fact {
            Fact::MissedTarget { place, .. } => Some(robustness[place].clone()),
            _ => of_others.next(),
        });
        let left = allowance.zip(share).zip(tester.allowance).map(|((all, share), left)| Work(all.0 - share.0) + left);
        (this.of_findings, this.of_targets) = (of_findings.collect(), robustness);
        Ok((this, left))
    }

    /// Missed targets come first. Then come those that never failed, and within each kind the worst.
    pub fn findings<'r>(&'r self, review: &'r Review) -> Vec<(&'r Finding, &'r Robustness)> {
        let mut findings: Vec<(&Finding, &Robustness)> = review.findings.iter().zip(&self.of_findings).collect();
        findings.order_by_key(|(finding, robustness)| {
            (finding.fact.kind() != Kind::MissedTarget, robustness.grade() > Grade::Held)
        });
        findings
    }

    /// `sensitivity.csv`. With nothing to vary, the game as written is the one combination.
    pub fn frame(&self, review: &Review) -> Frame {
        let line = |kind: &'static str, subject: String, robustness: &Robustness, is_reversed: bool| {
            let tried = if robustness.has_alternatives { robustness.tried } else { 1 };
            (
                kind,
                subject,
                (tried > 0).then_some(if is_reversed { 1.0 - robustness.share } else { robustness.share }),
                tried,
            )
        };
        let findings = self.findings(review).into_iter().map(|(finding, robustness)| {
            let subjects: Vec<String> = finding.keys().iter().map(|key| key.subjects.join(", ")).collect();
            line(finding.fact.kind().name(), subjects.join("; "), robustness, false)
        });
        let targets = review.targets.iter().zip(&self.of_targets);
        let targets = targets.map(|(target, robustness)| {
            line("target", target.resolved.name.to_string(), robustness, target.status() == TargetStatus::Missed)
        });
        let lines: Vec<(&str, String, Option<f64>, usize)> = findings.chain(targets).collect();
        Frame(vec![
            texts("kind", lines.iter().map(|line| line.0)),
            texts("subject", lines.iter().map(|line| &line.1)),
            numbers("share", lines.iter().map(|line| line.2)),
            counts("tried", lines.iter().map(|line| line.3 as u64)),
        ])
    }
}

/// Where a search for `worth` is slow, only the worst case is tested.
fn of_target(target: &JudgedTarget, is_worth_slow: bool) -> Assertion {
    let (resolved, needs_worth) = (&target.resolved, target.resolved.metric == Metric::Worth);
    let pairings = if needs_worth && is_worth_slow { resolved.pairings_of(target.worst()) } else { &resolved.pairings };
    let kind = if target.status() == TargetStatus::Missed { Kind::MissedTarget } else { Kind::MetTarget };
    Assertion {
        statements: vec![FindingKey::new(kind, &[&target.resolved.name])],
        pairings: Some(pairings.to_vec()),
        is_narrowed: pairings.len() < resolved.pairings.len(),
        needs_worth,
        needs_tactics: false,
        is_doubtful: target.status() == TargetStatus::TooClose,
    }
}

fn of_finding(finding: &Finding, run: &Run) -> Assertion {
    // Whether a row wins only by an option is a matter of the whole matrix.
    let pairings = (finding.fact.kind() == Kind::WinsOnlyBy).then(|| run.outcomes.keys().copied().collect());
    Assertion {
        statements: finding.keys(),
        pairings,
        needs_tactics: finding.fact.is_about_choices(),
        ..Assertion::default()
    }
}

fn halves(Review { run, findings, .. }: &Review) -> bool {
    run.has_duel()
        && run.scenario().is_shared()
        && !findings.iter().any(|finding| matches!(finding.fact, Fact::SideEdge { .. }))
}

fn cause(review: &Review, allowance: Option<Work>, evaluator: &Evaluator) -> Result<Cause> {
    let run = &review.run;
    let game =
        if allowance.is_some() { without_worth_targets(&run.game)? } else { without_unused_measures(&run.game)? };
    let pairings = spread(&PairingScope::usual(&game).pairings(&game)?, MOST_FOR_CAUSE);
    let suspects = Cause::suspects(&game, &pairings);
    evaluator.progress.expect(suspects.len() as u64);
    let Some(allowance) = allowance else {
        return Cause::seek(Reruns::unlimited(&game, pairings, evaluator)?, suspects, 1.0, &evaluator.progress);
    };
    let variants = 1 + suspects.len();
    let (reruns, work) = Reruns::limited(&game, pairings, evaluator, (allowance, variants), run, halves(review))?;
    if work > allowance.shared_by(variants.min(FEWEST_EDITS)) {
        return Ok(Cause::default());
    }
    Cause::seek(reruns, suspects, allowance.shared_by(variants).0 as f64 / work.0 as f64, &evaluator.progress)
}
