//! The pairing whose next playtest would teach the most.

use std::collections::BTreeMap;

use super::forecast::{RESULTS, chances, for_results};
use super::study::Fit;
use crate::analysis::assumptions::Assumptions;
use crate::analysis::vary::use_habits;
use crate::diagnostic::Result;
use crate::engine::Work;
use crate::eval::{Evaluator, spread};
use crate::rules::Game;
use crate::scenario::Pairing;

const COMBINATIONS: usize = 32;
const MOST_PAIRINGS: usize = 120;
/// For each combination.
const WORK: Work = Work::millis(250);
const FEWEST_DUELS: u64 = 4_000;

pub struct NextPlaytest {
    pub pairing: Pairing,
    /// The mutual information between one fight's result and the assumptions.
    pub bits: f64,
}

fn entropy(chances: impl Iterator<Item = f64>) -> f64 {
    chances.filter(|&chance| chance > 0.0).map(|chance| -chance * chance.log2()).sum()
}

impl NextPlaytest {
    /// `None` if nothing is left to learn.
    pub fn find(game: &Game, fit: &Fit, evaluator: &Evaluator) -> Result<Option<Self>> {
        let drawn = fit.posterior.drawn(COMBINATIONS);
        if drawn.len() < 2 {
            return Ok(None);
        }
        let (game, pairings) = (for_results(game, use_habits)?, spread(&game.pairings, MOST_PAIRINGS));
        let evaluator = evaluator.with(evaluator.query.with_outputs(RESULTS));
        let evaluator = evaluator.with(evaluator.plan(&game, &pairings, WORK)?.within(WORK, FEWEST_DUELS).query);
        evaluator.progress.expect(drawn.len() as u64);
        let outcomes = evaluator.each_variant(&game, &drawn, |evaluator, (combination, _)| {
            let game = Assumptions::game(&game, fit.assumptions.values(combination));
            Ok(game
                .and_then(|game| {
                    evaluator.evaluate(
                        &game,
                        &Vec::from_iter(pairings.iter().copied().filter(|&pairing| game.fights(pairing))),
                    )
                })
                .unwrap_or_default())
        })?;
        let information = |pairing: Pairing| {
            let played = || {
                outcomes.iter().zip(&drawn).filter_map(|(outcomes, (_, times))| Some((outcomes.get(&pairing)?, *times)))
            };
            let (total, mut mixed, mut within) =
                (played().map(|(_, times)| times).sum::<f64>(), BTreeMap::<i64, f64>::new(), 0.0);
            for (outcome, times) in played() {
                chances(outcome)
                    .for_each(|(result, chance)| *mixed.entry(result).or_default() += chance * times / total);
                within += entropy(chances(outcome).map(|(_, chance)| chance)) * times / total;
            }
            Self { pairing, bits: entropy(mixed.into_values()) - within }
        };
        let best = pairings
            .iter()
            .copied()
            .map(information)
            .reduce(|best, other| if other.bits > best.bits + 1e-9 { other } else { best });
        Ok(best.filter(|best| best.bits > 1e-4))
    }
}
