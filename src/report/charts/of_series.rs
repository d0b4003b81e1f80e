//! The charts of a series: how far side `a` gets, and what it has left.

use super::{Lines, Picture, Series};
use crate::eval::Outcome;
use crate::results::{Estimate, Run};

const MOST_RESOURCE_CHARTS: usize = 6;

/// There are none if the scenario has no series.
pub fn all(run: &Run) -> Vec<Picture> {
    if run.scenario().series.is_none() {
        return Vec::new();
    }
    let named = || run.outcomes.iter().map(|(&pairing, outcome)| (run.scenario().pairing_name(pairing), &**outcome));
    let left = named().filter_map(|(name, outcome)| resources(&name, outcome)).take(MOST_RESOURCE_CHARTS);
    [still_going(named())].into_iter().chain(left).collect()
}

fn curves(title: &str, caption: &str, up: &str, series: Vec<Series>) -> Picture {
    Lines { title, caption, axis_titles: ["Fights won", up], series, reach: &[0.0, 1.0], ..Lines::default() }.picture()
}

fn still_going<'r>(pairings: impl ExactSizeIterator<Item = (String, &'r Outcome)>) -> Picture {
    let mut caption = "The share of all who start that win each fight.".to_owned();
    if pairings.len() > Lines::MOST_SERIES {
        caption += &format!(" These are the first {} pairings, and fights.csv has them all.", Lines::MOST_SERIES);
    }
    let curve = |(name, outcome): (String, &Outcome)| {
        let won = outcome
            .fights()
            .into_iter()
            .map(|fight| Estimate::share(fight.won, fight.won * (1.0 - fight.won), outcome.samples()));
        let points = [Estimate::share(1.0, 0.0, 0)]
            .into_iter()
            .chain(won)
            .zip(0..)
            .map(|(share, fights)| (f64::from(fights), share));
        Series { name: name.into(), points: points.collect() }
    };
    curves(
        "Still going after each fight",
        &caption,
        "Still going",
        pairings.take(Lines::MOST_SERIES).map(curve).collect(),
    )
}

fn resources(name: &str, outcome: &Outcome) -> Option<Picture> {
    let left: Vec<(&str, Vec<f64>)> = outcome.survey.as_ref()?.resources().take(Lines::MOST_SERIES).collect();
    let what = if let [(only, _)] = left[..] { only } else { "each resource" };
    let caption =
        format!("The share of {what} that is left when a fight is won, before any rest. It comes from a small sample.");
    let curve = |(name, shares): &(&str, Vec<f64>)| Series {
        name: name.replace('_', " ").into(),
        points: shares
            .iter()
            .zip(0..)
            .map(|(&share, fights)| (f64::from(fights), Estimate::share(share, 0.0, 0)))
            .collect(),
    };
    (!left.is_empty())
        .then(|| curves(&format!("What is left: {name}"), &caption, "Left", left.iter().map(curve).collect()))
}
