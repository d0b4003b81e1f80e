//! Params and roster cells that a command can override, and rules that it can leave out.

use std::fmt;
use std::sync::Arc;

use super::model::{Row, Scenario, Value};
use crate::diagnostic::{Error, Result, Text, suggest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Knob {
    Param(String),
    Cell { row: String, column: String },
}

impl fmt::Display for Knob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Param(name) => f.write_str(name),
            Self::Cell { row, column } => write!(f, "{row}.{column}"),
        }
    }
}

impl Scenario {
    /// The knobs that `health`, `Large.dodge` or `*.dodge` names.
    pub fn knobs(&self, name: &str) -> Result<Vec<Knob>> {
        let name = name.trim();
        if self.params.contains_key(name) {
            return Ok(vec![Knob::Param(name.to_owned())]);
        }
        let mut cells: Vec<Knob> = Vec::new();
        if let Some((wanted, column)) = name.rsplit_once('.') {
            for row in self.rows().filter(|row| wanted == "*" || row.name == wanted) {
                let column = row.column(column).and_then(|at| row.cells.get_index(at));
                let cell = column.map(|(column, _)| Knob::Cell { row: row.name.clone(), column: column.clone() });
                cells.extend(cell.filter(|cell| !cells.contains(cell)));
            }
        }
        if !cells.is_empty() {
            return Ok(cells);
        }
        let owner = |row: &Row| if name.starts_with('*') { "*".to_owned() } else { row.name.clone() };
        let cells = self.rows().flat_map(|row| row.cells.keys().map(move |column| format!("{}.{column}", owner(row))));
        let hint = match self.sizes[0].column(name) {
            Some(_) => format!(
                "`{name}` is a column: write `{}.{name}` for one row, or `*.{name}` for all",
                self.sizes[0].name
            ),
            None => suggest(name, self.params.keys().cloned().chain(cells).collect::<indexmap::IndexSet<_>>()),
        };
        Err(Error::new(format!("{} has no param or roster cell `{name}`", self.path.display())).hint(hint))
    }

    pub fn value_of(&self, knob: &Knob) -> &Value {
        match knob {
            Knob::Param(name) => &self.params[name].value,
            Knob::Cell { row, column } => self
                .rows()
                .filter(|found| found.name == *row)
                .find_map(|row| row.cells.get(column))
                .expect("a knob of this scenario"),
        }
    }

    /// Rows keep their places, even if a size changes.
    pub fn turn(&mut self, knob: &Knob, value: &Value) -> Result<()> {
        match knob {
            Knob::Param(name) => self.params[name].value = value.clone(),
            Knob::Cell { row: name, column } => self.turn_cells(|row| row.name == *name, column, value)?,
        }
        Ok(())
    }

    /// Gives a column one value, in the chosen rows that have it.
    pub fn turn_cells(&mut self, is_chosen: impl Fn(&Row) -> bool, column: &str, value: &Value) -> Result<()> {
        let rows = self.sizes.iter_mut().chain(self.opponents.iter_mut().flatten());
        for row in rows.filter(|row| is_chosen(row) && row.cells.contains_key(column)) {
            let row = Arc::make_mut(row);
            if column == "size" {
                row.size = value.number().ok_or_else(|| {
                    Error::new(format!("`{}.size` cannot be `{value}`", row.name)).hint("a size is a whole number")
                })?;
            }
            row.cells[column] = value.clone();
        }
        Ok(())
    }

    /// Applies `NAME=VALUE`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let Some((name, value)) = assignment.split_once('=').filter(|(_, value)| !value.trim().is_empty()) else {
            return Err(Error::new(format!("`--set {assignment}` gives no value"))
                .hint("write `--set health=30` or `--set Large.dodge=-1`"));
        };
        let value = Value::typed(Text::standalone(&format!("--set {name}"), value));
        self.knobs(name)?.iter().try_for_each(|knob| self.turn(knob, &value))?;
        self.sort_rosters();
        Ok(())
    }

    pub fn switch_off(&mut self, name: &str) -> Result<()> {
        let Some(rule) = self.rules.iter_mut().find(|rule| *rule.name.value == *name.trim()) else {
            let hint = suggest(name, self.rules.iter().map(|rule| &rule.name.value));
            return Err(Error::new(format!("{} has no rule named `{name}`", self.path.display())).hint(hint));
        };
        rule.off = true;
        Ok(())
    }
}
