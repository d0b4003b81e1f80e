//! A scenario with its scripts parsed, ready to be specialised for any pairing.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};

use super::lower::{self, Mode};
use super::syntax::{Script, Statement, is_free_name, parse_formula, parse_script};
use crate::diagnostic::{Error, Result, Text, grouped};
use crate::limits;
use crate::program::Program;
use crate::scenario::{Phase, Scenario, Value};

pub struct Game {
    pub scenario: Scenario,
    /// By the address of their text. A roster's cell is parsed only once a rule reads it.
    scripts: FxHashMap<usize, OnceLock<Result<Script>>>,
    /// The state that some script assigns to. The rest can be folded.
    pub(super) assigned_state: FxHashSet<String>,
    /// For each measure, whether its answer is true or false. Known once checked.
    pub chances: Vec<bool>,
    /// Whether its programs are so large that only one should be in memory at a time.
    pub is_heavy: bool,
}

const HEAVY: usize = 50_000;

fn address(text: &Text) -> usize {
    Arc::as_ptr(&text.value).addr()
}

impl Game {
    /// Parses the scripts and checks every branch of them, with each row on each side.
    pub fn new(scenario: Scenario) -> Result<Self> {
        let mut game = Self::unchecked(scenario)?;
        let [a, b] = game.scenario.rosters().map(<[_]>::len);
        let mut chances = vec![true; game.scenario.measures.len()];
        for row in 0..a.max(b) {
            let program = lower::pairing(&game, row % a * b + row % b, Mode::Check)?;
            game.is_heavy |= program.slots + program.sites.len() > HEAVY;
            chances.iter_mut().zip(&program.measures).for_each(|(all, measure)| *all &= measure.is_chance);
        }
        game.chances = chances;
        Ok(game)
    }

    /// Leaves mistakes to be met by the pairings that reach them.
    pub fn unchecked(scenario: Scenario) -> Result<Self> {
        check_names(&scenario)?;
        let mut game = Self {
            scenario,
            scripts: FxHashMap::default(),
            assigned_state: FxHashSet::default(),
            chances: Vec::new(),
            is_heavy: false,
        };
        game.parse()?;
        for phase in [Phase::Setup, Phase::Round, Phase::Turn] {
            game.link_locals(phase)?;
        }
        Ok(game)
    }

    fn parse(&mut self) -> Result<()> {
        let scenario = &self.scenario;
        let entries =
            scenario.fighter.iter().chain(&scenario.field).chain(scenario.bags.iter().flat_map(|bag| &bag.kinds));
        let values = scenario.params.values().map(|param| &param.value).chain(entries.map(|entry| &entry.value));
        let formulas = (values.filter_map(formula_of))
            .chain(scenario.duel.iter().flat_map(|duel| [&duel.out].into_iter().chain(&duel.initiative)))
            .chain(scenario.rules.iter().flat_map(|rule| &rule.when))
            .chain(scenario.targets.iter().flat_map(|target| &target.pairs));
        let scripts = scenario
            .rules
            .iter()
            .map(|rule| &rule.script)
            .chain(scenario.measures.iter().map(|measure| &measure.script));
        let mut terms = 0;
        for (text, parsed) in
            formulas.map(|text| (text, parse_formula(text))).chain(scripts.map(|text| (text, parse_script(text))))
        {
            let script = parsed?;
            terms += script.terms;
            if terms > limits::TERMS {
                return Err(text
                    .span
                    .error(format!("the scripts are past the limit of {} terms", grouped(limits::TERMS as u64)))
                    .hint("use `repeat` for what recurs"));
            }
            self.assigned_state.extend(script.assigned_state.iter().cloned());
            self.scripts.insert(address(text), OnceLock::from(Ok(script)));
        }
        for text in scenario.rows().flat_map(|row| row.cells.values()).filter_map(formula_of) {
            self.scripts.entry(address(text)).or_default();
        }
        Ok(())
    }

    /// Marks each top-level `let` that a later rule of the phase assigns to.
    fn link_locals(&self, phase: Phase) -> Result<()> {
        let mut visible: FxHashMap<&String, &AtomicBool> = FxHashMap::default();
        for rule in self.scenario.rules.iter().filter(|rule| rule.on == phase && !rule.off) {
            let script = self.script(&rule.script)?;
            for name in &script.assigned_locals {
                if let Some(reassigned) = visible.get(name) {
                    reassigned.store(true, Ordering::Relaxed);
                }
            }
            for statement in script.body.iter().filter(|_| rule.when.is_none()) {
                if let Statement::Let { name, reassigned, .. } = statement {
                    visible.insert(&name.text, reassigned);
                }
            }
        }
        Ok(())
    }

    pub(super) fn script(&self, text: &Text) -> Result<&Script> {
        self.scripts[&address(text)].get_or_init(|| parse_formula(text)).as_ref().map_err(Error::clone)
    }

    pub fn warnings(&self) -> Vec<String> {
        let scripts = self.scripts.values().filter_map(|script| script.get()?.as_ref().ok());
        let mut warnings: Vec<String> =
            scripts.flat_map(|script| &script.warnings).take(100).map(Error::as_warning).collect();
        warnings.sort();
        warnings
    }

    pub fn program(&self, pairing: usize) -> Result<Program> {
        lower::pairing(self, pairing, Mode::Run).map_err(|error| self.in_pairing(error, pairing))
    }

    /// A program that also marks what a replay needs to tell.
    pub fn replay_program(&self, pairing: usize) -> Result<Program> {
        lower::pairing(self, pairing, Mode::Replay)
    }

    /// Whether a target's `pairs` picks this pairing.
    pub fn picks(&self, pairs: &Text, pairing: usize) -> Result<bool> {
        lower::picks(self, pairs, pairing)
    }

    pub fn in_pairing(&self, error: Error, pairing: usize) -> Error {
        error.note(format!("in the pairing {}", self.scenario.pairing_name(pairing)))
    }

    /// A script on its own, as a program whose one measure is its answer, with any warnings.
    pub fn standalone(text: &Text) -> Result<(Program, Vec<String>)> {
        let game = Self::unchecked(Scenario::asking(text))?;
        let is_chance = lower::standalone(&game, Mode::Check)?.measures[0].is_chance;
        let mut program = lower::standalone(&game, Mode::Run)?;
        program.measures[0].is_chance = is_chance;
        Ok((program, game.warnings()))
    }
}

fn formula_of(value: &Value) -> Option<&Text> {
    match value {
        Value::Formula(text) => Some(text),
        _ => None,
    }
}

fn check_names(scenario: &Scenario) -> Result<()> {
    if let Some((name, param)) = scenario.params.iter().find(|(name, _)| !is_free_name(name)) {
        return Err(param
            .span
            .error(format!("`{name}` cannot name a param"))
            .hint("use letters, digits and `_`, and no keyword or die, as in `base_health`"));
    }
    let state = scenario.fighter.iter().map(|entry| (&entry.name, &entry.span));
    let mut seen = FxHashSet::default();
    for (name, span) in state.chain(scenario.bags.iter().map(|bag| (&bag.name, &bag.span))) {
        let other = if name == "side" {
            "the fighter's side"
        } else if scenario.rows().any(|row| row.column(name).is_some()) {
            "a roster column"
        } else if !seen.insert(name) {
            "an entry of [fighter]"
        } else {
            continue;
        };
        return Err(span
            .error(format!("`me.{name}` is already {other}"))
            .hint("rename one, as in `hp = \"me.health\"`"));
    }
    match scenario.rows().find(|row| row.column("side").is_some()) {
        Some(row) => {
            Err(row.span.error("`me.side` is already the fighter's side").hint("give the column another name"))
        }
        None => Ok(()),
    }
}
