//! A scenario with its scripts resolved, ready to be specialised for any pairing.

use super::lower::{self, Purpose};
use super::resolve::{Rules, Scope, Words, resolve};
use super::selection;
use crate::diagnostic::{Error, Result, Text, plural};
use crate::ordering::Order;
use crate::program::{LineUps, Program, Unit};
use crate::scenario::{Pairing, Row, Scenario, with_upgrade_note};

pub struct Game {
    pub scenario: Scenario,
    /// By setting.
    rules: Vec<Rules>,
    /// Those of `only`, kept for their lints.
    filters: Vec<Rules>,
    /// Those that are fought, in order.
    pub pairings: Vec<Pairing>,
    /// Whether its programs are so large that only one should be in memory at a time.
    pub is_heavy: bool,
}

/// A pairing fought otherwise than the scenario says.
#[derive(Clone, Copy, Default)]
pub struct PairingOverride {
    /// How many fight on each side, in place of the scenario's `number`. A team's line-up repeats until there are so many.
    pub fighters: Option<[usize; 2]>,
    /// A rule and one of its options, which side `a` may not take.
    pub banned: Option<(usize, usize)>,
}

const HEAVY: usize = 50_000;
const MOST_WARNINGS: usize = 100;

impl Game {
    pub fn new(scenario: Scenario) -> Result<Self> {
        let files = scenario.file_names();
        let path = scenario.path.clone();
        let game = Self::with_ambiguities(scenario).and_then(|game| game.refusing(|_| true));
        game.map_err(|error| with_upgrade_note(error, &path, &files))
    }

    /// A study's variant of a game that has been checked. Only what its edit brings in can be ambiguous.
    pub fn variant(scenario: Scenario) -> Result<Self> {
        let files = scenario.file_names();
        Self::with_ambiguities(scenario)?
            .refusing(|lint| lint.place().is_some_and(|(file, _)| !files.iter().any(|known| known == file)))
    }

    fn refusing(self, counts: impl Fn(&Error) -> bool) -> Result<Self> {
        refuse(self.ambiguities().into_iter().filter(|lint| counts(lint))).map(|()| self)
    }

    /// Each ambiguous script has the meaning that earlier releases gave it.
    pub fn with_ambiguities(scenario: Scenario) -> Result<Self> {
        let (mut rules, mut filters, mut pairings) = (Vec::new(), Vec::new(), Vec::new());
        for setting in 0..scenario.settings() {
            let mut rows = selection::rows(&scenario, setting, &mut filters)?;
            let in_setting = |error: Error| {
                if setting > 0 { error.note(format!("with {}", scenario.setting_name(setting))) } else { error }
            };
            rules.push(selection::rules(&scenario, setting, &mut rows).map_err(in_setting)?);
            pairings.extend(selection::pairings(&scenario, setting, [&rows[0], &rows[1]], &rules[setting])?);
            selection::check_count(&scenario, pairings.len())?;
        }
        let mut game = Self { scenario, rules, filters, pairings, is_heavy: false };
        if game.has_line_ups() {
            // So that a side of too many is refused before any work.
            game.pairings.iter().try_for_each(|&pairing| game.line_ups(pairing).map(drop))?;
        }
        let program = game.program(game.pairings[0], PairingOverride::default())?;
        game.is_heavy = program.slots + program.sites.len() > HEAVY;
        Ok(game)
    }

    /// Whether a measure's answer is true or false.
    pub fn is_chance(&self, measure: usize) -> bool {
        self.rules.iter().all(|rules| rules.measures[measure].unit == Unit::Truth)
    }

    pub fn fights(&self, pairing: Pairing) -> bool {
        self.pairings.binary_search(&pairing).is_ok()
    }

    /// The pairing of two rows, in each setting that fights it. There is at least one.
    pub fn find_pairings(&self, names: [&str; 2]) -> Result<Vec<Pairing>> {
        let first = self.scenario.find_pairing(names)?;
        let each = (0..self.rules.len()).map(|setting| Pairing { setting, ..first });
        let fought: Vec<Pairing> = each.filter(|&pairing| self.fights(pairing)).collect();
        if fought.is_empty() {
            let message = format!("{} does not fight {} against {}", self.scenario.path.display(), names[0], names[1]);
            return Err(Error::new(message).hint("its `only` or `pairs` leaves that pairing out"));
        }
        Ok(fought)
    }

    /// For each side, the places of the rows that are ever fought.
    pub fn rows_in_play(&self) -> [Vec<usize>; 2] {
        self.scenario.rows_in(self.pairings.iter().copied())
    }

    /// For each side, the rows that its fighters are ever of.
    pub fn fighters_in_play(&self) -> [Vec<&Row>; 2] {
        let entries = self.rows_in_play();
        [0, 1].map(|side| {
            self.scenario.members_of(side, &entries[side]).into_iter().map(|row| self.scenario.row(row)).collect()
        })
    }

    pub fn reads_column(&self, column: &str) -> bool {
        self.rules.iter().any(|rules| rules.columns.contains(column))
    }

    fn all_rules(&self) -> impl Iterator<Item = &Rules> + Clone {
        self.rules.iter().chain(&self.filters)
    }

    pub fn warnings(&self) -> Vec<Error> {
        warnings(&self.scenario, self.all_rules())
    }

    pub fn ambiguities(&self) -> Vec<&Error> {
        in_order(self.all_rules().flat_map(|rules| &rules.lints).filter(|lint| lint.upgrade().is_some()))
    }

    pub fn changed_meanings(&self) -> Vec<&Error> {
        in_order(self.all_rules().flat_map(|rules| &rules.changed_meanings))
    }

    /// Whether a side may have more than one fighter.
    pub fn has_line_ups(&self) -> bool {
        self.scenario.has_teams() || self.scenario.duel.as_ref().is_some_and(|duel| duel.number.is_some())
    }

    pub fn line_ups(&self, pairing: Pairing) -> Result<LineUps> {
        self.line_ups_of(pairing, true)
    }

    /// One of each side's row or team, whatever the scenario's `number`.
    pub fn one_of_each(&self, pairing: Pairing) -> Result<LineUps> {
        self.line_ups_of(pairing, false)
    }

    fn line_ups_of(&self, pairing: Pairing, has_number: bool) -> Result<LineUps> {
        lower::line_ups(&self.scenario, &self.rules[pairing.setting], pairing, has_number)
            .map_err(|error| self.in_pairing(error, pairing))
    }

    pub fn program(&self, pairing: Pairing, pairing_override: PairingOverride) -> Result<Program> {
        self.lowered(
            pairing,
            pairing_override,
            if self.scenario.has_strong_play() { Purpose::Replay } else { Purpose::Run },
        )
    }

    /// A program that also marks what a replay needs to tell.
    pub fn replay_program(&self, pairing: Pairing) -> Result<Program> {
        self.lowered(pairing, PairingOverride::default(), Purpose::Replay)
    }

    fn lowered(
        &self,
        pairing: Pairing,
        PairingOverride { fighters, banned }: PairingOverride,
        purpose: Purpose,
    ) -> Result<Program> {
        lower::program(
            &self.scenario,
            &self.rules[pairing.setting],
            pairing,
            match fighters {
                Some(fighters) => self.one_of_each(pairing)?.repeated_to(fighters),
                None => self.line_ups(pairing)?,
            },
            purpose,
            banned,
        )
        .map_err(|error| self.in_pairing(error, pairing))
    }

    /// Whether the target at this place picks the pairing.
    pub fn picks(&self, target: usize, pairing: Pairing) -> Result<bool> {
        let rules = &self.rules[pairing.setting];
        let Some(pairs) = &rules.targets[target] else { return Ok(true) };
        let truth = lower::constant_value(&self.scenario, rules, pairs, "pairs", pairing);
        Ok(truth.map_err(|error| self.in_pairing(error, pairing))? != 0)
    }

    /// Whether a target's metric is the pairing's worth.
    pub fn asks_worth(&self, pairing: Pairing) -> Result<bool> {
        let mut asking = (0..self.scenario.targets.len()).filter(|&target| self.scenario.is_about_worth(target));
        asking.try_fold(false, |asks, target| Ok(asks || self.picks(target, pairing)?))
    }

    pub fn in_pairing(&self, error: Error, pairing: Pairing) -> Error {
        error.note(format!("in the pairing {}", self.scenario.pairing_name(pairing)))
    }

    /// A script on its own, as a program whose one measure is its answer, with any warnings.
    pub fn standalone(text: &Text, within: &Scenario) -> Result<(Program, Vec<Error>)> {
        let scenario = within.asking(text);
        let rules = resolve(Scope { scenario: &scenario, setting: 0, rows: [&[], &[]] })?;
        refuse(rules.lints.iter().filter(|lint| lint.upgrade().is_some()))?;
        Ok((
            lower::program(&scenario, &rules, Pairing::default(), LineUps::one_each([0; 2]), Purpose::Run, None)?,
            warnings(&scenario, [&rules].into_iter()),
        ))
    }
}

fn refuse<'e>(mut ambiguities: impl Iterator<Item = &'e Error>) -> Result<()> {
    match (ambiguities.next().cloned(), ambiguities.count()) {
        (None, _) => Ok(()),
        (Some(first), 0) => Err(first),
        (Some(first), others) => {
            Err(first.note(format!("{} could be read in two ways too", plural(others, "other place"))))
        }
    }
}

/// In the order of the files. A script that is read twice is reported once.
fn in_order<'e>(lints: impl Iterator<Item = &'e Error>) -> Vec<&'e Error> {
    let mut lints: Vec<&Error> = lints.collect();
    lints.order_by_key(|lint| (lint.place(), lint.message()));
    lints.dedup_by_key(|lint| (lint.place(), lint.message()));
    lints
}

fn warnings<'r>(scenario: &'r Scenario, rules: impl Iterator<Item = &'r Rules> + Clone) -> Vec<Error> {
    let of_words = Words::warnings(rules.clone().map(|rules| &rules.words), scenario);
    let of_rules = rules.flat_map(|rules| &rules.lints).filter(|lint| lint.upgrade().is_none());
    let all: Vec<&Error> = of_rules.chain(&scenario.warnings).collect();
    in_order(all.into_iter().chain(&of_words)).into_iter().take(MOST_WARNINGS).cloned().collect()
}
