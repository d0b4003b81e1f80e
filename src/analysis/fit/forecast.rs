//! What the model expects of each pairing that was playtested, under one combination of the assumptions.

use std::sync::Arc;

use indexmap::IndexMap;

use crate::analysis::assumptions::{Assumption, Assumptions};
use crate::analysis::vary::{use_habits, variant};
use crate::diagnostic::{Error, Result, Text};
use crate::engine::Work;
use crate::eval::{Evaluator, Outcome, Outputs};
use crate::ordering::Order;
use crate::program::Ending;
use crate::rules::Game;
use crate::scenario::{Knob, Measure, Notes, Pairing, Playtest, Scenario, Value};

/// A fight's length and its ending as one number, since their chances are needed together.
const RESULT: &str = "3 * round + (if won { 0 } else if lost { 1 } else { 2 })";
/// The fewest that give a likelihood of any use.
const FEWEST_DUELS: u64 = 2_000;
/// In a solved fight. It keeps one impossible fight from ruling out every combination alike.
const LEAST_CHANCE: f64 = 1e-12;

#[derive(Clone, Copy)]
pub struct Forecast {
    /// Side `a`'s.
    pub win: f64,
    pub score: f64,
    /// Their mean, and their variance.
    pub rounds: [f64; 2],
    /// Of the fights that were recorded.
    pub log_likelihood: f64,
    pub impossible: u64,
}

pub struct Forecaster<'a> {
    playtests: &'a [Playtest],
    /// With only the measure of the result.
    game: Arc<Game>,
    /// The places of the playtests that share their params.
    batches: Vec<Vec<usize>>,
    pub evaluator: Evaluator,
    /// An estimate, for one combination.
    pub work: Work,
    pub is_solved: bool,
}

/// The game with no targets, and the result as its only measure besides a goal.
pub fn for_results(game: &Game, edit: impl FnOnce(&mut Scenario)) -> Result<Arc<Game>> {
    variant(game, |scenario| {
        let [name, script] = ["the result of a playtest", RESULT].map(|text| Text::standalone("a playtest", text));
        let goal = scenario.goal().map(|goal| scenario.measures[goal].clone());
        scenario.measures = [Measure { name, script, when: None, at_end: true, notes: Notes::default() }]
            .into_iter()
            .chain(goal)
            .collect();
        scenario.targets.clear();
        edit(scenario);
        Ok(())
    })
}

/// For an evaluator that is to give the results' chances.
pub const RESULTS: Outputs = Outputs { distributions: true, survey: false, tactics: false };

/// Each result, as in [`RESULT`], with its chance.
pub fn chances(outcome: &Outcome) -> impl Iterator<Item = (i64, f64)> + Clone {
    outcome.measures[0]
        .histogram
        .iter()
        .flat_map(|histogram| &histogram.chances)
        .map(|each| (each.value as i64, each.chance))
}

impl<'a> Forecaster<'a> {
    /// Each combination should take about `share`.
    pub fn new(
        game: &Game,
        playtests: &'a [Playtest],
        uses_habit: bool,
        share: Work,
        evaluator: &Evaluator,
    ) -> Result<Self> {
        if game.scenario.duel.is_none() {
            return Err(Error::new(format!("{} has no duel to compare playtests with", game.scenario.path.display()))
                .hint("add a [duel]"));
        }
        let game = for_results(game, |scenario| {
            (scenario.pairs, scenario.only) = (None, None);
            if uses_habit {
                use_habits(scenario);
            }
            // A long roster would be checked again for every combination.
            if !scenario.has_teams() {
                let is_named = |name: &String| playtests.iter().any(|playtest| playtest.names.contains(name));
                [Some(&mut scenario.sizes), scenario.opponents.as_mut()]
                    .into_iter()
                    .flatten()
                    .for_each(|roster| roster.retain(|row| is_named(&row.name)));
            }
        })?;
        let mut batches: IndexMap<String, Vec<usize>> = IndexMap::new();
        for (at, playtest) in playtests.iter().enumerate() {
            batches
                .entry(playtest.params.iter().map(|(name, value)| format!("{name}={value}\n")).collect())
                .or_default()
                .push(at);
        }
        let evaluator = evaluator.unreported().with(evaluator.query.with_outputs(RESULTS));
        let mut this = Self {
            playtests,
            game,
            batches: batches.into_values().collect(),
            evaluator,
            work: Work::default(),
            is_solved: false,
        };
        let (game, mut pairings) = this.batch(&this.batches[0], [].into_iter())?;
        pairings.order();
        let (part, times) = (
            share.times(pairings.len() as f64 / playtests.len() as f64),
            playtests.len() as f64 / pairings.len() as f64,
        );
        // Noise in a likelihood misleads more than a few combinations less do, so solving may take several shares.
        let plan = this.evaluator.plan(&game, &pairings, part.times(4.0))?.within(part, FEWEST_DUELS);
        (this.evaluator.query, this.is_solved) = (plan.query, plan.is_solved);
        this.work = plan.work.times(times) + Work::LOWERING.times((playtests.len() + 20 * this.batches.len()) as f64);
        Ok(this)
    }

    /// What the record says of a param overrules the combination.
    fn batch<'v>(
        &self,
        batch: &[usize],
        values: impl Iterator<Item = (&'v Assumption, &'v Value)>,
    ) -> Result<(Arc<Game>, Vec<Pairing>)> {
        let (mut game, params) = (Assumptions::game(&self.game, values)?, &self.playtests[batch[0]].params);
        if !params.is_empty() {
            game = variant(&game, |scenario| {
                params.iter().try_for_each(|(name, value)| scenario.turn(&Knob::Param(name.clone()), value))
            })?;
        }
        let pairings =
            batch.iter().map(|&at| Ok(game.find_pairings(self.playtests[at].names.each_ref().map(String::as_str))?[0]));
        pairings.collect::<Result<_>>().map(|pairings| (Arc::clone(&game), pairings))
    }

    /// For each playtest.
    pub fn forecasts<'v>(
        &self,
        values: impl Iterator<Item = (&'v Assumption, &'v Value)> + Clone,
    ) -> Result<Vec<Forecast>> {
        let mut forecasts: Vec<(usize, Forecast)> = Vec::new();
        for batch in &self.batches {
            let (game, pairings) = self.batch(batch, values.clone())?;
            let outcomes = self.evaluator.evaluate(&game, &pairings)?;
            let has_lengths = game.scenario.series.is_none();
            forecasts.extend(
                batch
                    .iter()
                    .zip(&pairings)
                    .map(|(&at, pairing)| (at, forecast(&outcomes[pairing], &self.playtests[at], has_lengths))),
            );
        }
        forecasts.order_by_key(|(at, _)| *at);
        Ok(forecasts.into_iter().map(|(_, forecast)| forecast).collect())
    }

    pub fn game(&self) -> &Game {
        &self.game
    }
}

/// In a series `round` is that of the last fight, so only the winner is used.
fn forecast(outcome: &Outcome, playtest: &Playtest, has_lengths: bool) -> Forecast {
    let duel = outcome.duel.as_ref().expect("a scenario with a duel");
    let least = if outcome.is_exact() { LEAST_CHANCE } else { 0.2 / duel.duels() as f64 };
    let (mut log_likelihood, mut impossible) = (0.0, 0);
    for (&(ending, rounds), &fights) in &playtest.counts {
        let fits = |result: i64| {
            result % 3 == ending as i64
                && rounds.filter(|_| has_lengths).is_none_or(|rounds| result / 3 == i64::from(rounds))
        };
        let chance: f64 = chances(outcome).filter(|(result, _)| fits(*result)).map(|(_, chance)| chance).sum();
        log_likelihood += fights as f64 * chance.max(least).ln();
        impossible += if chance < LEAST_CHANCE && outcome.is_exact() { fights } else { 0 };
    }
    Forecast {
        win: duel.share(Ending::Win),
        score: duel.score(),
        rounds: [duel.rounds.mean, duel.rounds.variance],
        log_likelihood,
        impossible,
    }
}
