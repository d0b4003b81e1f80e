//! The cells of rosters and of tables.

use std::sync::Arc;

use super::fighters::Named;
use super::formulas::{Written, list};
use super::resolver::{Origin, ReadAs, Resolver, Stage, View};
use super::tree::{Blank, Cells, Form, FormulaId, Term, Who};
use super::types::{Kind, Type};
use crate::diagnostic::{Error, Result, Span, suggest};
use crate::rules::syntax::{Expression, Name, Syntax};
use crate::scenario::{Row, Table, Value, as_word};

/// So many cells show what a column holds.
const SAMPLED_CELLS: usize = 50;

impl Resolver<'_> {
    /// `None` if no row of the side has such a column.
    pub fn column(&mut self, fighter: Named, column: &Name, read_as: ReadAs) -> Result<Option<Term>> {
        if self.scope.rows[fighter.side].iter().all(|&row| self.scenario.row(row).column(&column.text).is_none()) {
            return Ok(None);
        }
        self.rules.columns.extend([column.text.clone(), column.text.to_lowercase()]);
        let (term, scenario) =
            (self.of_each_row(fighter, column, read_as, |this, view| this.cell(view, column, read_as))?, self.scenario);
        let cells = self.scope.rows[fighter.side]
            .iter()
            .filter_map(|&at| Some((Some(at), &scenario.row(at).cells[scenario.row(at).column(&column.text)?])));
        Ok(Some(Term { of_type: self.with_records(term.of_type, cells), ..term }))
    }

    /// `name` and `row`, which every row has. In a `pairs`, they are those of a team.
    pub fn built_in_column(&mut self, fighter: Named, column: &Name) -> Result<Term> {
        let kind = if column.text == "name" { Kind::Text } else { Kind::Number };
        let value = |this: &mut Self, row: &Row| {
            if kind == Kind::Text { this.rules.words.number(&row.name) } else { row.place as i64 }
        };
        let (side, span) = (fighter.side, &column.span);
        if self.scenario.has_teams() && self.view.stage == Stage::Columns && fighter.who == Who::First(side) {
            let values = self.scenario.rosters()[side].iter().map(|team| value(self, team)).collect();
            return Ok(Term::new(Form::OfTeam { side, values }, kind, span));
        }
        self.of_each_row(fighter, column, ReadAs::Value, |this, view| {
            let number = value(this, this.scenario.row(view.row.expect("a cell's own row")));
            Ok(this.keep(Term::new(Form::Number(number), kind, span), Vec::new()))
        })
    }

    fn of_each_row(
        &mut self,
        fighter: Named,
        column: &Name,
        read_as: ReadAs,
        cell: impl Fn(&mut Self, View) -> Result<FormulaId>,
    ) -> Result<Term> {
        let (view, cast) = (
            View { running: self.view.running, ..View::of(fighter.side, self.view.stage) },
            [fighter.who, self.enemy_of(fighter).who],
        );
        if let Some(row) = self.view.row.filter(|_| fighter.who == Who::Me) {
            let formula = cell(self, View { row: Some(row), ..view })?;
            return Ok(Term { form: Form::Formula(formula, cast), ..self.reading(formula, &column.span) });
        }
        let (key, rows) = ((column.text.clone(), view, read_as), self.scope.rows[fighter.side]);
        let cells: Arc<Cells> = match self.columns.get(&key) {
            Some(cells) => Arc::clone(cells),
            None => Arc::new(
                rows.iter()
                    .map(|&row| Ok((row, cell(self, View { row: Some(row), ..view })?)))
                    .collect::<Result<_>>()?,
            ),
        };
        self.columns.insert(key, Arc::clone(&cells));
        let effects = rows.iter().flat_map(|row| &self.formula_effects[cells[row].0]);
        self.effects.extend(effects.collect::<indexmap::IndexSet<_>>());
        let of_type = self.type_of_all(&rows.iter().map(|row| cells[row]).collect::<Vec<_>>());
        let terms = || rows.iter().map(|row| &self.rules.formulas[cells[row].0]);
        Ok(Term::new(Form::Column { cast, cells: Arc::clone(&cells) }, of_type, &column.span).blaming(terms()))
    }

    /// Of the row that `view` stands in.
    fn cell(&mut self, view: View, column: &Name, read_as: ReadAs) -> Result<FormulaId> {
        let (row, name) = (self.scenario.row(view.row.expect("a cell's own row")), &column.text);
        let is_given = |at: &usize| read_as != ReadAs::Value || !row.cells[*at].is_blank() || self.is_of_words(name);
        let Some(at) = row.column(name).filter(is_given) else { return Ok(self.absent_cell(view, column, read_as)) };
        let size_word = self
            .scenario
            .size_word(row.size)
            .filter(|_| name == "size" && matches!(read_as, ReadAs::Text | ReadAs::Words));
        if let Some(word) = size_word {
            let word = self.word(word, &column.span);
            return Ok(self.keep(word, Vec::new()));
        }
        let is_new = self.rules.formulas.len();
        let cell = self.written(
            &Written { origin: Origin::Cell(at), name, value: &row.cells[at], read_as },
            view,
            &column.span,
        )?;
        if cell.0 >= is_new {
            let term = &mut self.rules.formulas[cell.0];
            let why = if let Form::Refused(why) = &mut term.form { Some(why) } else { term.blame.as_mut() };
            why.into_iter().for_each(|why| *why = in_cell(why.clone(), row, at));
        }
        Ok(cell)
    }

    /// Whether a column mostly holds words, among which a blank is one more.
    fn is_of_words(&self, column: &str) -> bool {
        let cells = self
            .scenario
            .rows()
            .filter_map(|row| Some(&row.cells[row.column(column)?]))
            .filter(|cell| !cell.is_blank());
        let is_word =
            |cell: &Value| matches!(cell, Value::Formula(text) if !text.value.contains(|c: char| c.is_ascii_digit()));
        cells.take(SAMPLED_CELLS).map(|cell| if is_word(cell) { 1 } else { -1 }).sum::<i64>() > 0
    }

    /// Whether it is a mistake, or leaves its row out, is settled once every script has been seen.
    fn absent_cell(&mut self, view: View, column: &Name, read_as: ReadAs) -> FormulaId {
        if read_as == ReadAs::Presence {
            return self.keep(Term::new(Form::Number(0), Kind::Truth, &column.span), Vec::new());
        }
        let at = view.row.expect("a cell's own row");
        let (row, name) = (self.scenario.row(at), &column.text);
        let error = match row.column(name).map(|cell| &row.cells[cell]) {
            Some(Value::Formula(blank)) => {
                let error = blank.span.error(format!("the `{name}` of row `{}` is blank", row.name));
                error.hint(format!("fill it in, or give a value for a blank, as in `me.{name} ?? 0`"))
            }
            _ => missing_cell(row, column),
        };
        self.rules.blanks.push(Blank {
            row: at,
            column: name.clone(),
            is_missing: row.column(name).is_none(),
            error: error.clone(),
        });
        self.keep(refused(error, &column.span), Vec::new())
    }

    /// The table that a name stands for, unless a local or a param has that name.
    pub fn table_named(&self, expression: &Expression) -> Option<usize> {
        let Syntax::Name(name) = &expression.syntax else { return None };
        let is_free = self.scopes.get(name).is_none() && !self.scenario.params.contains_key(name);
        self.scenario.tables.iter().position(|table| is_free && table.name == *name)
    }

    /// `weapons[weapon].crit` or `weapons.axe.crit`, if `row` is the first part of either.
    pub fn table_cell(&mut self, row: &Expression, column: &Name, read_as: ReadAs) -> Result<Option<Term>> {
        let (at, name) = match &row.syntax {
            Syntax::Member(table, name) if let Some(at) = self.table_named(table) => {
                (at, Ok((name.text.as_str(), &name.span)))
            }
            Syntax::Index(parts) if let Some(at) = self.table_named(&parts[0]) => match &parts[1].syntax {
                Syntax::Text(name) => (at, Ok((name.as_str(), &parts[1].span))),
                _ => (at, Err(&parts[1])),
            },
            _ => return Ok(None),
        };
        let (table, span) = (&self.scenario.tables[at], &column.span);
        let mut cells = self.table_column(at, column, read_as)?;
        let of_type = cells.iter().map(|cell| cell.of_type).fold(Type::default(), Type::or);
        let of_type = self.with_records(
            of_type,
            table.rows.iter().filter_map(|row| Some((None, &row.cells[row.column(&column.text)?]))),
        );
        cells.iter_mut().for_each(|cell| cell.of_type.records = of_type.records);
        let picker = match name {
            Err(picker) => picker,
            Ok((name, name_span)) => {
                let row = table.rows.iter().position(|row| as_word(&row.name) == as_word(name));
                let cell = cells.swap_remove(row.ok_or_else(|| missing_row(table, name, name_span))?);
                let is_fraction = of_type.may_be(Kind::Fraction) && cell.of_type.is(Kind::Number);
                return Ok(Some(if is_fraction { Term { of_type: Kind::Fraction.into(), ..cell } } else { cell }));
            }
        };
        let name =
            self.term_as(picker, ReadAs::Text)?.among(&[Kind::Text, Kind::Number, Kind::Roll], "a row's name")?;
        let names = table.rows.iter().map(|row| self.rules.words.number(&row.name)).collect();
        let place = Term::new(Form::RowOf { table: at, names, name: Box::new(name) }, Kind::Number, &picker.span);
        let cells = list(cells, &[], span);
        let blame = cells.blame.clone();
        Ok(Some(Term { blame, ..Term::new(Form::Index(Box::new([cells, place])), of_type.settled(), span) }))
    }

    /// A row that lacks the column is a mistake only if it is picked.
    fn table_column(&mut self, at: usize, column: &Name, read_as: ReadAs) -> Result<Vec<Term>> {
        let (table, name, span) = (&self.scenario.tables[at], &column.text, &column.span);
        if table.rows.iter().all(|row| row.column(name).is_none()) {
            let hint =
                suggest(name, table.rows.iter().flat_map(|row| row.cells.keys()).collect::<indexmap::IndexSet<_>>());
            return Err(span.error(format!("the table `{}` has no column `{name}`", table.name)).hint(hint));
        }
        let cells = table.rows.iter().enumerate().map(|(place, row)| {
            let Some(cell) = row.column(name) else {
                let is_asked = read_as == ReadAs::Presence;
                return Ok(if is_asked {
                    Term::new(Form::Number(0), Kind::Truth, span)
                } else {
                    refused(missing_cell(row, column), span)
                });
            };
            let origin = Origin::TableCell { table: at, row: place, column: cell };
            let formula = self.written(&Written { origin, name, value: &row.cells[cell], read_as }, self.view, span)?;
            let term = self.reading(formula, span);
            Ok(Term { blame: term.blame.map(|why| in_cell(why, row, cell)), ..term })
        });
        cells.collect()
    }
}

fn refused(why: Error, span: &Span) -> Term {
    Term::new(Form::Refused(why), Type::default(), span)
}

fn missing_cell(row: &Row, column: &Name) -> Error {
    let hint = format!("other rows have it: add it at {:?}", row.span);
    column.span.error(format!("row `{}` has no column `{}`", row.name, column.text)).hint(hint)
}

pub fn missing_row(table: &Table, name: &str, span: &Span) -> Error {
    span.error(format!("the table `{}` has no row `{name}`", table.name))
        .hint(suggest(name, table.rows.iter().map(|row| &row.name)))
}

/// Why a cell is no number. Of a word in a list, the reason why it is no formula would only confuse.
fn in_cell(why: Error, row: &Row, at: usize) -> Error {
    let (column, value) = row.cells.get_index(at).expect("a cell's place");
    let why = match value {
        Value::Formula(text)
            if row.from_sheet
                && !text.value.is_empty()
                && !text.value.contains(|c: char| c.is_ascii_digit() || c == '.') =>
        {
            text.span.error(format!("`{}` is read as a number here, and is none", text.value)).hint(format!(
                "mend the cell, or leave its row out, as in `only = 'me.{column} != \"{}\"'`",
                text.value
            ))
        }
        Value::Formula(text) if text.value.chars().all(char::is_alphabetic) => {
            why.note("it is read as a number here; a word can only be compared with text, or pick a table's row")
        }
        _ => why,
    };
    why.note(format!("in column `{column}` of row `{}`", row.name))
}
