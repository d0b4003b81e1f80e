//! What the page needs to show a scenario's controls.

use std::collections::BTreeMap;

use serde::Serialize;

use super::vocabulary::Word;
use crate::analysis::Vary;
use crate::diagnostic::Result;
use crate::rules::spaces;
use crate::scenario::rewrite::{Grid, Outline, Side};
use crate::scenario::{Param, Scenario, Texts, Value};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Form {
    title: String,
    outline: Outline,
    /// In the order of the outline's params.
    params: Vec<Control>,
    rosters: Vec<Roster>,
    rows: Vec<String>,
    words: Vec<Word>,
    /// Each map's lines, by its name.
    maps: BTreeMap<String, String>,
    /// Each space that a row has, with the first row that has it.
    spaces: Vec<(i32, String)>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Control {
    kind: ControlKind,
    value: String,
    /// The least, the most and the step.
    slider: Option<[f64; 3]>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ControlKind {
    Slider,
    Switch,
    Formula,
    Across,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Roster {
    side: Side,
    /// `None` if it can only be edited as text.
    cells: Option<Vec<Vec<String>>>,
}

impl Form {
    pub fn of(scenario: &Scenario, files: &Texts) -> Result<Self> {
        let sides = Side::BOTH.into_iter().filter(|side| !side.rows(scenario).is_empty());
        Ok(Self {
            title: scenario.title.clone(),
            outline: Outline::of(&scenario.path.to_string_lossy(), files)?,
            params: scenario.params.iter().map(|(name, param)| control(name, param, scenario)).collect(),
            rosters: sides.map(|side| Roster { side, cells: Grid::of(scenario, side).map(|grid| grid.0) }).collect(),
            rows: scenario.rows().take(crate::limits::ROSTER_ROWS).map(|row| row.name.clone()).collect(),
            words: Word::all_of(scenario),
            maps: scenario
                .board
                .iter()
                .flat_map(|board| &board.maps)
                .map(|map| (map.name.value.to_string(), map.board.map.to_string()))
                .collect(),
            spaces: spaces(scenario).unwrap_or_default(),
        })
    }
}

fn control(name: &str, param: &Param, scenario: &Scenario) -> Control {
    let kind = match &param.value {
        _ if scenario.is_across(name) => ControlKind::Across,
        Value::Truth(_) => ControlKind::Switch,
        value if value.amount().is_some() => ControlKind::Slider,
        _ => ControlKind::Formula,
    };
    Control { kind, value: scenario.values_of(name).join(", "), slider: Vary::slider(param) }
}
