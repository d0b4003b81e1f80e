//! An order of targets for each `choose` among fighters.
//!
//! Simple orders are ranked by how often they agree with strong play in a sample of fights, and the likeliest are played out.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;

use super::study::MOST_STUDIES;
use crate::engine::chunks::Sampling;
use crate::engine::dice::{Observer, mean_payoff};
use crate::ordering::Order;
use crate::program::{Among, Decision, FighterState, Guide, Memory, Program, RuntimeError, Situation};

const MOST_PICKS: usize = 5_000;
const MOST_KEYS: usize = 8;
const PLAYED_OUT: usize = 4;

#[derive(Clone)]
pub struct TargetOrder {
    pub holder: usize,
    source: usize,
    /// The first to be picked first. It is empty if the row does not matter.
    pub rows: Vec<usize>,
    /// It breaks the ties that the rows leave. With it is whether the highest is picked.
    pub key: Option<(TargetKey, bool)>,
    /// The score that it gives up, from a sample.
    pub cost: f64,
}

#[derive(Clone)]
pub enum TargetKey {
    /// Its place among the fighters' names, that name, and whether it is true or false.
    State(usize, String, bool),
    Distance,
}

/// A fighter who could be picked: its row, and its value of each key.
type Target = (usize, Vec<i64>);

struct Targets<'p> {
    program: &'p Program,
    state: FighterState,
    keys: Vec<TargetKey>,
}

impl Targets<'_> {
    fn value(&self, key: &TargetKey, fighter: usize, decision: &Decision, slots: &[i64]) -> i64 {
        match key {
            TargetKey::State(name, ..) => self.state.value(fighter, *name, slots),
            TargetKey::Distance => self.program.distance([decision.chooser.now(slots), fighter], slots).unwrap_or(0),
        }
    }
}

impl TargetOrder {
    /// The lowest is picked.
    fn rank(&self, row: usize, value: i64) -> (usize, i64) {
        let value =
            if self.key.as_ref().is_some_and(|(_, is_highest)| *is_highest) { value.saturating_neg() } else { value };
        (self.rows.iter().position(|&known| known == row).unwrap_or(self.rows.len()), value)
    }

    /// For each of the first places where side `a` picks among fighters who differ.
    pub fn all(program: &Program, guide: &dyn Guide, sampling: Sampling<'_>) -> Result<Vec<Self>, RuntimeError> {
        if !program.decisions.iter().any(is_a_pick) {
            return Ok(Vec::new());
        }
        let state = FighterState::of(program);
        let named = state
            .names
            .iter()
            .enumerate()
            .take(MOST_KEYS)
            .map(|(at, (name, is_truth))| TargetKey::State(at, name.clone(), *is_truth));
        let keys = named.chain(program.bodies.is_some().then_some(TargetKey::Distance)).collect();
        let targets = Targets { program, state, keys };
        let (score, seen) =
            mean_payoff(program, Some(guide), Watcher { targets: &targets, picks: BTreeMap::new() }, sampling)?;
        let mut chosen = Vec::new();
        for ((holder, source), picks) in seen.picks.into_iter().take(MOST_STUDIES) {
            let mut tried = Vec::new();
            for order in
                likeliest(&Self { holder, source, rows: Vec::new(), key: None, cost: 0.0 }, &picks, &targets.keys)
            {
                let (own, _) =
                    mean_payoff(program, Some(guide), Follower { targets: &targets, order: &order }, sampling)?;
                tried.push(Self { cost: score - own, ..order });
            }
            chosen.extend(tried.into_iter().min_by(|one, other| one.cost.total_cmp(&other.cost)));
        }
        Ok(chosen)
    }
}

fn is_a_pick(decision: &Decision) -> bool {
    decision.side == 0 && matches!(decision.among, Among::Fighters(_))
}

/// Those who were offered, and the one who was picked.
type Pick = (Vec<Target>, Target);

/// Of orders that agree equally often, the simplest is kept.
fn likeliest(plain: &TargetOrder, picks: &[Pick], keys: &[TargetKey]) -> Vec<TargetOrder> {
    let each_key = || [None].into_iter().chain((0..keys.len()).flat_map(|key| [Some((key, false)), Some((key, true))]));
    let orders =
        [Vec::new(), row_order(picks)].into_iter().flat_map(|rows| each_key().map(move |key| (rows.clone(), key)));
    let judged =
        orders.filter(|(rows, key)| rows.len() > 1 || (rows.is_empty() && key.is_some())).map(|(rows, key)| {
            let order = TargetOrder {
                rows,
                key: key.map(|(key, is_highest)| (keys[key].clone(), is_highest)),
                ..plain.clone()
            };
            let rank = |(row, values): &&Target| order.rank(*row, key.map_or(0, |(key, _)| values[key]));
            (picks.iter().filter(|(offered, picked)| offered.iter().min_by_key(rank) == Some(picked)).count(), order)
        });
    let mut judged: Vec<(usize, TargetOrder)> = judged.collect();
    judged.order_by_key(|(agreed, _)| std::cmp::Reverse(*agreed));
    judged.dedup_by_key(|(agreed, _)| *agreed);
    judged.into_iter().take(PLAYED_OUT).map(|(_, order)| order).collect()
}

/// Each row is the one that was most surely picked over those that follow it.
fn row_order(picks: &[Pick]) -> Vec<usize> {
    let (mut left, mut wins) = (IndexSet::new(), FxHashMap::<[usize; 2], f64>::default());
    for (offered, (picked, _)) in picks {
        for row in offered.iter().map(|(row, _)| *row).collect::<IndexSet<usize>>() {
            left.insert(row);
            *wins.entry([*picked, row]).or_default() += 1.0;
        }
    }
    let won = |rows: [usize; 2]| wins.get(&rows).copied().unwrap_or(0.0) + 1.0;
    let mut order = Vec::new();
    loop {
        let lead = |row: &usize| {
            left.iter().map(|&other| won([*row, other]) / (won([*row, other]) + won([other, *row]))).sum::<f64>()
        };
        let Some(first) = left.iter().copied().max_by(|one, other| lead(one).total_cmp(&lead(other))) else {
            return order;
        };
        left.shift_remove(&first);
        order.push(first);
    }
}

struct Watcher<'t> {
    targets: &'t Targets<'t>,
    /// By holder and source.
    picks: BTreeMap<(usize, usize), Vec<Pick>>,
}

impl Observer for Watcher<'_> {
    fn decided(&mut self, decision: &Decision, Memory { slots, .. }: &Memory, _: Option<usize>) {
        let (targets, place) = (self.targets, (decision.holder, decision.source));
        if !is_a_pick(decision) || self.picks.get(&place).is_some_and(|picks| picks.len() == MOST_PICKS) {
            return;
        }
        let target = |fighter: usize| {
            (
                targets.state.rows[fighter],
                targets.keys.iter().map(|key| targets.value(key, fighter, decision, slots)).collect(),
            )
        };
        let offered: Vec<Target> = decision.open(slots).into_iter().map(target).collect();
        if offered.iter().any(|other| *other != offered[0]) {
            self.picks.entry(place).or_default().push((offered, target(slots[decision.into] as usize)));
        }
    }
}

struct Follower<'t> {
    targets: &'t Targets<'t>,
    order: &'t TargetOrder,
}

impl Observer for Follower<'_> {
    fn choose(&mut self, &Situation { decision, slots, .. }: &Situation<'_>, _: &mut Pcg64Mcg) -> Option<i64> {
        let rank = |&fighter: &usize| {
            let value = self.order.key.as_ref().map_or(0, |(key, _)| self.targets.value(key, fighter, decision, slots));
            self.order.rank(self.targets.state.rows[fighter], value)
        };
        let is_own = decision.side == 0 && decision.source == self.order.source;
        is_own.then(|| decision.open(slots).into_iter().min_by_key(rank))?.map(|fighter| fighter as i64)
    }
}
