//! Words and tones that several views share.

use crate::analysis::sensitivity::{Grade, Robustness};
use crate::analysis::{JudgedTarget, TargetStatus};
use crate::diagnostic::Error;
use crate::diagnostic::plural;
use crate::eval::Worth;
use crate::report::Document;
use crate::report::document::{Tone, Toned};
use crate::report::wording;
use crate::results::Run;
use crate::scenario::Scenario;

pub fn tone(status: Option<TargetStatus>) -> Tone {
    match status {
        None => Tone::Plain,
        Some(TargetStatus::Met) => Tone::Good,
        Some(TargetStatus::TooClose) => Tone::Unsure,
        Some(TargetStatus::Missed) => Tone::Bad,
    }
}

pub fn target_item(target: &JudgedTarget, scenario: &Scenario) -> (Toned, String) {
    let status = target.status();
    (
        tone(Some(status)).of(format!("{}:", status.name())),
        format!("{}. {}", target.resolved.name, wording::summary(target, scenario)),
    )
}

/// Its tone is plain, since colour is kept for good and bad balance. It is empty if nothing is assumed.
pub fn robustness_mark(robustness: &Robustness) -> Toned {
    if robustness.grade() == Grade::Certain { "" } else { wording::sensitivity::mark(robustness) }.into()
}

/// Something that is said of the game, behind its mark and in front of how sure it is.
pub fn marked_item(said: &str, robustness: &Robustness, scenario: &Scenario) -> (Toned, String) {
    let (mark, how_sure) =
        (robustness_mark(robustness).text, wording::sensitivity::how_sure("True", robustness, scenario));
    (
        if mark.is_empty() { mark } else { mark + ":" }.into(),
        format!("{said} {}", how_sure.unwrap_or_default()).trim_end().to_owned(),
    )
}

pub fn tested_target_item(target: &JudgedTarget, robustness: &Robustness, scenario: &Scenario) -> (Toned, String) {
    let (lead, text) = target_item(target, scenario);
    let how_sure = wording::sensitivity::how_sure(
        if target.status() == TargetStatus::Missed { "Missed" } else { "Met" },
        robustness,
        scenario,
    );
    (lead, format!("{text} {}", how_sure.unwrap_or_default()).trim_end().to_owned())
}

/// To three significant digits: "0.0412", "2.76", "143".
pub fn amount(value: f64) -> String {
    let decimals = (2.0 - value.abs().max(1e-6).log10().floor()).max(0.0) as usize;
    let digits = format!("{value:.decimals$}");
    if digits.contains('.') { digits.trim_end_matches('0').trim_end_matches('.').to_owned() } else { digits }
}

/// "2.74 to 2.78", or nothing if it is exact.
pub fn interval(worth: &Worth) -> Option<String> {
    let [low, high] = worth.interval;
    let high = if high.is_finite() { amount(high) } else { "any number".to_owned() };
    (worth.is_found() && amount(low) != high).then(|| format!("{} to {high}", amount(low)))
}

/// A change in a share, in percentage points with its sign.
pub fn points(change: f64) -> String {
    let points = (1000.0 * change).round() / 10.0;
    if points == 0.0 { "0.0".to_owned() } else { format!("{points:+.1}") }
}

pub fn list_skipped(document: &mut Document, skipped: &[(String, Error)]) {
    document.sentences(
        "Skipped, because the rules fail",
        skipped.iter().map(|(values, error)| format!("{values}: {}", error.brief())),
        5,
    );
}

/// Says so if a study left pairings out.
pub fn note_scope(document: &mut Document, run: &Run) {
    let [fought, all] = [run.outcomes.len(), run.game.pairings.len()];
    if fought < all {
        let all = plural(all, "pairing");
        document.paragraph(format!(
            "The targets need {fought} of the {all}, so only those were fought. `--pairings all` fights the rest."
        ));
    }
}
