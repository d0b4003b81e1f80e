//! A rule of thumb, in words.

use crate::engine::{Advice, Clause, Feature};
use crate::program::Owner;
use crate::scenario::Scenario;

/// "Ogre's hp", or the plain name of a local or of the field's state.
pub fn feature_name(feature: &Feature, fighters: &[String]) -> String {
    match feature.owner {
        Owner::Fighter(fighter) => format!("{}'s {}", fighters[fighter], feature.name),
        Owner::Field | Owner::Rule => feature.name.clone(),
    }
}

/// "“Drink” when Small's hp is 3 or less; otherwise “Strike”. That gives up 0.4 points."
pub fn rule_of_thumb(advice: &Advice, scenario: &Scenario, fighters: &[String]) -> String {
    let option = |option: usize| format!("“{}”", scenario.rules[advice.rule].options[option].name.value);
    let clause = |&Clause { option: taken, feature, threshold, is_at_least }: &Clause| {
        let feature = &advice.features[feature];
        let range = match feature.is_truth {
            true => is_at_least.to_string(),
            false => format!("{threshold} or {}", if is_at_least { "more" } else { "less" }),
        };
        format!("{} when {} is {range}; otherwise ", option(taken), feature_name(feature, fighters))
    };
    let clauses: String = advice.clauses.iter().map(clause).collect();
    let otherwise: Vec<String> = advice.otherwise.iter().copied().map(option).collect();
    let always = if clauses.is_empty() && otherwise.len() == 1 { "Always " } else { "" };
    let cost = match 100.0 * advice.cost {
        ..0.05 => "next to nothing".to_owned(),
        points => format!("{points:.1} points"),
    };
    format!("{always}{clauses}{}. That gives up {cost} of best play's score.", otherwise.join(" if allowed, or else "))
}
