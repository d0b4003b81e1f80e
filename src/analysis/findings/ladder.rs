//! Findings about one step up in size. Rows of one size stand together, whatever their order.

use super::finding::{Fact, Finding, Height, Outlier, SizeStep};
use crate::analysis::TOLERANCE;
use crate::analysis::standings::Standings;
use crate::ordering::Order;
use crate::results::{Estimate, HeadToHead, Matrix};

/// Neighbours are a cliff apart when one wins three duels in four.
const CLIFF: f64 = 0.25;

/// A row stands out when its overall score is this far from its size's.
const OUTLYING: f64 = 0.15;

/// The step up from the size at `from`, with the values of the smaller and of the larger.
#[derive(Clone, Copy)]
struct SizeRung {
    from: usize,
    estimates: [Estimate; 2],
}

impl SizeRung {
    /// Overall scores, against only the opponents that both meet.
    fn overall(sizes: &Matrix, from: usize) -> Option<Self> {
        let shared = || (0..sizes.shape()[1]).filter(|&b| sizes.score(from, b).and(sizes.score(from + 1, b)).is_some());
        Some(Self { from, estimates: [sizes.mean_against(from, shared())?, sizes.mean_against(from + 1, shared())?] })
    }

    fn head_to_head(sizes: &Matrix, from: usize) -> Option<Self> {
        Some(Self { from, estimates: [Estimate::share(0.5, 0.0, 0), sizes.score(from + 1, from)?] })
    }

    fn rise(&self, standings: &Standings) -> [f64; 2] {
        self.estimates[1].gap(&self.estimates[0], standings.confidence)
    }

    fn change(&self) -> f64 {
        (self.estimates[1].value - self.estimates[0].value).abs()
    }

    fn step(&self, sizes: &Matrix) -> SizeStep {
        SizeStep { from: sizes.sides[0][self.from].label.clone(), to: sizes.sides[0][self.from + 1].label.clone() }
    }
}

fn rungs(sizes: &Matrix, rung: fn(&Matrix, usize) -> Option<SizeRung>) -> Vec<SizeRung> {
    (0..sizes.shape()[0] - 1).filter_map(|from| rung(sizes, from)).collect()
}

/// Steps at which the overall score moves against its trend.
pub fn reversals(standings: &Standings) -> Option<Finding> {
    let sizes = &standings.sizes;
    let all = rungs(sizes, SizeRung::overall);
    let [rising, falling] = [1.0, -1.0].map(|sign| {
        let is_clear = |rung: &&SizeRung| rung.rise(standings).iter().all(|bound| bound * sign > TOLERANCE);
        all.iter().filter(is_clear).collect::<Vec<_>>()
    });
    let travel = |rungs: &[&SizeRung]| rungs.iter().map(|rung| rung.change()).sum::<f64>();
    let mostly_helps = travel(&rising) >= travel(&falling);
    let against = if mostly_helps { falling } else { rising };
    let worst = against.iter().max_by(|one, other| one.change().total_cmp(&other.change()))?;
    let steps = against.iter().map(|rung| rung.step(sizes)).collect();
    let fact = Fact::Reversal { mostly_helps, steps, worst: worst.step(sizes), scores: worst.estimates };
    Some(fact.found((0.3 + worst.change()).min(1.0), None))
}

pub fn cliffs(standings: &Standings) -> Option<Finding> {
    let sizes = &standings.sizes;
    // Neighbours that never meet are compared by their overall scores.
    let all = rungs(sizes, if sizes.is_shared { SizeRung::head_to_head } else { SizeRung::overall });
    let height = |rung: &SizeRung| {
        let [low, high] = rung.rise(standings);
        low.max(-high)
    };
    let cliffs: Vec<&SizeRung> = all.iter().filter(|rung| height(rung) > CLIFF).collect();
    let worst = cliffs.iter().max_by(|one, other| height(one).total_cmp(&height(other)))?;
    let [smaller, larger] = [worst.from, worst.from + 1];
    let ([winner, loser], wins): (_, fn(HeadToHead) -> Height) = match worst.estimates[1].value > 0.5 {
        true => ([larger, smaller], Height::LargerWins),
        false => ([smaller, larger], Height::SmallerWins),
    };
    let head_to_head = sizes.is_shared.then(|| HeadToHead::of(sizes, winner, loser, standings.confidence)).flatten();
    let fact = Fact::Cliff {
        steps: cliffs.iter().map(|rung| rung.step(sizes)).collect(),
        of_steps: all.len(),
        worst: worst.step(sizes),
        height: head_to_head.map_or(Height::Overall(worst.estimates), wins),
        is_tied: cliffs.iter().any(|other| other.from != worst.from && other.estimates[1].ties(&worst.estimates[1])),
    };
    let pairing = sizes.is_shared.then(|| sizes.pairing(winner, loser).or(sizes.pairing(loser, winner))).flatten();
    Some(fact.found((1.6 * height(worst)).min(1.0), pairing))
}

/// In a crowd, the strongest and the weakest row of each size, if they are far from the rest of it.
pub fn outliers(standings: &Standings) -> Option<Finding> {
    let Standings { rows, sizes, confidence, .. } = Some(standings).filter(|standings| standings.is_crowded)?;
    let mut found = Vec::new();
    for (at, size) in sizes.sides[0].iter().enumerate() {
        let usual = sizes.overall(at);
        let members = rows.sides[0].iter().enumerate().filter(|(_, row)| row.size == size.size);
        let mut ranked: Vec<(&String, Estimate)> = members.map(|(a, row)| (&row.label, rows.overall(a))).collect();
        ranked.lowest_first(|(_, score)| score.value);
        for (sign, &(name, own)) in [(-1.0, ranked.first()?), (1.0, ranked.last()?)] {
            if own.gap(&usual, *confidence).iter().all(|bound| bound * sign > OUTLYING) {
                found.push(Outlier { name: name.clone(), size: size.label.clone(), own, usual });
            }
        }
    }
    let distance = |row: &Outlier| (row.own.value - row.usual.value).abs();
    found.highest_first(distance);
    let severity = distance(found.first()?);
    Some(Fact::StandsOut { rows: found }.found(severity, None))
}
