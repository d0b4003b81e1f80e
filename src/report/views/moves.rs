//! The values that moved since a baseline, as tables and as a map.

use rustc_hash::FxHashMap;

use super::words::points;
use crate::analysis::gate::{Changes, Move, UndecidedReason, Verdict};
use crate::diagnostic::plural;
use crate::report::Document;
use crate::report::charts::palette::Scale;
use crate::report::charts::{Cell, HeatMap, Picture, pairing_axes};
use crate::report::document::Toned;
use crate::results::{Matrix, Metric, Run};
use crate::scenario::{Pairing, Scenario};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Moved {
    Score,
    Flow,
    Measure,
    Worth,
}

impl Moved {
    fn of(entry: &Move) -> Self {
        match entry.metric {
            Metric::Score => Self::Score,
            Metric::Measure { .. } => Self::Measure,
            Metric::Worth => Self::Worth,
            _ => Self::Flow,
        }
    }
}

/// "4 pairings moved", and the like for the other kinds of value.
pub fn counts(moved: &[Move]) -> Vec<String> {
    let kinds = [
        (Moved::Score, "pairing", "moved"),
        (Moved::Measure, "measure value", "moved"),
        (Moved::Worth, "worth", "moved"),
        (Moved::Flow, "value", "of draws, timeouts or length moved"),
    ];
    let told = |(kind, noun, verb): (Moved, &str, &str)| {
        let count = moved.iter().filter(|entry| Moved::of(entry) == kind).count();
        (count > 0).then(|| format!("{} {verb}", plural(count, noun)))
    };
    kinds.into_iter().filter_map(told).collect()
}

/// The largest first: up to `most` pairings, and half as many of each other kind.
pub fn tabulate(document: &mut Document, [moved, undecided]: [&[Move]; 2], verdict: &Verdict, most: usize) {
    const HEADER: [&str; 6] = ["What", "a", "b", "Before", "After", "Change"];
    let mut table = |heading: &str, values: &[Move], is_wanted: &dyn Fn(&Move) -> bool, most: usize| {
        let rows = values.iter().filter(|entry| is_wanted(entry)).map(|entry| move_row(entry, verdict.run.scenario()));
        document.table(heading, &HEADER, rows, most);
    };
    let kinds = [
        ("Pairings that moved", Moved::Score, most),
        ("Draws, timeouts and lengths that moved", Moved::Flow, most / 2),
        ("Measures that moved", Moved::Measure, most / 2),
        ("Worths that moved", Moved::Worth, most / 2),
    ];
    for (heading, kind, most) in kinds {
        table(heading, moved, &|entry| Moved::of(entry) == kind, most);
    }
    let reasons = [
        ("Undecided: too few duels to tell; raise --duels or --tolerance", UndecidedReason::FewDuels),
        ("Undecided: the baseline has too few duels; record it again with no --duels", UndecidedReason::RoughBaseline),
    ];
    for (heading, undecided_reason) in reasons {
        table(heading, undecided, &|entry| entry.undecided_reason() == undecided_reason, most / 2);
    }
}

fn move_row(entry: &Move, scenario: &Scenario) -> Vec<Toned> {
    let [a, b] = scenario.pairing(entry.pairing);
    let change = if entry.metric.is_share() { points(entry.change()) } else { format!("{:+.2}", entry.change()) };
    let cells = [
        entry.name(scenario).unwrap_or("score").to_owned(),
        a.name.clone(),
        scenario.in_setting(b.name.clone(), entry.pairing.setting),
        format!("{}{}", if entry.is_ceiling { "at most " } else { "" }, entry.before),
        entry.after.to_string(),
        change,
    ];
    cells.map(Toned::from).to_vec()
}

/// The change in score or, with no duel, in the measure that moved most. It shows the setting that moved most.
pub fn change_map(changes: &Changes, run: &Run) -> Option<Picture> {
    let shown = changes
        .compared
        .iter()
        .find(|entry| entry.metric == Metric::Score)
        .or(changes.moved.first())
        .or(changes.compared.first())?;
    let alike = changes.compared.iter().filter(|entry| entry.metric == shown.metric);
    let cells: FxHashMap<Pairing, f64> = alike.map(|entry| (entry.pairing, entry.change())).collect();
    let reach = cells.values().fold(0.05, |reach: f64, change| reach.max(change.abs()));
    let setting = changes.moved.iter().find(|entry| entry.metric == shown.metric).unwrap_or(shown).pairing.setting;
    let in_setting =
        changes.compared.iter().filter(|entry| entry.metric == shown.metric && entry.pairing.setting == setting);
    let matrix = Matrix::of_estimates(
        run.scenario(),
        Some(setting),
        shown.metric,
        in_setting.map(|entry| (entry.pairing, entry.after)),
    );
    let unit = if shown.metric.is_share() { 100.0 } else { 1.0 };
    let text = |change: f64| {
        Some((change * unit * 10.0).round() / 10.0)
            .map(|change| if change.abs() >= 10.0 { change.round() } else { change })
            .filter(|change| *change != 0.0)
            .map_or("0".to_owned(), |change| format!("{change:+}"))
    };
    let map = HeatMap {
        title: &run
            .scenario()
            .in_setting(format!("The change in {}", shown.name(run.scenario()).unwrap_or("score")), setting),
        caption: if shown.metric.is_share() {
            "New minus old, for the row against the column, in percentage points."
        } else {
            "New minus old, for the row against the column."
        },
        axes: pairing_axes(&matrix),
        cell: &|a, b| {
            cells
                .get(&matrix.pairing(a, b)?)
                .map(|&change| Cell { place: 0.5 + change / reach / 2.0, text: text(change) })
        },
        scale: Scale::Diverging,
        legend: [format!("{}: fell", text(-reach)), format!("{}: rose", text(reach))],
    };
    Some(map.picture())
}
