//! Which slots still matter after each statement, found by walking backward.

use super::slots::Live;
use super::steps::{Action, Branch, LiveStep};
use crate::dice::{Budget, OverBudget};
use crate::program::{Arithmetic, Draw, Expr, Program, Put, Roll, RoutineId, Slot, Stmt};

/// Whether an unused expression must still be worked out. Sums of ordinary numbers need not be.
pub fn may_fail(expr: &Expr) -> bool {
    let itself = match expr {
        Expr::Number(number) => number.unsigned_abs() >= 1 << 40,
        Expr::Arithmetic(Arithmetic::Divide | Arithmetic::DivideUp | Arithmetic::Remainder, parts, _) => {
            parts[1].number().is_none_or(|divisor| divisor <= 0)
        }
        Expr::Arithmetic(Arithmetic::Multiply, ..)
        | Expr::Clamp(..)
        | Expr::Index(..)
        | Expr::Tokens(..)
        | Expr::Refusal(_) => true,
        _ => false,
    };
    itself || expr.parts().any(may_fail)
}

/// What is live where `stop` leads, and where `break` does.
#[derive(Clone, Copy)]
struct Exits<'a> {
    stop: &'a Live,
    of_loop: &'a Live,
}

impl<'a> Exits<'a> {
    fn to(live: &'a Live) -> Self {
        Self { stop: live, of_loop: live }
    }
}

/// A backward walk.
pub struct Walk<'p, 'b> {
    program: &'p Program,
    budget: &'b mut Budget,
    keeps_all: bool,
    /// Each decision, with what matters just before it.
    pub decisions: Vec<(usize, Live)>,
}

impl<'p, 'b> Walk<'p, 'b> {
    pub fn new(program: &'p Program, budget: &'b mut Budget) -> Self {
        Self { program, budget, keeps_all: false, decisions: Vec::new() }
    }

    /// Turns `live` from what matters after the routine into what matters before it.
    pub fn routine(&mut self, routine: RoutineId, live: &mut Live) -> Result<Vec<LiveStep<'p>>, OverBudget> {
        let bodies = self.program.statements(routine);
        let later = self.block(bodies[1], live, Exits::to(&Live::default()))?;
        let mut steps = self.block(bodies[0], live, Exits::to(&Live::default()))?;
        steps.extend(later);
        Ok(steps)
    }

    fn block(&mut self, body: &'p [Stmt], live: &mut Live, exits: Exits<'_>) -> Result<Vec<LiveStep<'p>>, OverBudget> {
        let mut steps = Vec::new();
        for statement in body.iter().rev() {
            self.budget.spend(2 + live.len())?;
            let after = live.clone();
            steps.extend(self.statement(statement, live, exits)?.map(|action| LiveStep { action, live: after }));
        }
        steps.reverse();
        Ok(steps)
    }

    fn defines(&mut self, slot: Slot, live: &mut Live) -> bool {
        live.remove(slot) || self.keeps_all
    }

    fn statement(
        &mut self,
        statement: &'p Stmt,
        live: &mut Live,
        exits: Exits<'_>,
    ) -> Result<Option<Action<'p>>, OverBudget> {
        Ok(match statement {
            Stmt::Set(slot, value) if self.defines(*slot, live) => {
                live.read(value);
                Some(Action::Set(*slot, value))
            }
            Stmt::Change(slot, operator, amount, site) if live.has(*slot) || self.keeps_all || may_fail(amount) => {
                live.read(amount);
                Some(if live.has(*slot) {
                    Action::Change(*slot, *operator, amount, *site)
                } else {
                    Action::Check(amount)
                })
            }
            Stmt::Set(_, value) if may_fail(value) => {
                live.read(value);
                Some(Action::Check(value))
            }
            Stmt::Set(..)
            | Stmt::Change(..)
            | Stmt::ReplayMarker(..)
            | Stmt::Comparing(_)
            | Stmt::Area(..)
            | Stmt::Say(_) => None,
            // No model follows positions. It can still answer what does not depend on them.
            Stmt::Board(op) => {
                let written = self.program.bodies.iter().flat_map(|bodies| op.writes(bodies)).collect::<Vec<_>>();
                return if written.into_iter().any(|slot| live.has(slot)) { Err(OverBudget) } else { Ok(None) };
            }
            Stmt::Decide(at) => {
                let decision = &self.program.decisions[*at];
                self.defines(decision.into, live);
                [decision.allowed, decision.habits].into_iter().for_each(|slot| live.insert(slot));
                self.decisions.push((*at, live.clone()));
                Some(Action::Decide(decision))
            }
            Stmt::Resume(at) => {
                let decision = &self.program.decisions[*at];
                [decision.allowed, decision.habits].into_iter().for_each(|slot| live.insert(slot));
                None
            }
            Stmt::Keep(kept) => {
                let dropped = live.only(|slot| kept.binary_search(&slot).is_err()).to_vec();
                dropped.iter().for_each(|&slot| _ = self.defines(slot, live));
                (!dropped.is_empty()).then_some(Action::Clear(dropped))
            }
            Stmt::Put(put) => self.put(put, live),
            Stmt::GroupOp(group_op) => {
                let needed = group_op.writes().into_iter().filter(|&slot| self.defines(slot, live)).count();
                (needed > 0).then(|| {
                    group_op.reads().into_iter().for_each(|slot| live.insert(slot));
                    Action::GroupOp(group_op)
                })
            }
            Stmt::Roll(roll) => self.roll(&self.program.rolls[*roll], live),
            Stmt::Draw(draw) => self.draw(&self.program.draws[*draw], live),
            Stmt::Choose(arms) => {
                let after = live.clone();
                let mut branches = Vec::new();
                for arm in arms.iter().rev() {
                    let mut taken = after.clone();
                    let body = self.block(&arm.body, &mut taken, exits)?;
                    if arm.condition.number().is_some_and(|truth| truth != 0) {
                        *live = taken
                    } else {
                        live.merge(&taken)
                    }
                    let decides = !body.is_empty() || !branches.is_empty() || may_fail(&arm.condition);
                    if decides {
                        live.read(&arm.condition);
                    }
                    let prelude = self.block(&arm.prelude, live, exits)?;
                    if decides || !prelude.is_empty() {
                        branches.push(Branch {
                            prelude,
                            condition: if decides { &arm.condition } else { &Expr::Number(0) },
                            body,
                        });
                    }
                }
                branches.reverse();
                (!branches.is_empty()).then_some(Action::Choose(branches))
            }
            Stmt::Repeat { counter, body, steps, .. } => {
                // Whatever a pass could read is live at the head: no fixed point to seek in nested loops.
                let (mut at_head, after) = (live.clone(), live.clone());
                let exits = Exits { of_loop: &after, ..exits };
                Walk { keeps_all: true, ..Walk::new(self.program, self.budget) }.block(body, &mut at_head, exits)?;
                live.merge(&at_head);
                counter.inspect(|&counter| live.insert(counter));
                let body = if self.keeps_all { Vec::new() } else { self.block(body, &mut live.clone(), exits)? };
                Some(Action::Repeat { counter: *counter, body, steps: *steps, at_head: live.clone() })
            }
            Stmt::Run(body) => Some(Action::Run(self.block(body, live, Exits::to(&live.clone()))?)),
            Stmt::Stop => {
                live.clone_from(exits.stop);
                Some(Action::Stop)
            }
            Stmt::Break => {
                live.clone_from(exits.of_loop);
                Some(Action::Break)
            }
            Stmt::Chance(slot, odds) => (self.defines(*slot, live) || odds.iter().any(may_fail)).then(|| {
                odds.iter().for_each(|part| live.read(part));
                Action::Chance(*slot, odds)
            }),
            Stmt::Fired(rule) => Some(Action::Fired(*rule)),
        })
    }

    /// It writes one slot of several, so each that was live stays so.
    fn put(&mut self, put: &'p Put, live: &mut Live) -> Option<Action<'p>> {
        if !self.keeps_all && !put.values.slots().any(|slot| live.has(slot)) {
            return may_fail(&put.value).then(|| {
                live.read(&put.value);
                Action::Check(&put.value)
            });
        }
        live.read(&put.value);
        live.insert(put.who);
        Some(Action::Put(put))
    }

    fn roll(&mut self, roll: &'p Roll, live: &mut Live) -> Option<Action<'p>> {
        let readings: Vec<_> = roll
            .readings
            .iter()
            .filter(|(slot, reading)| self.defines(*slot, live) || reading.number().is_some_and(may_fail))
            .collect();
        let held = roll.holders.iter().filter(|&&holder| self.defines(holder, live)).count();

        if readings.is_empty() && held == 0 && roll.fixed_pool().is_some() {
            return None;
        }
        let numbers =
            roll.pool.numbers().into_iter().chain(readings.iter().filter_map(|(_, reading)| reading.number()));
        numbers.for_each(|number| live.read(number));
        Some(Action::Roll(roll, readings))
    }

    fn draw(&mut self, draw: &'p Draw, live: &mut Live) -> Option<Action<'p>> {
        let slots = draw.sums.iter().map(|(slot, _)| *slot).chain(draw.kinds.clone().filter(|_| !draw.returns));
        if slots.filter(|&slot| self.defines(slot, live)).count() == 0 && !may_fail(&draw.wanted) {
            return None;
        }
        draw.kinds.clone().for_each(|slot| live.insert(slot));
        live.read(&draw.wanted);
        Some(Action::Draw(draw))
    }
}
