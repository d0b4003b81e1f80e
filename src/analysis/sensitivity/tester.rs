//! Testing what is said of a game in each combination of its assumptions.
//!
//! A statement is true in a combination if the values show it, with or without regard to their noise. Under an allowance, each
//! assertion is tested by the cheapest method that still shows it in the game as written.

use std::sync::Arc;

use super::reruns::Reruns;
use super::robustness::{Counterexample, Failure, Robustness, Trial, by_importance};
use super::sample::Sample;
use crate::analysis::assumptions::{Assumption, Assumptions};
use crate::analysis::findings::FindingKey;
use crate::analysis::vary::{on_habit, variant, without_unused_measures, without_worth_targets};
use crate::diagnostic::Result;
use crate::engine::Work;
use crate::eval::{Evaluator, Outputs, Query, spread};
use crate::ordering::Order;
use crate::results::Run;
use crate::rules::Game;
use crate::scenario::{Pairing, Value};

/// The quick method gives each combination the work that would let so many be tried.
const AIM: usize = 60;
/// So many are played at once, or a quarter as many if they are slow. An allowance is looked at between batches.
const BATCH: usize = 8;
/// What is said of options in every pairing is tested on so many of them.
const FEW_PAIRINGS: usize = 2;
/// A failing combination is cut down to its most important changes, if at most so many are enough.
const MOST_CHANGES: usize = 3;
/// With no allowance, each pairing that must be sampled gets at most so many duels.
const MOST_DUELS: u64 = 100_000;

/// Something that is said of a game, such as one finding.
#[derive(Default)]
pub struct Assertion {
    pub statements: Vec<FindingKey>,
    /// Those that are enough to test it, if it does not take them all.
    pub pairings: Option<Vec<Pairing>>,
    /// Whether those are only a few of the pairings that it speaks of.
    pub is_narrowed: bool,
    pub needs_worth: bool,
    pub needs_tactics: bool,
    /// Whether it may be false of the game as written.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    /// Few duels, no `worth`, and habit play if the scenario's own is too slow.
    Quick,
    /// Few duels of only the pairings that are needed.
    Narrow,
    /// As the run itself.
    Whole,
}

pub struct Tester<'a> {
    pub run: &'a Run,
    pub sample: &'a Sample,
    pub evaluator: &'a Evaluator,
    /// All that a run shows.
    pub statements: fn(Run) -> Result<Vec<FindingKey>>,
    /// What is left of it. `None` if there is no limit.
    pub allowance: Option<Work>,
    /// Whether the rules treat the two sides alike, so that half of the pairings are enough.
    pub halves: bool,
}

/// The statements that one run shows, and that run.
struct Shown {
    statements: Vec<FindingKey>,
    run: Run,
}

impl Assertion {
    fn failure(&self, shown: &Shown, control: &Shown) -> Option<Failure> {
        let failed = self.statements.iter().find(|statement| !shown.statements.contains(statement))?;
        let instead = shown
            .statements
            .iter()
            .find(|other| other.is_alternative_to(failed) && !control.statements.contains(other));
        Some(Failure { failed: failed.clone(), instead: instead.cloned() })
    }
}

impl Tester<'_> {
    /// Before any combination is tried.
    pub fn untested(assumptions: &Assumptions, unvaried: Vec<Assumption>) -> Robustness {
        Robustness { share: 1.0, has_alternatives: !assumptions.varied.is_empty(), unvaried, ..Robustness::default() }
    }

    pub fn test(&mut self, assertions: &[Assertion]) -> Result<Vec<Robustness>> {
        let assumptions = &self.sample.assumptions;
        let game =
            if self.run.has_duel() { without_unused_measures(&self.run.game)? } else { Arc::clone(&self.run.game) };
        let all: Vec<Pairing> = self.run.outcomes.keys().copied().collect();
        let unvaried = |pairings: &[Pairing]| {
            assumptions.fixed.iter().filter(|fixed| fixed.reaches(&game, pairings)).cloned().collect::<Vec<_>>()
        };
        let of_all = unvaried(&all);
        let mut found: Vec<Robustness> = assertions
            .iter()
            .map(|assertion| {
                Self::untested(assumptions, assertion.pairings.as_deref().map_or_else(|| of_all.clone(), unvaried))
            })
            .collect();
        let mut left: Vec<usize> = (0..assertions.len()).filter(|_| !assumptions.varied.is_empty()).collect();
        let methods: &[Method] =
            if self.allowance.is_some() { &[Method::Quick, Method::Narrow, Method::Whole] } else { &[Method::Whole] };
        // Under an allowance, what needs `worth` is tested apart, so that no other pairing pays for the search.
        let kinds: &[Option<bool>] = if self.allowance.is_some() { &[Some(false), Some(true)] } else { &[None] };
        for (&method, &of_worth) in methods.iter().flat_map(|method| kinds.iter().map(move |kind| (method, kind))) {
            let on_habit = method == Method::Quick
                && game.scenario.has_strong_play()
                && Some(self.run.work().times(AIM as f64 / 2.0)) > self.allowance;
            let suits = |at: &usize| match (method, &assertions[*at]) {
                (_, assertion) if of_worth.is_some_and(|of_worth| of_worth != assertion.needs_worth) => false,
                (Method::Quick, assertion) => !(assertion.needs_worth || (assertion.needs_tactics && on_habit)),
                (Method::Narrow, assertion) => assertion.pairings.is_some() || assertion.needs_tactics,
                (Method::Whole, _) => true,
            };
            let mut tested: Vec<usize> = left.iter().copied().filter(suits).collect();
            if tested.is_empty() {
                continue;
            }
            let of = |tested: &[usize]| tested.iter().map(|&at| &assertions[at]).collect::<Vec<&Assertion>>();
            let mut reruns = self.reruns(method, &game, on_habit, &of(&tested))?;
            let control = self.shown(if method == Method::Whole { self.run.clone() } else { reruns.fight(None)? })?;
            tested.retain(|&at| {
                method == Method::Whole
                    || assertions[at].is_doubtful
                    || assertions[at].failure(&control, &control).is_none()
            });
            left.retain(|at| !tested.contains(at));
            if tested.is_empty() {
                continue;
            }
            reruns.narrow(self.pairings(method, &of(&tested)));
            let played = self.play(
                &mut reruns,
                if method == Method::Quick { BATCH } else { BATCH / 2 },
                &of(&tested),
                &control,
            )?;
            for (place, at) in tested.into_iter().enumerate() {
                let trials: Vec<Trial<'_>> = played
                    .failures
                    .iter()
                    .map(|(drawn, failures)| {
                        (
                            &self.sample.combinations[*drawn].0,
                            self.sample.combinations[*drawn].1,
                            failures[place].clone(),
                        )
                    })
                    .collect();
                let robustness = &mut found[at];
                (robustness.unplayed, robustness.has_other_play) = (played.unplayed, on_habit || played.has_other_play);
                robustness.is_narrowed = assertions[at].is_narrowed
                    || (assertions[at].pairings.is_none() && reruns.pairings().len() < all.len());
                self.conclude(robustness, &trials, &assertions[at], &reruns, &control);
            }
            self.allowance =
                self.allowance.map(|_| reruns.allowance.map_or(Work::default(), |allowance| allowance.left));
        }
        self.evaluator.progress.cancellation.check().map(|()| found)
    }

    fn pairings(&self, method: Method, assertions: &[&Assertion]) -> Vec<Pairing> {
        let all: Vec<Pairing> = self.run.outcomes.keys().copied().collect();
        let others = if method == Method::Narrow { spread(&all, FEW_PAIRINGS) } else { all };
        let mut pairings: Vec<Pairing> =
            assertions.iter().flat_map(|assertion| assertion.pairings.as_ref().unwrap_or(&others)).copied().collect();
        pairings.order();
        pairings.dedup();
        pairings
    }

    fn reruns(&self, method: Method, game: &Game, uses_habit: bool, assertions: &[&Assertion]) -> Result<Reruns> {
        let game = if assertions.iter().any(|assertion| assertion.needs_worth) {
            variant(game, |_| Ok(()))?
        } else {
            without_worth_targets(game)?
        };
        // A combination that is too large for best play is played by lookahead.
        let game = if uses_habit {
            on_habit(&game)?
        } else {
            variant(&game, |scenario| {
                scenario.names_play = false;
                Ok(())
            })?
        };
        let outputs =
            Outputs { tactics: assertions.iter().any(|assertion| assertion.needs_tactics), ..Outputs::default() };
        let mut query =
            Query::new(None, self.run.query.duels.min(MOST_DUELS), self.run.query.seed).with_outputs(outputs);
        query.most_under_lookahead = Query::LOOKAHEAD_DUELS;
        let (evaluator, pairings) = (self.evaluator.with(query), self.pairings(method, assertions));
        match self.allowance {
            Some(allowance) if method != Method::Whole => {
                let variants = 1 + self.sample.combinations.len().min(AIM);
                Ok(Reruns::limited(
                    &game,
                    pairings,
                    &evaluator,
                    (allowance, variants),
                    self.run,
                    self.halves && method == Method::Quick && !outputs.tactics,
                )?
                .0)
            }
            allowance => Ok(Reruns::unlimited(&game, pairings, &evaluator)?.within(allowance)),
        }
    }

    fn shown(&self, run: Run) -> Result<Shown> {
        let mut statements = (self.statements)(run.clone())?;
        if !run.is_exact() || run.outcomes.values().any(|outcome| outcome.worth.is_some()) {
            statements.extend((self.statements)(run.at_face_value())?);
        }
        Ok(Shown { statements, run })
    }

    fn show<'a>(&self, reruns: &Reruns, values: impl Iterator<Item = (&'a Assumption, &'a Value)>) -> Result<Shown> {
        self.shown(reruns.run_of(&Assumptions::game(reruns.game(), values)?)?)
    }

    /// Plays at least `fewest` combinations, and then as many as the allowance covers.
    fn play(&self, reruns: &mut Reruns, fewest: usize, assertions: &[&Assertion], control: &Shown) -> Result<Played> {
        let (Sample { assumptions, combinations, .. }, mut played) = (self.sample, Played::default());
        let (places, size): (Vec<usize>, _) = (
            (0..combinations.len()).collect(),
            if reruns.game().scenario.has_strong_play() { BATCH / 4 } else { fewest },
        );
        let certain = if reruns.is_limited() { fewest.min(places.len()) } else { places.len() };
        self.evaluator.progress.expect(certain as u64);
        for batch in places.chunks(size) {
            if batch[0] >= fewest && !reruns.has_allowance() {
                break;
            }
            self.evaluator.progress.expect(if batch[0] < certain { 0 } else { batch.len() as u64 });
            let shown = self.evaluator.each_variant(reruns.game(), batch, |_, &at| {
                Ok(self.show(reruns, assumptions.values(&combinations[at].0)))
            })?;
            for (&at, shown) in batch.iter().zip(shown) {
                match shown {
                    Ok(shown) => {
                        reruns.charge(&shown.run);
                        played.has_other_play |= shown.run.play() != control.run.play();
                        played.failures.push((
                            at,
                            assertions.iter().map(|assertion| assertion.failure(&shown, control)).collect(),
                        ));
                    }
                    Err(error) => {
                        played.unplayed =
                            [played.unplayed[0] + 1, played.unplayed[1] + usize::from(error.is_too_large())]
                    }
                }
            }
        }
        Ok(played)
    }

    fn conclude(
        &self,
        robustness: &mut Robustness,
        trials: &[Trial<'_>],
        assertion: &Assertion,
        reruns: &Reruns,
        control: &Shown,
    ) {
        let Sample { assumptions, combinations, is_complete, .. } = self.sample;
        let weight = |is_true: bool| {
            trials.iter().filter(|(.., failure)| failure.is_none() == is_true).map(|(_, weight, _)| weight).sum::<f64>()
        };
        (robustness.share, robustness.tried) =
            (weight(true) / (weight(true) + weight(false)).max(f64::MIN_POSITIVE) + 0.0, trials.len());
        robustness.is_complete = *is_complete && trials.len() + robustness.unplayed[0] == combinations.len();
        let distance = |combination: &[u8]| {
            assumptions.values(combination).map(|(assumption, value)| assumption.distance(value)).sum::<f64>()
        };
        let failing = trials.iter().filter_map(|(combination, _, failure)| Some((*combination, failure.as_ref()?)));
        let Some((nearest, failure)) = failing.min_by(|one, other| distance(one.0).total_cmp(&distance(other.0)))
        else {
            return;
        };

        let (ranked, values): (_, Vec<_>) =
            (by_importance(self.sample, trials, robustness.is_complete), assumptions.values(nearest).collect());
        let changes: Vec<(&Assumption, &Value)> =
            ranked.iter().map(|&(at, _)| values[at]).filter(|(assumption, value)| !assumption.is_own(value)).collect();
        let is_cheap = !reruns.is_limited() || trials.len() > BATCH;
        let mut fewer = (1..changes.len().min(MOST_CHANGES + 1)).filter(|_| is_cheap && !robustness.is_complete);
        let cut = fewer.find_map(|kept| {
            Some((kept, assertion.failure(&self.show(reruns, changes[..kept].iter().copied()).ok()?, control)?))
        });
        let (kept, failure) = cut.unwrap_or((changes.len(), failure.clone()));
        let changes: Vec<(Assumption, Value)> =
            changes[..kept].iter().map(|&(assumption, value)| (assumption.clone(), value.clone())).collect();
        robustness.deciders =
            ranked.iter().filter(|(_, matters)| *matters).map(|&(at, _)| assumptions.varied[at].clone()).collect();
        if robustness.deciders.is_empty() && kept <= MOST_CHANGES {
            robustness.deciders = changes.iter().map(|(assumption, _)| assumption.clone()).collect();
        }
        robustness.nearest = Some(Counterexample { changes, failure });
    }
}

#[derive(Default)]
struct Played {
    /// For each combination that was played: its place, and each assertion's failure.
    failures: Vec<(usize, Vec<Option<Failure>>)>,
    unplayed: [usize; 2],
    has_other_play: bool,
}
