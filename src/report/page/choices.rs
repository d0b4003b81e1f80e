//! What a pairing's panel shows of options: their worth, and when to take which.

use serde_json::{Value, json};

use crate::engine::{Advice, OptionUse};
use crate::eval::Tactics;
use crate::report::charts::palette::{SERIES, in_hex};
use crate::report::wording::{feature_name, order_of_targets, payoff, percent, rule_of_thumb};
use crate::scenario::{PlayPolicy, Scenario};

const MOST_OPTIONS: usize = 24;

/// The colour of each option's class.
pub fn colours() -> Vec<String> {
    SERIES.map(in_hex).to_vec()
}

/// `way` is how side `a` played.
pub fn of_pairing(tactics: &Tactics, way: PlayPolicy, scenario: &Scenario, fighters: &[String]) -> Value {
    let line = |(option, OptionUse { taken, score_without, .. }): ((usize, usize), &OptionUse)| {
        taken.map(|taken| [scenario.option_name(option), percent(taken), payoff(*score_without, scenario)])
    };
    let options: Vec<[String; 3]> =
        scenario.options().into_iter().zip(&tactics.options).filter_map(line).take(MOST_OPTIONS).collect();
    let advice = tactics.advice.iter().map(|advice| {
        json!({ "rule": scenario.holder(advice.holder).0, "thumb": rule_of_thumb(advice, way, scenario, fighters), "map": map(advice, scenario, fighters) })
    });
    let targets = tactics.targets.iter().map(
        |order| json!({ "rule": scenario.holder(order.holder).0, "thumb": order_of_targets(order, way, scenario) }),
    );
    let payoff = scenario.goal().map_or("Score", |goal| &scenario.measures[goal].name.value);
    json!({ "options": options, "payoff": payoff, "way": way.to_string(), "advice": advice.chain(targets).collect::<Value>() })
}

/// One path for each option, made of its runs of cells. A map of one colour says nothing, and is left out.
fn map(advice: &Advice, scenario: &Scenario, fighters: &[String]) -> Option<Value> {
    let (map, options) = (advice.map.as_ref()?, &scenario.holder(advice.holder).1.options);
    let mut paths = vec![String::new(); options.len()];
    for (y, row) in map.cells.chunks(map.axes[0].bins).rev().enumerate() {
        let mut x = 0;
        for run in row.chunk_by(|one, other| one == other) {
            run[0].inspect(|&option| paths[option] += &format!("M{x} {y}h{0}v1h-{0}z", run.len()));
            x += run.len();
        }
    }
    let areas = paths.iter().zip(options).enumerate().filter(|(_, (path, _))| !path.is_empty());
    let areas: Vec<Value> = areas
        .map(|(at, (path, option))| json!({ "class": at % SERIES.len(), "name": &*option.name.value, "path": path }))
        .collect();
    let axes = map.axes.iter().map(|axis| {
        let feature = &advice.features[axis.feature];
        let [from, to] =
            [axis.least, axis.most].map(|end| if feature.is_truth { (end != 0).to_string() } else { end.to_string() });
        json!({ "name": feature_name(feature, fighters), "from": from, "to": to, "bins": axis.bins })
    });
    (areas.len() > 1).then(|| json!({ "axes": axes.collect::<Value>(), "areas": areas }))
}
