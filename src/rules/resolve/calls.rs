//! The built-in functions.

use super::expressions::kind_of_sum;
use super::lints::Effect;
use super::resolver::{Resolver, Stage};
use super::tree::{Form, Rounding, Term};
use super::types::Kind;
use crate::diagnostic::{Error, Result, Span, suggest};
use crate::program::Arithmetic;
use crate::rules::syntax::vocabulary::FUNCTIONS;
use crate::rules::syntax::{Expression, Name, Syntax};

impl Resolver<'_> {
    pub fn call(&mut self, name: &Name, arguments: &[Expression], span: &Span) -> Result<Term> {
        if let Some(index) = self.move_named(&name.text) {
            return self.call_move(index, arguments, span);
        }
        let (form, kind) = match (name.text.as_str(), arguments) {
            // So that no function can be missing from the vocabulary.
            (called, _) if FUNCTIONS.iter().all(|(known, ..)| *known != called) => {
                return Err(self.bad_call(name, span));
            }
            ("min", [first, others @ ..]) => return self.extreme(Arithmetic::Min, name, first, others, span),
            ("max", [first, others @ ..]) => return self.extreme(Arithmetic::Max, name, first, others, span),
            ("abs", [x]) => {
                let x = self.number(x)?;
                let kind = kind_of_sum([&x].into_iter());
                (Form::Arithmetic(Box::new(x), vec![(Arithmetic::Distance, Term::whole(0, span))]), kind)
            }
            ("floor", [x]) => (self.rounded(Rounding::Down, name, x, span)?, Kind::Number),
            ("ceil", [x]) => (self.rounded(Rounding::Up, name, x, span)?, Kind::Number),
            ("round", [x]) => (self.rounded(Rounding::Nearest, name, x, span)?, Kind::Number),
            ("chance", [odds]) => (self.chance(odds)?, Kind::Truth),
            ("div_up", [x, y]) => {
                let x = self.number(x)?;
                return self.chain(x, [(Arithmetic::DivideUp, y)], span);
            }
            ("clamp", [x, low, high]) => {
                let parts = [self.number(x)?, self.number(low)?, self.number(high)?];
                let kind = kind_of_sum(parts.iter());
                (Form::Clamp(Box::new(parts)), kind)
            }
            ("total", [x]) => {
                let x = self.number(x)?;
                let kind = kind_of_sum([&x].into_iter());
                (Form::Arithmetic(Box::new(x), Vec::new()), kind)
            }
            ("has", [cell]) => return self.has(cell),
            ("average", [x]) => {
                let (x, effects) = self.watched(|this| this.number(x))?;
                self.effects.extend(effects.into_iter().filter(|effect| *effect != Effect::Rolls));
                (Form::Average(Box::new(x)), Kind::Fraction)
            }
            ("once", [x]) => return self.once(x, span),
            ("count", [subject]) => (self.count(subject)?, Kind::Number),
            ("matches", [roll]) => {
                (Form::Matches(Box::new(self.term(roll)?.among(&[Kind::Roll], "a roll")?)), Kind::Number)
            }
            (called @ ("draw" | "roll"), [bag, wanted]) => {
                self.effects.extend([Effect::Rolls, Effect::Draws]);
                (
                    Form::Draw { parts: Box::new([self.bag(bag)?, self.whole(wanted)?]), returns: called == "roll" },
                    Kind::Hand,
                )
            }
            ("summon", [fighter]) => (self.summon(fighter, span)?, Kind::Nothing),
            ("refill", [bag]) => {
                self.allow_change(&bag.span)?;
                self.effects.push(Effect::Draws);
                (Form::Refill(Box::new(self.bag(bag)?)), Kind::Nothing)
            }
            _ => return self.board_call(name, arguments, span)?.ok_or_else(|| self.bad_call(name, span)),
        };
        Ok(Term::new(form, kind, span))
    }

    fn extreme(
        &mut self,
        operator: Arithmetic,
        name: &Name,
        first: &Expression,
        others: &[Expression],
        span: &Span,
    ) -> Result<Term> {
        let first = self.number(first)?;
        if others.is_empty() && first.of_type.may_be(Kind::Roll) && !matches!(first.form, Form::If(_)) {
            return Err(span
                .error(format!("`{}` of one roll would be its total", name.text))
                .hint("the highest die is `roll[1]` and the lowest `roll[-1]`"));
        }
        self.chain(first, others.iter().map(|operand| (operator, operand)), span)
    }

    fn count(&mut self, subject: &Expression) -> Result<Form> {
        if let Some(group) = self.group(subject)? {
            return Ok(Form::CountGroup(group));
        }
        if let Syntax::In(roll, faces) = &subject.syntax {
            return Ok(Form::CountIn(
                Box::new(self.term(roll)?.among(&[Kind::Roll], "a roll")?),
                Box::new(self.collection(faces)?),
            ));
        }
        let Syntax::Compare(comparison, parts) = &subject.syntax else {
            let counted = self
                .term(subject)?
                .among(&[Kind::Roll, Kind::List, Kind::Hand, Kind::Bag], "a roll, a hand or a bag")?;
            return Ok(Form::Count(Box::new(counted)));
        };
        let (left, right) = (self.number(&parts[0])?, self.number(&parts[1])?);
        let left = if right.of_type.may_be(Kind::Roll) { left } else { left.among(&[Kind::Roll], "a roll")? };
        let (left, right) = (left.whole_only()?, right.whole_only()?);
        Ok(Form::CountPassing(*comparison, Box::new([left, right])))
    }

    /// It only says that the dice are meant to be rolled as the duel starts.
    fn once(&mut self, rolled: &Expression, span: &Span) -> Result<Term> {
        if !matches!(self.view.stage, Stage::Fighter(_) | Stage::Field) {
            return Err(span
                .error("`once` belongs in [fighter] or [field]")
                .hint("`let` holds on to a roll within a rule"));
        }
        self.effects.push(Effect::RollsOnce);
        self.number(rolled)
    }

    fn chance(&mut self, odds: &Expression) -> Result<Form> {
        let odds = self.testing(|this| this.number(odds))?;
        if self.is_quotient(&odds) && matches!(odds.form, Form::Arithmetic(..)) {
            return Err(odds
                .span
                .error("`/` between whole numbers rounds this chance down")
                .hint("write `chance(25%)` or `chance(1.0 / 4)`"));
        }
        self.effects.push(Effect::Rolls);
        Ok(Form::Chance(Box::new(odds)))
    }

    fn bag(&mut self, expression: &Expression) -> Result<Term> {
        let bag = self.term(expression)?.among(&[Kind::Bag], "a bag");
        bag.map_err(|error| error.hint("name one of the [bag.NAME] tables, as in `me.deck`"))
    }

    fn bad_call(&self, name: &Name, span: &Span) -> Error {
        let called = name.text.as_str();
        if let Some((_, usage, _)) = FUNCTIONS.iter().find(|(known, ..)| *known == called) {
            return span
                .error(format!("`{called}` has the wrong number of arguments"))
                .hint(format!("write `{called}({usage})`"));
        }
        let moves = self.scenario.moves.iter().map(|found| &*found.name.value);
        let hint = suggest(called, moves.chain(FUNCTIONS.iter().map(|(known, ..)| *known)));
        name.span.error(format!("unknown function or move `{called}`")).hint(hint)
    }
}
