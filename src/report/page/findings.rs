//! The findings and the targets, as a page lists them.

use serde_json::{Value, json};

use super::address;
use super::rules::MOST_LISTED;
use crate::analysis::findings::{Fact, Finding};
use crate::analysis::sensitivity::Sensitivity;
use crate::analysis::{Review, TargetStatus};
use crate::report::views::run::{robustness_mark, tested_target_item};
use crate::report::wording;
use crate::results::Metric;
use crate::scenario::Pairing;

/// `charted` is how many measures have a chart, or `None` on a page with no sections to link to.
pub fn listed(
    review: &Review,
    sensitivity: &Sensitivity,
    charted: Option<usize>,
    has_panel: &dyn Fn(&Pairing) -> bool,
) -> Value {
    let findings = sensitivity.findings(review).into_iter().map(|(finding, robustness)| {
        json!({
            "headline": wording::headline(finding, review.run.scenario()),
            "detail": wording::detail(finding, review),
            "mark": robustness_mark(robustness),
            "reliance": wording::sensitivity::how_sure("True", robustness, review.run.scenario()),
            "section": charted.map(|charted| section_of(finding, review, charted)),
            "pairing": finding.pairing.filter(has_panel).map(|pairing| address::of_pairing(review.run.scenario(), pairing)),
        })
    });
    findings.collect()
}

/// Those that are not missed, and so are no finding.
pub fn other_targets(review: &Review, sensitivity: &Sensitivity) -> Value {
    let others = review
        .targets
        .iter()
        .zip(&sensitivity.of_targets)
        .filter(|(target, _)| target.status() != TargetStatus::Missed);
    others
        .take(MOST_LISTED)
        .map(|(target, robustness)| json!(tested_target_item(target, robustness, review.run.scenario())))
        .collect()
}

/// Its anchor, and the words of a link to it.
fn section_of(finding: &Finding, review: &Review, charted: usize) -> (String, &'static str) {
    match finding.fact {
        Fact::MissedTarget { place, .. }
            if let Metric::Measure { index, .. } = review.targets[place].resolved.metric
                && index < charted =>
        {
            (format!("measure-{}", index + 1), "See the chart")
        }
        _ if finding.fact.is_about_choices() => ("choices".to_owned(), "See the options"),
        Fact::IdleRule { .. } => ("rules".to_owned(), "See the rules"),
        _ if review.run.has_duel() && review.standings[0].sizes.shape()[0] == 1 => {
            ("matrix".to_owned(), "See the matrix")
        }
        _ if !review.run.has_duel() => ("measures".to_owned(), "See the measures"),
        Fact::Reversal { .. } | Fact::StandsOut { .. } | Fact::BeatsAll(_) | Fact::LosesToAll(_) => {
            ("ladder".to_owned(), "See the ladder")
        }
        Fact::MissedTarget { .. } if finding.pairing.is_none() => ("ladder".to_owned(), "See the ladder"),
        _ => ("matrix".to_owned(), "See the matrix"),
    }
}
