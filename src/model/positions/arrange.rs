//! Renumbering positions so that a sweep can go straight through them, and finds its targets near at hand.

use super::graph::{Move, Position, Positions};

use crate::model::Unsolved;

const UNKNOWN: u32 = u32::MAX - 1;
/// The height of a position that can lead back to itself within a round.
const ENDLESS: u32 = u32::MAX;

impl Positions<'_> {
    /// Each position then comes after all that it leads to within its round.
    pub(super) fn arrange(&mut self) -> Result<(), Unsolved> {
        let mut heights = vec![UNKNOWN; self.all.len()];
        if (0..self.all.len()).any(|at| self.height(at, &mut heights) == ENDLESS) {
            return Err(Unsolved::TooLarge("a loop that can come back to the same choice".to_owned()));
        }
        self.components = self.find_components();
        let mut layers = vec![Vec::new(); heights.iter().max().map_or(0, |&most| most as usize + 1)];
        self.components.order.iter().for_each(|&at| layers[heights[at as usize] as usize].push(at));
        self.heights = layers.iter().zip(0..).flat_map(|(layer, height)| layer.iter().map(move |_| height)).collect();
        let order = layers.concat();
        self.places = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&old, new)| self.places[old as usize] = new);
        self.components.order.iter_mut().for_each(|at| *at = self.places[*at as usize]);

        // Three plain passes, since the processor then waits for many reads at once.
        self.all = order.iter().map(|&old| self.all[old as usize].clone()).collect();
        let mut moves: Vec<Move> = Vec::with_capacity(self.moves.len());
        for Position { moves: own, .. } in &mut self.all {
            let first = moves.len() as u32;
            moves.extend(own.map(|of| self.moves[of as usize]));
            *own = first..moves.len() as u32;
        }
        let mut targets = Vec::with_capacity(self.targets.len());
        for Move { first_target, outcomes, .. } in &mut moves {
            let old = &self.targets[std::mem::replace(first_target, targets.len() as u32) as usize..];
            targets.extend_from_slice(&old[..*outcomes as usize]);
        }
        targets.iter_mut().for_each(|target| *target = 2 * self.places[*target as usize / 2] + *target % 2);
        (self.moves, self.targets, self.start, self.state_numbers) = (moves, targets, self.places[0] as usize, order);
        Ok(())
    }

    /// The most moves that can follow within the round.
    fn height(&self, at: usize, heights: &mut [u32]) -> u32 {
        if heights[at] == UNKNOWN {
            heights[at] = ENDLESS;
            let within = self.targets_of(at).iter().filter(|&target| target % 2 == 0);
            heights[at] = within.map(|&to| self.height(to as usize / 2, heights).saturating_add(1)).max().unwrap_or(0);
        }
        heights[at]
    }
}
