//! `if`, `and`, `or` and `when`: all are a choice of the first arm whose condition holds.

use super::lowering::{Lowering, Mode, negated};
use super::value::Val;
use crate::diagnostic::{Result, Span};
use crate::program::{Arm, Expr, Stmt};
use crate::rules::syntax::{Node, Statement};

impl<'g> Lowering<'g> {
    pub fn conditional(
        &mut self,
        arms: &'g [(Option<Node>, Vec<Statement>)],
        wants_value: bool,
        span: &Span,
    ) -> Result<Val> {
        if wants_value && arms.last().is_some_and(|(condition, _)| condition.is_some()) {
            return Err(span.error("this `if` gives a value, and has no `else`").hint("add `else { 0 }`"));
        }
        let condition =
            |this: &mut Self, arm: usize| arms[arm].0.as_ref().map_or(Ok(Expr::Number(1)), |node| this.condition(node));
        self.choose(arms.len(), span, condition, |this, arm| this.block(&arms[arm].1, wants_value.then_some(span)))
    }

    /// `or` ends at the first operand that is true, and `and` at the first that is false.
    pub fn logic(&mut self, operands: &'g [Node], ends_on: bool, span: &Span) -> Result<Val> {
        let last = operands.len() - 1;
        let condition = |this: &mut Self, arm: usize| match (arm == last, ends_on) {
            (true, _) => Ok(Expr::Number(1)),
            (_, true) => this.condition(&operands[arm]),
            (_, false) => this.condition(&operands[arm]).map(negated),
        };
        let value = |this: &mut Self, arm: usize| {
            if arm == last { this.condition(&operands[arm]) } else { Ok(Expr::Number(ends_on.into())) }
        };
        self.choose(operands.len(), span, condition, |this, arm| value(this, arm).map(Val::Truth))
    }

    /// Leaves out the arms that cannot run, and is a plain expression if no arm has statements.
    pub fn choose(
        &mut self,
        count: usize,
        span: &Span,
        condition: impl Fn(&mut Self, usize) -> Result<Expr>,
        body: impl Fn(&mut Self, usize) -> Result<Val>,
    ) -> Result<Val> {
        let mut arms: Vec<(Arm, Val)> = Vec::new();
        let mut dead: Vec<Val> = Vec::new();
        let mut settled = false;
        for index in 0..count {
            if settled && self.mode != Mode::Check {
                break;
            }
            let (mut prelude, condition) = self.branch(!arms.is_empty(), |this| condition(this, index))?;
            if arms.is_empty() {
                self.out.append(&mut prelude);
            }
            let never = settled || condition == Expr::Number(0);
            if never && self.mode == Mode::Check {
                dead.push(self.branch(true, |this| body(this, index))?.1);
            } else if !(never && prelude.is_empty()) {
                settled = !never && condition.number().is_some();
                let (body, value) = self.branch(!(settled && arms.is_empty()), |this| body(this, index))?;
                arms.push((Arm { prelude, condition, body }, value));
            }
        }
        let values = || arms.iter().map(|(_, value)| value).chain(&dead);
        let is_truth = values().all(Val::is_truth);
        let mixed = !is_truth && values().any(Val::is_truth);
        if settled && arms.len() == 1 && !mixed {
            let (arm, value) = arms.remove(0);
            self.out.extend(arm.body);
            return Ok(value);
        }
        match shared_by(arms.iter().map(|(_, value)| value)) {
            Some(value) => {
                if !arms.is_empty() {
                    self.out.push(Stmt::Choose(arms.into_iter().map(|(arm, _)| arm).collect()));
                }
                Ok(value)
            }
            None => Ok(Val::scalar(self.chosen_number(arms, span)?, is_truth)),
        }
    }

    fn branch<T>(&mut self, uncertain: bool, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Stmt>, T)> {
        self.branches += usize::from(uncertain);
        let lowered = self.captured(lower);
        self.branches -= usize::from(uncertain);
        lowered
    }

    fn chosen_number(&mut self, arms: Vec<(Arm, Val)>, span: &Span) -> Result<Expr> {
        let arms =
            arms.into_iter().map(|(arm, value)| Ok((arm, self.as_number(value, span)?))).collect::<Result<Vec<_>>>()?;
        if arms.iter().all(|(arm, _)| arm.prelude.is_empty() && arm.body.is_empty()) {
            return Ok(Expr::Choose(arms.into_iter().map(|(arm, value)| [arm.condition, value]).collect()));
        }
        let result = self.slot();
        let arms = arms.into_iter().map(|(mut arm, value)| {
            arm.body.push(Stmt::Set(result, value));
            arm
        });
        self.out.push(Stmt::Choose(arms.collect()));
        Ok(Expr::Slot(result))
    }
}

/// The value of a choice whose arms all give nothing, all roll dice, or all draw tokens.
fn shared_by<'a>(mut values: impl Iterator<Item = &'a Val>) -> Option<Val> {
    let first = values.next().cloned().unwrap_or(Val::Nothing);
    let shared = values.try_fold(first, |mut shared, value| {
        match (&mut shared, value) {
            (Val::Nothing, Val::Nothing) => {}
            (Val::Roll { rolls: all, fresh: true }, Val::Roll { rolls: more, fresh: true })
            | (Val::Hand { draws: all, fresh: true }, Val::Hand { draws: more, fresh: true }) => all.extend(more),
            _ => return None,
        }
        Some(shared)
    });
    shared.filter(|value| matches!(value, Val::Nothing | Val::Roll { .. } | Val::Hand { .. }))
}
