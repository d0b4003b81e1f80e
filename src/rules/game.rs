//! A scenario with its scripts resolved, ready to be specialised for any pairing.

use super::lower::{self, Purpose};
use super::resolve::{Rules, resolve};
use crate::diagnostic::{Error, Result, Text};
use crate::program::Program;
use crate::scenario::{Pairing, Scenario};

pub struct Game {
    pub scenario: Scenario,
    rules: Rules,
    /// Those that are fought, in order.
    pub pairings: Vec<Pairing>,
    /// Whether its programs are so large that only one should be in memory at a time.
    pub is_heavy: bool,
}

const HEAVY: usize = 50_000;
const MOST_WARNINGS: usize = 100;

impl Game {
    pub fn new(scenario: Scenario) -> Result<Self> {
        let (rules, pairings) = (resolve(&scenario)?, scenario.all_pairings().collect());
        let mut game = Self { scenario, rules, pairings, is_heavy: false };
        let program = game.program(game.pairings[0])?;
        game.is_heavy = program.slots + program.sites.len() > HEAVY;
        Ok(game)
    }

    /// Whether a measure's answer is true or false.
    pub fn is_chance(&self, measure: usize) -> bool {
        self.rules.measures[measure].is_chance
    }

    pub fn warnings(&self) -> Vec<String> {
        warnings(&self.rules)
    }

    pub fn program(&self, pairing: Pairing) -> Result<Program> {
        lower::program(&self.scenario, &self.rules, pairing, Purpose::Run)
            .map_err(|error| self.in_pairing(error, pairing))
    }

    /// A program that also marks what a replay needs to tell.
    pub fn replay_program(&self, pairing: Pairing) -> Result<Program> {
        lower::program(&self.scenario, &self.rules, pairing, Purpose::Replay)
    }

    /// Whether the target at this place picks the pairing.
    pub fn picks(&self, target: usize, pairing: Pairing) -> Result<bool> {
        let Some(pairs) = &self.rules.targets[target] else { return Ok(true) };
        lower::holds(&self.scenario, &self.rules, pairs, pairing).map_err(|error| self.in_pairing(error, pairing))
    }

    pub fn in_pairing(&self, error: Error, pairing: Pairing) -> Error {
        error.note(format!("in the pairing {}", self.scenario.pairing_name(pairing)))
    }

    /// A script on its own, as a program whose one measure is its answer, with any warnings.
    pub fn standalone(text: &Text) -> Result<(Program, Vec<String>)> {
        let scenario = Scenario::asking(text);
        let rules = resolve(&scenario)?;
        Ok((lower::program(&scenario, &rules, Pairing::default(), Purpose::Run)?, warnings(&rules)))
    }
}

/// The first hundred, in the order of the files. A script that is read twice warns once.
fn warnings(rules: &Rules) -> Vec<String> {
    let mut warnings: Vec<&Error> = rules.warnings.iter().collect();
    warnings.sort_by_key(|warning| (warning.place(), warning.message()));
    warnings.dedup_by_key(|warning| (warning.place(), warning.message()));
    warnings.into_iter().take(MOST_WARNINGS).map(Error::as_warning).collect()
}
