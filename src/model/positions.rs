//! A fight with decisions, as every position that it can reach and the moves between them.
//!
//! Where nothing is left to chance or choice, the fight is followed straight on, so such places take no room.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::explore::last_distinct_round;
use super::fight_model::FightModel;
use super::state::States;
use super::transitions::Spread;
use super::unsolved::Unsolved;
use crate::dice::Budget;
use crate::limits;
use crate::program::{BlockId, Fight, Memory, NO_OPTION, Onward, Options, Program, Question, ROUND, RuleSet};

#[derive(Clone, Copy)]
pub enum Kind {
    /// It has one move.
    Chance,
    /// It has a move for each option that is allowed, in order. If side `a` has just one, a last move takes none.
    Choice { decision: u32, allowed: Options, habits: Options },
    /// With who is out.
    Over([bool; 2]),
}

pub struct Position {
    pub kind: Kind,
    /// The earliest in which it is reached.
    pub round: u32,
    /// Empty if it is over, or if time always runs out first.
    pub moves: Range<u32>,
}

pub struct Move {
    pub outcomes: Range<u32>,
    /// Its place among the sets of rules that fire.
    pub fired: u32,
}

/// Position 0 is the start.
pub struct Positions<'p> {
    pub model: FightModel<'p>,
    pub all: Vec<Position>,
    pub moves: Vec<Move>,
    /// By outcome: twice the position that it leads to, and one more if that is in the next round.
    pub targets: Vec<u32>,
    pub chances: Vec<f64>,
    pub fired: IndexSet<RuleSet, FxBuildHasher>,
    pub states: States,
    /// By block.
    decisions: Vec<Option<usize>>,
    last_round: i64,
}

/// What exploring needs, and the finished positions do not.
struct Search {
    memory: Memory,
    /// The slots as the move began, and as they were before a step that may have to be taken back.
    saved: [Vec<i64>; 2],
    /// Those of the round in hand come first.
    waiting: VecDeque<u32>,
    fired: RuleSet,
    /// Whether nothing asks about the end, so that the state between two rounds is of no interest.
    skips_round_ends: bool,
}

impl<'p> Positions<'p> {
    /// The program has been cut at its decisions. With `has_bans`, side `a` may lose its only option.
    pub fn explore(program: &'p Program, fight: &'p Fight, budget: Budget, has_bans: bool) -> Result<Self, Unsolved> {
        let model = FightModel::new(program, fight, budget)?;
        let mut this = Self {
            all: vec![Position { kind: Kind::Chance, round: 0, moves: 0..0 }],
            moves: Vec::new(),
            targets: Vec::new(),
            chances: Vec::new(),
            fired: IndexSet::default(),
            states: States::new(&model.liveness, |_| true),
            decisions: fight.blocks.iter().map(|block| program.decision_at(block)).collect(),
            last_round: last_distinct_round(&model),
            model,
        };
        let mut search = Search {
            memory: Memory::new(program.slots),
            saved: Default::default(),
            waiting: VecDeque::from([0]),
            fired: RuleSet::default(),
            skips_round_ends: program.end_questions().next().is_none() && this.last_round == 1,
        };
        while let Some(at) = search.waiting.pop_front().map(|at| at as usize) {
            if this.all[at].moves.is_empty() && this.all[at].round <= fight.max_rounds {
                this.expand(at, has_bans, &mut search).map_err(|unsolved| match unsolved {
                    Unsolved::TooLarge(_) if this.all.len() > 1_000 => this.too_large(),
                    other => other,
                })?;
            }
            if this.all.len() > limits::POSITIONS || this.targets.len() > limits::POSITION_OUTCOMES {
                return Err(this.too_large());
            }
        }
        Ok(this)
    }

    pub fn too_large(&self) -> Unsolved {
        Unsolved::TooLarge(self.states.largest(self.model.program, std::iter::empty()))
    }

    fn expand(&mut self, at: usize, has_bans: bool, search: &mut Search) -> Result<(), Unsolved> {
        let (first, block) = (self.moves.len() as u32, BlockId(self.states.block(at)));
        let (into, options) = match self.all[at].kind {
            Kind::Choice { decision, allowed, .. } => {
                let decision = &self.model.program.decisions[decision as usize];
                let none = (has_bans && decision.side == 0 && allowed.count() == 1).then_some(NO_OPTION);
                (Some(decision.into), allowed.each().map(|option| option as i64).chain(none).collect())
            }
            _ => (None, smallvec::SmallVec::<[i64; 8]>::from_slice(&[NO_OPTION])),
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
    fn step(&self, block: BlockId, outcome: &[i64], memory: &mut Memory) -> Result<(Onward, bool), Unsolved> {
        let (fight, has_crossed) = (self.model.fight, std::cell::Cell::new(false));
        let applied = self.model.transitions.footprint(fight.routine(block)).apply(outcome, &mut memory.slots);
        applied.ok_or_else(|| Unsolved::TooLarge("a number".to_owned()))?;
        let next_round = |round: i64| {
            has_crossed.set(true);
            Some(self.last_round.min(round + 1))
        };
        let onward = fight.leave(block, memory, |memory, side| memory.holds(&fight.out[side]), next_round)?;
        fight.rota.iter().for_each(|rota| rota.tidy(&mut memory.slots));
        Ok((onward, has_crossed.get()))
    }

    fn add_move(&mut self, block: BlockId, round: u32, search: &mut Search) -> Result<(), Unsolved> {
        let (spread, first) = (self.spread(block, &search.memory.slots)?, self.targets.len() as u32);
        search.saved[0].clone_from(&search.memory.slots);
        search.fired.clone_from(&spread.fired);
        for (outcome, chance) in &spread.rows {
            search.memory.slots.copy_from_slice(&search.saved[0]);
            let stepped = self.step(block, outcome, &mut search.memory)?;
            let (onward, has_crossed) = self.follow(stepped, round, search)?;
            let target = self.reach(onward, round + u32::from(has_crossed), has_crossed, search);
            self.targets.push(2 * target + u32::from(has_crossed));
            self.chances.push(*chance);
        }
        let fired =
            self.fired.get_index_of(&search.fired).unwrap_or_else(|| self.fired.insert_full(search.fired.clone()).0);
        self.moves.push(Move { outcomes: first..self.targets.len() as u32, fired: fired as u32 });
        Ok(())
    }

    /// Goes on for as long as that is certain. It passes the end of at most one round, and the fight cannot then
    /// end, since time might have run out first.
    fn follow(
        &mut self,
        (mut onward, mut has_crossed): (Onward, bool),
        round: u32,
        search: &mut Search,
    ) -> Result<(Onward, bool), Unsolved> {
        let may_cross = search.skips_round_ends && round < self.model.fight.max_rounds;
        while let Onward::To(block) = onward
            && self.decisions[block.0].is_none()
            && (may_cross || !has_crossed)
        {
            let spread = self.spread(block, &search.memory.slots)?;
            let [(only, _)] = &spread.rows[..] else { break };
            search.saved[1].clone_from(&search.memory.slots);
            let (next, crosses) = self.step(block, only, &mut search.memory)?;
            if has_crossed && (crosses || matches!(next, Onward::Over(_))) {
                search.memory.slots.copy_from_slice(&search.saved[1]);
                break;
            }
            search.fired.merge(&spread.fired);
            (onward, has_crossed) = (next, has_crossed || crosses);
        }
        Ok((onward, has_crossed))
    }

    fn reach(&mut self, onward: Onward, round: u32, has_crossed: bool, search: &mut Search) -> u32 {
        let slots = &search.memory.slots;
        let (at, is_new) = self.states.add(onward, slots);
        if is_new {
            let kind = match onward {
                Onward::Over(out) => Kind::Over(out),
                Onward::To(block) => self.decisions[block.0].map_or(Kind::Chance, |at| {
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
                Onward::Over(_) => {}
                Onward::To(_) if has_crossed => search.waiting.push_back(at as u32),
                Onward::To(_) => search.waiting.push_front(at as u32),
            }
        }
        at as u32
    }

    /// Where a move leads, each with its chance.
    #[inline]
    pub fn outcomes(&self, of: u32) -> impl Iterator<Item = (usize, f64)> {
        let Range { start, end } = self.moves[of as usize].outcomes;
        let range = start as usize..end as usize;
        self.targets[range.clone()].iter().map(|&target| target as usize).zip(self.chances[range].iter().copied())
    }

    /// Every position, each after all those that it leads to within its round.
    pub fn last_first(&self) -> Vec<u32> {
        fn height(positions: &Positions<'_>, at: usize, heights: &mut [Option<u32>]) -> u32 {
            if heights[at].is_none() {
                let targets = positions.all[at].moves.clone().flat_map(|of| positions.outcomes(of));
                let within = targets.filter(|(target, _)| target % 2 == 0);
                heights[at] = within.map(|(target, _)| 1 + height(positions, target / 2, heights)).max().or(Some(0));
            }
            heights[at].unwrap_or(0)
        }
        let (mut heights, mut order) = (vec![None; self.all.len()], Vec::from_iter(0..self.all.len() as u32));
        order.sort_by_cached_key(|&at| height(self, at as usize, &mut heights));
        order
    }

    /// The position of a fight that the interpreter is playing, if a decision opens this block.
    pub fn find(&self, block: BlockId, memory: &Memory) -> Option<usize> {
        self.decisions[block.0]?;
        let mut slots = memory.slots.clone();
        slots[ROUND] = slots[ROUND].min(self.last_round);
        self.model.fight.rota.iter().for_each(|rota| rota.tidy(&mut slots));
        for &holder in self.model.program.rolls.iter().flat_map(|roll| &roll.holders) {
            slots[holder] = self.model.transitions.held(&memory.held[memory.slots[holder] as usize]).unwrap_or(0);
        }
        self.states.find(Onward::To(block), &slots)
    }

    /// A question's answers, of a fight that ended here. `slots` is room to work in.
    pub fn answers(
        &mut self,
        question: &Question,
        at: usize,
        round: u32,
        slots: &mut [i64],
    ) -> Result<Arc<Spread>, Unsolved> {
        self.states.load(at, slots);
        slots[ROUND] = round.into();
        let key = self.model.transitions.footprint(question.routine).key_of(slots);
        self.model.transitions.spread(question.routine, key)
    }
}
