//! Deciding each target, by solving or sampling further the pairings that leave it in doubt.
//!
//! `run`, `check` and the studio all come here, so they give the same verdict.

use super::targets::{Case, JudgedTarget, ResolvedTarget, TargetStatus};
use crate::diagnostic::Result;
use crate::engine::Work;
use crate::eval::{Evaluator, Query, Refinement};
use crate::ordering::Order;
use crate::results::{Confidence, Estimate, Metric, Run};
use crate::scenario::Pairing;

/// Only a value that lies on the very edge of its band is still in doubt after this, or after these duels.
pub const WORK: Work = Work::millis(10_000);
pub const MOST_DUELS: u64 = 10_240_000;
/// Once a target is missed, its other cases are decided only if they are no more than this.
const FEW_CASES: usize = 100;
/// One clear miss settles a target, so the likeliest are tried first, in batches that double.
const FIRST_BATCH: usize = 16;

/// The run's own values stay as they were asked for.
pub fn of_run(run: &Run, evaluator: &Evaluator) -> Result<Vec<JudgedTarget>> {
    let evaluator = evaluator.with(Query::new(None, MOST_DUELS, run.query.seed));
    let mut refinement = Refinement::new(&run.game, run.outcomes.clone(), evaluator, WORK);
    decide(&ResolvedTarget::all(&run.game)?, &mut refinement, FEW_CASES, |_, _| unreachable!("a run has every pairing"))
}

/// `recorded` gives the values of a pairing that has no outcome. Once a target is missed, its other cases are
/// decided only if they are at most `most_open`.
pub fn decide(
    resolved_targets: &[ResolvedTarget],
    refinement: &mut Refinement<'_>,
    most_open: usize,
    recorded: impl Fn(Pairing, Metric) -> Estimate,
) -> Result<Vec<JudgedTarget>> {
    let cases: usize = resolved_targets.iter().map(|resolved| resolved.pairings.len()).sum();
    let (confidence, mut batch) = (Confidence::at_every_look(cases), FIRST_BATCH);
    let mut solves_means = true;
    loop {
        let value = |pairing: Pairing, metric: Metric| {
            refinement.outcomes.get(&pairing).map_or_else(|| recorded(pairing, metric), |outcome| metric.of(outcome))
        };
        let targets = JudgedTarget::each(resolved_targets, confidence, value);
        let wanted: Vec<(Pairing, u64)> =
            targets.iter().flat_map(|target| wanted(target, refinement, most_open, solves_means)).collect();
        if !refinement.extend(wanted, batch)? {
            return Ok(targets);
        }
        // If none of a whole batch could be solved, the rest would only waste the same work.
        solves_means = refinement
            .outcomes
            .iter()
            .any(|(&pairing, outcome)| refinement.has_looked_at(pairing) && outcome.is_exact());
        batch = batch.saturating_mul(2);
    }
}

/// The duels that each pairing should have next, the likeliest miss first.
fn wanted(
    target: &JudgedTarget,
    refinement: &Refinement<'_>,
    most_open: usize,
    solves_means: bool,
) -> Vec<(Pairing, u64)> {
    let resolved = &target.resolved;
    let is_open = |(case, status): &&(Case, TargetStatus)| {
        !case.is_exact() && (*status == TargetStatus::TooClose || resolved.metric.is_mean_of_a_measure())
    };
    let mut open: Vec<&(Case, TargetStatus)> = target.cases.iter().filter(is_open).collect();
    if target.status() == TargetStatus::Missed && open.len() > most_open {
        open.retain(|(_, status)| *status == TargetStatus::Missed);
        open.truncate(1);
    }
    open.highest_first(|(case, _)| resolved.outward(case));
    let duels = |pairing: Pairing, status: TargetStatus| match status {
        TargetStatus::TooClose => Some(refinement.next_look(pairing)),
        // What is left are sampled means, which a rare value can upset whichever way they point.
        _ if !refinement.outcomes.contains_key(&pairing) => None,
        _ if solves_means && !refinement.has_looked_at(pairing) => Some(Refinement::FIRST_LOOK),
        TargetStatus::Missed => {
            Some(refinement.duels_for_a_mean(pairing)).filter(|&duels| duels > refinement.duels(pairing))
        }
        TargetStatus::Met => None,
    };
    let pairings = open
        .into_iter()
        .flat_map(|(case, status)| resolved.pairings_of(case).iter().map(|&pairing| (pairing, *status)));
    pairings.filter_map(|(pairing, status)| Some((pairing, duels(pairing, status)?))).collect()
}
