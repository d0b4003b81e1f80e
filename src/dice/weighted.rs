//! Rows of numbers with their chances, merged as they arrive.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Budget, OverBudget};

pub type Values = SmallVec<[i64; 5]>;

/// Rows keep the order of their first arrival, so sums come out the same on every run.
#[derive(Default)]
pub struct Weighted(IndexMap<Values, f64, FxBuildHasher>);

impl Weighted {
    pub fn certain(row: Values) -> Self {
        Self(IndexMap::from_iter([(row, 1.0)]))
    }

    pub fn add(&mut self, row: Values, chance: f64, budget: &mut Budget) -> Result<(), OverBudget> {
        budget.spend(1 + row.len() / 4)?;
        if chance > 0.0 {
            budget.hold(self.0.len() * (row.len() + 10))?;
            *self.0.entry(row).or_insert(0.0) += chance;
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn total(&self) -> f64 {
        self.0.values().sum()
    }
}

impl IntoIterator for Weighted {
    type Item = (Values, f64);
    type IntoIter = indexmap::map::IntoIter<Values, f64>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}
