//! How likely each combination of the assumptions is, given the playtests.
//!
//! If they are few, every one is worked out. Otherwise they are drawn in rounds, each nearer to what the last found likely, and
//! weighted against the mixture of all the rounds' proposals (adaptive multiple importance sampling: Cornuet and others, 2012).

use indexmap::IndexMap;

use super::forecast::{Forecast, Forecaster};
use crate::analysis::assumptions::{Assumptions, Combination, space_filling};
use crate::diagnostic::{Error, Result};
use crate::eval::Evaluator;
use crate::ordering::Order;

const ROUNDS: usize = 6;
/// This share of each proposal is even, so that no value is ruled out too soon.
const EVEN: f64 = 0.12;
/// A proposal is fitted to weights that are flattened until they count as this share of the draws.
const LEAST_EFFECTIVE: f64 = 0.05;
/// The least likely combinations, which together have this chance, are left out of further tests.
const NEGLIGIBLE: f64 = 0.002;

pub struct Point {
    pub combination: Combination,
    pub chance: f64,
    /// For each playtest.
    pub forecasts: Vec<Forecast>,
}

pub struct Posterior {
    /// Without those in which the rules fail.
    pub points: Vec<Point>,
    pub unplayed: usize,
    /// Whether every combination was worked out.
    pub is_complete: bool,
}

/// For each assumption, the chance of each of its alternatives.
type Proposal = Vec<Vec<f64>>;

impl Posterior {
    /// It works out about `most` combinations.
    pub fn new(
        assumptions: &Assumptions,
        forecaster: &Forecaster<'_>,
        most: usize,
        evaluator: &Evaluator,
    ) -> Result<Self> {
        let (is_complete, seed) = (assumptions.count() <= most as f64, evaluator.query.seed);
        evaluator.progress.expect(assumptions.count().min(most as f64) as u64);
        let mut proposals: Vec<Proposal> = vec![marginals(assumptions, &[], 1.0)];
        // Each with how often it was drawn.
        let mut known: IndexMap<Combination, (f64, Result<Vec<Forecast>>)> = IndexMap::new();
        loop {
            let drawn = if is_complete {
                assumptions.all(seed)
            } else {
                draw(&proposals[proposals.len() - 1], most.div_ceil(ROUNDS), seed.wrapping_add(proposals.len() as u64))
            };
            let new: Vec<&Combination> = drawn.iter().filter(|drawn| !known.contains_key(*drawn)).collect();
            let forecasts = evaluator.each_variant(forecaster.game(), &new, |_, combination| {
                Ok(forecaster.forecasts(assumptions.values(combination)))
            })?;
            known.extend(new.into_iter().cloned().zip(forecasts.into_iter().map(|forecasts| (0.0, forecasts))));
            drawn.iter().for_each(|drawn| known[drawn].0 += 1.0);
            let points = weighed(&known, &proposals);
            if points.is_empty() {
                let error = known.into_values().find_map(|(_, forecasts)| forecasts.err());
                return Err(error
                    .unwrap_or_else(|| Error::new("no combination could be tried"))
                    .note("the rules fail with every other combination of the assumptions too"));
            }
            if is_complete || proposals.len() == ROUNDS {
                return Ok(Self { unplayed: known.len() - points.len(), points, is_complete });
            }
            proposals.push(marginals(assumptions, &flattened(points), EVEN));
        }
    }

    /// How many equally likely combinations would tell as much.
    pub fn effective(&self) -> f64 {
        effective(&self.points)
    }

    pub fn marginals(&self, assumptions: &Assumptions) -> Proposal {
        marginals(assumptions, &self.points, 0.0)
    }

    /// All but the least likely, each with its chance.
    pub fn likely(&self) -> Vec<(Combination, f64)> {
        let (mut points, mut passed): (Vec<&Point>, _) = (self.points.iter().collect(), 0.0);
        points.lowest_first(|point| point.chance);
        let kept = points.into_iter().skip_while(|point| {
            passed += point.chance;
            passed < NEGLIGIBLE
        });
        kept.map(|point| (point.combination.clone(), point.chance)).collect()
    }

    /// Systematic resampling. Each comes once, with the number of times that it was drawn.
    pub fn drawn(&self, count: usize) -> Vec<(Combination, f64)> {
        let mut passed = 0.5;
        let times = |point: &Point| {
            let before = f64::floor(passed);
            passed += point.chance * count as f64;
            (point.combination.clone(), passed.floor() - before)
        };
        self.points.iter().map(times).filter(|(_, times)| *times > 0.0).collect()
    }
}

fn effective(points: &[Point]) -> f64 {
    1.0 / points.iter().map(|point| point.chance * point.chance).sum::<f64>()
}

fn normalised(mut points: Vec<Point>) -> Vec<Point> {
    let total: f64 = points.iter().map(|point| point.chance).sum();
    points.iter_mut().for_each(|point| point.chance /= total);
    points
}

fn weighed(known: &IndexMap<Combination, (f64, Result<Vec<Forecast>>)>, proposals: &[Proposal]) -> Vec<Point> {
    let point = |(combination, (times, forecasts)): (&Combination, &(f64, Result<Vec<Forecast>>))| {
        // Against an even draw, so that the product stays in range however many assumptions there are.
        let density = |proposal: &Proposal| {
            proposal
                .iter()
                .zip(combination)
                .map(|(chances, &at)| chances[usize::from(at)] * chances.len() as f64)
                .product::<f64>()
        };
        let forecasts = forecasts.as_ref().ok()?.clone();
        let log_weight = forecasts.iter().map(|forecast| forecast.log_likelihood).sum::<f64>()
            + (times / proposals.iter().map(density).sum::<f64>()).ln();
        Some(Point { combination: combination.clone(), chance: log_weight, forecasts })
    };
    let mut points: Vec<Point> = known.iter().filter_map(point).collect();
    let highest = points.iter().map(|point| point.chance).fold(f64::MIN, f64::max);
    points.iter_mut().for_each(|point| point.chance = (point.chance - highest).exp().max(1e-300));
    normalised(points)
}

fn flattened(mut points: Vec<Point>) -> Vec<Point> {
    while effective(&points) < LEAST_EFFECTIVE * points.len() as f64 {
        points.iter_mut().for_each(|point| point.chance = point.chance.powf(0.8));
        points = normalised(points);
    }
    points
}

/// `even` is the share that is spread over all the alternatives.
fn marginals(assumptions: &Assumptions, points: &[Point], even: f64) -> Proposal {
    let counts = assumptions.varied.iter().map(|assumption| assumption.alternatives.len());
    let mut marginals: Proposal = counts.map(|count| vec![even / count as f64; count]).collect();
    for point in points {
        marginals
            .iter_mut()
            .zip(&point.combination)
            .for_each(|(chances, &at)| chances[usize::from(at)] += (1.0 - even) * point.chance);
    }
    marginals
}

fn draw(proposal: &Proposal, count: usize, seed: u64) -> Vec<Combination> {
    let place = |(mut share, chances): (f64, &Vec<f64>)| {
        chances
            .iter()
            .position(|chance| {
                share -= chance;
                share < 0.0
            })
            .unwrap_or(chances.len() - 1) as u8
    };
    space_filling(count, proposal.len(), seed)
        .into_iter()
        .map(|point| point.into_iter().zip(proposal).map(place).collect())
        .collect()
}
