//! Why a pairing has no answer, in words.

use crate::diagnostic::{Error, grouped};
use crate::limits;
use crate::model::Unsolved;
use crate::program::Program;
use crate::rules::Game;
use crate::scenario::Scenario;

/// Whether lookahead takes over where best play has failed in this way.
pub fn gives_way(scenario: &Scenario, unsolved: &Unsolved) -> bool {
    !scenario.names_play && matches!(unsolved, Unsolved::TooLarge(_) | Unsolved::HasBoard)
}

pub fn explained(unsolved: Unsolved, game: &Game, program: &Program) -> Error {
    match unsolved {
        Unsolved::RuntimeError(error) => program.error(&error),
        Unsolved::TooLarge(what) => {
            let (how, hint) = match game.scenario.has_strong_play() {
                true => (
                    "for best play",
                    "use `--play lookahead` or `--play habit`, which need no solving, or make that state take fewer values",
                ),
                false => ("exactly", "use `--engine auto`, which samples, or make those numbers smaller"),
            };
            let error = Error::new(format!("{} is too large to solve {how}", game.scenario.path.display()));
            let error = error.note(format!("past the budget: {what}")).hint(hint).too_large();
            match program.line_ups.everyone().count() {
                fighters @ 3.. => {
                    error.note(format!("{fighters} fighters must be followed in every order that they can act in"))
                }
                _ => error,
            }
        }
        Unsolved::HasBoard => {
            let (what, hint) = match game.scenario.has_strong_play() {
                true => (
                    "best play cannot be worked out",
                    "use `--play lookahead` or `--play habit`, with an engine that samples",
                ),
                false => ("`exact` and `tables` cannot follow a fight", "use `--engine auto`, which samples"),
            };
            Error::new(format!("{} has a board, and {what} on one", game.scenario.path.display()))
                .hint(hint)
                .too_large()
        }
        Unsolved::IsLookahead => Error::new(format!(
            "{} is played by lookahead, which cannot be solved exactly",
            game.scenario.path.display()
        ))
        .hint("leave out `--engine exact`, or use `--play best`"),
        Unsolved::Cancelled => Error::new("the work was cancelled"),
        Unsolved::TooManyValues(measure) => {
            let message =
                format!("this measure takes more values than the limit of {}", grouped(limits::MEASURE_VALUES as u64));
            game.scenario.measures[measure].name.span.error(message).hint("divide it, to count in a larger unit")
        }
    }
}
