//! One line on what made a run slow.

use std::time::Duration;

use crate::diagnostic::{grouped, plural};
use crate::engine::EngineUsed;
use crate::eval::Engine;
use crate::results::Run;
use crate::scenario::PlayPolicy;

const SLOW: Duration = Duration::from_secs(5);

/// It speaks for the longest fights among those that tables could not serve.
pub fn remark(run: &Run, took: Duration) -> Option<String> {
    let duels = || run.outcomes.values().filter_map(|outcome| outcome.duel.as_ref());
    let longest = duels().max_by(|one, other| {
        (one.obstacle.is_some().cmp(&other.obstacle.is_some())).then(one.rounds.mean.total_cmp(&other.rounds.mean))
    });
    let longest = longest.filter(|_| took >= SLOW)?;
    let (pairings, seconds) = (plural(run.outcomes.len(), "pairing"), took.as_secs());
    let rounds = duels().map(|duel| duel.rounds.mean).sum::<f64>() / duels().count() as f64;
    let work = format!(
        "{pairings} of {} duels, of about {}",
        grouped(run.query.duels),
        plural(rounds.round() as usize, "round")
    );
    let cause = match (&longest.obstacle, longest.engine) {
        _ if run.play().contains(&PlayPolicy::Lookahead) => {
            format!("lookahead had to practise {pairings} first; `--play habit` needs no practice")
        }
        _ if run.scenario().has_strong_play() => {
            format!("best play was solved for {pairings}; `--play habit` needs no solving")
        }
        (_, EngineUsed::Exact) => format!("{pairings} were solved exactly; `--engine auto` samples them"),
        _ if run.query.engine == Engine::Dice => format!("{work}, rolled every die; `--engine auto` is quicker"),
        (Some(obstacle), engine) => {
            format!("{work}, played on {} since tables were too costly with {obstacle}", engine.name())
        }
        (None, _) => format!("{work}; a smaller `--duels` is quicker"),
    };
    Some(format!("note: this took {seconds} s: {cause}."))
}
