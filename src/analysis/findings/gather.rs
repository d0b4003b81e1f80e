//! Every test, made on one run.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::finding::{Fact, Finding};
use super::key::FindingKey;
use super::{board, choices, flow, ladder, matchups, rating};
use crate::analysis::standings::Standings;
use crate::analysis::targets::{JudgedTarget, TargetStatus};
use crate::ordering::Order;
use crate::results::Run;

/// Worst first. What several settings have in common is told once, with the values of the worst.
pub fn find(run: &Run, targets: &[JudgedTarget], standings: &[Standings]) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        targets.iter().enumerate().filter_map(|(place, target)| missed(run, place, target)).collect();
    let mut alike: IndexMap<Vec<FindingKey>, Vec<Finding>> = IndexMap::new();
    for own in standings {
        for finding in in_setting(run, own).into_iter().chain(board::only_on_some_maps(run, own, standings)) {
            alike.entry(finding.keys()).or_default().push(Finding { setting: own.setting, ..finding });
        }
    }
    findings.extend(alike.into_values().filter_map(|found| {
        let settings = labels(run, found.iter().map(|finding| finding.setting).collect());
        let worst = found.into_iter().max_by(|one, other| one.severity.total_cmp(&other.severity))?;
        Some(Finding { settings, ..worst })
    }));
    findings.extend(flow::idle_rules(run));
    findings.highest_first(|finding| finding.severity);
    findings
}

/// Empty if these are all the settings that were fought.
fn labels(run: &Run, settings: BTreeSet<usize>) -> Vec<String> {
    let some = Some(settings).filter(|settings| settings.len() < run.settings_fought().len());
    let labels: BTreeSet<String> =
        some.into_iter().flatten().map(|setting| run.scenario().setting_label(setting)).collect();
    labels.into_iter().collect()
}

fn in_setting(run: &Run, standings: &Standings) -> Vec<Finding> {
    let mut findings = Vec::new();
    if run.has_duel() {
        findings.extend(matchups::extremes(standings));
        // Where rows have ratings, they are judged against those and not against their size.
        let of_sizes = [ladder::reversals, ladder::cliffs, ladder::outliers];
        findings.extend(
            of_sizes[..3 - usize::from(run.scenario().rating.is_some())]
                .iter()
                .filter(|_| run.scenario().has_sizes())
                .filter_map(|test| test(standings)),
        );
        findings.extend(matchups::cycle(standings));
        findings.extend(rating::far_from_rating(run, standings));
        findings.extend(board::out_of_reach(run, standings));
        findings.extend(
            [flow::stalemates, flow::side_edge, flow::first_edge].iter().filter_map(|test| test(run, standings)),
        );
    }
    findings.extend(choices::choices(run, standings.setting));
    findings.extend(matchups::alike(standings));
    findings
}

fn missed(run: &Run, place: usize, target: &JudgedTarget) -> Option<Finding> {
    let (resolved, worst) = (&target.resolved, target.worst());
    let severity = 1.0 + (resolved.miss(worst) / resolved.scale()).min(1.0);
    let fact = Fact::MissedTarget { name: resolved.name.to_string(), place };
    let missing = target.cases.iter().filter(|(_, status)| *status == TargetStatus::Missed);
    (target.status() == TargetStatus::Missed).then(|| Finding {
        setting: worst.setting,
        settings: labels(run, missing.map(|(case, _)| case.setting).collect()),
        ..fact.found(severity, worst.pairing())
    })
}
