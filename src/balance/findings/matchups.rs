//! Findings about who beats whom.

use std::collections::VecDeque;

use super::finding::{Finding, Kind};
use crate::balance::TOLERANCE;
use crate::diagnostic::listed;
use crate::results::{Confidence, Estimate, Run};

/// Where both sides share a roster, a size's score is taken over both sides of the table.
fn either_side(run: &Run, a: usize, b: usize) -> Estimate {
    if run.scenario().opponents.is_some() {
        run.score(a, b)
    } else {
        Estimate::mean([run.score(a, b), run.score(b, a).opposite()])
    }
}

fn is_winning(score: Estimate, confidence: Confidence) -> bool {
    score.bounds(confidence)[0] > 0.5 + TOLERANCE
}

/// The sizes that beat, and those that lose to, every other. Sizes that play alike count as one.
pub fn extremes(run: &Run, twins: &[Vec<usize>], confidence: Confidence) -> Vec<Finding> {
    let ([sizes, opponents], [rows, rivals]) = (run.shape(), run.scenario().rosters());
    let shared = run.scenario().opponents.is_none();
    let others = |a: usize| {
        let group = twins.iter().find(|group| group.contains(&a));
        (0..opponents).filter(move |b| !shared || (a != *b && group.is_none_or(|group| !group.contains(b))))
    };
    let extreme = |kind: Kind, verbs: [&str; 2], turn: fn(Estimate) -> Estimate| {
        let is_extreme = |a: &usize| {
            others(*a).next().is_some() && others(*a).all(|b| is_winning(turn(either_side(run, *a, b)), confidence))
        };
        let found: Vec<usize> = (0..sizes).filter(is_extreme).collect();
        let fights = found.iter().flat_map(|&a| others(a).map(move |b| (a, b, turn(either_side(run, a, b)).value)));
        let (a, b, _) = fights.min_by(|one, other| one.2.total_cmp(&other.2))?;
        let names: Vec<String> = found.iter().map(|&a| rows[a].label()).collect();
        let headline = format!(
            "{} {} every {}",
            listed(&names, 3),
            verbs[usize::from(found.len() > 1)],
            if shared { "other size" } else { "opponent" }
        );
        let detail = format!(
            "{} scores {} overall, and {} in its closest fight, against {}.",
            rows[a].label(),
            run.overall(a),
            either_side(run, a, b),
            rivals[b].label()
        );
        let severity = 0.2 + (run.overall(a).value - 0.5).abs() * if kind == Kind::BeatsAll { 1.6 } else { 1.4 };
        Some(Finding { pairing: Some(a * opponents + b), ..Finding::new(kind, severity, &headline, &detail) })
    };
    let winners = extreme(Kind::BeatsAll, ["beats", "beat"], |score| score);
    let losers = extreme(Kind::LosesToAll, ["loses to", "lose to"], |score| score.opposite());
    winners.into_iter().chain(losers).collect()
}

/// The shortest ring of sizes, each beating the next, through the first size that lies on one.
pub fn cycle(run: &Run, confidence: Confidence) -> Option<Finding> {
    let sizes = &run.scenario().sizes;
    if run.scenario().opponents.is_some() {
        return None;
    }
    let beaten: Vec<Vec<usize>> = (0..sizes.len())
        .map(|a| (0..sizes.len()).filter(|&b| is_winning(either_side(run, a, b), confidence)).collect())
        .collect();
    let ring = (0..sizes.len()).find_map(|start| ring_through(start, &beaten))?;
    let links: Vec<(usize, usize)> = ring.iter().copied().zip(ring.iter().copied().cycle().skip(1)).collect();
    let names: Vec<String> = ring.iter().map(|&size| sizes[size].label()).collect();
    let told: Vec<String> = links
        .iter()
        .map(|&(a, b)| format!("{} beats {} ({})", sizes[a].label(), sizes[b].label(), either_side(run, a, b)))
        .collect();
    let weakest = links.iter().map(|&(a, b)| either_side(run, a, b).value).fold(1.0, f64::min);
    Some(Finding::new(
        Kind::Cycle,
        weakest - 0.35,
        &format!("{} beat each other in a cycle", listed(&names, 4)),
        &format!("{}.", listed(&told, 6)),
    ))
}

fn ring_through(start: usize, beaten: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut reached_from = vec![None; beaten.len()];
    let mut queue = VecDeque::from([start]);
    while let Some(size) = queue.pop_front() {
        for &next in &beaten[size] {
            if next == start {
                let mut ring: Vec<usize> = std::iter::successors(Some(size), |&size| reached_from[size]).collect();
                ring.reverse();
                return Some(ring);
            }
            if reached_from[next].is_none() {
                reached_from[next] = Some(size);
                queue.push_back(next);
            }
        }
    }
    None
}
