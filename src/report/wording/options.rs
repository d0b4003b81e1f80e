//! What each option is worth, over all the pairings.

use crate::engine::Decided;
use crate::limits;
use crate::program::Among;
use crate::results::Run;
use crate::scenario::Scenario;

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// Side `a`'s score, or the mean of the scenario's goal.
pub fn payoff(value: f64, scenario: &Scenario) -> String {
    if scenario.goal().is_some() { format!("{value:.2}") } else { format!("{:.1}%", 100.0 * value) }
}

/// "1.5 points", or "0.35 of Profit".
pub fn payoff_lost(lost: f64, scenario: &Scenario) -> String {
    match scenario.goal() {
        Some(goal) => format!("{lost:.2} of {}", scenario.measures[goal].name.value),
        None => format!("{:.1} points", 100.0 * lost),
    }
}

/// What one of the options of a decision in a replay is called.
pub fn option_taken(decided: &Decided, option: usize, scenario: &Scenario, fighters: &[String]) -> String {
    match decided.among {
        Among::Options => scenario.option((decided.holder, option)).name.value.to_string(),
        Among::Fighters(_) => fighters[option].clone(),
        Among::Squares(_) => {
            let (square, side) = (decided.squares[option], limits::MAP_SIDE as i64);
            format!("column {} of row {}", square % side + 1, square / side + 1)
        }
    }
}

/// For each option: its name, how often it is taken, and the points lost without it. Each is a range over the pairings.
pub fn options_summary(run: &Run) -> Vec<[String; 3]> {
    let range = |values: Vec<f64>, told: &dyn Fn(f64) -> String| {
        let [least, most] = [f64::min, f64::max].map(|pick| values.iter().copied().reduce(pick).map(told));
        match least.zip(most) {
            Some((least, most)) if least != most => format!("{least} to {most}"),
            same => same.map_or("never allowed".to_owned(), |(only, _)| only),
        }
    };
    let line = |(at, option): (usize, (usize, usize))| {
        let taken = run.tactics().filter_map(|(_, tactics)| tactics.options[at].taken).collect();
        let lost = run.tactics().map(|(_, tactics)| tactics.score - tactics.options[at].score_without).collect();
        [
            run.scenario().option_name(option),
            range(taken, &percent),
            range(lost, &|lost| {
                if run.scenario().goal().is_some() {
                    payoff_lost(lost, run.scenario())
                } else {
                    format!("{:.1}", (1000.0 * lost).round() / 10.0 + 0.0)
                }
            }),
        ]
    };
    run.options().into_iter().enumerate().map(line).collect()
}
