//! Operators, `if` and dice.

use super::formulas::list;
use super::lints::Effect;
use super::resolver::{ReadAs, Resolver};
use super::tree::{Body, Form, Term};
use super::types::{CONDITION, Kind, Type};
use crate::diagnostic::{Result, Span};
use crate::dice::Pool;
use crate::program::{Arithmetic, ErrorCause};
use crate::rules::nesting::Nesting;
use crate::rules::syntax::{Expression, Statement, Syntax, translated};

impl Resolver<'_> {
    pub fn number(&mut self, expression: &Expression) -> Result<Term> {
        self.term(expression)?.numeric()
    }

    pub fn condition(&mut self, expression: &Expression) -> Result<Term> {
        self.term(expression)?.among(&[Kind::Truth], CONDITION)
    }

    pub fn whole(&mut self, expression: &Expression) -> Result<Term> {
        self.term(expression)?.whole_only()
    }

    /// Any value at all.
    pub fn something(&mut self, expression: &Expression) -> Result<Term> {
        let term = self.term(expression)?;
        let none = [Kind::Nothing, Kind::Fighter].into_iter().find(|&kind| term.of_type.may_be(kind));
        none.map_or(Ok(()), |kind| Err(kind.mismatch("a value", &term.span))).map(|()| term)
    }

    pub fn term(&mut self, expression: &Expression) -> Result<Term> {
        self.term_as(expression, ReadAs::Value)
    }

    /// `read_as` bears on a param or a cell that the expression names directly.
    pub fn term_as(&mut self, expression: &Expression, read_as: ReadAs) -> Result<Term> {
        let span = &expression.span;
        self.nested(span, |this| match &expression.syntax {
            syntax if let Some(stored) = this.stored_fighter_in(expression) => {
                this.with_stored(stored, matches!(syntax, Syntax::In(..)), span, |this| {
                    Ok(Body { value: Some(Box::new(this.term_as(expression, read_as)?)), ..Body::default() })
                })
            }
            Syntax::Number(number) => Ok(Term::whole(*number, span)),
            Syntax::Fraction(fraction) => Ok(Term::new(Form::Fraction(*fraction), Kind::Fraction, span)),
            Syntax::Truth(truth) => Ok(Term::new(Form::Number((*truth).into()), Kind::Truth, span)),
            Syntax::Text(text) => {
                this.rules.words.quoted.push((text.clone(), span.clone(), read_as != ReadAs::Value));
                Ok(this.word(text, span))
            }
            Syntax::Name(name) => this.name(name, read_as, span),
            Syntax::Member(subject, member) => {
                Ok(Term { span: span.clone(), ..this.member(subject, member, read_as)? })
            }
            Syntax::Index(parts) => this.index(parts, read_as, span),
            Syntax::Call(name, arguments) => this.call(name, arguments, span),
            Syntax::List(items) => this.list(items, read_as, span),
            Syntax::Mixed(members, pool) => this.mixed(members, pool, span),
            Syntax::Negate(operand) => this.chain(Term::whole(0, span), [(Arithmetic::Subtract, &**operand)], span),
            Syntax::Not(operand) => Ok(Term::new(Form::Not(Box::new(this.condition(operand)?)), Kind::Truth, span)),
            Syntax::Arithmetic(first, others) => {
                let first = this.number(first)?;
                let operands = others.iter().map(|(operator, operand)| (*operator, operand));
                this.chain(first, operands, span).inspect(|term| this.lint_zero_factor(term))
            }
            Syntax::Compare(comparison, parts) => {
                this.testing(|this| this.compare(vec![*comparison], &parts.each_ref(), span))
            }
            Syntax::Chain(first, links) => {
                let parts: Vec<&Expression> =
                    [&**first].into_iter().chain(links.iter().map(|(_, part)| part)).collect();
                this.testing(|this| {
                    this.compare(links.iter().map(|(comparison, _)| *comparison).collect(), &parts, span)
                })
            }
            Syntax::In(subject, collection) => this.testing(|this| this.within(subject, collection, span)),
            Syntax::Otherwise(parts) => this.otherwise(parts, read_as, span),
            Syntax::And(operands) => this.logic(operands, false, span),
            Syntax::Or(operands) => this.logic(operands, true, span),
            Syntax::Dice(pool) => Ok(Term::new(Form::Dice(Box::new(this.pool(pool, span)?)), Kind::Roll, span)),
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
        let others: Vec<(Arithmetic, Term)> = others.collect::<Result<_>>()?;
        let is_whole = others.last().is_some_and(|(operator, _)| *operator == Arithmetic::DivideUp);
        let kind = if is_whole {
            Kind::Number
        } else {
            kind_of_sum(others.iter().map(|(_, operand)| operand).chain([&first]))
        };
        Ok(Term::new(Form::Arithmetic(Box::new(first), others), kind, span))
    }

    fn logic(&mut self, operands: &[Expression], ends_on: bool, span: &Span) -> Result<Term> {
        let operands = operands.iter().map(|operand| self.condition(operand)).collect::<Result<_>>()?;
        Ok(Term::new(Form::Logic { ends_on, operands }, Kind::Truth, span))
    }

    fn list(&mut self, items: &[Expression], read_as: ReadAs, span: &Span) -> Result<Term> {
        let read_as = if read_as == ReadAs::Value { read_as } else { ReadAs::Text };
        let item = |this: &mut Self, item: &Expression| {
            let item = this
                .term_as(item, read_as)?
                .among(&[Kind::NUMERIC, &[Kind::Text, Kind::Record]].concat(), "a number or text")?;
            // In a list that a script writes out, true and false are 1 and 0.
            Ok(if item.of_type.is(Kind::Truth) { Term { of_type: Kind::Number.into(), ..item } } else { item })
        };
        let (items, effects) =
            self.noting(|this| items.iter().map(|written| item(this, written)).collect::<Result<_>>());
        Ok(list(items?, &effects, span))
    }

    fn index(&mut self, [subject, index]: &[Expression; 2], read_as: ReadAs, span: &Span) -> Result<Term> {
        let read_as = if read_as == ReadAs::Value { read_as } else { ReadAs::Words };
        let subject = self.term_as(subject, read_as)?.among(&[Kind::List, Kind::Roll], "a list or a roll");
        let subject = subject.map_err(|error| translated(error, span.text()))?;
        let (of_type, blame) = (subject.of_type.item(), subject.blame.clone());
        Ok(Term { blame, ..Term::new(Form::Index(Box::new([subject, self.whole(index)?])), of_type, span) })
    }

    pub fn pool(&mut self, pool: &Pool<Expression>, span: &Span) -> Result<Pool<Term>> {
        if let Some(Err(bad)) = pool.try_map(|number| number.literal().ok_or(())).ok().map(|pool| pool.check()) {
            return Err(ErrorCause::Dice(bad).error(span));
        }
        self.effects.push(Effect::Rolls);
        self.testing(|this| pool.try_map(|number| this.whole(number)))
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
        let blame = resolved.iter().find_map(|(_, body)| body.value.as_ref()?.blame.clone());
        Ok(Term { blame, ..Term::new(Form::If(resolved), of_type, span) })
    }
}

/// One fraction among the operands makes the result a fraction.
pub fn kind_of_sum<'t>(mut operands: impl Iterator<Item = &'t Term>) -> Kind {
    if operands.any(Term::is_fraction) { Kind::Fraction } else { Kind::Number }
}

impl Body {
    pub(super) fn of_type(&self) -> Type {
        self.value.as_ref().map_or(Kind::Nothing.into(), |value| value.of_type)
    }
}
