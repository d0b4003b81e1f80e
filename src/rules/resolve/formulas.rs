//! Params and roster cells. Each is resolved once for each view from which it is read.

use std::rc::Rc;
use std::sync::Arc;

use super::resolver::{Origin, Resolver, View};
use super::tree::{Form, FormulaId, Term};
use super::types::{Kind, Type};
use crate::diagnostic::{Result, Span};
use crate::limits;
use crate::rules::syntax::{Name, Script, parse_formula};
use crate::scenario::Value;

impl Resolver<'_> {
    pub fn param(&mut self, at: usize, used_at: &Span) -> Result<Term> {
        let name = self.scenario.params.get_index(at).expect("a param's place").0;
        let formula = self.written(Origin::Param(at), name, &self.scenario.params[at].value, self.view, used_at)?;
        Ok(self.reading(formula, used_at))
    }

    /// `None` if no row of the side has such a column.
    pub fn column(&mut self, side: usize, column: &Name) -> Result<Option<Term>> {
        let (roster, view) = (self.scenario.rosters()[side], View::of(side, self.view.stage));
        if roster.iter().all(|row| row.column(&column.text).is_none()) {
            return Ok(None);
        }
        if let Some(row) = self.view.row.filter(|_| self.view.me == Some(side)) {
            let formula = self.cell(View { row: Some(row), ..view }, column)?;
            return Ok(Some(self.reading(formula, &column.span)));
        }
        let key = (column.text.clone(), view);
        let cells = match self.columns.get(&key) {
            Some(cells) => Arc::clone(cells),
            None => (0..roster.len())
                .map(|row| self.cell(View { row: Some(row), ..view }, column))
                .collect::<Result<_>>()?,
        };
        self.columns.insert(key, Arc::clone(&cells));
        let of_type =
            cells.iter().map(|&cell| self.reading(cell, &column.span).of_type).fold(Type::default(), Type::or);
        Ok(Some(Term::new(Form::Column { side, cells }, of_type, &column.span)))
    }

    /// Of the row that `view` stands in.
    fn cell(&mut self, view: View, column: &Name) -> Result<FormulaId> {
        let (side, name) = (view.me.expect("a cell's own side"), &column.text);
        let row = &self.scenario.rosters()[side][view.row.expect("a cell's own row")];
        let Some(at) = row.column(name) else {
            let hint = format!("other rows have it: add it at {:?}", row.span);
            return Err(column.span.error(format!("row `{}` has no column `{name}`", row.name)).hint(hint));
        };
        let is_outermost = self.pending.len() <= 1;
        let cell = self.written(Origin::Cell(at), name, row.cell(at)?, view, &column.span);
        cell.map_err(
            |error| if is_outermost { error.note(format!("in column `{name}` of row `{}`", row.name)) } else { error },
        )
    }

    /// The term that stands for a formula where it is read.
    pub fn reading(&mut self, formula: FormulaId, used_at: &Span) -> Term {
        self.effects.extend_from_slice(&self.formula_effects[formula.0]);
        Term::new(Form::Formula(formula), self.rules.formulas[formula.0].of_type, used_at)
    }

    /// A value from the file, as seen from `view`.
    pub fn written(
        &mut self,
        origin: Origin,
        name: &str,
        value: &Value,
        view: View,
        used_at: &Span,
    ) -> Result<FormulaId> {
        let view = View { changes_state: false, stops: false, ..view };
        if let Some(&formula) = self.formulas.get(&(origin.clone(), view)) {
            return Ok(formula);
        }
        self.enter(&origin, view, name, used_at)?;
        let resolved = self.apart(view, |this| this.value_of(&origin, value, used_at));
        self.pending.pop();
        let (term, effects) = resolved?;
        let formula = FormulaId(self.rules.formulas.len());
        self.rules.formulas.push(term);
        self.formula_effects.push(effects);
        self.formulas.insert((origin, view), formula);
        Ok(formula)
    }

    /// Refuses a formula that leads back to itself, or lies too deep.
    fn enter(&mut self, origin: &Origin, view: View, name: &str, used_at: &Span) -> Result<()> {
        if let Some(at) = self.pending.iter().position(|(pending, from, _)| (pending, *from) == (origin, view)) {
            let cycle: Vec<&str> = self.pending[at..].iter().map(|(.., name)| name.as_str()).chain([name]).collect();
            return Err(used_at
                .error(format!("`{name}` leads back to itself"))
                .note(cycle.join(" uses "))
                .hint("give one formula in this cycle a plain value"));
        }
        if self.pending.len() == limits::NESTING {
            let message = format!("formulas are nested past the limit of {}", limits::NESTING);
            return Err(used_at.error(message).hint("merge some of them"));
        }
        self.pending.push((origin.clone(), view, name.to_owned()));
        Ok(())
    }

    fn value_of(&mut self, origin: &Origin, value: &Value, used_at: &Span) -> Result<Term> {
        Ok(match value {
            Value::Number(number) => Term::whole(*number, used_at),
            Value::Truth(truth) => Term::new(Form::Number((*truth).into()), Kind::Truth, used_at),
            Value::List(items) => Term::new(
                Form::List(items.iter().map(|&item| Term::whole(item, used_at)).collect()),
                Kind::List,
                used_at,
            ),
            Value::Formula(text) => {
                let script: Rc<Script> = match origin {
                    Origin::Param(at) => self.param_scripts[*at].clone().expect("every param is parsed"),
                    _ => self.parsed(text, parse_formula)?,
                };
                self.formula(&script)?
            }
        })
    }
}
