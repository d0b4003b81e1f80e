//! Calls of moves, with the `before` and `after` rules around them.

use super::lowering::Lowering;
use super::value::{ONE, Val};
use crate::diagnostic::Result;
use crate::program::{Expr, ReplayMarker, Stmt};
use crate::rules::resolve::{Cast, Kind, MoveId, Place, ResolvedMove, ResolvedRule, Term};

impl<'g> Lowering<'g> {
    /// Written out at each call, as a formula is.
    pub fn call(&mut self, id: MoveId, cast: Cast, arguments: &'g [Term]) -> Result<Val> {
        let (called, cast) = (&self.rules.moves[id.0], self.cast_of(cast));
        self.replay_marker(ReplayMarker::Move(called.index), Some(cast[0]));
        // An argument may call the same move, so none is bound until all are worked out.
        let mut bindings = Vec::new();
        for (&local, argument) in called.takes.iter().zip(arguments) {
            let value = self.value(argument)?;
            bindings.push((local, self.binding(local, value, argument.of_type, &argument.span)?));
        }
        self.locals.extend(bindings);
        self.formulas += 1;
        let holder = self.choosing_in.map(|_| self.scenario.rules.len() + called.index);
        let value = self.choosing_as(holder, |this| this.as_cast(cast, |this| this.unless_cancelled(called)))?;
        self.formulas -= 1;
        // Dice that are its value stay last, where a pool or a count looks for them.
        let thrown = self.out.pop_if(|last| matches!((last, &value), (Stmt::Roll(_), Val::Roll { fresh: true, .. })));
        self.replay_marker(ReplayMarker::MoveEnds, None);
        self.out.extend(thrown);
        Ok(value)
    }

    fn unless_cancelled(&mut self, called: &'g ResolvedMove) -> Result<Val> {
        let mut before = self.reactions(&called.before)?;
        if !Stmt::can_stop(&before) {
            self.out.extend(before);
            return self.with_after_rules(called);
        }
        let goes_ahead = self.store(Expr::Number(0));
        before.push(Stmt::Set(goes_ahead, ONE));
        self.out.push(Stmt::Run(before));
        let cancelled = if called.of_type.is(Kind::Nothing) { Val::Nothing } else { Val::Number(Expr::Number(0)) };
        let is_case = |_: &mut Self, arm: usize| Ok(if arm == 0 { Expr::Slot(goes_ahead) } else { ONE });
        let span = &self.scenario.moves[called.index].name.span;
        self.choose(
            2,
            span,
            is_case,
            |this, arm| if arm == 0 { this.with_after_rules(called) } else { Ok(cancelled.clone()) },
        )
    }

    fn with_after_rules(&mut self, called: &'g ResolvedMove) -> Result<Val> {
        let value = self.body(&called.body)?;
        if called.after.is_empty() {
            return Ok(value);
        }
        if let Some((result, term)) = called.result.zip(called.body.value.as_ref()) {
            self.bind(result, value, term.of_type, &term.span)?;
        }
        // A `stop` may skip any of them.
        self.branches += 1;
        let after = self.reactions(&called.after)?;
        self.branches -= 1;
        if Stmt::can_stop(&after) {
            self.out.push(Stmt::Run(after))
        } else {
            self.out.extend(after)
        }
        Ok(called.result.map_or(Val::Nothing, |result| self.read_place(Place::Local(result))))
    }

    pub fn reactions(&mut self, rules: &'g [ResolvedRule]) -> Result<Vec<Stmt>> {
        let holder = self.holder.clone();
        let reaction = |this: &mut Self, rule: &'g ResolvedRule| {
            this.rule(rule, ReplayMarker::Reaction(rule.index), Some(this.cast[0]))?;
            this.replay_marker(ReplayMarker::MoveEnds, None);
            Ok(())
        };
        let statements = self.statements(|this| rules.iter().try_for_each(|rule| reaction(this, rule)))?;
        self.holder = holder;
        Ok(statements)
    }
}
