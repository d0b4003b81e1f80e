//! What a finding rests on, and the main cause.

use super::claims::{claim, denial};
use crate::analysis::sensitivity::{
    Cause, Counterexample, Coverage, Perturbation, Robustness, Sensitivity, SensitivityLevel,
};
use crate::analysis::{Edit, Effect};
use crate::diagnostic::{listed, one_line, plural};
use crate::scenario::Scenario;

pub fn mark(robustness: &Robustness) -> &'static str {
    match robustness {
        Robustness::Holds => "holds",
        Robustness::Fails(_) => "rests on a guess",
        Robustness::Untested | Robustness::Undecided => "not tested",
    }
}

/// The guess in the scenario's own words, and what is so without it.
pub fn counterexample(robustness: &Robustness, scenario: &Scenario) -> Option<String> {
    let Counterexample { perturbation: Perturbation { param, reason, own, other, .. }, failed, instead, others } =
        match robustness {
            Robustness::Fails(counterexample) => &**counterexample,
            Robustness::Undecided => return Some("At some values of the guesses it is too close to call.".to_owned()),
            Robustness::Holds | Robustness::Untested => return None,
        };
    let besides = if others.is_empty() { String::new() } else { format!(" It rests on {} too.", listed(others, 3)) };
    let (reason, instead) =
        (one_line(reason), instead.as_ref().map_or_else(|| denial(failed, scenario), |key| claim(key, scenario)));
    Some(format!("The guess: “{reason}” With {param} at {other}, not {own}, {}.{besides}", in_a_clause(&instead)))
}

/// Only our own first words lose their capital, and never a designer's name.
fn in_a_clause(sentence: &str) -> String {
    const OWN: [&str; 11] = [
        "It ",
        "Size ",
        "The ",
        "There is ",
        "That ",
        "No ",
        "Neither ",
        "Some duels ",
        "Growing ",
        "Acting ",
        "Side ",
    ];
    let is_own = OWN.iter().any(|start| sentence.starts_with(start));
    if is_own { sentence[..1].to_lowercase() + &sentence[1..] } else { sentence.to_owned() }
}

/// What the marks mean in this run.
pub fn testing(coverage: &Coverage) -> String {
    let (tried, all) = (coverage.tried + coverage.failed.len(), plural(coverage.perturbations, "other value"));
    let told = match (tried, coverage.perturbations) {
        (_, 0) => "No param is assumed, so no finding rests on one.".to_owned(),
        (0, _) => "The assumed params were not tested.".to_owned(),
        _ if tried == coverage.perturbations => {
            format!("The assumed params were moved across their ranges, one at a time, to {all}.")
        }
        _ => format!("The assumed params were moved, one at a time, to {tried} of the {all} in their ranges."),
    };
    let failed: Vec<String> = coverage.failed.iter().map(|perturbation| perturbation.edit().describe()).collect();
    if failed.is_empty() { told } else { format!("{told} The game cannot be played with {}.", listed(&failed, 4)) }
}

/// What to do about all that was not tested, given the command that repeats the run.
pub fn further_test<'f>(
    sensitivity: &Sensitivity,
    mut robustness: impl Iterator<Item = &'f Robustness>,
    run: &str,
) -> Option<String> {
    let is_open = robustness.any(|robustness| matches!(robustness, Robustness::Untested | Robustness::Undecided))
        || sensitivity.cause.as_ref().is_some_and(|cause| !cause.is_complete);
    (is_open && sensitivity.level != SensitivityLevel::Full).then(|| format!("{run} --scrutiny full"))
}

pub fn cause(Cause { imbalance, main, is_complete, was_sought }: &Cause, scenario: &Scenario) -> String {
    match (main, is_complete) {
        (Some(main), true) => main_cause("The main cause", main, *imbalance, scenario),
        (Some(main), false) => main_cause("The likeliest main cause", main, *imbalance, scenario),
        (None, true) => no_cause(*imbalance),
        (None, false) if !was_sought => "The main cause was not looked for.".to_owned(),
        (None, false) => "The main cause was not found in the time allowed.".to_owned(),
    }
}

pub fn no_cause(imbalance: f64) -> String {
    format!("No single edit does much to lessen the imbalance of {:.1} points.", 100.0 * imbalance)
}

pub fn main_cause(lead: &str, main: &Effect, imbalance: f64, scenario: &Scenario) -> String {
    let edit =
        if main.edit.leaves_out() { "without it".to_owned() } else { format!("with {}", edit(&main.edit, scenario)) };
    let fall = format!("the imbalance falls from {:.1} to {:.1} points", 100.0 * imbalance, 100.0 * main.imbalance);
    let price =
        if main.breaks.is_empty() { String::new() } else { format!(" But that {}.", targets("breaks", &main.breaks)) };
    format!("{lead} is the {} “{}”: {edit}, {fall}.{price}", main.edit.kind(), main.edit.name())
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
