//! The values that a baseline records of each pairing.

use std::fmt;

use crate::eval::Outcome;
use crate::ordering::Order;
use crate::program::Ending;
use crate::results::{Estimate, Metric};
use crate::rules::Game;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Score,
    Draw,
    Timeout,
    Length,
    Measure(String),
    /// Of just the pairings that a target asks it of.
    Worth,
}

impl Subject {
    /// Each with its `kind` in the file.
    const OF_DUELS: [(Self, &str, Metric); 5] = [
        (Self::Score, "score", Metric::Score),
        (Self::Draw, "draw", Metric::Share(Ending::Draw)),
        (Self::Timeout, "timeout", Metric::Share(Ending::Timeout)),
        (Self::Length, "length", Metric::MeanRounds),
        (Self::Worth, "worth", Metric::Worth),
    ];

    /// In the order of the file.
    pub fn all(game: &Game) -> Vec<(Self, Metric)> {
        let of_duels = Self::OF_DUELS.into_iter().filter(|_| game.scenario.duel.is_some());
        let measures = game.scenario.measures.iter().enumerate();
        let measures = measures
            .map(|(index, measure)| (Self::Measure(measure.name.value.to_string()), Metric::measure(game, index)));
        let mut all: Vec<_> = of_duels.map(|(subject, _, metric)| (subject, metric)).chain(measures).collect();
        all.order_by(|one, other| one.0.cmp(&other.0));
        all
    }

    /// Its value, if the outcome has one. A measure whose `when` seldom holds could never be sampled closely enough.
    pub fn value(metric: Metric, outcome: &Outcome) -> Option<Estimate> {
        const SELDOM: f64 = 0.01;
        let has_value = match metric {
            Metric::Worth => outcome.worth.is_some(),
            Metric::Measure { index, .. } => outcome.measures[index].share >= SELDOM,
            _ => true,
        };
        has_value.then(|| metric.of(outcome).as_point())
    }

    pub fn from_cells(kind: &str, name: &str) -> Option<Self> {
        let of_duels = Self::OF_DUELS.into_iter().find(|(_, known, _)| *known == kind).map(|(subject, ..)| subject);
        of_duels.or_else(|| (kind == "measure").then(|| Self::Measure(name.to_owned())))
    }

    /// Its `kind` and its `name`.
    pub fn cells(&self) -> [&str; 2] {
        match self {
            Self::Measure(name) => ["measure", name],
            _ => [Self::OF_DUELS.into_iter().find(|(subject, ..)| subject == self).map_or("", |(_, kind, _)| kind), ""],
        }
    }

    pub fn is_share_of_duels(&self) -> bool {
        matches!(self, Self::Score | Self::Draw | Self::Timeout)
    }

    /// The score stands for the whole duel.
    pub fn is_named_when_it_comes_or_goes(&self) -> bool {
        matches!(self, Self::Score | Self::Measure(_))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Self::Measure(name) = self { write!(f, "The measure “{name}”") } else { f.write_str("The duel") }
    }
}
