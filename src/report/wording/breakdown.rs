//! Why the winner wins: what each side does in a fight, side by side.

use crate::engine::{Breakdown, Deed};
use crate::ordering::Order;
use crate::scenario::Scenario;

const MOST_ROWS: usize = 16;
/// A smaller ratio between the two sides could be the noise of a small sample.
const CLEAR_RATIO: f64 = 1.15;
/// A side with a lower score is not called the winner.
const WINNING: f64 = 0.55;

/// The state that ends the fight: of those that `out` names, that which enemies change most.
fn vital_state(breakdown: &Breakdown, scenario: &Scenario) -> Option<usize> {
    let out = &scenario.duel.as_ref()?.out.value;
    let is_named = |state: &usize| {
        out.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == breakdown.names[*state])
    };
    let harm = |state: usize| (0..2).map(|side| breakdown.mean(Some(side), Deed::Hit(state))[1].abs()).sum::<f64>();
    let harmed = (0..breakdown.names.len()).filter(is_named).filter(|&state| harm(state) > 0.0);
    harmed.max_by(|&one, &other| harm(one).total_cmp(&harm(other)))
}

fn amount(value: f64) -> String {
    if value.abs() >= 100.0 || value.fract() == 0.0 { format!("{:.0}", value + 0.0) } else { format!("{value:.1}") }
}

/// "The largest difference: Large deals 9.1 damage with each hit, against 3.2 for Small." `score` is side `a`'s.
pub fn largest_difference(
    breakdown: &Breakdown,
    score: f64,
    sides: &[String; 2],
    scenario: &Scenario,
) -> Option<String> {
    let winner = [score, 1.0 - score].iter().position(|score| *score >= WINNING)?;
    let state = vital_state(breakdown, scenario)?;
    let name = scenario.state_label(&breakdown.names[state], false);
    let [won, lost] = [winner, 1 - winner].map(|side| {
        let [[turns, _], [hits, harm], [_, start]] =
            [Deed::Turn, Deed::Hit(state), Deed::Began(state)].map(|deed| breakdown.mean(Some(side), deed));
        [turns, 100.0 * hits / turns, harm.abs() / hits, start]
    });
    let is_lost = (0..2).map(|side| breakdown.mean(Some(side), Deed::Hit(state))[1]).sum::<f64>() < 0.0;
    // State that counts up to a limit does not show how tough a side is.
    let factors = (0..if is_lost { 4 } else { 3 }).filter(|&at| won[at] / lost[at] >= CLEAR_RATIO);
    let largest = factors.max_by(|&one, &other| (won[one] / lost[one]).total_cmp(&(won[other] / lost[other])))?;
    let ([first, second], [more, less]) = ([&sides[winner], &sides[1 - winner]], [won[largest], lost[largest]]);
    let [first_has, second_has] = [more, less].map(amount);
    let (deed, other) = match largest {
        0 => (format!("gets {first_has} turns in a fight"), second_has),
        1 => (format!("hits in {more:.0}% of its turns"), format!("{less:.0}%")),
        2 if is_lost => (format!("deals {first_has} damage with each hit"), second_has),
        2 => (format!("inflicts {first_has} {name} with each hit"), second_has),
        _ => (format!("starts with {first_has} {name}"), second_has),
    };
    Some(format!("The largest difference: {first} {deed}, against {other} for {second}."))
}

/// Each as what it counts, and its mean in one fight for either side.
pub fn rows(breakdown: &Breakdown, scenario: &Scenario) -> Vec<[String; 3]> {
    let vital = vital_state(breakdown, scenario);
    let label = |state: usize| scenario.state_label(&breakdown.names[state], false);
    let rule = |rule: usize| &scenario.rules[rule].name.value;
    let is_told = |state: usize| match vital {
        Some(vital) => state == vital,
        None => scenario.state_named(&breakdown.names[state], false).is_some_and(|entry| !entry.is_quiet),
    };
    let mut deeds: Vec<Deed> = breakdown.totals.keys().filter(|(side, _)| side.is_some()).map(|key| key.1).collect();
    deeds.order();
    deeds.dedup();
    let row = |deed: Deed| {
        let [times, changes] = [0, 1].map(|part| [0, 1].map(|side| breakdown.mean(Some(side), deed)[part]));
        let (name, [a, b]) = match deed {
            Deed::Turn => ("Turns".to_owned(), times),
            Deed::LostTurn => ("Turns with no roll and no effect".to_owned(), times),
            Deed::Called(called) if !scenario.moves[called].is_quiet => {
                (format!("Uses of “{}”", scenario.moves[called].name.value.replace('_', " ")), times)
            }
            Deed::Hit(state) if Some(state) == vital => ("Turns that hit".to_owned(), times),
            Deed::Changed(Some(by), state) if is_told(state) => {
                (format!("Change in its {} from “{}”", label(state), rule(by)), changes)
            }
            Deed::Adjusted(by, local) if !scenario.rules[by].is_quiet => {
                (format!("Change in its {} from “{}”", breakdown.names[local].replace('_', " "), rule(by)), changes)
            }
            Deed::Began(state) if Some(state) == vital => (format!("Starting {}", label(state)), changes),
            _ => return None,
        };
        let is_change = matches!(deed, Deed::Changed(..) | Deed::Adjusted(..));
        let [of_a, of_b] =
            [a, b].map(|mean| format!("{}{}", if is_change && mean > 0.0 { "+" } else { "" }, amount(mean)));
        (a.abs().max(b.abs()) >= 0.05).then_some([name, of_a, of_b])
    };
    // A move that is used once in each turn, or in each use of another, adds nothing.
    let mut rows: Vec<[String; 3]> = Vec::new();
    for (deed, row) in deeds.into_iter().filter_map(|deed| Some((deed, row(deed)?))) {
        if rows.len() < MOST_ROWS
            && !(matches!(deed, Deed::Called(_)) && rows.iter().any(|earlier| earlier[1..] == row[1..]))
        {
            rows.push(row);
        }
    }
    rows
}
