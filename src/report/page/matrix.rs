//! The matrix as a table whose cells can be chosen.

use plotters::style::RGBColor;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use crate::diagnostic::grouped;
use crate::program::Ending;
use crate::report::charts::palette::{Scale, is_dark};
use crate::results::{Matrix, Metric, Run};
use crate::scenario::Pairing;

/// A larger matrix is shown as a picture alone.
const MOST_CELLS: usize = 10_000;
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
pub fn table(run: &Run, matrix: &Matrix, with_panels: &FxHashSet<Pairing>) -> Option<Value> {
    let [rows, columns] = &matrix.sides;
    if !run.has_duel() || rows.len() * columns.len() > MOST_CELLS {
        return None;
    }
    let cell = |a: usize, b: usize| {
        let (score, pairing) = (matrix.cell(a, b)?, matrix.pairing(a, b)?);
        Some(json!({
            "text": score.points(0),
            "shade": (score.value * SHADES as f64).round() as u8,
            "tip": counts(run, pairing),
            "panel": panel_id(run, pairing).filter(|_| with_panels.contains(&pairing)),
        }))
    };
    let body = rows.iter().enumerate().map(
        |(a, row)| json!({ "name": row.name, "cells": (0..columns.len()).map(|b| cell(a, b)).collect::<Vec<_>>() }),
    );
    let turned = columns.len() > 3 && columns.iter().any(|column| column.name.chars().count() > 3);
    Some(json!({
        "columns": columns.iter().map(|column| column.name.as_str()).collect::<Value>(),
        "rows": body.collect::<Value>(),
        "turned": turned,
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
