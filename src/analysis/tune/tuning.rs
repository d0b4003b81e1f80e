//! The answers of a search: confirmed, ranked and worded as edits.

use std::sync::Arc;

use super::robust::Judges;
use super::search::CandidateSearch;
use super::space::{Candidate, Space};
use super::trial::{CandidateJudge, Trial};
use crate::analysis::assumptions::Assumptions;
use crate::analysis::findings::{FindingKey, Kind};
use crate::analysis::fit::Fit;
use crate::analysis::sensitivity::{Assertion, Robustness, Sample, SensitivityLevel, Tester};
use crate::analysis::vary::{check_size, variant, without_unused_measures};
use crate::analysis::{JudgedTarget, PairingScope, ResolvedTarget, Review, TargetStatus, Vary};
use crate::diagnostic::{Error, Result, listed};
use crate::engine::Work;
use crate::eval::Evaluator;
use crate::ordering::Order;
use crate::results::{Frame, Metric, Run, numbers, truths, value_column};
use crate::rules::Game;
use crate::scenario::{Knob, Pairing, Scenario, Value};

const ANSWERS: usize = 5;
/// Sampled winners can be lucky, so this many are put to a fresh test.
const SAMPLED_ANSWERS: usize = 15;
/// A game whose pairings take longer than this to solve is searched by sampling.
const SOLVE_PER_PAIRING: Work = Work::millis(3);
/// A sampled candidate gets more duels until it clearly misses. The last look tells a score to a third of a point.
const FIRST_LOOK: u64 = 500;
const LAST_LOOK: u64 = 100_000;

/// A search for a robust answer judges its candidates in so many combinations. Each answer is then tested for about this long.
const SEARCHED_COMBINATIONS: usize = 48;
const THOROUGH: Work = Work::millis(20_000);
const FITTING: Work = Work::millis(2_000);

#[derive(Default)]
pub struct SearchOptions {
    pub keeps_order: bool,
    /// The most candidates to try.
    pub budget: Option<usize>,
    /// The share of the combinations of the assumptions in which the targets must be met too.
    pub robust: Option<f64>,
}

pub struct Answer {
    /// For each knob.
    pub values: Vec<Value>,
    /// The places of the knobs that it turns.
    pub turned: Vec<usize>,
    /// "health: 30 → 26".
    pub edits: Vec<String>,
    pub distance: u64,
    pub met: bool,
    pub miss: f64,
    pub run: Run,
    pub targets: Vec<JudgedTarget>,
    /// Of its meeting every target, if it does and that was tested.
    pub robustness: Option<Robustness>,
}

pub struct Tuning {
    pub knobs: Vec<Knob>,
    pub before: Run,
    /// Best first.
    pub answers: Vec<Answer>,
    pub tried: usize,
    pub budget: usize,
    pub space: f64,
    /// Whether no nearer answer can exist.
    pub is_complete: bool,
    /// Whether the search judged its candidates exactly.
    pub is_solved: bool,
    /// Why no candidate meets every target, if none does.
    pub conflicts: Vec<String>,
    /// The candidates with which the rules fail.
    pub skipped: Vec<(String, Error)>,
    pub robust: Option<f64>,
}

impl Tuning {
    pub fn new(game: &Game, varied: &[Vary], options: &SearchOptions, evaluator: &Evaluator) -> Result<Self> {
        let (game, path) = (&without_unused_measures(game)?, game.scenario.path.display());
        let resolved_targets = ResolvedTarget::all(game)?;
        if resolved_targets.is_empty() {
            return Err(Error::new(format!("{path} has no targets to tune for"))
                .hint("add a [[target]] with `between = [0.40, 0.60]`"));
        }
        if let Some(idle) = ResolvedTarget::idle(&resolved_targets, &game.scenario).pop() {
            return Err(idle);
        }
        // In a small game the search watches every pairing, since a knob may change which the targets pick.
        let watched = PairingScope::usual(game).pairings(game)?;
        check_size(&watched)?;
        let judged = |game: &Arc<Game>, evaluator: &Evaluator| {
            Run::of_some(game, &PairingScope::Targets.pairings(game)?, evaluator)
        };
        let space = Space::new(varied, &game.scenario, options.keeps_order)?;
        let evaluator = &evaluator.unreported();
        let before = judged(game, evaluator)?;
        let targeted: Vec<Pairing> = before.outcomes.keys().copied().collect();
        let is_solved = before.is_exact()
            && (game.scenario.has_strong_play()
                || evaluator.plan(game, &targeted, SOLVE_PER_PAIRING.times(targeted.len() as f64))?.is_solved);
        let sampling = evaluator.query.without_solving().with_duels(evaluator.query.duels.min(LAST_LOOK));
        let stages = if is_solved { vec![evaluator.query] } else { sampling.looks(FIRST_LOOK) };
        // A param touches every pairing, so its candidates cost far more than a cell's.
        let turns_params = space.dimensions.iter().any(|dimension| !matches!(dimension.knob, Knob::Cell { .. }));
        let budget = options.budget.unwrap_or(match (turns_params, stages.len()) {
            (false, _) => 20_000,
            (true, 1) => (200_000 / watched.len()).clamp(2_000, 20_000),
            (true, _) => 2_000,
        });
        let wanted = if is_solved { ANSWERS } else { SAMPLED_ANSWERS };
        let sample = untuned_sample(game, varied, evaluator)?;
        let robust = options.robust.filter(|_| !sample.assumptions.varied.is_empty());
        let searched = sample.combinations.iter().take(if robust.is_some() { SEARCHED_COMBINATIONS } else { 0 });
        let games: Vec<(Arc<Game>, f64)> = searched
            .filter_map(|(combination, weight)| {
                Some((Assumptions::game(game, sample.assumptions.values(combination)).ok()?, *weight))
            })
            .collect();
        let rough = &stages[..stages.len().min(2)];
        let others = games
            .iter()
            .map(|(game, weight)| {
                (CandidateJudge::new(game, &watched, &space, rough.to_vec(), resolved_targets.clone()), *weight)
            })
            .collect();
        let own = CandidateJudge::new(game, &watched, &space, stages.clone(), resolved_targets.clone());
        let judge = Judges { own, others, wanted: robust.unwrap_or(0.0) };
        let mut search = CandidateSearch { space: &space, judge: &judge, evaluator, budget, tried: Default::default() };
        let is_complete = search.run(wanted, evaluator.query.seed)?;

        let edits = |candidate: &Candidate| -> Vec<String> {
            let changed =
                space.dimensions.iter().zip(candidate).filter(|(dimension, at)| dimension.costs[usize::from(**at)] > 0);
            changed
                .map(|(dimension, &at)| {
                    format!(
                        "{}: {} → {}",
                        dimension.knob,
                        game.scenario.value_of(&dimension.knob),
                        dimension.values[usize::from(at)]
                    )
                })
                .collect()
        };
        let mut skipped: Vec<(String, Error)> = search
            .tried
            .iter()
            .filter_map(|(candidate, trial)| Some((listed(&edits(candidate), 6), trial.as_ref().err()?.clone())))
            .collect();
        let tried = search.tried.len();
        let ranked = search.ranked(wanted);
        let confirming = if before.duels() > 0 { evaluator.query.without_solving() } else { evaluator.query };
        let fresh = evaluator.with(confirming.with_seed(!evaluator.query.seed));
        let mut answers: Vec<Answer> = Vec::new();
        for (at, (candidate, trial)) in ranked.iter().enumerate().take(wanted) {
            // Only a winner that fails its fresh test makes room for another.
            if at >= ANSWERS
                && (trial.miss > 0.0 || answers.iter().filter(|answer| answer.met).count() == ANSWERS)
                && !answers.is_empty()
            {
                break;
            }
            let run = variant(game, |scenario| space.apply(candidate, scenario))
                .and_then(|game| judged(&game, if trial.is_exact { evaluator } else { &fresh }));
            match run.and_then(|run| Ok((JudgedTarget::all(&run)?, run))) {
                Ok((targets, run)) => answers.push(Answer {
                    values: space
                        .dimensions
                        .iter()
                        .zip(*candidate)
                        .map(|(dimension, &at)| dimension.values[usize::from(at)].clone())
                        .collect(),
                    turned: (0..space.dimensions.len())
                        .filter(|&dimension| space.dimensions[dimension].costs[usize::from(candidate[dimension])] > 0)
                        .collect(),
                    edits: edits(candidate),
                    distance: space.distance(candidate).0,
                    met: targets.len() == resolved_targets.len()
                        && targets.iter().all(|target| target.status() == TargetStatus::Met),
                    miss: targets.iter().map(JudgedTarget::miss).sum(),
                    run,
                    targets,
                    robustness: None,
                }),
                Err(error) => skipped.push((listed(&edits(candidate), 6), error)),
            }
        }
        answers.order_by(|one, other| other.met.cmp(&one.met).then(one.miss.total_cmp(&other.miss)));
        answers.truncate(ANSWERS);
        let tested = if sample.assumptions.is_empty() {
            0
        } else if robust.is_some() {
            ANSWERS
        } else {
            1
        };
        for answer in answers.iter_mut().filter(|answer| answer.met).take(tested) {
            answer.robustness = robustness(answer, &sample, robust.is_some(), evaluator)?;
        }
        if let Some(wanted) = robust {
            let lack = |answer: &Answer| {
                answer.robustness.as_ref().map_or(f64::MAX, |robustness| (wanted - robustness.share).max(0.0))
            };
            answers.lowest_first(lack);
        }
        let Some(best) = answers.first() else {
            let (edits, error) = skipped
                .into_iter()
                .next()
                .unwrap_or_else(|| (String::new(), Error::new("no candidate could be tried").hint("raise `--budget`")));
            return Err(error.note(format!("with {edits}, and the rules fail with every other candidate too")));
        };
        let conflicts = if best.met { Vec::new() } else { conflicts(&resolved_targets, &ranked) };
        let knobs = space.dimensions.iter().map(|dimension| dimension.knob.clone()).collect();
        Ok(Self {
            knobs,
            before,
            answers,
            tried,
            budget,
            space: space.size(),
            is_complete,
            is_solved,
            conflicts,
            skipped,
            robust,
        })
    }

    /// Whether the answer is all that was asked for.
    pub fn is_enough(&self, answer: &Answer) -> bool {
        answer.met
            && self
                .robust
                .is_none_or(|wanted| answer.robustness.as_ref().is_some_and(|robustness| robustness.share >= wanted))
    }

    /// The scenario with the best answer's values.
    pub fn tuned(&self, scenario: &Scenario) -> Result<Scenario> {
        let mut tuned = scenario.clone();
        self.knobs.iter().zip(&self.answers[0].values).try_for_each(|(knob, value)| tuned.turn(knob, value))?;
        Ok(tuned)
    }

    pub fn frame(&self) -> Frame {
        let met = truths("met", self.answers.iter().map(|answer| answer.met));
        let shares = self.answers.iter().map(|answer| {
            answer.robustness.as_ref().filter(|robustness| robustness.tried > 0).map(|robustness| robustness.share)
        });
        let mut verdicts = vec![met, numbers("miss", self.answers.iter().map(|answer| answer.miss))];
        verdicts.extend(self.robust.map(|_| numbers("share", shares)));
        let knobs = self.knobs.iter().enumerate().map(|(at, knob)| {
            let values: Vec<&Value> = self.answers.iter().map(|answer| &answer.values[at]).collect();
            value_column(&knob.to_string(), &values, "vary", &verdicts)
        });
        Frame(knobs.chain(verdicts.clone()).collect())
    }
}

/// An assumed param that is a knob is being decided, and so is no longer in doubt.
fn untuned_sample(game: &Game, varied: &[Vary], evaluator: &Evaluator) -> Result<Sample> {
    let mut assumptions = Assumptions::of(game, evaluator)?;
    for list in [&mut assumptions.varied, &mut assumptions.fixed] {
        list.retain(|assumption| varied.iter().all(|vary| vary.name != assumption.name));
    }
    let fit = Fit::of_scenario(game, &assumptions, Some(FITTING), evaluator)?;
    Ok(Sample::new(assumptions, fit.as_ref().map(|fit| &fit.posterior), evaluator.query.seed))
}

fn robustness(
    Answer { run, targets, .. }: &Answer,
    sample: &Sample,
    is_thorough: bool,
    evaluator: &Evaluator,
) -> Result<Option<Robustness>> {
    let statements = targets.iter().map(|target| FindingKey::new(Kind::MetTarget, &[&target.resolved.name])).collect();
    let (pairings, needs_worth) = (
        Some(run.outcomes.keys().copied().collect()),
        targets.iter().any(|target| target.resolved.metric == Metric::Worth),
    );
    let allowance = if is_thorough { Some(THOROUGH) } else { SensitivityLevel::Quick.allowance(run) };
    let mut tester =
        Tester { run, sample, evaluator, statements: Review::statements_of_targets, allowance, halves: false };
    Ok(tester
        .test(&[Assertion {
            statements,
            pairings,
            needs_worth,
            needs_tactics: false,
            is_narrowed: false,
            is_doubtful: true,
        }])?
        .pop())
}

fn conflicts(resolved_targets: &[ResolvedTarget], tried: &[(&Candidate, &Trial)]) -> Vec<String> {
    let together = |targets: &[usize]| tried.iter().any(|(_, trial)| targets.iter().all(|&target| trial.met[target]));
    let (reachable, beyond): (Vec<usize>, Vec<usize>) =
        (0..resolved_targets.len()).partition(|&target| together(&[target]));
    let mut conflicts: Vec<String> = beyond
        .iter()
        .map(|&target| format!("No candidate meets “{}”, even alone.", resolved_targets[target].name))
        .collect();
    for (at, &one) in reachable.iter().enumerate() {
        let rivals = reachable[at + 1..].iter().filter(|&&other| !together(&[one, other]));
        conflicts.extend(rivals.map(|&other| {
            format!(
                "“{}” and “{}” pull against each other: each can be met, but not both.",
                resolved_targets[one].name, resolved_targets[other].name
            )
        }));
    }
    if conflicts.is_empty() {
        let every = together(&reachable);
        conflicts.push(
            if every {
                "No winner held up on fresh seeds: more `--duels` may settle it."
            } else {
                "The targets pull against each other: any two can be met, but not all."
            }
            .to_owned(),
        );
    }
    conflicts
}
