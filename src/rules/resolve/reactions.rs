//! The `before` and `after` rules around a move. They are resolved with the move, and see its arguments.

use super::lints::Effect;
use super::resolver::View;
use super::resolver::{Resolver, Stage};
use super::tree::{Body, LocalId, ResolvedMove, ResolvedRule};
use super::types::Kind;
use crate::diagnostic::{Result, grouped};
use crate::limits;
use crate::rules::syntax::Name;
use crate::scenario::Phase;

impl Resolver<'_> {
    /// The move's arguments have been declared.
    pub fn with_reactions(
        &mut self,
        index: usize,
        takes: Vec<LocalId>,
        body: impl FnOnce(&mut Self) -> Result<Body>,
    ) -> Result<ResolvedMove> {
        let (name, so_far) = (&self.scenario.moves[index].name, self.reactions);
        let (before, can_cancel) = self.reactions(Phase::Before(index))?;
        let body = body(self)?;
        let value = body.value.as_ref().filter(|value| !value.of_type.is(Kind::Nothing));
        let result = value.filter(|_| !self.firing(Phase::After(index)).is_empty()).map(|value| {
            self.declare(
                &Name { text: "result".to_owned(), span: name.span.clone() },
                value.of_type,
                value.blame.clone(),
            )
        });
        let (after, _) = self.reactions(Phase::After(index))?;
        result.inspect(|&result| self.observed.locals.read(result));
        let mut of_type = result.map_or(body.of_type(), |result| self.rules.locals[result.0].of_type);
        if let Some(value) = value.filter(|_| can_cancel) {
            if of_type.outside(Kind::NUMERIC).is_some() {
                let message =
                    format!("a `before` rule can cancel `{}`, and this value cannot be 0 or false", name.value);
                return Err(value
                    .span
                    .error(message)
                    .hint("end the move with a number, or take the `stop` out of that rule"));
            }
            of_type = of_type.stored();
        }
        if self.reactions - so_far > limits::REACTIONS {
            let most = grouped(limits::REACTIONS as u64);
            let message = format!(
                "one call of `{}` can lead to more `before` and `after` rules than the limit of {most}",
                name.value
            );
            return Err(name.span.error(message).hint(
                "these rules set each other off: merge them into one, or let them call a move that no rule reacts to",
            ));
        }
        Ok(ResolvedMove { index, takes, body, before, after, result, of_type })
    }

    /// A rule never fires while it is already running, or before there is a fight.
    fn firing(&self, phase: Phase) -> Vec<usize> {
        let mut rules = self.rules_on(phase);
        rules.retain(|rule| self.view.stage != Stage::Columns && !self.running[self.view.running].contains(rule));
        rules
    }

    /// Also says whether one of them can `stop`, which ends only these rules.
    fn reactions(&mut self, phase: Phase) -> Result<(Vec<ResolvedRule>, bool)> {
        let (view, mark, firing) = (self.view, self.scopes.open(), self.firing(phase));
        let reaction = |this: &mut Self, rule: usize| {
            let mut running = this.running[view.running].clone();
            running.insert(running.partition_point(|&other| other < rule), rule);
            this.reactions += 1;
            let running = this.running.insert_full(running).0;
            this.rule(rule, View { running, ..view })
        };
        let (rules, effects) = self.watched(|this| firing.into_iter().map(|rule| reaction(this, rule)).collect())?;
        self.view = view;
        self.scopes.close(mark);
        self.effects.extend(effects.iter().filter(|effect| **effect != Effect::Stops));
        Ok((rules, effects.contains(&Effect::Stops)))
    }
}
