//! What `tune` says.

use super::words::{list_skipped, target_item};
use crate::analysis::tune::{Answer, Tuning};
use crate::diagnostic::{grouped, listed, plural};
use crate::report::Document;
use crate::report::charts::of_run;
use crate::report::document::Tone;
use crate::report::wording;
use crate::results::{Metric, Panels};

pub fn edits(answer: &Answer) -> String {
    if answer.edits.is_empty() { "no change".to_owned() } else { answer.edits.join(", ") }
}

pub fn document(tuning: &Tuning) -> Document {
    let (best, scenario) = (&tuning.answers[0], tuning.before.scenario());
    let mut document = Document::new(format!("{}: tuning", scenario.title));
    match best.met {
        true if !tuning.is_enough(best) => document.verdict(
            Tone::Bad,
            format!(
                "Nothing tried meets the targets in {:.0}% of the combinations of the assumptions. The nearest is: {}.",
                100.0 * tuning.robust.unwrap_or(0.0),
                edits(best)
            ),
        ),
        true if best.edits.is_empty() => document.verdict(Tone::Good, "The targets are met as it stands."),
        true => document.verdict(Tone::Good, format!("This meets every target: {}.", edits(best))),
        false => {
            document.verdict(Tone::Bad, format!("Nothing tried meets every target. The nearest is: {}.", edits(best)))
        }
    }
    best.robustness
        .iter()
        .filter_map(|robustness| wording::sensitivity::how_sure("They are met", robustness, scenario))
        .for_each(|text| document.paragraph(text));
    let space =
        if tuning.space < 1e15 { grouped(tuning.space as u64) } else { format!("{:.1e}", tuning.space.min(f64::MAX)) };
    let how = match (tuning.is_complete, tuning.is_enough(best)) {
        (true, true) => "nearest first, so no smaller change meets the targets".to_owned(),
        (true, false) => "which is all that can be tried".to_owned(),
        (false, _) => {
            format!("by a seeded search with a budget of {}, so a better one may exist", grouped(tuning.budget as u64))
        }
    };
    let confirmed = match (tuning.is_solved, best.run.is_exact()) {
        (true, true) => "Each was solved exactly.",
        (false, true) => "They were sampled, and the best were then solved exactly.",
        (_, false) => "The best were sampled again on fresh seeds.",
    };
    document.paragraph(format!("Tried {} of {space}, {how}. {confirmed}", plural(tuning.tried, "candidate")));
    let item = |answer: &Answer| match answer.met {
        true => {
            let tested =
                answer.robustness.as_ref().filter(|robustness| robustness.tried > 0 && tuning.robust.is_some());
            let often = tested
                .map(|robustness| format!("; met in {}", wording::sensitivity::how_often(robustness)))
                .unwrap_or_default();
            (Tone::Good.of("meets:"), format!("{} (a change of {}{often})", edits(answer), answer.distance))
        }
        false if answer.miss == 0.0 => (Tone::Unsure.of("too close to call:"), edits(answer)),
        false => {
            let missed = answer.targets.iter().filter(|target| target.miss() > 0.0);
            let missed: Vec<String> = missed.map(wording::shortfall).collect();
            (Tone::Bad.of("misses:"), format!("{} (it misses {})", edits(answer), listed(&missed, 3)))
        }
    };
    document.list("The best few", tuning.answers.iter().map(item), usize::MAX);
    document.list(
        "The targets, with the first of them",
        best.targets.iter().map(|target| target_item(target, best.run.scenario())),
        20,
    );
    document.sentences("What stands in the way", tuning.conflicts.iter().cloned(), 20);
    list_skipped(&mut document, &tuning.skipped);
    let mut charts = Vec::new();
    for (stem, when, run) in [("tune-before", "Before", &tuning.before), ("tune", "After", &best.run)] {
        let picture = if run.has_duel() {
            of_run::scores(&Panels::new(run, Metric::Score), when)
        } else {
            of_run::measure(&Panels::new(run, Metric::measure(&run.game, 0)), &scenario.measures[0].name.value)
        };
        charts.push((stem.to_owned(), picture));
    }
    document.show(charts);
    document
}
