//! A position's value, from the scores of its moves.

use super::strategy::{Blend, Step};
use crate::limits;
use crate::model::Positions;

/// Options whose scores are this near are equal, and the earliest is taken.
const TIE: f64 = 1e-9;

/// Room for those of any position.
pub type Scores = [f64; limits::OPTIONS + 1];

/// A position in one round, as the sweep meets it.
#[derive(Clone, Copy)]
pub struct Weighed<'a> {
    pub step: &'a Step,
    pub round: u32,
    /// Side `a`'s score after each of the step's moves.
    pub scores: &'a [f64],
    pub value: f64,
    /// Whether the sweep will not come to the position again.
    pub is_last: bool,
}

impl Weighed<'_> {
    /// The place of the earliest move that keeps the position's value.
    #[inline]
    pub fn best(&self) -> usize {
        (0..self.scores.len())
            .find(|&place| self.step.is_open(place) && (self.scores[place] - self.value).abs() <= TIE)
            .unwrap_or(0)
    }
}

pub type Note<'n> = dyn Fn(Weighed<'_>) + Sync + 'n;

pub struct Swept {
    pub score: f64,
    /// The last round that was swept. Every earlier one is the same.
    pub settled: u32,
    /// In outcomes weighed.
    pub work: u64,
}

/// `value_of` is given a target. `room` holds the scores.
#[inline(always)]
pub fn weigh<'a>(
    positions: &Positions<'_>,
    step: &'a Step,
    room: &'a mut Scores,
    value_of: impl Fn(usize) -> f64,
) -> Weighed<'a> {
    let (mut highest, mut lowest, mut total, mut open) = (f64::MIN, f64::MAX, 0.0, 0.0);
    let scores = &mut room[..step.moves().len()];
    for (place, (kept, of)) in scores.iter_mut().zip(step.moves()).enumerate() {
        let score = positions.outcomes(of).fold(0.0, |sum, (target, chance)| sum + chance * value_of(target));
        *kept = score;
        if step.is_open(place) {
            (highest, lowest) =
                (if score > highest { score } else { highest }, if score < lowest { score } else { lowest });
            (total, open) = (total + score, open + 1.0);
        }
    }
    let value = match step.blend {
        Blend::Only(place) => scores[usize::from(place)],
        Blend::Highest => highest,
        Blend::Lowest => lowest,
        Blend::Mean => total / open,
    };
    Weighed { step, round: step.round, scores, value, is_last: true }
}
