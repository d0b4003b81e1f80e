//! What `sweep` says.

use super::words::{list_skipped, tone};
use crate::balance::sweep::{Point, Sweep};
use crate::balance::{Judged, Standing};
use crate::diagnostic::listed;
use crate::report::Document;
use crate::report::charts::palette::Scale;
use crate::report::charts::{Cell, HeatMap, Label, Lines, Picture, Series};
use crate::report::document::{Tone, Toned};
use crate::results::{Estimate, Metric};

const MOST_ROWS: usize = 100;
const MOST_CHARTS: usize = 12;

/// The figures of one point, each with the name of its curve.
type Named = Vec<(String, Estimate)>;

/// The one figure that a heat map shows of a point.
type Figure<'a> = &'a dyn Fn(&Point) -> f64;

pub fn document(sweep: &Sweep) -> Document {
    let (first, names): (&Point, Vec<&str>) =
        (&sweep.points[0], sweep.varied.iter().map(|vary| vary.name.as_str()).collect());
    let mut document = Document::new(format!("{}: sweeping {}", first.run.scenario().title, listed(&names, 2)));
    let passing: Vec<String> =
        sweep.points.iter().filter(|point| holds(point)).map(|point| sweep.name(&point.at)).collect();
    let nearest = sweep.points.iter().min_by(|one, other| one.miss().total_cmp(&other.miss())).unwrap_or(first);
    match passing.len() {
        _ if first.targets.is_empty() => document.verdict(Tone::Plain, "No targets are set, so no value is marked."),
        0 => document
            .verdict(Tone::Bad, format!("The targets hold at no value. The nearest is {}.", sweep.name(&nearest.at))),
        _ => document.verdict(
            Tone::Good,
            format!(
                "The targets hold at {}.",
                if names.len() == 1 {
                    listed(&passing, 8)
                } else {
                    listed(&passing.iter().map(|name| format!("({name})")).collect::<Vec<_>>(), 5)
                }
            ),
        ),
    }
    let is_exact = sweep.points.iter().all(|point| point.run.is_exact());
    document.paragraph(if is_exact {
        "Solved exactly.".to_owned()
    } else {
        format!("Sampled where need be, with {} duels a pairing.", crate::diagnostic::grouped(first.run.settings.duels))
    });

    let mut header: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
    header.extend(first.run.has_duel().then(|| "Imbalance".to_owned()));
    header.extend(first.targets.iter().take(4).map(|target| target.resolved.name.to_string()));
    header.extend((first.targets.len() > 1).then(|| "All targets".to_owned()));
    let row = |point: &Point| {
        let mut cells: Vec<Toned> =
            sweep.varied.iter().zip(&point.at).map(|(vary, &at)| vary.values[at].to_string().into()).collect();
        cells.extend(point.imbalance.map(|imbalance| format!("{:.1}", 100.0 * imbalance).into()));
        let standing = |target: &Judged| {
            tone(Some(target.standing())).of(format!("{} ({})", target.standing().name(), target.worst().figure))
        };
        cells.extend(
            first.targets.iter().take(4).map(|like| same_target(point, like).map_or("no pairing".into(), standing)),
        );
        cells.extend(
            (first.targets.len() > 1).then(|| tone(point.standing()).of(point.standing().map_or("", Standing::name))),
        );
        cells
    };
    document.table("Each value, with each target's worst figure", &header, sweep.points.iter().map(row), MOST_ROWS);
    if first.run.has_duel() {
        document.paragraph("Imbalance is how far the mean pairing's score is from 50%, in percentage points.");
    }
    list_skipped(&mut document, &sweep.skipped);
    let charts = if names.len() == 1 { curves(sweep) } else { vec![map(sweep)] };
    document.charts = charts
        .into_iter()
        .zip(1..)
        .map(|(chart, number)| (if number == 1 { "sweep".to_owned() } else { format!("sweep-{number}") }, chart))
        .collect();
    document
}

fn holds(point: &Point) -> bool {
    point.standing() == Some(Standing::Met)
}

fn same_target<'p>(point: &'p Point, like: &Judged) -> Option<&'p Judged> {
    point.targets.iter().find(|target| target.resolved.name == like.resolved.name)
}

/// A chart for each target, and then one of every size.
fn curves(sweep: &Sweep) -> Vec<Picture> {
    let (vary, first) = (&sweep.varied[0], &sweep.points[0]);
    let is_numeric = vary.values.iter().all(|value| value.number().is_some());
    let across = |point: &Point| {
        if is_numeric { vary.values[point.at[0]].number().unwrap_or(0) as f64 } else { point.at[0] as f64 }
    };
    let mut points: Vec<&Point> = sweep.points.iter().collect();
    points.sort_by(|one, other| across(one).total_cmp(&across(other)));
    let chart = |title: &str, up: &str, band: Option<[f64; 2]>, figures: &dyn Fn(&Point) -> Named| {
        let mut series: indexmap::IndexMap<String, Vec<(f64, Estimate)>> = indexmap::IndexMap::new();
        let all: Vec<Named> = points.iter().map(|point| figures(point)).collect();
        let is_crowded = all.iter().any(|figures| figures.len() > Lines::MOST_SERIES);
        for (point, mut figures) in points.iter().zip(all) {
            if is_crowded && !figures.is_empty() {
                figures.sort_by(|one, other| one.1.value.total_cmp(&other.1.value));
                figures = [("highest", figures.len() - 1), ("median", figures.len() / 2), ("lowest", 0)]
                    .map(|(name, at)| (name.to_owned(), figures[at].1))
                    .to_vec();
            }
            figures
                .into_iter()
                .for_each(|(name, figure)| series.entry(name).or_default().push((across(point), figure)));
        }
        let marks: Vec<f64> = points.iter().filter(|point| holds(point)).map(|point| across(point)).collect();
        let caption = [
            band.map(|_| "The green band is the target."),
            (!marks.is_empty()).then_some("A tick marks where all the targets hold."),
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
            ..Lines::default()
        }
        .picture()
    };
    let cases = |point: &Point, like: &Judged| {
        same_target(point, like)
            .iter()
            .flat_map(|target| &target.cases)
            .map(|(case, _)| (case.name(point.run.scenario()), case.figure))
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
    } else {
        for (index, measure) in first.run.scenario().measures.iter().enumerate().take(MOST_CHARTS) {
            let figures = |point: &Point| {
                let figures = point.run.figures(Metric::measure(&point.run.game, index));
                figures.map(|(pairing, figure)| (point.run.scenario().pairing_name(pairing), figure)).collect()
            };
            charts.push(chart(&measure.name.value, "value", None, &figures));
        }
    }
    charts
}

fn map(sweep: &Sweep) -> Picture {
    let first = &sweep.points[0];
    let mean_of_first = |point: &Point| {
        point.run.outcomes.values().map(|outcome| outcome.measures[0].mean).sum::<f64>()
            / point.run.outcomes.len() as f64
    };
    let (title, caption, figure): (&str, &str, Figure<'_>) = match first.run.scenario().measures.first() {
        _ if !first.targets.is_empty() => (
            "How far the targets are missed",
            "The sum of all misses, in percentage points. A tick marks where every target holds.",
            &|point| 100.0 * point.miss(),
        ),
        Some(measure) if !first.run.has_duel() => (&measure.name.value, "The mean over all pairings.", &mean_of_first),
        _ => ("Imbalance", "How far the mean pairing's score is from 50%, in percentage points.", &|point| {
            100.0 * point.imbalance.unwrap_or(0.0)
        }),
    };
    let columns = sweep.varied[1].values.len();
    let mut grid: Vec<Option<&Point>> = vec![None; sweep.varied[0].values.len() * columns];
    sweep.points.iter().for_each(|point| grid[point.at[0] * columns + point.at[1]] = Some(point));
    let most = sweep.points.iter().map(figure).fold(1e-9, f64::max);
    let number = |value: f64| if value.abs() < 9.95 { format!("{value:.1}") } else { format!("{value:.0}") };
    let cell = |row: usize, column: usize| {
        grid[row * columns + column].map(|point| Cell {
            place: if holds(point) { 0.0 } else { 0.15 + 0.85 * figure(point) / most },
            text: if holds(point) { "✓".to_owned() } else { number(figure(point)) },
        })
    };
    let axes = [0, 1].map(|knob| {
        (
            sweep.varied[knob].name.as_str(),
            sweep.varied[knob].values.iter().map(|value| Label::from(value.to_string())).collect(),
        )
    });
    HeatMap { title, caption, axes, cell: &cell, scale: Scale::Warning, legend: ["0".to_owned(), number(most)] }
        .picture()
}
