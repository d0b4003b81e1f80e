//! Whether targets are met.

use crate::analysis::{JudgedTarget, Review, TargetStatus};
use crate::diagnostic::{grouped, plural};
use crate::results::{Estimate, Metric};
use crate::scenario::Scenario;

pub fn verdict(review: &Review) -> String {
    let count = |status: TargetStatus| review.targets.iter().filter(|target| target.status() == status).count();
    let of_targets = |count: usize| match (count, review.targets.len()) {
        (1, 1) => "its target".to_owned(),
        (2, 2) => "both of its targets".to_owned(),
        (count, all) if count == all => format!("all {all} of its targets"),
        (count, all) => format!("{count} of its {all} targets"),
    };
    let besides = match review.findings.len() {
        0 => ", and nothing else stands out".to_owned(),
        findings => format!(", with {} to look at", plural(findings, "finding")),
    };
    match review.status() {
        Some(TargetStatus::Missed) => format!("Unbalanced: it misses {}.", of_targets(count(TargetStatus::Missed))),
        Some(TargetStatus::TooClose) => {
            format!("Too close to call on {}{besides}.", of_targets(count(TargetStatus::TooClose)))
        }
        Some(TargetStatus::Met) => format!("It meets {}{besides}.", of_targets(review.targets.len())),
        None if review.findings.is_empty() => "No targets are set, and nothing stands out.".to_owned(),
        None => format!("No targets are set{besides}."),
    }
}

/// "score should be 40% to 60%; 3 of 18 pairings miss, the worst being …".
pub fn summary(target: &JudgedTarget, scenario: &Scenario) -> String {
    let lopsided = target.cases.iter().filter(|(case, status)| *status == TargetStatus::Missed && !case.is_stalemate());
    let resolved = &target.resolved;
    let farthest = lopsided.map(|(case, _)| resolved.outward(case)).fold(f64::NEG_INFINITY, f64::max);
    // A stalemate is told apart, so the example is a case outside the band if there is one.
    let outside = target
        .cases
        .iter()
        .map(|(case, _)| case)
        .find(|case| !case.is_stalemate() && resolved.outward(case) == farthest);
    let worst = outside.filter(|_| target.worst().is_stalemate()).unwrap_or(target.worst());
    let tied = target.cases.iter().filter(|(case, _)| case.estimate.ties(&worst.estimate));
    let tied: Vec<String> = tied.map(|(case, _)| case.name(scenario)).collect();
    let all = resolved.count_of(target.cases.iter().map(|(case, _)| case));
    let example = match tied.len() {
        0 | 1 => format!("{} at {}", worst.name(scenario), worst.estimate),
        count => format!("{} at {} (one of {} that tie)", tied[0], worst.estimate, grouped(count as u64)),
    };
    let stalemates = target.cases.iter().filter(|(case, _)| case.is_stalemate()).count();
    let found = match target.status() {
        TargetStatus::Missed if worst.is_stalemate() && resolved.metric == Metric::Worth => {
            format!("{} has no worth, since its fights time out", worst.name(scenario))
        }
        TargetStatus::Missed if worst.estimate.has_no_value() => {
            format!("its `when` holds in no fight of {}", worst.name(scenario))
        }
        TargetStatus::Missed if worst.is_stalemate() => format!(
            "in {stalemates} of {all}, most fights are draws or timeouts ({} for {}), which meets it only with `allow_draws = true`",
            worst.no_winner,
            worst.name(scenario)
        ),
        TargetStatus::TooClose
            if let Some((open, _)) = target
                .cases
                .iter()
                .find(|(case, status)| case.estimate.is_open && *status == TargetStatus::TooClose) =>
        {
            format!("{} is at {}, which is past the limit of a side", open.name(scenario), open.estimate)
        }
        _ if target.cases.len() == 1 => format!("{} is at {}", worst.name(scenario), worst.estimate),
        TargetStatus::Missed if tied.len() == target.cases.len() => format!("all {all} tie at {}", worst.estimate),
        TargetStatus::Missed => {
            let at_least =
                if target.cases.iter().any(|(_, status)| *status == TargetStatus::TooClose) { "at least " } else { "" };
            let stalled = if stalemates > 0 {
                format!(". In {stalemates} of them, most fights are draws or timeouts")
            } else {
                String::new()
            };
            format!(
                "it is outside that in {at_least}{} of {all}, and farthest for {example}{stalled}",
                grouped(target.missed() as u64)
            )
        }
        TargetStatus::TooClose => format!("the sample is too small to tell for {example}"),
        TargetStatus::Met => format!("that is so in all {all}"),
    };
    let subject = match resolved.metric {
        Metric::Measure { .. } => format!("“{}”", resolved.metric_name),
        Metric::MeanRounds => "The mean number of rounds".to_owned(),
        Metric::Worth => "The number of opponents that one fighter is worth".to_owned(),
        Metric::Share(_) => format!("The {} share", resolved.metric_name),
        _ if resolved.overall => "The overall score".to_owned(),
        _ => "The score".to_owned(),
    };
    format!("{subject} should be {}; {found}.", resolved.band())
}

/// "“Healthy” by 5.9 in “Health left”": how far the worst case lies outside the band, in the target's own unit.
pub fn shortfall(target: &JudgedTarget) -> String {
    let (resolved, worst) = (&target.resolved, target.worst());
    if worst.estimate.has_no_value() && resolved.metric != Metric::Worth {
        return format!("“{}”, since its measure has no value", resolved.name);
    }
    if worst.is_stalemate() {
        return format!("“{}”, since nobody wins {} of the fights", resolved.name, worst.no_winner);
    }
    let miss = resolved.miss(worst);
    let amount = Estimate::with_error(miss, 0.0, false);
    let by = match resolved.metric {
        metric if metric.is_share() => format!("{:.1} points", (100.0 * miss).max(0.1)),
        Metric::MeanRounds => format!("{amount} rounds"),
        _ => format!("{amount} in “{}”", resolved.metric_name),
    };
    format!("“{}” by {by}", resolved.name)
}
