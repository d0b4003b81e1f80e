//! Calling a move.

use std::rc::Rc;

use super::resolver::{MoveInstance, Origin, Resolver, View};
use super::tree::{Form, MoveId, ResolvedMove, Term};
use super::types::{Kind, Type};
use crate::diagnostic::{Error, Result, Span};
use crate::rules::syntax::{Expression, Name, Statement, Syntax};

impl Resolver<'_> {
    pub fn move_named(&self, name: &str) -> Option<usize> {
        self.scenario.moves.iter().position(|found| *found.name.value == *name)
    }

    pub fn call_move(&mut self, index: usize, arguments: &[Expression], span: &Span) -> Result<Term> {
        let called = &self.scenario.moves[index];
        let name = &called.name.value;
        let usage = || {
            let takes: String = called.takes.iter().map(|argument| format!(", {}", argument.value)).collect();
            format!("write `{name}({}{takes})`", if self.view.me.is_some() { "me, foe" } else { "a, b" })
        };
        if arguments.len() != 2 + called.takes.len() {
            let message = format!(
                "`{name}` takes {} arguments, the first two being its own `me` and `foe`",
                2 + called.takes.len()
            );
            return Err(span.error(message).hint(usage()));
        }
        let fighter = |argument: &Expression| {
            self.fighter(argument).ok_or_else(|| {
                argument.span.error(format!("the first two arguments of `{name}` are fighters")).hint(usage())
            })
        };
        let (view, cast) = self.recast([fighter(&arguments[0])?, fighter(&arguments[1])?]);
        let view = View { breaks: false, ..view };
        let arguments: Vec<Term> =
            arguments[2..].iter().map(|argument| self.something(argument)).collect::<Result<_>>()?;
        self.observed.called.insert(index);
        let (id, effects) = self.watched(|this| this.instance(index, view, &arguments, span))?;
        let ResolvedMove { body, of_type, .. } = &self.rules.moves[id.0];
        if called.off {
            return nothing_in_place_of(*of_type, span).ok_or_else(|| is_needed(name, span));
        }
        self.effects.extend(effects);
        Ok(Term::new(Form::Call(id, cast, arguments), *of_type, span).blaming(body.value.as_deref()))
    }

    fn instance(&mut self, index: usize, view: View, arguments: &[Term], span: &Span) -> Result<MoveId> {
        let types: Vec<Type> = arguments.iter().map(|argument| argument.of_type).collect();
        let (key, so_far) = ((index, view, types.clone()), self.reactions);
        if !self.moves.contains_key(&key) {
            let called = &self.scenario.moves[index];
            // Whoever is `me`, a move that reaches itself again could do so for ever, unless a reaction lies between.
            self.enter(
                &Origin::Move(index),
                View { running: view.running, ..View::of_nobody(view.stage) },
                &called.name.value,
                span,
            )?;
            let (script, outer) = (Rc::clone(&self.move_scripts[index]), std::mem::replace(&mut self.arguments, types));
            let resolved = self.apart(view, |this| {
                let names =
                    called.takes.iter().map(|name| Name { text: name.value.to_string(), span: name.span.clone() });
                let takes = names
                    .zip(arguments)
                    .map(|(name, argument)| this.declare(&name, argument.of_type, argument.blame.clone()))
                    .collect();
                let answers = this.gives_value(&script.body, 0).then_some(&script.span);
                this.with_reactions(index, takes, |this| match called.choices.options[..] {
                    [] => this.block(&script.body, answers),
                    _ => {
                        this.allow_choice(span)?;
                        let (mark, body) =
                            (this.scopes.open(), this.with_options(&script.body, this.scenario.rules.len() + index)?);
                        this.scopes.close(mark);
                        Ok(body)
                    }
                })
            });
            self.arguments = outer;
            self.pending.pop();
            let is_outermost = self.pending.is_empty();
            let (resolved, effects) = resolved
                .map_err(|error| if is_outermost { error.note(format!("in the call at {span:?}")) } else { error })?;
            self.rules.moves.push(resolved);
            let id = MoveId(self.rules.moves.len() - 1);
            self.moves.insert(key.clone(), MoveInstance { id, effects, reactions: self.reactions - so_far });
        }
        let instance = &self.moves[&key];
        self.reactions = so_far + instance.reactions;
        self.effects.extend(&instance.effects);
        Ok(instance.id)
    }

    /// Whether the last statement is an expression with a value.
    fn gives_value(&self, statements: &[Statement], depth: usize) -> bool {
        let Some(Statement::Bare(last)) = statements.last() else { return false };
        match &last.syntax {
            Syntax::If(arms) => {
                arms.last().is_some_and(|(condition, _)| condition.is_none())
                    && arms.iter().all(|(_, arm)| self.gives_value(arm, depth))
            }
            Syntax::Call(name, _) => match self.move_named(&name.text) {
                Some(index) => {
                    depth < FOLLOWED_CALLS
                        && self.scenario.moves[index].choices.options.is_empty()
                        && self.gives_value(&self.move_scripts[index].body, depth + 1)
                }
                None => !["refill", "summon"].contains(&name.text.as_str()),
            },
            _ => true,
        }
    }
}

/// Moves that end by calling each other are followed this far, to see whether the last has a value.
const FOLLOWED_CALLS: usize = 12;

/// What a move that is off gives: nothing, false or 0.
fn nothing_in_place_of(of_type: Type, span: &Span) -> Option<Term> {
    if of_type.is(Kind::Nothing) {
        return Some(Term::new(Form::If(Vec::new()), of_type, span));
    }
    of_type.outside(Kind::NUMERIC).is_none().then(|| Term::new(Form::Number(0), of_type.stored(), span))
}

fn is_needed(name: &str, span: &Span) -> Error {
    span.error(format!("the move `{name}` is off, and its value is needed here"))
        .hint("turn off the rules that call it too")
}
