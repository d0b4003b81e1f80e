//! What `explain` says.

use super::words::{marked_item, note_scope, points};
use crate::analysis::explain::{Claim, Explanation};
use crate::analysis::sensitivity::Robustness;
use crate::analysis::{Edit, Effect, Unplayable};
use crate::diagnostic::listed;
use crate::ordering::Order;
use crate::report::Document;
use crate::report::charts::{Bar, Bars, Picture};
use crate::report::document::{Tone, Toned};
use crate::report::wording::{self, sensitivity};
use crate::results::Metric;
use crate::scenario::Scenario;

const MOST_CAUSES: usize = 25;
/// The chart and the table both show it, so that a cure is above 0 in each.
const RELIEF: &str = "Imbalance removed";

pub fn document(explanation: &Explanation, is_asked: bool) -> Document {
    let Explanation { run, imbalance, causes, needed, .. } = explanation;
    let scenario = run.scenario();
    let (pairing, score) = run.estimates(Metric::Score).next().expect("a run has pairings");
    let is_one_pairing = is_asked && run.outcomes.len() == 1;
    let subject = match scenario.pairing(pairing) {
        _ if is_one_pairing => scenario.pairing_name(pairing),
        [a, b] if is_asked => format!("{} against {}", a.label(), b.label()),
        _ => "the imbalance".to_owned(),
    };
    let mut document = Document::new(format!("{}: explaining {subject}", scenario.title));
    let headline = match Effect::main_cause(causes, scenario) {
        Some(main) => sensitivity::main_cause("The change that helps most", main, *imbalance, scenario),
        None => sensitivity::no_cause(*imbalance),
    };
    document.verdict(Tone::Plain, headline);
    let now =
        if is_one_pairing { format!("the score, now {score}, is") } else { "the mean pairing's score is".to_owned() };
    document.paragraph(format!("Imbalance is how far {now} from 50%, in percentage points ({}).", run.method()));
    if !is_asked {
        note_scope(&mut document, run);
    }

    let (real, idle): (Vec<&Effect>, Vec<&Effect>) = causes.iter().partition(|cause| cause.is_real());
    document.show([("explain".to_owned(), chart(&real, scenario))]);
    let has_side_effects = real.iter().any(|cause| !sensitivity::side_effects(cause).is_empty());
    let header = ["Edit", RELIEF, if is_one_pairing { "Score after" } else { "Imbalance after" }, "Side effects"];
    let columns = 3 + usize::from(has_side_effects);
    let rows = real.iter().map(|cause| row(cause, scenario, is_one_pairing)[..columns].to_vec());
    document.table("Changes, the most helpful first", &header[..columns], rows, 2 * MOST_CAUSES);
    if !idle.is_empty() {
        let names: Vec<String> = idle.iter().map(|cause| cause.edit.describe()).collect();
        let beyond = if run.is_exact() { "" } else { " beyond noise" };
        document.paragraph(format!("No effect{beyond}: {}.", listed(&names, 12)));
    }
    document.sentences("Cannot be left out or changed", needed.iter().map(|(edit, why)| need(edit, *why)), MOST_CAUSES);
    tell_robustness(&mut document, explanation);
    document
}

fn row(cause: &Effect, scenario: &Scenario, is_one_pairing: bool) -> [Toned; 4] {
    let noise = if cause.margin > 0.0 { format!(" ±{:.1}", 100.0 * cause.margin) } else { String::new() };
    let after = if is_one_pairing {
        format!("{:.1}%", 100.0 * cause.scores[0].1.clamp(0.001, 0.999))
    } else {
        format!("{:.1}", 100.0 * cause.imbalance)
    };
    [
        sensitivity::edit(&cause.edit, scenario).into(),
        if cause.change < 0.0 { Tone::Good } else { Tone::Bad }.of(points(-cause.change) + &noise),
        after.into(),
        if cause.breaks.is_empty() { Tone::Good } else { Tone::Bad }.of(sensitivity::side_effects(cause)),
    ]
}

fn need(edit: &Edit, why: Unplayable) -> String {
    match (edit.leaves_out(), why) {
        (true, Unplayable::Rules) => format!("“{}”: other rules depend on it.", edit.name()),
        (true, Unplayable::Ending) => format!("“{}”: most duels depend on it to end.", edit.name()),
        (false, Unplayable::Rules) => format!("{}: the game cannot be played so.", edit.describe()),
        (false, Unplayable::Ending) => format!("{}: most duels would never end.", edit.describe()),
    }
}

fn tell_robustness(document: &mut Document, Explanation { run, claims, sample, .. }: &Explanation) {
    if claims.is_empty() {
        return;
    }
    let item = |(claim, robustness): &(Claim, Robustness)| {
        let said = match claim {
            Claim::Found(finding) => wording::headline(finding, run.scenario()),
            Claim::Winner(winner) => wording::claim(winner, run.scenario()),
        };
        marked_item(&format!("{said}."), robustness, run.scenario())
    };
    document.list("How sure each finding is", claims.iter().map(item), 2 * MOST_CAUSES);
    document.paragraph(sensitivity::testing(sample, claims.iter().map(|(_, robustness)| robustness)));
}

/// Of the edits that do most, either way.
fn chart(real: &[&Effect], scenario: &Scenario) -> Picture {
    let mut charted = real.to_vec();
    charted.highest_first(|effect| effect.change.abs());
    charted.truncate(MOST_CAUSES);
    charted.lowest_first(|effect| effect.change);
    let bar = |cause: &Effect| Bar {
        label: sensitivity::edit(&cause.edit, scenario).into(),
        value: -100.0 * cause.change,
        interval: [-1.0, 1.0].map(|side| 100.0 * (side * cause.margin - cause.change)),
        text: points(-cause.change),
    };
    let bars = Bars {
        title: "How much each edit evens things out",
        caption: "Blue bars lessen the imbalance, and orange bars add to it.",
        axis_title: &format!("{RELIEF}, in points"),
        bars: charted.into_iter().map(bar).collect(),
        origin: 0.0,
        reach: &[],
        is_share: false,
    };
    bars.picture()
}
