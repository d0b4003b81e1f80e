//! Rewriting what has become an error, so that a stored scenario keeps the meaning that it had.

use std::path::Path;

use crate::diagnostic::{Edit, Error, Result};
use crate::rules::Game;
use crate::scenario::{Scenario, Texts, Value, not_arithmetic};

#[derive(Default)]
pub struct Upgrade {
    /// The new text of each file that changes, by its path.
    pub files: Texts,
    /// Each was made on the result of those before it.
    pub edits: Vec<Edit>,
    /// What is not an error, but is read in another way now.
    pub changed_meanings: Vec<Error>,
}

impl Upgrade {
    /// Nothing is written. It fails if the scenario has an error that no edit fixes.
    pub fn of(path: &Path) -> Result<Self> {
        let mut upgrade = Self::default();
        loop {
            let errors: Vec<Error> = match Scenario::load_edited(path, &upgrade.files) {
                Err(error) => vec![error],
                Ok(scenario) => match Game::with_ambiguities(scenario.clone()) {
                    Err(error) => with_its_column(error, &scenario),
                    Ok(game) if game.ambiguities().is_empty() => {
                        // A pool that an edit has just spelled with `+` has kept its meaning.
                        let is_own = |note: &Error| {
                            upgrade.edits.iter().any(|edit| note.message().contains(&format!("`{}`", edit.text)))
                        };
                        let changed_meanings =
                            game.changed_meanings().into_iter().filter(|note| !is_own(note)).cloned().collect();
                        return Ok(Self { changed_meanings, ..upgrade });
                    }
                    Ok(game) => game.ambiguities().into_iter().cloned().collect(),
                },
            };
            upgrade.apply(&errors)?;
        }
    }

    /// An edit that overlaps an earlier one is left for the next pass.
    fn apply(&mut self, errors: &[Error]) -> Result<()> {
        let edit = |error: &Error| {
            let edit = error.upgrade().filter(|edit| is_safe(edit) && self.edits.len() < MOST_EDITS).cloned();
            edit.ok_or_else(|| error.clone().note("`upgrade` cannot fix this, and has changed nothing"))
        };
        let mut edits: Vec<Edit> = errors.iter().map(edit).collect::<Result<_>>()?;
        self.files.extend(Edit::apply_all(&mut edits));
        self.edits.extend(edits);
        Ok(())
    }
}

/// Twice the rows that a list may have. It also ends any series of edits that never settles.
const MOST_EDITS: usize = 100_000;

/// A part of a string that could not be located has the span of the whole string, or of its row of JSON.
fn is_safe(edit: &Edit) -> bool {
    !edit.span.text().trim_start_matches(['{', ' ', '\t', '\n']).starts_with('"')
}

/// A cell that is read as a number fails alone, so the rest of its column is fixed with it.
fn with_its_column(error: Error, scenario: &Scenario) -> Vec<Error> {
    let of_cell = |cell: &Value| match cell {
        Value::Formula(text) => not_arithmetic(text),
        Value::Unclear(_, why) => why.upgrade().map(|_| why.clone()),
        _ => None,
    };
    let lists =
        [&scenario.sizes].into_iter().chain(&scenario.opponents).chain(scenario.tables.iter().map(|table| &table.rows));
    for rows in lists {
        let mut cells = rows.iter().flat_map(|row| &row.cells);
        if let Some((column, _)) = cells.find(|(_, cell)| of_cell(cell).is_some_and(|own| own.place() == error.place()))
        {
            return rows.iter().filter_map(|row| of_cell(row.cells.get(column)?)).collect();
        }
    }
    vec![error]
}
