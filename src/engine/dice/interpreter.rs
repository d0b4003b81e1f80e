//! Running statements on the state of one duel.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use crate::board::Navigator;
use crate::dice::{self, Mark, Pool};
use crate::engine::work::Work;
use crate::limits;
use crate::program::{
    BlockId, BoardOp, Decision, Draw, ErrorCause, Fight, FightState, Group, Guide, Memory, Player, Program, Question,
    RoutineId, RuleSet, RuntimeError, Site, Situation, Slot, SpotList, Stmt,
};
use crate::scenario::PlayPolicy;

/// The interpreter counts one step for each statement or die.
pub const NANOSECONDS_PER_STEP: u64 = 5;

/// Told of all that happens. `()` ignores it at no cost.
#[allow(unused_variables)]
pub trait Observer {
    fn routine(&mut self, memory: &Memory) {}
    fn statement(&mut self, statement: &Stmt, memory: &Memory) {}
    fn marked(&mut self, mark: Mark, face: i64) {}
    fn rolled(&mut self, pool: &Pool<i64>, kept: &[i64]) {}
    fn drew(&mut self, draw: &Draw, hand: &[i64], memory: &Memory) {}
    fn chanced(&mut self, odds: [i64; 2], came_up: bool) {}
    fn changed(&mut self, slot: Slot, before: i64, after: i64) {}
    /// On a board, with the work that it took.
    fn searched(&mut self, work: u64) {}
    /// An option that it imposes, whoever plays how.
    fn choose(&mut self, situation: &Situation<'_>, rng: &mut Pcg64Mcg) -> Option<i64> {
        None
    }
    /// With the position, if a guide knows it.
    fn decided(&mut self, decision: &Decision, memory: &Memory, position: Option<usize>) {}
}

impl Observer for () {}

struct Prepared {
    /// The dice, if they are the same every time.
    pool: Option<Pool<i64>>,
    ordered: bool,
}

pub struct Interpreter<'p, O> {
    program: &'p Program,
    rolls: Vec<Prepared>,
    pub guide: Option<&'p dyn Guide>,
    /// Of the decision that opens the block in hand.
    position: Option<usize>,
    pub rng: Pcg64Mcg,
    scratch: Vec<i64>,
    saved: Vec<i64>,
    navigator: Option<Box<Navigator>>,
    lists: Vec<SpotList>,
    /// In this run of the phase, in dice: a step is [`limits::DICE_PER_STEP`] of them.
    work: u64,
    is_in_run: bool,
    /// All the work of the earlier runs.
    pub past_work: u64,
    pub used_chance: bool,
    pub memory: Memory,
    pub fired: RuleSet,
    pub observer: O,
}

struct Slots<'m> {
    slots: &'m mut [i64],
    standing: Group,
}

impl FightState for Slots<'_> {
    #[inline]
    fn get(&self, slot: Slot) -> i64 {
        self.slots[slot]
    }

    #[inline]
    fn set(&mut self, slot: Slot, value: i64) {
        self.slots[slot] = value;
    }

    #[inline]
    fn stands(&self, fighter: usize) -> bool {
        self.standing.has(self.slots, fighter)
    }
}

enum Flow {
    Next,
    Stop,
    Break,
}

impl<'p, O: Observer> Interpreter<'p, O> {
    pub fn new(program: &'p Program, rng: Pcg64Mcg, observer: O) -> Self {
        let rolls = program.rolls.iter().map(|roll| Prepared { pool: roll.fixed_pool(), ordered: roll.needs_order() });
        let mut memory = Memory::new(program.slots);
        memory.held.resize(program.rolls.len(), Vec::new());
        Self {
            program,
            rolls: rolls.collect(),
            guide: None,
            position: None,
            rng,
            scratch: Vec::new(),
            saved: Vec::new(),
            navigator: program.bodies.as_ref().map(|bodies| Box::new(Navigator::new(bodies.board.clone()))),
            lists: vec![SpotList::default(); program.bodies.as_ref().map_or(0, |bodies| bodies.lists)],
            work: 0,
            is_in_run: false,
            past_work: 0,
            used_chance: false,
            memory,
            fired: RuleSet::default(),
            observer,
        }
    }

    fn block(&mut self, body: &[Stmt]) -> Result<Flow, RuntimeError> {
        for statement in body {
            self.observer.statement(statement, &self.memory);
            match statement {
                Stmt::Set(slot, value) => self.set(*slot, self.memory.value(value)?),
                Stmt::Change(slot, operator, amount, site) => {
                    let changed = operator.apply(self.memory.slots[*slot], self.memory.value(amount)?);
                    self.set(*slot, changed.map_err(|cause| cause.at(*site))?);
                }
                Stmt::Put(put) => self.memory.put(put).map(|(slot, value)| self.set(slot, value))?,
                Stmt::GroupOp(group_op) => {
                    group_op.apply(&mut self.memory.slots, |ways| self.rng.random_range(0..ways as u32) as usize)
                }
                Stmt::Roll(roll) => self.roll(*roll)?,
                Stmt::Board(op) => self.on_board(op)?,
                Stmt::Draw(draw) => self.draw(&self.program.draws[*draw])?,
                Stmt::Choose(arms) => {
                    for arm in arms {
                        if !arm.prelude.is_empty()
                            && let left @ (Flow::Stop | Flow::Break) = self.block(&arm.prelude)?
                        {
                            return Ok(left);
                        }
                        if self.memory.holds(&arm.condition)? {
                            match self.block(&arm.body)? {
                                Flow::Next => break,
                                left => return Ok(left),
                            }
                        }
                    }
                }
                Stmt::Repeat { counter, body, steps, site } => {
                    for _ in 0..counter.map_or(i64::MAX, |counter| self.memory.slots[counter]) {
                        self.spend(steps * limits::DICE_PER_STEP, *site)?;
                        match self.block(body)? {
                            Flow::Stop => return Ok(Flow::Stop),
                            Flow::Break => break,
                            Flow::Next => {}
                        }
                    }
                }
                Stmt::Run(body) => {
                    // A reaction's run is part of the phase that it interrupts, and shares its limit.
                    let is_nested = std::mem::replace(&mut self.is_in_run, true);
                    self.past_work += if is_nested { 0 } else { std::mem::take(&mut self.work) } + body.len() as u64;
                    let ran = self.block(body);
                    self.is_in_run = is_nested;
                    ran?;
                }
                Stmt::Stop => return Ok(Flow::Stop),
                Stmt::Fired(rule) => self.fired.insert(*rule),
                Stmt::Break => return Ok(Flow::Break),
                Stmt::Chance(slot, odds) => {
                    let odds = self.memory.odds(odds)?;
                    let came_up = self.rng.random_range(0..odds[1]) < odds[0];
                    (self.memory.slots[*slot], self.used_chance) = (came_up.into(), true);
                    self.observer.chanced(odds, came_up);
                }
                Stmt::Decide(decision) | Stmt::Resume(decision) => self.decide(&self.program.decisions[*decision]),
                Stmt::Keep(_) | Stmt::ReplayMarker(..) | Stmt::Comparing(_) | Stmt::Area(..) | Stmt::Say(_) => {}
            }
        }
        Ok(Flow::Next)
    }

    #[inline]
    fn set(&mut self, slot: Slot, value: i64) {
        let before = std::mem::replace(&mut self.memory.slots[slot], value);
        self.observer.changed(slot, before, value);
    }

    #[inline]
    fn spend(&mut self, work: u64, site: Site) -> Result<(), RuntimeError> {
        self.work += work;
        if self.work > limits::STEPS * limits::DICE_PER_STEP { Err(ErrorCause::TooManySteps.at(site)) } else { Ok(()) }
    }

    #[inline]
    fn roll(&mut self, index: usize) -> Result<(), RuntimeError> {
        let (roll, prepared) = (&self.program.rolls[index], &self.rolls[index]);
        let varying;
        let pool = match &prepared.pool {
            Some(pool) => pool,
            None => {
                varying = self.memory.pool(roll)?;
                &varying
            }
        };
        let thrown = dice::roll(pool, prepared.ordered, &mut self.rng, &mut self.scratch, |mark, face| {
            self.observer.marked(mark, face)
        });
        let thrown = thrown.map_err(|bad| ErrorCause::Dice(bad).at(roll.site))?;
        self.observer.rolled(pool, &self.scratch);
        self.used_chance = true;
        for (slot, reading) in &roll.readings {
            self.memory.slots[*slot] = self.memory.reading(reading)?.of(&self.scratch);
        }
        if !roll.holders.is_empty() {
            std::mem::swap(&mut self.memory.held[index], &mut self.scratch);
            roll.holders.iter().for_each(|&holder| self.memory.slots[holder] = index as i64);
        }
        // A handful of dice is part of its statement's step.
        self.past_work += thrown;
        self.spend(thrown - thrown % limits::DICE_PER_STEP, roll.site)
    }

    #[inline(never)]
    fn on_board(&mut self, op: &BoardOp) -> Result<(), RuntimeError> {
        let (bodies, navigator) =
            self.program.bodies.as_ref().zip(self.navigator.as_mut()).expect("a fight on a board");
        let mut state = Slots { slots: &mut self.memory.slots, standing: bodies.standing };
        op.apply(bodies, &mut state, &mut self.lists[op.cursor.list], navigator, &mut self.rng)?;
        let work = navigator.take_work() + if op.is_search() { 2 * bodies.standing.among.count() as u64 } else { 0 };
        self.observer.searched(work);
        (self.past_work, self.used_chance) = (self.past_work + work, true);
        Ok(())
    }

    fn decide(&mut self, decision: &Decision) {
        let (slots, position) = (&self.memory.slots, self.position.take());
        let situation = Situation { decision, slots, position };
        let option = (self.observer.choose(&situation, &mut self.rng))
            .or_else(|| self.guide?.choice(&situation, &mut self.rng))
            .or_else(|| (decision.way == PlayPolicy::Random).then(|| situation.at_random(&mut self.rng)));
        self.used_chance |= decision.way == PlayPolicy::Random;
        self.memory.slots[decision.into] = option.unwrap_or_else(|| decision.by_habit(slots) as i64);
        self.observer.decided(decision, &self.memory, position);
    }

    /// Plays one fight, and gives side `a`'s score or the goal.
    pub fn payoff(&mut self) -> Result<f64, RuntimeError> {
        let program = self.program;
        let ending = program.fight.as_ref().expect("a scenario with a duel").play(self)?;
        let Some(goal) = program.goal.map(|goal| &program.measures[goal]) else { return Ok(ending.score()) };
        Ok(goal.unit.read(self.answer(goal)?))
    }

    /// Since it was last asked.
    pub fn take_work(&mut self) -> Work {
        Work(NANOSECONDS_PER_STEP * std::mem::take(&mut self.past_work))
    }

    fn draw(&mut self, draw: &Draw) -> Result<(), RuntimeError> {
        let wanted = self.memory.wanted(draw)?;
        dice::bag::draw(&mut self.memory.slots[draw.kinds.clone()], wanted, &mut self.rng, &mut self.scratch);
        self.observer.drew(draw, &self.scratch, &self.memory);
        self.used_chance = true;
        for (slot, weights) in &draw.sums {
            self.memory.slots[*slot] = weights.iter().zip(&self.scratch).map(|(weight, tokens)| weight * tokens).sum();
        }
        let work = self.scratch.iter().sum::<i64>() as u64 * (1 + self.scratch.len() as u64 / 8);
        self.spend(work - work % limits::DICE_PER_STEP, draw.site)
    }
}

impl<O: Observer> Player for Interpreter<'_, O> {
    type Error = RuntimeError;

    fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    #[inline]
    fn enter(&mut self, block: BlockId) {
        let Some(guide) = self.guide else { return };
        if block == Fight::START {
            // A slot may count as state before it is first set, and the last duel's value would then hide the position.
            self.memory.slots.fill(0);
        }
        self.position = guide.position(block, &self.memory);
    }

    fn answer(&mut self, question: &Question) -> Result<i64, RuntimeError> {
        self.saved.clone_from(&self.memory.slots);
        self.run(question.routine)?;
        std::mem::swap(&mut self.saved, &mut self.memory.slots);
        Ok(self.saved[question.answer])
    }

    #[inline]
    fn run(&mut self, routine: RoutineId) -> Result<(), RuntimeError> {
        self.observer.routine(&self.memory);
        for body in self.program.statements(routine) {
            if !body.is_empty() {
                self.past_work += std::mem::take(&mut self.work) + 1;
                self.block(body)?;
            }
        }
        Ok(())
    }
}

/// An interpreter that gives up, with no error, once it has done this much work.
pub struct Capped<'p, O>(pub Interpreter<'p, O>, pub u64);

impl<O: Observer> Player for Capped<'_, O> {
    type Error = Option<RuntimeError>;

    fn memory(&mut self) -> &mut Memory {
        &mut self.0.memory
    }

    fn enter(&mut self, block: BlockId) {
        self.0.enter(block);
    }

    fn run(&mut self, routine: RoutineId) -> Result<(), Option<RuntimeError>> {
        if self.0.past_work > self.1 { Err(None) } else { Ok(self.0.run(routine)?) }
    }

    fn answer(&mut self, question: &Question) -> Result<i64, Option<RuntimeError>> {
        Ok(self.0.answer(question)?)
    }
}
