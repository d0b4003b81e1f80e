//! Pushing probability through a solved fight, from its start.

use std::ops::Range;

use super::conclude::Ends;
use super::solved::Solved;
use crate::model::Kind;

/// Once less than this chance is still fighting, it is left out.
const NEGLIGIBLE: f64 = 1e-15;
/// The same, for a value that is shown to a tenth of a point.
const UNSEEN: f64 = 2e-4;

/// A position with less than this share of such a chance is left out.
const FAINT: f64 = 1e-7;

pub struct Flow {
    pub ends: Ends,
    /// By move: how often a fight makes it, on average.
    pub uses: Vec<f64>,
}

impl Solved<'_> {
    pub fn flow(&self) -> Flow {
        self.push(|at, round| self.moves(at, round), NEGLIGIBLE)
    }

    /// With the moves at these places made in some positions, whatever best play would do. It also gives side `a`'s score.
    pub(super) fn rough_flow(&self, forced: &[Option<u8>]) -> (Flow, f64) {
        let moves = |at: usize, round: u32| match forced[at]
            .map(|place| self.positions.all[at].moves.start + u32::from(place))
        {
            Some(of) => of..of + 1,
            None => self.moves(at, round),
        };
        let flow = self.push(moves, UNSEEN);
        let ended = || flow.ends.ends.iter();
        let score =
            ended().map(|&(at, _, chance)| chance * self.ends[at]).sum::<f64>() / ended().map(|end| end.2).sum::<f64>();
        (flow, score)
    }

    fn push(&self, moves: impl Fn(usize, u32) -> Range<u32>, negligible: f64) -> Flow {
        let (positions, max_rounds) = (&self.positions, self.positions.model.fight.max_rounds);
        let (mut ends, mut uses) = (Vec::new(), vec![0.0; positions.moves.len()]);
        // As in the backward sweep, a position's two cells are for even rounds and for odd.
        let mut chances = vec![0.0; 2 * positions.all.len()];
        chances[2 * positions.start] = 1.0;
        for round in 0..=max_rounds {
            let (parity, mut in_play) = (round as usize % 2, 0.0);
            for at in (0..positions.all.len()).rev() {
                if chances[2 * at + parity] == 0.0 {
                    continue;
                }
                let chance = std::mem::take(&mut chances[2 * at + parity]);
                if chance < negligible * FAINT {
                    continue;
                }
                if let Kind::Over(_) = positions.all[at].kind {
                    ends.push((at, round, chance));
                    continue;
                }
                let moves = moves(at, round);
                let share = chance / moves.len() as f64;
                for of in moves {
                    uses[of as usize] += share;
                    positions.outcomes(of).for_each(|(target, chance)| chances[target ^ parity] += share * chance);
                }
                in_play += chance;
            }
            if positions.cancellation.is_requested() {
                // The evaluator discards whatever cancelled work returns.
                break;
            }
            if in_play < negligible {
                chances.clear();
                break;
            }
        }
        let left = chances.iter().enumerate().filter(|(_, chance)| **chance > 0.0);
        ends.extend(left.map(|(cell, &chance)| (cell / 2, max_rounds, chance)));
        let fired = (0..uses.len()).filter(|&of| uses[of] > 0.0).map(|of| positions.moves[of].fired as usize);
        Flow { ends: Ends { ends, fired: self.fired(fired), duels: 0 }, uses }
    }
}
