//! The fair costs of `worth`, and the armies that test them.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::words::amount;
use crate::analysis::worth::{Battle, FAIR_BAND, FairCosts};
use crate::diagnostic::listed;
use crate::ordering::Order;
use crate::report::Document;
use crate::report::charts::palette::Scale;
use crate::report::charts::{Bar, Bars, Cell, HeatMap, Label, Picture};
use crate::report::document::{Tone, Toned};
use crate::report::wording::capitalised;
use crate::scenario::Scenario;

const MOST_ROWS: usize = 60;
const MOST_COLUMNS: usize = 12;
/// A price this near its fair cost is called fair.
const FAIR: f64 = 0.1;

/// `stem` names a chart's file.
pub fn tell(costs: &FairCosts, scenario: &Scenario, stem: impl Fn(&str) -> String, document: &mut Document) {
    let title = |title: String| scenario.in_setting(title, costs.setting);
    let caveat = if costs.battles.iter().all(Battle::is_even) { "" } else { ", as near as single prices come" };
    let heading = title(format!("Fair costs at {} points{caveat}", costs.budget));
    let has_prices = costs.rows.iter().all(|cost| cost.price.is_some());
    let rows = costs.rows.iter().map(|cost| {
        let priced = cost.price.into_iter().flat_map(|price| [amount(price).into(), verdict(price / cost.fair)]);
        [capitalised(&cost.label), cost.fair.to_string(), cost.count.to_string()]
            .map(Toned::from)
            .into_iter()
            .chain(priced)
            .collect()
    });
    document.table(
        &heading,
        &["Row", "Fair cost", "Army", "Your price", "Verdict"][..if has_prices { 5 } else { 3 }],
        rows,
        MOST_ROWS,
    );
    let scale = if has_prices { "They are scaled to your prices as a whole." } else { "The cheapest costs 1." };
    document.paragraph(format!("{scale} They hold for armies of about this size; `--budget` fits them to another."));
    if !costs.unpriced.is_empty() {
        document.paragraph(format!(
            "No worth links these to the rest, so they have no cost: {}.",
            listed(&costs.unpriced, 8)
        ));
    }
    document.show([(stem("costs"), costs_chart(costs, &heading))]);
    tell_battles(costs, &title("Armies of equal points at those costs".to_owned()), &stem("armies"), document);
}

fn tell_battles(costs: &FairCosts, heading: &str, stem: &str, document: &mut Document) {
    let battles: FxHashMap<[usize; 2], &Battle> = costs.battles.iter().map(|battle| (battle.rows, battle)).collect();
    let sides = [0, 1].map(|side| {
        costs
            .battles
            .iter()
            .map(|battle| battle.rows[side])
            .collect::<BTreeSet<usize>>()
            .into_iter()
            .collect::<Vec<_>>()
    });
    let at = |row: usize, column: usize| battles.get(&[sides[0][row], sides[1][column]]);
    let names = |side: usize| sides[side].iter().map(|&row| costs.rows[row].name.clone());
    if sides[1].len() <= MOST_COLUMNS {
        let cell =
            |battle: &&Battle| if battle.is_even() { Tone::Good } else { Tone::Bad }.of(battle.score.to_string());
        let line = |(row, name): (usize, String)| {
            [name.into()]
                .into_iter()
                .chain((0..sides[1].len()).map(|column| at(row, column).map_or("·".to_owned().into(), cell)))
                .collect()
        };
        document.table(
            heading,
            &["a \\ b".to_owned()].into_iter().chain(names(1)).collect::<Vec<_>>(),
            names(0).enumerate().map(line),
            MOST_ROWS,
        );
    }
    let labels = |side: usize| names(side).map(Label::from).collect();
    let map = HeatMap {
        title: heading,
        caption: "The score of the row's army against the column's, in percent.",
        axes: [("Army (a)".to_owned(), labels(0)), ("Against (b)".to_owned(), labels(1))],
        cell: &|row, column| {
            at(row, column).map(|battle| Cell { place: battle.score.value, text: battle.score.points(0) })
        },
        scale: Scale::Diverging,
        legend: ["row loses".to_owned(), "row wins".to_owned()],
    };
    document.show([(stem.to_owned(), map.picture())]);

    // Of a battle and its reverse, the one that `a` wins says it all.
    let repeats = |battle: &Battle| {
        let reverse = battles.get(&[battle.rows[1], battle.rows[0]]).filter(|reverse| !reverse.is_even());
        reverse.is_some_and(|reverse| battle.score.value < 0.5 && reverse.score.value > 0.5)
    };
    let mut uneven: Vec<&Battle> =
        costs.battles.iter().filter(|battle| !battle.is_even() && !repeats(battle)).collect();
    uneven.highest_first(|battle| (battle.score.value - 0.5).abs());
    let band = format!("{:.0}% to {:.0}%", 100.0 * (0.5 - FAIR_BAND), 100.0 * (0.5 + FAIR_BAND));
    document.paragraph(match uneven[..] {
        [] => format!("Every pair of armies scores {band}."),
        _ => format!("At this budget, no price for each row was found that puts every pair of armies within {band}."),
    });
    let told = uneven.into_iter().map(|battle| {
        let [a, b] = battle.rows.map(|row| format!("{} of {}", costs.rows[row].count, costs.rows[row].label));
        if battle.is_endless {
            format!("{a} against {b}: most fights time out.")
        } else {
            format!("{a} score {} against {b}.", battle.score)
        }
    });
    document.sentences("Where no single price fits", told, 8);
}

fn verdict(times: f64) -> Toned {
    match times - 1.0 {
        off if off.abs() <= FAIR => Tone::Good.of("fair"),
        off => Tone::Bad.of(format!("{:.0}% too {}", 100.0 * off.abs(), if off > 0.0 { "dear" } else { "cheap" })),
    }
}

fn costs_chart(costs: &FairCosts, title: &str) -> Picture {
    let bars = costs.rows.iter().map(|cost| Bar {
        label: cost.label.clone().into(),
        value: cost.fair,
        interval: [cost.fair; 2],
        text: cost.price.map_or(amount(cost.fair), |price| format!("{} ({})", amount(cost.fair), amount(price))),
    });
    let caption = match costs.rows[0].price {
        Some(_) => "The costs that make armies most even, with your prices in brackets.",
        None => "The costs that make armies most even. The cheapest is 1.",
    };
    Bars { title, caption, axis_title: "Fair cost", bars: bars.collect(), origin: 0.0, reach: &[], is_share: false }
        .picture()
}
