//! Whether targets are met.

use crate::balance::{Judged, Review, Standing};
use crate::diagnostic::plural;
use crate::results::Metric;
use crate::scenario::Scenario;

pub fn verdict(review: &Review) -> String {
    let count = |standing: Standing| review.targets.iter().filter(|target| target.standing() == standing).count();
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
    match review.standing() {
        Some(Standing::Missed) => format!("Unbalanced: it misses {}.", of_targets(count(Standing::Missed))),
        Some(Standing::TooClose) => {
            format!("Too close to call on {}{besides}.", of_targets(count(Standing::TooClose)))
        }
        Some(Standing::Met) => format!("It meets {}{besides}.", of_targets(review.targets.len())),
        None if review.findings.is_empty() => "No targets are set, and nothing stands out.".to_owned(),
        None => format!("No targets are set{besides}."),
    }
}

/// "score should be 40% to 60%; 3 of 18 pairings miss, the worst being …".
pub fn summary(target: &Judged, scenario: &Scenario) -> String {
    let (resolved, worst) = (&target.resolved, target.worst());
    let (all, example) =
        (resolved.count_of(target.cases.len()), format!("{} at {}", worst.name(scenario), worst.figure));
    let found = match target.standing() {
        _ if target.cases.len() == 1 => format!("{} is at {}", worst.name(scenario), worst.figure),
        Standing::Missed => format!("it is outside that in {} of {all}, and farthest for {example}", target.missed()),
        Standing::TooClose => format!("more duels would settle {example}"),
        Standing::Met => format!("it is in all {all}"),
    };
    let subject = match resolved.metric {
        Metric::Measure { .. } => format!("“{}”", resolved.metric_name),
        Metric::MeanRounds => "The mean number of rounds".to_owned(),
        Metric::Worth => "How many of the second the first is worth".to_owned(),
        Metric::Share(_) => format!("The {} share", resolved.metric_name),
        _ if resolved.overall => "The overall score".to_owned(),
        _ => "The score".to_owned(),
    };
    format!("{subject} should be {}; {found}.", resolved.band())
}
