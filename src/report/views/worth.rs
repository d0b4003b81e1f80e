//! What `worth` says.

use indexmap::IndexSet;

use super::costs;
use super::words::{amount, interval};
use crate::analysis::worth::{WorthStudy, distinct};
use crate::diagnostic::grouped;
use crate::eval::{Query, Worth, WorthKind};
use crate::report::Document;
use crate::report::charts::palette::Scale;
use crate::report::charts::{Cell, HeatMap, Label, Picture};
use crate::report::document::{Tone, Toned};

use crate::scenario::{Pairing, Scenario};

const MOST_ROWS: usize = 60;
const MOST_SENTENCES: usize = 16;
const MOST_COLUMNS: usize = 14;
const MOST_SETTINGS: usize = 12;

type Worths<'a> = &'a [(Pairing, Worth)];

pub fn document(study: &WorthStudy, query: &Query) -> Document {
    let (scenario, worths) = (&study.game.scenario, &study.worths);
    let mut document = Document::new(format!("{}: what each is worth", scenario.title));
    let gap = |(_, worth): &&(Pairing, Worth)| {
        if worth.kind == WorthKind::Endless { f64::INFINITY } else { worth.value.ln().abs() }
    };
    let widest = worths.iter().max_by(|one, other| gap(one).total_cmp(&gap(other))).expect("a game has pairings");
    let headline = sentence(scenario, widest);
    let gap_told =
        headline.strip_prefix("One ").filter(|_| worths.len() > 1).map(|rest| format!("The widest gap: one {rest}"));
    document.verdict(Tone::Plain, gap_told.unwrap_or(headline));
    let method = match worths.iter().any(|(_, worth)| worth.error > 0.0) {
        true => format!("Each crossing got up to {} duels; brackets hold 95% intervals.", grouped(query.duels)),
        false if worths.iter().any(|(_, worth)| worth.is_found()) => "Each crossing was solved exactly.".to_owned(),
        false => String::new(),
    };
    let method = if scenario.has_teams() {
        format!(
            "{method} A team grows or shrinks by one fighter at a time, and its brackets reach the whole fighters on either side."
        )
    } else {
        method
    };
    document.paragraph(format!(
        "The question: against how many of the opponent does one fighter have an even fight, scoring 50%? {method}"
    ));
    for (worths, number) in worths.chunk_by(|one, other| one.0.setting == other.0.setting).take(MOST_SETTINGS).zip(1..)
    {
        let setting = worths[0].0.setting;
        let stem = |stem: &str| if number == 1 { stem.to_owned() } else { format!("{stem}-{number}") };
        let title = |title: &str| scenario.in_setting(title.to_owned(), setting);
        let grid = Grid::new(worths);
        if worths.len() > MOST_SENTENCES && grid.sides[1].len() <= MOST_COLUMNS {
            grid.tabulate(&title("How many of the column one of the row is worth"), scenario, &mut document);
        } else if study.worths.len() > 1 {
            let sentences = distinct(scenario, worths).into_iter().map(|worth| sentence(scenario, &worth));
            document.sentences(&title("Each pairing"), sentences, MOST_ROWS);
        }
        document.show([(stem("worth"), grid.chart(&title("What each is worth"), scenario))]);
        if let Some(costs) = study.costs.iter().find(|costs| costs.setting == setting) {
            costs::tell(costs, scenario, stem, &mut document);
        }
    }
    if study.armies_are_too_large {
        document
            .paragraph("There are no fair costs, since armies are too large for best play. `--play habit` gives them.");
    }
    if scenario.settings() > MOST_SETTINGS {
        document.paragraph(format!("Past the first {MOST_SETTINGS} combinations, the values are in worth.csv alone."));
    }
    document
}

/// "One Ogre is worth 2.76 of Goblin.", the stronger first.
fn sentence(scenario: &Scenario, &(pairing, worth): &(Pairing, Worth)) -> String {
    let [a, b] = scenario.pairing(pairing).map(|row| row.label());
    if worth.kind == WorthKind::Endless {
        return format!(
            "There is no worth for {a} against {b}, since most of the fights that would decide it time out."
        );
    }
    let turned =
        Worth { value: 1.0 / worth.value, interval: [1.0 / worth.interval[1], 1.0 / worth.interval[0]], ..worth };
    let is_turned = worth.value < 1.0 || (!worth.is_found() && worth.interval[0] == 0.0);
    let (stronger, weaker, worth) = if is_turned { (b, a, turned) } else { (a, b, worth) };
    let noise = interval(&worth).map(|interval| format!(" ({interval})")).unwrap_or_default();
    let over = if worth.is_found() { "" } else { "more than " };
    format!("One {stronger} is worth {over}{} of {weaker}{noise}.", amount(worth.value))
}

fn estimate(worth: &Worth) -> String {
    match worth.interval {
        _ if worth.is_found() => amount(worth.value),
        _ if worth.kind == WorthKind::Endless => "none".to_owned(),
        [0.0, _] => format!("<1/{}", amount(1.0 / worth.value)),
        _ => format!(">{}", amount(worth.value)),
    }
}

/// The worths of one setting, by row and column.
struct Grid<'a> {
    worths: Worths<'a>,
    sides: [IndexSet<usize>; 2],
}

impl<'a> Grid<'a> {
    fn new(worths: Worths<'a>) -> Self {
        let mut sides =
            [0, 1].map(|side| worths.iter().map(|(pairing, _)| pairing.row(side)).collect::<IndexSet<usize>>());
        sides[1].sort_unstable();
        Self { worths, sides }
    }

    fn at(&self, row: usize, column: usize) -> Option<&Worth> {
        let wanted = (self.sides[0][row], self.sides[1][column]);
        self.worths
            .binary_search_by_key(&wanted, |(pairing, _)| (pairing.a, pairing.b))
            .ok()
            .map(|at| &self.worths[at].1)
    }

    fn names(&self, side: usize, scenario: &Scenario) -> Vec<String> {
        self.sides[side].iter().map(|&at| scenario.rosters()[side][at].name.clone()).collect()
    }

    fn tabulate(&self, heading: &str, scenario: &Scenario, document: &mut Document) {
        let header = [vec!["a \\ b".to_owned()], self.names(1, scenario)].concat();
        let line = |(row, name): (usize, String)| {
            let cells = (0..self.sides[1].len()).map(|column| self.at(row, column).map_or("·".to_owned(), estimate));
            [name].into_iter().chain(cells).map(Toned::from).collect()
        };
        document.table(heading, &header, self.names(0, scenario).into_iter().enumerate().map(line), MOST_ROWS);
    }

    fn chart(&self, title: &str, scenario: &Scenario) -> Picture {
        let logarithm = |worth: &Worth| if worth.kind == WorthKind::Endless { 0.0 } else { worth.value.ln() };
        let reach = self.worths.iter().map(|(_, worth)| logarithm(worth).abs()).fold(2.0_f64.ln(), f64::max);
        let cell = |row: usize, column: usize| {
            self.at(row, column).map(|worth| Cell { place: 0.5 + logarithm(worth) / reach / 2.0, text: brief(worth) })
        };
        let labels = |side: usize| self.names(side, scenario).into_iter().map(Label::from).collect();
        let map = HeatMap {
            title,
            caption: "How many of the column one of the row is worth.",
            axes: [("One of these (a)".to_owned(), labels(0)), ("Against these (b)".to_owned(), labels(1))],
            cell: &cell,
            scale: Scale::Diverging,
            legend: ["row is weaker".to_owned(), "row is stronger".to_owned()],
        };
        map.picture()
    }
}

/// To two significant digits, which fit a cell.
fn brief(worth: &Worth) -> String {
    match worth.value {
        _ if !worth.is_found() => estimate(worth),
        9.95.. => format!("{:.0}", worth.value),
        0.995.. => format!("{:.1}", worth.value),
        0.095.. => format!("{:.2}", worth.value),
        _ => format!("1/{:.0}", 1.0 / worth.value),
    }
}
