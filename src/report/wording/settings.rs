//! Where in `[across]` a finding holds, in words.

use std::collections::BTreeSet;

use crate::diagnostic::listed;
use crate::ordering::Order;
use crate::scenario::{Axis, Scenario, Value};

/// More alternatives than this are counted, and not spelled out.
const MOST_ALTERNATIVES: usize = 3;

/// Adds where the sentence holds, given the labels of those settings. With none, it holds in all.
pub fn only_in(sentence: String, labels: &[String], scenario: &Scenario) -> String {
    if labels.is_empty() {
        return sentence;
    }
    let settings: BTreeSet<usize> =
        (0..scenario.settings()).filter(|&setting| labels.contains(&scenario.setting_label(setting))).collect();
    match settings.len() == labels.len() {
        true => format!("{sentence}, {}", described(scenario, &settings)),
        // A baseline may name settings that the scenario no longer has.
        false => format!("{sentence}, only with {}", listed(labels, MOST_ALTERNATIVES)),
    }
}

fn described(scenario: &Scenario, settings: &BTreeSet<usize>) -> String {
    let places: Vec<Vec<usize>> = settings.iter().map(|&setting| scenario.places_in(setting)).collect();
    let split_by = |axis: usize| {
        let values: BTreeSet<usize> = places.iter().map(|place| place[axis]).collect();
        let part = |value: usize| places.iter().filter(|place| place[axis] == value).cloned().collect::<Vec<_>>();
        let parts: Option<Vec<String>> = values.into_iter().map(|value| block(scenario, &part(value))).collect();
        parts.filter(|parts| parts.len() <= MOST_ALTERNATIVES)
    };
    let alternatives = || (0..scenario.across.len()).rev().filter_map(split_by).min_by_key(Vec::len);
    let others: Vec<Vec<usize>> = (0..scenario.settings())
        .filter(|setting| !settings.contains(setting))
        .map(|setting| scenario.places_in(setting))
        .collect();
    match (block(scenario, &places), block(scenario, &others)) {
        (Some(inside), _) => format!("only {inside}"),
        (None, Some(outside)) => format!("except {outside}"),
        (None, None) => match alternatives() {
            Some(parts) => format!("only {}", parts.join("; or ")),
            None => format!("only in {} of the {} combinations", settings.len(), scenario.settings()),
        },
    }
}

/// Describes settings that are every combination of some values of each param.
fn block(scenario: &Scenario, places: &[Vec<usize>]) -> Option<String> {
    let used: Vec<BTreeSet<usize>> =
        (0..scenario.across.len()).map(|axis| places.iter().map(|place| place[axis]).collect()).collect();
    let narrowed = scenario.across.iter().zip(&used).filter(|(axis, used)| used.len() < axis.values.len());
    let mut phrases: Vec<String> = narrowed.map(|(axis, used)| some_values(axis, used)).collect();
    phrases.order_by_key(|phrase| !phrase.starts_with("with"));
    (used.iter().map(BTreeSet::len).product::<usize>() == places.len()).then(|| phrases.join(", "))
}

fn some_values(Axis { param, values }: &Axis, used: &BTreeSet<usize>) -> String {
    let (inside, outside): (Vec<usize>, Vec<usize>) = (0..values.len()).partition(|at| used.contains(at));
    if let [only] = inside[..]
        && let Value::Truth(is_on) = values[only]
    {
        return format!("{} {param}", if is_on { "with" } else { "without" });
    }
    let named = inside.iter().map(|&at| values[at].to_string()).collect::<Vec<_>>().join(" or ");
    if values.iter().any(|value| value.amount().is_none()) {
        return format!("with {param} {named}");
    }
    let amounts = |places: &[usize]| places.iter().filter_map(|&at| values[at].amount()).collect::<BTreeSet<_>>();
    let (inside, outside) = (amounts(&inside), amounts(&outside));
    match (inside.first(), inside.last()) {
        (Some(least), Some(most)) if least < most && outside.last() < Some(least) => format!("from {param} {least}"),
        (Some(least), Some(most)) if least < most && outside.first() > Some(most) => format!("up to {param} {most}"),
        _ => format!("at {param} {named}"),
    }
}
