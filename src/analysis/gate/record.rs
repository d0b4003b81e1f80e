//! Recording a baseline, with each value as precise as a check against it will need.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::baseline::{Baseline, RecordedValue};
use super::digests;
use super::file::rounded;
use super::subject::Subject;
use crate::analysis::{ResolvedTarget, Review, verdict};
use crate::diagnostic::Result;
use crate::engine::Work;
use crate::eval::{Evaluator, Outcome, Outcomes, Refinement};
use crate::ordering::Order;
use crate::results::{Confidence, Estimate, Metric, Run};
use crate::rules::Game;
use crate::scenario::Pairing;

/// No baseline or check takes more than about this, on all threads together.
pub(super) const MOST_WORK: Work = Work::millis(30 * 60_000);
/// A baseline's interval spans this share of the tolerance. A check then has √(1 - 0.67²) = 0.74 of it for its own.
const SHARE_OF_TOLERANCE: f64 = 0.67;
/// A sample's own spread is an estimate, so it asks for a little more than it seems to need.
pub(super) const SPARE: f64 = 1.1;
/// A pairing that is solved in less is simply solved again.
const SLOW: Work = Work::millis(100);

/// The pairings' first look. An end of the score's interval moves with the duels, so a target on one gets `usual_duels`.
pub(super) fn first_looks(
    pairings: impl Iterator<Item = Pairing>,
    targets: &[ResolvedTarget],
    usual_duels: u64,
) -> Vec<(Pairing, u64)> {
    let on_bounds = targets
        .iter()
        .filter(|target| matches!(target.metric, Metric::ScoreBound(_)))
        .flat_map(|target| &target.pairings);
    pairings
        .map(|pairing| (pairing, Refinement::FIRST_LOOK))
        .chain(on_bounds.map(|&pairing| (pairing, usual_duels)))
        .collect()
}

pub struct Recording {
    pub baseline: Baseline,
    pub review: Review,
    /// How many values are too noisy for a check at the tolerance.
    pub rough: usize,
}

impl Recording {
    /// With `duels`, each sampled pairing gets just so many.
    pub fn new(
        game: &Arc<Game>,
        tolerance: f64,
        duels: Option<u64>,
        usual_duels: u64,
        evaluator: &Evaluator,
    ) -> Result<Self> {
        let (targets, subjects) = (ResolvedTarget::all(game)?, Subject::all(game));
        let values = |outcome: &Outcome| {
            subjects
                .iter()
                .filter_map(|(_, metric)| Some((*metric, Subject::value(*metric, outcome)?)))
                .collect::<Vec<_>>()
        };
        let mut refinement = Refinement::new(game, Outcomes::default(), evaluator.clone(), MOST_WORK);
        let first = first_looks(game.pairings.iter().copied(), &targets, usual_duels);
        refinement.extend(first.into_iter().map(|(pairing, first)| (pairing, duels.unwrap_or(first))), usize::MAX)?;
        let errors =
            Confidence::at_every_look(refinement.outcomes.values().map(|outcome| values(outcome).len()).sum()).errors();
        let too_wide =
            |value: &Estimate| errors * value.error() / (SHARE_OF_TOLERANCE * tolerance * value.value.abs().max(1.0));
        loop {
            let wanted = |pairing: Pairing, (metric, value): (Metric, Estimate)| {
                let is_mean = metric.is_mean_of_a_measure() && !value.is_exact();
                let least = if is_mean { refinement.duels_for_a_mean(pairing) } else { 0 };
                let needed = (refinement.duels(pairing) as f64 * too_wide(&value).powi(2) * SPARE) as u64;
                // An early sample overstates the noise of a rare event, so no look is more than a few times the last.
                let needed = if too_wide(&value) > 1.0 && tolerance > 0.0 {
                    needed.min(refinement.next_look(pairing))
                } else {
                    0
                };
                (pairing, needed.max(least))
            };
            let all = refinement
                .outcomes
                .iter()
                .flat_map(|(&pairing, outcome)| values(outcome).into_iter().map(move |value| (pairing, value)));
            let all: Vec<(Pairing, u64)> = all.map(|(pairing, value)| wanted(pairing, value)).collect();
            if !refinement.extend(all, usize::MAX)? {
                break;
            }
        }
        refinement.work_left = verdict::WORK;
        let judged = verdict::decide(&targets, &mut refinement, usize::MAX, |_, _| {
            unreachable!("every pairing has been fought")
        })?;
        let rough = refinement
            .outcomes
            .values()
            .flat_map(|outcome| values(outcome))
            .filter(|(_, value)| too_wide(value) > 1.0)
            .count();
        let run = Run { game: Arc::clone(game), query: evaluator.query, outcomes: refinement.outcomes };
        let review = Review::of_targets(run, judged);
        let baseline = Baseline::of(&review);
        Ok(Self { baseline: Baseline { programs: programs(&baseline, &review.run)?, ..baseline }, review, rough })
    }
}

fn programs(baseline: &Baseline, run: &Run) -> Result<Vec<RecordedValue<String>>> {
    let (values, mut programs) = (values_by_pairing(baseline), Vec::new());
    for (&pairing, outcome) in &run.outcomes {
        let is_slow = !outcome.is_exact() || outcome.work > SLOW || outcome.worth.is_some();
        // The file does not say that a worth lay past the limit, which its target needs to know.
        if is_slow && outcome.worth.is_none_or(|worth| worth.is_found()) {
            let program = RecordedValue::of_pairing(String::new(), run.scenario(), pairing);
            let of = digest(&run.game, pairing, values.get(&program.names()).map_or(&[], Vec::as_slice))?;
            programs.push(RecordedValue { of, ..program });
        }
    }
    programs.order_by(|one, other| one.names().cmp(&other.names()));
    Ok(programs)
}

pub(super) fn values_by_pairing(baseline: &Baseline) -> FxHashMap<[&str; 3], Vec<&RecordedValue<Subject>>> {
    let mut values: FxHashMap<[&str; 3], Vec<&RecordedValue<Subject>>> = FxHashMap::default();
    baseline.values.iter().for_each(|value| values.entry(value.names()).or_default().push(value));
    values
}

pub(super) fn digest(game: &Game, pairing: Pairing, values: &[&RecordedValue<Subject>]) -> Result<String> {
    digests::of_program(
        game,
        pairing,
        values.iter().map(|value| format!("{:?} {}", value.of.cells(), rounded(value.value))),
    )
}
