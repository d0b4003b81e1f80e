//! What `check` says.

use super::{compare, moves};
use crate::analysis::gate::{Changes, CheckedTarget, Comparison, Gap, Status, Verdict};
use crate::diagnostic::{Result, listed, plural};
use crate::ordering::Order;
use crate::report::Document;
use crate::report::charts::Picture;
use crate::report::document::Tone;
use crate::results::{Frame, Metric, numbers, texts};
use crate::scenario::Scenario;

const MOST_LISTED: usize = 20;

/// One scenario's turn at the gate.
pub struct Checked {
    pub name: String,
    pub verdict: Result<Verdict>,
    /// The command that records today's balance.
    pub accept: String,
    /// For `compare` and `watch`, which judge the edit and not the game.
    pub comparison: Option<Comparison>,
    pub warnings: Vec<String>,
}

/// All that one command put through the gate.
pub struct GateReport {
    pub checked: Vec<Checked>,
    /// Baselines that have no scenario.
    pub orphans: Vec<String>,
}

impl GateReport {
    pub fn of_one(checked: Checked) -> Self {
        Self { checked: vec![checked], orphans: Vec::new() }
    }

    pub fn status(&self) -> u8 {
        self.checked.iter().map(Checked::status).fold(u8::from(!self.orphans.is_empty()), u8::max)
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
        self.orphans.first()?;
        document.verdict(Tone::Bad, "Failed: these guard nothing.");
        document.sentences("", self.orphans.iter().map(|path| orphan_text(path)), MOST_LISTED);
        Some(document)
    }
}

pub fn orphan_text(path: &str) -> String {
    format!("{path} has no scenario. Rename it to follow its scenario, or remove it.")
}

pub fn gap_text(gap: &Gap) -> String {
    match gap {
        Gap::NoBaseline => "there is no baseline".to_owned(),
        Gap::Added => "the baseline lacks some sizes, measures or targets".to_owned(),
        Gap::Lost(lost) => format!("it no longer guards {}", listed(lost, 3)),
        Gap::Undecided(count) => format!("{} left undecided", plural(*count, "value")),
    }
}

impl Checked {
    /// What an edit since the last save has done.
    pub fn of_edit((verdict, comparison): (Verdict, Comparison)) -> Self {
        Self {
            name: "Since the last save".to_owned(),
            verdict: Ok(verdict),
            accept: String::new(),
            comparison: Some(comparison),
            warnings: Vec::new(),
        }
    }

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

    pub fn for_page(&self) -> Document {
        self.told(
            true,
            self.verdict.as_ref().ok().and_then(|verdict| moves::change_map(verdict.changes.as_ref()?, &verdict.run)),
        )
    }

    /// A terminal has had any error or warning in full already, on standard error.
    pub fn document(&self, quotes_error: bool) -> Document {
        self.told(quotes_error, None)
    }

    fn told(&self, quotes_error: bool, map: Option<Picture>) -> Document {
        let (mut document, map) = (Document::new(&self.name), map.map(|map| ("change".to_owned(), map)));
        match &self.verdict {
            Ok(verdict) if let Some(comparison) = &self.comparison => {
                compare::tell(&mut document, verdict, comparison, map)
            }
            Ok(verdict) => self.tell(verdict, map, &mut document),
            Err(error) => {
                document.verdict(Tone::Bad, "It could not be checked.");
                document.verbatim(if quotes_error { error.to_string() } else { error.brief() });
            }
        }
        document.sentences("Warnings", self.warnings.iter().filter(|_| quotes_error).cloned(), MOST_LISTED);
        document
    }

    fn tell(&self, verdict: &Verdict, map: Option<(String, Picture)>, document: &mut Document) {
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
        targets.order_by_key(|target| std::cmp::Reverse(target.status()));
        let item = |target: &CheckedTarget| {
            (
                tone(target.status()).of(format!("{}:", target.status().name())),
                format!("{}. {}", target.resolved.name, target_detail(target, scenario)),
            )
        };
        document.list("", targets.into_iter().map(item), MOST_LISTED);
        map.into_iter().for_each(|map| document.show([map]));
        match &verdict.changes {
            Some(changes) => tell_changes(changes, verdict, document),
            None if verdict.passes() => document.paragraph(format!(
                "There is no baseline, so only the targets were checked. To make one: {}",
                self.accept
            )),
            None => document.paragraph("There is no baseline, so only the targets were checked."),
        }
        if !verdict.passes() {
            document.heading(self.remedy().0);
            document.verbatim(self.remedy().1);
        }
    }

    fn headline(&self, verdict: &Verdict) -> (Tone, String) {
        let moved = verdict.changes.as_ref().map_or(&[][..], |changes| &changes.moved);
        let missed = verdict.targets.iter().filter(|target| target.status().fails()).count();
        let mut problems = Vec::from_iter((missed > 0).then(|| format!("{} missed", plural(missed, "target"))));
        problems.extend(moves::counts(moved));
        problems.extend(
            verdict.changes.iter().filter(|changes| changes.has_lost_duel).map(|_| "the duel is gone".to_owned()),
        );
        let gaps = verdict.gaps();
        problems.extend(gaps.iter().filter(|gap| verdict.fails_on(gap)).map(gap_text));
        let gaps: Vec<String> = gaps.iter().map(gap_text).collect();
        let (problems, method) = (listed(&problems, 8), verdict.method());
        match verdict.passes() {
            true if gaps.is_empty() => (Tone::Good, format!("Passed ({method}).")),
            true => (Tone::Unsure, format!("Passed ({method}). It would fail under --locked: {}.", listed(&gaps, 2))),
            false => (Tone::Bad, format!("Failed: {problems} ({method}).")),
        }
    }
}

pub fn target_detail(target: &CheckedTarget, scenario: &Scenario) -> String {
    let (resolved, status) = (&target.resolved, target.status());
    let like: Vec<String> = target
        .cases
        .iter()
        .filter(|case| case.1 == status)
        .map(|(case, _)| match case.is_stalemate() && resolved.needs_winners {
            true => format!("{} (nobody wins {} of its fights)", case.name(scenario), case.no_winner),
            false => format!("{} ({})", case.name(scenario), case.estimate),
        })
        .collect();
    let place = match status {
        Status::Met => {
            return format!(
                "Within {} in {}.",
                resolved.band(),
                resolved.count_of(target.cases.iter().map(|(case, _)| case))
            );
        }
        Status::Undecided => "Not known to be inside or outside",
        Status::Worse => "Farther than before outside",
        Status::Known | Status::Missed => "Outside",
    };
    format!("{place} {}: {}.", resolved.band(), listed(&like, 2))
}

fn tell_changes(changes: &Changes, verdict: &Verdict, document: &mut Document) {
    moves::tabulate(document, [&changes.moved, verdict.undecided()], verdict, MOST_LISTED);
    document.sentences("What differs", changes.roster.iter().chain(&changes.edits).cloned(), 2 * MOST_LISTED);
}

/// The baseline's test case, as plain lines.
pub fn changes_text(changes: &Changes, verdict: &Verdict) -> String {
    let mut document = Document::default();
    tell_changes(changes, verdict, &mut document);
    anstream::adapter::strip_str(&document.for_terminal()).to_string()
}

/// The pairings whose score moved.
pub fn frame(all: &[Checked]) -> Frame {
    let judged = all.iter().filter_map(|checked| Some((&checked.name, checked.verdict.as_ref().ok()?)));
    let moves = judged.flat_map(|(name, verdict)| {
        verdict
            .changes
            .iter()
            .flat_map(|changes| &changes.moved)
            .map(move |entry| (name, verdict.run.scenario().pairing(entry.pairing), entry, verdict.run.scenario()))
    });
    let rows: Vec<_> = moves.filter(|(_, _, entry, _)| entry.metric == Metric::Score).collect();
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
    Frame(columns)
}
