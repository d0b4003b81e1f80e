//! The choices that one rule or move gives side `a`, each with the state that a player could go by.

use indexmap::IndexMap;

use crate::program::{Options, Owner};

pub const MOST_STUDIES: usize = 4;
const MOST_FEATURES: usize = 12;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Feature {
    pub owner: Owner,
    pub name: String,
    pub is_truth: bool,
}

/// One position in which side `a` has a real choice.
pub struct Choice {
    pub position: usize,
    /// Where its options start in the study's `scores` and `uses`.
    pub first_move: usize,
    pub allowed: Options,
    /// How often it is met.
    pub weight: f64,
    pub best_score: f32,
}

pub struct Study<'a> {
    pub holder: usize,
    pub choices: Vec<Choice>,
    /// By move: how good it is, and how often strong play makes it.
    scores: &'a [f32],
    pub uses: &'a [f64],
    /// For each choice, its value of each feature.
    values: Vec<i64>,
    pub features: Vec<Feature>,
    pub options: usize,
}

impl Choice {
    pub fn new(position: usize, first_move: usize, allowed: Options, scores: &[f32], uses: &[f64]) -> Self {
        let moves = first_move..first_move + allowed.count();
        let (weight, best_score) =
            (uses[moves.clone()].iter().sum(), scores[moves].iter().copied().fold(f32::MIN, f32::max));
        Self { position, first_move, allowed, weight, best_score }
    }
}

impl<'a> Study<'a> {
    /// Its features are the columns that every choice has, and that vary among those met.
    pub fn new(
        holder: usize,
        choices: Vec<Choice>,
        mut columns: IndexMap<Feature, Vec<i64>>,
        scores: &'a [f32],
        uses: &'a [f64],
    ) -> Self {
        let varies = |column: &[i64]| {
            let mut met = column.iter().zip(&choices).filter(|(_, choice)| choice.weight > 0.0).map(|(value, _)| value);
            met.next().is_some_and(|first| met.any(|value| value != first))
        };
        columns.retain(|_, column| column.len() == choices.len() && varies(column));
        columns.truncate(MOST_FEATURES);
        let values = (0..choices.len()).flat_map(|at| columns.values().map(move |column| column[at])).collect();
        let options = choices.iter().flat_map(|choice| choice.allowed.each()).max().map_or(0, |last| last + 1);
        Self { holder, choices, scores, uses, values, features: columns.into_keys().collect(), options }
    }

    pub fn all(&self) -> impl Iterator<Item = (&Choice, &[i64])> {
        self.choices
            .iter()
            .enumerate()
            .map(|(at, choice)| (choice, &self.values[at * self.features.len()..][..self.features.len()]))
    }

    pub fn met(&self) -> impl Iterator<Item = (&Choice, &[i64])> {
        self.all().filter(|(choice, _)| choice.weight > 0.0)
    }

    pub fn regret(&self, choice: &Choice, option: usize) -> f64 {
        choice.weight * f64::from(choice.best_score - self.scores[choice.first_move + choice.allowed.place_of(option)])
    }
}
