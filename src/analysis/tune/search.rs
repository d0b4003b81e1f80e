//! Choosing which candidates to try.
//!
//! The search first goes outward from the original, nearest first, so an answer that it meets is
//! the least. If the space is too large for that to finish, it goes on by seeded descents.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use indexmap::{IndexMap, IndexSet};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxBuildHasher;

use super::robust::Judges;
use super::space::{Candidate, Space};
use super::trial::Trial;
use crate::diagnostic::Result;
use crate::eval::Evaluator;
use crate::ordering::Order;

/// Candidates are judged in parallel, this many at a time.
const BATCH: usize = 32;
/// The outward search may spend one part in this many of a large space's budget.
const OUTWARD_SHARE: usize = 6;
/// From one candidate, a descent tries about this many values of each knob.
const VALUES_PER_DIMENSION: usize = 16;

pub struct CandidateSearch<'a> {
    pub space: &'a Space,
    pub judge: &'a Judges<'a>,
    pub evaluator: &'a Evaluator,
    pub budget: usize,
    pub tried: IndexMap<Candidate, Result<Trial>, FxBuildHasher>,
}

impl CandidateSearch<'_> {
    /// Returns whether every candidate nearer than the answers was tried.
    pub fn run(&mut self, answers: usize, seed: u64) -> Result<bool> {
        let is_small = self.space.size() <= self.budget as f64;
        self.evaluator.progress.expect_at_most(self.space.size().min(self.budget as f64) as u64);
        let is_complete = self.outward(answers, if is_small { self.budget } else { self.budget / OUTWARD_SHARE })?;
        if !is_complete {
            self.descents(Pcg64Mcg::seed_from_u64(seed))?;
        }
        Ok(is_complete)
    }

    /// Those with which the rules work, best first. The first `leaders` have been judged in full.
    pub fn ranked(&mut self, leaders: usize) -> Vec<(&Candidate, &Trial)> {
        let mut order: Vec<usize> = (0..self.tried.len()).filter(|&at| self.tried[at].is_ok()).collect();
        self.sort(&mut order);
        let leaders = leaders.min(order.len());
        for &at in &order[..leaders] {
            let (candidate, trial) = self.tried.get_index_mut(at).expect("a place among them");
            // Where more duels meet an error, the fresh test will tell of it.
            self.judge
                .judge_fully(candidate, &self.evaluator.unreported())
                .into_iter()
                .for_each(|full| *trial = Ok(full));
        }
        self.sort(&mut order[..leaders]);
        let entries = order.into_iter().filter_map(|at| self.tried.get_index(at));
        entries.filter_map(|(candidate, trial)| Some((candidate, trial.as_ref().ok()?))).collect()
    }

    fn sort(&self, places: &mut [usize]) {
        let candidate = |at: usize| self.tried.get_index(at).expect("a place among them").0;
        places.order_by(|&one, &other| self.compare(candidate(one), candidate(other), 0.0));
    }

    fn try_all(&mut self, candidates: impl IntoIterator<Item = Candidate>) -> Result<()> {
        let fresh: IndexSet<Candidate> =
            candidates.into_iter().filter(|candidate| !self.tried.contains_key(candidate)).collect();
        let fresh: Vec<Candidate> = fresh.into_iter().take(self.budget.saturating_sub(self.tried.len())).collect();
        let trials = self.evaluator.each_variant(self.judge.own.game, &fresh, |evaluator, candidate| {
            Ok(self.judge.judge(candidate, evaluator))
        })?;
        self.tried.extend(fresh.into_iter().zip(trials));
        Ok(())
    }

    fn miss(&self, candidate: &Candidate) -> f64 {
        self.tried.get(candidate).and_then(|trial| trial.as_ref().ok()).map_or(f64::INFINITY, |trial| trial.miss)
    }

    fn outward(&mut self, answers: usize, most: usize) -> Result<bool> {
        let (space, dimensions) = (self.space, &self.space.dimensions);
        let candidate = |ranks: &[u16]| -> Candidate {
            dimensions.iter().zip(ranks).map(|(dimension, &rank)| dimension.by_cost[usize::from(rank)]).collect()
        };
        // Each list of ranks is reached once: by raising only the last rank raised, or a later one.
        let mut frontier =
            BinaryHeap::from([Reverse((space.distance(&space.home()), vec![0u16; dimensions.len()], 0))]);
        let (mut found, mut visited) = (Vec::new(), 0);
        while found.len() < answers
            && !frontier.is_empty()
            && self.tried.len() < most
            && visited < 20 * most
            && frontier.len() * dimensions.len() < 20_000_000
        {
            let mut batch = Vec::new();
            for _ in 0..BATCH {
                let Some(Reverse((_, ranks, from))) = frontier.pop() else { break };
                for dimension in (from..dimensions.len())
                    .filter(|&dimension| usize::from(ranks[dimension]) + 1 < dimensions[dimension].values.len())
                {
                    let mut next = ranks.clone();
                    next[dimension] += 1;
                    frontier.push(Reverse((space.distance(&candidate(&next)), next, dimension)));
                }
                batch.extend(
                    Some(candidate(&ranks)).filter(|candidate| space.put_in_order(candidate.clone()) == *candidate),
                );
                visited += 1;
            }
            self.try_all(batch.iter().cloned())?;
            found.extend(batch.into_iter().filter(|candidate| self.miss(candidate) == 0.0));
        }
        Ok(!found.is_empty() || frontier.is_empty())
    }

    fn descents(&mut self, mut rng: Pcg64Mcg) -> Result<()> {
        let (space, home) = (self.space, self.space.home());
        let (mut start, mut idle) = (space.put_in_order(home.clone()), 0);
        self.try_all([start.clone()])?;
        let scale = Some(self.miss(&start)).filter(|miss| miss.is_finite()).unwrap_or(1.0);
        while self.tried.len() < self.budget && idle < 200 {
            let before = self.tried.len();
            // A price on distance steers toward near answers. Each descent draws its own, then drops it.
            let price = scale * 0.5_f64.powf(rng.random_range(3.0..12.0));
            let near = self.descend(start, price, &mut rng)?;
            self.descend(near, 0.0, &mut rng)?;
            idle = if self.tried.len() == before { idle + 1 } else { 0 };

            start = self.tried.keys().min_by(|one, other| self.compare(one, other, 0.0)).unwrap_or(&home).clone();
            match rng.random_range(0..4) {
                0 => start.clone_from(&home),
                // Often only the differences down a column matter, so the whole of it may slide.
                1 => {
                    let step = if rng.random() { 1 } else { -1 };
                    start.iter_mut().zip(&space.dimensions).for_each(|(at, dimension)| {
                        *at = at.saturating_add_signed(step).min(dimension.values.len() as u16 - 1)
                    });
                }
                _ => {}
            }
            for _ in 0..rng.random_range(0..=3) {
                let dimension = rng.random_range(0..home.len() as u32) as usize;
                start[dimension] = if rng.random() {
                    home[dimension]
                } else {
                    rng.random_range(0..space.dimensions[dimension].values.len() as u16)
                };
            }
            start = space.put_in_order(start);
        }
        Ok(())
    }

    fn compare(&self, one: &Candidate, other: &Candidate, price: f64) -> std::cmp::Ordering {
        let [near, far] = [one, other].map(|candidate| self.space.distance(candidate));
        (self.miss(one) + price * near.0 as f64)
            .total_cmp(&(self.miss(other) + price * far.0 as f64))
            .then(near.cmp(&far))
    }

    /// Turns whichever single knob helps most, until none does.
    fn descend(&mut self, mut current: Candidate, price: f64, rng: &mut Pcg64Mcg) -> Result<Candidate> {
        loop {
            let mut neighbours = vec![current.clone()];
            for (index, dimension) in self.space.dimensions.iter().enumerate() {
                let (count, now) = (dimension.values.len() as u16, current[index]);
                let values: Vec<u16> = if dimension.values.len() <= VALUES_PER_DIMENSION {
                    (0..count).collect()
                } else {
                    let strides = (0..count.ilog2())
                        .flat_map(|bit| [now.saturating_sub(1 << bit), (now + (1 << bit)).min(count - 1)]);
                    strides.chain([dimension.by_cost[0], rng.random_range(0..count)]).collect()
                };
                neighbours.extend(values.into_iter().map(|value| {
                    let mut neighbour = current.clone();
                    neighbour[index] = value;
                    self.space.put_in_order(neighbour)
                }));
            }
            self.try_all(neighbours.iter().cloned())?;
            match neighbours.into_iter().min_by(|one, other| self.compare(one, other, price)) {
                Some(best) if best != current => current = best,
                _ => return Ok(current),
            }
        }
    }
}
