//! What `fit` says, and what a report says of playtests.

use crate::analysis::assumptions::{Assumed, Assumption};
use crate::analysis::fit::{Comparison, Fit, Learnt, NextPlaytest};
use crate::diagnostic::{grouped, listed, plural};
use crate::report::Document;
use crate::report::charts::{Bar, Bars, Picture};
use crate::report::document::{Tone, Toned};
use crate::report::wording::sensitivity::assumption_name;
use crate::scenario::Scenario;

const MOST_CHARTS: usize = 12;
const MOST_BARS: usize = 25;
/// A posterior that counts as fewer draws than this is rough.
const FEWEST_EFFECTIVE: f64 = 30.0;

pub fn document(fit: &Fit, next: Option<&NextPlaytest>, scenario: &Scenario) -> Document {
    let mut document = Document::new(format!("{}: what the playtests say", scenario.title));
    let fights = plural(fit.comparisons.iter().map(|comparison| comparison.fights as usize).sum(), "fight");
    let names = |is_told: bool| {
        fit.each()
            .filter(|(_, learnt)| learnt.is_told == is_told)
            .map(|(assumption, _)| assumption_name(assumption, scenario))
            .collect::<Vec<_>>()
    };
    let (told, untold) = (names(true), names(false));
    match (fit.is_explained, fit.learnt.is_empty()) {
(false, false) => document.verdict(Tone::Bad, format!("No values of the assumptions explain these {fights}. A rule may be missing or wrong, so do not rely on the values below.")),
(false, true) => document.verdict(Tone::Bad, format!("The model does not explain these {fights}, and it has no assumption to adjust.")),
(true, true) => document.verdict(Tone::Good, format!("The model agrees with these {fights}. It has no assumption to adjust.")),
(true, false) if told.is_empty() => document.verdict(Tone::Plain, format!("The model can explain these {fights}, but they narrow no assumption.")),
(true, false) => document.verdict(Tone::Good, format!("The model can explain these {fights}, and they narrow {}.", listed(&told, 6))),
}
    let row = |(assumption, learnt): (&Assumption, &Learnt)| {
        let is_ruled_out =
            learnt.is_told && !learnt.likely.iter().any(|&at| assumption.is_own(&assumption.alternatives[at]));
        let own = if is_ruled_out { Tone::Bad } else { Tone::Plain }.of(shown(assumption, None));
        let likeliest =
            if learnt.is_told { shown(assumption, Some(learnt.likeliest)) } else { "cannot tell".to_owned() };
        vec![assumption_name(assumption, scenario).into(), own, likeliest.into(), interval(assumption, learnt).into()]
    };
    document.table(
        "The assumptions",
        &["Assumption", "As written", "Likeliest", "90% likely"],
        fit.each().map(row),
        60,
    );
    if !untold.is_empty() {
        document.paragraph(format!("The record cannot tell {}.", listed(&untold, 12)));
    }
    compare(&mut document, fit);
    if let Some(NextPlaytest { pairing, bits }) = next {
        document.heading("The next playtest");
        document.paragraph(format!("Play {}, and note who wins and in which round. One such fight tells most about the assumptions ({bits:.2} bits).", scenario.pairing_name(*pairing)));
    }
    let charted = fit.each().filter(|(_, learnt)| learnt.is_told).take(MOST_CHARTS).enumerate();
    document.show(
        charted.map(|(at, (assumption, learnt))| (format!("fit-{}", at + 1), chart(assumption, learnt, scenario))),
    );
    document.heading("Method");
    document.paragraph(method(fit));
    document
}

/// An alternative, or with `None` its own value.
fn shown(assumption: &Assumption, at: Option<usize>) -> String {
    let value = at.map_or(&assumption.own, |at| &assumption.alternatives[at]);
    match assumption.kind {
        Assumed::Param => value.to_string(),
        _ => if assumption.is_own(value) { "on" } else { "off" }.to_owned(),
    }
}

fn interval(assumption: &Assumption, learnt: &Learnt) -> String {
    let values: Vec<String> = learnt.likely.iter().map(|&at| shown(assumption, Some(at))).collect();
    match &values[..] {
        [low, .., high] if assumption.is_ordered() => format!("{low} to {high}"),
        _ => values.join(" or "),
    }
}

fn pairing(Comparison { playtest, .. }: &Comparison) -> String {
    let params: Vec<String> = playtest.params.iter().map(|(name, value)| format!("{name} {value}")).collect();
    let [a, b] = &playtest.names;
    if params.is_empty() { format!("{a} against {b}") } else { format!("{a} against {b} ({})", params.join(", ")) }
}

/// What was seen, beside what was predicted.
pub fn compare(document: &mut Document, fit: &Fit) {
    let models = 1 + usize::from(!fit.learnt.is_empty());
    let row = |comparison: &Comparison| {
        let told = |score: f64, rounds: Option<f64>| {
            format!(
                "{:.0}%{}",
                100.0 * score,
                rounds.map(|rounds| format!(" in {rounds:.1} rounds")).unwrap_or_default()
            )
        };
        let expected =
            comparison.expected.iter().zip(comparison.disagrees).take(models).map(|([score, rounds], disagrees)| {
                if disagrees.contains(&true) { Tone::Bad } else { Tone::Plain }
                    .of(told(*score, comparison.seen.1.map(|_| *rounds)))
            });
        [pairing(comparison), grouped(comparison.fights), told(comparison.seen.0, comparison.seen.1)]
            .map(Toned::from)
            .into_iter()
            .chain(expected)
            .collect()
    };
    let header = ["Pairing", "Fights", "First side's score", "Predicted", "After fitting"];
    document.table("Playtests", &header[..3 + models], fit.comparisons.iter().map(row), 30);
    let doubts = doubts(fit);
    if doubts.is_empty() {
        document.paragraph("Luck can explain every difference between the playtests and the game as written.")
    }
    document.sentences("Where the model and the table disagree by more than luck", doubts, 20);
}

pub fn doubts(fit: &Fit) -> Vec<String> {
    let doubt = |comparison: &Comparison| {
        let Comparison { seen, expected: [[score, rounds], _], disagrees: [as_written, fitted], impossible, .. } =
            comparison;
        let what = match [0, 1].map(|what| as_written[what] || fitted[what]) {
            _ if *impossible > 0 => {
                return Some(format!(
                    "In {}, the rules cannot give the result of {}.",
                    pairing(comparison),
                    plural(*impossible as usize, "fight")
                ));
            }
            [true, _] => format!(
                "the first side scored {:.0}%, and the game as written gives {:.0}%",
                100.0 * seen.0,
                100.0 * score
            ),
            [_, true] => format!("fights took {:.1} rounds, and the game as written gives {rounds:.1}", seen.1?),
            _ => return None,
        };
        let cure = match fitted.contains(&true) {
            _ if fit.learnt.is_empty() => "",
            true => " The fitted values do not explain that.",
            false => " The fitted values explain that.",
        };
        Some(format!("In {}, {what}.{cure}", pairing(comparison)))
    };
    fit.comparisons.iter().filter_map(doubt).collect()
}

fn method(Fit { posterior, duels, uses_habit, assumptions, .. }: &Fit) -> String {
    let tried = plural(posterior.points.len(), "combination");
    let effective = posterior.effective();
    let sentences = [
        Some(match posterior.is_complete {
            true => format!("All {tried} of the assumptions were weighed by how likely they make the record."),
            false => format!(
                "A sample of {tried} of the assumptions was weighed by how likely they make the record. It counts as {effective:.0} even draws."
            ),
        }),
        (!posterior.is_complete && effective < FEWEST_EFFECTIVE)
            .then(|| "That is few, so the intervals are rough. Narrow some ranges, and fit again.".to_owned()),
        (*duels > 0).then(|| format!("Each prediction comes from {} fights.", grouped(*duels))),
        uses_habit.then(|| "Both sides were taken to follow the scenario's habits.".to_owned()),
        (posterior.unplayed > 0)
            .then(|| format!("Another {} could not be played.", grouped(posterior.unplayed as u64))),
        (!assumptions.fixed.is_empty())
            .then(|| format!("{} had no alternatives to try.", plural(assumptions.fixed.len(), "assumption"))),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn chart(assumption: &Assumption, learnt: &Learnt, scenario: &Scenario) -> Picture {
    let (places, size): (Vec<usize>, _) =
        ((0..learnt.chances.len()).collect(), learnt.chances.len().div_ceil(MOST_BARS));
    let bar = |places: &[usize]| {
        let (value, [first, last]) = (
            places.iter().map(|&at| learnt.chances[at]).sum(),
            [0, places.len() - 1].map(|at| shown(assumption, Some(places[at]))),
        );
        let label = if places.len() > 1 { format!("{first} to {last}") } else { first };
        Bar { label: label.into(), value, interval: [value; 2], text: format!("{:.0}%", 100.0 * value) }
    };
    let title = format!("The likely values of {}", assumption_name(assumption, scenario));
    let bars = places.chunks(size).map(bar).collect();
    Bars {
        title: &title,
        caption: "Before the playtests, all were equally likely.",
        axis_title: "Chance",
        bars,
        origin: 0.0,
        reach: &[],
        is_share: true,
    }
    .picture()
}
