//! How a run was asked for, and the commands that follow it up.

use crate::scenario::{Pairing, Scenario};

#[derive(Default)]
pub struct Request {
    pub set: Vec<String>,
    pub off: Vec<String>,
    /// All the flags that change the scenario, word by word.
    pub overrides: Vec<String>,
    /// The command that repeats it.
    pub command: String,
    /// The way from the report's folder to the scenario.
    pub source: String,
    pub warnings: Vec<String>,
}

impl Request {
    /// For the top of a page, so that nobody takes it for the game as written.
    pub fn changes(&self) -> Option<String> {
        (!self.overrides.is_empty())
            .then(|| format!("This is not the game as written. It was changed by {}.", for_a_shell(&self.overrides)))
    }

    /// The command that gives every step of this pairing's typical duel.
    pub fn replay(&self, scenario: &Scenario, pairing: Pairing, seed: u64) -> String {
        let [a, b] = scenario.pairing(pairing).map(|row| row.name.clone());
        let mut flags = self.overrides.clone();
        flags.extend((seed != 0).then(|| format!("--seed={seed}")));
        flags.extend(
            scenario
                .values_in(pairing.setting)
                .flat_map(|(param, value)| ["--set".to_owned(), format!("{param}={value}")]),
        );
        let looks_like_a_flag = |name: &String| name.starts_with('-') && name.parse::<i64>().is_err();
        flags.push("--verbose".to_owned());
        let start = vec!["sizeup".to_owned(), "replay".to_owned(), scenario.path.to_string_lossy().into_owned()];
        for_a_shell(&match looks_like_a_flag(&a) || looks_like_a_flag(&b) {
            true => [start, flags, vec!["--".to_owned(), a, b]].concat(),
            false => [start, vec![a, b], flags].concat(),
        })
    }
}

pub fn for_a_shell(words: &[String]) -> String {
    shlex::Quoter::new().allow_nul(true).join(words.iter().map(String::as_str)).unwrap_or_default()
}
