//! A finding's key as a sentence, and what is true in its absence.

use std::fmt;

use super::settings::only_in;
use crate::analysis::findings::{FindingKey, Kind, SizeStep};
use crate::diagnostic::listed;
use crate::scenario::Scenario;

/// "Large beats every other size, from level 5".
pub fn claim(key: &FindingKey, scenario: &Scenario) -> String {
    let (subjects, others) = (&key.subjects[..], if scenario.is_shared() { "other size" } else { "opponent" });
    let [first, second, third] = [0, 1, 2].map(|at| subjects.get(at).map_or("", String::as_str));
    let doing = |rows: &[String], singular: &str, plural: &str| {
        format!("{} {}", listed(rows, 3), if rows.len() > 1 { plural } else { singular })
    };
    // A bare name would hide that there are several of it.
    let is_numbered = scenario.has_numbers();
    let lone_opponent = if let ([only], false) = (scenario.rosters()[1], is_numbered) { Some(only) } else { None };
    let sentence = match key.kind {
        Kind::MissedTarget => format!("The target “{first}” is missed"),
        Kind::MetTarget => format!("The target “{first}” is met"),
        Kind::BeatsAll if let Some(only) = lone_opponent => {
            format!("{} {}", doing(subjects, "beats", "beat"), only.label())
        }
        Kind::LosesToAll if let Some(only) = lone_opponent => {
            format!("{} {}", doing(subjects, "loses to", "lose to"), only.label())
        }
        Kind::BeatsAll => format!("{} every {others}", doing(subjects, "beats", "beat")),
        Kind::LosesToAll => format!("{} every {others}", doing(subjects, "loses to", "lose to")),
        Kind::Reversal => format!("Being bigger {third} from {first} to {second}, against the trend"),
        Kind::Cliff => format!("There is a cliff from {first} to {second}"),
        Kind::Alike => format!("The rules cannot tell {} apart", listed(subjects, 4)),
        Kind::Cycle => format!("{} beat each other in a cycle", listed(subjects, 4)),
        Kind::StandsOut => format!("{first} stands out from its size"),
        Kind::Stalemate => "Some duels end in stalemate".to_owned(),
        Kind::SideEdge => format!(
            "The rules favour side {first}, which is the {} of the matrix, whoever is on it",
            if first == "a" { "row" } else { "column" }
        ),
        Kind::FirstEdge => format!("Acting {first} is an advantage"),
        Kind::IdleRule => format!("The rule “{first}” never fires"),
        Kind::NeverWorth => format!("The option “{first}” is never worth taking"),
        Kind::AlwaysRight => format!("The option “{first}” is always right, so there is no choice"),
        Kind::WinsOnlyBy => {
            format!("{} only by the option “{first}”", doing(subjects.get(1..).unwrap_or_default(), "wins", "win"))
        }
        Kind::Skill if subjects.is_empty() => "Skill hardly matters".to_owned(),
        Kind::Skill => "Skill matters".to_owned(),
        Kind::SizeUnderChoice if subjects.is_empty() => "Size hardly matters once players choose well".to_owned(),
        Kind::SizeUnderChoice => "Size still matters once players choose well".to_owned(),
        Kind::OnlyOnSomeMaps => {
            let maps: Vec<String> = subjects.iter().skip(1).map(|map| format!("“{map}”")).collect();
            format!("{first} wins only on the {} {}", if maps.len() > 1 { "maps" } else { "map" }, listed(&maps, 4))
        }
        Kind::FarFromRating => "Some rows are much stronger or weaker than their rating".to_owned(),
        Kind::TooFar => "Fighters lose many turns walking to their enemies".to_owned(),
        Kind::Blocked => "Fighters lose many turns because others block their way".to_owned(),
        Kind::WalledOff => format!("{first} cannot always get to its enemy"),
        Kind::Winner if third.is_empty() => format!("Neither {first} nor {second} clearly wins"),
        Kind::Winner => format!("The winner is {third}"),
    };
    only_in(capitalised(&sentence), &key.settings, scenario)
}

/// For a variant in which the claim is false, and no other takes its place.
pub fn denial(key: &FindingKey, scenario: &Scenario) -> String {
    let [first, second] = [0, 1].map(|at| key.subjects.get(at).map_or("", String::as_str));
    let others = if scenario.is_shared() { "other" } else { "opponent" };
    capitalised(&match key.kind {
        Kind::MissedTarget => "It is not missed".to_owned(),
        Kind::MetTarget => "It is not met".to_owned(),
        Kind::BeatsAll => format!("No size beats every {others}"),
        Kind::LosesToAll => format!("No size loses to every {others}"),
        Kind::Reversal => format!("The step from {first} to {second} does not go against the trend"),
        Kind::Cliff => format!("There is no cliff from {first} to {second}"),
        Kind::Alike => format!("{} differ", listed(&key.subjects, 4)),
        Kind::Cycle => "That cycle is gone".to_owned(),
        Kind::StandsOut => format!("{first} does not stand out"),
        Kind::Stalemate => "No pairing stalls".to_owned(),
        Kind::SideEdge => format!("The rules do not favour side {first}"),
        Kind::FirstEdge => format!("Acting {first} is no advantage"),
        Kind::IdleRule => format!("The rule “{first}” fires"),
        Kind::NeverWorth => format!("“{first}” is at times worth taking"),
        Kind::AlwaysRight => format!("“{first}” is not always right"),
        Kind::WinsOnlyBy => format!("The same rows no longer need “{first}” to win"),
        Kind::OnlyOnSomeMaps => format!("The map does not decide in that way whether {first} wins"),
        Kind::FarFromRating => "No row is far from its rating".to_owned(),
        Kind::TooFar => "Few turns are lost to walking".to_owned(),
        Kind::Blocked => "Few turns are lost to being blocked".to_owned(),
        Kind::WalledOff => format!("{first} can get to its enemy"),
        Kind::Skill | Kind::SizeUnderChoice => "That cannot be worked out".to_owned(),
        Kind::Winner => "The fight goes otherwise".to_owned(),
    })
}

impl fmt::Display for SizeStep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "from {} to {}", self.from, self.to)
    }
}

/// Only the label of a numbered size needs it, and a designer's own names stay as they are.
pub fn capitalised(sentence: &str) -> String {
    sentence.strip_prefix("size").map_or_else(|| sentence.to_owned(), |rest| format!("Size{rest}"))
}
