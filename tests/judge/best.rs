//! Best play, by plain recursion: every way that each piece can go, folded back into a score.

use std::collections::BTreeMap;

use crate::fight::{Game, Piece};
use crate::state::{Play, State};
use crate::throws::{Fork, Throws};

/// Scores this near are equal, and the earliest option is taken.
const TIE: f64 = 1e-9;

/// By a piece's place, the state before it and all that has happened in it: the place of the option to take.
pub type Policy = BTreeMap<(usize, State, Vec<i64>), i64>;

pub struct Lookahead<'g> {
    pub game: &'g Game,
    pub pieces: &'g [Piece<'g>],
    pub policy: Policy,
    pub scores: BTreeMap<(usize, State), f64>,
    pub ways_left: i64,
}

impl Lookahead<'_> {
    /// Side a's, with this piece still to be played.
    pub fn score(&mut self, piece: usize, state: &State) -> f64 {
        let piece = if state.ending.is_some() { self.pieces.len() } else { piece };
        if let Some(&score) = self.scores.get(&(piece, state.clone())) {
            return score;
        }
        let mut ways: Vec<(Vec<Fork>, f64)> = Vec::new();
        Throws::each(|throws| {
            let mut play = Play::new(state, &self.game.rules, throws, None);
            let score = match self.pieces.get(piece) {
                Some(step) => {
                    step(&mut play);
                    self.score(piece + 1, &play.state)
                }
                None if let Some(goal) = &self.game.goal => goal.of(&mut play) as f64,
                None => match state.ending {
                    Some("win") => 1.0,
                    Some("loss") => 0.0,
                    _ => 0.5,
                },
            };
            ways.push((throws.forks.clone(), score));
            self.ways_left -= 1;
            self.ways_left > 0
        });
        let score = self.fold(&ways, 0, (piece, state));
        self.scores.insert((piece, state.clone()), score);
        score
    }

    /// Of ways that agree in their first `depth` forks.
    fn fold(&mut self, ways: &[(Vec<Fork>, f64)], depth: usize, (piece, state): (usize, &State)) -> f64 {
        let Some(fork) = ways[0].0.get(depth) else { return ways[0].1 };
        let branches = ways.chunk_by(|one, other| one.0[depth].way == other.0[depth].way);
        let scores: Vec<f64> = branches.map(|branch| self.fold(branch, depth + 1, (piece, state))).collect();
        let Some(side) = fork.chooser else { return scores.iter().sum::<f64>() / scores.len() as f64 };
        let best = scores.iter().copied().reduce([f64::max, f64::min][side]).unwrap();
        let taken = scores.iter().position(|score| (score - best).abs() <= TIE).unwrap();
        self.policy
            .insert((piece, state.clone(), ways[0].0[..depth].iter().map(|fork| fork.way).collect()), taken as i64);
        best
    }
}
