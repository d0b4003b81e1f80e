//! Pushing probability through a solved fight, from its start.

use std::ops::Range;

use super::all_rounds;
use super::backward::EXACT;
use super::conclude::Ends;
use super::reached::Reached;
use super::solved::Solved;
use crate::model::Kind;

/// A chance of still fighting that may be left out of a value shown to a tenth of a point. For any other it is [`EXACT`].
const UNSEEN: f64 = 2e-4;

/// A position with less than this share of such a chance is left out.
const FAINT: f64 = 1e-7;

pub struct Flow {
    pub ends: Ends,
    /// By move: how often a fight makes it, on average.
    pub uses: Vec<f64>,
}

/// The ends and the uses of a [`Flow`].
type Pushed = (Vec<(usize, u32, f64)>, Vec<f64>);

impl Solved<'_> {
    pub fn flow(&self) -> Flow {
        self.push(|_| None, EXACT)
    }

    /// With the moves at these places made in some positions, whatever best play would do. It also gives side `a`'s score.
    pub(super) fn rough_flow(&self, forced: &[Option<u8>]) -> (Flow, f64) {
        let flow = self.push(|at| forced[at], UNSEEN);
        let ended = || flow.ends.ends.iter();
        let score =
            ended().map(|&(at, _, chance)| chance * self.ends[at]).sum::<f64>() / ended().map(|end| end.2).sum::<f64>();
        (flow, score)
    }

    /// `forced` may give the place of a position's move, whatever best play would do.
    fn push(&self, forced: impl Fn(usize) -> Option<u8>, negligible: f64) -> Flow {
        let varies = |at: usize| forced(at).is_none() && self.policy.varies(at);
        let moves = |at: usize| match (forced(at).map(u32::from), &self.positions.all[at].moves) {
            (Some(place), all) => all.start + place..all.start + place + 1,
            (None, all) if all.is_empty() || varies(at) => all.clone(),
            (None, _) => self.moves(at, 0),
        };
        let (ends, uses) = (self.all_at_once(&moves, negligible))
            .unwrap_or_else(|| self.round_by_round(Reached::new(&self.positions, &moves, &varies), negligible));
        let made = uses.iter().zip(&self.positions.moves).filter(|(uses, _)| **uses > 0.0);
        Flow { ends: Ends { ends, fired: self.fired(made.map(|(_, made)| made.fired as usize)), duels: 0 }, uses }
    }

    fn all_at_once(&self, moves: &dyn Fn(usize) -> Range<u32>, negligible: f64) -> Option<Pushed> {
        // Only then does no move depend on the round.
        (self.settled == self.positions.model.fight.max_rounds).then_some(())?;
        let (mut ends, mut uses) = (Vec::new(), vec![0.0; self.positions.moves.len()]);
        all_rounds::push(&self.positions, moves, negligible * FAINT, &mut |at, visits| {
            let moves = moves(at);
            moves.clone().for_each(|of| uses[of as usize] = visits.total / moves.len() as f64);
            let rounds =
                (0..).zip(&visits.chances).take_while(|_| moves.is_empty()).filter(|(_, chance)| **chance > 0.0);
            ends.extend(rounds.map(|(round, &chance)| (at, round, chance)));
        })?;
        Some((ends, uses))
    }

    fn round_by_round(&self, Reached { nodes, mut ways, cells, start }: Reached<'_>, negligible: f64) -> Pushed {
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
                let share = chance / taken.len() as f64;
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
        (ends, uses)
    }
}
