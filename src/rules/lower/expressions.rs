//! Terms, and the formulas that they lead to.

use super::lowering::{Lowering, Purpose, all_of, any_of, compared, negated};
use super::value::{Amount, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::{Comparison, Reading};
use crate::program::{Arithmetic, Expr, ROUND, Stmt};
use crate::rules::resolve::{Form, FormulaId, Kind, Term};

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
        self.with_value(term, |_, value| Ok(value))
    }

    /// `then` is lowered once for each row that a column's owner may be of.
    pub fn with_value(&mut self, term: &'g Term, then: impl Fn(&mut Self, Val) -> Result<Val>) -> Result<Val> {
        self.through(term, |this, formula| this.formula(formula, &term.span), then)
    }

    pub fn form(&mut self, term: &'g Term) -> Result<Val> {
        let span = &term.span;
        let number = match &term.form {
            Form::Formula(..) | Form::Column { .. } | Form::Field { .. } => unreachable!("a formula is written out"),
            Form::Average(operand) => return self.average(operand).map(Val::from),
            Form::Number(number) => Expr::Number(*number),
            Form::Fraction(fraction) => return Ok([fraction.top, fraction.bottom].map(Expr::Number).into()),
            Form::Refused(why) => {
                self.refuse(why.clone(), span);
                if term.of_type.may_be(Kind::List) {
                    return self.list(&[]);
                }
                ONE
            }
            Form::Round => Expr::Slot(self.series.map_or(ROUND, |series| series.round)),
            Form::Fight => self.series.map_or(ONE, |series| Expr::Slot(series.fight)),
            Form::Ended(ending) => {
                let actual = self.ending()?;
                compared(Comparison::Equal, actual, Expr::Number(*ending as i64))
            }
            Form::Place(place) => return Ok(self.read_place(*place)),
            Form::Bag { owner, bag } => return Ok(Val::Bag { owner: self.fighter(*owner), bag: *bag }),
            Form::NumberOf(who) => self.fighter(*who).who.number(),
            Form::PlaceOf(who) => self.place_of(self.fighter(*who), span),
            Form::HasStatus(who, status) => self.has_status(self.fighter(*who), *status),
            Form::Summon(who) => return self.summon(self.fighter(*who)).map(|()| Val::Nothing),
            Form::Board(call) => return self.board_call(call, span),
            Form::WithStored(stored) => return self.with_stored(stored, span),
            Form::CountGroup(group) => self.count_group(group),
            Form::OfTeam { side, values } => Expr::Number(values[self.pairing.row(*side)]),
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
            Form::Among(parts) => return self.among(parts, span),
            Form::Chance(odds) => self.chance(odds)?,
            Form::Call(called, cast, arguments) => return self.call(*called, *cast, arguments),
            Form::Not(operand) => negated(self.number(operand)?),
            Form::Logic { ends_on, operands } => return self.logic(operands, *ends_on, span),
            Form::If(arms) => return self.conditional(arms, &[], span),
            Form::Dice(pool) => return self.roll(pool, &[], span),
            Form::Mixed(members, pool) => return self.roll(pool, members, span),
            Form::CountIn(roll, faces) => self.count_in(roll, faces, span)?,
            Form::Count(subject) => {
                return self.with_value(subject, |this, value| this.count(value, &subject.span).map(Val::Number));
            }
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
    pub fn formula(&mut self, formula: FormulaId, used_at: &Span) -> Result<Val> {
        let term = &self.rules.formulas[formula.0];
        if let Form::Number(number) = term.form {
            self.terms += 1;
            return Ok(Val::Number(Expr::Number(number)));
        }
        let key = (formula, self.cast.map(|fighter| fighter.among));
        if let Some(constant) = self.constants.get(&key).cloned() {
            self.spend_terms(if let Val::List { tops, .. } = &constant { tops.len() / 100 } else { 0 }, used_at)?;
            return Ok(constant);
        }
        let emitted = self.out.len();
        self.formulas += 1;
        let value = if matches!(term.form, Form::Formula(..) | Form::Column { .. } | Form::Field { .. }) {
            self.deeper(used_at, |this| this.value(term))
        } else {
            self.value(term)
        }?;
        self.formulas -= 1;
        if value.is_constant() && self.out.len() == emitted {
            self.constants.insert(key, value.clone());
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
        Ok(all_of(tests))
    }

    fn among(&mut self, [subject, list]: &'g [Term; 2], span: &Span) -> Result<Val> {
        let subject = self.amount(subject)?;
        let subject = self.fixed_amount(subject);
        self.with_value(list, |this, items| {
            let items = this.items(items, &list.span)?.into_iter();
            let tests = items.map(|item| this.compare(Comparison::Equal, [subject.clone(), item], span));
            Ok(Val::Number(any_of(tests)))
        })
    }
}
