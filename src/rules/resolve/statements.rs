//! Blocks, `let` and loops.

use super::board::MOVEMENTS;
use super::lints::Effect;
use super::resolver::Resolver;
use super::tree::{Act, Body, Form, Local, LocalId, LocalSite, Place, Term, Within};
use super::types::{Kind, Type};
use crate::diagnostic::{Error, Result, Span};

use crate::rules::nesting::Nesting;
use crate::rules::syntax::{Clauses, Collection, Expression, Name, Script, Statement, Syntax};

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
                let acts = self.acts(before)?.acts;
                Body { acts, value: Some(Box::new(self.term(last)?)), can_break: false }
            }
            (Some(span), _) => return Err(Kind::Nothing.mismatch("an answer on the last line", span)),
        };
        self.scopes.close(mark);
        Ok(body)
    }

    /// Leaves what they declare in sight.
    pub fn acts(&mut self, statements: &[Statement]) -> Result<Body> {
        Ok(Body {
            acts: statements.iter().map(|statement| self.act(statement)).collect::<Result<_>>()?,
            ..Body::default()
        })
    }

    fn act(&mut self, statement: &Statement) -> Result<Act> {
        let (uses, outer) = (&self.observed.locals, self.observed.locals.loop_start);
        if matches!(statement, Statement::Repeat { .. } | Statement::While { .. } | Statement::For { .. }) {
            self.observed.locals.loop_start = outer.or(Some(uses.time));
        }
        let act = self.statement(statement)?;
        self.observed.locals.loop_start = outer;
        if let Act::Assign { place: Place::Local(local), span, .. } = &act {
            self.observed.locals.change(*local, span);
        }
        Ok(act)
    }

    fn statement(&mut self, statement: &Statement) -> Result<Act> {
        match statement {
            Statement::Let { name, value } => {
                let value = self.something(value)?;
                let local = self.declare(name, value.of_type, value.blame.clone());
                self.rules.locals[local.0].is_given = false;
                self.rules.locals[local.0].is_quotient = self.is_quotient(&value);
                Ok(Act::Let(local, value))
            }
            Statement::Assign { target, operator, value, span } => self.assign(target, *operator, value, span),
            Statement::Repeat { count, body } => self
                .nested(&count.span, |this| Ok(Act::Repeat { count: this.whole(count)?, body: this.loop_body(body)? })),
            Statement::While { condition, body } => self.nested(&condition.span, |this| {
                let condition = this.with_breaks(false, |this| this.condition(condition))?;
                Ok(Act::While { condition, body: this.loop_body(body)? })
            }),
            Statement::For { name, over, clauses, body } => {
                self.nested(&name.span, |this| this.for_loop(name, over, clauses, body))
            }
            Statement::Bare(Expression { syntax: Syntax::Name(name), span })
                if name == "break" && !self.is_own_name(name) =>
            {
                if !self.view.breaks {
                    return Err(span.error("`break` belongs in a loop").hint("`stop` skips the rest of the turn"));
                }
                self.effects.push(Effect::Breaks);
                Ok(Act::Break)
            }
            Statement::Walk { speed, keys, span } => self.nested(span, |this| this.walk_by(speed, keys, span)),
            Statement::Stop(span) if !self.view.stops => {
                Err(span.error("`stop` belongs in a rule's `do`").hint("use `if` and `else` here"))
            }
            Statement::Stop(_) => {
                self.effects.push(Effect::Stops);
                Ok(Act::Stop)
            }
            Statement::Say(Expression { syntax: Syntax::Text(text), .. }) => Ok(Act::Say(text.as_str().into())),
            Statement::Say(Expression { span, .. }) => {
                Err(span.error("`say` takes one text in quotes").hint("write `say \"The blade shatters\"`"))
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
        if matches!(&expression.syntax, Syntax::Call(name, _) if self.move_named(&name.text).is_some() || MOVEMENTS.contains(&&*name.text))
        {
            return Ok(term);
        }
        if term.of_type.outside(&[Kind::Nothing, Kind::Hand]).is_some() || matches!(term.form, Form::Place(_)) {
            return Err(span
                .error("this value is worked out and never used")
                .hint("assign it, as in `foe.hp -= d6`; `=` assigns and `==` compares"));
        }
        Ok(term)
    }

    pub fn is_own_name(&self, name: &str) -> bool {
        self.scopes.get(name).is_some() || self.scenario.params.contains_key(name)
    }

    pub fn with_breaks<T>(&mut self, breaks: bool, resolve: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.view.breaks, breaks);
        let resolved = resolve(self);
        self.view.breaks = outer;
        resolved
    }

    pub fn loop_body(&mut self, body: &[Statement]) -> Result<Body> {
        let (body, effects) = self.noting(|this| this.with_breaks(true, |this| this.block(body, None)));
        Ok(Body { can_break: effects.contains(&Effect::Breaks), ..body? })
    }

    fn for_loop(&mut self, name: &Name, over: &Collection, clauses: &Clauses, body: &[Statement]) -> Result<Act> {
        if clauses.is_choice {
            self.allow_choice(&name.span)?;
        }
        if let Collection::List(list) = over
            && let Some(group) = self.group(list)?
        {
            return self.group_loop(name, group, clauses, body);
        }
        if matches!(over, Collection::List(list) if self.is_squares(list)) {
            return self.square_loop(name, clauses, body);
        }
        if clauses.is_choice {
            return Err(name
                .span
                .error("`choose` picks among fighters or squares")
                .hint("write `choose x in foes`; for anything else, give the rule options"));
        }
        let over =
            match (self.collection(over)?, clauses.condition.iter().chain(&clauses.keys).chain(&clauses.most).next()) {
                (Within::List(list), Some(_)) => return self.item_loop(name, list, clauses, body),
                (Within::Range(_), Some(clause)) => {
                    let error =
                        clause.span.error("`where`, `by` and `take` belong to a loop over fighters, squares or a list");
                    return Err(error.hint("use `if` and `break` inside this one"));
                }
                (over, None) => Box::new(over),
            };
        let mark = self.scopes.open();
        let local = match &*over {
            Within::Range(_) => self.declare(name, Kind::Number.into(), None),
            Within::List(list) => self.declare(name, list.of_type.item().stored(), list.blame.clone()),
        };
        let body = self.loop_body(body)?;
        self.scopes.close(mark);
        Ok(Act::For { local, over, body })
    }

    pub fn declare(&mut self, name: &Name, of_type: Type, blame: Option<Error>) -> LocalId {
        let site = LocalSite {
            file: name.span.source.name.clone(),
            offset: name.span.range().start,
            name: name.text.clone(),
            arguments: self.arguments.clone(),
        };
        let of_type = if self.fractional.contains(&site) { Kind::Fraction.into() } else { of_type };
        let local = LocalId(self.rules.locals.len());
        self.rules.locals.push(Local {
            name: name.text.clone(),
            of_type,
            is_reassigned: false,
            is_quotient: false,
            is_given: true,
            fighter: None,
            blame,
            site,
        });
        self.scopes.declare(&name.text, local);
        local
    }
}
