//! Sizes that the rules cannot tell apart.

use super::finding::{Finding, Kind, capitalised, confidence};
use crate::diagnostic::listed;
use crate::results::{Estimate, Metric, Run};

/// Sampled sizes count as alike only if every figure is shown to differ by less than this share.
const SAMPLED_MARGIN: f64 = 0.005;
const EXACT_MARGIN: f64 = 1e-9;

/// Groups of sizes whose pairings have the same programs, or failing that the same figures.
pub fn twins(run: &Run) -> Vec<Vec<usize>> {
    let ([sizes, opponents], confidence) = (run.shape(), confidence(run));
    let same = |one: Estimate, other: Estimate| {
        let margin = if one.is_exact() && other.is_exact() { EXACT_MARGIN } else { SAMPLED_MARGIN };
        let [low, high] = one.gap(&other, confidence);
        high.max(-low) <= margin * one.value.abs().max(1.0)
    };
    // Close figures are no proof in a sample unless the fights are as long, too.
    let metrics: Vec<Metric> = if run.has_duel() {
        vec![Metric::Score, Metric::MeanRounds]
    } else {
        (0..run.game.chances.len()).map(|index| Metric::measure(&run.game, index)).collect()
    };
    let alike = |one: usize, other: usize| {
        (0..opponents).all(|b| {
            let [one, other] = [one, other].map(|a| &run.outcomes[a * opponents + b]);
            one.fingerprint == other.fingerprint || metrics.iter().all(|metric| same(metric.of(one), metric.of(other)))
        })
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for size in 0..sizes {
        match groups.iter_mut().find(|group| alike(group[0], size)) {
            Some(group) => group.push(size),
            None => groups.push(vec![size]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// Rows that share a size are meant to be alike, and a roster that is all alike is simply fair.
pub fn finding(run: &Run, twins: &[Vec<usize>]) -> Option<Finding> {
    let sizes = &run.scenario().sizes;
    let told = twins.iter().filter(|group| {
        group.len() < sizes.len() && group.iter().any(|&size| sizes[size].size != sizes[group[0]].size)
    });
    let groups: Vec<String> =
        told.map(|group| listed(&group.iter().map(|&size| sizes[size].label()).collect::<Vec<_>>(), 4)).collect();
    let claim = |group: &String| format!("The rules cannot tell {group} apart");
    let same = if run.has_duel() { "score the same against every opponent" } else { "have the same measures" };
    let (headline, detail) = match groups.as_slice() {
        [] => return None,
        [only] => (claim(only), format!("They {same}.")),
        [first, others @ ..] => (
            format!("The rules cannot tell the sizes in {} groups apart", groups.len()),
            format!("{} {same}. So do {}.", capitalised(first), others[..others.len().min(3)].join("; ")),
        ),
    };
    Some(Finding { claims: groups.iter().map(claim).collect(), ..Finding::new(Kind::Alike, 0.15, &headline, &detail) })
}
