//! The knobs that a search may turn, and how far from the original each value is.

use std::ops::Range;

use crate::analysis::Vary;
use crate::diagnostic::{Error, Result};
use crate::fraction::Fraction;
use crate::ordering::Order;
use crate::scenario::{Knob, Scenario, Value};

/// For each knob, the place of its value.
pub type Candidate = Vec<u16>;

pub struct Dimension {
    pub knob: Knob,
    pub values: Vec<Value>,
    /// The steps from the original number, or 1 for any other change.
    pub costs: Vec<u64>,
    /// The places of the values, cheapest first.
    pub by_cost: Vec<u16>,
}

pub struct Space {
    pub dimensions: Vec<Dimension>,
    /// Runs of dimensions that must stay in order, and whether they rise. A flat column may go either way.
    ordered: Vec<(Range<usize>, Option<bool>)>,
}

impl Space {
    pub fn new(varied: &[Vary], scenario: &Scenario, keeps_order: bool) -> Result<Self> {
        let mut space = Self { dimensions: Vec::new(), ordered: Vec::new() };
        for vary in varied {
            if scenario.is_across(&vary.name) {
                return Err(Error::new(format!(
                    "`{}` is a param of [across], so the targets must hold at all its values",
                    vary.name
                ))
                .hint(format!("vary another knob; to tune for one value only, add `--set {}=…`", vary.name)));
            }
            if keeps_order && vary.knobs.len() > 1 {
                if vary.values.iter().any(|value| value.amount().is_none()) {
                    return Err(Error::new(format!("`{}` cannot be kept in order", vary.name))
                        .hint("only a column of plain numbers has an order"));
                }
                let [first, last] = [0, vary.knobs.len() - 1].map(|at| scenario.value_of(&vary.knobs[at]).amount());
                space.ordered.push((
                    space.dimensions.len()..space.dimensions.len() + vary.knobs.len(),
                    (first != last).then_some(first < last),
                ));
            }
            space.dimensions.extend(vary.knobs.iter().map(|knob| {
                let original = scenario.value_of(knob);
                let step = Fraction::grain(vary.values.iter().chain([original]).filter_map(Value::amount));
                let cost = |value: &Value| match (value.amount(), original.amount()) {
                    (Some(new), Some(old)) => new.steps_to(old, step).min(1 << 40),
                    _ => u64::from(value.to_string() != original.to_string()),
                };
                let costs: Vec<u64> = vary.values.iter().map(cost).collect();
                let mut by_cost: Vec<u16> = (0..costs.len() as u16).collect();
                by_cost.order_by_key(|&at| costs[usize::from(at)]);
                Dimension { knob: knob.clone(), values: vary.values.clone(), costs, by_cost }
            }));
        }
        Ok(space)
    }

    pub fn size(&self) -> f64 {
        self.dimensions.iter().map(|dimension| dimension.values.len() as f64).product()
    }

    /// The candidate nearest to the original.
    pub fn home(&self) -> Candidate {
        self.dimensions.iter().map(|dimension| dimension.by_cost[0]).collect()
    }

    /// The total change, and then the number of knobs that it touches.
    pub fn distance(&self, candidate: &[u16]) -> (u64, usize) {
        let costs = self.dimensions.iter().zip(candidate).map(|(dimension, &at)| dimension.costs[usize::from(at)]);
        (costs.clone().sum(), costs.filter(|&cost| cost > 0).count())
    }

    /// Sorts each column that must stay in order.
    pub fn put_in_order(&self, mut candidate: Candidate) -> Candidate {
        for (dimensions, rises) in &self.ordered {
            let number = |at: &u16| self.dimensions[dimensions.start].values[usize::from(*at)].amount();
            let column = &mut candidate[dimensions.clone()];
            let rises = rises.unwrap_or_else(|| number(&column[0]) <= number(&column[column.len() - 1]));
            column.order_by_key(number);
            if !rises {
                column.reverse();
            }
        }
        candidate
    }

    pub fn apply(&self, candidate: &[u16], scenario: &mut Scenario) -> Result<()> {
        self.dimensions
            .iter()
            .zip(candidate)
            .try_for_each(|(dimension, &at)| scenario.turn(&dimension.knob, &dimension.values[usize::from(at)]))
    }
}
