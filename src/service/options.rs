//! How a scenario is to be changed and evaluated, whatever the request.

use std::path::Path;

use crate::diagnostic::Result;
use crate::eval::Engine;
use crate::report::for_a_shell;
use crate::scenario::{PlayPolicy, Scenario};

/// Each is the flag of that name. With `None`, the request has its own default.
#[derive(Clone, Default)]
pub struct Options {
    pub set: Vec<String>,
    pub off: Vec<String>,
    pub play: Option<[PlayPolicy; 2]>,
    pub engine: Option<Engine>,
    pub duels: Option<u64>,
    pub seed: u64,
    pub by: Option<String>,
}

impl Options {
    pub fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        scenario.play = self.play.unwrap_or(scenario.play);
        scenario.names_play |= self.play.is_some();
        scenario.grouped_by = self.by.as_ref().map(|column| scenario.column_named(column)).transpose()?;
        self.set.iter().try_for_each(|assignment| scenario.set(assignment))?;
        self.off.iter().try_for_each(|rule| scenario.switch_off(rule))
    }

    /// The flags that change the scenario, word by word.
    pub fn overrides(&self) -> Vec<String> {
        let set = self.set.iter().map(|assignment| ("--set", assignment.clone()));
        let off = self.off.iter().map(|rule| ("--off", rule.clone()));
        words(set.chain(off).chain(self.play.map(|[a, b]| ("--play", format!("{a},{b}")))))
    }

    /// A command for a shell, with each of these options that was given.
    pub fn command(&self, name: &str, scenario: &Path) -> String {
        let flags = [
            self.duels.map(|duels| ("--duels", duels.to_string())),
            self.by.clone().map(|column| ("--by", column)),
            (self.seed != 0).then(|| ("--seed", self.seed.to_string())),
            self.engine.map(|engine| ("--engine", format!("{engine:?}").to_lowercase())),
        ];
        let start = vec!["sizeup".to_owned(), name.to_owned(), scenario.to_string_lossy().into_owned()];
        for_a_shell(&[start, words(flags.into_iter().flatten()), self.overrides()].concat())
    }
}

fn words(flags: impl Iterator<Item = (&'static str, String)>) -> Vec<String> {
    flags.flat_map(|(flag, value)| [flag.to_owned(), value]).collect()
}
