//! Judging a scenario against its targets and its baseline.
//!
//! A sampled value gets growing numbers of duels until its change is decided: by an interval that lies wholly within or
//! beyond the tolerance, or by its estimate once the interval reaches no farther than the tolerance on either side.
//! A false alarm, and a pass at twice the tolerance, then each need an error beyond that interval. Their risk is shared
//! among all the values and all the looks (a union bound), so it holds however often the gate looks.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::baseline::Baseline;
use super::changes::{Changes, Move, Places, UndecidedReason};
use super::comparison::Comparison;
use super::design::{self, Part};
use super::record::{self, MOST_WORK, SPARE};
use super::subject::Subject;
use super::verdict::{CheckedTarget, Gate, Status, Verdict};
use crate::analysis::{Case, JudgedTarget, ResolvedTarget, Review, TargetStatus, verdict};
use crate::diagnostic::{Error, Result};
use crate::eval::{Evaluator, Outcomes, Query, Refinement};
use crate::ordering::Order;
use crate::program::Ending;
use crate::results::{Confidence, Estimate, Metric, Run};
use crate::rules::Game;
use crate::scenario::Pairing;

/// By how much each case of one target missed in the baseline, by its setting and its rows.
type KnownMisses = FxHashMap<(usize, usize, Option<usize>), Estimate>;
type Recorded = FxHashMap<(Pairing, Metric), Estimate>;

impl Gate {
    pub fn check(
        self,
        game: Arc<Game>,
        baseline: Option<&Baseline>,
        usual_duels: u64,
        evaluator: &Evaluator,
    ) -> Result<Verdict> {
        let resolved_targets = ResolvedTarget::all(&game)?;
        if let Some(idle) = ResolvedTarget::idle(&resolved_targets, &game.scenario).pop() {
            return Err(idle);
        }
        let borrowed: Vec<&ResolvedTarget> = resolved_targets.iter().collect();
        let (mut changes, places) = baseline.map(|baseline| Changes::line_up(baseline, &game, &borrowed)).unzip();
        if resolved_targets.is_empty()
            && changes.as_ref().is_none_or(|changes| changes.compared.is_empty() && !changes.has_lost_duel)
        {
            return Err(nothing_to_check(&game, changes.as_ref()));
        }
        let (stored, recorded) = (baseline.zip(places.as_ref()), recorded(changes.as_ref()));
        let mut unchanged = match stored {
            Some((baseline, places)) if !self.refights => unchanged(baseline, places, &game)?,
            _ => Vec::new(),
        };
        unchanged.retain(|&pairing| {
            let mut picking = resolved_targets.iter().filter(|target| target.picks(pairing));
            picking.all(|target| recorded.contains_key(&(pairing, target.metric)))
        });
        let compared = changes.iter().flat_map(|changes| &changes.compared).map(|entry| entry.pairing);
        let needed = compared.chain(resolved_targets.iter().flat_map(|target| target.pairings.iter().copied()));
        let fought = needed.filter(|pairing| unchanged.binary_search(pairing).is_err());

        let mut refinement = Refinement::new(&game, Outcomes::default(), evaluator.clone(), MOST_WORK);
        refinement.extend(record::first_looks(fought, &resolved_targets, usual_duels), usize::MAX)?;
        let values = changes.as_ref().map_or(0, |changes| changes.compared.len());
        let judge = Judge {
            gate: self,
            confidence: Confidence::at_every_look(values),
            rounding: baseline.map_or(0.0, |baseline| baseline.rounding),
            leeway: leeway(&refinement.outcomes),
        };
        if let Some(changes) = &mut changes {
            judge.moves(changes, &refinement.outcomes);
            while refinement.extend(judge.wanted(changes, &refinement), usize::MAX)? {
                judge.moves(changes, &refinement.outcomes);
            }
        }
        refinement.work_left = verdict::WORK;
        refinement.evaluator.query.duels = evaluator.query.duels.min(verdict::MOST_DUELS);
        let judged = verdict::decide(&resolved_targets, &mut refinement, usize::MAX, |pairing, metric| {
            recorded[&(pairing, metric)]
        })?;
        let parts = design::parts(&game.scenario);
        let targets = judged.into_iter().map(|target| {
            let known = stored
                .filter(|_| !self.strict)
                .map(|(baseline, places)| known_misses(&target.resolved, baseline, places, &parts));
            judge.target(target, &known.unwrap_or_default(), &recorded)
        });
        let (targets, outcomes) = (targets.collect(), refinement.outcomes);
        let unchanged = unchanged.iter().filter(|pairing| !outcomes.contains_key(*pairing)).count();
        Ok(Verdict { gate: self, run: Run { game, query: evaluator.query, outcomes }, targets, changes, unchanged })
    }

    /// What moved between a baseline and a finished run, and what that comes to.
    pub fn compare(baseline: &Baseline, review: &Review, tolerance: f64) -> (Verdict, Comparison) {
        let targets: Vec<&ResolvedTarget> = review.targets.iter().map(|target| &target.resolved).collect();
        let (mut changes, _) = Changes::line_up(baseline, &review.run.game, &targets);
        let judge = Judge {
            gate: Self::new(tolerance),
            confidence: Confidence::verdict(changes.compared.len()),
            rounding: baseline.rounding,
            leeway: leeway(&review.run.outcomes),
        };
        judge.moves(&mut changes, &review.run.outcomes);
        let comparison = Comparison::new(baseline, review, &changes, tolerance);
        (
            Verdict {
                gate: judge.gate,
                run: review.run.clone(),
                targets: Vec::new(),
                changes: Some(changes),
                unchanged: 0,
            },
            comparison,
        )
    }
}

fn nothing_to_check(game: &Game, changes: Option<&Changes>) -> Error {
    let (path, has) = (
        game.scenario.path.display(),
        if changes.is_some() { "no figure in common with its baseline" } else { "no baseline" },
    );
    let error = Error::new(format!("there is nothing to check: {path} has no targets and {has}"));
    let error = changes.iter().flat_map(|changes| &changes.roster).take(10).fold(error, Error::note);
    error.hint(format!("add a [[target]], or run `sizeup baseline {path}`"))
}

/// The pairings whose programs are those that the baseline recorded, in order.
fn unchanged(baseline: &Baseline, places: &Places<'_>, game: &Game) -> Result<Vec<Pairing>> {
    let (values, mut unchanged) = (record::values_by_pairing(baseline), Vec::new());
    for program in &baseline.programs {
        if let Some((pairing, values)) =
            places.pairing(program).filter(|&pairing| game.fights(pairing)).zip(values.get(&program.names()))
            && record::digest(game, pairing, values)?.eq_ignore_ascii_case(&program.of)
        {
            unchanged.push(pairing);
        }
    }
    unchanged.order();
    Ok(unchanged)
}

/// The baseline's values, for judging targets. Each has at least the noise of its rounding.
fn recorded(changes: Option<&Changes>) -> Recorded {
    const ROUNDING: f64 = 2e-5;
    let with_noise =
        |value: f64, error: f64, metric: Metric| Estimate::with_error(value, error.max(ROUNDING), metric.is_share());
    let compared = changes.iter().flat_map(|changes| &changes.compared);
    let mut recorded = Recorded::default();
    for &Move { pairing, metric, before, .. } in compared {
        recorded.insert((pairing, metric), with_noise(before.value, before.error(), metric));
        if matches!(metric, Metric::Share(Ending::Draw | Ending::Timeout)) {
            let sum = recorded.entry((pairing, Metric::NoWinner)).or_insert(Estimate::share(0.0, 0.0, 0));
            *sum = with_noise(sum.value + before.value, sum.error() + before.error(), metric);
        }
    }
    recorded
}

fn known_misses(resolved: &ResolvedTarget, baseline: &Baseline, places: &Places<'_>, parts: &[Part]) -> KnownMisses {
    let name = baseline.name_of_target(&resolved.name, parts);
    let misses = baseline.misses.iter().filter(|miss| miss.of == name).filter_map(|miss| {
        let b = if miss.b.is_empty() { None } else { Some(*places.rows[1].get(&*miss.b)?) };
        Some((
            (*places.settings.get(&*miss.setting)?, *places.rows[0].get(&*miss.a)?, b),
            Estimate::with_error(miss.value, miss.noise, false),
        ))
    });
    misses.collect()
}

struct Judge {
    gate: Gate,
    confidence: Confidence,
    rounding: f64,
    /// Added to the tolerance.
    leeway: f64,
}

/// An edit makes lookahead learn afresh, and two learnings of one game differ by about half of this.
fn leeway(outcomes: &Outcomes) -> f64 {
    if outcomes.values().any(|outcome| outcome.is_lookahead) { 0.01 } else { 0.0 }
}

impl Judge {
    fn allowed(&self, scale: f64) -> f64 {
        (self.gate.tolerance + self.leeway) * scale + self.rounding + 1e-9
    }

    /// Whether the value has moved beyond the tolerance. `None` if it is too noisy to tell.
    fn has_moved(&self, entry: &Move) -> Option<bool> {
        let ([low, high], change, allowed) =
            (entry.after.gap(&entry.before, self.confidence), entry.change(), self.allowed(entry.scale()));
        let [least, likeliest, most] =
            if entry.is_ceiling { [low, change, high] } else { [low.max(-high), change.abs(), high.max(-low)] };
        let is_precise = (high - change).max(change - low) <= allowed;
        (least > allowed || most <= allowed || is_precise).then_some(likeliest > allowed)
    }

    /// A pairing with no outcome is unchanged.
    fn moves(&self, changes: &mut Changes, outcomes: &Outcomes) {
        (changes.moved, changes.undecided) = (Vec::new(), Vec::new());
        for entry in &mut changes.compared {
            let Some(after) = outcomes.get(&entry.pairing).and_then(|outcome| Subject::value(entry.metric, outcome))
            else {
                continue;
            };
            entry.after = after;
            match self.has_moved(entry) {
                Some(true) => changes.moved.push(*entry),
                None => changes.undecided.push(*entry),
                Some(false) => {}
            }
        }
        // Scores come first: a measure that moved is more often their echo than their cause.
        let size =
            |entry: &Move| (entry.change().abs() / entry.scale()).min(1.0) + f64::from(entry.metric == Metric::Score);
        for list in [&mut changes.moved, &mut changes.undecided] {
            list.highest_first(size);
        }
    }

    /// The duels that each pairing should have next.
    fn wanted(&self, changes: &Changes, refinement: &Refinement<'_>) -> Vec<(Pairing, u64)> {
        let open = changes.undecided.iter().filter_map(|entry| {
            let [before, after] = [entry.before, entry.after].map(|value| value.error());
            let room = (self.allowed(entry.scale()) / self.confidence.errors()).powi(2) - before.powi(2);
            if room <= 0.0 && entry.undecided_reason() == UndecidedReason::RoughBaseline {
                return None;
            }
            let duels = refinement.duels(entry.pairing) as f64;
            let enough = (duels * SPARE * (after.powi(2) / room.max(0.0)).max(1.0)) as u64;
            Some((entry.pairing, refinement.next_look(entry.pairing).min(enough)))
        });
        // A rare, large value may not have come up yet, whichever way a mean now points.
        let means = changes.compared.iter().filter(|entry| entry.metric.is_mean_of_a_measure());
        let lengths = changes.moved.iter().filter(|entry| entry.metric == Metric::MeanRounds);
        let sampled =
            means.chain(lengths).filter(|entry| !entry.after.is_exact() && refinement.has_looked_at(entry.pairing));
        // With no tolerance, no sample could show that a value has stayed.
        let open = open.filter(|(_, duels)| self.gate.tolerance > 0.0 || *duels <= Query::DEFAULT_DUELS);
        open.chain(sampled.map(|entry| (entry.pairing, refinement.duels_for_a_mean(entry.pairing)))).collect()
    }

    /// A miss that the baseline records is known, unless it has grown or gone over to the other side of the band.
    fn target(
        &self,
        JudgedTarget { resolved, cases }: JudgedTarget,
        known: &KnownMisses,
        recorded: &Recorded,
    ) -> CheckedTarget {
        let status = |case: &Case, status: TargetStatus| {
            let [low, high] = resolved.between;
            let was = case.pairing().and_then(|pairing| recorded.get(&(pairing, resolved.metric)));
            let has_crossed = was.is_some_and(|was| {
                was.value.min(case.estimate.value) < low && was.value.max(case.estimate.value) > high
            });
            match (status, known.get(&(case.setting, case.a, case.b)).filter(|_| !has_crossed)) {
                (TargetStatus::Met, _) => Status::Met,
                (TargetStatus::TooClose, None) => Status::Undecided,
                (TargetStatus::Missed, None) => Status::Missed,
                (_, Some(before)) => {
                    let error = if case.is_stalemate() { case.no_winner.error() } else { case.estimate.error() };
                    let [least, _] =
                        Estimate::with_error(resolved.miss(case), error, false).gap(before, self.confidence);
                    if least > self.allowed(case.estimate.value.abs().max(1.0)) { Status::Worse } else { Status::Known }
                }
            }
        };
        let mut cases: Vec<(Case, Status)> =
            cases.into_iter().map(|(case, judged)| (case, status(&case, judged))).collect();
        cases
            .order_by(|one, other| other.1.cmp(&one.1).then(resolved.miss(&other.0).total_cmp(&resolved.miss(&one.0))));
        CheckedTarget { resolved, cases }
    }
}
