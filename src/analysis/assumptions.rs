//! What a scenario assumes, the alternatives to each assumption, and combinations of them.

use std::sync::Arc;

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::edit::{Edit, edited, nudges};
use super::effect::stalls;
use super::vary::{on_habit, step_of, variant};
use crate::diagnostic::Result;
use crate::eval::{Engine, Evaluator, Query, spread};
use crate::limits;
use crate::ordering::Order;
use crate::results::Run;
use crate::rules::{Game, PairingOverride};
use crate::scenario::{Knob, Notes, Pairing, Param, Scenario, Value, as_word};

/// So many duels of so many pairings show whether fights still end.
const STALL_DUELS: u64 = 20;
const STALL_PAIRINGS: usize = 12;
/// Among more pairings than this, an assumption is taken to reach some.
const MOST_SEARCHED: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assumed {
    Param,
    /// A rule, a move, a condition or an option. Its values are true for on, and false for off.
    Rule,
    Board,
    Measure,
}

#[derive(Clone)]
pub struct Assumption {
    pub kind: Assumed,
    /// As `--set` or `--off` takes it.
    pub name: String,

    /// As the scenario has it.
    pub own: Value,
    /// All equally likely. Numbers are in order.
    pub alternatives: Vec<Value>,
}

/// For each assumption that is varied, the place of its alternative.
pub type Combination = Vec<u8>;

#[derive(Clone, Default)]
pub struct Assumptions {
    pub varied: Vec<Assumption>,
    /// Those with no alternative to try: a formula with no `options`, or a rule that fights cannot do without.
    pub fixed: Vec<Assumption>,
}

impl Assumption {
    pub fn is_ordered(&self) -> bool {
        self.alternatives.iter().all(|value| value.amount().is_some())
    }

    pub fn is_own(&self, value: &Value) -> bool {
        if value.amount().is_some() {
            value.amount() == self.own.amount()
        } else {
            as_word(&value.to_string()) == as_word(&self.own.to_string())
        }
    }

    /// From its own value, as a share of its range. Any other change counts 1.
    pub fn distance(&self, value: &Value) -> f64 {
        let number = |value: &Value| Some(value.amount()?.to_f64());
        match [value, &self.own, &self.alternatives[0], &self.alternatives[self.alternatives.len() - 1]].map(number) {
            [Some(value), Some(own), Some(low), Some(high)] if high > low => (value - own).abs() / (high - low),
            _ => f64::from(!self.is_own(value)),
        }
    }

    pub fn apply(&self, value: &Value, scenario: &mut Scenario) -> Result<()> {
        match self.kind {
            _ if self.is_own(value) => Ok(()),
            Assumed::Param => scenario.turn(&Knob::Param(self.name.clone()), value),
            _ => scenario.switch_off(&self.name),
        }
    }

    /// Whether any of these pairings' programs depends on it.
    pub fn reaches(&self, game: &Game, pairings: &[Pairing]) -> bool {
        let edit = match self.kind {
            // No script would give this number by chance.
            Assumed::Param => Edit::Param(self.name.clone(), Value::Number(7_919)),
            Assumed::Rule => Edit::Rule(self.name.clone()),
            Assumed::Board => return true,
            Assumed::Measure => return game.scenario.measures.iter().any(|measure| *measure.name.value == self.name),
        };
        let Ok(other) = edited(game, &edit, pairings) else { return true };
        let fingerprint = |game: &Game, pairing: Pairing| {
            game.program(pairing, PairingOverride::default()).ok().map(|program| program.fingerprint())
        };
        pairings.len() > MOST_SEARCHED
            || pairings.iter().any(|&pairing| fingerprint(game, pairing) != fingerprint(&other, pairing))
    }
}

fn alternatives(param: &Param) -> Vec<Value> {
    let mut values = match (param.range, &param.value) {
        _ if !param.options.is_empty() => param.options.clone(),
        (Some([low, high]), Value::Number(_) | Value::Fraction(_) | Value::Formula(_)) => {
            let step = step_of(&param.value, [low, high]);
            let (steps, gaps) =
                (u128::from(low.steps_to(high, step)), low.steps_to(high, step).min(limits::ALTERNATIVES as u64 - 1));
            let times = |at: u64| i64::try_from(steps * u128::from(at) / u128::from(gaps.max(1))).ok();
            (0..=gaps).filter_map(|at| low.plus(times(at)?, step)).map(Value::from).collect()
        }
        _ => [param.value.clone()].into_iter().chain(nudges(param)).collect(),
    };
    if values.iter().all(|value| value.amount().is_some()) {
        values.order_by_key(Value::amount);
    }
    values
}

impl Assumptions {
    /// Of the scenario as it is written. Whether fights can do without a rule is not looked into.
    pub fn written(scenario: &Scenario) -> Self {
        let of = |kind: Assumed, name: &str, notes: &Notes, own: Value, alternatives: Vec<Value>| {
            notes.assumed.is_some().then(|| Assumption { kind, name: name.to_owned(), own, alternatives })
        };
        let params = scenario.params.iter().filter(|(name, _)| !scenario.is_across(name));
        let params = params.filter_map(|(name, param)| {
            of(Assumed::Param, name, &param.notes, param.value.clone(), alternatives(param))
        });
        let rules =
            scenario.rules.iter().filter(|rule| !rule.off).map(|rule| (rule.name.value.to_string(), &rule.notes));
        let moves =
            scenario.moves.iter().filter(|found| !found.off).map(|found| (found.name.value.to_string(), &found.notes));
        let conditions = scenario
            .conditions
            .iter()
            .filter(|found| !found.off)
            .map(|found| (found.name.value.to_string(), &found.notes));
        let options =
            scenario.options().into_iter().map(|option| (scenario.option_path(option), &scenario.option(option).notes));
        let [on, off] = [true, false].map(Value::Truth);
        let rules = rules
            .chain(moves)
            .chain(conditions)
            .chain(options)
            .filter_map(|(name, notes)| of(Assumed::Rule, &name, notes, on.clone(), vec![on.clone(), off.clone()]));
        let board = scenario
            .board
            .iter()
            .filter_map(|board| of(Assumed::Board, "the board", &board.notes, on.clone(), Vec::new()));
        let measures = scenario
            .measures
            .iter()
            .filter_map(|measure| of(Assumed::Measure, &measure.name.value, &measure.notes, on.clone(), Vec::new()));
        let (varied, fixed) = params
            .chain(rules)
            .chain(board)
            .chain(measures)
            .partition(|assumption| assumption.alternatives.iter().any(|value| !assumption.is_own(value)));
        Self { varied, fixed }
    }

    pub fn of(game: &Game, evaluator: &Evaluator) -> Result<Self> {
        let mut all = Self::written(&game.scenario);
        if all.varied.iter().all(|assumption| assumption.kind != Assumed::Rule) {
            return Ok(all);
        }
        let (game, few) = (on_habit(game)?, spread(&game.pairings, STALL_PAIRINGS));
        let evaluator = evaluator.unreported().with(Query::new(Some(Engine::Dice), STALL_DUELS, 0));
        let before = Run::of_some(&game, &few, &evaluator)?;
        let is_needed = |rule: &mut Assumption| {
            let after = || {
                edited(&game, &Edit::Rule(rule.name.clone()), &few)
                    .and_then(|game| Run::of_some(&game, &few, &evaluator))
            };
            rule.kind == Assumed::Rule && after().map_or(true, |after| after.has_duel() && stalls(&before, &after))
        };
        all.fixed.extend(all.varied.extract_if(.., is_needed));
        Ok(all)
    }

    pub fn is_empty(&self) -> bool {
        self.varied.is_empty() && self.fixed.is_empty()
    }

    /// How many combinations there are.
    pub fn count(&self) -> f64 {
        self.varied.iter().map(|assumption| assumption.alternatives.len() as f64).product()
    }

    /// Each assumption with its value in the combination.
    pub fn values<'a>(&'a self, combination: &'a [u8]) -> impl Iterator<Item = (&'a Assumption, &'a Value)> + Clone {
        self.varied
            .iter()
            .zip(combination)
            .map(|(assumption, &at)| (assumption, &assumption.alternatives[usize::from(at)]))
    }

    pub fn game<'a>(game: &Game, mut values: impl Iterator<Item = (&'a Assumption, &'a Value)>) -> Result<Arc<Game>> {
        variant(game, |scenario| values.try_for_each(|(assumption, value)| assumption.apply(value, scenario)))
    }

    /// Every combination, shuffled, so that the first few are a fair sample too.
    pub fn all(&self, seed: u64) -> Vec<Combination> {
        let digits = |mut number: usize| {
            let places = self.varied.iter().map(|assumption| {
                let at = number % assumption.alternatives.len();
                number /= assumption.alternatives.len();
                at as u8
            });
            places.collect()
        };
        let mut all: Vec<Combination> = (0..self.count() as usize).map(digits).collect();
        all.shuffle(&mut Pcg64Mcg::seed_from_u64(seed));
        all
    }

    /// So many, which fill the space evenly however few of them are used.
    pub fn sample(&self, count: usize, seed: u64) -> Vec<Combination> {
        let place = |(share, assumption): (f64, &Assumption)| (share * assumption.alternatives.len() as f64) as u8;
        space_filling(count, self.varied.len(), seed)
            .into_iter()
            .map(|point| point.into_iter().zip(&self.varied).map(place).collect())
            .collect()
    }
}

/// Points of the unit cube: a Halton sequence, with each digit's values shuffled so that two large bases do not move in step.
pub fn space_filling(count: usize, dimensions: usize, seed: u64) -> Vec<Vec<f64>> {
    let (mut rng, mut points) = (Pcg64Mcg::seed_from_u64(seed), vec![Vec::new(); count]);
    let primes = (2_u32..).filter(|&number| (2..=number.isqrt()).all(|factor| number % factor != 0));
    for base in primes.take(dimensions) {
        let mut shuffled = || {
            let mut digits: Vec<u32> = (0..base).collect();
            digits.shuffle(&mut rng);
            digits
        };
        let digits: Vec<Vec<u32>> = (0..=(count.max(1) as u32).ilog(base)).map(|_| shuffled()).collect();
        for (number, point) in (0_u32..).zip(&mut points) {
            let place = |(share, weight, rest): (f64, f64, u32), digits: &Vec<u32>| {
                let weight = weight / f64::from(base);
                (share + weight * f64::from(digits[(rest % base) as usize]), weight, rest / base)
            };
            let (share, weight, _) = digits.iter().fold((0.0, 1.0, number), place);
            point.push((share + weight * rng.random::<f64>()).min(1.0 - 1e-12));
        }
    }
    points
}
