//! The matrix as a table whose cells can be chosen.

use plotters::style::RGBColor;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::balance::{MOST_TO_CHOOSE, Review};
use crate::diagnostic::grouped;
use crate::program::Ending;
use crate::report::charts::palette::{Scale, is_dark};
use crate::results::{Matrix, Metric, Run};
use crate::scenario::Pairing;

/// Cells take their colour from a class, which is far shorter than a style.
const SHADES: usize = 40;

pub fn shades() -> Value {
    let shade = |step: usize| Scale::Diverging.at(step as f64 / SHADES as f64);
    let class = |colour: RGBColor| {
        json!({
            "ground": format!("#{:02x}{:02x}{:02x}", colour.0, colour.1, colour.2),
            "dark": is_dark(colour),
        })
    };
    (0..=SHADES).map(shade).map(class).collect()
}

/// What the page calls a pairing's panel.
pub fn panel_id(run: &Run, pairing: Pairing) -> Option<usize> {
    run.outcomes.get_index_of(&pairing)
}

/// `with_panels` are the pairings that have a panel of their own.
/// With `[across]`, the settings stand one under another. `all` has every row that any of them fights.
pub fn table(review: &Review, all: &Matrix, with_panels: &FxHashSet<Pairing>) -> Option<Value> {
    let (run, columns) = (&review.run, &all.sides[1]);
    let rows = || {
        review.standings.iter().flat_map(|standings| standings.rows.sides[0].iter().map(|row| (standings.setting, row)))
    };
    if rows().count() * columns.len() > MOST_TO_CHOOSE {
        return None;
    }
    let cell = |pairing: Pairing| {
        let Some(score) = run.outcomes.get(&pairing).map(|outcome| Metric::Score.of(outcome)) else {
            return json!({ "text": "·", "shade": "", "tip": "Not fought", "panel": null });
        };
        json!({
            "text": score.points(0),
            "shade": (score.value * SHADES as f64).round() as u8,
            "tip": counts(run, pairing),
            "panel": panel_id(run, pairing).filter(|_| with_panels.contains(&pairing)),
        })
    };
    let body = rows().map(|(setting, row)| {
        let cells = columns.iter().map(|column| cell(Pairing { setting, a: row.rows[0], b: column.rows[0] }));
        json!({ "name": run.scenario().in_setting(row.name.clone(), setting), "cells": cells.collect::<Value>() })
    });
    let turned = columns.len() > 3 && columns.iter().any(|column| column.name.chars().count() > 3);
    Some(json!({
        "columns": columns.iter().map(|column| column.name.as_str()).collect::<Value>(),
        "rows": body.collect::<Value>(),
        "turned": turned,
        "stacked": !run.scenario().across.is_empty(),
    }))
}

/// The score, its interval and the counts behind it.
pub fn counts(run: &Run, pairing: Pairing) -> String {
    let outcome = &run.outcomes[&pairing];
    let (score, Some(duel)) = (Metric::Score.of(outcome), &outcome.duel) else { return String::new() };
    let endings =
        [(Ending::Win, "won"), (Ending::Loss, "lost"), (Ending::Draw, "drawn"), (Ending::Timeout, "timed out")];
    let amount = |ending: Ending| {
        if score.is_exact() {
            Metric::Share(ending).of(outcome).to_string()
        } else {
            grouped((duel.share(ending) * duel.duels() as f64).round() as u64)
        }
    };
    let shown = endings.iter().enumerate().filter(|(at, (ending, _))| *at < 2 || duel.share(*ending) > 0.0);
    let counts: Vec<String> = shown.map(|(_, (ending, verb))| format!("{} {verb}", amount(*ending))).collect();
    // Rounded outward, so that it never looks narrower than it is.
    let (digits, [low, high]) = (if score.value.min(1.0 - score.value) < 1e-4 { 1e4 } else { 1e2 }, score.interval());
    let interval = if score.is_exact() {
        "exact".to_owned()
    } else {
        format!("95% interval {}–{}%", (low * 100.0 * digits).floor() / digits, (high * 100.0 * digits).ceil() / digits)
    };
    format!("{score} ({interval}): {}", counts.join(", "))
}
