//! Rows of numbers with their chances, merged as they arrive.

use std::hash::{Hash, Hasher};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::{Budget, OverBudget};

pub type Values = SmallVec<[i64; 7]>;

/// Hashed and compared number by number, which for a short row is quicker than as bytes.
struct Row(Values);

impl Hash for Row {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.iter().for_each(|&value| state.write_i64(value));
    }
}

impl PartialEq for Row {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.0.iter().eq(&other.0)
    }
}

impl Eq for Row {}

/// Rows keep the order of their first arrival, so sums come out the same on every run.
#[derive(Default)]
pub struct Weighted(IndexMap<Row, f64, FxBuildHasher>);

impl Weighted {
    pub fn certain(row: Values) -> Self {
        Self(IndexMap::from_iter([(Row(row), 1.0)]))
    }

    pub fn reserve(&mut self, rows: usize) {
        self.0.reserve(rows);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    #[inline]
    pub fn add(&mut self, row: Values, chance: f64, budget: &mut Budget) -> Result<(), OverBudget> {
        budget.spend(1 + row.len() / 4)?;
        if chance > 0.0 {
            budget.hold(self.0.len() * (row.len() + 10))?;
            *self.0.entry(Row(row)).or_insert(0.0) += chance;
        }
        Ok(())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Values, f64)> {
        self.0.iter().map(|(row, chance)| (&row.0, *chance))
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
    type IntoIter = Rows;

    fn into_iter(self) -> Rows {
        Rows(self.0.into_iter())
    }
}

pub struct Rows(indexmap::map::IntoIter<Row, f64>);

impl Iterator for Rows {
    type Item = (Values, f64);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.0.next().map(|(row, chance)| (row.0, chance))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
