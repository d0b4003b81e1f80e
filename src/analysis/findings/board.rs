//! Findings about a board: maps that decide who wins, and fighters who do not get to fight.

use indexmap::IndexMap;

use super::finding::{Fact, Finding, OnMaps};
use crate::analysis::TOLERANCE;
use crate::analysis::standings::Standings;
use crate::board::Shortfall;
use crate::ordering::Order;
use crate::program::Statistic;
use crate::results::{Estimate, Run};
use crate::scenario::MAP_PARAM;

/// The share of a side's turns from which each cause is told. Most fights open with a turn or two of walking.
fn least_share(cause: Shortfall) -> f64 {
    match cause {
        Shortfall::TooFar => 0.5,
        Shortfall::Blocked => 0.25,
        Shortfall::WalledOff => 0.05,
    }
}

/// Rows whose overall score is winning on one map and losing on another, with all else as in this setting.
pub fn only_on_some_maps(run: &Run, own: &Standings, all: &[Standings]) -> Option<Finding> {
    let scenario = run.scenario();
    let axis = scenario
        .across
        .iter()
        .position(|axis| axis.param == MAP_PARAM)
        .filter(|_| scenario.board.is_some() && run.has_duel())?;
    let rest_of = |standings: &Standings| {
        let mut places = scenario.places_in(standings.setting);
        places.remove(axis);
        places
    };
    let mut by_row: IndexMap<&str, Vec<(String, Estimate)>> = IndexMap::new();
    for standings in all.iter().filter(|other| rest_of(other) == rest_of(own)) {
        for (row, entrant) in standings.told().sides[0].iter().enumerate() {
            let map = scenario.param_in(standings.setting, MAP_PARAM).to_string();
            by_row.entry(&entrant.label).or_default().push((map, standings.told().overall(row)));
        }
    }
    let rows = by_row.into_iter().filter_map(|(name, mut scores)| {
        let is_winning = |score: Estimate| score.bounds(own.confidence)[0] > 0.5 + TOLERANCE;
        let winning: Vec<String> =
            scores.iter().filter(|(_, score)| is_winning(*score)).map(|(map, _)| map.clone()).collect();
        scores.lowest_first(|(_, score)| score.value);
        let (worst, best) = (scores.first()?.clone(), scores.pop()?);
        (!winning.is_empty() && is_winning(worst.1.opposite())).then(|| OnMaps {
            name: name.to_owned(),
            winning,
            best,
            worst,
        })
    });
    let rows: Vec<OnMaps> = rows.collect();
    let swing = rows.iter().map(|row| row.best.1.value - row.worst.1.value).reduce(f64::max)?;
    Some(Fact::OnlyOnSomeMaps { rows }.found(0.3 + 0.7 * swing, None))
}

/// For each cause, the side that ends most of its turns out of reach by it.
pub fn out_of_reach(run: &Run, standings: &Standings) -> impl Iterator<Item = Finding> {
    let sides = run
        .in_setting(standings.setting)
        .iter()
        .flat_map(|(&pairing, outcome)| [0, 1].map(|side| (pairing, side, outcome)));
    Shortfall::ALL.into_iter().filter_map(move |cause| {
        let short = sides.clone().filter_map(|(pairing, side, outcome)| {
            let mean = |statistic: Statistic| outcome.statistic(statistic).map(|summary| Estimate::of(summary, false));
            let (short, turns) = (mean(Statistic::TurnsShort(side, cause))?, mean(Statistic::Turns(side))?);
            let is_clear = short.bounds(standings.confidence)[0]
                > least_share(cause) * turns.bounds(standings.confidence)[1].max(0.0);
            is_clear.then(|| (pairing, run.scenario().pairing(pairing)[side].label(), short.value / turns.value))
        });
        let mut short: Vec<_> = short.collect();
        let (pairing, worst, share) = short.iter().max_by(|one, other| one.2.total_cmp(&other.2))?.clone();
        let rows = short.iter().map(|(_, row, _)| row.clone()).collect::<indexmap::IndexSet<_>>().into_iter().collect();
        short.dedup_by_key(|(pairing, ..)| *pairing);
        let severity = if cause == Shortfall::WalledOff { 0.7 + 0.3 * share } else { 0.1 + 0.4 * share };
        Some(Fact::OutOfReach { cause, rows, pairings: short.len(), worst, share }.found(severity, Some(pairing)))
    })
}
