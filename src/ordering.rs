//! Stable sorts that share one copy of the machine code.
//!
//! Each use of the standard `sort_by` is compiled afresh, and all of ours would be a tenth of the crate's machine code.
//! It is a little quicker, so the engines' inner loops keep it.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }

    fn lowest_first(&mut self, number: impl Fn(&T) -> f64) {
        self.order_by(|one, other| number(one).total_cmp(&number(other)));
    }

    fn highest_first(&mut self, number: impl Fn(&T) -> f64) {
        self.order_by(|one, other| number(other).total_cmp(&number(one)));
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        for (place, &other) in swaps(self.len(), &|one, other| compare(&self[one], &self[other])).iter().enumerate() {
            self.swap(place, other);
        }
    }
}

/// For each place in turn, the one to swap it with.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut sources: Vec<usize> = (0..count).collect();
    sources.sort_by(|&one, &other| compare(one, other));
    for place in 0..count {
        // An item from an earlier place has since been swapped onward.
        while sources[place] < place {
            sources[place] = sources[sources[place]];
        }
    }
    sources
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::Order;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn it_agrees_with_the_standard_stable_sort(keys in prop::collection::vec(0..20, 0..200)) {
            let mut ours: Vec<(usize, i32)> = keys.into_iter().enumerate().collect();
            let mut standard = ours.clone();
            ours.highest_first(|&(_, key)| key.into());
            standard.sort_by_key(|&(_, key)| -key);
            prop_assert_eq!(ours, standard);
        }
    }
}
