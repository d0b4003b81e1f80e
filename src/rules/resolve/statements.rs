//! Blocks, `let`, assignment and loops.

use super::doubts::Effect;
use super::resolver::Resolver;
use super::tree::{Act, Body, Form, Local, LocalId, Place, Term};
use super::types::{Kind, Type};
use crate::diagnostic::{Result, Span};
use crate::program::Arithmetic;
use crate::rules::nesting::Nesting;
use crate::rules::syntax::{Expression, Name, Script, Statement, Syntax};

impl Resolver<'_> {
    /// A script that is one expression.
    pub fn formula(&mut self, script: &Script) -> Result<Term> {
        Ok(*self.block(&script.body, Some(&script.span))?.value.expect("a block that answers"))
    }

    /// With `answers`, the place to blame, the last line must be an expression, and is the value.
    pub fn block(&mut self, statements: &[Statement], answers: Option<&Span>) -> Result<Body> {
        let mark = self.scopes.open();
        let body = match (answers, statements.split_last()) {
            (None, _) => self.acts(statements)?,
            (Some(_), Some((Statement::Bare(last), before))) => {
                Body { acts: self.acts(before)?.acts, value: Some(Box::new(self.term(last)?)) }
            }
            (Some(span), _) => return Err(Kind::Nothing.mismatch("an answer on the last line", span)),
        };
        self.scopes.close(mark);
        Ok(body)
    }

    /// Leaves what they declare in sight.
    pub fn acts(&mut self, statements: &[Statement]) -> Result<Body> {
        Ok(Body { acts: statements.iter().map(|statement| self.act(statement)).collect::<Result<_>>()?, value: None })
    }

    fn act(&mut self, statement: &Statement) -> Result<Act> {
        match statement {
            Statement::Let { name, value } => {
                let value = self.term(value)?;
                if value.of_type.may_be(Kind::Nothing) {
                    return Err(Kind::Nothing.mismatch("a value", &value.span));
                }
                Ok(Act::Let(self.declare(name, value.of_type), value))
            }
            Statement::Assign { target, operator, value, span } => self.assign(target, *operator, value, span),
            Statement::Repeat { count, body } => self.nested(&count.span, |this| {
                Ok(Act::Repeat { count: this.number(count)?, body: this.block(body, None)? })
            }),
            Statement::Stop(span) if !self.view.stops => {
                Err(span.error("`stop` belongs in a rule's `do`").hint("use `if` and `else` here"))
            }
            Statement::Stop(_) => {
                self.effects.push(Effect::Stops);
                Ok(Act::Stop)
            }
            Statement::Bare(expression) => self.bare(expression).map(Act::Do),
        }
    }

    fn bare(&mut self, expression: &Expression) -> Result<Term> {
        let span = &expression.span;
        if let Syntax::If(arms) = &expression.syntax {
            return self.nested(span, |this| this.conditional(arms, false, span));
        }
        let term = self.term(expression)?;
        if term.of_type.outside(&[Kind::Nothing, Kind::Hand]).is_some() || matches!(term.form, Form::Place(_)) {
            return Err(span
                .error("this value is worked out and never used")
                .hint("assign it, as in `foe.hp -= d6`; `=` assigns and `==` compares"));
        }
        Ok(term)
    }

    pub fn declare(&mut self, name: &Name, of_type: Type) -> LocalId {
        let local = LocalId(self.rules.locals.len());
        self.rules.locals.push(Local { name: name.text.clone(), of_type, is_reassigned: false });
        self.scopes.declare(&name.text, local);
        local
    }

    fn assign(
        &mut self,
        target: &Expression,
        operator: Option<Arithmetic>,
        value: &Expression,
        span: &Span,
    ) -> Result<Act> {
        let (current, _) = self.watched(|this| this.term(target))?;
        let place = self.place(&current, target)?;
        let (current, value) = (current.numeric()?.of_type, self.number(value)?);
        let stays_truth = operator.is_none() && value.of_type.outside(&[Kind::Truth]).is_none();
        // Adding to a true-or-false local makes it a number. Anything else would make a number a condition.
        let becomes_number = matches!(place, Place::Local(_)) && operator.is_some();
        if current.may_be(Kind::Truth) && !stays_truth && !becomes_number {
            return Err(span
                .error(format!("`{}` holds true or false, not a number", target.span.text()))
                .hint("assign a comparison to it, or start it as a number"));
        }
        match place {
            Place::Local(local) => {
                let local = &mut self.rules.locals[local.0];
                local.is_reassigned = true;
                local.of_type = if stays_truth { current.stored() } else { Kind::Number.into() };
            }
            Place::State(state) => {
                self.rules.states[state.0].is_assigned = true;
                self.effects.push(Effect::Changes(state, operator));
            }
        }
        Ok(Act::Assign { place, operator, value, span: span.clone() })
    }

    fn place(&self, current: &Term, target: &Expression) -> Result<Place> {
        let what = match (&current.form, &target.syntax) {
            (Form::Place(place @ Place::Local(_)), _) => return Ok(*place),
            (Form::Place(place), _) => return self.allow_change(&target.span).map(|()| *place),
            (Form::Round, _) => "the round's number",
            (_, Syntax::Name(_)) => "a param",
            _ => "read-only",
        };
        Err(target
            .span
            .error(format!("`{}` is {what}, and cannot be changed", target.span.text()))
            .hint("copy it with `let`, or into [fighter], and change the copy"))
    }

    pub fn allow_change(&self, span: &Span) -> Result<()> {
        if self.view.changes_state {
            Ok(())
        } else {
            Err(span.error("a formula cannot change state").hint("do this in a rule's `do`"))
        }
    }
}
