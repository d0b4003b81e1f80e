//! A run's report, from the verdict down to the method.

use rustc_hash::FxHashSet;
use serde_json::{Value, json};

use super::download::SmallTables;
use super::drawn::{Drawn, RunCharts};
use super::render::render;
use super::rules::assumptions;
use super::{choices, findings, matrix, pairing, rules};
use crate::analysis::sensitivity::SensitivityLevel;
use crate::analysis::{Picks, ReportData};
use crate::diagnostic::{Result, grouped, listed, plural};
use crate::ordering::Order;
use crate::report::Document;
use crate::report::Request;
use crate::report::views::run::tone;
use crate::report::views::{fit, groups};
use crate::report::wording;
use crate::results::{Matrix, Metric, Run};
use crate::scenario::{Pairing, PlayPolicy};

pub fn report(report_data: &ReportData, charts: &RunCharts, tables: &SmallTables, request: &Request) -> Result<String> {
    let ReportData { review, sensitivity, .. } = report_data;
    let (run, scenario) = (&review.run, review.run.scenario());
    let pairing::Panels { plain: panels, packed, count: panel_count } = pairing::Panels::new(report_data, request)?;
    let with_panels: FxHashSet<Pairing> = panels.iter().map(|(pairing, _)| *pairing).collect();
    let table = report_data.ladder.as_ref().and_then(|[rows, _]| matrix::table(review, rows, &with_panels));
    let has_panel = |pairing: &Pairing| table.is_some() && with_panels.contains(pairing);
    let measures = scenario
        .measures
        .iter()
        .zip(&charts.measures)
        .map(|(measure, chart)| json!({ "about": measure.notes.about.as_deref(), "chart": chart.for_page() }));
    let mut choosable =
        review.standings.iter().zip(&report_data.picks).filter(|(standings, _)| standings.rows.sides[0].len() > 1);
    let picks = choosable.clone().map(|(standings, picks)| {
        json!({ "setting": scenario.setting_name(standings.setting), "text": picks.as_ref().map(|picks| picks_text(&standings.rows, picks)) })
    });
    let is_summed_up = report_data.scores.as_ref().is_some_and(|scores| scores.is_by_size || !scores.each.is_empty());
    // Only the table names each side with its number.
    let is_numbered = scenario.has_numbers();
    let mut playtests = Document::default();
    sensitivity.fit.iter().for_each(|fit| fit::compare(&mut playtests, fit));
    let command = match sensitivity.level {
        SensitivityLevel::Quick => request.command.clone(),
        SensitivityLevel::None => format!("{} --scrutiny none", request.command),
        SensitivityLevel::Full => format!("{} --scrutiny full", request.command),
    };
    let model = json!({
        "assumptions": assumptions(scenario),
        "params": rules::params(scenario),
        "lists": rules::lists(&run.game),
        "duel": rules::duel_text(scenario),
        "rules": rules::rules(scenario),
        "method": method(run),
        "command": command,
        "downloads": tables.links(run)?,
    });
    let values = json!({
        "title": scenario.title,
        "about": scenario.about,
        "changes": request.changes(),
        "warnings": request.warnings,
        "pairing_counts": review.standings[0].is_crowded.then(|| wording::pairing_counts(&review.standings[0].sizes)),
        "verdict": wording::verdict(review),
        "tone": tone(review.status()),
        "ranking": wording::ranking(run),
        "has_ladder": report_data.ladder.as_ref().is_some_and(|[_, sizes]| sizes.shape()[0] > 1),
        "precision": precision(run),
        "testing": wording::sensitivity::testing(&sensitivity.sample, sensitivity.of_findings.iter().chain(&sensitivity.of_targets)),
        "further_test": wording::sensitivity::further_test(sensitivity, &request.command),
        "cause": sensitivity.cause.as_ref().filter(|cause| cause.main.is_some() || cause.is_complete).map(|cause| wording::sensitivity::cause(cause, scenario)),
        "findings": findings::listed(review, sensitivity, Some(charts.measures.len()), &has_panel),
        "other_targets": findings::other_targets(review, sensitivity),
        "has_duel": run.has_duel(),
        "shades": matrix::shades(),
        "table": table,
        "heat_map": charts.duels.first().filter(|_| (is_summed_up && !is_numbered) || table.is_none() || run.outcomes.len() > 900).map(Drawn::for_page),
        "line_ups": charts.line_ups.as_ref().map(Drawn::for_page),
        "panels": panels.iter().filter(|_| table.is_some()).map(|(_, html)| html.as_str()).collect::<Value>(),
        "packed_panels": packed,
        "panel_count": (panel_count < run.outcomes.len()).then_some(panel_count),
        "ladder": charts.duels.iter().skip(1).map(Drawn::for_page).collect::<Value>(),
        "series": charts.series.iter().map(Drawn::for_page).collect::<Value>(),
        "maps": charts.maps.iter().map(Drawn::for_page).collect::<Value>(),
        "worth": charts.worth.as_ref().map(Drawn::for_page),
        "playtests": playtests.blocks,
        "pooled": groups::pooled(run).blocks,
        "has_mix": choosable.any(|(_, picks)| picks.is_some()),
        "picks": picks.collect::<Value>(),
        "picks_chart": charts.picks.as_ref().map(Drawn::for_page),
        "options": wording::options_summary(run),
        "option_colours": choices::colours(),
        "option_charts": charts.options.iter().map(Drawn::for_page).collect::<Value>(),
        "play": play(run.play()),
        "has_advice": run.tactics().any(|(_, tactics)| !tactics.advice.is_empty()),
        "has_sizes": scenario.has_sizes(),
        "measures": measures.collect::<Value>(),
        "uncharted": scenario.measures.len() - charts.measures.len(),
        "model": model,
    });
    render("report.html", &values)
}

pub(super) fn play(ways: [PlayPolicy; 2]) -> String {
    let [a, b] = ways.map(|way| match way {
        PlayPolicy::Best => "takes the option that gives it the highest score",
        PlayPolicy::Lookahead => "plays by lookahead: it has practised the fight, and chooses well but not perfectly",
        PlayPolicy::Habit => "follows the scenario's fixed habits",
        PlayPolicy::Random => "picks among its options at random",
    });
    if a == b { format!("Each side {a}.") } else { format!("The row's side {a}, and the column's {b}.") }
}

fn precision(run: &Run) -> String {
    let widest = run
        .outcomes
        .values()
        .filter(|_| run.has_duel())
        .map(|outcome| Metric::Score.of(outcome).interval())
        .map(|[low, high]| (high - low) / 2.0)
        .fold(0.0, f64::max);
    let precision = match run.duels() {
        0 if run.is_exact() => "Every value is exact.".to_owned(),
        0 => "The values are sampled, and every finding is tested against noise.".to_owned(),
        _ => format!(
            "Each pairing fought {} duels, so scores are good to ±{} points, and every finding is tested against noise.",
            grouped(run.duels_a_pairing()),
            (widest * 1e4).ceil() / 1e2
        ),
    };
    match assumptions(run.scenario()).len() {
        0 => precision,
        count => format!(
            "{precision} The rulebook leaves gaps, which the scenario fills with {}.",
            plural(count, "assumption")
        ),
    }
}

fn picks_text(rows: &Matrix, picks: &Picks) -> String {
    let sizes = &rows.sides[0];
    let mut taken: Vec<usize> = (0..sizes.len()).filter(|&size| picks.weights[size] >= 0.005).collect();
    taken.highest_first(|&size| picks.weights[size]);
    let mix: Vec<String> =
        taken.iter().map(|&size| format!("{} ({:.0}%)", sizes[size].label, 100.0 * picks.weights[size])).collect();
    let shunned: Vec<String> = picks.shunned().iter().map(|&size| sizes[size].label.clone()).collect();
    let picked = if let [only] = taken[..] {
        format!("always pick {}", sizes[only].label)
    } else {
        format!("mix {}", listed(&mix, 8))
    };
    let left = if shunned.is_empty() {
        "Every size does about as well against that, so none is a poor pick.".to_owned()
    } else {
        format!("Nobody would take {}.", listed(&shunned, 12))
    };
    format!("A player who wants only to win duels would {picked}. {left}")
}

fn method(run: &Run) -> Vec<[String; 2]> {
    let engine = if run.has_duel() { listed(&run.engines(), 3) } else { run.method() };
    let duels = if run.duels() > 0 {
        format!("{} a pairing, {} in all", grouped(run.duels_a_pairing()), grouped(run.duels()))
    } else {
        "none".to_owned()
    };
    let facts = [
        ("Engine", engine),
        ("Duels sampled", duels),
        ("Seed", run.query.seed.to_string()),
        ("Version", format!("sizeup {}", env!("CARGO_PKG_VERSION"))),
    ];
    let play = run.scenario().has_choices().then(|| ("Play", PlayPolicy::name_of(run.play())));
    facts.into_iter().chain(play).map(|(name, value)| [name.to_owned(), value]).collect()
}
