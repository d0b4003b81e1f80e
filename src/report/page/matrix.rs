//! The matrix as a table whose cells can be chosen.

use plotters::style::RGBColor;
use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::address;
use crate::analysis::{MOST_TO_CHOOSE, Review, Standings};
use crate::diagnostic::grouped;
use crate::program::Ending;
use crate::report::charts::palette::{Scale, in_hex, is_dark};
use crate::report::wording::{distinct_abbreviations, with_its_number};
use crate::results::{Entrant, Matrix, Metric, Run};
use crate::scenario::Pairing;

/// Cells take their colour from a class, which is far shorter than a style.
const SHADES: usize = 40;
/// Two lines of a heading on a phone.
const LONGEST_NAME: usize = 26;

pub fn shades() -> Value {
    let shade = |step: usize| Scale::Diverging.at(step as f64 / SHADES as f64);
    let class = |colour: RGBColor| {
        json!({
            "ground": in_hex(colour),
            "dark": is_dark(colour),
        })
    };
    (0..=SHADES).map(shade).map(class).collect()
}

/// `with_panels` are the pairings that have a panel of their own.
/// With `[across]`, the settings stand one under another. `all` has every row that any of them fights.
pub fn table(review: &Review, all: &Matrix, with_panels: &FxHashSet<Pairing>) -> Option<Value> {
    let (run, scenario, columns) = (&review.run, review.run.scenario(), &all.sides[1]);
    if review.standings.iter().map(|standings| standings.rows.shape()[0]).sum::<usize>() * columns.len()
        > MOST_TO_CHOOSE
    {
        return None;
    }
    let cell = |pairing: Pairing| {
        let Some(score) = run.outcomes.get(&pairing).map(|outcome| Metric::Score.of(outcome)) else {
            return json!({ "text": "·", "shade": "", "tip": "Not fought" });
        };
        json!({
            "text": score.points(0),
            "shade": (score.value * SHADES as f64).round() as u8,
            "tip": format!("{}. A fight lasts {} rounds on average", counts(run, pairing), Metric::MeanRounds.of(&run.outcomes[&pairing])),
            "link": with_panels.contains(&pairing).then(|| address::of_pairing(scenario, pairing)),
        })
    };
    let names = |side: usize, entrants: &[Entrant]| {
        let numbered =
            |entrant: &Entrant| with_its_number(run, side, entrant.rows[0]).unwrap_or_else(|| entrant.name.clone());
        distinct_abbreviations(
            entrants.iter().map(numbered).collect::<Vec<_>>().iter().map(String::as_str),
            LONGEST_NAME,
        )
    };
    let heading = |entrant: &Entrant, name: String| json!({ "name": name, "label": entrant.label, "address": address::of_row(&entrant.name) });
    let body = review.standings.iter().flat_map(|Standings { setting, rows, .. }| {
        rows.sides[0].iter().zip(names(0, &rows.sides[0])).map(move |(row, name)| {
            let cells =
                columns.iter().map(|column| cell(Pairing { setting: *setting, a: row.rows[0], b: column.rows[0] }));
            json!({
                "heading": heading(row, scenario.in_setting(name, *setting)),
                "setting": scenario.in_setting(String::new(), *setting),
                "setting_address": address::of_setting(scenario, *setting),
                "cells": cells.collect::<Value>(),
            })
        })
    });
    let headings = names(1, columns);
    let turned = columns.len() > 3 && headings.iter().any(|name| name.chars().count() > 3);
    Some(json!({
        "columns": columns.iter().zip(headings).map(|(column, name)| heading(column, name)).collect::<Value>(),
        "rows": body.collect::<Value>(),
        "turned": turned,
        "stacked": !scenario.across.is_empty(),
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
