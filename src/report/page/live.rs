//! The parts of a report on their own, for a page that replaces them as a game is edited.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::drawn::Drawn;
use super::pairing::{Fight, FurtherDetail, panel};
use super::render::render;
use super::{choices, findings, matrix, report};
use crate::analysis::Review;
use crate::analysis::sensitivity::{Sensitivity, SensitivityLevel};
use crate::diagnostic::Result;
use crate::engine::Replay;
use crate::report::charts::{Picture, of_maps, of_run, of_series};
use crate::report::{Document, wording};
use crate::results::{Matrix, Metric, Panels, Run};
use crate::scenario::Pairing;

/// More cells than this take a browser too long to lay out at each edit.
const MOST_CELLS: usize = 1_600;
const MOST_MEASURES: usize = 16;

fn part(name: &str, mut values: Value) -> Result<String> {
    values["part"] = json!(name);
    render("live.html", &values)
}

fn drawn(pictures: impl IntoIterator<Item = Picture>) -> Result<Value> {
    pictures.into_iter().map(|picture| Ok(Drawn::new("", picture)?.for_page())).collect()
}

fn measures(run: &Run) -> impl Iterator<Item = Picture> {
    let named = run.measures().zip(&run.scenario().measures).take(MOST_MEASURES);
    named.map(|(metric, measure)| of_run::measure(&Panels::new(run, metric), &measure.name.value))
}

fn has_table(run: &Run) -> bool {
    run.has_duel() && run.outcomes.len() <= MOST_CELLS
}

pub fn style() -> Result<String> {
    part("style", json!({ "shades": matrix::shades(), "option_colours": choices::colours() }))
}

/// With no duel, the measures take its place.
pub fn matrix(review: &Review) -> Result<String> {
    let run = &review.run;
    let all = || run.outcomes.keys().copied().collect::<FxHashSet<Pairing>>();
    let table = has_table(run).then(|| matrix::table(review, &Matrix::mean(run, Metric::Score), &all())).flatten();
    let charts = match (&table, run.has_duel()) {
        (Some(_), _) => json!([]),
        (None, true) => drawn([of_run::scores(&Panels::new(run, Metric::Score), &run.scenario().title)])?,
        (None, false) => drawn(measures(run))?,
    };
    part("matrix", json!({ "table": table, "charts": charts }))
}

pub fn findings(review: &Review, sensitivity: &Sensitivity) -> Result<String> {
    let cause = sensitivity.cause.as_ref().filter(|cause| cause.main.is_some());
    part(
        "findings",
        json!({
            "findings": findings::listed(review, sensitivity, None, &|_| has_table(&review.run)),
            "other_targets": findings::other_targets(review, sensitivity),
            "is_marked": sensitivity.level != SensitivityLevel::None,
            "ranking": wording::ranking(&review.run),
            "cause": cause.map(|cause| wording::sensitivity::cause(cause, review.run.scenario())),
        }),
    )
}

/// The options, a series, the maps, and the measures of a duel.
pub fn details(run: &Run) -> Result<String> {
    let charts = if run.has_duel() { drawn(measures(run))? } else { json!([]) };
    part(
        "details",
        json!({ "options": wording::options_summary(run), "play": report::play(run.play()), "series": drawn(of_series::all(run))?, "maps": drawn(of_maps::all(run))?, "charts": charts }),
    )
}

pub fn pairing(run: &Run, pairing: Pairing, told: Option<&Replay>) -> Result<String> {
    panel(run, pairing, Fight { replay: told, is_told_by_reverse: false }, FurtherDetail::EveryDie)
}

pub fn document(document: &Document) -> Result<String> {
    let charts: Value = Drawn::all_in(document)?.iter().map(Drawn::for_page).collect();
    part("document", json!({ "blocks": document.blocks, "charts": charts }))
}

/// A comparison's verdict, with the rest folded away.
pub fn moves(comparison: &Document) -> Result<String> {
    part("folded", json!({ "blocks": comparison.blocks }))
}
