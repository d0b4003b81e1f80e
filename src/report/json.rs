//! `run.json`, and the gate's verdicts, for scripts.

use serde_json::{Value, json};

use super::Request;
use super::views::gate::{GateReport, gap_text};
use super::wording;
use crate::analysis::ReportData;
use crate::analysis::gate::{Comparison, Move, Status, Verdict};

/// It holds no time, thread count or name of the output folder, so the same run gives the same bytes.
pub fn run(ReportData { review, sensitivity, .. }: &ReportData, request: &Request, files: &[&str]) -> Value {
    let (run, scenario) = (&review.run, review.run.scenario());
    let targets = review.targets.iter().map(|target| {
        json!({
            "name": &*target.resolved.name,
            "status": target.status().name(),
            "detail": wording::summary(target, scenario),
        })
    });
    let findings = sensitivity.findings(review).into_iter().map(|(finding, robustness)| {
        json!({
            "kind": finding.fact.kind().name(),
            "headline": wording::headline(finding, scenario),
            "detail": wording::detail(finding, review),
            "footing": wording::sensitivity::mark(robustness),
            "rests_on": wording::sensitivity::how_sure("True", robustness, scenario),
            "share": (robustness.tried > 0).then_some(robustness.share),
            "tried": robustness.tried,
        })
    });
    json!({
        "version": env!("CARGO_PKG_VERSION"),
        "scenario": scenario.path.to_string_lossy(),
        "scenario_hash": scenario.stamp(),
        "seed": run.query.seed,
        "duels": run.query.duels,
        "engines": run.engines(),
        "overrides": { "set": request.set, "off": request.off },
        "command": request.command,
        "verdict": wording::verdict(review),
        "targets": targets.collect::<Value>(),
        "findings": findings.collect::<Value>(),
        "warnings": request.warnings,
        "files": files,
        "source": request.source,
        "play": scenario.has_choices().then(|| run.play().map(|way| way.to_string())),
        "cause": sensitivity.cause.as_ref().map(|cause| wording::sensitivity::cause(cause, scenario)),
    })
}

pub fn gate(gate_report: &GateReport) -> Value {
    let scenarios = gate_report.checked.iter().map(|checked| {
        let mut entry = json!({
            "scenario": checked.name,
            "status": (["passed", "failed", "error"][usize::from(checked.status())]),
            "warnings": checked.warnings,
        });
        match &checked.verdict {
            Ok(verdict) => describe(verdict, &mut entry),
            Err(error) => entry["error"] = json!(error.to_string()),
        }
        match &checked.comparison {
            Some(Comparison { came, went, trend, .. }) => {
                let scenario = checked.verdict.as_ref().map(|verdict| verdict.run.scenario());
                let [came, went] = [came, went].map(|keys| {
                    scenario
                        .iter()
                        .flat_map(|scenario| keys.iter().map(|key| wording::claim(key, scenario)))
                        .collect::<Value>()
                });
                entry["findings"] = json!({ "came": came, "went": went });
                entry["trend"] = json!((["better", "worse", "mixed", "level"][*trend as usize]));
            }
            None => entry["accept"] = json!(checked.accept),
        }
        entry
    });
    json!({ "passed": gate_report.status() == 0, "scenarios": scenarios.collect::<Value>(), "orphans": gate_report.orphans })
}

fn describe(verdict: &Verdict, entry: &mut Value) {
    let (scenario, [a, b]) = (verdict.run.scenario(), verdict.run.scenario().rosters());
    let targets = verdict.targets.iter().map(|target| {
        let unmet = target.cases.iter().filter(|(_, status)| *status != Status::Met);
        let cases = unmet.map(|(case, status)| {
            json!({
                "a": a[case.a].name,
                "b": case.b.map(|at| &b[at].name),
                "value": case.estimate.value,
                "status": status.name(),
            "setting": scenario.setting_name(case.setting),
            })
        });
        json!({ "name": &*target.resolved.name, "status": target.status().name(), "cases": cases.collect::<Value>() })
    });
    entry["duels"] = json!(verdict.run.duels());
    entry["targets"] = targets.collect();
    entry["has_baseline"] = json!(verdict.changes.is_some());
    entry["gaps"] = verdict.gaps().iter().map(gap_text).collect();
    let described = |entry: &Move| {
        let [a, b] = scenario.pairing(entry.pairing);
        json!({
            "measure": entry.name(scenario),
            "a": a.name,
            "b": b.name,
            "before": entry.before.value,
            "after": entry.after.value,
            "change": entry.change(),
        "setting": scenario.setting_name(entry.pairing.setting),
        })
    };
    let changes = || verdict.changes.iter();
    entry["moved"] = changes().flat_map(|changes| &changes.moved).map(described).collect();
    entry["undecided"] = verdict.undecided().iter().map(described).collect();
    entry["roster"] = changes().flat_map(|changes| &changes.roster).cloned().collect();
    entry["edits"] = changes().flat_map(|changes| &changes.edits).cloned().collect();
}
