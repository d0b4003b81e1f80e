//! One row of side `a` against one of side `b`.

use super::model::{Row, Scenario};
use crate::diagnostic::{Error, Result, suggest};

/// The places of the two rows in their rosters. They stay the same in every variant of a scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pairing {
    /// Of `[across]`.
    pub setting: usize,
    pub a: usize,
    pub b: usize,
}

impl Pairing {
    pub fn row(self, side: usize) -> usize {
        [self.a, self.b][side]
    }

    /// It means something only where one roster serves both sides.
    pub fn reversed(self) -> Self {
        Self { a: self.b, b: self.a, ..self }
    }
}

impl Scenario {
    pub fn pairing(&self, pairing: Pairing) -> [&Row; 2] {
        [0, 1].map(|side| &*self.rosters()[side][pairing.row(side)])
    }

    pub fn is_mirror(&self, pairing: Pairing) -> bool {
        matches!(self.pairing(pairing), [a, b] if a.name == b.name)
    }

    /// For each side, the places of the rows that take part, in order. With one roster they are the same.
    pub fn rows_in(&self, pairings: impl Iterator<Item = Pairing>) -> [Vec<usize>; 2] {
        let mut takes_part = self.rosters().map(|roster| vec![false; roster.len()]);
        for pairing in pairings {
            for (side, rows) in takes_part.iter_mut().enumerate() {
                rows[pairing.row(side)] = true;
                rows[pairing.row(if self.is_shared() { 1 - side } else { side })] = true;
            }
        }
        takes_part.map(|rows| (0..rows.len()).filter(|&row| rows[row]).collect())
    }

    /// "Small against Large".
    pub fn pairing_name(&self, pairing: Pairing) -> String {
        let [a, b] = self.pairing(pairing);
        self.in_setting(format!("{} {} {}", a.label(), self.versus(), b.label()), pairing.setting)
    }

    /// Things that have names of their own and never fight are not against each other.
    pub fn versus(&self) -> &'static str {
        if self.axes.is_some() && self.duel.is_none() { "with" } else { "against" }
    }

    /// In the first setting.
    pub fn find_pairing(&self, names: [&str; 2]) -> Result<Pairing> {
        let find = |side: usize| {
            let (name, roster) = (names[side], self.rosters()[side]);
            let exact = roster.iter().position(|row| row.name == name);
            exact.or_else(|| roster.iter().position(|row| row.name.to_lowercase() == name.to_lowercase())).ok_or_else(
                || {
                    let noun = if roster[0].line_up.is_empty() { "size" } else { "team" };
                    Error::new(format!("{} has no {noun} named `{name}`", self.path.display()))
                        .hint(suggest(name, roster.iter().map(|row| &row.name)))
                },
            )
        };
        Ok(Pairing { setting: 0, a: find(0)?, b: find(1)? })
    }
}
