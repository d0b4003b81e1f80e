//! What `explain` says.

use super::words::{note_reach, points};
use crate::balance::explain::{Edit, Effect, Explanation};
use crate::diagnostic::{listed, plural};
use crate::report::Document;
use crate::report::charts::{Bar, Bars};
use crate::report::document::{Tone, Toned};

use crate::results::Metric;

const MOST_CAUSES: usize = 25;

pub fn document(explanation: &Explanation, is_asked: bool) -> Document {
    let Explanation { run, imbalance, causes, needed, claims, doubts: [doubted, failed] } = explanation;
    let scenario = run.scenario();
    let (pairing, score) = run.figures(Metric::Score).next().expect("a run has pairings");
    let is_one_pairing = is_asked && run.outcomes.len() == 1;
    let subject = match scenario.pairing(pairing) {
        _ if is_one_pairing => scenario.pairing_name(pairing),
        [a, b] if is_asked => format!("{} against {}", a.label(), b.label()),
        _ => "the imbalance".to_owned(),
    };
    let mut document = Document::new(format!("{}: explaining {subject}", scenario.title));
    let helps = |cause: &&Effect| cause.is_real() && cause.change < 0.0;
    // That size matters is no news, so a narrower cause is named where there is one.
    let is_narrow = |cause: &&Effect| !cause.edit.evens_out_size();
    match causes.iter().filter(is_narrow).find(helps).or_else(|| causes.iter().find(helps)) {
        Some(best) => {
            let fall =
                format!("the imbalance falls from {:.1} to {:.1} points", 100.0 * imbalance, 100.0 * best.imbalance);
            let edit =
                if best.edit.leaves_out() { "without it".to_owned() } else { format!("with {}", best.edit.describe()) };
            document.verdict(
                Tone::Plain,
                format!("The main cause is the {} “{}”: {edit}, {fall}.", best.edit.kind(), best.edit.name()),
            );
        }
        None => document
            .verdict(Tone::Plain, format!("No single edit lessens the imbalance of {:.1} points.", 100.0 * imbalance)),
    }
    let now =
        if is_one_pairing { format!("the score, now {score}, is") } else { "the mean pairing's score is".to_owned() };
    document.paragraph(format!("Imbalance is how far {now} from 50%, in percentage points ({}).", run.method()));

    if !is_asked {
        note_reach(&mut document, run);
    }

    let (real, idle): (Vec<&Effect>, Vec<&Effect>) = causes.iter().partition(|cause| cause.is_real());
    let row = |cause: &&Effect| -> Vec<Toned> {
        let noise = if cause.margin > 0.0 { format!(" ±{:.1}", 100.0 * cause.margin) } else { String::new() };
        let change = if cause.change < 0.0 { Tone::Good } else { Tone::Bad }.of(points(cause.change) + &noise);
        let after = if is_one_pairing {
            format!("{:.1}%", 100.0 * cause.scores[0].1.clamp(0.001, 0.999))
        } else {
            format!("{:.1}", 100.0 * cause.imbalance)
        };
        vec![cause.edit.kind().into(), cause.edit.describe().into(), after.into(), change]
    };
    document.table(
        "Causes, the greatest relief first",
        &["Kind", "Edit", if is_one_pairing { "Score" } else { "Imbalance" }, "Change"],
        real.iter().map(row),
        2 * MOST_CAUSES,
    );
    if !idle.is_empty() {
        let names: Vec<String> = idle.iter().map(|cause| cause.edit.describe()).collect();
        document.paragraph(format!(
            "No effect{}: {}.",
            if run.is_exact() { "" } else { " beyond noise" },
            listed(&names, 12)
        ));
    }
    let need = |(edit, why): &(Edit, String)| {
        format!("{}: {why}.", if edit.leaves_out() { format!("“{}”", edit.name()) } else { edit.describe() })
    };
    document.sentences("Cannot be left out or changed", needed.iter().map(need), MOST_CAUSES);

    if doubted.is_empty() {
        document.paragraph("No assumed param could be moved, so no finding rests on one.");
    } else {
        let claim = |(claim, fails): &(String, Vec<String>)| match fails.as_slice() {
            [] => (Tone::Good.of("survives:"), format!("{claim}.")),
            _ => (Tone::Unsure.of("rests on a guess:"), format!("{claim}. Not so with {}.", listed(fails, 4))),
        };
        document.list(
            &format!("For the sceptic: each finding at {} of the assumed params", plural(doubted.len(), "other value")),
            claims.iter().map(claim),
            2 * MOST_CAUSES,
        );
    }
    if !failed.is_empty() {
        document.paragraph(format!("The rules fail, so the findings were not tested, with {}.", listed(failed, 6)));
    }

    let mut charted: Vec<&&Effect> = real.iter().collect();
    charted.sort_by(|one, other| other.change.abs().total_cmp(&one.change.abs()));
    charted.truncate(MOST_CAUSES);
    charted.sort_by(|one, other| one.change.total_cmp(&other.change));
    let bar = |cause: &&&Effect| Bar {
        label: cause.edit.describe().into(),
        value: -100.0 * cause.change,
        interval: [-1.0, 1.0].map(|side| 100.0 * (side * cause.margin - cause.change)),
        text: points(-cause.change),
    };
    let bars = Bars {
        title: "How much each edit evens things out",
        caption: "Blue bars lessen the imbalance, and orange bars add to it.",
        axis_title: "Points of imbalance removed",
        bars: charted.iter().map(bar).collect(),
        origin: 0.0,
        reach: &[],
        is_share: false,
    };
    document.charts.push(("explain".to_owned(), bars.picture()));
    document
}
