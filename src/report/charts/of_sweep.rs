//! The charts of a sweep: curves for one knob, and maps for two.

use super::palette::Scale;
use super::{Cell, HeatMap, Label, Lines, Picture, Series, brief};
use crate::analysis::sweep::{Point, Sweep};
use crate::analysis::{JudgedTarget, TargetStatus};
use crate::ordering::Order;
use crate::results::{Estimate, Metric};

const MOST_CHARTS: usize = 12;

/// The values of one point, each with the name of its curve.
type Named = Vec<(String, Estimate)>;

/// A chart for each target, one of every size, and one for each measure.
pub fn curves(sweep: &Sweep) -> Vec<Picture> {
    let (vary, first) = (&sweep.varied[0], &sweep.points[0]);
    let is_numeric = vary.values.iter().all(|value| value.amount().is_some());
    let across = |point: &Point| {
        if is_numeric {
            vary.values[point.at[0]].amount().map_or(0.0, |amount| amount.to_f64())
        } else {
            point.at[0] as f64
        }
    };
    let mut points: Vec<&Point> = sweep.points.iter().collect();
    points.lowest_first(|point| across(point));
    let chart = |title: &str, up: &str, band: Option<[f64; 2]>, estimates: &dyn Fn(&Point) -> Named| {
        let mut series: indexmap::IndexMap<String, Vec<(f64, Estimate)>> = indexmap::IndexMap::new();
        let all: Vec<Named> = points
            .iter()
            .map(|point| estimates(point).into_iter().filter(|(_, estimate)| !estimate.has_no_value()).collect())
            .collect();
        let is_crowded = all.iter().any(|estimates| estimates.len() > Lines::MOST_SERIES);
        for (point, mut estimates) in points.iter().zip(all) {
            if is_crowded && !estimates.is_empty() {
                estimates.lowest_first(|(_, estimate)| estimate.value);
                estimates = [("highest", estimates.len() - 1), ("median", estimates.len() / 2), ("lowest", 0)]
                    .map(|(name, at)| (name.to_owned(), estimates[at].1))
                    .to_vec();
            }
            estimates
                .into_iter()
                .for_each(|(name, estimate)| series.entry(name).or_default().push((across(point), estimate)));
        }
        let marks: Vec<f64> = points.iter().filter(|point| point.holds()).map(|point| across(point)).collect();
        let caption = [
            band.map(|_| "The green band is the target."),
            (!marks.is_empty()).then_some("A tick marks where every target is met."),
        ]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ");
        let categories = vary.values.iter().filter(|_| !is_numeric).map(|value| value.to_string().into()).collect();
        let series = series.into_iter().map(|(name, points)| Series { name: name.into(), points }).collect();
        Lines {
            title,
            caption: &caption,
            axis_titles: [&vary.name, up],
            series,
            categories,
            band,
            marks,
            now: points.iter().find(|point| sweep.is_present(point)).map(|point| across(point)),
            ..Lines::default()
        }
        .picture()
    };
    let cases = |point: &Point, like: &JudgedTarget| {
        point
            .target_like(like)
            .iter()
            .flat_map(|target| &target.cases)
            .map(|(case, _)| (case.name(point.run.scenario()), case.estimate))
            .collect()
    };
    let mut charts: Vec<Picture> = first
        .targets
        .iter()
        .take(MOST_CHARTS)
        .map(|like| {
            chart(&like.resolved.name, &like.resolved.metric_name, Some(like.resolved.between), &|point| {
                cases(point, like)
            })
        })
        .collect();
    if first.run.has_duel() {
        charts.push(chart("Overall score of each size", "overall score", None, &|point| point.overall.clone()));
    }
    for (index, measure) in first.run.scenario().measures.iter().enumerate().take(MOST_CHARTS) {
        let estimates = |point: &Point| {
            let estimates = point.run.estimates(Metric::measure(&point.run.game, index));
            estimates.map(|(pairing, estimate)| (point.run.scenario().pairing_name(pairing), estimate)).collect()
        };
        charts.push(chart(&measure.name.value, "value", None, &estimates));
    }
    charts
}

/// A map of each target's worst value, and then of the imbalance and of each measure.
pub fn maps(sweep: &Sweep) -> Vec<Picture> {
    let first = &sweep.points[0];
    let mut charts: Vec<Picture> = first.targets.iter().take(MOST_CHARTS).map(|like| target_map(sweep, like)).collect();
    if first.run.has_duel() {
        let caption = "How far the mean pairing's score is from 50%, in percentage points.";
        charts.push(estimate_map(sweep, ["Imbalance", caption], &|point| 100.0 * point.imbalance.unwrap_or(0.0)));
    }
    for (metric, measure) in first.run.measures().zip(&first.run.scenario().measures).take(MOST_CHARTS) {
        let (unit, caption) = if metric.is_share() {
            (100.0, "The mean over the pairings fought, in percent.")
        } else {
            (1.0, "The mean over the pairings fought.")
        };
        let mean = |point: &Point| {
            Estimate::mean(point.run.estimates(metric).map(|(_, estimate)| estimate)).map_or(0.0, |mean| mean.value)
        };
        charts.push(estimate_map(sweep, [&measure.name.value, caption], &|point| unit * mean(point)));
    }
    charts
}

fn target_map(sweep: &Sweep, like: &JudgedTarget) -> Picture {
    let worst = || sweep.points.iter().filter_map(|point| Some(point.target_like(like)?.worst()));
    let (resolved, largest) = (&like.resolved, worst().map(|case| case.estimate.value.abs()).fold(0.0, f64::max));
    let farthest = worst().map(|case| resolved.miss(case)).fold(1e-9, f64::max);
    let cell = |point: &Point| {
        let target = point.target_like(like)?;
        let estimate = target.worst().estimate;
        let text = if resolved.metric.is_share() { estimate.points(0) } else { brief(estimate.value, largest) };
        Some(match target.status() {
            TargetStatus::Met => Cell { place: 0.0, text: format!("✓{text}") },
            _ => Cell { place: 0.15 + 0.85 * resolved.miss(target.worst()) / farthest, text },
        })
    };
    let which = if like.cases.len() > 1 { "The worst value" } else { "The value" };
    let caption = format!("{which}, which should be {}. A tick marks where the target is met.", resolved.band());
    map(sweep, [&resolved.name, &caption], Scale::Warning, ["met", "farthest off"].map(str::to_owned), &cell)
}

fn estimate_map(sweep: &Sweep, words: [&str; 2], estimate: &dyn Fn(&Point) -> f64) -> Picture {
    let [least, most] = sweep
        .points
        .iter()
        .map(estimate)
        .fold([f64::MAX, f64::MIN], |[least, most], value| [least.min(value), most.max(value)]);
    let text = |value: f64| brief(value, most.max(-least));
    let cell = |point: &Point| {
        Some(Cell { place: (estimate(point) - least) / (most - least).max(1e-9), text: text(estimate(point)) })
    };
    map(sweep, words, Scale::Rising, [least, most].map(text), &cell)
}

fn map(
    sweep: &Sweep,
    [title, caption]: [&str; 2],
    scale: Scale,
    legend: [String; 2],
    cell: &dyn Fn(&Point) -> Option<Cell>,
) -> Picture {
    let cell = &|row: usize, column: usize| {
        cell(&sweep.points[sweep.points.binary_search_by(|point| point.at[..].cmp(&[row, column])).ok()?])
    };
    let axes = [0, 1].map(|knob| {
        let vary = &sweep.varied[knob];
        let label =
            |at: usize| format!("{}{}", vary.values[at], if sweep.present[knob] == Some(at) { " now" } else { "" });
        (vary.name.clone(), (0..vary.values.len()).map(|at| Label::from(label(at))).collect())
    });
    HeatMap { title, caption, axes, cell, scale, legend }.picture()
}
