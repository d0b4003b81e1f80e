//! Finding every position, round by round.
//!
//! Where nothing is left to chance or choice, the fight is followed straight on, so such places take no room.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::{Kind, Move, Position, Positions};
use crate::dice::{Budget, Values};
use crate::limits;
use crate::model::explore::last_distinct_round;
use crate::model::state::States;
use crate::model::{FightModel, Spread, Unsolved};
use crate::program::{Among, BlockId, Fight, Memory, NO_OPTION, Next, Program, ROUND, RuleSet};

/// Past this many positions, it is the state that is too large, whichever roll broke the budget.
const FEW_POSITIONS: usize = 1_000;
const POSITIONS_PER_POLL: usize = 1_024;

/// What exploring needs, and the finished positions do not.
struct Frontier {
    memory: Memory,
    /// The slots as the move began, and as they were before a step that may have to be taken back.
    saved: [Vec<i64>; 2],
    /// Those of the round in hand come first.
    waiting: VecDeque<u32>,
    fired: RuleSet,
    /// Where each list of chances starts, by their bits.
    chances: FxHashMap<Values, u32>,
    /// Whether nothing asks about the end, so that the state between two rounds is of no interest.
    skips_round_ends: bool,
}

impl<'p> Positions<'p> {
    /// The program has been cut at its decisions. With `has_bans`, side `a` may lose its only option.
    pub fn explore(program: &'p Program, fight: &'p Fight, budget: Budget, has_bans: bool) -> Result<Self, Unsolved> {
        let cancellation = budget.cancellation.clone();
        let model = FightModel::new(program, fight, budget)?;
        let mut this = Self {
            cancellation,
            all: vec![Position { kind: Kind::Chance, round: 0, moves: 0..0 }],
            start: 0,
            state_numbers: Vec::new(),
            places: Vec::new(),
            heights: Vec::new(),
            components: OnceLock::new(),
            moves: Vec::new(),
            targets: Vec::new(),
            chances: Vec::new(),
            fired: IndexSet::default(),
            states: States::new(&model.liveness, |_| true),
            decisions: fight.blocks.iter().map(|block| program.decision_at(block)).collect(),
            last_round: last_distinct_round(&model),
            model,
        };
        let mut search = Frontier {
            memory: Memory::new(program.slots),
            saved: Default::default(),
            waiting: VecDeque::from([0]),
            fired: RuleSet::default(),
            chances: FxHashMap::default(),
            skips_round_ends: program.end_questions().next().is_none() && this.last_round == 1,
        };
        while let Some(at) = search.waiting.pop_front().map(|at| at as usize) {
            if this.all[at].moves.is_empty() && this.all[at].round <= fight.max_rounds {
                this.expand(at, has_bans, &mut search).map_err(|unsolved| match unsolved {
                    Unsolved::TooLarge(_) if this.all.len() > FEW_POSITIONS => this.too_large(),
                    other => other,
                })?;
            }
            if at % POSITIONS_PER_POLL == 0 && this.cancellation.is_requested() {
                return Err(Unsolved::Cancelled);
            }
            if this.all.len() > limits::POSITIONS || this.targets.len() > limits::POSITION_OUTCOMES {
                return Err(this.too_large());
            }
        }
        this.arrange()?;
        Ok(this)
    }

    fn expand(&mut self, at: usize, has_bans: bool, search: &mut Frontier) -> Result<(), Unsolved> {
        let (first, block) = (self.moves.len() as u32, BlockId(self.states.block(at)));
        let (into, options) = match self.all[at].kind {
            Kind::Choice { decision, allowed, .. } => {
                let decision = &self.model.program.decisions[decision as usize];
                let none = (has_bans && decision.side == 0 && decision.among == Among::Options && allowed.count() == 1)
                    .then_some(NO_OPTION);
                (Some(decision.into), allowed.each().map(|option| option as i64).chain(none).collect())
            }
            _ => (None, SmallVec::<[i64; 8]>::from_slice(&[NO_OPTION])),
        };
        for option in options {
            // Where nothing reads the round, any will do.
            search.memory.slots[ROUND] = 0;
            self.states.load(at, &mut search.memory.slots);
            into.inspect(|&into| search.memory.slots[into] = option);
            self.add_move(block, self.all[at].round, search)?;
        }
        self.all[at].moves = first..self.moves.len() as u32;
        Ok(())
    }

    fn spread(&mut self, block: BlockId, slots: &[i64]) -> Result<Arc<Spread>, Unsolved> {
        let routine = self.model.fight.routine(block);
        let key = self.model.transitions.footprint(routine).key_of(slots);
        self.model.transitions.spread(routine, key)
    }

    /// Plays one outcome of a block on the memory. Also says whether a round ended.
    fn step(&self, block: BlockId, outcome: &[i64], memory: &mut Memory) -> Result<(Next, bool), Unsolved> {
        let (fight, has_crossed) = (self.model.fight, std::cell::Cell::new(false));
        let applied = self.model.transitions.footprint(fight.routine(block)).apply(outcome, &mut memory.slots);
        applied.ok_or_else(|| Unsolved::TooLarge("a number".to_owned()))?;
        let next_round = |round: i64| {
            has_crossed.set(true);
            Some(self.last_round.min(round + 1))
        };
        let onward = fight.leave(block, memory, |memory, side| memory.holds(&fight.out[side]), next_round)?;
        fight.turn_order.iter().for_each(|turn_order| turn_order.tidy(&mut memory.slots));
        Ok((onward, has_crossed.get()))
    }

    fn add_move(&mut self, block: BlockId, round: u32, search: &mut Frontier) -> Result<(), Unsolved> {
        let (spread, first) = (self.spread(block, &search.memory.slots)?, self.targets.len() as u32);
        search.saved[0].clone_from(&search.memory.slots);
        search.fired.clone_from(&spread.fired);
        for (outcome, _) in &spread.rows {
            search.memory.slots.copy_from_slice(&search.saved[0]);
            let stepped = self.step(block, outcome, &mut search.memory)?;
            let (onward, has_crossed) = self.follow(stepped, round, search)?;
            let target = self.reach(onward, round + u32::from(has_crossed), has_crossed, search);
            self.targets.push(2 * target + u32::from(has_crossed));
        }
        let fired =
            self.fired.get_index_of(&search.fired).unwrap_or_else(|| self.fired.insert_full(search.fired.clone()).0);
        let chances = || spread.rows.iter().map(|(_, chance)| *chance);
        let first_chance =
            *search.chances.entry(chances().map(|chance| chance.to_bits() as i64).collect()).or_insert_with(|| {
                self.chances.extend(chances());
                (self.chances.len() - spread.rows.len()) as u32
            });
        self.moves.push(Move {
            first_target: first,
            first_chance,
            outcomes: spread.rows.len() as u32,
            fired: fired as u32,
        });
        Ok(())
    }

    /// Goes on for as long as that is certain. It passes the end of at most one round, and the fight cannot then
    /// end, since time might have run out first.
    fn follow(
        &mut self,
        (mut onward, mut has_crossed): (Next, bool),
        round: u32,
        search: &mut Frontier,
    ) -> Result<(Next, bool), Unsolved> {
        let may_cross = search.skips_round_ends && round < self.model.fight.max_rounds;
        while let Next::To(block) = onward
            && self.decisions[block.0].is_none()
            && (may_cross || !has_crossed)
        {
            let spread = self.spread(block, &search.memory.slots)?;
            let [(only, _)] = &spread.rows[..] else { break };
            search.saved[1].clone_from(&search.memory.slots);
            let (next, crosses) = self.step(block, only, &mut search.memory)?;
            if has_crossed && (crosses || matches!(next, Next::Over(_))) {
                search.memory.slots.copy_from_slice(&search.saved[1]);
                break;
            }
            search.fired.merge(&spread.fired);
            (onward, has_crossed) = (next, has_crossed || crosses);
        }
        Ok((onward, has_crossed))
    }

    fn reach(&mut self, onward: Next, round: u32, has_crossed: bool, search: &mut Frontier) -> u32 {
        let slots = &search.memory.slots;
        let (at, is_new) = self.states.add(onward, slots);
        if is_new {
            let kind = match onward {
                Next::Over(out) => Kind::Over(out),
                Next::To(block) => self.decisions[block.0].map_or(Kind::Chance, |at| {
                    let decision = &self.model.program.decisions[at];
                    Kind::Choice {
                        decision: at as u32,
                        allowed: decision.allowed(slots),
                        habits: decision.habits(slots),
                    }
                }),
            };
            self.all.push(Position { kind, round: u32::MAX, moves: 0..0 });
        }
        if round < self.all[at].round {
            self.all[at].round = round;
            match onward {
                Next::Over(_) => {}
                Next::To(_) if has_crossed => search.waiting.push_back(at as u32),
                Next::To(_) => search.waiting.push_front(at as u32),
            }
        }
        at as u32
    }
}
