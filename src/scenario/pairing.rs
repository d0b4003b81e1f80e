//! One row of side `a` against one of side `b`.

use super::model::{Row, Scenario};
use crate::diagnostic::{Error, Result, suggest};

/// The places of the two rows in their rosters. They stay the same in every variant of a scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pairing {
    pub a: usize,
    pub b: usize,
}

impl Pairing {
    pub fn row(self, side: usize) -> usize {
        [self.a, self.b][side]
    }
}

impl Scenario {
    /// Every `b` for the first `a`, and so on.
    pub fn all_pairings(&self) -> impl Iterator<Item = Pairing> + use<> {
        let [sizes, opponents] = self.rosters().map(<[_]>::len);
        (0..sizes).flat_map(move |a| (0..opponents).map(move |b| Pairing { a, b }))
    }

    pub fn pairing(&self, pairing: Pairing) -> [&Row; 2] {
        [0, 1].map(|side| &*self.rosters()[side][pairing.row(side)])
    }

    pub fn is_mirror(&self, pairing: Pairing) -> bool {
        matches!(self.pairing(pairing), [a, b] if a.name == b.name)
    }

    /// "Small against Large".
    pub fn pairing_name(&self, pairing: Pairing) -> String {
        let [a, b] = self.pairing(pairing);
        format!("{} against {}", a.label(), b.label())
    }

    pub fn find_pairing(&self, names: [&str; 2]) -> Result<Pairing> {
        let find = |side: usize| {
            let (name, roster) = (names[side], self.rosters()[side]);
            let exact = roster.iter().position(|row| row.name == name);
            exact.or_else(|| roster.iter().position(|row| row.name.to_lowercase() == name.to_lowercase())).ok_or_else(
                || {
                    Error::new(format!("{} has no size named `{name}`", self.path.display()))
                        .hint(suggest(name, roster.iter().map(|row| &row.name)))
                },
            )
        };
        Ok(Pairing { a: find(0)?, b: find(1)? })
    }
}
