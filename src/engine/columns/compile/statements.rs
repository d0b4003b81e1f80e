//! Statements. `stop` and `break` take their lanes out of the masks that enclose them.

use super::builder::Builder;
use crate::dice::Comparison;
use crate::engine::columns::code::{Col, Logic, Op};
use crate::program::{Arithmetic, Arm, RoutineId, Site, Stmt};

impl<'p> Builder<'p> {
    pub fn routine(&mut self, routine: RoutineId, mask: Col) {
        self.renamed.clear();
        self.program.statements(routine).into_iter().for_each(|body| self.leavable(body, mask));
    }

    /// Statements that a `stop` leaves.
    fn leavable(&mut self, body: &'p [Stmt], mask: Col) {
        let running = if Stmt::can_stop(body) { self.copy(mask) } else { mask };
        let outer = std::mem::replace(&mut self.run, self.masks.len());
        self.block(body, running);
        self.run = outer;
    }

    /// The mask must not be needed afterwards as it is now, unless the enclosing one is the same.
    pub fn block(&mut self, mut body: &'p [Stmt], mask: Col) {
        self.masks.push(mask);
        while !body.is_empty() {
            self.nested(|this| {
                let compiled = this.written_out(body, mask).unwrap_or_else(|| {
                    this.statement(&body[0], mask);
                    1
                });
                body = &body[compiled..];
            });
        }
        self.masks.pop();
    }

    fn statement(&mut self, statement: &'p Stmt, mask: Col) {
        match statement {
            Stmt::Set(slot, value) => {
                let value = self.value(value, mask);
                self.set(*slot, value, mask);
            }
            Stmt::Change(slot, operator, amount, site) => {
                let amount = self.value(amount, mask);
                self.change(self.current(*slot), *operator, amount, mask, *site);
            }
            Stmt::Put(put) => self.put(put, mask),
            Stmt::GroupOp(group_op) => self.group_op(group_op, mask),
            Stmt::Board(op) => {
                let bodies = self.program.bodies.as_ref().expect("a fight on a board");
                self.ops.push(Op::Board { op, bodies, mask });
            }
            Stmt::Roll(roll) => self.roll(*roll, mask),
            Stmt::Draw(draw) => self.draw(&self.program.draws[*draw], mask),
            Stmt::Chance(slot, odds) => self.chance(*slot, odds, mask),
            Stmt::Choose(arms) => self.choose(arms, mask),
            Stmt::Repeat { counter, body, steps, site } => {
                self.repeat(counter.map(|counter| (self.current(counter), *site)), *steps, mask, |this, running| {
                    this.block(body, running)
                });
            }
            Stmt::Run(body) => self.leavable(body, mask),
            Stmt::Stop => self.leave(self.run, mask),
            Stmt::Break => self.leave(self.innermost_loop, mask),
            Stmt::Fired(rule) => self.ops.push(Op::Fired { rule: *rule, mask }),
            Stmt::Decide(at) | Stmt::Resume(at) => {
                self.ops.push(Op::Decide { decision: &self.program.decisions[*at], mask })
            }
            Stmt::Keep(_) | Stmt::ReplayMarker(..) | Stmt::Comparing(_) | Stmt::Area(..) | Stmt::Say(_) => {}
        }
    }

    fn leave(&mut self, outermost: usize, leaving: Col) {
        let mut masks = self.masks[outermost..].to_vec();
        masks.dedup();
        masks.into_iter().for_each(|mask| self.update(mask, Logic::Without, leaving));
    }

    fn choose(&mut self, arms: &'p [Arm], mask: Col) {
        let mut untried = mask;
        for arm in arms {
            if self.is_empty(untried) {
                return;
            }
            self.unless_empty(untried, |this| this.block(&arm.prelude, untried));
            let taken;
            [taken, untried] = self.divided(&arm.condition, untried);
            self.unless_empty(taken, |this| this.block(&arm.body, taken));
        }
    }

    /// Goes round until no lane is left. `pass` is given those that are, and may take some out.
    pub fn repeat(&mut self, counter: Option<(Col, Site)>, steps: u64, mask: Col, pass: impl FnOnce(&mut Self, Col)) {
        let (running, zero, one) = (self.copy(mask), self.constant(0), self.constant(1));
        let (head, first_new) = (self.ops.len(), self.next_scratch);
        if let Some((counter, _)) = counter {
            self.ops.push(Op::Test {
                comparison: Comparison::Greater,
                into: running,
                parts: [counter, zero],
                mask: running,
            });
        }
        self.ops.push(Op::Skip { over: 0, mask: running });
        counter.into_iter().for_each(|(counter, site)| self.change(counter, Arithmetic::Subtract, one, running, site));
        let outer = std::mem::replace(&mut self.innermost_loop, self.masks.len());
        pass(self, running);
        self.innermost_loop = outer;
        self.ops.insert(head, Op::Head { length: self.ops.len() - head + 1, first_new });
        self.ops.extend([Op::Again { back: 0, steps }, Op::End]);
    }

    pub fn is_positive(&mut self, value: Col, mask: Col) -> Col {
        self.compare_with(value, Comparison::Greater, 0, mask)
    }
}
