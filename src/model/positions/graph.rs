//! Positions and moves, once they are all known.

use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::cancellation::Cancellation;
use crate::model::state::States;
use crate::model::{FightModel, Spread, Unsolved};
use crate::program::{BlockId, Memory, Next, Options, Question, ROUND, RuleSet, Slot};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// It has one move.
    Chance,
    /// It has a move for each option that is allowed, in order. If side `a` has just one, a last move takes none.
    Choice { decision: u32, allowed: Options, habits: Options },
    /// With who is out.
    Over([bool; 2]),
}

#[derive(Clone)]
pub struct Position {
    /// Its place among the kinds, of which there are few.
    pub(super) kind: u32,
    /// The earliest in which it is reached.
    pub round: u32,
    /// Empty if it is over, or if time always runs out first.
    pub moves: Range<u32>,
}

#[derive(Clone, Copy)]
pub struct Move {
    pub(super) first_target: u32,
    /// Moves with the same chances share them.
    pub(super) first_chance: u32,
    pub(super) outcomes: u32,
    /// Its place among the sets of rules that fire.
    pub fired: u32,
}

/// Each component comes after all that it leads to. Within one, so does each position, as far as cycles allow.
#[derive(Default)]
pub struct Components {
    pub(super) order: Vec<u32>,
    pub(super) ends: Vec<(u32, u32)>,
}

impl Components {
    /// Each with the number of its *heads*: those led to from a position that does not come after them. A lone head is last.
    pub fn each(&self) -> impl DoubleEndedIterator<Item = (&[u32], u32)> {
        self.ends.iter().enumerate().map(|(at, &(end, heads))| {
            let start = at.checked_sub(1).map_or(0, |before| self.ends[before].0);
            (&self.order[start as usize..end as usize], heads)
        })
    }
}

pub struct Positions<'p> {
    /// Every pass over the positions polls it once a round.
    pub cancellation: Cancellation,
    pub model: FightModel<'p>,
    pub start: usize,
    pub all: Vec<Position>,
    pub(super) kinds: IndexSet<Kind, FxBuildHasher>,
    pub moves: Vec<Move>,
    /// By outcome: twice the position that it leads to, and one more if that is in the next round.
    pub targets: Vec<u32>,
    pub(super) chances: Vec<f64>,
    pub fired: IndexSet<RuleSet, FxBuildHasher>,
    pub(super) states: States,
    /// Each position's state, and each state's position.
    pub(super) state_numbers: Vec<u32>,
    pub(super) places: Vec<u32>,
    /// By position: the most moves that can follow within its round.
    pub(super) heights: Vec<u32>,
    /// By block.
    pub(super) decisions: Vec<Option<usize>>,
    pub(super) last_round: i64,
    pub components: Components,
}

impl Positions<'_> {
    pub fn too_large(&self) -> Unsolved {
        Unsolved::TooLarge(self.states.largest(self.model.program, std::iter::empty()))
    }

    #[inline]
    pub fn kind(&self, at: usize) -> Kind {
        self.kinds[self.all[at].kind as usize]
    }

    /// Where a move leads, each with its chance.
    #[inline]
    pub fn outcomes(&self, of: u32) -> impl Iterator<Item = (usize, f64)> {
        let Move { first_target, outcomes, .. } = self.moves[of as usize];
        let targets = self.targets[first_target as usize..][..outcomes as usize].iter().map(|&target| target as usize);
        targets.zip(self.chances_of(of).iter().copied())
    }

    /// Of all a position's moves.
    #[inline]
    pub(super) fn targets_of(&self, at: usize) -> &[u32] {
        let first = |of: u32| self.moves.get(of as usize).map_or(self.targets.len(), |own| own.first_target as usize);
        &self.targets[first(self.all[at].moves.start)..first(self.all[at].moves.end)]
    }

    #[inline]
    pub fn chances_of(&self, of: u32) -> &[f64] {
        let Move { first_chance, outcomes, .. } = self.moves[of as usize];
        &self.chances[first_chance as usize..][..outcomes as usize]
    }

    /// In order: the start, and all that it leads to by just these moves of each position.
    pub fn reached_by<M: Iterator<Item = u32>>(&self, moves: impl Fn(usize) -> M) -> Vec<usize> {
        let (mut is_reached, mut waiting) = (vec![false; self.all.len()], vec![self.start]);
        is_reached[self.start] = true;
        while let Some(at) = waiting.pop() {
            for of in moves(at) {
                for (target, _) in self.outcomes(of) {
                    if !std::mem::replace(&mut is_reached[target / 2], true) {
                        waiting.push(target / 2);
                    }
                }
            }
        }
        (0..self.all.len()).filter(|&at| is_reached[at]).collect()
    }

    /// Within a round, no position leads to another of its own layer.
    pub fn is_same_layer(&self, one: u32, other: u32) -> bool {
        self.heights[one as usize] == self.heights[other as usize]
    }

    pub fn most_moves_in_a_round(&self) -> u32 {
        self.heights.last().map_or(1, |height| height + 1)
    }

    pub fn state(&self, at: usize) -> impl Iterator<Item = (Slot, i64)> {
        self.states.values(self.state_numbers[at] as usize)
    }

    /// The position of a fight that the interpreter is playing, if a decision opens this block.
    pub fn find(&self, block: BlockId, memory: &Memory) -> Option<usize> {
        self.decisions[block.0]?;
        let mut slots = memory.slots.clone();
        slots[ROUND] = slots[ROUND].min(self.last_round);
        self.model.fight.turn_order.iter().for_each(|turn_order| turn_order.tidy(&mut slots));
        for &holder in self.model.program.rolls.iter().flat_map(|roll| &roll.holders) {
            slots[holder] = self.model.transitions.held(&memory.held[memory.slots[holder] as usize]).unwrap_or(0);
        }
        self.states.find(Next::To(block), &slots).map(|state| self.places[state] as usize)
    }

    /// A question's answers, of a fight that ended here. `slots` is room to work in.
    pub fn answers(
        &mut self,
        question: &Question,
        at: usize,
        round: u32,
        slots: &mut [i64],
    ) -> Result<Arc<Spread>, Unsolved> {
        self.state(at).for_each(|(slot, value)| slots[slot] = value);
        slots[ROUND] = round.into();
        let key = self.model.transitions.footprint(question.routine).key_of(slots);
        self.model.transitions.spread(question.routine, key)
    }
}
