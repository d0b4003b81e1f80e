//! A look at a game in the time between two moves of a slider.

use std::sync::Arc;

use super::pace::spread;
use super::vary::bounded;
use crate::diagnostic::Result;
use crate::engine::{Method, Settings, Solver, Work};
use crate::results::Run;
use crate::rules::Game;
use crate::scenario::Way;

/// What solving all the pairings may cost.
const SOLVING: Work = Work::millis(50);
const PROBES: usize = 4;
/// Otherwise so many fighters are sampled in all, but no pairing more or less often than this.
const FIGHTERS: u64 = 60_000;
const DUELS: [u64; 2] = [20, 1_000];

/// It is exact if that is quick. Best play never is, so fighters follow their habits.
pub fn glance(game: &Game, seed: u64) -> Result<Run> {
    let game = bounded(game, |scenario| {
        scenario.play = scenario.play.map(|way| if way == Way::Best { Way::Habit } else { way })
    })?;
    let probes = spread(&game.pairings, PROBES);
    let mut most_fighters = 2;
    for &pairing in &probes {
        most_fighters = most_fighters.max(game.line_ups(pairing, None)?.everyone().count());
    }
    let duels = (FIGHTERS / (game.pairings.len() * most_fighters) as u64).clamp(DUELS[0], DUELS[1]);
    let share = SOLVING.shared_by(game.pairings.len().max(2 * PROBES));
    let solver =
        Solver::new(Settings { method: Method::ExactWithin(share.times(2.5).steps()), duels, seed }, Arc::default());
    let probed = Run::of_some(&game, &probes, &solver)?;
    if !probed.has_duel() || (probed.is_exact() && probed.work().shared_by(probes.len()) <= share) {
        return Run::new(game, &solver);
    }
    Run::new(game, &Solver::new(Settings { method: Method::Sample, duels, seed }, Arc::default()))
}
