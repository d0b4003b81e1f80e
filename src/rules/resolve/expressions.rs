//! Operators, `if` and dice.

use super::doubts::Effect;
use super::resolver::Resolver;
use super::tree::{Body, Form, Term};
use super::types::{CONDITION, Kind, Type};
use crate::diagnostic::{Result, Span};
use crate::dice::{Comparison, Pool};
use crate::program::{Arithmetic, Cause};
use crate::rules::nesting::Nesting;
use crate::rules::syntax::{Expression, Statement, Syntax, translated};

impl Resolver<'_> {
    pub fn number(&mut self, expression: &Expression) -> Result<Term> {
        self.term(expression)?.numeric()
    }

    pub fn condition(&mut self, expression: &Expression) -> Result<Term> {
        self.term(expression)?.among(&[Kind::Truth], CONDITION)
    }

    pub fn term(&mut self, expression: &Expression) -> Result<Term> {
        let span = &expression.span;
        self.nested(span, |this| match &expression.syntax {
            Syntax::Number(number) => Ok(Term::whole(*number, span)),
            Syntax::Truth(truth) => Ok(Term::new(Form::Number((*truth).into()), Kind::Truth, span)),
            Syntax::Name(name) => this.name(name, span),
            Syntax::Member(subject, member) => Ok(Term { span: span.clone(), ..this.member(subject, member)? }),
            Syntax::Index(parts) => this.index(parts, span),
            Syntax::Call(name, arguments) => this.call(name, arguments, span),
            Syntax::List(items) => {
                let items = items.iter().map(|item| this.number(item)).collect::<Result<_>>()?;
                Ok(Term::new(Form::List(items), Kind::List, span))
            }
            Syntax::Negate(operand) => this.chain(Term::whole(0, span), [(Arithmetic::Subtract, &**operand)], span),
            Syntax::Not(operand) => Ok(Term::new(Form::Not(Box::new(this.condition(operand)?)), Kind::Truth, span)),
            Syntax::Arithmetic(first, others) => {
                let first = this.number(first)?;
                this.chain(first, others.iter().map(|(operator, operand)| (*operator, operand)), span)
            }
            Syntax::Compare(comparison, parts) => this.testing(|this| this.compare(*comparison, parts, span)),
            Syntax::And(operands) => this.logic(operands, false, span),
            Syntax::Or(operands) => this.logic(operands, true, span),
            Syntax::Dice(pool) => this.dice(pool, span),
            Syntax::If(arms) => this.conditional(arms, true, span),
        })
    }

    pub fn chain<'e>(
        &mut self,
        first: Term,
        others: impl IntoIterator<Item = (Arithmetic, &'e Expression)>,
        span: &Span,
    ) -> Result<Term> {
        let others = others.into_iter().map(|(operator, operand)| Ok((operator, self.number(operand)?)));
        Ok(Term::new(Form::Arithmetic(Box::new(first), others.collect::<Result<_>>()?), Kind::Number, span))
    }

    /// Notes the state that `resolve` reads as tested, and not as an amount.
    fn testing<T>(&mut self, resolve: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let mark = self.effects.len();
        let resolved = resolve(self)?;
        for effect in &mut self.effects[mark..] {
            *effect = effect.state_read().map_or(*effect, Effect::Tests);
        }
        Ok(resolved)
    }

    fn compare(&mut self, comparison: Comparison, [left, right]: &[Expression; 2], span: &Span) -> Result<Term> {
        let parts = [self.number(left)?, self.number(right)?];
        Ok(Term::new(Form::Compare(comparison, Box::new(parts)), Kind::Truth, span))
    }

    fn logic(&mut self, operands: &[Expression], ends_on: bool, span: &Span) -> Result<Term> {
        let operands = operands.iter().map(|operand| self.condition(operand)).collect::<Result<_>>()?;
        Ok(Term::new(Form::Logic { ends_on, operands }, Kind::Truth, span))
    }

    fn index(&mut self, [subject, index]: &[Expression; 2], span: &Span) -> Result<Term> {
        let subject = self
            .term(subject)?
            .among(&[Kind::List, Kind::Roll], "a list or a roll")
            .map_err(|error| translated(error, span.text()))?;
        Ok(Term::new(Form::Index(Box::new([subject, self.number(index)?])), Kind::Number, span))
    }

    fn dice(&mut self, pool: &Pool<Expression>, span: &Span) -> Result<Term> {
        if let Some(Err(bad)) = pool.try_map(|number| number.literal().ok_or(())).ok().map(|pool| pool.check()) {
            return Err(Cause::Dice(bad).error(span));
        }
        self.effects.push(Effect::Rolls);
        let pool = self.testing(|this| pool.try_map(|number| this.number(number)))?;
        Ok(Term::new(Form::Dice(Box::new(pool)), Kind::Roll, span))
    }

    pub fn conditional(
        &mut self,
        arms: &[(Option<Expression>, Vec<Statement>)],
        wants_value: bool,
        span: &Span,
    ) -> Result<Term> {
        if wants_value && arms.last().is_some_and(|(condition, _)| condition.is_some()) {
            return Err(span.error("this `if` gives a value, and has no `else`").hint("add `else { 0 }`"));
        }
        let mut resolved: Vec<(Option<Term>, Body)> = Vec::new();
        for (condition, body) in arms {
            let condition = condition.as_ref().map(|condition| self.condition(condition)).transpose()?;
            resolved.push((condition, self.block(body, wants_value.then_some(span))?));
        }
        let of_type = Type::of_either(resolved.iter().map(|(_, body)| body.of_type()));
        Ok(Term::new(Form::If(resolved), of_type, span))
    }
}

impl Body {
    pub(super) fn of_type(&self) -> Type {
        self.value.as_ref().map_or(Kind::Nothing.into(), |value| value.of_type)
    }
}
