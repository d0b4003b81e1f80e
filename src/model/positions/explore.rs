//! Finding every position, round by round.
//!
//! Where nothing is left to chance or choice, the fight is followed straight on, so such places take no room.

use std::collections::VecDeque;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::graph::{Components, Kind, Move, Position, Positions};
use super::played::{Played, Plays};
use super::recent::{Recent, Weights};
use crate::dice::Budget;
use crate::limits;
use crate::model::explore::last_distinct_round;
use crate::model::state::States;
use crate::model::{FightModel, Unsolved};
use crate::program::liveness::Live;
use crate::program::{Among, BlockId, Fight, Memory, NO_OPTION, Next, Options, Program, ROUND, RoutineId, RuleSet};

/// Past this many positions, it is the state that is too large, whichever roll broke the budget.
const FEW_POSITIONS: usize = 1_000;
const POSITIONS_PER_POLL: usize = 1_024;
/// The number of the empty set of rules.
const NONE_FIRED: u32 = 0;

/// Where an outcome leads, and the set of rules that fire on the way.
#[derive(Clone, Copy, Default)]
struct Destination {
    target: u32,
    fired: u32,
}

/// What exploring needs, and the finished positions do not.
struct Frontier {
    memory: Memory,
    /// The slots as the move began, and as they were before a step that may have to be taken back.
    saved: [Vec<i64>; 2],
    /// Those of the round in hand come first.
    waiting: VecDeque<u32>,
    plays: Plays,
    /// By block: the slots that matter after its routine, and that an outcome leaves alone or only adds to.
    carried: Vec<Live>,
    /// By the state that a routine leaves. Most are left by many moves.
    destinations: Recent<Destination>,
    /// Of two sets of rules, by their numbers.
    unions: FxHashMap<[u32; 2], u32>,
    /// Whether the state between two rounds is of no interest: nothing asks about the end, and this round is not the last.
    skips_round_ends: bool,
}

impl<'p> Positions<'p> {
    /// The program has been cut at its decisions. With `has_bans`, side `a` may lose its only option.
    pub fn explore(program: &'p Program, fight: &'p Fight, budget: Budget, has_bans: bool) -> Result<Self, Unsolved> {
        let cancellation = budget.cancellation.clone();
        let model = FightModel::new(program, fight, budget)?;
        let mut this = Self {
            cancellation,
            all: vec![Position { kind: 0, round: 0, moves: 0..0 }],
            kinds: IndexSet::from_iter([Kind::Chance]),
            start: 0,
            state_numbers: Vec::new(),
            places: Vec::new(),
            heights: Vec::new(),
            components: Components::default(),
            moves: Vec::new(),
            targets: Vec::new(),
            chances: Vec::new(),
            fired: IndexSet::from_iter([RuleSet::default()]),
            states: States::new(&model.liveness, |_| true),
            decisions: fight.blocks.iter().map(|block| program.decision_at(block)).collect(),
            last_round: last_distinct_round(&model),
            model,
        };
        let carried = |routine: RoutineId| {
            let footprint = this.model.transitions.footprint(routine);
            this.model.liveness.after[routine.0].only(|slot| !footprint.written.has(slot) || footprint.added.has(slot))
        };
        let mut search = Frontier {
            memory: Memory::new(program.slots),
            saved: Default::default(),
            waiting: VecDeque::from([0]),
            plays: Plays::new(Weights::new(program.slots, fight.blocks.len())),
            carried: fight.blocks.iter().map(|block| block.routine.map(carried).unwrap_or_default()).collect(),
            destinations: Recent::new(),
            unions: FxHashMap::default(),
            skips_round_ends: program.end_questions().next().is_none() && this.last_round == 1,
        };
        while let Some(at) = search.waiting.pop_front().map(|at| at as usize) {
            if this.all[at].round == fight.max_rounds && std::mem::take(&mut search.skips_round_ends) {
                search.destinations = Recent::new();
            }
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
        drop(search);
        this.arrange()?;
        Ok(this)
    }

    fn expand(&mut self, at: usize, has_bans: bool, search: &mut Frontier) -> Result<(), Unsolved> {
        let (first, block) = (self.moves.len() as u32, BlockId(self.states.block(at)));
        let (into, allowed, may_take_none) = match self.kind(at) {
            Kind::Choice { decision, allowed, .. } => {
                let decision = &self.model.program.decisions[decision as usize];
                let may_be_banned = has_bans && decision.side == 0 && decision.among == Among::Options;
                (Some(decision.into), allowed, may_be_banned && allowed.count() == 1)
            }
            _ => (None, Options(0), true),
        };
        // Where nothing reads the round, any will do.
        search.memory.slots[ROUND] = 0;
        self.states.load(at, &mut search.memory.slots);
        for option in allowed.each().map(|option| option as i64).chain(may_take_none.then_some(NO_OPTION)) {
            into.inspect(|&into| search.memory.slots[into] = option);
            self.add_move(block, self.all[at].round, search)?;
        }
        self.all[at].moves = first..self.moves.len() as u32;
        Ok(())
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

    /// Leaves the memory as it was.
    fn add_move(&mut self, block: BlockId, round: u32, search: &mut Frontier) -> Result<(), Unsolved> {
        let (played, first_target) = (search.plays.get(self, block, &search.memory.slots)?, self.targets.len() as u32);
        let carried = search.plays.weights.of_state(block, &search.carried[block.0], &search.memory.slots);
        let (mut fired, mut merged) = (played.fired, NONE_FIRED);
        for outcome in played.outcomes() {
            let left = carried + search.plays.changes[outcome];
            let destination = match search.destinations.get(left) {
                Some(destination) => destination,
                None => self
                    .follow(block, outcome, round, search)
                    .map(|destination| search.destinations.set(left, destination))?,
            };
            self.targets.push(destination.target);
            if std::mem::replace(&mut merged, destination.fired) != destination.fired {
                fired = self.union([fired, destination.fired], search);
            }
        }
        self.moves.push(Move { first_target, first_chance: played.first_chance, outcomes: played.count, fired });
        Ok(())
    }

    #[inline]
    fn union(&mut self, sets: [u32; 2], search: &mut Frontier) -> u32 {
        if sets[0] == sets[1] || sets.contains(&NONE_FIRED) {
            return sets[0].max(sets[1]);
        }
        *search.unions.entry(sets).or_insert_with(|| {
            let mut both = self.fired[sets[0] as usize].clone();
            both.merge(&self.fired[sets[1] as usize]);
            self.fired.insert_full(both).0 as u32
        })
    }

    /// Plays an outcome, and goes on for as long as that is certain. It passes the end of at most one round, and the
    /// fight cannot then end, since time might have run out first.
    #[inline(never)]
    fn follow(
        &mut self,
        block: BlockId,
        outcome: usize,
        round: u32,
        search: &mut Frontier,
    ) -> Result<Destination, Unsolved> {
        search.saved[0].clone_from(&search.memory.slots);
        let (mut onward, mut has_crossed) = self.step(block, search.plays.row(outcome), &mut search.memory)?;
        let mut fired = NONE_FIRED;
        while let Next::To(block) = onward
            && self.decisions[block.0].is_none()
            && (search.skips_round_ends || !has_crossed)
            && let played @ Played { count: 1, .. } = search.plays.get(self, block, &search.memory.slots)?
        {
            if has_crossed {
                search.saved[1].clone_from(&search.memory.slots);
            }
            let (next, crosses) = self.step(block, search.plays.row(played.outcomes().start), &mut search.memory)?;
            if has_crossed && (crosses || matches!(next, Next::Over(_))) {
                std::mem::swap(&mut search.memory.slots, &mut search.saved[1]);
                break;
            }
            (onward, has_crossed, fired) = (next, has_crossed || crosses, self.union([fired, played.fired], search));
        }
        let position = self.reach(onward, round + u32::from(has_crossed), has_crossed, search);
        std::mem::swap(&mut search.memory.slots, &mut search.saved[0]);
        Ok(Destination { target: 2 * position + u32::from(has_crossed), fired })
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
            self.all.push(Position { kind: self.kinds.insert_full(kind).0 as u32, round: u32::MAX, moves: 0..0 });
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
