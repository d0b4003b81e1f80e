//! A fit of the assumptions to a record of playtests.

use super::check::{Comparison, comparisons, is_explained};
use super::forecast::Forecaster;
use super::posterior::Posterior;
use crate::analysis::assumptions::{Assumed, Assumption, Assumptions};
use crate::diagnostic::Result;
use crate::engine::Work;
use crate::eval::{Evaluator, Query};
use crate::ordering::Order;
use crate::results::{Frame, numbers, texts};
use crate::rules::Game;
use crate::scenario::{Playtest, Scenario, Value};

/// With no allowance: about half a minute on two cores.
const WORK: Work = Work::millis(50_000);
/// The fewest and the most combinations to work out.
const COMBINATIONS: [usize; 2] = [60, 6_000];
/// The chance that an interval leaves out.
const OUTSIDE: f64 = 0.1;
/// The record cannot tell an assumption's value if less of its chance than this has moved.
const LEAST_SHIFT: f64 = 0.15;

pub struct Fit {
    pub assumptions: Assumptions,
    pub posterior: Posterior,
    /// For each assumption that is varied.
    pub learnt: Vec<Learnt>,
    pub comparisons: Vec<Comparison>,
    /// Whether any combination explains the record.
    pub is_explained: bool,
    /// The duels behind each forecast, or 0 if they were solved.
    pub duels: u64,
    /// Whether habit stood in for strong play.
    pub uses_habit: bool,
}

/// What the record says of one assumption. Alternatives are given by their places.
pub struct Learnt {
    pub chances: Vec<f64>,
    pub likeliest: usize,
    /// They hold 90% of the chance: the middle of a range, or else the likeliest few.
    pub likely: Vec<usize>,
    pub is_told: bool,
}

impl Learnt {
    fn new(assumption: &Assumption, chances: Vec<f64>, effective: Option<f64>) -> Self {
        let (count, mut order): (_, Vec<usize>) = (chances.len(), (0..chances.len()).collect());
        order.highest_first(|&at| chances[at]);
        let before = |places: &[usize]| places.iter().map(|&at| chances[at]).sum::<f64>();
        let likely = match assumption.is_ordered() {
            true => (0..count)
                .filter(|&at| {
                    [&chances[..=at], &chances[at..]].iter().all(|side| side.iter().sum::<f64>() > OUTSIDE / 2.0)
                })
                .collect(),
            false => {
                (0..count).take_while(|&rank| before(&order[..rank]) < 1.0 - OUTSIDE).map(|rank| order[rank]).collect()
            }
        };
        let shift = chances.iter().map(|chance| (chance - 1.0 / count as f64).abs()).sum::<f64>() / 2.0;
        // A sample of even chances shifts by about this much through noise alone.
        let noise = effective.map_or(0.0, |effective| 0.4 * ((count - 1) as f64 / effective).sqrt());
        Self { likeliest: order[0], likely, is_told: shift > LEAST_SHIFT.max(1.5 * noise), chances }
    }
}

impl Fit {
    /// Of the scenario's own playtests, if it has any.
    pub fn of_scenario(
        game: &Game,
        assumptions: &Assumptions,
        allowance: Option<Work>,
        evaluator: &Evaluator,
    ) -> Result<Option<Self>> {
        let (playtests, evaluator) =
            (&game.scenario.playtests, evaluator.with(Query::new(None, 100_000, evaluator.query.seed)));
        (!playtests.is_empty())
            .then(|| {
                Self::new(game, playtests, assumptions, allowance.map(|allowance| allowance.times(3.0)), &evaluator)
            })
            .transpose()
    }

    pub fn new(
        game: &Game,
        playtests: &[Playtest],
        assumptions: &Assumptions,
        allowance: Option<Work>,
        evaluator: &Evaluator,
    ) -> Result<Self> {
        let (work, [fewest, most]) = (allowance.unwrap_or(WORK), COMBINATIONS);
        let share = work.shared_by(assumptions.count().min(most as f64 / 3.0) as usize);
        // Strong play would have to be worked out again for every combination.
        let uses_habit = game.scenario.has_strong_play()
            && assumptions.count() * playtests.len() as f64 > work.0 as f64 / Work::millis(100).0 as f64;
        let forecaster = Forecaster::new(game, playtests, uses_habit, share, evaluator)?;
        let as_written = forecaster.forecasts([].into_iter())?;
        let posterior = Posterior::new(
            assumptions,
            &forecaster,
            ((work.0 / forecaster.work.0.max(1)) as usize).clamp(fewest, most),
            evaluator,
        )?;
        let effective = (!posterior.is_complete).then(|| posterior.effective());
        let learnt = assumptions
            .varied
            .iter()
            .zip(posterior.marginals(assumptions))
            .map(|(assumption, chances)| Learnt::new(assumption, chances, effective));
        Ok(Self {
            learnt: learnt.collect(),
            comparisons: comparisons(playtests, &as_written, &posterior),
            is_explained: is_explained(playtests, &posterior),
            duels: if forecaster.is_solved { 0 } else { forecaster.evaluator.query.duels },
            assumptions: assumptions.clone(),
            posterior,
            uses_habit,
        })
    }

    pub fn each(&self) -> impl Iterator<Item = (&Assumption, &Learnt)> + Clone {
        self.assumptions.varied.iter().zip(&self.learnt)
    }

    pub fn frame(&self) -> Frame {
        let lines = || {
            self.each().flat_map(|(assumption, learnt)| {
                assumption
                    .alternatives
                    .iter()
                    .zip(&learnt.chances)
                    .map(move |(value, chance)| (assumption, value, *chance))
            })
        };
        Frame(vec![
            texts("param", lines().map(|(assumption, ..)| &assumption.name)),
            texts("value", lines().map(|(_, value, _)| value.to_string())),
            numbers("chance", lines().map(|(.., chance)| chance)),
        ])
    }

    /// With only the likely values of each assumption. It has no playtests, which would then be counted twice.
    pub fn narrowed(&self, scenario: &Scenario) -> Result<Scenario> {
        let mut narrowed = Scenario { playtests: Vec::new(), ..scenario.clone() };
        for (assumption, learnt) in
            self.each().filter(|(_, learnt)| learnt.is_told && learnt.likely.len() < learnt.chances.len())
        {
            let likely: Vec<Value> = learnt.likely.iter().map(|&at| assumption.alternatives[at].clone()).collect();
            if !likely.iter().any(|value| assumption.is_own(value)) {
                assumption.apply(&assumption.alternatives[learnt.likeliest], &mut narrowed)?;
            }
            let Some(param) = narrowed.params.get_mut(&assumption.name).filter(|_| assumption.kind == Assumed::Param)
            else {
                continue;
            };
            match likely[0].amount().zip(likely[likely.len() - 1].amount()).filter(|_| param.options.is_empty()) {
                Some((low, high)) => param.range = Some([low, high]),
                None => param.options = likely,
            }
        }
        Ok(narrowed)
    }
}
