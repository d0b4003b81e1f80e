//! Pushing probability through a solved fight, from its start.

use super::conclude::Ends;
use super::solved::Solved;
use crate::model::Kind;

/// Once less than this chance is still fighting, it is left out.
const NEGLIGIBLE: f64 = 1e-15;

pub struct Flow {
    pub ends: Ends,
    /// By move: how often a fight makes it, on average.
    pub uses: Vec<f64>,
}

impl Solved<'_> {
    pub fn flow(&self) -> Flow {
        let (positions, max_rounds) = (&self.positions, self.positions.model.fight.max_rounds);
        let (mut ends, mut uses) = (Vec::new(), vec![0.0; positions.moves.len()]);
        // As in the backward sweep, a position's two cells are for even rounds and for odd.
        let mut chances = vec![0.0; 2 * positions.all.len()];
        chances[0] = 1.0;
        for round in 0..=max_rounds {
            let (parity, mut in_play) = (round as usize % 2, 0.0);
            for at in self.order.iter().rev().map(|&at| at as usize) {
                let chance = std::mem::take(&mut chances[2 * at + parity]);
                if chance == 0.0 {
                    continue;
                }
                if let Kind::Over(_) = positions.all[at].kind {
                    ends.push((at, round, chance));
                    continue;
                }
                let moves = self.moves(at, round);
                let share = chance / moves.len() as f64;
                for of in moves {
                    uses[of as usize] += share;
                    positions.outcomes(of).for_each(|(target, chance)| chances[target ^ parity] += share * chance);
                }
                in_play += chance;
            }
            if in_play < NEGLIGIBLE {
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
