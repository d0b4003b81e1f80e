//! Carrying a distribution over the live slots from statement to statement.
//!
//! Equal states merge as soon as a slot dies, so the work follows the number of distinct states
//! and never the tree of dice.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::dice::{self, Budget, Distribution, OverBudget, Pool, Reading, Record, TAIL, Values, Weighted};
use crate::limits;
use crate::program::liveness::{Action, Branch, Live, LiveStep};
use crate::program::{Draw, Expr, Fault, Memory, Muster, Roll, RuleSet, Site, Slot};

/// A loop that is this unlikely to be still running is left, as a long explosion is.
const NEGLIGIBLE: f64 = 1e-18;

pub enum Halt {
    Fault(Fault),
    OverBudget,
}

impl From<Fault> for Halt {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<OverBudget> for Halt {
    fn from(_: OverBudget) -> Self {
        Self::OverBudget
    }
}

/// The possible values of some slots, with their chances.
pub struct Worlds<'s> {
    pub slots: &'s Live,
    pub rows: Weighted,
}

impl<'s> Worlds<'s> {
    fn over(slots: &'s Live) -> Self {
        Self { slots, rows: Weighted::default() }
    }
}

/// The worlds that have left by `stop`, and those that have left the innermost loop.
struct Leaving<'s> {
    stopped: Worlds<'s>,
    broken: Worlds<'s>,
}

/// A pool and its readings, or with `None` its dice.
type Asked = (Pool<i64>, Option<Vec<Reading<i64>>>);

pub struct Enumerator {
    pub budget: Budget,
    pub fired: RuleSet,
    /// A bound on the chance left out.
    pub cut: f64,
    /// The latest roll or draw, to blame for going over the budget.
    pub latest: Option<Site>,
    pub steps: u64,
    memory: Memory,
    answers: FxHashMap<Asked, Arc<Distribution>>,
    held: FxHashMap<Values, usize>,
}

impl Enumerator {
    pub fn new(slots: usize, budget: Budget) -> Self {
        Self {
            budget,
            fired: RuleSet::default(),
            cut: 0.0,
            latest: None,
            steps: 0,
            memory: Memory::new(slots),
            answers: FxHashMap::default(),
            held: FxHashMap::default(),
        }
    }

    /// Runs a whole routine, or one run of a phase, and gives the worlds over `live`.
    pub fn run<'s>(
        &mut self,
        steps: &'s [LiveStep<'_>],
        worlds: Worlds<'s>,
        live: &'s Live,
    ) -> Result<Worlds<'s>, Halt> {
        let mut leaving = Leaving { stopped: Worlds::over(live), broken: Worlds::over(live) };
        let finished = self.block(steps, worlds, &mut leaving)?;
        let mut stopped = leaving.stopped;
        if stopped.rows.is_empty() && finished.slots == live {
            return Ok(finished);
        }
        self.pour(finished, &mut stopped)?;
        Ok(stopped)
    }

    fn each(
        &mut self,
        worlds: Worlds<'_>,
        mut visit: impl FnMut(&mut Self, f64) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        worlds.rows.into_iter().try_for_each(|(row, chance)| {
            worlds.slots.iter().zip(row).for_each(|(&slot, value)| self.memory.slots[slot] = value);
            visit(self, chance)
        })
    }

    /// Adds the world now in memory.
    fn emit(&mut self, into: &mut Worlds<'_>, chance: f64) -> Result<(), Halt> {
        let row = into.slots.iter().map(|&slot| self.memory.slots[slot]).collect();
        Ok(into.rows.add(row, chance, &mut self.budget)?)
    }

    fn pour(&mut self, from: Worlds<'_>, into: &mut Worlds<'_>) -> Result<(), Halt> {
        self.each(from, |this, chance| this.emit(into, chance))
    }

    fn block<'s>(
        &mut self,
        steps: &'s [LiveStep<'_>],
        mut worlds: Worlds<'s>,
        leaving: &mut Leaving<'s>,
    ) -> Result<Worlds<'s>, Halt> {
        for step in steps {
            if worlds.rows.is_empty() {
                break;
            }
            let mut next = Worlds::over(&step.live);
            match &step.action {
                Action::Fired(rule) => {
                    self.fired.insert(*rule);
                    continue;
                }
                Action::Set(slot, value) => self.each(worlds, |this, chance| {
                    this.memory.slots[*slot] = this.memory.value(value)?;
                    this.emit(&mut next, chance)
                })?,
                Action::Change(slot, operator, amount, site) => self.each(worlds, |this, chance| {
                    this.memory.slots[*slot] = operator
                        .apply(this.memory.slots[*slot], this.memory.value(amount)?)
                        .map_err(|cause| cause.at(*site))?;
                    this.emit(&mut next, chance)
                })?,
                Action::Put(put) => self.each(worlds, |this, chance| {
                    let (slot, value) = this.memory.put(put)?;
                    this.memory.slots[slot] = value;
                    this.emit(&mut next, chance)
                })?,
                Action::Muster(muster) => self.muster(muster, worlds, &mut next)?,
                Action::Decide(decision) => self.each(worlds, |this, chance| {
                    let candidates = decision.candidates(&this.memory.slots);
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
    fn muster(&mut self, muster: &Muster, worlds: Worlds<'_>, next: &mut Worlds<'_>) -> Result<(), Halt> {
        let (written, mut draws) = (muster.writes(), Vec::<(usize, usize)>::new());
        self.each(worlds, |this, chance| {
            let before: Values = written.iter().map(|&slot| this.memory.slots[slot]).collect();
            loop {
                let (mut drawn, mut share) = (0, chance);
                muster.apply(&mut this.memory.slots, |ways| {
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
    ) -> Result<(), Halt> {
        for branch in branches {
            let tried = self.block(&branch.prelude, untried, leaving)?;
            let mut taken = Worlds::over(tried.slots);
            untried = Worlds::over(tried.slots);
            self.each(tried, |this, chance| {
                let holds = this.memory.holds(branch.condition)?;
                this.emit(if holds { &mut taken } else { &mut untried }, chance)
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
    ) -> Result<Worlds<'s>, Halt> {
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
    fn goes_on(&mut self, worlds: &Worlds<'_>, faint: f64, steps: u64) -> Result<bool, Halt> {
        let left = worlds.rows.total();
        if left <= faint || (left < NEGLIGIBLE && self.steps > 1_000) {
            self.cut += left;
            return Ok(false);
        }
        // This counts the passes of every world together. Only dice can tell if one alone is too long.
        self.steps += steps;
        if self.steps > limits::STEPS { Err(Halt::OverBudget) } else { Ok(true) }
    }

    fn roll(
        &mut self,
        roll: &Roll,
        readings: &[&(Slot, Reading<Expr>)],
        worlds: Worlds<'_>,
        next: &mut Worlds<'_>,
    ) -> Result<(), Halt> {
        self.latest = Some(roll.site);
        let keeps_dice = roll.holders.iter().any(|&holder| next.slots.has(holder));
        let is_constant = roll.inputs().all(|input| input.number().is_some());
        let mut latest: Option<(Vec<Reading<i64>>, Arc<Distribution>)> = None;
        self.each(worlds, |this, chance| {
            if latest.is_none() || !is_constant {
                let pool = this.memory.pool(roll)?;
                let asked =
                    readings.iter().map(|(_, reading)| this.memory.reading(reading)).collect::<Result<Vec<_>, _>>()?;
                let answer = this.answer((pool, (!keeps_dice).then(|| asked.clone())))?;
                latest = Some((asked, answer));
            }
            let (asked, answer) = latest.as_ref().expect("just worked out");
            this.cut += chance * answer.cut;
            answer.rows.iter().try_for_each(|(row, share)| {
                for (at, (slot, _)) in readings.iter().enumerate() {
                    this.memory.slots[*slot] = if keeps_dice { asked[at].of(row) } else { row[at] };
                }
                if keeps_dice {
                    let held = this.hold(row)?;
                    roll.holders.iter().for_each(|&holder| this.memory.slots[holder] = held);
                }
                this.emit(next, chance * share)
            })
        })
    }

    fn answer(&mut self, question: Asked) -> Result<Arc<Distribution>, OverBudget> {
        self.budget.spend(4)?;
        if let Some(answer) = self.answers.get(&question) {
            return Ok(Arc::clone(answer));
        }
        let answer = Arc::new(dice::distribution(
            &question.0,
            question.1.as_deref().map_or(Record::Dice, Record::Readings),
            &mut self.budget,
        )?);
        self.budget.keep(answer.rows.iter().map(|(row, _)| row.len() + 7).sum::<usize>() + 30)?;
        self.answers.insert(question, Arc::clone(&answer));
        Ok(answer)
    }

    /// What a slot holds for these dice, if they have ever been held.
    pub fn held(&self, dice: &[i64]) -> Option<i64> {
        self.held.get(dice).map(|&index| index as i64)
    }

    fn hold(&mut self, dice: &Values) -> Result<i64, OverBudget> {
        self.budget.spend(1 + dice.len() / 4)?;
        if let Some(&index) = self.held.get(dice) {
            return Ok(index as i64);
        }
        self.budget.keep(2 * dice.len() + 12)?;
        self.held.insert(dice.clone(), self.memory.held.len());
        self.memory.held.push(dice.to_vec());
        Ok(self.memory.held.len() as i64 - 1)
    }

    fn draw(&mut self, draw: &Draw, worlds: Worlds<'_>, next: &mut Worlds<'_>) -> Result<(), Halt> {
        self.latest = Some(draw.site);
        let sums: Vec<_> = draw.sums.iter().filter(|(slot, _)| next.slots.has(*slot)).collect();
        let kinds: Vec<Slot> = draw.kinds.clone().filter(|&slot| !draw.returns && next.slots.has(slot)).collect();
        self.budget.spend_products(kinds.len() * draw.kinds.len())?;
        let one_kind: Vec<Vec<i64>> =
            kinds.iter().map(|&kind| draw.kinds.clone().map(|slot| i64::from(slot == kind)).collect()).collect();
        let weights: Vec<&[i64]> =
            sums.iter().map(|(_, weights)| &**weights).chain(one_kind.iter().map(Vec::as_slice)).collect();
        self.each(worlds, |this, chance| {
            let bag = this.memory.slots[draw.kinds.clone()].to_vec();
            let hands = dice::bag::distribution(&bag, this.memory.wanted(draw)?, &weights, &mut this.budget)?;
            hands.into_iter().try_for_each(|(row, share)| {
                sums.iter().zip(&row).for_each(|((slot, _), &sum)| this.memory.slots[*slot] = sum);
                kinds
                    .iter()
                    .zip(&row[sums.len()..])
                    .for_each(|(&slot, taken)| this.memory.slots[slot] = bag[slot - draw.kinds.start] - taken);
                this.emit(next, chance * share)
            })
        })
    }
}
