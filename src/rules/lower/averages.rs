//! Working a term out before the fight, in every way that its dice can fall: for `average`, and for a loop's clauses.

use super::lowering::Lowering;
use super::value::{Amount, ONE, Val};
use crate::diagnostic::Result;
use crate::dice::{Budget, Record, distribution};
use crate::program::{Arithmetic, Arm, Expr, Memory, Program, Slot, Stmt};
use crate::rules::resolve::{Form, Term};

/// About 50 ms.
const MOST_STEPS: u64 = 5_000_000;

/// Each with its chance.
type Outcomes = Vec<(Memory, f64)>;

impl<'g> Lowering<'g> {
    /// The mean of a sum or of a product is that of its parts' means, since each part rolls its own dice. So those may read state.
    pub fn average(&mut self, term: &'g Term) -> Result<Amount> {
        let (span, is_linear) = (&term.span, |operator: &Arithmetic| {
            matches!(operator, Arithmetic::Add | Arithmetic::Subtract | Arithmetic::Multiply)
        });
        let value = self.deeper(span, |this| match &term.form {
            Form::Arithmetic(first, others) if others.iter().all(|(operator, _)| is_linear(operator)) => {
                let sum = others.iter().try_fold(this.average(first)?, |so_far, (operator, operand)| {
                    this.average(operand).map(|operand| this.operate(*operator, [so_far, operand], true, span))
                });
                sum.map(Val::from)
            }
            Form::Formula(..) | Form::Column { .. } | Form::Field { .. } => this.through(
                term,
                |this, formula| this.average(&this.rules.formulas[formula.0]).map(Val::from),
                |_, mean| Ok(mean),
            ),
            Form::If(arms)
                if arms.iter().all(|(_, arm)| arm.acts.is_empty())
                    && !this.rolls(arms.iter().flat_map(|(condition, _)| condition))? =>
            {
                let holds = |this: &mut Self, arm: usize| {
                    arms[arm].0.as_ref().map_or(Ok(ONE), |condition| this.number(condition))
                };
                this.choose(arms.len(), span, holds, |this, arm| {
                    this.average(arms[arm].1.value.as_ref().expect("a number")).map(Val::from)
                })
            }
            _ if this.rolls([term].into_iter())? => this.mean_of_outcomes(term).map(Val::from),
            _ => this.amount(term).map(Val::from),
        })?;
        self.as_amount(value, span)
    }

    fn rolls(&mut self, mut terms: impl Iterator<Item = &'g Term>) -> Result<bool> {
        let statements = self.statements(|this| terms.try_for_each(|term| this.amount(term).map(drop)))?;
        Ok(statements.iter().any(|statement| statement.any(&is_by_chance)))
    }

    fn mean_of_outcomes(&mut self, term: &'g Term) -> Result<Amount> {
        let values = self.outcomes(true, |this| this.amount(term))?.ok_or_else(|| {
            let error = term.span.error("`average` cannot work this out before the fight");
            error.hint("keep state, bags and long loops out of it, or add them outside, as in `average(2d6) + me.rage`")
        })?;
        Ok(as_fraction(values.iter().map(|([top, bottom], chance)| *top as f64 / *bottom as f64 * chance).sum())
            .map(Expr::Number))
    }

    /// Its top and its bottom, if no dice and no state have a part in it.
    pub fn certain(&mut self, lower: impl FnOnce(&mut Self) -> Result<Amount>) -> Result<Option<[i64; 2]>> {
        Ok(self.outcomes(false, lower)?.map(|values| values[0].0))
    }

    /// It emits nothing. `None` if the value depends on the fight, or takes too long, or is an error.
    fn outcomes(&mut self, may_roll: bool, lower: impl FnOnce(&mut Self) -> Result<Amount>) -> Result<Option<Chances>> {
        let first_local = self.program.slots;
        let (statements, amount) = self.captured(|this| this.untold(lower))?;
        let mut is_apart = true;
        let mut check = |expr: &Expr| expr.each_slot(&mut |slot| is_apart &= slot >= first_local);
        self.program.visit(&statements, &mut check);
        amount.iter().for_each(check);
        if !is_apart || (!may_roll && statements.iter().any(|statement| statement.any(&is_by_chance))) {
            return Ok(None);
        }
        let mut walk = EveryThrow { program: &self.program, first_local, budget: Budget::new(MOST_STEPS) };
        let outcomes = walk.block(&statements, vec![(Memory::new(self.program.slots), 1.0)]);
        let value = |(memory, chance): (Memory, f64)| {
            Some(([memory.value(&amount[0]).ok()?, memory.value(&amount[1]).ok()?], chance))
        };
        Ok(outcomes.and_then(|outcomes| outcomes.into_iter().map(value).collect()))
    }
}

fn is_by_chance(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Roll(_) | Stmt::Chance(..) | Stmt::Draw(_))
}

struct EveryThrow<'p> {
    program: &'p Program,
    first_local: Slot,
    budget: Budget,
}

impl EveryThrow<'_> {
    fn block(&mut self, body: &[Stmt], outcomes: Outcomes) -> Option<Outcomes> {
        body.iter().try_fold(outcomes, |outcomes, statement| {
            let each: Option<Vec<Outcomes>> =
                outcomes.into_iter().map(|(memory, chance)| self.statement(statement, memory, chance)).collect();
            Some(each?.into_iter().flatten().collect())
        })
    }

    fn statement(&mut self, statement: &Stmt, mut memory: Memory, chance: f64) -> Option<Outcomes> {
        self.budget.spend(1).ok()?;
        match statement {
            Stmt::Set(slot, _) | Stmt::Change(slot, ..) if *slot < self.first_local => return None,
            Stmt::Set(slot, value) => memory.slots[*slot] = memory.value(value).ok()?,
            Stmt::Change(slot, operator, amount, _) => {
                memory.slots[*slot] = operator.apply(memory.slots[*slot], memory.value(amount).ok()?).ok()?
            }
            Stmt::Choose(arms) => return self.choose(arms, memory, chance),
            Stmt::Chance(slot, odds) => {
                let [ways, of] = memory.odds(odds).ok()?;
                let ways = [(0, of - ways), (1, ways)].map(|(value, ways)| (vec![value], ways as f64 / of as f64));
                return self.fork(&memory, chance, &[*slot], ways.into());
            }
            Stmt::Roll(roll)
                if let roll = &self.program.rolls[*roll]
                    && roll.holders.is_empty() =>
            {
                let readings: Vec<_> =
                    roll.readings.iter().map(|(_, reading)| memory.reading(reading).ok()).collect::<Option<_>>()?;
                let rows =
                    distribution(&memory.pool(roll).ok()?, Record::Readings(&readings), &mut self.budget).ok()?.rows;
                let slots: Vec<Slot> = roll.readings.iter().map(|(slot, _)| *slot).collect();
                return self.fork(
                    &memory,
                    chance,
                    &slots,
                    rows.into_iter().map(|(values, chance)| (values.to_vec(), chance)).collect(),
                );
            }
            Stmt::ReplayMarker(..) => {}
            _ => return None,
        }
        Some(vec![(memory, chance)])
    }

    fn fork(&mut self, memory: &Memory, chance: f64, slots: &[Slot], ways: Vec<(Vec<i64>, f64)>) -> Option<Outcomes> {
        self.budget.spend(ways.len() * memory.slots.len()).ok()?;
        let outcome = |(values, share): (Vec<i64>, f64)| {
            let mut memory = memory.clone();
            slots.iter().zip(values).for_each(|(&slot, value)| memory.slots[slot] = value);
            (memory, chance * share)
        };
        Some(ways.into_iter().filter(|(_, share)| *share > 0.0).map(outcome).collect())
    }

    fn choose(&mut self, arms: &[Arm], memory: Memory, chance: f64) -> Option<Outcomes> {
        let (mut untried, mut done) = (vec![(memory, chance)], Vec::new());
        for arm in arms {
            let (mut taken, tried) = (Vec::new(), self.block(&arm.prelude, std::mem::take(&mut untried))?);
            for outcome in tried {
                if outcome.0.holds(&arm.condition).ok()? { &mut taken } else { &mut untried }.push(outcome);
            }
            done.extend(self.block(&arm.body, taken)?);
        }
        done.extend(untried);
        Some(done)
    }
}

/// By continued fractions. The mean of ordinary dice comes out exactly, and any other to about twelve digits.
fn as_fraction(mean: f64) -> [i64; 2] {
    let (mut rest, mut before, mut fraction) = (mean, [1, 0], [mean.floor() as i64, 1]);
    while (mean - fraction[0] as f64 / fraction[1] as f64).abs() > 1e-12 * mean.abs().max(1.0) {
        rest = 1.0 / (rest - rest.floor());
        (before, fraction) = (fraction, [0, 1].map(|part| rest as i64 * fraction[part] + before[part]));
    }
    fraction
}

/// Each value as its top and bottom, with its chance.
type Chances = Vec<([i64; 2], f64)>;
