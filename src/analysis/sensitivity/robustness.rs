//! How often something that is said of a game is true, and which assumptions decide it.

use super::sample::Sample;
use crate::analysis::assumptions::{Assumption, Combination};
use crate::analysis::findings::FindingKey;
use crate::ordering::Order;
use crate::scenario::Value;

/// Unless they are all that there are, fewer combinations could well miss a failure in one case of ten.
const FEWEST_FOR_ROBUST: usize = 30;
/// The values of a long range are compared in so many groups.
const GROUPS: usize = 4;

#[derive(Clone, Default)]
pub struct Robustness {
    /// Of the combinations tried, by their weights.
    pub share: f64,
    pub tried: usize,
    /// Whether those were all that there are, or all that the playtests leave likely.
    pub is_complete: bool,
    /// Whether there was any to try.
    pub has_alternatives: bool,
    /// The most important first.
    pub deciders: Vec<Assumption>,
    pub nearest: Option<Counterexample>,
    /// Those that reach it, and have no alternatives to try.
    pub unvaried: Vec<Assumption>,
    /// Whether habit or lookahead stood in for the scenario's way of playing.
    pub has_other_play: bool,
    /// Whether it was tested on only some of its pairings.
    pub is_narrowed: bool,
    /// Combinations that could not be played, and how many of them are valid games that were only too large.
    pub unplayed: [usize; 2],
}

#[derive(Clone)]
pub struct Counterexample {
    pub changes: Vec<(Assumption, Value)>,
    pub failure: Failure,
}

/// A statement that is false in some combination, and another that is true in its place.
#[derive(Clone)]
pub struct Failure {
    pub failed: FindingKey,
    pub instead: Option<FindingKey>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grade {
    /// No assumption reaches it.
    Certain,
    /// It never failed, and every assumption that reaches it was varied.
    Robust,
    /// It never failed, but the test had gaps.
    Held,
    Depends,
    Untested,
}

/// A combination that was played, its weight, and what failed in it.
pub(super) type Trial<'a> = (&'a Combination, f64, Option<Failure>);

impl Robustness {
    pub fn grade(&self) -> Grade {
        let is_thorough = (self.is_complete || self.tried >= FEWEST_FOR_ROBUST)
            && !self.has_other_play
            && !self.is_narrowed
            && self.unplayed[1] == 0;
        match (self.has_alternatives, self.unvaried.is_empty()) {
            (false, true) => Grade::Certain,
            (false, false) => Grade::Depends,
            _ if self.tried == 0 => Grade::Untested,
            _ if self.nearest.is_some() => Grade::Depends,
            (true, true) if is_thorough => Grade::Robust,
            (true, _) => Grade::Held,
        }
    }
}

/// The place of each assumption, from the one that explains most of the variance of the outcome, and whether that is more than chance would.
pub(super) fn by_importance(sample: &Sample, trials: &[Trial<'_>], is_complete: bool) -> Vec<(usize, bool)> {
    let total: f64 = trials.iter().map(|(_, weight, _)| weight).sum();
    let failing =
        trials.iter().filter(|(.., failure)| failure.is_some()).map(|(_, weight, _)| weight).sum::<f64>() / total;
    let importance = |(at, assumption): (usize, &Assumption)| {
        let count = assumption.alternatives.len();
        let kinds = if is_complete || !assumption.is_ordered() { count } else { count.min(GROUPS) };
        let mut groups = vec![[0.0; 2]; kinds];
        for (combination, weight, failure) in trials {
            let group = &mut groups[usize::from(combination[at]) * kinds / count];
            *group = [group[0] + weight, group[1] + if failure.is_some() { *weight } else { 0.0 }];
        }
        let between: f64 = groups
            .iter()
            .filter(|[all, _]| *all > 0.0)
            .map(|[all, failed]| all * (failed / all - failing).powi(2))
            .sum();
        let explained = between / total / (failing * (1.0 - failing)).max(1e-12);
        // By chance alone it is a chi-squared variable over the number of trials.
        let freedom = if is_complete { 0.0 } else { kinds as f64 - 1.0 };
        let [usual, unusual] = [freedom, freedom + 3.0 * (2.0 * freedom).sqrt()].map(|sum| sum / trials.len() as f64);
        (at, explained - usual, explained > unusual + 1e-3)
    };
    let mut ranked: Vec<(usize, f64, bool)> = sample.assumptions.varied.iter().enumerate().map(importance).collect();
    ranked.highest_first(|&(_, importance, _)| importance);
    ranked.into_iter().map(|(at, _, matters)| (at, matters)).collect()
}
