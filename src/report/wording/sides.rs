//! What became of one side in a pairing's fights.

use crate::board::Shortfall;
use crate::eval::Outcome;
use crate::ordering::Order;
use crate::program::{LineUps, Statistic};
use crate::scenario::Scenario;

const MOST_LISTED: usize = 8;

/// Each as a lead, such as "First to fall in Party", and what follows it.
pub fn remarks(
    outcome: &Outcome,
    side: usize,
    name: &str,
    line_ups: &LineUps,
    scenario: &Scenario,
) -> Vec<[String; 2]> {
    let rows = || line_ups.rows(side).into_iter().enumerate();
    let survivors = rows().filter_map(|(place, row)| {
        let mean = outcome.statistic(Statistic::RowSurvivors(side, place))?.mean;
        let of_row = line_ups.squads(line_ups.sides[side]).filter(|squad| squad.row == row);
        Some(match (scenario.row(row).label(), of_row.map(|squad| squad.fighters.count()).sum()) {
            (label, 1) => percent((label, mean)),
            (label, count) => format!("{label} {mean:.1} of {count}"),
        })
    });
    let conditions = outcome.survey.iter().flat_map(|survey| survey.conditions(side));
    let remarks: [(&str, Vec<String>); 4] = [
        ("Who survives in", survivors.take(MOST_LISTED).collect()),
        ("Turns ended out of reach by", turns_short(outcome, side)),
        ("First to fall in", first_to_fall(outcome, side, rows().map(|(_, row)| scenario.row(row).label()))),
        (
            "Turns begun in a condition by",
            conditions.map(|(name, share)| percent((name.replace('_', " "), share))).collect(),
        ),
    ];
    remarks
        .into_iter()
        .filter(|(_, items)| !items.is_empty())
        .map(|(lead, items)| [format!("{lead} {name}"), items.join(", ")])
        .collect()
}

fn turns_short(outcome: &Outcome, side: usize) -> Vec<String> {
    let mean = |statistic: Statistic| outcome.statistic(statistic).map(|summary| summary.mean);
    let causes = Shortfall::ALL.into_iter().zip(["still on the way", "blocked by others", "walled off"]);
    let shares = causes.filter_map(|(cause, name)| {
        Some((name.to_owned(), mean(Statistic::TurnsShort(side, cause))? / mean(Statistic::Turns(side))?))
    });
    shares.filter(|(_, share)| *share > 0.0).map(percent).collect()
}

fn percent((name, share): (String, f64)) -> String {
    if share > 0.0 && share < 0.005 { format!("{name} <1%") } else { format!("{name} {:.0}%", 100.0 * share) }
}

/// "Healer 52%", "Knight 21%" and "nobody 27%".
fn first_to_fall(outcome: &Outcome, side: usize, rows: impl Iterator<Item = String>) -> Vec<String> {
    let Some(places) = outcome.statistic(Statistic::FirstLoss(side)).and_then(|first| first.histogram.as_ref()) else {
        return Vec::new();
    };
    let mut shares: Vec<(String, f64)> = rows.zip(places.shares[1..].iter().map(|&share| f64::from(share))).collect();
    shares.highest_first(|&(_, share)| share);
    let all = shares.into_iter().take(MOST_LISTED).chain([("nobody".to_owned(), places.shares[0].into())]);
    all.filter(|(_, share)| *share >= 0.005).map(percent).collect()
}
