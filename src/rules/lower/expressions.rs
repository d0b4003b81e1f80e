//! Terms, and the formulas that they lead to.

use std::slice;

use super::lowering::{Lowering, compared, folded, negated};
use super::value::Val;
use crate::diagnostic::{Result, Span};
use crate::dice::Reading;
use crate::program::{Arithmetic, Expr, ROUND};
use crate::rules::resolve::{Form, FormulaId, Term};

/// A long chain is stored every so many operators, which keeps expression trees shallow.
const CHAIN_LENGTH: usize = 8;

impl<'g> Lowering<'g> {
    pub fn number(&mut self, term: &'g Term) -> Result<Expr> {
        let value = self.value(term)?;
        self.as_number(value, &term.span)
    }

    pub fn as_number(&mut self, value: Val, span: &Span) -> Result<Expr> {
        match value {
            Val::Number(expr) => Ok(expr),
            Val::Roll { rolls, .. } => Ok(self.read(&rolls, Reading::Total)),
            other => Err(other.mismatch("a number", span)),
        }
    }

    pub fn value(&mut self, term: &'g Term) -> Result<Val> {
        let span = &term.span;
        match &term.form {
            // A name and its formula are one term, as the limits count them.
            Form::Formula(formula) => self.formula(*formula, span),
            Form::Column { side, cells } => self.formula(cells[self.pairing.row(*side)], span),
            form => self.deeper(span, |this| this.form(form, span)),
        }
    }

    fn form(&mut self, form: &'g Form, span: &Span) -> Result<Val> {
        let number = match form {
            Form::Formula(_) | Form::Column { .. } => unreachable!("a formula is written out"),
            Form::Number(number) => Expr::Number(*number),
            Form::Round => Expr::Slot(ROUND),
            Form::Place(place) => return Ok(self.read_place(*place)),
            Form::Bag { side, bag } => return Ok(Val::Bag { side: *side, bag: *bag }),
            Form::List(items) => {
                let items = items.iter().map(|item| self.number(item).map(|item| self.fixed(item)));
                return Ok(Val::List(items.collect::<Result<_>>()?));
            }
            Form::Index(parts) => self.index(parts, span)?,
            Form::Arithmetic(first, others) => self.chain(first, others, span)?,
            Form::Clamp(parts) => folded(Expr::Clamp(Box::new(self.numbers(parts)?), self.site(span))),
            Form::Compare(comparison, parts) => {
                let [left, right] = self.numbers(parts)?;
                compared(*comparison, left, right)
            }
            Form::Not(operand) => negated(self.number(operand)?),
            Form::Logic { ends_on, operands } => return self.logic(operands, *ends_on, span),
            Form::If(arms) => return self.conditional(arms, span),
            Form::Dice(pool) => return self.roll(pool, span),
            Form::Count(subject) => self.count(subject)?,
            Form::CountPassing(comparison, parts) => self.count_passing(*comparison, parts)?,
            Form::Matches(roll) => match self.value(roll)? {
                Val::Roll { rolls, .. } => self.read(&rolls, Reading::Matches),
                other => return Err(other.mismatch("a roll", &roll.span)),
            },
            Form::Draw(parts) => return self.draw(parts),
            Form::HandSum(hand, name) => self.hand_sum(hand, name)?,
            Form::Refill(bag) => return self.refill(bag),
        };
        Ok(Val::Number(number))
    }

    /// Written out afresh at each use, dice included.
    fn formula(&mut self, formula: FormulaId, used_at: &Span) -> Result<Val> {
        let term = &self.rules.formulas[formula.0];
        if let Form::Number(number) = term.form {
            self.terms += 1;
            return Ok(Val::Number(Expr::Number(number)));
        }
        if let Some(constant) = self.constants.get(&formula).cloned() {
            self.spend_terms(if let Val::List(items) = &constant { items.len() / 100 } else { 0 }, used_at)?;
            return Ok(constant);
        }
        let emitted = self.out.len();
        self.formulas += 1;
        let value = if matches!(term.form, Form::Formula(_) | Form::Column { .. }) {
            self.deeper(used_at, |this| this.value(term))
        } else {
            self.value(term)
        }?;
        self.formulas -= 1;
        if value.is_constant() && self.out.len() == emitted {
            self.constants.insert(formula, value.clone());
        }
        Ok(value)
    }

    fn numbers<const N: usize>(&mut self, terms: &'g [Term; N]) -> Result<[Expr; N]> {
        let mut numbers = [const { Expr::Number(0) }; N];
        for (at, term) in terms.iter().enumerate() {
            numbers[at] = self.after(&mut numbers[..at], |this| this.number(term))?;
        }
        Ok(numbers)
    }

    fn chain(&mut self, first: &'g Term, others: &'g [(Arithmetic, Term)], span: &Span) -> Result<Expr> {
        let mut so_far = self.number(first)?;
        for (at, (operator, operand)) in others.iter().enumerate() {
            if at % CHAIN_LENGTH == CHAIN_LENGTH - 1 {
                so_far = self.fixed(so_far);
            }
            let operand = self.after(slice::from_mut(&mut so_far), |this| this.number(operand))?;
            so_far = self.arithmetic(*operator, so_far, operand, span);
        }
        Ok(so_far)
    }

    fn index(&mut self, [subject, index]: &'g [Term; 2], span: &Span) -> Result<Expr> {
        let (value, index) = (self.value(subject)?, self.number(index)?);
        Ok(match value {
            Val::List(items) => {
                let item =
                    index.number().and_then(|index| items.get(usize::try_from(index).ok()?.checked_sub(1)?)).cloned();
                item.unwrap_or_else(|| Expr::Index(items, Box::new(index), self.site(span)))
            }
            Val::Roll { rolls, .. } => self.read(&rolls, Reading::Ranked(index)),
            other => return Err(other.mismatch("a list or a roll", &subject.span)),
        })
    }
}
