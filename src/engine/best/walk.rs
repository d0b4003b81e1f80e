//! Sampling a solved fight: each duel steps from position to position, with one draw a move.

use rand::RngExt;
use rand_pcg::Pcg64Mcg;

use super::conclude::Ends;
use super::solved::Solved;
use crate::engine::chunks::Sampling;
use crate::engine::tally::Tally;
use crate::model::Unsolved;

impl Solved<'_> {
    pub fn walk(&self, sampling: Sampling<'_>) -> Result<Ends, Unsolved> {
        let tally = sampling.tally(1, |duels, mut rng| {
            let (mut tally, mut is_fired) = (Tally::new(1), vec![false; self.positions.fired.len()]);
            for _ in 0..duels {
                let (at, round) = self.duel(&mut rng, &mut is_fired);
                tally.count_value(0, (at as i64) << 32 | i64::from(round), 1);
            }
            tally.fired = self.fired((0..is_fired.len()).filter(|&set| is_fired[set]));
            sampling.progress.advance(duels);
            Ok(tally)
        });
        let tally = tally.map_err(|_| Unsolved::TooLarge("the ways to end".to_owned()))?;
        let mut ends: Vec<_> =
            tally.values[0].iter().map(|(&key, &duels)| ((key >> 32) as usize, key as u32, duels as f64)).collect();
        ends.sort_unstable_by_key(|&(at, round, _)| (at, round));
        Ok(Ends { ends, fired: tally.fired, duels: sampling.duels })
    }

    /// Where it ends, and in which round.
    fn duel(&self, rng: &mut Pcg64Mcg, is_fired: &mut [bool]) -> (usize, u32) {
        let (positions, max_rounds) = (&self.positions, self.positions.model.fight.max_rounds);
        let (mut at, mut round) = (positions.start, 0);
        while round <= max_rounds {
            let moves = self.moves(at, round);
            let of = match moves.len() {
                0 => return (at, round),
                1 => moves.start,
                _ => rng.random_range(moves),
            };
            is_fired[positions.moves[of as usize].fired as usize] = true;
            let (mut left, mut target) = (rng.random::<f64>(), 0);
            for (next, chance) in positions.outcomes(of) {
                (target, left) = (next, left - chance);
                if left < 0.0 {
                    break;
                }
            }
            (at, round) = (target / 2, round + target as u32 % 2);
        }
        (at, max_rounds)
    }
}
