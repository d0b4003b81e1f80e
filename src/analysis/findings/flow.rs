//! Findings about how duels go, whoever fights them.

use super::finding::{Fact, Finding};
use crate::analysis::TOLERANCE;
use crate::analysis::standings::Standings;
use crate::program::Ending;
use crate::results::{Confidence, Estimate, Metric, Run};
use crate::scenario::Pairing;

/// A pairing stalls when more than one duel in twenty times out.
pub const STALEMATE: f64 = 0.05;
/// Striking first nearly always helps a little. It is told from a score of 55%.
const FIRST_EDGE: f64 = 0.05;

/// The highest of some values, and how many there are.
struct Highest {
    pairing: Pairing,
    estimate: Estimate,
    count: usize,
    /// How many others are as high.
    ties: usize,
}

/// Of the values that are clearly above `floor`.
fn above(estimates: impl Iterator<Item = (Pairing, Estimate)>, floor: f64, confidence: Confidence) -> Option<Highest> {
    let clear: Vec<(Pairing, Estimate)> =
        estimates.filter(|(_, estimate)| estimate.bounds(confidence)[0] > floor).collect();
    let &(pairing, estimate) = clear.iter().max_by(|one, other| one.1.value.total_cmp(&other.1.value))?;
    let ties = clear.iter().filter(|(_, other)| other.ties(&estimate)).count() - 1;
    Some(Highest { pairing, estimate, count: clear.len(), ties })
}

/// The greater edge that the scores show for one party or the other, with that party's name.
fn edge(
    scores: &[(Pairing, Estimate)],
    margin: f64,
    parties: [&'static str; 2],
    confidence: Confidence,
) -> Option<(&'static str, Highest)> {
    let own = above(scores.iter().copied(), 0.5 + margin, confidence);
    let other = above(scores.iter().map(|&(pairing, score)| (pairing, score.opposite())), 0.5 + margin, confidence);
    let edges = parties.into_iter().zip([own, other]).filter_map(|(party, edge)| Some((party, edge?)));
    edges.max_by(|one, other| one.1.estimate.value.total_cmp(&other.1.estimate.value))
}

/// Each pairing's value, row by row.
fn estimates<'a>(
    standings: &'a Standings,
    estimate: impl Fn(Pairing) -> Option<Estimate> + 'a,
) -> impl Iterator<Item = (Pairing, Estimate)> {
    let pairings = standings.rows.estimates().filter_map(|(a, b, _)| standings.rows.pairing(a, b));
    pairings.filter_map(move |pairing| Some((pairing, estimate(pairing)?)))
}

pub fn stalemates(run: &Run, standings: &Standings) -> Option<Finding> {
    let timeouts = estimates(standings, |pairing| Some(Metric::Share(Ending::Timeout).of(&run.outcomes[&pairing])));
    let worst = above(timeouts, STALEMATE, standings.confidence)?;
    let fact = Fact::Stalemate {
        pairings: worst.count,
        of_pairings: standings.rows.estimates().count(),
        worst: worst.estimate,
        ties: worst.ties,
    };
    Some(fact.found(0.2 + 0.6 * worst.estimate.value, Some(worst.pairing)))
}

/// Side `a`'s score over a pairing and its reverse, which is a half if sides do not matter.
pub fn side_edge(_: &Run, standings: &Standings) -> Option<Finding> {
    let rows = Some(&standings.rows).filter(|rows| rows.is_shared)?;
    let both_ways = rows.estimates().filter(|(a, b, _)| a <= b).filter_map(|(a, b, score)| {
        Some((rows.pairing(a, b)?, if a == b { score } else { Estimate::mean([score, rows.cell(b, a)?])? }))
    });
    let (side, worst) = edge(&both_ways.collect::<Vec<_>>(), TOLERANCE, ["a", "b"], standings.confidence)?;
    Some(Fact::SideEdge { side, score: worst.estimate }.found(2.0 * (worst.estimate.value - 0.5), Some(worst.pairing)))
}

/// Judged in mirror matches, where nothing else differs. In a melee no side acts first.
pub fn first_edge(run: &Run, standings: &Standings) -> Option<Finding> {
    run.scenario().duel.as_ref().filter(|duel| !duel.reroll_initiative)?;
    let scores = estimates(standings, |pairing| {
        let duel = Some(&run.outcomes[&pairing])
            .filter(|outcome| outcome.statistics.is_empty() && run.scenario().is_mirror(pairing))?
            .duel
            .as_ref()?;
        let undecided = duel.share(Ending::Draw) + duel.share(Ending::Timeout);
        Some(Metric::score(duel.first[0], duel.first[1], undecided, duel.duels()))
    });
    let (place, worst) = edge(&scores.collect::<Vec<_>>(), FIRST_EDGE, ["first", "second"], standings.confidence)?;
    Some(
        Fact::FirstEdge { place, score: worst.estimate }.found(1.2 * (worst.estimate.value - 0.5), Some(worst.pairing)),
    )
}

pub fn idle_rules(run: &Run) -> Option<Finding> {
    let has_fired = |rule: usize| run.outcomes.values().any(|outcome| outcome.fired.contains(rule));
    let idle = run.scenario().rules.iter().enumerate().filter(|(index, rule)| !rule.off && !has_fired(*index));
    let rules: Vec<String> = idle.map(|(_, rule)| rule.name.value.to_string()).collect();
    (!rules.is_empty()).then(|| Fact::IdleRule { rules }.found(0.1, None))
}
