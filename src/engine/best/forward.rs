//! Pushing probability through a solved fight, from its start.

use super::conclude::Ends;
use super::reached::Reached;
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
        self.push(Reached::new(self, |_| None), NEGLIGIBLE)
    }

    /// With the moves at these places made in some positions, whatever best play would do. It also gives side `a`'s score.
    pub(super) fn rough_flow(&self, forced: &[Option<u8>]) -> (Flow, f64) {
        let flow = self.push(Reached::new(self, |at| forced[at]), UNSEEN);
        let ended = || flow.ends.ends.iter();
        let score =
            ended().map(|&(at, _, chance)| chance * self.ends[at]).sum::<f64>() / ended().map(|end| end.2).sum::<f64>();
        (flow, score)
    }

    fn push(&self, Reached { nodes, mut ways, cells, start }: Reached<'_>, negligible: f64) -> Flow {
        let (positions, max_rounds, mut ends) = (&self.positions, self.positions.model.fight.max_rounds, Vec::new());
        // As in the backward sweep, a node's two cells are for even rounds and for odd.
        let mut chances = vec![0.0; 2 * nodes.len()];
        chances[2 * start] = 1.0;
        for round in 0..=max_rounds {
            let (parity, mut in_play) = (round as usize % 2, 0.0);
            for (number, node) in nodes.iter().enumerate() {
                let chance = std::mem::take(&mut chances[2 * number + parity]);
                if chance < negligible * FAINT {
                    continue;
                }
                let (at, mut taken) =
                    (node.position as usize, &mut ways[node.ways.start as usize..node.ways.end as usize]);
                if node.varies {
                    let (moves, first) = (self.moves(at, round), positions.all[at].moves.start);
                    taken = &mut taken[(moves.start - first) as usize..(moves.end - first) as usize];
                }
                if taken.is_empty() && matches!(positions.kind(at), Kind::Over(_)) {
                    ends.push((at, round, chance));
                    continue;
                }
                let share = if taken.len() == 1 { chance } else { chance / taken.len() as f64 };
                for way in taken {
                    way.uses += share;
                    for (&cell, chance) in cells[way.first_cell as usize..].iter().zip(way.chances) {
                        chances[cell as usize ^ parity] += share * chance;
                    }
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
        ends.extend(left.map(|(cell, &chance)| (nodes[cell / 2].position as usize, max_rounds, chance)));
        let mut uses = vec![0.0; positions.moves.len()];
        ways.iter().for_each(|way| uses[way.of as usize] = way.uses);
        let fired = ways.iter().filter(|way| way.uses > 0.0).map(|way| positions.moves[way.of as usize].fired as usize);
        Flow { ends: Ends { ends, fired: self.fired(fired), duels: 0 }, uses }
    }
}
