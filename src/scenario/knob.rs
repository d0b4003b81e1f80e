//! Params and cells that a command can override, and rules and moves that it can leave out.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexSet;

use super::model::{Row, Scenario, size_of};
use super::value::{Value, as_word};
use crate::diagnostic::{Error, Result, Text, suggest};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Knob {
    Param(String),
    Cell { row: String, column: String },
    TableCell { table: String, row: String, column: String },
}

impl fmt::Display for Knob {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Param(name) => f.write_str(name),
            Self::Cell { row, column } => write!(f, "{row}.{column}"),
            Self::TableCell { table, row, column } => write!(f, "{table}.{row}.{column}"),
        }
    }
}

impl Knob {
    /// Reads a value as it would be read where the knob stands.
    pub fn read(&self, text: Text) -> Value {
        if let Self::Param(_) = self { Value::typed(text) } else { Value::cell(text) }
    }
}

/// The cells of a column in one row, or with `*` in every row that has it.
fn cells<'s>(rows: impl Iterator<Item = &'s Arc<Row>>, wanted: &str, column: &str) -> Vec<(String, String)> {
    let chosen = rows.filter(|row| wanted == "*" || row.name == wanted);
    let cells = chosen.filter_map(|row| Some((row.name.clone(), row.cells.get_index(row.column(column)?)?.0.clone())));
    cells.collect::<IndexSet<_>>().into_iter().collect()
}

impl Scenario {
    /// The knobs that `health`, `Large.dodge`, `*.dodge` or `weapons.axe.crit` names.
    pub fn knobs(&self, name: &str) -> Result<Vec<Knob>> {
        let name = name.trim();
        if self.params.contains_key(name) {
            return Ok(vec![Knob::Param(name.to_owned())]);
        }
        let (owner, column) = name.rsplit_once('.').unwrap_or(("", name));
        let mut found: Vec<Knob> =
            cells(self.rows(), owner, column).into_iter().map(|(row, column)| Knob::Cell { row, column }).collect();
        if found.is_empty()
            && let Some((table, row)) = owner.split_once('.')
            && let Some(table) = self.tables.iter().find(|found| found.name == table)
        {
            let row = table.rows.iter().find(|found| as_word(&found.name) == as_word(row)).map_or(row, |row| &row.name);
            let in_table = |(row, column)| Knob::TableCell { table: table.name.clone(), row, column };
            found.extend(cells(table.rows.iter(), row, column).into_iter().map(in_table));
        }
        if !found.is_empty() {
            return Ok(found);
        }
        let owner = |row: &Row| if name.starts_with('*') { "*".to_owned() } else { row.name.clone() };
        let cells = self.rows().flat_map(|row| row.cells.keys().map(move |column| format!("{}.{column}", owner(row))));
        let in_tables = self.tables.iter().flat_map(|table| {
            table
                .rows
                .iter()
                .flat_map(|row| row.cells.keys().map(|column| format!("{}.{}.{column}", table.name, row.name)))
        });
        let hint = match self.sizes[0].column(name) {
            Some(_) => format!(
                "`{name}` is a column: write `{}.{name}` for one row, or `*.{name}` for all",
                self.sizes[0].name
            )
            .into(),
            None => suggest(
                name,
                self.params.keys().cloned().chain(in_tables).chain(cells.take(10_000)).collect::<IndexSet<_>>(),
            ),
        };
        Err(Error::new(format!("{} has no param or cell `{name}`", self.path.display())).hint(hint))
    }

    /// What a reader is told that a param is called.
    pub fn param_label(&self, name: &str) -> String {
        self.params
            .get(name)
            .and_then(|param| param.label.as_deref())
            .map_or_else(|| name.replace('_', " "), str::to_owned)
    }

    pub fn value_of(&self, knob: &Knob) -> &Value {
        match knob {
            Knob::Param(name) => &self.params[name].value,
            Knob::Cell { row, column } => self
                .rows()
                .filter(|found| found.name == *row)
                .find_map(|row| row.cells.get(column))
                .expect("a knob of this scenario"),
            Knob::TableCell { table, row, column } => {
                let rows = self.tables.iter().filter(|found| found.name == *table).flat_map(|table| &table.rows);
                rows.filter(|found| found.name == *row)
                    .find_map(|row| row.cells.get(column))
                    .expect("a knob of this scenario")
            }
        }
    }

    /// Rows keep their places, even if a size changes. A param of `[across]` is left with this one value.
    pub fn turn(&mut self, knob: &Knob, value: &Value) -> Result<()> {
        let value = &value.in_place_of(self.value_of(knob));
        match knob {
            Knob::Param(name) => {
                self.params[name].value = value.clone();
                for axis in self.across.iter_mut().filter(|axis| axis.param == *name) {
                    let listed =
                        axis.values.iter().find(|listed| as_word(&listed.to_string()) == as_word(&value.to_string()));
                    axis.values = vec![listed.unwrap_or(value).clone()];
                }
            }
            Knob::TableCell { table, row, column } => {
                let rows =
                    self.tables.iter_mut().filter(|found| found.name == *table).flat_map(|table| &mut table.rows);
                rows.filter(|found| found.name == *row)
                    .for_each(|row| Arc::make_mut(row).cells[column] = value.clone());
            }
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
                row.size =
                    value.number().or_else(|| size_of(&value.to_string(), &self.size_order)).ok_or_else(|| {
                        Error::new(format!("`{}.size` cannot be `{value}`", row.name))
                            .hint("a size is a whole number, or a word of `size_order`")
                    })?;
            }
            row.cells[column] = if column == "size" { Value::Number(row.size) } else { value.clone() };
        }
        Ok(())
    }

    /// Applies `NAME=VALUE`.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let Some((name, value)) = assignment.split_once('=').filter(|(_, value)| !value.trim().is_empty()) else {
            return Err(Error::new(format!("`--set {assignment}` gives no value"))
                .hint("write `--set health=30` or `--set Large.dodge=-1`"));
        };
        let text = Text::standalone(&format!("--set {name}"), value);
        self.knobs(name)?.iter().try_for_each(|knob| self.turn(knob, &knob.read(text.clone())))?;
        self.sort_rosters()
    }

    /// A rule, a move, a condition, or an option as `Rule.Option`.
    pub fn switch_off(&mut self, name: &str) -> Result<()> {
        let (mut switches, mut options) = (Vec::new(), Vec::new());
        let rules = self.rules.iter_mut().map(|rule| (&rule.name.value, &mut rule.off, &mut rule.choices));
        for (holder, off, choices) in
            rules.chain(self.moves.iter_mut().map(|found| (&found.name.value, &mut found.off, &mut found.choices)))
        {
            switches.push((holder.to_string(), off));
            options.extend(
                choices.options.iter_mut().map(|option| (format!("{holder}.{}", option.name.value), &mut option.off)),
            );
        }
        let kinds = match (options.is_empty(), self.conditions.is_empty()) {
            (true, true) => "rule or move",
            (false, true) => "rule, move or option",
            (true, false) => "rule, move or condition",
            (false, false) => "rule, move, condition or option",
        };
        switches.extend(options);
        switches
            .extend(self.conditions.iter_mut().map(|condition| (condition.name.value.to_string(), &mut condition.off)));
        let Some(at) = switches.iter().position(|(known, _)| known == name.trim()) else {
            let known = || switches.iter().map(|(known, _)| known);
            let path = known().find(|known| known.ends_with(&format!(".{}", name.trim())));
            let hint = path.map_or_else(
                || suggest(name, known()),
                |path| format!("an option goes with its rule or move: `{path}`").into(),
            );
            return Err(Error::new(format!("{} has no {kinds} named `{name}`", self.path.display())).hint(hint));
        };
        *switches[at].1 = true;
        Ok(())
    }
}
