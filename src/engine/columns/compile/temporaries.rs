//! Finding the *temporaries*: slots that every routine writes before it reads them.
//!
//! No lane needs a temporary's old value at its first write, so that write needs no mask.

use crate::program::{
    Exit, Expr, FIRST, Fight, Filling, Group, GroupOp, Preference, Program, ROUND, Slot, Somebody, Stmt,
};

/// By slot. A group counts as its first slot.
pub struct Temporaries {
    is_carried: Vec<bool>,
}

impl Temporaries {
    pub fn new(program: &Program, fight: &Fight) -> Self {
        // Operations on a board reach for slots directly.
        let found = Self { is_carried: vec![program.bodies.is_some(); program.slots] };
        let mut walk = Walk { program, found, is_written: vec![false; program.slots], written: Vec::new() };
        walk.carry([ROUND, FIRST]);
        fight.out.iter().for_each(|out| walk.expression(out));
        walk.carry(
            fight
                .blocks
                .iter()
                .filter_map(|block| if let Exit::Switch(slot, _) = block.exit { Some(slot) } else { None }),
        );
        fight.turn_order.iter().for_each(|turn_order| walk.carry(turn_order.slots()));
        walk.carry(program.end_questions().map(|(_, question)| question.answer));
        for routine in fight.routines().into_iter().chain(program.end_questions().map(|(_, question)| question.routine))
        {
            let [setup, body] = program.statements(routine);
            walk.uncertain(|walk| {
                if Stmt::can_stop(setup) {
                    walk.uncertain(|walk| walk.block(setup));
                } else {
                    walk.block(setup);
                }
                walk.block(body);
            });
        }
        walk.found
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.is_carried.get(slot) == Some(&false)
    }
}

struct Walk<'p> {
    program: &'p Program,
    found: Temporaries,
    /// The slots that every path to this point has written, as flags and in order.
    is_written: Vec<bool>,
    written: Vec<Slot>,
}

impl Walk<'_> {
    fn carry(&mut self, slots: impl IntoIterator<Item = Slot>) {
        slots.into_iter().for_each(|slot| self.found.is_carried[slot] = true);
    }

    fn read(&mut self, slot: Slot) {
        self.found.is_carried[slot] |= !self.is_written[slot];
    }

    fn write(&mut self, slot: Slot) {
        if !std::mem::replace(&mut self.is_written[slot], true) {
            self.written.push(slot);
        }
    }

    /// For what may not run to its end. Returns the slots that it was the first to write.
    fn uncertain(&mut self, walk: impl FnOnce(&mut Self)) -> Vec<Slot> {
        let before = self.written.len();
        stacker::maybe_grow(64 << 10, 1 << 20, || walk(self));
        let written = self.written.split_off(before);
        written.iter().for_each(|&slot| self.is_written[slot] = false);
        written
    }

    fn expression(&mut self, expr: &Expr) {
        match *expr {
            Expr::Slot(slot) | Expr::Count(Group { first: slot, .. }) => self.read(slot),
            Expr::Has(group, who) => [group.first, who].into_iter().for_each(|slot| self.read(slot)),
            Expr::Of(values, who) => {
                // Operations find these columns by number.
                self.carry(values.slots());
                self.read(who);
            }
            Expr::Read(holder, _) => self.carry([holder]),
            _ => {}
        }
        expr.parts().for_each(|part| self.expression(part));
    }

    fn block(&mut self, body: &[Stmt]) {
        body.iter().for_each(|statement| self.statement(statement));
    }

    fn statement(&mut self, statement: &Stmt) {
        let program = self.program;
        match statement {
            Stmt::Set(slot, value) => {
                self.expression(value);
                self.write(*slot);
            }
            Stmt::Change(slot, _, amount, _) => {
                self.expression(amount);
                self.read(*slot);
            }
            Stmt::Put(put) => {
                self.expression(&put.value);
                self.expression(&Expr::Of(put.values, put.who));
            }
            Stmt::GroupOp(group_op) => self.group_op(group_op),
            Stmt::Roll(roll) => {
                let roll = &program.rolls[*roll];
                roll.inputs().for_each(|input| self.expression(input));
                roll.readings.iter().for_each(|(slot, _)| self.write(*slot));
                self.carry(roll.holders.iter().copied());
            }
            Stmt::Draw(draw) => {
                let draw = &program.draws[*draw];
                self.expression(&draw.wanted);
                self.carry(draw.kinds.clone().chain(draw.sums.iter().map(|(sum, _)| *sum)));
            }
            Stmt::Chance(slot, odds) => {
                odds.iter().for_each(|part| self.expression(part));
                self.write(*slot);
            }
            Stmt::Choose(arms) => {
                let mut in_every_arm: Option<Vec<Slot>> = None;
                self.uncertain(|this| {
                    for arm in arms {
                        this.block(&arm.prelude);
                        this.expression(&arm.condition);
                        let written = this.uncertain(|this| this.block(&arm.body));
                        in_every_arm.get_or_insert_with(|| written.clone()).retain(|slot| written.contains(slot));
                    }
                });
                if arms.last().and_then(|arm| arm.condition.number()).is_some_and(|truth| truth != 0) {
                    in_every_arm.into_iter().flatten().for_each(|slot| self.write(slot));
                }
            }
            Stmt::Repeat { counter, body, .. } => {
                counter.inspect(|&counter| self.read(counter));
                self.uncertain(|this| this.block(body));
            }
            Stmt::Run(body) if Stmt::can_stop(body) => _ = self.uncertain(|this| this.block(body)),
            Stmt::Run(body) => self.block(body),
            Stmt::Decide(at) | Stmt::Resume(at) => {
                let decision = &program.decisions[*at];
                self.carry([decision.allowed, decision.habits, decision.into]);
            }
            Stmt::Board(_) | Stmt::Stop | Stmt::Break | Stmt::Fired(_) | Stmt::Keep(_) => {}
            Stmt::ReplayMarker(..) | Stmt::Comparing(_) | Stmt::Area(..) | Stmt::Say(_) => {}
        }
    }

    fn group_op(&mut self, group_op: &GroupOp) {
        match *group_op {
            GroupOp::Fill(group, with) => {
                if let Filling::MembersOf(other) = with {
                    self.read(other.first);
                }
                self.write(group.first);
            }
            GroupOp::Mark { group, who, .. } => {
                self.read(group.first);
                if let Somebody::In(who) = who {
                    self.read(who);
                }
            }
            GroupOp::Pick { into, from, by, .. } => {
                self.read(from.first);
                if let Preference::Highest(ranks) = by {
                    self.carry(ranks.values.slots());
                }
                self.write(into);
            }
            GroupOp::Order { by, .. } => self.carry(by.values.slots()),
            GroupOp::Forget(_) => {}
        }
    }
}
