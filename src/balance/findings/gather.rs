//! Every test, made on one run.

use super::finding::{Fact, Finding};
use super::{flow, ladder, matchups};
use crate::balance::standings::Standings;
use crate::balance::targets::{Judged, Standing};
use crate::results::Run;

/// Worst first.
pub fn find(run: &Run, targets: &[Judged], standings: &Standings) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        targets.iter().enumerate().filter_map(|(place, target)| missed(place, target)).collect();
    if run.has_duel() {
        findings.extend(matchups::extremes(standings));
        findings.extend([ladder::reversals, ladder::cliffs, matchups::cycle].iter().filter_map(|test| test(standings)));
        findings.extend(
            [flow::stalemates, flow::side_edge, flow::first_edge].iter().filter_map(|test| test(run, standings)),
        );
    }
    findings.extend(matchups::alike(standings));
    findings.extend(flow::idle_rules(run));
    findings.sort_by(|one, other| other.severity.total_cmp(&one.severity));
    findings
}

fn missed(place: usize, target: &Judged) -> Option<Finding> {
    let (resolved, worst) = (&target.resolved, target.worst());
    let severity = 1.0 + (resolved.miss(worst.figure.value) / resolved.scale()).min(1.0);
    let fact = Fact::MissedTarget { name: resolved.name.to_string(), place };
    (target.standing() == Standing::Missed).then(|| fact.found(severity, worst.pairing()))
}
