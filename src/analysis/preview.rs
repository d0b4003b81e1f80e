//! A quick look at a game, in the time between two moves of a slider.

use std::sync::Arc;

use super::vary::{drop_unbounded_work, use_habits};
use crate::diagnostic::Result;
use crate::engine::Work;
use crate::eval::Evaluator;
use crate::results::Run;
use crate::rules::Game;
use crate::scenario::Scenario;

/// Solving may take half of the 100 ms that a slider is allowed, on one core. Sampling gets less, since each pairing
/// also has a cost of starting up.
const SOLVING: Work = Work::millis(50);
const SAMPLING: Work = Work::millis(15);
/// The fewest and the most duels for each pairing.
const DUELS: [u64; 2] = [20, 1_000];

/// The preview uses habit play, and leaves `worth` targets to the next stage.
pub fn simplify_for_preview(scenario: &mut Scenario) {
    use_habits(scenario);
    drop_unbounded_work(scenario);
}

/// It is exact if that is quick.
pub fn preview(game: &Arc<Game>, evaluator: &Evaluator) -> Result<Run> {
    let evaluator = evaluator.unreported().with(evaluator.query.with_duels(DUELS[1]));
    let plan = evaluator.plan(game, &game.pairings, SOLVING)?.within(SAMPLING, DUELS[0]);
    Run::new(Arc::clone(game), &evaluator.with(plan.query))
}
