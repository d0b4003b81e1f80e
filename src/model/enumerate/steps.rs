//! What each kind of step does to the worlds.

use super::enumerator::{Enumerator, Leaving, NEGLIGIBLE, Worlds};
use super::error::EnumerationError;
use crate::dice::{TAIL, Values};
use crate::limits;
use crate::program::liveness::{Action, Branch, Live, LiveStep};
use crate::program::{GroupOp, Slot};

impl Enumerator {
    pub(super) fn block<'s>(
        &mut self,
        steps: &'s [LiveStep<'_>],
        mut worlds: Worlds<'s>,
        leaving: &mut Leaving<'s>,
    ) -> Result<Worlds<'s>, EnumerationError> {
        for step in steps {
            if worlds.rows.is_empty() {
                break;
            }
            let mut next = Worlds::over(&step.live);
            if matches!(step.action, Action::Set(..) | Action::Change(..) | Action::Choose(_)) {
                next.rows.reserve(worlds.rows.len());
            }
            match &step.action {
                Action::Fired(rule) => {
                    self.fired.insert(*rule);
                    continue;
                }
                Action::Set(slot, value) if self.pending.has(*slot) => self.each(worlds, |this, chance| {
                    this.memory.slots[*slot] = this.combine(value)?;
                    this.emit(&mut next, chance)
                })?,
                Action::Set(slot, value) => self.each_value(worlds, value, |this, value, chance| {
                    this.memory.slots[*slot] = value;
                    this.emit(&mut next, chance)
                })?,
                Action::Change(slot, operator, amount, site) => {
                    self.each_value(worlds, amount, |this, amount, chance| {
                        let before = this.memory.slots[*slot];
                        this.memory.slots[*slot] = operator.apply(before, amount).map_err(|cause| cause.at(*site))?;
                        this.emit(&mut next, chance)?;
                        this.memory.slots[*slot] = before;
                        Ok(())
                    })?
                }
                Action::Put(put) => self.each(worlds, |this, chance| {
                    let (slot, value) = this.memory.put(put)?;
                    this.memory.slots[slot] = value;
                    this.emit(&mut next, chance)
                })?,
                Action::GroupOp(group_op) => self.group_op(group_op, worlds, &mut next)?,
                Action::Decide(decision) => self.each(worlds, |this, chance| {
                    let candidates =
                        decision.candidates(decision.allowed(&this.memory.slots), decision.habits(&this.memory.slots));
                    candidates.each().try_for_each(|option| {
                        this.memory.slots[decision.into] = option as i64;
                        this.emit(&mut next, chance / candidates.count() as f64)
                    })
                })?,
                Action::Clear(slots) => self.each(worlds, |this, chance| {
                    slots.iter().for_each(|&slot| this.memory.slots[slot] = 0);
                    this.emit(&mut next, chance)
                })?,
                Action::Check(value) => self.each(worlds, |this, chance| {
                    this.memory.value(value)?;
                    this.emit(&mut next, chance)
                })?,
                Action::Roll(roll, readings) => self.roll(roll, readings, worlds, &mut next)?,
                Action::Draw(draw) => self.draw(draw, worlds, &mut next)?,
                Action::Choose(branches) => self.choose(branches, worlds, &mut next, leaving)?,
                Action::Repeat { counter, body, steps, at_head } => {
                    let outer = std::mem::replace(&mut leaving.broken, next);
                    // A `while` is cut as an explosion is: by its share of the chance that entered it.
                    let faint = if counter.is_none() { TAIL * worlds.rows.total() } else { 0.0 };
                    while !worlds.rows.is_empty() {
                        let again = self.next_pass(*counter, at_head, worlds, &mut leaving.broken)?;
                        if !self.goes_on(&again, faint, *steps)? {
                            break;
                        }
                        worlds = self.block(body, again, leaving)?;
                    }
                    next = std::mem::replace(&mut leaving.broken, outer);
                }
                Action::Run(body) => next = self.run(body, worlds, &step.live)?,
                Action::MemoizedSegment(segment) => next = self.segment(segment, worlds, next, leaving)?,
                Action::Stop => self.pour(worlds, &mut leaving.stopped)?,
                Action::Break => self.pour(worlds, &mut leaving.broken)?,
                Action::Chance(slot, odds) => self.each(worlds, |this, chance| {
                    let [ways, of] = this.memory.odds(odds)?;
                    [(1, ways), (0, of - ways)].into_iter().try_for_each(|(truth, ways)| {
                        this.memory.slots[*slot] = truth;
                        this.emit(&mut next, chance * ways as f64 / of as f64)
                    })
                })?,
            }
            worlds = next;
        }
        Ok(worlds)
    }

    /// Plays the statement with every list of draws in turn, as an odometer runs through them.
    fn group_op(
        &mut self,
        group_op: &GroupOp,
        worlds: Worlds<'_>,
        next: &mut Worlds<'_>,
    ) -> Result<(), EnumerationError> {
        let (written, mut draws) = (group_op.writes(), Vec::<(usize, usize)>::new());
        self.each(worlds, |this, chance| {
            let before: Values = written.iter().map(|&slot| this.memory.slots[slot]).collect();
            loop {
                let (mut drawn, mut share) = (0, chance);
                group_op.apply(&mut this.memory.slots, |ways| {
                    draws.extend((drawn == draws.len()).then_some((0, ways)));
                    (drawn, share) = (drawn + 1, share / ways as f64);
                    draws[drawn - 1].0
                });
                this.budget.hold((chance / share).min(1e12) as usize * written.len())?;
                this.emit(next, share)?;
                while draws.pop_if(|(draw, ways)| *draw + 1 == *ways).is_some() {}
                let Some((draw, _)) = draws.last_mut() else { return Ok(()) };
                *draw += 1;
                written.iter().zip(&before).for_each(|(&slot, &value)| this.memory.slots[slot] = value);
            }
        })
    }

    fn choose<'s>(
        &mut self,
        branches: &'s [Branch<'_>],
        mut untried: Worlds<'s>,
        next: &mut Worlds<'_>,
        leaving: &mut Leaving<'s>,
    ) -> Result<(), EnumerationError> {
        for branch in branches {
            let tried = self.block(&branch.prelude, untried, leaving)?;
            let mut taken = Worlds::over(tried.slots);
            if branch.condition.number().is_some_and(|truth| truth != 0) {
                let done = self.block(&branch.body, tried, leaving)?;
                return self.pour(done, next);
            }
            untried = Worlds::over(tried.slots);
            [&mut taken, &mut untried].into_iter().for_each(|worlds| worlds.rows.reserve(tried.rows.len() / 2));
            self.each_value(tried, branch.condition, |this, truth, chance| {
                this.emit(if truth != 0 { &mut taken } else { &mut untried }, chance)
            })?;
            let done = self.block(&branch.body, taken, leaving)?;
            self.pour(done, next)?;
        }
        self.pour(untried, next)
    }

    /// Moves the worlds whose loop is over to `finished`, and counts the others down.
    fn next_pass<'s>(
        &mut self,
        counter: Option<Slot>,
        at_head: &'s Live,
        worlds: Worlds<'_>,
        finished: &mut Worlds<'_>,
    ) -> Result<Worlds<'s>, EnumerationError> {
        let mut again = Worlds::over(at_head);
        self.each(worlds, |this, chance| {
            let Some(counter) = counter else { return this.emit(&mut again, chance) };
            let left = this.memory.slots[counter];
            this.memory.slots[counter] = left.max(0) - 1;
            if left > 0 { this.emit(&mut again, chance) } else { this.emit(finished, chance) }
        })?;
        Ok(again)
    }

    /// Whether enough chance is still in a loop for another pass.
    fn goes_on(&mut self, worlds: &Worlds<'_>, faint: f64, steps: u64) -> Result<bool, EnumerationError> {
        let left = worlds.rows.total();
        if left <= faint || (left < NEGLIGIBLE && self.steps > 1_000) {
            self.cut += left;
            return Ok(false);
        }
        // This counts the passes of every world together. Only dice can tell if one alone is too long.
        self.steps += steps;
        if self.steps > limits::STEPS { Err(EnumerationError::OverBudget) } else { Ok(true) }
    }
}
