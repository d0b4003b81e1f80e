//! State that holds a fighter.
//!
//! The fighter may be on either side, and the sides differ in their columns. So whatever is said of it is resolved once for
//! each side, with a local that is named by the very words, such as `me.held_by`.

use super::resolver::Resolver;
use super::state::holds_fighter;
use super::tree::{Act, Body, Form, LocalId, Term, WithStored};
use super::types::{Kind, Type};
use crate::diagnostic::{Result, Span};
use crate::program::NOBODY;
use crate::rules::syntax::{Expression, Name, Syntax};

impl Resolver<'_> {
    fn is_stored_fighter(&self, expression: &Expression) -> bool {
        let Syntax::Member(owner, member) = &expression.syntax else { return false };
        let is_of_field = matches!(&owner.syntax, Syntax::Name(name) if name == "field");
        let entries = if is_of_field { &self.scenario.field } else { &self.scenario.fighter };
        entries.iter().any(|entry| entry.name == member.text && holds_fighter(entry, self.scenario))
    }

    /// The first that the expression uses as a fighter, and that has no local yet.
    pub fn stored_fighter_in<'e>(&self, expression: &'e Expression) -> Option<&'e Expression> {
        let operands = match &expression.syntax {
            Syntax::Member(subject, _) | Syntax::In(subject, _) => std::slice::from_ref(&**subject),
            Syntax::Call(_, arguments) => arguments,
            Syntax::Index(parts) => return self.stored_fighter_in(&parts[0]),
            _ => return None,
        };
        operands.iter().find(|operand| self.is_stored_fighter(operand) && self.fighter(operand).is_none())
    }

    /// What is wrong for one side alone is an error only if the fighter is ever on that side.
    pub fn with_stored(
        &mut self,
        stored: &Expression,
        allows_nobody: bool,
        span: &Span,
        resolve: impl Fn(&mut Self) -> Result<Body>,
    ) -> Result<Term> {
        let (fighter, name) =
            (self.term(stored)?, Name { text: stored.span.text().to_owned(), span: stored.span.clone() });
        let cases: [(LocalId, Result<Body>); 2] = [0, 1].map(|side| {
            let (mark, view, local) = (self.scopes.open(), self.view, self.declare_fighter(&name, side));
            let body = resolve(self);
            self.scopes.close(mark);
            self.view = view;
            (local, body)
        });
        if let [(_, Err(error)), (_, Err(_))] = &cases {
            return Err(error.clone());
        }
        let bodies = || cases.iter().filter_map(|(_, body)| body.as_ref().ok());
        let (of_type, blame) = (
            Type::of_either(bodies().map(Body::of_type)),
            bodies().find_map(|body| body.value.as_ref()?.blame.clone()),
        );
        let refused = |why| match Term::new(Form::Refused(why), of_type, span) {
            refusal if of_type.is(Kind::Nothing) => Body { acts: vec![Act::Do(refusal)], ..Body::default() },
            refusal => Body { value: Some(Box::new(refusal)), ..Body::default() },
        };
        let cases = cases.map(|(local, body)| (local, body.unwrap_or_else(refused)));
        Ok(Term {
            blame,
            ..Term::new(Form::WithStored(Box::new(WithStored { fighter, cases, allows_nobody })), of_type, span)
        })
    }

    /// Its number among everyone, if the expression is a fighter or `nobody`.
    pub fn fighter_number(&mut self, expression: &Expression) -> Result<Option<Term>> {
        let form = match (&expression.syntax, self.bare_fighter(expression)) {
            (_, Some(named)) => Form::NumberOf(named.who),
            (Syntax::Name(name), _) if name == "nobody" && !self.is_own_name(name) => Form::Number(NOBODY),
            _ => return self.is_stored_fighter(expression).then(|| self.term(expression)).transpose(),
        };
        Ok(Some(Term::new(form, Kind::Fighter, &expression.span)))
    }
}
