//! How both sides choose, turned into a plain list of steps for the sweep.

use std::ops::Range;

use crate::model::{Kind, Positions};
use crate::program::Among;
use crate::scenario::PlayPolicy;

#[derive(Clone, Copy)]
pub struct Strategy {
    pub ways: [PlayPolicy; 2],
    /// A rule and one of its options, which side `a` may not take.
    pub banned: Option<(usize, usize)>,
}

/// How a position's value comes from the scores of its open moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    Highest,
    Lowest,
    Mean,
    Only(u8),
}

pub struct Step {
    pub position: u32,
    /// The earliest that reaches it.
    pub round: u32,
    first_move: u32,
    count: u8,
    /// The place of a move that is scored, but not open.
    closed: u8,
    pub blend: Blend,
}

const NONE_CLOSED: u8 = u8::MAX;

impl Step {
    #[inline]
    pub fn moves(&self) -> Range<u32> {
        self.first_move..self.first_move + u32::from(self.count)
    }

    #[inline]
    pub fn is_open(&self, place: usize) -> bool {
        place != usize::from(self.closed)
    }

    /// Without the moves that it never makes, where that is just one.
    fn narrowed(self) -> Self {
        let Blend::Only(place) = self.blend else { return self };
        Self {
            first_move: self.first_move + u32::from(place),
            count: 1,
            closed: NONE_CLOSED,
            blend: Blend::Only(0),
            ..self
        }
    }
}

impl Strategy {
    pub fn of(ways: [PlayPolicy; 2]) -> Self {
        Self { ways, banned: None }
    }

    /// They score every option everywhere, taken or not.
    pub fn all_steps(&self, positions: &Positions<'_>) -> Vec<Step> {
        (0..positions.all.len()).filter_map(|at| self.step(positions, at)).collect()
    }

    /// Only those that the start's score depends on, which a ban or a habit can make far fewer.
    pub fn needed_steps(&self, positions: &Positions<'_>) -> Vec<Step> {
        if self.banned.is_none() && !self.ways.contains(&PlayPolicy::Habit) {
            return self.all_steps(positions);
        }
        let step = |at: usize| self.step(positions, at).map(Step::narrowed);
        let open =
            |step: Step| (0..).zip(step.moves()).filter_map(move |(place, of)| step.is_open(place).then_some(of));
        positions.reached_by(|at| step(at).into_iter().flat_map(open)).into_iter().filter_map(step).collect()
    }

    /// `None` where the fight goes no further.
    fn step(&self, positions: &Positions<'_>, at: usize) -> Option<Step> {
        let position = Some(&positions.all[at]).filter(|position| !position.moves.is_empty())?;
        let (round, first_move) = (position.round, position.moves.start);
        let step =
            Step { position: at as u32, round, first_move, count: 1, closed: NONE_CLOSED, blend: Blend::Only(0) };
        let Kind::Choice { decision, allowed, habits } = positions.kind(at) else { return Some(step) };
        let decision = &positions.model.program.decisions[decision as usize];
        let banned = self.banned.filter(|&(rule, option)| {
            decision.side == 0 && decision.among == Among::Options && rule == decision.holder && allowed.has(option)
        });
        let (left, place) = (banned.map_or(allowed, |(_, option)| allowed.without(option)), |option: usize| {
            allowed.place_of(option) as u8
        });
        let blend = match (left.by_habit(habits), self.ways[decision.side]) {
            (None, _) => return Some(Step { first_move: position.moves.end - 1, ..step }),
            (Some(option), PlayPolicy::Habit) => Blend::Only(place(option)),
            (_, PlayPolicy::Random) => Blend::Mean,
            (_, PlayPolicy::Best | PlayPolicy::Lookahead) => [Blend::Highest, Blend::Lowest][decision.side],
        };
        Some(Step {
            count: allowed.count() as u8,
            closed: banned.map_or(NONE_CLOSED, |(_, option)| place(option)),
            blend,
            ..step
        })
    }
}
