//! When side `a` should take which option: a rule of thumb, with its map.
//!
//! Each option has its *regret* in each position: the score that it gives up there. Clauses are added greedily,
//! each removing the most regret. A weaker player meets other positions than strong play does, so before each
//! clause the rule so far is played out, and the positions are weighted by both.

use rustc_hash::FxHashMap;

use super::map::Map;
use super::study::{Feature, Study};
use crate::ordering::Order;
use crate::program::Options;

/// A rule of thumb that gives up no more than this keeps nearly all of the score.
const NEARLY_ALL: f64 = 0.01;
const MOST_CLAUSES: usize = 3;
/// A clause must save this share of what is given up, to be worth remembering.
const WORTHWHILE: f64 = 0.2;

#[derive(Clone, PartialEq, Eq)]
pub struct Clause {
    pub option: usize,
    /// Its place among the advice's features.
    pub feature: usize,
    pub threshold: i64,
    /// Whether it holds from the threshold up, or from it down.
    pub is_at_least: bool,
}

pub struct Advice {
    pub holder: usize,
    pub features: Vec<Feature>,
    /// The first that holds, and whose option is allowed, decides.
    pub clauses: Vec<Clause>,
    /// Failing that, the first of these that is allowed.
    pub otherwise: Vec<usize>,
    /// The score that this gives up, while side `b` plays just as before.
    pub cost: f64,
    pub map: Option<Map>,
}

/// Gives the score that some advice gives up. It may weight each choice anew, by how often that advice meets it.
type PlayOut<'f> = dyn Fn(&mut Study<'_>, &Advice) -> f64 + 'f;

impl Study<'_> {
    pub fn advice(mut self, play_out: &PlayOut<'_>) -> Advice {
        let (holder, features, map) = (self.holder, self.features.clone(), self.map());
        let mut advice =
            Advice { holder, features, clauses: Vec::new(), otherwise: self.preferences(), cost: f64::MAX, map };
        let fallbacks =
            self.met().filter_map(|(choice, _)| advice.otherwise.iter().position(|&option| choice.allowed.has(option)));
        let (needed, mut kept) = (1 + fallbacks.max().unwrap_or(0), Vec::new());
        loop {
            let cost = play_out(&mut self, &advice);
            let cost = if advice.clauses.len() == 1 { self.refit(&mut advice, cost, play_out) } else { cost };
            // A longer rule must earn its length.
            if cost < (1.0 - WORTHWHILE) * advice.cost {
                (advice.cost, kept) = (cost, advice.clauses.clone());
            }
            let has_room = cost > NEARLY_ALL && advice.clauses.len() < MOST_CLAUSES;
            match has_room.then(|| self.next_clause(&advice)).flatten() {
                Some((gain, clause)) if gain > 0.0 => advice.clauses.insert(0, clause),
                _ => break,
            }
        }
        advice.otherwise.truncate(needed);
        Advice { clauses: kept, ..advice }
    }

    /// The first clause was fitted to how a rule with none plays, which is far from how it plays itself.
    fn refit(&mut self, advice: &mut Advice, cost: f64, play_out: &PlayOut<'_>) -> f64 {
        let first = std::mem::take(&mut advice.clauses);
        advice.clauses.extend(self.next_clause(advice).map(|(_, clause)| clause));
        let refitted = if advice.clauses == first { cost } else { play_out(self, advice) };
        if refitted >= cost {
            advice.clauses = first;
        }
        refitted.min(cost)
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
        ranked.lowest_first(|&(_, regret)| regret);
        ranked.into_iter().map(|(option, _)| option).collect()
    }

    /// The clause that removes the most regret if it goes in front, with how much.
    fn next_clause(&self, advice: &Advice) -> Option<(f64, Clause)> {
        let mut gains = vec![FxHashMap::<i64, f64>::default(); self.features.len() * self.options];
        for (choice, values) in self.met() {
            let now = self.regret(choice, advice.pick(choice.allowed, values));
            for (option, (feature, &value)) in
                choice.allowed.each().flat_map(|option| values.iter().enumerate().map(move |value| (option, value)))
            {
                *gains[feature * self.options + option].entry(value).or_default() += now - self.regret(choice, option);
            }
        }
        let mut best: Option<(f64, Clause)> = None;
        for (at, gains) in gains.into_iter().enumerate() {
            let mut gains = Vec::from_iter(gains);
            gains.sort_unstable_by_key(|&(value, _)| value);
            let (all, mut below) = (gains.iter().map(|(_, gain)| gain).sum::<f64>(), 0.0);
            for (place, &(threshold, gain)) in gains.iter().enumerate() {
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
}

impl Advice {
    pub fn pick(&self, allowed: Options, values: &[i64]) -> usize {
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
