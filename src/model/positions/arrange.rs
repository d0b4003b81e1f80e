//! Renumbering positions so that a sweep can go straight through them, and finds its targets near at hand.

use super::graph::{Move, Position, Positions};

use crate::model::Unsolved;

/// The height of a position that can lead back to itself within a round.
const ENDLESS: u32 = u32::MAX;

impl Positions<'_> {
    /// Each position then comes after all that it leads to within its round.
    pub(super) fn arrange(&mut self) -> Result<(), Unsolved> {
        let (mut order, mut heights) = (self.depth_first(), vec![None; self.all.len()]);
        order.sort_by_cached_key(|&at| self.height(at as usize, &mut heights));
        if heights.contains(&Some(ENDLESS)) {
            return Err(Unsolved::TooLarge("a loop that can come back to the same choice".to_owned()));
        }
        self.heights = order.iter().map(|&at| heights[at as usize].unwrap_or(0)).collect();
        self.places = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&old, new)| self.places[old as usize] = new);
        let (mut moves, mut targets) = (Vec::with_capacity(self.moves.len()), Vec::with_capacity(self.targets.len()));
        let moved = order.iter().map(|&old| {
            let (position, first) = (&self.all[old as usize], moves.len() as u32);
            for of in position.moves.clone() {
                moves.push(Move { first_target: targets.len() as u32, ..self.moves[of as usize] });
                targets.extend(self.outcomes(of).map(|(target, _)| 2 * self.places[target / 2] + target as u32 % 2));
            }
            Position { moves: first..moves.len() as u32, ..*position }
        });
        self.all = moved.collect();
        (self.moves, self.targets, self.start, self.state_numbers) = (moves, targets, self.places[0] as usize, order);
        Ok(())
    }

    /// In the order in which a depth-first search leaves them, which keeps neighbours together.
    fn depth_first(&self) -> Vec<u32> {
        let targets_of = |at: usize| (at, self.all[at].moves.clone().flat_map(|of| self.outcomes(of)));
        let (mut order, mut is_seen, mut path) = (Vec::new(), vec![false; self.all.len()], vec![targets_of(0)]);
        is_seen[0] = true;
        while let Some((at, targets)) = path.last_mut() {
            match targets.find(|(target, _)| !std::mem::replace(&mut is_seen[target / 2], true)) {
                Some((target, _)) => path.push(targets_of(target / 2)),
                None => {
                    order.push(*at as u32);
                    path.pop();
                }
            }
        }
        order
    }

    /// The most moves that can follow within the round.
    fn height(&self, at: usize, heights: &mut [Option<u32>]) -> u32 {
        if heights[at].is_none() {
            heights[at] = Some(ENDLESS);
            let targets = self.all[at].moves.clone().flat_map(|of| self.outcomes(of));
            let within = targets.filter(|(target, _)| target % 2 == 0);
            heights[at] =
                within.map(|(target, _)| self.height(target / 2, heights).saturating_add(1)).max().or(Some(0));
        }
        heights[at].unwrap_or(0)
    }
}
