//! A position's value, from the scores of its moves.

use super::strategy::{Blend, Step};

/// Options whose scores are this near are equal, and the earliest is taken.
const TIE: f64 = 1e-9;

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

pub struct Swept {
    pub score: f64,
    /// The last round that was swept. Every earlier one is the same.
    pub settled: u32,
    /// In outcomes weighed.
    pub work: u64,
}

#[inline]
pub fn blended(step: &Step, scores: &[f64]) -> f64 {
    let open = || scores.iter().enumerate().filter(|(place, _)| step.is_open(*place)).map(|(_, &score)| score);
    match step.blend {
        Blend::Only(place) => scores[usize::from(place)],
        Blend::Highest => open().fold(f64::MIN, |highest, score| if score > highest { score } else { highest }),
        Blend::Lowest => open().fold(f64::MAX, |lowest, score| if score < lowest { score } else { lowest }),
        Blend::Mean => open().sum::<f64>() / open().count() as f64,
    }
}
