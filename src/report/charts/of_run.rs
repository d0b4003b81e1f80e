//! The charts of a run.

use super::palette::Scale;
use super::{Bar, Bars, Cell, HeatMap, Label, Lines, Picture, Series};
use crate::balance::Picks;
use crate::results::{Confidence, Estimate, Metric, Run};

pub fn labels(run: &Run, side: usize) -> Vec<Label> {
    run.scenario().rosters()[side].iter().map(|row| Label::of(row)).collect()
}

pub fn pairing_axes(run: &Run) -> [(&'static str, Vec<Label>); 2] {
    [("Size (a)", labels(run, 0)), ("Opponent (b)", labels(run, 1))]
}

fn trust(run: &Run) -> &'static str {
    if run.duels() == 0 { "Exact." } else { "Whiskers are 95% intervals, and may be too short to see." }
}

pub fn matrix(run: &Run) -> Picture {
    titled_matrix(run, &run.scenario().title)
}

pub fn titled_matrix(run: &Run, title: &str) -> Picture {
    let cell =
        |a: usize, b: usize| Some(run.score(a, b)).map(|score| Cell { place: score.value, text: score.points(0) });
    let map = HeatMap {
        title: &format!("{title}: who beats whom"),
        caption: "The row's score against the column, in percent: wins, plus half of draws and timeouts.",
        axes: pairing_axes(run),
        cell: &cell,
        scale: Scale::Diverging,
        legend: ["0: row loses".to_owned(), "100: row wins".to_owned()],
    };
    map.picture()
}

pub fn ladder(run: &Run) -> Picture {
    let bars = labels(run, 0).into_iter().enumerate().map(|(size, label)| Bar::of(label, run.overall(size))).collect();
    let caption = &format!("The mean against every opponent. {}", trust(run));
    Bars {
        title: "Overall score of each size",
        caption,
        axis_title: "Overall score",
        bars,
        origin: 0.5,
        reach: &[0.0, 1.0],
        is_share: true,
    }
    .picture()
}

pub fn gap(run: &Run) -> Picture {
    let lines = Lines {
        title: "Win rate against the gap in size",
        caption: &format!("The mean score at each gap. {}", trust(run)),
        axis_titles: ["Own size minus the opponent's", "Score"],
        series: vec![Series {
            name: "score".into(),
            points: run.by_gap().into_iter().map(|(gap, score)| (gap as f64, score)).collect(),
        }],
        level: Some(0.5),
        reach: &[0.0, 1.0],
        ..Lines::default()
    };
    lines.picture()
}

pub fn picks(run: &Run, picks: &Picks) -> Picture {
    let bar = |(label, &weight): (Label, &f64)| Bar {
        label,
        value: weight,
        interval: [weight; 2],
        text: format!("{:.0}%", 100.0 * weight),
    };
    let bars = labels(run, 0)
        .into_iter()
        .zip(&picks.weights)
        .map(bar)
        .filter(|bar| picks.weights.len() <= 20 || bar.value > 0.0)
        .collect();
    Bars {
        title: "The mix that no choice beats",
        caption: "How often a player out to win would pick each size.",
        axis_title: "Share of picks",
        bars,
        origin: 0.0,
        reach: &[1.0],
        is_share: true,
    }
    .picture()
}

/// A bar for each size if the opponent does not matter, a bar for each opponent if the size does not, or else a matrix.
pub fn measure(run: &Run, index: usize) -> Picture {
    let (metric, [sizes, opponents]) = (Metric::measure(&run.game, index), run.shape());
    let (title, is_share) = (&*run.scenario().measures[index].name.value, metric.is_share());
    let figure = |a: usize, b: usize| run.figure(metric, a, b);
    let confidence = Confidence::verdict(run.outcomes.len());
    let same = |one: Estimate, other: Estimate| {
        let [low, high] = one.gap(&other, confidence);
        low <= 1e-9 && high >= -1e-9
    };
    let pairings = || (0..sizes).flat_map(|a| (0..opponents).map(move |b| (a, b)));
    let varies = run.outcomes.iter().any(|outcome| outcome.measures[index].least < outcome.measures[index].most);
    let unit = if is_share {
        "Chance"
    } else if varies {
        "Mean"
    } else {
        "Value"
    };
    let bars = |side: usize, caption: &str| {
        let bars = labels(run, side)
            .into_iter()
            .enumerate()
            .map(|(at, label)| Bar::of(label, if side == 0 { figure(at, 0) } else { figure(0, at) }))
            .collect();
        Bars {
            title,
            caption,
            axis_title: unit,
            bars,
            origin: 0.0,
            reach: if is_share { &[1.0] } else { &[] },
            is_share,
        }
        .picture()
    };
    if pairings().all(|(a, b)| same(figure(a, b), figure(a, 0))) {
        return bars(0, "For each size, whatever the opponent.");
    }
    if pairings().all(|(a, b)| same(figure(a, b), figure(0, b))) {
        return bars(1, "For each opponent, whatever the size.");
    }
    let ends = |pick: fn(f64, f64) -> bool| {
        pairings()
            .map(|(a, b)| figure(a, b))
            .reduce(|best, next| if pick(next.value, best.value) { next } else { best })
            .expect("a roster has rows")
    };
    let (least, most) = (ends(|next, best| next < best), ends(|next, best| next > best));
    let reach = most.value.max(-least.value);
    let is_certain = is_share && !varies && run.outcomes.iter().all(|outcome| outcome.measures[index].samples == 0);
    let (scale, range, legend) = match is_share {
        true => (Scale::Rising, [0.0, 1.0], if is_certain { ["no", "yes"] } else { ["0%", "100%"] }.map(str::to_owned)),
        false if least.value < 0.0 && most.value > 0.0 => {
            (Scale::Diverging, [-reach, reach], ["below 0".to_owned(), "above 0".to_owned()])
        }
        false => (Scale::Rising, [least.value, most.value], [least.to_string(), most.to_string()]),
    };
    let cell = |a: usize, b: usize| {
        let figure = figure(a, b);
        let text = match (is_certain, is_share) {
            (true, _) => if figure.value > 0.5 { "yes" } else { "no" }.to_owned(),
            (_, true) => figure.points(0),
            (_, false) => brief(figure.value, reach),
        };
        Some(Cell { place: (figure.value - range[0]) / (range[1] - range[0]), text })
    };
    // A wide table reads better, and fits a phone, when it is turned to be tall.
    let is_turned = opponents > 10 && opponents > sizes;
    let (own, other) = if is_turned { ("column", "row") } else { ("row", "column") };
    let caption = &match (is_certain, is_share) {
        (true, _) => format!("For the {own} against the {other}."),
        (_, true) => format!("The {own}'s chance against the {other}, in percent."),
        (_, false) => format!("The {own}'s {} against the {other}.", unit.to_lowercase()),
    };
    let mut axes = pairing_axes(run);
    axes.rotate_left(usize::from(is_turned));
    let cell = &|row: usize, column: usize| if is_turned { cell(column, row) } else { cell(row, column) };
    HeatMap { title, caption, axes, cell, scale, legend }.picture()
}

/// About three figures of the largest value.
fn brief(value: f64, largest: f64) -> String {
    let scale = if largest < 1.0 {
        100.0
    } else if largest < 20.0 {
        10.0
    } else {
        1.0
    };
    match (value * scale).round() / scale + 0.0 {
        0.0 if value.abs() > 1e-12 => format!("{}{}", if value > 0.0 { "<" } else { ">-" }, 1.0 / scale),
        rounded if rounded.abs() >= 1e5 => format!("{value:.0e}"),
        rounded => rounded.to_string(),
    }
}
