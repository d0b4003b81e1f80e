//! How sure a finding is, and the main cause.

use super::claims::{claim, denial};
use crate::analysis::assumptions::{Assumed, Assumption};
use crate::analysis::sensitivity::{Cause, Counterexample, Grade, Robustness, Sample, Sensitivity, SensitivityLevel};
use crate::analysis::{Edit, Effect};
use crate::diagnostic::{grouped, listed, plural};
use crate::scenario::{Scenario, Value};

pub fn mark(robustness: &Robustness) -> &'static str {
    match robustness.grade() {
        Grade::Certain | Grade::Robust => "robust",
        Grade::Held => "true where tested",
        Grade::Depends => "depends on assumptions",
        Grade::Untested => "not tested",
    }
}

pub fn assumption_name(assumption: &Assumption, scenario: &Scenario) -> String {
    match assumption.kind {
        Assumed::Param => scenario.param_label(&assumption.name),
        Assumed::Rule => format!("the rule “{}”", assumption.name),
        Assumed::Board => assumption.name.clone(),
        Assumed::Measure => format!("the measure “{}”", assumption.name),
    }
}

fn names(assumptions: &[Assumption], scenario: &Scenario) -> String {
    listed(&assumptions.iter().map(|assumption| assumption_name(assumption, scenario)).collect::<Vec<_>>(), 3)
}

/// "96% of 400 combinations of the assumptions". It is "all" or "none" only if it is just that.
pub fn how_often(robustness: &Robustness) -> String {
    let tried = format!("{} of the assumptions", plural(robustness.tried, "combination"));
    match 100.0 * robustness.share {
        _ if robustness.nearest.is_none() => format!("all {tried}"),
        0.0 => format!("none of {tried}"),
        percent => format!("{:.0}% of {tried}", percent.clamp(1.0, 99.0)),
    }
}

/// "With health at 8, not 12, and without the rule “Rage”".
fn changes(changes: &[(Assumption, Value)], scenario: &Scenario) -> String {
    let change = |(assumption, value): &(Assumption, Value)| match assumption.kind {
        Assumed::Param => format!("{} at {value} (not {})", assumption_name(assumption, scenario), assumption.own),
        _ => format!("{} left out", assumption_name(assumption, scenario)),
    };
    format!("With {}", listed(&changes.iter().map(change).collect::<Vec<_>>(), 4))
}

/// How often it is true, what decides that, where it fails, and what the test could not cover. `lead` is as "True".
pub fn how_sure(lead: &str, robustness: &Robustness, scenario: &Scenario) -> Option<String> {
    let Robustness { deciders, nearest, unvaried, unplayed, tried, .. } = robustness;
    let manner = match (robustness.has_other_play, robustness.is_narrowed) {
        (true, _) => ", with a quicker way of playing",
        (_, true) => ", in a few of the pairings",
        _ => "",
    };
    let failing = nearest.as_ref().filter(|nearest| !nearest.changes.is_empty()).map(
        |Counterexample { changes: changed, failure }| {
            let instead =
                failure.instead.as_ref().map_or_else(|| denial(&failure.failed, scenario), |key| claim(key, scenario));
            format!("{}, {}.", changes(changed, scenario), in_a_clause(&instead))
        },
    );
    let has = if unvaried.len() == 1 { "has" } else { "have" };
    let sentences = [
        (*tried > 0).then(|| format!("{lead} in {}{manner}.", how_often(robustness))),
        (!deciders.is_empty()).then(|| format!("It depends most on {}.", names(deciders, scenario))),
        failing,
        (!unvaried.is_empty()).then(|| {
            format!(
                "It {}rests on {}, which {has} no alternatives to try.",
                if *tried > 0 { "also " } else { "" },
                names(unvaried, scenario)
            )
        }),
        (unplayed[0] > 0).then(|| format!("Another {} could not be played.", grouped(unplayed[0] as u64))),
    ];
    Some(sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")).filter(|text| !text.is_empty())
}

/// Only our own first words lose their capital, and never a designer's name.
fn in_a_clause(sentence: &str) -> String {
    const OWN: [&str; 10] =
        ["It ", "Size ", "The ", "There is ", "That ", "No ", "Neither ", "Some duels ", "Being ", "Acting "];
    let is_own = OWN.iter().any(|start| sentence.starts_with(start));
    if is_own { sentence[..1].to_lowercase() + &sentence[1..] } else { sentence.to_owned() }
}

/// What was varied in this run.
pub fn testing<'r>(
    Sample { assumptions, is_weighted, .. }: &Sample,
    robustness: impl Iterator<Item = &'r Robustness>,
) -> String {
    let (varied, all) = (plural(assumptions.varied.len(), "assumption"), assumptions.count());
    let weights = if *is_weighted { ", weighted by how well each explains the playtests" } else { "" };
    match robustness.map(|robustness| robustness.tried).max().unwrap_or(0) {
        _ if assumptions.is_empty() => "Nothing is assumed, so no finding rests on an assumption.".to_owned(),
        _ if assumptions.varied.is_empty() => {
            "No assumption has alternatives to try. A param gets them from a `range` or from `options`.".to_owned()
        }
        0 => "The assumptions were not tested.".to_owned(),
        tried if tried as f64 == all => {
            format!("The game was played in all {} of {varied}{weights}.", plural(tried, "combination"))
        }
        tried => format!(
            "The game was played in {} of {varied}, all varied together{weights}.",
            plural(tried, "combination")
        ),
    }
}

/// The command for a fuller test, given the one that repeats the run, if there is more to learn.
pub fn further_test(sensitivity: &Sensitivity, run: &str) -> Option<String> {
    let is_partial = |robustness: &Robustness| robustness.has_alternatives && !robustness.is_complete;
    let is_open = sensitivity.of_findings.iter().chain(&sensitivity.of_targets).any(is_partial)
        || sensitivity.cause.as_ref().is_some_and(|cause| !cause.is_complete);
    (is_open && sensitivity.level != SensitivityLevel::Full).then(|| format!("{run} --scrutiny full"))
}

pub fn cause(Cause { imbalance, main, is_complete, was_sought }: &Cause, scenario: &Scenario) -> String {
    match (main, is_complete) {
        (Some(main), true) => main_cause("The change that helps most", main, *imbalance, scenario),
        (Some(main), false) => main_cause("The best change found so far", main, *imbalance, scenario),
        (None, true) => no_cause(*imbalance),
        (None, false) if !was_sought => "No change was looked for.".to_owned(),
        (None, false) => "No helpful change was found in the time allowed.".to_owned(),
    }
}

pub fn no_cause(imbalance: f64) -> String {
    format!(
        "No single change helps much. The favourite of a pairing scores {:.1}% on average.",
        50.0 + 100.0 * imbalance
    )
}

pub fn main_cause(lead: &str, main: &Effect, imbalance: f64, scenario: &Scenario) -> String {
    let change = match &main.edit {
        Edit::Param(name, value) => {
            format!("set {} to {value} (it is {})", scenario.param_label(name), scenario.params[name].value)
        }
        Edit::Column(name, value) => format!("give everyone the same {}, {value}", name.replace('_', " ")),
        edit => format!("drop the {} “{}”", edit.kind(), edit.name()),
    };
    let [before, after] = [imbalance, main.imbalance].map(|imbalance| 50.0 + 100.0 * imbalance);
    let price =
        if main.breaks.is_empty() { String::new() } else { format!(" But that {}.", targets("breaks", &main.breaks)) };
    format!(
        "{lead}: {change}. The favourite of a pairing would then score {after:.1}% on average, not {before:.1}%.{price}"
    )
}

/// "without “Hidden”", "life at 23, not 24".
pub fn edit(edit: &Edit, scenario: &Scenario) -> String {
    match edit {
        Edit::Param(name, value) => format!("{name} at {value}, not {}", scenario.params[name].value),
        Edit::Column(name, value) => format!("{name} at {value} for all"),
        Edit::Rule(_) | Edit::Condition(_) | Edit::Option(_) => edit.describe(),
    }
}

/// What an edit does to the targets, or nothing.
pub fn side_effects(effect: &Effect) -> String {
    let turned =
        [("breaks", &effect.breaks), ("meets", &effect.fixes)].into_iter().filter(|(_, names)| !names.is_empty());
    turned.map(|(verb, names)| targets(verb, names)).collect::<Vec<_>>().join("; ")
}

fn targets(verb: &str, names: &[String]) -> String {
    format!("{verb} {}", quoted(names, 3))
}

pub fn quoted(names: &[String], most: usize) -> String {
    listed(&names.iter().map(|name| format!("“{name}”")).collect::<Vec<_>>(), most)
}
