//! What each option is worth where nobody plays strongly.

use std::sync::Arc;

use super::outcome::Outcome;
use super::query::{Engine, Query};
use super::refusal::explained;
use super::tactics::Tactics;
use crate::diagnostic::Result;
use crate::engine::best::Solved;
use crate::engine::{Progress, Sampling, dice};
use crate::rules::{Game, PairingOverride};
use crate::scenario::Pairing;

/// These tell how often an option is taken to within a point.
const COUNTED_DUELS: u64 = 20_000;

/// Solved if `exact` was asked for and the positions fit. Otherwise `trial` fights the pairing with each option banned.
pub fn tactics(
    game: &Game,
    pairing: Pairing,
    own: &Outcome,
    query: &Query,
    progress: &Progress,
    trial: &dyn Fn(PairingOverride) -> Result<Arc<Outcome>>,
) -> Result<Tactics> {
    let (scenario, options) = (&game.scenario, game.scenario.options());
    if query.engine == Engine::Exact {
        let mut program = game.replay_program(pairing)?;
        let solved = Solved::prepare(&mut program)
            .and_then(|()| Solved::new(&program, scenario.play, true, &progress.cancellation));
        if let Ok((score, options)) =
            solved.and_then(|solved| Ok((solved.score, solved.options(&options, &solved.flow())?)))
        {
            return Ok(Tactics { score, options, ..Tactics::default() });
        }
    }
    let (program, names) =
        (game.program(pairing, PairingOverride::default())?, scenario.pairing(pairing).map(|row| &*row.name));
    let sampling = Sampling::new(query.duels.min(COUNTED_DUELS), query.seed, names, progress);
    let (_, uses) = dice::uses(&program, None, &options, sampling.apart("uses"))
        .map_err(|error| game.in_pairing(explained(error.into(), game, &program), pairing))?;
    let score = |outcome: &Outcome| match scenario.goal() {
        Some(goal) => outcome.measures[goal].mean,
        None => outcome.duel.as_ref().map_or(0.5, |duel| duel.score()),
    };
    let without = |&option: &(usize, usize)| {
        let outcome = trial(PairingOverride { banned: Some(option), fighters: None });
        (outcome.map(|outcome| score(&outcome)))
            .map_err(|error| error.note(format!("with “{}” banned for side a", scenario.option_name(option))))
    };
    let options = uses.with_scores(options.iter().map(without).collect::<Result<_>>()?);
    Ok(Tactics { score: score(own), options, ..Tactics::default() })
}
