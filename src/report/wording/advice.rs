//! A rule of thumb, in words.

use super::claims::capitalised;
use super::options::payoff_lost;
use crate::engine::{Advice, Clause, Feature, TargetKey, TargetOrder};
use crate::program::Owner;
use crate::scenario::{PlayPolicy, Scenario};

/// "Ogre's hp", or the plain name of a local or of the field's state.
pub fn feature_name(feature: &Feature, fighters: &[String]) -> String {
    match feature.owner {
        Owner::Fighter(fighter) => format!("{}'s {}", fighters[fighter], feature.name),
        Owner::Field | Owner::Rule => feature.name.clone(),
    }
}

/// "“Drink” when Small's hp is 3 or less; otherwise “Strike”. That gives up 0.4 points."
pub fn rule_of_thumb(advice: &Advice, way: PlayPolicy, scenario: &Scenario, fighters: &[String]) -> String {
    let option = |option: usize| format!("“{}”", scenario.option((advice.holder, option)).name.value);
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
    format!(
        "{always}{clauses}{}. {}",
        otherwise.join(" if allowed, or else "),
        cost(advice.cost, way == PlayPolicy::Lookahead, way, scenario)
    )
}

fn cost(cost: f64, is_sampled: bool, way: PlayPolicy, scenario: &Scenario) -> String {
    let cost = match (cost, is_sampled) {
        (..0.0005, _) | (..0.005, true) => "next to nothing".to_owned(),
        (_, true) => format!("about {}", payoff_lost(cost, scenario)),
        (_, false) => payoff_lost(cost, scenario),
    };
    format!("That gives up {cost}, compared with {way} play.")
}

/// "Pick Sniper first, then Squire. Among equals, pick the one with the least hp. That gives up about 0.8 points…"
pub fn order_of_targets(order: &TargetOrder, way: PlayPolicy, scenario: &Scenario) -> String {
    let rows: Vec<String> = order.rows.iter().map(|&row| capitalised(&scenario.row(row).label())).collect();
    let rows = rows.split_first().map(|(first, rest)| format!("Pick {first} first, then {}. ", rest.join(", then ")));
    let key = order.key.as_ref().map(|(key, is_highest)| {
        let whom = match (key, usize::from(*is_highest)) {
            (TargetKey::Distance, at) => ["the nearest", "the farthest"][at].to_owned(),
            (TargetKey::State(_, name, true), _) => format!("one whose {name} is {is_highest}"),
            (TargetKey::State(_, name, false), at) => format!("the one with the {} {name}", ["least", "most"][at]),
        };
        format!("{} {whom}. ", if rows.is_some() { "Among equals, pick" } else { "Pick" })
    });
    rows.into_iter().chain(key).chain([cost(order.cost, true, way, scenario)]).collect()
}
