//! What `worth --until` says.

use super::words::{amount, interval};
use crate::analysis::worth::{Goal, KnobSearch, POINTS, Reached};
use crate::report::Document;
use crate::report::charts::{Bar, Bars};
use crate::report::document::Tone;
use crate::report::wording::capitalised;
use crate::scenario::Scenario;

const MOST_PAIRINGS: usize = 100;

pub fn document(search: &KnobSearch, reached: &[Reached], scenario: &Scenario) -> Document {
    let (knob, metric) = (&search.vary.name, &search.metric_name);
    let goal = match search.goal {
        Goal::Value(_) => reached[0].start[1].to_string(),
        Goal::Row { side, at } => {
            format!("the same value as {} “{}”", ["for", "against"][side], scenario.rosters()[side][at].label())
        }
    };
    let told = |Reached { pairing, at, start: [estimate, aim], returns_at }: &Reached| {
        let (first, last) = (&search.vary.values[0], amount(at.value));
        let found = match interval(at) {
            _ if !at.is_found() => {
                let side = if estimate.value < aim.value { "below" } else { "above" };
                format!("stays {side} {goal} as {knob} goes from {first} to {last}")
            }
            Some(interval) => format!("reaches {goal} at {knob} = {last} ({interval})"),
            None => format!("reaches {goal} at {knob} = {last}"),
        };
        let back = returns_at.map(|back| format!(", and crosses back at {}", amount(back))).unwrap_or_default();
        format!("{}: “{metric}” {found}{back}.", capitalised(&scenario.pairing_name(*pairing)))
    };
    let mut document = Document::new(format!(
        "{}: at what {} does “{metric}” reach {goal}?",
        scenario.title,
        scenario.param_label(knob)
    ));
    match reached {
        [only] => document.verdict(Tone::Plain, told(only)),
        _ => document.sentences("Each pairing", reached.iter().map(told), MOST_PAIRINGS),
    }
    document.paragraph(format!("The search tries up to {POINTS} values in turn, and draws a straight line between two. Brackets hold 95% intervals."));
    let bar = |Reached { pairing, at, .. }: &Reached| Bar {
        label: scenario.pairing_name(*pairing).into(),
        value: at.value,
        interval: at.interval.map(|end| if end.is_finite() { end } else { at.value }),
        text: amount(at.value),
    };
    let bars: Vec<Bar> = reached.iter().filter(|reached| reached.at.is_found()).map(bar).collect();
    if !bars.is_empty() {
        let (title, caption) =
            (&format!("Where “{metric}” reaches {goal}"), "Pairings that never reach it have no bar.");
        let bars = Bars { title, caption, axis_title: knob, bars, origin: 0.0, reach: &[], is_share: false };
        document.show([("worth".to_owned(), bars.picture())]);
    }
    document
}
