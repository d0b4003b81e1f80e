//! What `check`, `compare` and `watch` say.

use rustc_hash::FxHashMap;

use super::words::points;
use crate::balance::gate::{Changes, CheckedTarget, Doubt, Gap, Move, Status, Verdict};
use crate::diagnostic::{Result, listed, plural};
use crate::report::Document;
use crate::report::charts::palette::Scale;
use crate::report::charts::{Cell, HeatMap, Picture, of_run};
use crate::report::document::{Tone, Toned};
use crate::results::{Frame, Matrix, Metric, Run, numbers, texts};
use crate::scenario::{Pairing, Scenario};

const MOST_LISTED: usize = 20;

/// One scenario's turn at the gate.
pub struct Checked {
    pub name: String,
    pub verdict: Result<Verdict>,
    /// The command that records today's balance.
    pub accept: String,
    /// For a comparison: the findings that came, and those that went.
    pub findings: Option<[Vec<String>; 2]>,
}

/// All that one command put through the gate.
pub struct Inspection {
    pub checked: Vec<Checked>,
    /// Baselines that have no scenario.
    pub orphans: Vec<String>,
    pub is_locked: bool,
}

impl Inspection {
    pub fn of_one(checked: Checked) -> Self {
        Self { checked: vec![checked], orphans: Vec::new(), is_locked: false }
    }

    pub fn status(&self) -> u8 {
        self.checked.iter().map(Checked::status).fold(u8::from(self.is_locked && !self.orphans.is_empty()), u8::max)
    }

    pub fn headline(&self) -> String {
        let count = |status: u8| self.checked.iter().filter(|checked| checked.status() == status).count();
        let counts = [(count(2), "could not be checked"), (count(1), "failed"), (count(0), "passed")];
        let mut told: Vec<String> =
            counts.iter().filter(|(count, _)| *count > 0).map(|(count, verb)| format!("{count} {verb}")).collect();
        told.extend((!self.orphans.is_empty()).then(|| plural(self.orphans.len(), "orphaned baseline")));
        format!("Balance check: {}", listed(&told, 4))
    }

    pub fn orphans_document(&self) -> Option<Document> {
        let mut document = Document::new("Orphaned baselines");
        match (self.orphans.is_empty(), self.is_locked) {
            (true, _) => return None,
            (_, true) => document.verdict(Tone::Bad, "Failed: these guard nothing."),
            (_, false) => document.verdict(Tone::Unsure, "These guard nothing, and would fail under --locked."),
        }
        document.sentences("", self.orphans.iter().map(|path| orphan_text(path)), MOST_LISTED);
        Some(document)
    }
}

pub fn orphan_text(path: &str) -> String {
    format!("{path} has no scenario. Rename it to follow its scenario, or remove it.")
}

pub fn gap_text(gap: Gap) -> String {
    match gap {
        Gap::NoBaseline => "there is no baseline".to_owned(),
        Gap::CameOrWent => "sizes, measures or targets came or went".to_owned(),
        Gap::Undecided(count) => format!("{} left undecided", plural(count, "figure")),
    }
}

impl Checked {
    /// As the exit status has it: 0 passed, 1 failed, 2 could not be judged.
    pub fn status(&self) -> u8 {
        self.verdict.as_ref().map_or(2, |verdict| u8::from(!verdict.passes()))
    }

    /// For putting the worst first.
    pub fn badness(&self) -> f64 {
        let moved = self.verdict.iter().flat_map(|verdict| &verdict.changes).flat_map(|changes| changes.moved.first());
        f64::from(self.status()) + moved.map(|worst| (worst.change().abs() / worst.scale()).min(0.99)).sum::<f64>()
    }

    /// What a failure ends with.
    pub fn remedy(&self) -> (&'static str, &str) {
        (
            if self.verdict.as_ref().is_ok_and(|verdict| verdict.gate.strict) {
                "To accept this, check without --strict after:"
            } else {
                "To accept this, run:"
            },
            &self.accept,
        )
    }

    /// For a page.
    pub fn with_chart(&self) -> Document {
        let map = self.verdict.as_ref().ok().and_then(|verdict| change_map(verdict.changes.as_ref()?, &verdict.run));
        let mut document = self.document(true);
        document.show(map.map(|map| ("change".to_owned(), map)));
        document
    }

    /// A terminal has had any error in full already, on standard error.
    pub fn document(&self, quotes_error: bool) -> Document {
        let mut document = Document::new(&self.name);
        match &self.verdict {
            Ok(verdict) => self.tell(verdict, &mut document),
            Err(error) => {
                document.verdict(Tone::Bad, "It could not be checked.");
                document.verbatim(if quotes_error { error.to_string() } else { error.brief() });
            }
        }
        document
    }

    fn tell(&self, verdict: &Verdict, document: &mut Document) {
        let scenario = verdict.run.scenario();
        let (tone, headline) = self.headline(verdict);
        document.verdict(tone, headline);
        let tone = |status: Status| {
            if status.fails() {
                Tone::Bad
            } else if status == Status::Met {
                Tone::Good
            } else {
                Tone::Unsure
            }
        };
        let mut targets: Vec<&CheckedTarget> = verdict.targets.iter().collect();
        targets.sort_by_key(|target| std::cmp::Reverse(target.status()));
        let item = |target: &CheckedTarget| {
            (
                tone(target.status()).of(format!("{}:", target.status().name())),
                format!("{}. {}", target.resolved.name, target_detail(target, scenario)),
            )
        };
        document.list("", targets.into_iter().map(item), MOST_LISTED);
        match &verdict.changes {
            Some(changes) => tell_changes(changes, verdict, document),
            None if verdict.passes() => document.paragraph(format!(
                "There is no baseline, so only the targets were checked. To make one: {}",
                self.accept
            )),
            None => document.paragraph("There is no baseline, so only the targets were checked."),
        }
        if let Some([came, went]) = &self.findings {
            let signed = |claims: &'_ [String], lead: Toned| {
                claims.iter().map(|claim| (lead.clone(), format!("{claim}."))).collect::<Vec<_>>()
            };
            document.list(
                "Findings that came or went",
                [signed(came, Tone::Bad.of("new:")), signed(went, Tone::Good.of("gone:"))].concat(),
                2 * MOST_LISTED,
            );
        } else if !verdict.passes() {
            document.heading(self.remedy().0);
            document.verbatim(self.remedy().1);
        }
    }

    fn headline(&self, verdict: &Verdict) -> (Tone, String) {
        let moved = verdict.changes.as_ref().map_or(&[][..], |changes| &changes.moved);
        let count = |kind: Moved| moved.iter().filter(|figure| Moved::of(figure) == kind).count();
        let counts = [
            (verdict.targets.iter().filter(|target| target.status().fails()).count(), "target", "missed"),
            (count(Moved::Score), "pairing", "moved"),
            (count(Moved::Measure), "measure value", "moved"),
            (count(Moved::Flow), "figure", "of draws, timeouts or length moved"),
        ];
        let counted = counts.iter().filter(|count| count.0 > 0);
        let mut problems: Vec<String> =
            counted.map(|(count, noun, verb)| format!("{} {verb}", plural(*count, noun))).collect();
        problems.extend(
            verdict.changes.iter().filter(|changes| changes.has_lost_duel).map(|_| "the duel is gone".to_owned()),
        );
        let gaps: Vec<String> = verdict.gaps().into_iter().map(gap_text).collect();
        problems.extend(gaps.iter().filter(|_| verdict.gate.locked).cloned());
        let (problems, method) = (listed(&problems, 8), verdict.run.method());
        match (self.findings.is_some(), verdict.passes()) {
            (true, true) => (Tone::Good, format!("Nothing moved beyond the tolerance ({method}).")),
            (true, false) => (Tone::Unsure, format!("{problems} ({method}).")),
            (false, true) if gaps.is_empty() => (Tone::Good, format!("Passed ({method}).")),
            (false, true) => {
                (Tone::Unsure, format!("Passed ({method}). It would fail under --locked: {}.", listed(&gaps, 2)))
            }
            (false, false) => (Tone::Bad, format!("Failed: {problems} ({method}).")),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Moved {
    Score,
    Flow,
    Measure,
}

impl Moved {
    fn of(figure: &Move) -> Self {
        match figure.metric {
            Metric::Score => Self::Score,
            Metric::Measure { .. } => Self::Measure,
            _ => Self::Flow,
        }
    }
}

pub fn target_detail(target: &CheckedTarget, scenario: &Scenario) -> String {
    let (resolved, status) = (&target.resolved, target.status());
    let like: Vec<String> = target
        .cases
        .iter()
        .filter(|case| case.1 == status)
        .map(|(case, _)| format!("{} ({})", case.name(scenario), case.figure))
        .collect();
    let place = match status {
        Status::Met => return format!("Within {} in {}.", resolved.band(), resolved.count_of(like.len())),
        Status::Undecided => "Too near the edge of",
        Status::Worse => "Farther than before outside",
        Status::Known | Status::PerhapsWorse | Status::Missed => "Outside",
    };
    format!("{place} {}: {}.", resolved.band(), listed(&like, 2))
}

fn move_row(figure: &Move, scenario: &Scenario) -> Vec<Toned> {
    let [a, b] = scenario.pairing(figure.pairing);
    let change = if figure.metric.is_share() { points(figure.change()) } else { format!("{:+.2}", figure.change()) };
    let cells = [
        figure.name(scenario).unwrap_or("score").to_owned(),
        a.name.clone(),
        scenario.in_setting(b.name.clone(), figure.pairing.setting),
        format!("{}{}", if figure.is_ceiling { "at most " } else { "" }, figure.before),
        figure.after.to_string(),
        change,
    ];
    cells.map(Toned::from).to_vec()
}

fn tell_changes(changes: &Changes, verdict: &Verdict, document: &mut Document) {
    const HEADER: [&str; 6] = ["What", "a", "b", "Before", "After", "Change"];
    let mut table = |heading: &str, figures: &[Move], is_wanted: &dyn Fn(&Move) -> bool, most: usize| {
        let rows =
            figures.iter().filter(|figure| is_wanted(figure)).map(|figure| move_row(figure, verdict.run.scenario()));
        document.table(heading, &HEADER, rows, most);
    };
    let moved = [
        ("Pairings that moved", Moved::Score, MOST_LISTED),
        ("Draws, timeouts and lengths that moved", Moved::Flow, MOST_LISTED / 2),
        ("Measures that moved", Moved::Measure, MOST_LISTED / 2),
    ];
    for (heading, kind, most) in moved {
        table(heading, &changes.moved, &|figure| Moved::of(figure) == kind, most);
    }
    let undecided = [
        ("Undecided: too few duels to tell; raise --duels", Doubt::FewDuels),
        ("Undecided: the baseline has too few duels; record it again with more", Doubt::RoughBaseline),
        ("Undecided: too near the tolerance to call with these duels", Doubt::NearTolerance),
    ];
    for (heading, doubt) in undecided {
        table(heading, &changes.undecided, &|figure| figure.doubt(verdict.gate.tolerance) == doubt, MOST_LISTED / 2);
    }
    document.sentences("What differs", changes.roster.iter().chain(&changes.edits).cloned(), 2 * MOST_LISTED);
}

/// The baseline's test case, as plain lines.
pub fn changes_text(changes: &Changes, verdict: &Verdict) -> String {
    let mut document = Document::default();
    tell_changes(changes, verdict, &mut document);
    anstream::adapter::strip_str(&document.for_terminal()).to_string()
}

/// The pairings whose score moved.
pub fn frame(all: &[Checked]) -> Result<Frame> {
    let judged = all.iter().filter_map(|checked| Some((&checked.name, checked.verdict.as_ref().ok()?)));
    let moves =
        judged.flat_map(|(name, verdict)| {
            verdict.changes.iter().flat_map(|changes| &changes.moved).map(move |figure| {
                (name, verdict.run.scenario().pairing(figure.pairing), figure, verdict.run.scenario())
            })
        });
    let rows: Vec<_> = moves.filter(|(_, _, figure, _)| figure.metric == Metric::Score).collect();
    let mut columns = vec![
        texts("scenario", rows.iter().map(|row| row.0)),
        texts("a", rows.iter().map(|row| &row.1[0].name)),
        texts("b", rows.iter().map(|row| &row.1[1].name)),
        numbers("before", rows.iter().map(|row| row.2.before.value)),
        numbers("after", rows.iter().map(|row| row.2.after.value)),
        numbers("change", rows.iter().map(|row| row.2.change())),
    ];
    let has_settings =
        all.iter().flat_map(|checked| &checked.verdict).any(|verdict| !verdict.run.scenario().across.is_empty());
    columns.extend(
        has_settings.then(|| texts("setting", rows.iter().map(|row| row.3.setting_name(row.2.pairing.setting)))),
    );
    Frame::new(columns)
}

/// The change in score or, with no duel, in the measure that moved most. It shows the setting that moved most.
fn change_map(changes: &Changes, run: &Run) -> Option<Picture> {
    let shown = changes
        .compared
        .iter()
        .find(|figure| figure.metric == Metric::Score)
        .or(changes.moved.first())
        .or(changes.compared.first())?;
    let alike = changes.compared.iter().filter(|figure| figure.metric == shown.metric);
    let cells: FxHashMap<Pairing, f64> = alike.map(|figure| (figure.pairing, figure.change())).collect();
    let reach = cells.values().fold(0.05, |reach: f64, change| reach.max(change.abs()));
    let setting = changes.moved.iter().find(|figure| figure.metric == shown.metric).unwrap_or(shown).pairing.setting;
    let matrix = Matrix::new(run, setting, shown.metric);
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
        axes: of_run::pairing_axes(&matrix),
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
