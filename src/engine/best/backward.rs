//! Side `a`'s score from every position, found round by round from the last.
//!
//! A round's values follow from the next one's by means and extremes, neither of which can widen a gap.
//! So once a round moves no value by more than ε, each earlier round moves none by more, and the sweep stops
//! when ε times the rounds left is within its tolerance. A limit of 2,000 rounds then costs what 200 would.

use std::ops::Range;

use crate::limits;
use crate::model::{Kind, Positions, Unsolved};
use crate::program::Options;
use crate::scenario::Way;

/// Options whose scores are this near are equal, and the earliest is taken.
const TIE: f64 = 1e-9;
pub const EXACT: f64 = 1e-10;
/// For a figure that is only ever shown rounded.
pub const ROUGH: f64 = 2e-3;

#[derive(Clone, Copy)]
pub struct Strategy<'a> {
    pub ways: [Way; 2],
    /// A rule and one of its options, which side `a` may not take.
    pub banned: Option<(usize, usize)>,
    /// By position: an option that is taken whatever the way of playing.
    pub forced: &'a [Option<u8>],
}

impl Strategy<'_> {
    pub fn of(ways: [Way; 2]) -> Self {
        Self { ways, banned: None, forced: &[] }
    }
}

pub struct Sweep<'a, 'p> {
    pub positions: &'a Positions<'p>,
    pub order: &'a [u32],
    /// By position: its value if the fight ends there.
    pub ends: &'a [f64],
}

/// A choice in one round, as the sweep meets it.
pub struct Weighed<'a> {
    pub position: usize,
    pub round: u32,
    pub moves: Range<u32>,
    /// Side `a`'s score after each of the moves.
    pub scores: &'a [f64],
    /// The place among them of the earliest that is best for the chooser.
    pub best: usize,
}

impl Sweep<'_, '_> {
    pub fn score(&self, strategy: Strategy<'_>, tolerance: f64) -> Result<f64, Unsolved> {
        self.noting(strategy, tolerance, |_| ()).map(|(score, _)| score)
    }

    /// Also gives the last round that was swept. Every earlier one is the same.
    pub fn noting(
        &self,
        strategy: Strategy<'_>,
        tolerance: f64,
        mut note: impl FnMut(Weighed<'_>),
    ) -> Result<(f64, u32), Unsolved> {
        let Self { positions, order, ends } = *self;
        let decisions = &positions.model.program.decisions;
        // Each position has two cells, for even rounds and for odd, so a target's low bit picks this round or the next.
        let mut values: Vec<f64> = ends.iter().flat_map(|&end| [end; 2]).collect();
        let (mut round, mut work, mut scores) = (positions.model.fight.max_rounds, 0, [0.0; limits::OPTIONS + 1]);
        loop {
            let (parity, mut moved) = (round as usize % 2, 0.0_f64);
            for &at in order {
                let (at, position) = (at as usize, &positions.all[at as usize]);
                if position.round > round || position.moves.is_empty() {
                    continue;
                }
                let scores = &mut scores[..position.moves.len()];
                for (score, of) in scores.iter_mut().zip(position.moves.clone()) {
                    *score = positions.outcomes(of).map(|(target, chance)| chance * values[target ^ parity]).sum();
                }
                let value = match position.kind {
                    Kind::Choice { decision, allowed, habits } => {
                        let decision = &decisions[decision as usize];
                        let (extreme, best) = best_of(&scores[..allowed.count()], decision.side);
                        note(Weighed { position: at, round, moves: position.moves.clone(), scores, best });
                        let banned = strategy.banned.filter(|&(rule, option)| {
                            decision.side == 0 && rule == decision.rule && allowed.has(option)
                        });
                        match (strategy.forced.get(at), banned, strategy.ways[decision.side]) {
                            (Some(&Some(option)), ..) => scores[allowed.place_of(option.into())],
                            (_, None, Way::Best) => extreme,
                            (_, banned, way) => {
                                let left = banned.map_or(allowed, |(_, option)| allowed.without(option));
                                played(way, [allowed, left, habits], scores)
                            }
                        }
                    }
                    _ => scores[0],
                };
                values[2 * at + parity] = value;
                moved = moved.max((value - values[2 * at + 1 - parity]).abs());
            }
            if moved * f64::from(round) <= tolerance {
                return Ok((values[parity], round));
            }
            work += (positions.targets.len() + positions.all.len()) as u64;
            if work > limits::SWEEP_WORK {
                return Err(positions.too_large());
            }
            round -= 1;
        }
    }
}

#[inline]
fn best_of(scores: &[f64], side: usize) -> (f64, usize) {
    let sign = if side == 0 { 1.0 } else { -1.0 };
    let extreme =
        scores.iter().fold(f64::MIN, |extreme, score| if sign * score > extreme { sign * score } else { extreme });
    (sign * extreme, scores.iter().take_while(|&score| sign * score < extreme - TIE).count())
}

/// The score of a chooser who has only `left` of the allowed options. If it plays best, it is side `a`.
fn played(way: Way, [allowed, left, habits]: [Options; 3], scores: &[f64]) -> f64 {
    let score = |option: usize| scores[allowed.place_of(option)];
    match (way, left.by_habit(habits)) {
        (_, None) => scores[scores.len() - 1],
        (Way::Best, _) => left.each().map(score).fold(0.0, f64::max),
        (Way::Habit, Some(option)) => score(option),
        (Way::Random, _) => left.each().map(score).sum::<f64>() / left.count() as f64,
    }
}
