//! The combinations of the assumptions that every test of a game draws on.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_pcg::Pcg64Mcg;

use crate::analysis::assumptions::{Assumptions, Combination};
use crate::analysis::fit::Posterior;

/// A share of so many is good to about 2 points. Up to the second number, all are taken.
const SAMPLED: usize = 400;
const MOST_LISTED: usize = 600;

#[derive(Clone, Default)]
pub struct Sample {
    pub assumptions: Assumptions,
    /// Each with its weight. Any number from the start are a fair sample.
    pub combinations: Vec<(Combination, f64)>,
    /// Whether those are all that there are.
    pub is_complete: bool,
    /// Whether playtests gave the weights.
    pub is_weighted: bool,
}

impl Sample {
    pub fn new(assumptions: Assumptions, posterior: Option<&Posterior>, seed: u64) -> Self {
        let is_complete =
            assumptions.count() <= MOST_LISTED as f64 && posterior.is_none_or(|posterior| posterior.is_complete);
        let evenly =
            |combinations: Vec<Combination>| combinations.into_iter().map(|combination| (combination, 1.0)).collect();
        let mut combinations: Vec<(Combination, f64)> = match posterior {
            None if is_complete => evenly(assumptions.all(seed)),
            None => evenly(assumptions.sample(SAMPLED, seed)),
            Some(posterior) if is_complete => posterior.likely(),
            Some(posterior) => posterior.drawn(SAMPLED),
        };
        if posterior.is_some() {
            combinations.shuffle(&mut Pcg64Mcg::seed_from_u64(seed));
        }
        Self { assumptions, combinations, is_complete, is_weighted: posterior.is_some() }
    }
}
