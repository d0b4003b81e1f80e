//! Terms, and the formulas that they lead to.

use super::lowering::{Lowering, Purpose, negated};
use super::value::{Amount, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::{Comparison, Reading};
use crate::program::{Arithmetic, Expr, ROUND, Stmt};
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

    pub fn formula_of(&self, term: &Term) -> Option<FormulaId> {
        match &term.form {
            Form::Formula(formula) => Some(*formula),
            Form::Column { side, cells } => Some(cells[&self.pairing.row(*side)]),
            _ => None,
        }
    }

    pub fn value(&mut self, term: &'g Term) -> Result<Val> {
        // A name and its formula are one term, as the limits count them.
        match self.formula_of(term) {
            Some(formula) => self.formula(formula, &term.span),
            None => self.deeper(&term.span, |this| this.form(term)),
        }
    }

    fn form(&mut self, term: &'g Term) -> Result<Val> {
        let span = &term.span;
        let number = match &term.form {
            Form::Formula(_) | Form::Column { .. } => unreachable!("a formula is written out"),
            Form::Number(number) => Expr::Number(*number),
            Form::Fraction(fraction) => return Ok([fraction.top, fraction.bottom].map(Expr::Number).into()),
            Form::Refused(why) => {
                self.refuse(why.clone(), span);
                ONE
            }
            Form::Round => Expr::Slot(ROUND),
            Form::Place(place) => return Ok(self.read_place(*place)),
            Form::Bag { side, bag } => return Ok(Val::Bag { side: *side, bag: *bag }),
            Form::List { items, .. } => return self.list(items),
            Form::Index(_) => return self.picked(term, &[]),
            Form::RowOf { table, names, name } => self.row_of(*table, names, name)?,
            Form::Arithmetic(first, others) => return self.chain(first, others, span).map(Val::from),
            Form::Clamp(parts) => {
                let parts = self.amounts(&parts[..])?.try_into().expect("three amounts");
                return Ok(self.clamped(parts, span).into());
            }
            Form::Rounded(rounding, operand) => {
                let amount = self.amount(operand)?;
                self.rounded(*rounding, amount, span)
            }
            Form::Compare(comparisons, parts) => self.comparisons(comparisons, parts, span)?,
            Form::Among(parts) => self.among(parts, span)?,
            Form::Chance(odds) => self.chance(odds)?,
            Form::Call(called, arguments) => return self.call(*called, arguments),
            Form::Not(operand) => negated(self.number(operand)?),
            Form::Logic { ends_on, operands } => return self.logic(operands, *ends_on, span),
            Form::If(arms) => return self.conditional(arms, &[], span),
            Form::Dice(pool) => return self.roll(pool, &[], span),
            Form::Mixed(members, pool) => return self.roll(pool, members, span),
            Form::CountIn(roll, faces) => self.count_in(roll, faces, span)?,
            Form::Count(subject) => self.count(subject)?,
            Form::CountPassing(comparison, parts) => self.count_passing(*comparison, parts)?,
            Form::Matches(roll) => match self.value(roll)? {
                Val::Roll { rolls, .. } => self.read(&rolls, Reading::Matches),
                other => return Err(other.mismatch("a roll", &roll.span)),
            },
            Form::Draw { parts, returns } => return self.draw(parts, *returns),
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
            self.spend_terms(if let Val::List { tops, .. } = &constant { tops.len() / 100 } else { 0 }, used_at)?;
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

    fn chain(&mut self, first: &'g Term, others: &'g [(Arithmetic, Term)], span: &Span) -> Result<Amount> {
        let (mut so_far, mut is_exact) = (self.amount(first)?, first.is_fraction());
        for (at, (operator, operand)) in others.iter().enumerate() {
            if at % CHAIN_LENGTH == CHAIN_LENGTH - 1 {
                so_far = self.fixed_amount(so_far);
            }
            is_exact |= operand.is_fraction();
            let operand = self.after(&mut so_far, |this| this.amount(operand))?;
            so_far = self.operate(*operator, [so_far, operand], is_exact, span);
        }
        Ok(so_far)
    }

    fn comparisons(&mut self, comparisons: &[Comparison], parts: &'g [Term], span: &Span) -> Result<Expr> {
        let mut amounts = self.amounts(parts)?;
        for middle in amounts[1..parts.len() - 1].iter_mut() {
            *middle = self.fixed_amount(middle.clone());
        }
        let pairs = comparisons.iter().zip(amounts.array_windows::<2>());
        let tests: Vec<Expr> = pairs.map(|(comparison, pair)| self.compare(*comparison, pair.clone(), span)).collect();
        if self.purpose == Purpose::Replay && tests.iter().any(|test| test.number().is_none()) {
            self.out.push(Stmt::Comparing(tests.clone()));
        }
        Ok(first_of(tests, false))
    }

    fn among(&mut self, [subject, list]: &'g [Term; 2], span: &Span) -> Result<Expr> {
        let subject = self.amount(subject)?;
        let subject = self.fixed_amount(subject);
        let tests = self
            .items(list)?
            .into_iter()
            .map(|item| self.compare(Comparison::Equal, [subject.clone(), item], span))
            .collect();
        Ok(first_of(tests, true))
    }
}

/// `ends_on` if any of the tests is that, and otherwise its opposite: `or` for true, and `and` for false.
fn first_of(mut tests: Vec<Expr>, ends_on: bool) -> Expr {
    let ending = Expr::Number(ends_on.into());
    if tests.contains(&ending) {
        return ending;
    }
    tests.retain(|test| test.number().is_none());
    let Some(last) = tests.pop() else { return Expr::Number((!ends_on).into()) };
    if tests.is_empty() {
        return last;
    }
    let early = tests.into_iter().map(|test| [if ends_on { test } else { negated(test) }, ending.clone()]);
    Expr::Choose(early.chain([[ONE, last]]).collect())
}
