//! `[board]`. Several maps are the values of a param `map`, which the study goes across.

use std::sync::Arc;

use indexmap::IndexMap;

use super::fields::notes;
use super::keys::{self, Section};
use super::model::{Axis, BoardRules, NamedMap, Notes, Param, Scenario};
use super::sources::{Sources, beside};
use super::tree::Item;
use super::value::{Value, as_word};
use crate::board::{Board, Diagonal, Map};
use crate::diagnostic::{Result, Text, grouped, one_line, suggest};
use crate::limits;

pub const MAP_PARAM: &str = "map";

const FORM: &str = "under [board.maps], write `room = \"aa....bb\"`, or several lines between three quotes";

pub(super) fn read(item: &Item, files: &mut Sources<'_>) -> Result<BoardRules> {
    let section = Section::open(item, "[board]", keys::BOARD)?;
    let diagonal = section.optional("diagonal", diagonal)?.unwrap_or(Diagonal::STRAIGHT);
    let written = section.optional("maps", |maps| maps.table().map_err(|error| error.hint(FORM)))?;
    let Some(written) = written.filter(|maps| (1..=limits::SETTINGS).contains(&maps.len())) else {
        let message = format!("a board needs from 1 to {} maps", grouped(limits::SETTINGS as u64));
        return Err(item.key.error(message).hint(FORM));
    };
    let mut maps: Vec<NamedMap> = Vec::new();
    for (name, item) in written {
        let name = Text { value: one_line(name).into(), span: item.key.clone() };
        if name.value.is_empty() || maps.iter().any(|other| as_word(&other.name.value) == as_word(&name.value)) {
            return Err(name
                .span
                .error("each map needs a name of its own")
                .hint("names that differ only in letter case count as one"));
        }
        maps.push(NamedMap { name, board: Arc::new(Board::new(Arc::new(map(item, files)?), diagonal)) });
    }
    Ok(BoardRules {
        space: section.optional("space", Item::formula)?,
        passes: section.optional("passes", Item::formula)?,
        shares: section.optional("shares", Item::formula)?,
        crowd: section.optional("crowd", Item::formula)?,
        maps,
        notes: notes(&section)?,
    })
}

fn diagonal(item: &Item) -> Result<Diagonal> {
    let halves = 2.0 * item.fraction()?;
    [2, 3, 4].into_iter().find(|&allowed| f64::from(allowed) == halves).map(Diagonal).ok_or_else(|| {
        item.span
            .error("a diagonal step costs 1, 1.5 or 2")
            .hint("1.5 is the rule that every second diagonal costs double")
    })
}

/// Whether this names a file. A map with one wrong letter does not.
pub(super) fn is_file_name(text: &str) -> bool {
    let others = text.chars().filter(|letter| letter.is_alphabetic() && !"abAB".contains(*letter));
    !text.trim().contains('\n') && others.count() > 1
}

fn map(item: &Item, files: &mut Sources<'_>) -> Result<Map> {
    let text = item.text().map_err(|error| error.hint(FORM))?;
    if !is_file_name(&text.value) {
        return Map::read(&text);
    }
    let source = files.read(&beside(&text), limits::FILE_BYTES).map_err(|error| error.at(&text.span))?;
    Map::read(&Text { value: source.text.as_str().into(), span: source.span(0..source.text.len()) })
}

impl BoardRules {
    /// Declares the param, unless there is one map or the scenario has picked one. Gives the axis that goes with it.
    pub(super) fn declare_param(&self, params: &mut IndexMap<String, Param>) -> Option<Axis> {
        if self.maps.len() == 1 || params.contains_key(MAP_PARAM) {
            return None;
        }
        let values: Vec<Value> = self.maps.iter().map(|map| Value::Formula(map.name.clone())).collect();
        let notes = Notes { about: Some("The map on which they fight.".into()), assumed: None };
        let span = self.maps[0].name.span.clone();
        params.insert(
            MAP_PARAM.to_owned(),
            Param { value: values[0].clone(), range: None, label: None, options: Vec::new(), notes, span },
        );
        Some(Axis { param: MAP_PARAM.to_owned(), values })
    }
}

impl Scenario {
    /// `None` if there is no board.
    pub fn map_in(&self, setting: usize) -> Result<Option<&NamedMap>> {
        let Some(BoardRules { maps, .. }) = &self.board else { return Ok(None) };
        let Some(param) = self.params.get(MAP_PARAM) else { return Ok(maps.first()) };
        let value = self.param_in(setting, MAP_PARAM);
        let (name, span) = (value.to_string(), if let Value::Formula(text) = value { &text.span } else { &param.span });
        maps.iter().find(|map| as_word(&map.name.value) == as_word(&name)).map(Some).ok_or_else(|| {
            let hint = suggest(&name, maps.iter().map(|map| &map.name.value));
            span.error(format!("the param `map` picks the map, and there is no map named `{name}`")).hint(hint)
        })
    }
}
