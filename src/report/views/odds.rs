//! Distributions side by side, as a table and as bars.

use crate::eval::Odds;
use crate::ordering::Order;
use crate::program::Unit;
use crate::report::Document;
use crate::report::document::{Toned, fitted, padded};
use crate::results::{Estimate, Frame, numbers, texts, wholes};

/// Fractions are shown, and put in bars, to one part in this many.
const FINEST: f64 = 10_000.0;
const MOST_ROWS: i128 = 40;
/// The bars leave out this much of each tail, when there are too many values to show.
const TAIL: f64 = 0.0005;

pub fn frame(all: &[Odds]) -> Frame {
    let rows = || all.iter().flat_map(|odds| odds.values.iter().map(move |row| (odds, row)));
    let values = if all.iter().any(|odds| odds.unit == Unit::Fraction) {
        numbers("value", rows().map(|(odds, row)| odds.unit.read(row.answer)))
    } else {
        wholes("value", rows().map(|(_, row)| row.answer))
    };
    let mut columns = vec![
        values,
        numbers("chance", rows().map(|(_, row)| row.chance)),
        numbers("at_least", rows().map(|(_, row)| row.at_least)),
    ];
    columns.extend((all.len() > 1).then(|| texts("expression", rows().map(|(odds, _)| &odds.expression))));
    Frame(columns)
}

fn shown(odds: &Odds, answer: i64) -> String {
    if odds.unit == Unit::Fraction {
        ((odds.unit.read(answer) * FINEST).round() / FINEST).to_string()
    } else {
        answer.to_string()
    }
}

/// `rest` is the chance of anything else, which tells a certainty from a near one.
fn percent(chance: f64, rest: f64) -> String {
    format!("{}%", Estimate::share(if rest == 0.0 { 1.0 } else { chance }, chance * rest, 0).points(2))
}

pub fn for_terminal(all: &[Odds]) -> String {
    let (conditions, rolls): (Vec<&Odds>, Vec<&Odds>) = all.iter().partition(|odds| odds.unit == Unit::Truth);
    let mut sections: Vec<String> = Vec::new();
    if !rolls.is_empty() {
        let mut summary = Document::default();
        let row = |odds: &&Odds| -> Vec<Toned> {
            let estimates = [odds.summary.mean, odds.summary.variance.sqrt()]
                .map(|estimate| ((estimate * 1e4).round() / 1e4 + 0.0).to_string());
            let percentiles = [0.05, 0.25, 0.5, 0.75, 0.95].map(|share| shown(odds, odds.percentile(share)));
            let most = format!(
                "{}{}",
                shown(odds, odds.values[odds.values.len() - 1].answer),
                if odds.cut > 0.0 { "+" } else { "" }
            );
            [odds.expression.clone()]
                .into_iter()
                .chain(estimates)
                .chain([shown(odds, odds.values[0].answer)])
                .chain(percentiles)
                .chain([most])
                .map(Toned::from)
                .collect()
        };
        summary.table(
            "",
            &["roll", "mean", "spread (sd)", "least", "5%", "25%", "median", "75%", "95%", "most"],
            rolls.iter().map(row),
            usize::MAX,
        );
        sections.extend([summary.for_terminal(), chart(&rolls)]);
    }
    sections.extend(conditions.iter().map(|odds| {
        let [no, yes] =
            [0, 1].map(|truth| odds.values.iter().find(|row| row.answer == truth).map_or(0.0, |row| row.chance));
        let rarely =
            if yes > 0.0 && yes < 0.01 { format!(", or about 1 time in {:.0}", 1.0 / yes) } else { String::new() };
        let line = |name: &str, chance: f64, rest: f64| {
            format!("  {name:<5} {:>7} {}\n", percent(chance, rest), bar(chance, 40))
        };
        format!(
            "  {} is true {} of the time{rarely}.\n{}{}",
            odds.expression,
            percent(yes, no),
            line("true", yes, no),
            line("false", no, yes)
        )
    }));
    let cut = all.iter().map(|odds| odds.cut).fold(0.0, f64::max);
    sections.extend(
        (cut > 0.0).then(|| format!("  Endless rolls are cut off where less than {cut:.0e} of the chance is left.\n")),
    );
    sections.join("\n")
}

fn chart(rolls: &[&Odds]) -> String {
    let has_fractions = rolls.iter().any(|odds| odds.unit == Unit::Fraction);
    let place = |odds: &Odds, answer: i64| {
        if has_fractions { (odds.unit.read(answer) * FINEST).round() as i128 } else { answer.into() }
    };
    let label = |place: &i128| if has_fractions { (*place as f64 / FINEST).to_string() } else { place.to_string() };
    let mut values: Vec<i128> =
        rolls.iter().flat_map(|odds| odds.values.iter().map(|row| place(odds, row.answer))).collect();
    values.order();
    values.dedup();
    let bins: Vec<[i128; 2]> = if values.len() as i128 <= MOST_ROWS {
        values.iter().map(|&value| [value; 2]).collect()
    } else {
        let [low, high] = {
            let ends = |share: f64| rolls.iter().map(move |odds| place(odds, odds.percentile(share)));
            [ends(TAIL).min(), ends(1.0 - TAIL).max()].map(|end| end.unwrap_or(0))
        };
        let width = (high - low) / MOST_ROWS + 1;
        (0..=(high - low) / width).map(|bin| [low + bin * width, high.min(low + (bin + 1) * width - 1)]).collect()
    };
    let within = |odds: &Odds, low: i128, high: i128| {
        odds.values
            .iter()
            .filter(|row| (low..=high).contains(&place(odds, row.answer)))
            .map(|row| row.chance)
            .sum::<f64>()
            + 0.0
    };
    let tallest = rolls.iter().flat_map(|odds| bins.iter().map(|bin| within(odds, bin[0], bin[1]))).fold(0.0, f64::max);
    let labels: Vec<String> = bins
        .iter()
        .map(|[low, high]| if low == high { label(low) } else { format!("{}..{}", label(low), label(high)) })
        .collect();
    let (first, room) =
        (labels.iter().map(String::len).max().unwrap_or(0).max(5), (70 / rolls.len()).saturating_sub(20).clamp(8, 40));
    let line = |label: &str, cell: &dyn Fn(&Odds) -> String| {
        format!(
            "  {label:>first$}{}",
            rolls.iter().map(|odds| padded(&cell(odds), room + 20, false)).collect::<String>()
        )
        .trim_end()
        .to_owned()
            + "\n"
    };
    let mut text = if rolls.len() > 1 {
        line("", &|odds| format!("   {}", fitted(&odds.expression, room + 16)))
    } else {
        String::new()
    };
    text += &line("value", &|_| format!(" {:>8} {:>8}", "chance", "at least"));
    for (&[low, high], label) in bins.iter().zip(&labels) {
        text += &line(label, &|odds| {
            let [below, inside, above] =
                [within(odds, i128::MIN, low - 1), within(odds, low, high), within(odds, high + 1, i128::MAX)];
            format!(
                " {:>8} {:>8} {}",
                percent(inside, below + above),
                percent(inside + above, below),
                bar(inside / tallest, room)
            )
        });
    }
    text
}

fn bar(share: f64, room: usize) -> String {
    let eighths = (share * room as f64 * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
