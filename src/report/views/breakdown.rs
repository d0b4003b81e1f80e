//! The table of what each rule does to each side, as means for one fight.

use crate::engine::{Breakdown, Deed};
use crate::results::{Frame, counts, numbers, texts, with_settings};
use crate::scenario::{Pairing, Scenario};

struct Line<'a> {
    pairing: Pairing,
    side: &'a str,
    rule: &'a str,
    state: &'a str,
    times: f64,
    change: Option<f64>,
    fights: u64,
}

/// A line with no state counts a side's turns, or how often a rule fired for it.
pub fn frame(breakdowns: &[(Pairing, &Breakdown)], scenario: &Scenario) -> Frame {
    let name = |rule: usize| &*scenario.rules[rule].name.value;
    let mut lines = Vec::new();
    for &(pairing, breakdown) in breakdowns {
        lines.extend(breakdown.totals.keys().filter_map(|&(side, deed)| {
            let (rule, state) = match deed {
                Deed::Turn => ("(turns)", None),
                Deed::LostTurn => ("(turns lost)", None),
                Deed::Fired(rule) => (name(rule), None),
                Deed::Changed(rule, state) => (rule.map_or("(fading)", name), Some(&*breakdown.names[state])),
                Deed::Called(_) | Deed::Hit(_) | Deed::Adjusted(..) | Deed::Began(_) => return None,
            };
            let ([times, change], side) = (breakdown.mean(side, deed), side.map_or("field", |side| ["a", "b"][side]));
            let (change, fights) = (state.map(|_| change), breakdown.fights);
            Some(Line { pairing, side, rule, state: state.unwrap_or_default(), times, change, fights })
        }));
    }
    let columns = vec![
        texts("a", lines.iter().map(|line| &scenario.pairing(line.pairing)[0].name)),
        texts("b", lines.iter().map(|line| &scenario.pairing(line.pairing)[1].name)),
        texts("side", lines.iter().map(|line| line.side)),
        texts("rule", lines.iter().map(|line| line.rule)),
        texts("state", lines.iter().map(|line| line.state)),
        numbers("times", lines.iter().map(|line| line.times)),
        numbers("change", lines.iter().map(|line| line.change)),
        counts("fights", lines.iter().map(|line| line.fights)),
    ];
    Frame(with_settings(columns, scenario, lines.iter().map(|line| (scenario, line.pairing.setting))))
}
