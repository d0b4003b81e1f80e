//! Records and their fields, `has`, `??`, and loops over lists.
//!
//! A record is a number. A term's type knows the set of records that it may be, so a field is a formula for each of them,
//! as a column is one for each row.

use std::sync::Arc;

use indexmap::IndexSet;

use super::formulas::Written;
use super::resolver::{Origin, ReadAs, Record, Resolver};
use super::tree::{Act, Body, Cells, Form, FormulaId, Term};
use super::types::{Kind, MIXED_RECORDS, Type};
use crate::diagnostic::{Result, Span, suggest};
use crate::dice::Comparison;
use crate::ordering::Order;
use crate::rules::syntax::{Clauses, Expression, Name, Statement, Syntax};
use crate::scenario::Value;

fn truth(holds: bool, span: &Span) -> Term {
    Term::new(Form::Number(holds.into()), Kind::Truth, span)
}

fn both(tests: [Term; 2], span: &Span) -> Term {
    Term::new(Form::Logic { ends_on: false, operands: tests.into() }, Kind::Truth, span)
}

/// Its place among the record's fields.
fn field_of(record: &Record, name: &str) -> Option<usize> {
    record.get_index_of(name).or_else(|| record.get_index_of(&name.to_lowercase()))
}

impl Resolver<'_> {
    pub fn record_number(&mut self, record: &Record) -> usize {
        let number = self.records.all.insert_full(Arc::as_ptr(record).addr(), Arc::clone(record)).0;
        self.rules.record_rows.resize(self.records.all.len(), None);
        number
    }

    /// The type of a term that may be any of these values, each of which is a row's or a table's.
    pub fn with_records<'v>(
        &mut self,
        of_type: Type,
        values: impl Iterator<Item = (Option<usize>, &'v Value)>,
    ) -> Type {
        if !of_type.may_be(Kind::Record) && !of_type.may_be(Kind::List) {
            return of_type;
        }
        let mut set = Vec::new();
        for (row, record) in
            values.flat_map(|(row, value)| value.records().into_iter().map(move |record| (row, record)))
        {
            set.push(self.record_number(record));
            self.rules.record_rows[set[set.len() - 1]] = row;
        }
        Type { records: if set.is_empty() { of_type.records } else { self.set_number(set) }, ..of_type }
    }

    fn set_number(&mut self, set: Vec<usize>) -> u32 {
        self.records.sets.insert_full(set).0 as u32 + 1
    }

    fn set_of(&self, term: &Term) -> Result<Vec<usize>> {
        match term.of_type.records {
            0 | MIXED_RECORDS => Err(term
                .span
                .error("this may be a record of several different columns")
                .hint("read the field in each arm of the `if`")),
            set => Ok(self.records.sets[set as usize - 1].clone()),
        }
    }

    fn has_field(&self, record: &Term, name: &str) -> Result<bool> {
        Ok(self.set_of(record)?.into_iter().any(|at| field_of(&self.records.all[at], name).is_some()))
    }

    pub fn field(&mut self, record: Term, name: &Name, read_as: ReadAs) -> Result<Term> {
        let record = record.among(&[Kind::Record], "a record")?;
        let key = (record.of_type.records, name.text.clone(), self.view, read_as);
        if !self.records.fields.contains_key(&key) {
            let set = self.set_of(&record)?;
            if !self.has_field(&record, &name.text)? {
                let hint = suggest(
                    &name.text,
                    set.iter().flat_map(|&at| self.records.all[at].keys()).collect::<IndexSet<_>>(),
                );
                return Err(name
                    .span
                    .error(format!("`{}` has no field `{}`", record.span.text(), name.text))
                    .hint(hint));
            }
            let cells = self.field_cells(&set, name, read_as)?;
            self.records.fields.insert(key.clone(), cells);
        }
        let (cells, of_type) = self.records.fields[&key].clone();
        let mut formulas: Vec<FormulaId> = cells.values().copied().collect();
        formulas.order_by_key(|formula| formula.0);
        self.effects
            .extend(formulas.iter().flat_map(|formula| &self.formula_effects[formula.0]).collect::<IndexSet<_>>());
        let term = Term::new(Form::Field { record: Box::new(record), cells }, of_type, &name.span);
        Ok(term.blaming(formulas.iter().map(|formula| &self.rules.formulas[formula.0])))
    }

    /// A record that lacks the field, or has a word where most have numbers, is an error only if a fight reads it.
    fn field_cells(&mut self, set: &[usize], name: &Name, read_as: ReadAs) -> Result<(Arc<Cells>, Type)> {
        let (records, span): (Vec<Record>, _) =
            (set.iter().map(|&at| Arc::clone(&self.records.all[at])).collect(), &name.span);
        let (mut formulas, mut values) = (Vec::new(), Vec::new());
        for (&at, record) in set.iter().zip(&records) {
            let (row, field) = (self.rules.record_rows[at], field_of(record, &name.text));
            formulas.push(
                match (field.filter(|&field| read_as != ReadAs::Value || !record[field].is_blank()), read_as) {
                    (Some(field), _) => {
                        values.push((row, &record[field]));
                        let origin = Origin::Field { record: at, field };
                        self.written(
                            &Written { origin, name: &name.text, value: &record[field], read_as },
                            self.view,
                            span,
                        )?
                    }
                    (None, ReadAs::Presence) => self.keep(truth(false, span), Vec::new()),
                    (None, _) => {
                        let whose =
                            row.map(|row| format!(" of row `{}`", self.scenario.row(row).name)).unwrap_or_default();
                        let error = span.error(format!("a record{whose} has no `{}`", name.text));
                        let refusal = Form::Refused(
                            error.hint("test for it with `has(…)`, or give a value for its absence with `??`"),
                        );
                        self.keep(Term::new(refusal, Type::default(), span), Vec::new())
                    }
                },
            );
        }
        let words: Vec<&FormulaId> =
            formulas.iter().filter(|formula| self.rules.formulas[formula.0].blame.is_some()).collect();
        for formula in words.iter().filter(|_| 2 * words.len() < values.len()) {
            let term = &mut self.rules.formulas[formula.0];
            (term.form, term.of_type) =
                (Form::Refused(term.blame.take().expect("a word has its blame")), Type::default());
        }
        let of_type = self.type_of_all(&formulas);
        Ok((Arc::new(set.iter().copied().zip(formulas).collect()), self.with_records(of_type, values.into_iter())))
    }

    /// Among lists, a refusal stands for an empty one.
    pub fn type_of_all(&mut self, formulas: &[FormulaId]) -> Type {
        let of_type =
            formulas.iter().map(|formula| self.rules.formulas[formula.0].of_type).fold(Type::default(), Type::or);
        for formula in formulas.iter().filter(|_| of_type.may_be(Kind::List)) {
            let term = &mut self.rules.formulas[formula.0];
            term.of_type = if matches!(term.form, Form::Refused(_)) { Kind::List.into() } else { term.of_type };
        }
        of_type
    }

    pub fn has(&mut self, cell: &Expression) -> Result<Term> {
        Ok(self.presence(cell)?.unwrap_or_else(|| truth(false, &cell.span)))
    }

    /// `None`, with a warning, if nothing has it.
    fn presence(&mut self, cell: &Expression) -> Result<Option<Term>> {
        let span = &cell.span;
        let never = |this: &mut Self, name: &Name| {
            this.rules
                .lints
                .push(name.span.error(format!("nothing here has a `{}`", name.text)).hint("check its spelling"));
            Ok(None)
        };
        match &cell.syntax {
            Syntax::Member(owner, name) if let Some(fighter) = self.fighter(owner) => {
                self.rules.optional_columns.insert(name.text.to_lowercase());
                match self.column(fighter, name, ReadAs::Presence)? {
                    None if self.term(cell).is_ok() => Ok(Some(truth(true, span))),
                    None if self.scenario.rows().all(|row| row.column(&name.text).is_none()) => never(self, name),
                    column => Ok(column),
                }
            }
            Syntax::Member(row, name) if let Some(is_there) = self.table_cell(row, name, ReadAs::Presence)? => {
                Ok(Some(is_there))
            }
            Syntax::Member(record, name) => {
                let Some(has_record) = self.presence(record)? else { return Ok(None) };
                let record = self.term(record)?.among(&[Kind::Record], "a record")?;
                if !self.has_field(&record, &name.text)? {
                    return never(self, name);
                }
                Ok(Some(both([has_record, self.field(record, name, ReadAs::Presence)?], span)))
            }
            Syntax::Index(parts) => {
                let Some(has_list) = self.presence(&parts[0])? else { return Ok(None) };
                let length = Term::new(
                    Form::Count(Box::new(self.term(&parts[0])?.among(&[Kind::List], "a list")?)),
                    Kind::Number,
                    span,
                );
                let is_inside = Form::Compare(
                    vec![Comparison::AtMost; 2],
                    vec![Term::whole(1, span), self.whole(&parts[1])?, length],
                );
                Ok(Some(both([has_list, Term::new(is_inside, Kind::Truth, span)], span)))
            }
            Syntax::Name(name) if self.scopes.get(name).is_none() => self.name(name, ReadAs::Presence, span).map(Some),
            Syntax::Name(_) => Ok(Some(truth(true, span))),
            _ => Err(span
                .error("only a cell or a field can be missing")
                .hint("write `has(me.breath)` or `me.breath ?? 0`")),
        }
    }

    pub fn otherwise(&mut self, [cell, fallback]: &[Expression; 2], read_as: ReadAs, span: &Span) -> Result<Term> {
        let read_as =
            if matches!(fallback.syntax, Syntax::Text(_)) && read_as == ReadAs::Value { ReadAs::Text } else { read_as };
        let (is_there, fallback) = (self.presence(cell)?, self.term_as(fallback, read_as)?);
        let Some(is_there) = is_there else { return Ok(fallback) };
        let value = self.term_as(cell, read_as)?;
        let mut of_type = Type::of_either([value.of_type, fallback.of_type].into_iter());
        if value.of_type.or(fallback.of_type).records == MIXED_RECORDS {
            let union: IndexSet<usize> = self.set_of(&value)?.into_iter().chain(self.set_of(&fallback)?).collect();
            of_type =
                Type { records: self.set_number(union.into_iter().collect()), ..value.of_type.or(fallback.of_type) };
        }
        let blame = value.blame.clone().or(fallback.blame.clone());
        let arms = [(Some(is_there), value), (None, fallback)]
            .map(|(condition, value)| (condition, Body { value: Some(Box::new(value)), ..Body::default() }));
        Ok(Term { blame, ..Term::new(Form::If(arms.into()), of_type, span) })
    }

    pub fn item_loop(&mut self, name: &Name, list: Term, clauses: &Clauses, body: &[Statement]) -> Result<Act> {
        let most = clauses.most.as_ref().map(|most| self.with_breaks(false, |this| this.whole(most))).transpose()?;
        let keys = self.until_random(&clauses.keys)?;
        let declare = |this: &mut Self| this.declare(name, list.of_type.item().stored(), list.blame.clone());
        let pass = Box::new(self.pass(declare, clauses.condition.as_ref(), keys, body)?);
        Ok(Act::ForItems { list: Box::new(list), pass, most, is_random: keys.len() < clauses.keys.len() })
    }
}
