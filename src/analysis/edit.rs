//! The single edits by which the cause of an imbalance is sought.

use std::sync::Arc;

use indexmap::IndexSet;

use super::vary::{step_of, variant};
use crate::diagnostic::{Error, Result};
use crate::fraction::Fraction;
use crate::rules::Game;
use crate::scenario::{Knob, Pairing, Param, Scenario, Value};

#[derive(Clone)]
pub enum Edit {
    /// Or a move.
    Rule(String),
    Condition(String),
    /// As `Rule.Option`. Neither side may take it.
    Option(String),
    Column(String, Value),
    Param(String, Value),
}

impl Edit {
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Rule(_) => "rule",
            Self::Condition(_) => "condition",
            Self::Option(_) => "option",
            Self::Column(..) => "column",
            Self::Param(..) => "param",
        }
    }

    pub fn name(&self) -> &str {
        let (Self::Rule(name)
        | Self::Condition(name)
        | Self::Option(name)
        | Self::Column(name, _)
        | Self::Param(name, _)) = self;
        name
    }

    /// Making `size` equal undoes every size rule at once, so it says less than any other edit.
    pub fn evens_out_size(&self) -> bool {
        matches!(self, Self::Column(name, _) if name == "size")
    }

    pub fn leaves_out(&self) -> bool {
        matches!(self, Self::Rule(_) | Self::Condition(_) | Self::Option(_))
    }

    /// A number that the rulebook does not give is no error of the game's.
    pub fn moves_an_assumed_param(&self, scenario: &Scenario) -> bool {
        matches!(self, Self::Param(name, _) if scenario.params[name].notes.assumed.is_some())
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Rule(name) | Self::Condition(name) | Self::Option(name) => format!("without “{name}”"),
            Self::Column(name, value) => format!("{name} = {value} for all"),
            Self::Param(name, value) => format!("{name} = {value}"),
        }
    }

    fn apply(&self, scenario: &mut Scenario) -> Result<()> {
        match self {
            Self::Rule(name) | Self::Condition(name) | Self::Option(name) => scenario.switch_off(name),
            Self::Param(name, value) => scenario.turn(&Knob::Param(name.clone()), value),
            Self::Column(column, value) => scenario.turn_cells(|_| true, column, value),
        }
    }
}

/// The game after an edit that must leave these pairings in it.
pub(super) fn edited(game: &Game, edit: &Edit, pairings: &[Pairing]) -> Result<Arc<Game>> {
    let game = variant(game, |scenario| edit.apply(scenario))?;
    if pairings.iter().all(|&pairing| game.fights(pairing)) {
        Ok(game)
    } else {
        Err(Error::new("`only` or `pairs` would leave pairings out"))
    }
}

/// Rules first, then conditions, options, columns and params.
pub(super) fn edits(game: &Game, pairings: &[Pairing]) -> Vec<Edit> {
    let scenario = &game.scenario;
    let moves = scenario.moves.iter().filter(|found| !found.off).map(|found| &found.name);
    let rules = scenario
        .rules
        .iter()
        .filter(|rule| !rule.off)
        .map(|rule| &rule.name)
        .chain(moves)
        .map(|name| Edit::Rule(name.value.to_string()));
    let [sizes, opponents] = [0, 1].map(|side| {
        let entries: Vec<usize> = pairings.iter().map(|pairing| pairing.row(side)).collect();
        scenario.members_of(side, &entries).into_iter().map(|row| scenario.row(row)).collect::<Vec<_>>()
    });
    let middle = sizes[(sizes.len() - 1) / 2];
    let differs = |column: &String| {
        sizes
            .iter()
            .chain(&opponents)
            .filter_map(|row| row.cells.get(column))
            .map(Value::to_string)
            .collect::<IndexSet<_>>()
            .len()
            > 1
    };
    let columns = middle
        .cells
        .iter()
        .filter(|(column, _)| game.reads_column(column) && differs(column))
        .map(|(column, value)| Edit::Column(column.clone(), value.clone()));
    let params = scenario
        .params
        .iter()
        .filter(|(name, _)| !scenario.is_across(name))
        .flat_map(|(name, param)| nudges(param).into_iter().map(|value| Edit::Param(name.clone(), value)));
    let options = scenario.options().into_iter().map(|option| Edit::Option(scenario.option_path(option)));
    let conditions = scenario
        .conditions
        .iter()
        .filter(|condition| !condition.off)
        .map(|condition| Edit::Condition(condition.name.value.to_string()));
    rules.chain(conditions).chain(options).chain(columns).chain(params).collect()
}

/// One step each way.
pub(super) fn nudges(param: &Param) -> Vec<Value> {
    if let Value::Truth(truth) = param.value {
        return vec![Value::Truth(!truth)];
    }
    let Some(own) = param.value.amount() else { return Vec::new() };
    let step = step_of(&param.value, param.range.into_iter().flatten());
    let allowed =
        |nudged: &Fraction| param.range.is_none_or(|[low, high]| (low.min(own)..=high.max(own)).contains(nudged));
    [-1, 1].into_iter().filter_map(|times| own.plus(times, step)).filter(allowed).map(Value::from).collect()
}
