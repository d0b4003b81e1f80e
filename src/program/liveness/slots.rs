//! Sets of slots.

use smallvec::SmallVec;

use crate::program::{Expr, Slot};

/// A sorted set of slots.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Live(SmallVec<[Slot; 8]>);

impl Live {
    pub fn insert(&mut self, slot: Slot) {
        if let Err(at) = self.0.binary_search(&slot) {
            self.0.insert(at, slot);
        }
    }

    /// Whether it was there.
    pub fn remove(&mut self, slot: Slot) -> bool {
        self.0.binary_search(&slot).map(|at| self.0.remove(at)).is_ok()
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.0.binary_search(&slot).is_ok()
    }

    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|&slot| self.insert(slot));
    }

    pub fn read(&mut self, expr: &Expr) {
        expr.each_slot(&mut |slot| self.insert(slot));
    }

    pub fn only(&self, keep: impl Fn(Slot) -> bool) -> Self {
        Self(self.0.iter().copied().filter(|&slot| keep(slot)).collect())
    }
}

impl FromIterator<Slot> for Live {
    fn from_iter<I: IntoIterator<Item = Slot>>(slots: I) -> Self {
        let mut slots = SmallVec::from_iter(slots);
        slots.sort_unstable();
        slots.dedup();
        Self(slots)
    }
}

impl std::ops::Deref for Live {
    type Target = [Slot];

    #[inline]
    fn deref(&self) -> &[Slot] {
        &self.0
    }
}
