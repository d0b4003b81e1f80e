//! `if`, `and`, `or` and `when`: all are a choice of the first arm whose condition holds.

use super::lists::Pick;
use super::lowering::{Lowering, negated};
use super::value::{Amount, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::program::{Arm, Expr, Stmt};
use crate::rules::resolve::{Body, Term};

impl<'g> Lowering<'g> {
    pub fn conditional(&mut self, arms: &'g [(Option<Term>, Body)], picks: &[Pick<'g>], span: &Span) -> Result<Val> {
        let condition =
            |this: &mut Self, arm: usize| arms[arm].0.as_ref().map_or(Ok(Expr::Number(1)), |term| this.number(term));
        self.choose(arms.len(), span, condition, |this, arm| this.body_picked(&arms[arm].1, picks))
    }

    pub fn logic(&mut self, operands: &'g [Term], ends_on: bool, span: &Span) -> Result<Val> {
        let last = operands.len() - 1;
        let condition = |this: &mut Self, arm: usize| match (arm == last, ends_on) {
            (true, _) => Ok(Expr::Number(1)),
            (_, true) => this.number(&operands[arm]),
            (_, false) => this.number(&operands[arm]).map(negated),
        };
        let value = |this: &mut Self, arm: usize| {
            if arm == last { this.value(&operands[arm]) } else { Ok(Val::Number(Expr::Number(ends_on.into()))) }
        };
        self.choose(operands.len(), span, condition, value)
    }

    /// The first of `count` arms whose condition holds. It is a plain expression if no arm has statements.
    pub fn choose(
        &mut self,
        count: usize,
        span: &Span,
        condition: impl Fn(&mut Self, usize) -> Result<Expr>,
        body: impl Fn(&mut Self, usize) -> Result<Val>,
    ) -> Result<Val> {
        let mut arms: Vec<(Arm, Val)> = Vec::new();
        for index in 0..count {
            let is_first = arms.is_empty();
            let (mut prelude, condition) = self.branch(!is_first, |this| condition(this, index))?;
            if is_first {
                self.out.append(&mut prelude);
            }
            let certainly = condition.number().map(|truth| truth != 0);
            match certainly {
                Some(true) if is_first => return body(self, index),
                // An arm that cannot run stays only for what its condition does, such as a draw.
                Some(false) if prelude.is_empty() => continue,
                _ => {}
            }
            let (body, value) = self.branch(true, |this| body(this, index))?;
            arms.push((Arm { prelude, condition, body }, value));
            if certainly == Some(true) {
                break;
            }
        }
        let Some(shared) = shared_by(arms.iter().map(|(_, value)| value)) else {
            return self.chosen_amount(arms, span).map(Val::from);
        };
        self.out.extend((!arms.is_empty()).then(|| Stmt::Choose(arms.into_iter().map(|(arm, _)| arm).collect())));
        Ok(shared)
    }

    fn branch<T>(&mut self, uncertain: bool, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Stmt>, T)> {
        self.branches += usize::from(uncertain);
        let lowered = self.captured(lower);
        self.branches -= usize::from(uncertain);
        lowered
    }

    fn chosen_amount(&mut self, arms: Vec<(Arm, Val)>, span: &Span) -> Result<Amount> {
        let arms = arms.into_iter().map(|(arm, value)| Ok((arm, self.as_amount(value, span)?)));
        let (mut arms, amounts): (Vec<Arm>, Vec<Amount>) = arms.collect::<Result<_>>()?;
        let is_pure = arms.iter().all(|arm| arm.prelude.is_empty() && arm.body.is_empty());
        let chosen = [0, 1].map(|part| {
            let values = amounts.iter().map(|amount| amount[part].clone());
            if part == 1 && values.clone().all(|bottom| bottom == ONE) {
                return ONE;
            }
            if is_pure {
                return Expr::Choose(
                    arms.iter().zip(values).map(|(arm, value)| [arm.condition.clone(), value]).collect(),
                );
            }
            let result = self.slot();
            arms.iter_mut().zip(values).for_each(|(arm, value)| arm.body.push(Stmt::Set(result, value)));
            Expr::Slot(result)
        });
        self.out.extend((!is_pure).then_some(Stmt::Choose(arms)));
        Ok(chosen)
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
