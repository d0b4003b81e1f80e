//! A finding, and the gathering of them all.

use super::{alike, flow, ladder, matchups};
use crate::balance::{Judged, Standing};
use crate::results::{Confidence, Metric, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    MissedTarget,
    BeatsAll,
    LosesToAll,
    Reversal,
    Cliff,
    Alike,
    Cycle,
    Stalemate,
    SideEdge,
    FirstEdge,
    IdleRule,
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Finding {
    pub kind: Kind,
    pub headline: String,
    pub detail: String,
    /// From 0 to 2, where only a missed target is over 1.
    #[serde(skip)]
    pub severity: f64,
    #[serde(skip)]
    pub claims: Vec<String>,
    /// The measure that shows it, if one does.
    #[serde(skip)]
    pub measure: Option<usize>,
    #[serde(skip)]
    pub pairing: Option<usize>,
}

impl Finding {
    /// The headline, which has no figures, is also its one claim.
    pub(super) fn new(kind: Kind, severity: f64, headline: &str, detail: &str) -> Self {
        let headline = capitalised(headline);
        Self {
            kind,
            severity,
            claims: vec![headline.clone()],
            headline,
            detail: capitalised(detail),
            measure: None,
            pairing: None,
        }
    }
}

/// Only the label of a numbered size needs it, and a designer's own names stay as they are.
pub(super) fn capitalised(sentence: &str) -> String {
    sentence.strip_prefix("size").map_or_else(|| sentence.to_owned(), |rest| format!("Size{rest}"))
}

/// Each pairing enters about this many tests.
const TESTS_PER_PAIRING: usize = 6;

pub(super) fn confidence(run: &Run) -> Confidence {
    Confidence::verdict(run.outcomes.len() * TESTS_PER_PAIRING)
}

/// Worst first.
pub fn find(run: &Run, targets: &[Judged], twins: &[Vec<usize>]) -> Vec<Finding> {
    let mut findings: Vec<Finding> = targets
        .iter()
        .filter(|target| target.standing() == Standing::Missed)
        .map(|target| missed(run, target))
        .collect();
    if run.has_duel() {
        let confidence = confidence(run);
        findings.extend(matchups::extremes(run, twins, confidence));
        let tests =
            [ladder::reversals, ladder::cliffs, matchups::cycle, flow::stalemates, flow::side_edge, flow::first_edge];
        findings.extend(tests.iter().filter_map(|test| test(run, confidence)));
    }
    findings.extend(alike::finding(run, twins));
    findings.extend(flow::idle_rules(run));
    findings.sort_by(|one, other| other.severity.total_cmp(&one.severity));
    findings
}

fn missed(run: &Run, target: &Judged) -> Finding {
    let (aim, worst) = (&target.aim, target.worst());
    let severity = 1.0 + (aim.miss(worst.figure.value) / aim.scale()).min(1.0);
    Finding {
        measure: if let Metric::Measure { index, .. } = aim.metric { Some(index) } else { None },
        pairing: worst.b.map(|b| worst.a * run.shape()[1] + b),
        ..Finding::new(
            Kind::MissedTarget,
            severity,
            &format!("The target “{}” is missed", aim.name),
            &target.summary(run.scenario()),
        )
    }
}
