//! Which move best play makes in each position and round.
//!
//! Most positions keep one move until time grows short, so only the changes are kept.

use super::backward::Weighed;

pub struct Policy {
    /// By position.
    earliest: Vec<Earliest>,
    /// A position, a round, and the move that it makes from that round on. Sorted, once the sweep is done.
    changes: Vec<(u32, u32, u8)>,
    /// By move: side `a`'s score after it, in the earliest round that reaches its position.
    pub scores: Vec<f32>,
}

#[derive(Clone, Copy)]
struct Earliest {
    /// A place among the position's moves.
    best: Option<u8>,
    /// The first round in which that is no longer so.
    until: u32,
}

impl Policy {
    pub fn new(positions: usize, moves: usize) -> Self {
        Self {
            earliest: vec![Earliest { best: None, until: u32::MAX }; positions],
            changes: Vec::new(),
            scores: vec![0.0; moves],
        }
    }

    /// Rounds are noted from the last to the first.
    #[inline]
    pub fn note(&mut self, weighed: &Weighed<'_>) {
        let (Weighed { step, round, scores, .. }, best) = (*weighed, weighed.best());
        let position = step.position as usize;
        let earliest = &mut self.earliest[position];
        if let Some(later) = earliest.best.replace(best as u8).filter(|&later| later != best as u8) {
            earliest.until = round + 1;
            self.changes.push((position as u32, round + 1, later));
        }
        if weighed.is_last {
            self.scores[step.moves().start as usize..]
                .iter_mut()
                .zip(scores)
                .for_each(|(kept, &score)| *kept = score as f32);
        }
    }

    pub fn finish(&mut self) {
        self.changes.sort_unstable();
    }

    #[inline]
    pub fn best(&self, position: usize, round: u32) -> usize {
        let Earliest { best, until } = self.earliest[position];
        if round < until {
            return best.unwrap_or(0).into();
        }
        self.changes[self.changes.partition_point(|change| (change.0, change.1) <= (position as u32, round)) - 1]
            .2
            .into()
    }
}
