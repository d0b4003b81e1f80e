//! The changes that can be asked for.

use serde::{Deserialize, Serialize};

use super::document::Document;
use super::grid::Side;
use super::roster::Roster;
use super::{entries, rename};
use crate::diagnostic::{Edit, Error, Result, Source};
use crate::scenario::{Knob, Scenario, Texts, Value};

/// In a grid, row 0 has the headings, and the row or column past the last is a new one.
#[derive(Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Change {
    /// A param or a roster's cell, by the name that `--set` takes.
    Set {
        knob: String,
        value: String,
    },
    /// An empty value removes the key.
    Put {
        path: Vec<String>,
        value: String,
    },
    /// A new entry in this list, from a template.
    Add {
        path: Vec<String>,
    },
    Rename {
        path: Vec<String>,
        name: String,
    },
    Remove {
        path: Vec<String>,
    },
    /// Changes places with the entry before it.
    MoveUp {
        path: Vec<String>,
    },
    Cell {
        side: Side,
        row: usize,
        column: usize,
        value: String,
    },
    RemoveRow {
        side: Side,
        row: usize,
    },
    Paste {
        side: Side,
        row: usize,
        column: usize,
        text: String,
    },
    /// An error's fix. `at` counts bytes.
    Replace {
        file: String,
        at: usize,
        old: String,
        new: String,
    },
}

impl Change {
    /// A change that would leave the files unreadable is refused, so that the forms can always take a change back.
    pub fn applied(&self, main: &str, texts: &Texts) -> Result<Texts> {
        let mut changed = texts.clone();
        self.apply(main, &mut changed)?;
        match Scenario::from_texts(main, &changed) {
            Err(error) if !matches!(self, Self::Replace { .. }) && Scenario::from_texts(main, texts).is_ok() => {
                Err(error)
            }
            _ => Ok(changed),
        }
    }

    fn apply(&self, main: &str, texts: &mut Texts) -> Result<()> {
        let roster = |side: &Side, texts: &Texts| Roster::of(Scenario::from_texts(main, texts)?, *side);
        match self {
            Self::Set { knob, value } => set(Scenario::from_texts(main, texts)?, knob, value.trim(), texts),
            Self::Put { path, value } => entries::put(main, path, value, texts),
            Self::Add { path } => entries::add(main, path, texts),
            Self::Rename { path, name } => rename::entry(&Scenario::from_texts(main, texts)?, path, name.trim(), texts),
            Self::Remove { path } => entries::remove(main, path, texts),
            Self::MoveUp { path } => entries::move_up(main, path, texts),
            Self::Cell { side, row, column, value } => roster(side, texts)?.set(*row, *column, value.trim(), texts),
            Self::RemoveRow { side, row } => roster(side, texts)?.remove_row(*row, texts),
            Self::Paste { side, row, column, text } => roster(side, texts)?.paste(*row, *column, text, texts),
            Self::Replace { file, at, old, new } => {
                let span = Source::new(file, texts.get(file).map_or("", String::as_str)).span(*at..at + old.len());
                if span.text() != old {
                    return Err(Error::new("the text has changed since this fix was offered"));
                }
                texts.extend(Edit::apply_all(&mut vec![Edit { span, text: new.clone() }]));
                Ok(())
            }
        }
    }
}

fn set(scenario: Scenario, knob: &str, value: &str, texts: &mut Texts) -> Result<()> {
    match &scenario.knobs(knob)?[..] {
        [knob] if scenario.value_of(knob).to_string() == value => Ok(()),
        [Knob::Param(name)] => {
            // A fraction that became a whole number would change what `/` means.
            let is_fraction = matches!(scenario.params[name].value, Value::Fraction(_));
            let point = if is_fraction && value.parse::<i64>().is_ok() { ".0" } else { "" };
            Document::edit(&scenario.path.to_string_lossy(), texts, |document| {
                document.put(&["params", name, "value"], &format!("{value}{point}"))
            })
        }
        [Knob::Cell { row, column }] => Roster::set_by_name(scenario, row, column, value, texts),
        _ => Err(Error::new(format!("`{knob}` cannot be changed from here")).hint("edit it in the text")),
    }
}
