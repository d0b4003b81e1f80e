//! Which rules have fired.

/// A set of rules, by their place in the scenario.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct RuleSet(smallvec::SmallVec<[u64; 2]>);

impl RuleSet {
    #[inline]
    pub fn insert(&mut self, rule: usize) {
        if rule / 64 >= self.0.len() {
            self.0.resize(rule / 64 + 1, 0);
        }
        self.0[rule / 64] |= 1 << (rule % 64);
    }

    pub fn contains(&self, rule: usize) -> bool {
        self.0.get(rule / 64).is_some_and(|word| word >> (rule % 64) & 1 == 1)
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.0.iter().enumerate().all(|(at, word)| word & !self.0.get(at).unwrap_or(&0) == 0)
    }

    pub fn merge(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, more)| *word |= more);
    }
}
