//! Lists and tables. Where it can be, only the item that is picked is worked out.

use std::sync::Arc;

use super::lowering::{Lowering, compared};
use super::value::{Amount, ONE, Val};
use crate::diagnostic::{Error, Result, Span};
use crate::dice::{Comparison, Reading};
use crate::program::{Expr, Stmt};
use crate::rules::resolve::{Form, FormulaId, Kind, Term, missing_row};

/// An index, and where it was written.
pub type Pick<'g> = (Expr, &'g Span);

impl<'g> Lowering<'g> {
    pub fn list(&mut self, items: &'g [Term]) -> Result<Val> {
        let (mut tops, mut bottoms) = (Vec::new(), Vec::new());
        for item in items {
            let amount = self.amount(item)?;
            let [top, bottom] = self.fixed_amount(amount);
            tops.push(top);
            bottoms.push(bottom);
        }
        Ok(Val::List {
            tops: tops.into(),
            bottoms: bottoms.iter().any(|bottom| *bottom != ONE).then(|| bottoms.into()),
        })
    }

    pub fn items(&mut self, list: Val, span: &Span) -> Result<Vec<Amount>> {
        match list {
            Val::List { tops, bottoms } => {
                self.spend_terms(tops.len(), span)?;
                let bottom = |at: usize| bottoms.as_ref().map_or(ONE, |bottoms| bottoms[at].clone());
                Ok(tops.iter().enumerate().map(|(at, top)| [top.clone(), bottom(at)]).collect())
            }
            other => Err(other.mismatch("a list", span)),
        }
    }

    /// `term[…][…]`, the last of the picks being the first to apply.
    pub fn picked(&mut self, term: &'g Term, picks: &[Pick<'g>]) -> Result<Val> {
        let span = &term.span;
        match (&term.form, picks.split_last()) {
            (Form::Index(parts), _) if parts[0].of_type.may_be(Kind::List) && !parts[0].of_type.may_be(Kind::Roll) => {
                let index = self.number(&parts[1])?;
                let picks = [picks, &[(self.fixed(index), span)]].concat();
                self.deeper(span, |this| this.picked(&parts[0], &picks))
            }
            (Form::Index(parts), None) => {
                let (subject, index) = (self.value(&parts[0])?, self.number(&parts[1])?);
                self.item(subject, (index, span))
            }
            (_, None) => self.value(term),
            (Form::Formula(..) | Form::Column { .. } | Form::Field { .. }, _) => {
                self.through(term, |this, formula| this.picked_in(formula, picks, span), |_, item| Ok(item))
            }
            (Form::List { items, is_lazy: true }, Some((pick, rest))) if !is_plain(items) => {
                self.one_of(items, pick, rest)
            }
            (Form::If(arms), _) => self.conditional(arms, picks, span),
            (Form::Refused(why), _) => {
                self.refuse(why.clone(), span);
                Ok(Val::Number(ONE))
            }
            _ => self.value(term).and_then(|subject| self.item_in(subject, picks)),
        }
    }

    /// A list of plain numbers is kept whole, and any other is looked into.
    fn picked_in(&mut self, formula: FormulaId, picks: &[Pick<'g>], span: &Span) -> Result<Val> {
        let inner = &self.rules.formulas[formula.0];
        if self.constants.contains_key(&(formula, self.cast.map(|fighter| fighter.among)))
            || matches!(&inner.form, Form::List { items, .. } if is_plain(items))
        {
            return self.formula(formula, span).and_then(|subject| self.item_in(subject, picks));
        }
        self.formulas += 1;
        let value = self.deeper(span, |this| this.picked(inner, picks))?;
        self.formulas -= 1;
        Ok(value)
    }

    fn item_in(&mut self, subject: Val, picks: &[Pick<'g>]) -> Result<Val> {
        picks.iter().rev().try_fold(subject, |subject, pick| self.item(subject, pick.clone()))
    }

    fn one_of(&mut self, items: &'g [Term], (index, span): &Pick<'g>, rest: &[Pick<'g>]) -> Result<Val> {
        let index = self.checked_index(index.clone(), items.len(), span);
        self.by_place(&index, items.len(), span, |this, at| this.picked(&items[at], rest))
    }

    /// Looking the index up in a list of the places is what refuses one outside it.
    pub fn checked_index(&mut self, index: Expr, length: usize, span: &Span) -> Expr {
        if place(&index, length).is_some() {
            return index;
        }
        let checked = Expr::Index((1..=length as i64).map(Expr::Number).collect(), Box::new(index), self.site(span));
        self.fixed(checked)
    }

    /// Lowers something for each place, from 0, that a checked index may have.
    pub fn by_place(
        &mut self,
        index: &Expr,
        length: usize,
        span: &Span,
        lower: impl Fn(&mut Self, usize) -> Result<Val>,
    ) -> Result<Val> {
        if let Some(at) = place(index, length) {
            return lower(self, at);
        }
        let is_picked = |_: &mut Self, at: usize| {
            Ok(if at + 1 == length {
                ONE
            } else {
                compared(Comparison::Equal, index.clone(), Expr::Number(at as i64 + 1))
            })
        };
        self.choose(length, span, is_picked, lower)
    }

    fn item(&mut self, subject: Val, (index, span): Pick<'g>) -> Result<Val> {
        match subject {
            Val::List { tops, bottoms } => {
                let mut item = |items: Arc<[Expr]>| match place(&index, items.len()) {
                    Some(at) => items[at].clone(),
                    None => Expr::Index(items, Box::new(index.clone()), self.site(span)),
                };
                Ok([item(tops), bottoms.map_or(ONE, item)].into())
            }
            Val::Roll { rolls, .. } => Ok(Val::Number(self.read(&rolls, Reading::Ranked(index)))),
            other => Err(other.mismatch("a list or a roll", span)),
        }
    }

    /// The place of a table's row, from 1. A name that it lacks is an error, if a duel gets here.
    pub fn row_of(&mut self, table: usize, names: &[i64], name: &'g Term) -> Result<Expr> {
        let (table, written) = (&self.scenario.tables[table], self.number(name)?);
        if let Some(word) = written.number() {
            let Some(at) = names.iter().position(|&known| known == word) else {
                self.refuse(missing_row(table, &self.rules.words.text(word), &name.span), &name.span);
                return Ok(ONE);
            };
            return Ok(Expr::Number(at as i64 + 1));
        }
        self.spend_terms(names.len(), &name.span)?;
        let written = self.fixed(written);
        let arms = names
            .iter()
            .zip(1..)
            .map(|(&known, at)| [compared(Comparison::Equal, written.clone(), Expr::Number(known)), Expr::Number(at)]);
        let message = format!("this can name a row that the table `{}` does not have", table.name);
        let refusal = self
            .refusal(name.span.error(message).hint("add the row, or keep the value inside with `clamp`"), &name.span);
        Ok(Expr::Choose(arms.chain([[ONE, refusal]]).collect()))
    }

    pub fn refusal(&mut self, error: Error, span: &Span) -> Expr {
        let site = self.site(span);
        self.program.refusals.insert(site.0, error);
        Expr::Refusal(site)
    }

    pub fn refuse(&mut self, error: Error, span: &Span) {
        let (refusal, slot) = (self.refusal(error, span), self.slot());
        self.out.push(Stmt::Set(slot, refusal));
    }
}

fn is_plain(items: &[Term]) -> bool {
    items.iter().all(|item| matches!(item.form, Form::Number(_) | Form::Fraction(_)))
}

/// From 0, if the index is certain and inside the list.
fn place(index: &Expr, length: usize) -> Option<usize> {
    usize::try_from(index.number()?).ok()?.checked_sub(1).filter(|&at| at < length)
}
