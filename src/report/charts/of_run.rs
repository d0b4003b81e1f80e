//! The charts of a run.

use super::labels::labels;
use super::multiples::Multiples;
use super::palette::Scale;
use super::picture::WIDTH;
use super::{Bar, Bars, Cell, Label, Lines, Picture, Series, brief};
use crate::analysis::Picks;
use crate::results::{Confidence, Estimate, Matrix, Metric, Panels, Run};

fn precision(matrix: &Matrix) -> &'static str {
    let is_exact = matrix.estimates().all(|(.., estimate)| estimate.is_exact());
    if is_exact { "Exact." } else { "Whiskers are 95% intervals, and may be too short to see." }
}

pub fn scores(panels: &Panels, title: &str) -> Picture {
    let map = Multiples {
        title: &format!("{title}: who beats whom"),
        caption: "The row's score against the column, in percent: wins, plus half of draws and timeouts.",
        panels,
        cell: &|score| Cell { place: score.value, text: score.points(0) },
        scale: Scale::Diverging,
        legend: ["0: row loses".to_owned(), "100: row wins".to_owned()],
        is_turned: false,
    };
    map.picture()
}

pub fn taken(panels: &Panels, option: &str) -> Picture {
    let map = Multiples {
        title: &format!("How often “{option}” is taken"),
        caption: "By the row against the column, in percent of the times that it is allowed.",
        panels,
        cell: &|taken| Cell { place: taken.value, text: format!("{:.0}", 100.0 * taken.value) },
        scale: Scale::Rising,
        legend: ["never".to_owned(), "always".to_owned()],
        is_turned: false,
    };
    map.picture()
}

fn mean_of(matrix: &Matrix) -> &'static str {
    if matrix.setting.is_some() { "The mean" } else { "Over all combinations, the mean" }
}

pub fn ladder(matrix: &Matrix, has_sizes: bool) -> Picture {
    let bars =
        labels(matrix, 0).into_iter().enumerate().map(|(size, label)| Bar::of(label, matrix.overall(size))).collect();
    let [own, other] = matrix.nouns();
    let caption = &format!("{} against every {other}. {}", mean_of(matrix), precision(matrix));
    Bars {
        title: &format!("Overall score of each {}", if has_sizes || matrix.axes.is_some() { own } else { "row" }),
        caption,
        axis_title: "Overall score",
        bars,
        origin: 0.5,
        reach: &[0.0, 1.0],
        is_share: true,
    }
    .picture()
}

/// `None` unless it is a study of a few line-ups.
pub fn line_ups(run: &Run) -> Option<Picture> {
    const MOST_PAIRINGS: usize = 12;
    let scenario = run.scenario();
    (run.has_duel() && scenario.has_teams() && (2..=MOST_PAIRINGS).contains(&run.outcomes.len())).then_some(())?;
    let bars =
        run.estimates(Metric::Score).map(|(pairing, score)| Bar::of(scenario.pairing_name(pairing).into(), score));
    let bars = Bars {
        title: "How each fight goes",
        caption: "Blue favours the side that is named first, and orange the other.",
        axis_title: "Score",
        bars: bars.collect(),
        origin: 0.5,
        reach: &[0.0, 1.0],
        is_share: true,
    };
    Some(bars.picture())
}

pub fn gap(matrix: &Matrix) -> Picture {
    let lines = Lines {
        title: "Win rate against the gap in size",
        caption: &format!("{} score at each gap. {}", mean_of(matrix), precision(matrix)),
        axis_titles: [&format!("Own size minus the {}'s", matrix.nouns()[1]), "Score"],
        series: vec![Series {
            name: "score".into(),
            points: matrix.by_gap().into_iter().map(|(gap, score)| (gap as f64, score)).collect(),
        }],
        level: Some(0.5),
        reach: &[0.0, 1.0],
        ..Lines::default()
    };
    lines.picture()
}

pub fn picks(matrix: &Matrix, picks: &Picks) -> Picture {
    let bar = |(label, &weight): (Label, &f64)| Bar {
        label,
        value: weight,
        interval: [weight; 2],
        text: format!("{:.0}%", 100.0 * weight),
    };
    let bars = labels(matrix, 0)
        .into_iter()
        .zip(&picks.weights)
        .map(bar)
        .filter(|bar| picks.weights.len() <= 20 || bar.value > 0.0)
        .collect();
    Bars {
        title: "The mix that no choice beats",
        caption: &format!("How often a player out to win would pick each {}.", matrix.nouns()[0]),
        axis_title: "Share of picks",
        bars,
        origin: 0.0,
        reach: &[1.0],
        is_share: true,
    }
    .picture()
}

/// A bar for each size if the opponent does not matter, a bar for each opponent if the size does not, or else a matrix.
pub fn measure(panels: &Panels, title: &str) -> Picture {
    let (matrix, estimates) = (&panels.mean, || {
        panels
            .matrices()
            .flat_map(Matrix::estimates)
            .map(|(.., estimate)| estimate)
            .filter(|estimate| !estimate.has_no_value())
    });
    if estimates().next().is_none() {
        return Picture::new(WIDTH, title, "Its `when` held in no fight, so it has no value.");
    }
    let ([sizes, opponents], is_share) = (matrix.shape(), matrix.metric.is_share());
    let confidence = Confidence::verdict(sizes * opponents);
    let same = |one: Estimate, other: Estimate| {
        let [low, high] = one.gap(&other, confidence);
        low <= 1e-9 && high >= -1e-9 && !other.has_no_value()
    };
    let varies = estimates().any(|estimate| estimate.varies());
    let unit = if is_share {
        "Chance"
    } else if varies {
        "Mean"
    } else {
        "Value"
    };
    let nouns = matrix.nouns();
    for side in 0..2 {
        let caption = &format!("For each {}, whatever the {}.", nouns[side], nouns[1 - side]);
        let mut firsts: Vec<Option<Estimate>> = vec![None; matrix.shape()[side]];
        if panels.each.is_empty()
            && matrix.estimates().all(|(a, b, estimate)| same(*firsts[[a, b][side]].get_or_insert(estimate), estimate))
        {
            let bars = labels(matrix, side)
                .into_iter()
                .zip(firsts)
                .filter_map(|(label, estimate)| Some(Bar::of(label, estimate?)));
            let reach: &[f64] = if is_share { &[1.0] } else { &[] };
            return Bars { title, caption, axis_title: unit, bars: bars.collect(), origin: 0.0, reach, is_share }
                .picture();
        }
    }
    let ends = |pick: fn(f64, f64) -> bool| {
        estimates()
            .reduce(|best, next| if pick(next.value, best.value) { next } else { best })
            .expect("a run has pairings")
    };
    let (least, most) = (ends(|next, best| next < best), ends(|next, best| next > best));
    let reach = most.value.max(-least.value);
    let is_certain =
        is_share && !varies && estimates().all(|estimate| estimate.is_exact() && estimate.value.fract() == 0.0);
    let (scale, range, legend) = match is_share {
        true => (Scale::Rising, [0.0, 1.0], if is_certain { ["no", "yes"] } else { ["0%", "100%"] }.map(str::to_owned)),
        false if least.value < 0.0 && most.value > 0.0 => {
            (Scale::Diverging, [-reach, reach], ["below 0".to_owned(), "above 0".to_owned()])
        }
        false => (Scale::Rising, [least.value, most.value], [least.to_string(), most.to_string()]),
    };
    let cell = &|estimate: Estimate| {
        if estimate.has_no_value() {
            return Cell { place: if scale == Scale::Diverging { 0.5 } else { 0.0 }, text: "–".to_owned() };
        }
        let text = match (is_certain, is_share) {
            (true, _) => if estimate.value > 0.5 { "yes" } else { "no" }.to_owned(),
            (_, true) => estimate.points(0),
            (_, false) => brief(estimate.value, reach),
        };
        Cell { place: (estimate.value - range[0]) / (range[1] - range[0]).max(1e-12), text }
    };
    // A wide table reads better, and fits a phone, when it is turned to be tall.
    let is_turned = opponents > 10 && opponents > sizes;
    let (own, other) = if is_turned { ("column", "row") } else { ("row", "column") };
    let caption = &match (is_certain, is_share) {
        _ if matrix.axes.is_some() => {
            format!(
                "For each {} and {}{}.",
                nouns[0],
                nouns[1],
                if is_share && !is_certain { ", in percent" } else { "" }
            )
        }
        (true, _) => format!("For the {own} against the {other}."),
        (_, true) => format!("The {own}'s chance against the {other}, in percent."),
        (_, false) => format!("The {own}'s {} against the {other}.", unit.to_lowercase()),
    };
    Multiples { title, caption, panels, cell, scale, legend, is_turned }.picture()
}
