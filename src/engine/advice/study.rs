//! The choices that one rule gives side `a`, each with the state that a player could go by.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::forward::Flow;
use super::solved::Solved;
use crate::model::Kind;
use crate::program::{Options, Owner, ROUND, SlotKind};

const MOST_RULES: usize = 4;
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
    pub first_move: usize,
    pub allowed: Options,
    /// How often it is met.
    pub weight: f64,
    best_score: f32,
}

/// The choices of one rule.
pub struct Study<'a, 'p> {
    pub solved: &'a Solved<'p>,
    pub flow: &'a Flow,
    pub rule: usize,
    pub choices: Vec<Choice>,
    /// For each choice, its value of each feature.
    values: Vec<i64>,
    pub features: Vec<Feature>,
    pub options: usize,
}

impl<'p> Solved<'p> {
    /// For each of the first rules that give a real choice.
    pub(super) fn studies<'a>(&'a self, flow: &'a Flow) -> impl Iterator<Item = Study<'a, 'p>> {
        let mut rules: BTreeMap<usize, Vec<Choice>> = BTreeMap::new();
        for (at, position) in self.positions.all.iter().enumerate().filter(|(_, position)| !position.moves.is_empty()) {
            let Kind::Choice { decision, allowed, .. } = position.kind else { continue };
            let (decision, moves) = (
                &self.positions.model.program.decisions[decision as usize],
                position.moves.start as usize..position.moves.end as usize,
            );
            if decision.side == 0 && allowed.count() > 1 {
                let (weight, best_score) = (
                    flow.uses[moves.clone()].iter().sum(),
                    self.policy.scores[moves.clone()].iter().copied().fold(0.0, f32::max),
                );
                rules.entry(decision.rule).or_default().push(Choice {
                    position: at,
                    first_move: moves.start,
                    allowed,
                    weight,
                    best_score,
                });
            }
        }
        let met = rules.into_iter().filter(|(_, choices)| choices.iter().any(|choice| choice.weight > 0.0));
        met.take(MOST_RULES).map(|(rule, choices)| Study::new(self, flow, rule, choices))
    }
}

impl<'a, 'p> Study<'a, 'p> {
    /// Its features are the named numbers that every choice has, and that vary among those met.
    fn new(solved: &'a Solved<'p>, flow: &'a Flow, rule: usize, choices: Vec<Choice>) -> Self {
        let program = solved.positions.model.program;
        let mut columns: IndexMap<Feature, Vec<i64>> = IndexMap::new();
        let round = Feature { owner: Owner::Field, name: "round".to_owned(), is_truth: false };
        let mut column_of = |slot: usize| {
            let label =
                program.labels.get(&slot).filter(|label| !matches!(label.kind, SlotKind::Fraction | SlotKind::Fighter));
            let feature = label.map(|label| Feature {
                owner: label.owner,
                name: label.name.clone(),
                is_truth: label.kind == SlotKind::Truth,
            });
            feature.or((slot == ROUND).then(|| round.clone())).map(|feature| columns.insert_full(feature, Vec::new()).0)
        };
        let places: Vec<Option<usize>> = (0..program.slots).map(&mut column_of).collect();
        for (slot, value) in choices.iter().flat_map(|choice| solved.positions.state(choice.position)) {
            places[slot].inspect(|&column| columns[column].push(value));
        }
        let varies = |column: &[i64]| {
            let mut met = column.iter().zip(&choices).filter(|(_, choice)| choice.weight > 0.0).map(|(value, _)| value);
            met.next().is_some_and(|first| met.any(|value| value != first))
        };
        columns.retain(|_, column| column.len() == choices.len() && varies(column));
        columns.truncate(MOST_FEATURES);
        let values = (0..choices.len()).flat_map(|at| columns.values().map(move |column| column[at])).collect();
        let options = choices.iter().flat_map(|choice| choice.allowed.each()).max().map_or(0, |last| last + 1);
        Self { solved, flow, rule, choices, values, features: columns.into_keys().collect(), options }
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
        choice.weight
            * f64::from(
                choice.best_score - self.solved.policy.scores[choice.first_move + choice.allowed.place_of(option)],
            )
    }
}
