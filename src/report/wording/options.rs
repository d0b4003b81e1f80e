//! What each option is worth, over all the pairings.

use crate::results::Run;

pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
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
            range(lost, &|lost| format!("{:.1}", (1000.0 * lost).round() / 10.0 + 0.0)),
        ]
    };
    run.options().into_iter().enumerate().map(line).collect()
}
