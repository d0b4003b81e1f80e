//! When side `a` should take which option: a map over two pieces of state, and a rule of thumb.
//!
//! Each choice is weighted by how often best play meets it, and each option has its *regret*: the score that
//! it gives up there. Clauses are added greedily, each removing the most regret. That only estimates
//! what a rule of thumb costs, since a weaker player meets other positions, so the cost shown is solved for.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::backward::{ROUGH, Strategy};
use super::forward::Flow;
use super::solved::Solved;
use crate::model::{Kind, Unsolved};
use crate::program::{Options, Owner, ROUND};

/// A rule of thumb that gives up no more than this keeps nearly all of the score.
const NEARLY_ALL: f64 = 0.01;
const MOST_CLAUSES: usize = 3;
/// A clause must remove this share of the regret that is left, to be worth remembering.
const WORTHWHILE: f64 = 0.2;
const MOST_RULES: usize = 4;
const MOST_FEATURES: usize = 12;
const MOST_BINS: i64 = 25;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Feature {
    pub owner: Owner,
    pub name: String,
    pub is_truth: bool,
}

#[derive(Clone)]
pub struct Clause {
    pub option: usize,
    /// Its place among the advice's features.
    pub feature: usize,
    pub threshold: i64,
    /// Whether it holds from the threshold up, or from it down.
    pub is_at_least: bool,
}

pub struct Advice {
    pub rule: usize,
    pub features: Vec<Feature>,
    /// The first that holds, and whose option is allowed, decides.
    pub clauses: Vec<Clause>,
    /// Failing that, the first of these that is allowed.
    pub otherwise: Vec<usize>,
    /// The score that this gives up, against the way that side `b` plays.
    pub cost: f64,
    pub map: Option<Map>,
}

pub struct Map {
    /// Across, and then up if a second feature varies.
    pub axes: Vec<MapAxis>,
    /// From the lowest row: the option most often taken, where best play ever gets.
    pub cells: Vec<Option<usize>>,
}

#[derive(Clone, Copy)]
pub struct MapAxis {
    pub feature: usize,
    pub least: i64,
    pub most: i64,
    pub bins: usize,
}

impl MapAxis {
    fn bin(&self, values: &[i64]) -> usize {
        let [above, span] = [values[self.feature], self.most].map(|value| u128::from(value.abs_diff(self.least)));
        (above * self.bins as u128 / (span + 1)) as usize
    }
}

/// One position in which side `a` has a real choice.
struct Choice {
    position: usize,
    first_move: usize,
    allowed: Options,
    /// How often best play meets it.
    weight: f64,
    best_score: f32,
}

/// The choices of one rule.
struct Study<'a, 'p> {
    solved: &'a Solved<'p>,
    flow: &'a Flow,
    choices: Vec<Choice>,
    /// For each choice, its value of each feature.
    values: Vec<i64>,
    features: Vec<Feature>,
    options: usize,
}

impl Solved<'_> {
    pub fn advice(&self, flow: &Flow) -> Result<Vec<Advice>, Unsolved> {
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
        met.take(MOST_RULES).map(|(rule, choices)| Study::new(self, flow, choices).advice(rule)).collect()
    }
}

impl<'a, 'p> Study<'a, 'p> {
    /// Its features are the named numbers that every choice has, and that vary among those met.
    fn new(solved: &'a Solved<'p>, flow: &'a Flow, choices: Vec<Choice>) -> Self {
        let (program, states) = (solved.positions.model.program, &solved.positions.states);
        let mut columns: IndexMap<Feature, Vec<i64>> = IndexMap::new();
        let round = Feature { owner: Owner::Field, name: "round".to_owned(), is_truth: false };
        let mut column_of = |slot: usize| {
            let label = program.labels.get(&slot).filter(|label| !label.is_fraction);
            let feature =
                label.map(|label| Feature { owner: label.owner, name: label.name.clone(), is_truth: label.is_truth });
            feature.or((slot == ROUND).then(|| round.clone())).map(|feature| columns.insert_full(feature, Vec::new()).0)
        };
        let places: Vec<Option<usize>> = (0..program.slots).map(&mut column_of).collect();
        for (slot, value) in choices.iter().flat_map(|choice| states.values(choice.position)) {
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
        Self { solved, flow, choices, values, features: columns.into_keys().collect(), options }
    }

    fn all(&self) -> impl Iterator<Item = (&Choice, &[i64])> {
        self.choices
            .iter()
            .enumerate()
            .map(|(at, choice)| (choice, &self.values[at * self.features.len()..][..self.features.len()]))
    }

    fn met(&self) -> impl Iterator<Item = (&Choice, &[i64])> {
        self.all().filter(|(choice, _)| choice.weight > 0.0)
    }

    fn regret(&self, choice: &Choice, option: usize) -> f64 {
        choice.weight
            * f64::from(
                choice.best_score - self.solved.policy.scores[choice.first_move + choice.allowed.place_of(option)],
            )
    }

    fn advice(&self, rule: usize) -> Result<Advice, Unsolved> {
        let mut advice = Advice {
            rule,
            features: self.features.clone(),
            clauses: Vec::new(),
            otherwise: self.preferences(),
            cost: 0.0,
            map: self.map(),
        };
        let mut cheapest: Option<(f64, Vec<Clause>)> = None;
        loop {
            let regret: f64 =
                self.met().map(|(choice, values)| self.regret(choice, advice.pick(choice.allowed, values))).sum();
            let next = self
                .next_clause(&advice)
                .filter(|(gain, _)| advice.clauses.len() < MOST_CLAUSES && *gain > WORTHWHILE * regret);
            if regret <= NEARLY_ALL || next.is_none() || advice.clauses.len() + 1 == MOST_CLAUSES {
                let cost = self.cost(&advice)?;
                // A longer rule must earn its length.
                if cheapest.as_ref().is_none_or(|(least, _)| cost < (1.0 - WORTHWHILE) * least) {
                    cheapest = Some((cost, advice.clauses.clone()));
                }
            }
            match (next, &cheapest) {
                (Some((_, clause)), found) if found.as_ref().is_none_or(|(cost, _)| *cost > NEARLY_ALL) => {
                    advice.clauses.insert(0, clause)
                }
                _ => break,
            }
        }
        (advice.cost, advice.clauses) = cheapest.unwrap_or_default();
        advice.otherwise.retain(|&option| self.met().any(|(choice, _)| choice.allowed.has(option)));
        let last_used = self
            .met()
            .filter_map(|(choice, _)| advice.otherwise.iter().position(|&option| choice.allowed.has(option)))
            .max();
        advice.otherwise.truncate(last_used.map_or(1, |last| last + 1));
        Ok(advice)
    }

    /// The options, from the one that is regretted least on average where it is allowed.
    fn preferences(&self) -> Vec<usize> {
        let mean_regret = |option: usize| {
            let offered = || self.met().map(|(choice, _)| choice).filter(|choice| choice.allowed.has(option));
            let weight: f64 = offered().map(|choice| choice.weight).sum();
            if weight > 0.0 {
                offered().map(|choice| self.regret(choice, option)).sum::<f64>() / weight
            } else {
                f64::MAX
            }
        };
        let mut ranked: Vec<(usize, f64)> = (0..self.options).map(|option| (option, mean_regret(option))).collect();
        ranked.sort_by(|one, other| one.1.total_cmp(&other.1));
        ranked.into_iter().map(|(option, _)| option).collect()
    }

    /// The clause that removes the most regret if it goes in front, with how much.
    fn next_clause(&self, advice: &Advice) -> Option<(f64, Clause)> {
        let mut gains = vec![BTreeMap::<i64, f64>::new(); self.features.len() * self.options];
        for (choice, values) in self.met() {
            let now = self.regret(choice, advice.pick(choice.allowed, values));
            for (option, (feature, &value)) in
                choice.allowed.each().flat_map(|option| values.iter().enumerate().map(move |value| (option, value)))
            {
                *gains[feature * self.options + option].entry(value).or_default() += now - self.regret(choice, option);
            }
        }
        let mut best: Option<(f64, Clause)> = None;
        for (at, gains) in gains.iter().enumerate() {
            let (all, mut below) = (gains.values().sum::<f64>(), 0.0);
            for (place, (&threshold, gain)) in gains.iter().enumerate() {
                let sides = [(true, all - below, place > 0), (false, below + gain, place + 1 < gains.len())];
                for (is_at_least, gain, _) in sides.into_iter().filter(|&(.., splits)| splits) {
                    if best.as_ref().is_none_or(|(most, _)| gain > *most) {
                        best = Some((
                            gain,
                            Clause { option: at % self.options, feature: at / self.options, threshold, is_at_least },
                        ));
                    }
                }
                below += gain;
            }
        }
        best
    }

    fn cost(&self, advice: &Advice) -> Result<f64, Unsolved> {
        let mut forced = vec![None; self.solved.positions.all.len()];
        self.all()
            .for_each(|(choice, values)| forced[choice.position] = Some(advice.pick(choice.allowed, values) as u8));
        let score = self.solved.sweep().score(Strategy { forced: &forced, ..Strategy::of(self.solved.ways) }, ROUGH)?;
        Ok((self.solved.score - score).max(0.0))
    }

    /// Over the two features whose cells best sort the options that are taken.
    fn map(&self) -> Option<Map> {
        let axis = |feature: usize| {
            let (least, most) = self.met().fold((i64::MAX, i64::MIN), |(least, most), (_, values)| {
                (least.min(values[feature]), most.max(values[feature]))
            });
            MapAxis { feature, least, most, bins: most.saturating_sub(least).saturating_add(1).min(MOST_BINS) as usize }
        };
        let axes: Vec<MapAxis> = (0..self.features.len()).map(axis).collect();
        let pairs = (0..axes.len()).flat_map(|up| (0..up).map(move |across| [across, up]));
        let candidates =
            pairs.map(|pair| pair.map(|at| axes[at]).to_vec()).chain((axes.len() == 1).then(|| axes.clone()));
        let maps = candidates.map(|mut axes| {
            axes.sort_by_key(|axis| std::cmp::Reverse(axis.bins));
            self.map_over(axes)
        });
        maps.min_by(|one, other| one.0.total_cmp(&other.0)).map(|(_, map)| map)
    }

    /// With the regret of taking each cell's option throughout it.
    fn map_over(&self, axes: Vec<MapAxis>) -> (f64, Map) {
        let cell = |values: &[i64]| axes.iter().rev().fold(0, |cell, axis| cell * axis.bins + axis.bin(values));
        let mut taken = vec![0.0; axes.iter().map(|axis| axis.bins).product::<usize>() * self.options];
        for (choice, values) in self.met() {
            for (place, option) in choice.allowed.each().enumerate() {
                taken[cell(values) * self.options + option] += self.flow.uses[choice.first_move + place];
            }
        }
        let most_taken = |uses: &[f64], among: Options| {
            among.each().filter(|&option| uses[option] > 0.0).max_by(|&one, &other| uses[one].total_cmp(&uses[other]))
        };
        let regret = |(choice, values): (&Choice, &[i64])| {
            most_taken(&taken[cell(values) * self.options..], choice.allowed)
                .map_or(0.0, |option| self.regret(choice, option))
        };
        let cells = taken.chunks(self.options).map(|uses| most_taken(uses, Options((1 << self.options) - 1))).collect();
        (self.met().map(regret).sum(), Map { axes, cells })
    }
}

impl Advice {
    fn pick(&self, allowed: Options, values: &[i64]) -> usize {
        let holds = |clause: &&Clause| {
            if clause.is_at_least {
                values[clause.feature] >= clause.threshold
            } else {
                values[clause.feature] <= clause.threshold
            }
        };
        let mut wanted =
            self.clauses.iter().filter(holds).map(|clause| clause.option).chain(self.otherwise.iter().copied());
        wanted.find(|&option| allowed.has(option)).expect("every option has its place")
    }
}
