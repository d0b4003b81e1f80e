//! Which move best play makes in each position and round.
//!
//! Most positions keep one move until time grows short, so only the changes are kept.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU32};
use std::sync::{Mutex, PoisonError};

use super::weighed::Weighed;

/// A position, a round, and the place of the move that it makes from that round on.
type Change = (u32, u32, u8);

pub struct Policy {
    /// By position: the place of its move in the earliest rounds, and the first round in which that is not so.
    earliest: Vec<(u8, u32)>,
    /// In order.
    changes: Vec<Change>,
    /// By move: side `a`'s score after it, in the earliest round that reaches its position.
    pub scores: Vec<f32>,
}

impl Policy {
    /// Whether the round makes a difference.
    pub fn varies(&self, position: usize) -> bool {
        self.earliest[position].1 != u32::MAX
    }

    #[inline]
    pub fn best(&self, position: usize, round: u32) -> usize {
        let (best, until) = self.earliest[position];
        if round < until {
            return best.into();
        }
        self.changes[self.changes.partition_point(|change| (change.0, change.1) <= (position as u32, round)) - 1]
            .2
            .into()
    }
}

/// A policy as a sweep writes it, from the last round to the first. No two threads have the same position.
pub struct Draft {
    best: Vec<AtomicU8>,
    changes: Mutex<Vec<Change>>,
    scores: Vec<AtomicU32>,
}

const UNSEEN: u8 = u8::MAX;

impl Draft {
    pub fn new(positions: usize, moves: usize) -> Self {
        let (best, scores) = ((0..positions).map(|_| UNSEEN.into()).collect(), (0..moves).map(|_| 0.into()).collect());
        Self { best, changes: Mutex::default(), scores }
    }

    #[inline]
    pub fn note(&self, weighed: Weighed<'_>) {
        let (Weighed { step, round, scores, is_last, .. }, best) = (weighed, weighed.best() as u8);
        let later = self.best[step.position as usize].load(Relaxed);
        if later != best {
            self.best[step.position as usize].store(best, Relaxed);
            self.changes.lock().unwrap_or_else(PoisonError::into_inner).extend((later != UNSEEN).then_some((
                step.position,
                round + 1,
                later,
            )));
        }
        if is_last {
            step.moves()
                .zip(scores)
                .for_each(|(of, &score)| self.scores[of as usize].store((score as f32).to_bits(), Relaxed));
        }
    }

    pub fn finish(self) -> Policy {
        let mut earliest: Vec<(u8, u32)> = self.best.into_iter().map(|best| (best.into_inner(), u32::MAX)).collect();
        let mut changes = self.changes.into_inner().unwrap_or_else(PoisonError::into_inner);
        changes.sort_unstable();
        changes.iter().rev().for_each(|&(position, round, _)| earliest[position as usize].1 = round);
        Policy {
            earliest,
            changes,
            scores: self.scores.into_iter().map(|bits| f32::from_bits(bits.into_inner())).collect(),
        }
    }
}
