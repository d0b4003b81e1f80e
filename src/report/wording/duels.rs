//! Words that both tellings of a duel share.

use super::claims::capitalised;
use crate::diagnostic::plural;
use crate::engine::{Event, NeededRange, Replay};
use crate::program::{Ending, ReplayMarker};

/// "Large wins in round 4."
pub fn result(replay: &Replay, sides: [String; 2]) -> String {
    let [a, b] = sides.map(|side| capitalised(&side));
    let is_time_up = replay.events.iter().any(|event| matches!(event, Event::ReplayMarker(ReplayMarker::TimeIsUp, _)));
    let rounds = plural(replay.rounds as usize, "round");
    let when = match replay.rounds {
        _ if is_time_up => format!("when time runs out, after {rounds}"),
        0 => "in setup".to_owned(),
        round => format!("in round {round}"),
    };
    match replay.ending {
        Ending::Win => format!("{a} wins {when}."),
        Ending::Loss => format!("{b} wins {when}."),
        Ending::Draw if is_time_up => format!("A draw: the two are level {when}."),
        Ending::Draw => format!("A draw: both are out {when}."),
        Ending::Timeout => format!("A timeout: nobody is out after {rounds}."),
    }
}

/// "21 or more".
pub fn needed_range(need: NeededRange) -> Option<String> {
    Some(match (need.least, need.most) {
        (Some(least), Some(most)) if least == most => least.to_string(),
        (Some(least), Some(most)) => format!("{least} to {most}"),
        (Some(least), None) => format!("{least} or more"),
        (None, most) => format!("{} or less", most?),
    })
}
