//! The tables of a run: results, measures, choices and the fights of a series.

use super::{Column, Frame, Metric, Run, counts, numbers, texts, with_settings};
use crate::eval::{FightOutcome, Outcome};
use crate::scenario::Pairing;

const ROWS_PER_PART: usize = 50_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Listing {
    /// A row for each pairing, and none if there is no duel.
    Results,
    /// A row for each measure and pairing.
    Measures,
    /// A row for each option and pairing.
    Choices,
    /// A row for each fight of each pairing's series.
    Fights,
}

/// What one row is about.
#[derive(Clone, Copy)]
struct Line<'r> {
    run: &'r Run,
    /// Of the measure, the option or the fight.
    place: usize,
    pairing: Pairing,
    outcome: &'r Outcome,
}

impl<'r> Line<'r> {
    fn of(run: &'r Run, row: usize) -> Self {
        let (&pairing, outcome) = run.outcomes.get_index(row % run.outcomes.len()).expect("a place within the run");
        Self { run, place: row / run.outcomes.len(), pairing, outcome }
    }
}

impl Listing {
    pub const fn file(self) -> &'static str {
        match self {
            Self::Results => "results.csv",
            Self::Measures => "measures.csv",
            Self::Choices => "choices.csv",
            Self::Fights => "fights.csv",
        }
    }

    /// Those that a run writes, even if they are empty.
    pub fn all_of(run: &Run) -> impl Iterator<Item = Self> {
        [Self::Results, Self::Measures]
            .into_iter()
            .chain([Self::Choices, Self::Fights].into_iter().filter(|listing| listing.rows(run) > 0))
    }

    /// The one that a command prints.
    pub fn main(run: &Run) -> Self {
        if run.has_duel() { Self::Results } else { Self::Measures }
    }

    pub fn rows(self, run: &Run) -> usize {
        match self {
            Self::Results => run.outcomes.len() * usize::from(run.has_duel()),
            Self::Measures => run.outcomes.len() * run.scenario().measures.len(),
            Self::Choices => run.outcomes.len() * run.options().len(),
            Self::Fights => self.lines(run).count(),
        }
    }

    fn lines(self, run: &Run) -> Box<dyn Iterator<Item = Line<'_>> + '_> {
        if self != Self::Fights {
            return Box::new((0..self.rows(run)).map(move |row| Line::of(run, row)));
        }
        Box::new(run.outcomes.iter().flat_map(move |(&pairing, outcome)| {
            (0..run.scenario().pairing(pairing)[1].fights.len()).map(move |place| Line { run, place, pairing, outcome })
        }))
    }

    pub fn whole(self, run: &Run) -> Frame {
        Frame(self.columns(&[run]))
    }

    /// The rows of each run in turn.
    pub fn columns(self, runs: &[&Run]) -> Vec<Column> {
        let lines: Vec<Line<'_>> = runs.iter().flat_map(|run| self.lines(run)).collect();
        self.with_across(runs[0], &lines)
    }

    pub fn parts(self, run: &Run) -> impl Iterator<Item = Frame> {
        self.batches(run).map(move |lines| Frame(self.with_across(run, &lines)))
    }

    /// For a table that joins scenarios, whose params of `[across]` differ and so share one column.
    pub fn parts_among(self, run: &Run, name: &str, all: &[&Run]) -> impl Iterator<Item = Frame> {
        let has_settings = all.iter().any(|run| !run.scenario().across.is_empty());
        let has_choices = all.iter().any(|run| run.scenario().has_choices());
        self.batches(run).map(move |lines| {
            let mut columns = self.estimates(&lines);
            columns.push(texts("scenario", lines.iter().map(|_| name)));
            let settings = lines.iter().map(|line| run.scenario().setting_name(line.pairing.setting));
            columns.extend(has_settings.then(|| texts("setting", settings)));
            columns.extend(ways(&lines).into_iter().filter(|_| has_choices));
            Frame(columns)
        })
    }

    /// There is always a first, so that an empty table has its header.
    fn batches(self, run: &Run) -> impl Iterator<Item = Vec<Line<'_>>> {
        let mut lines = self.lines(run);
        (0..self.rows(run).max(1)).step_by(ROWS_PER_PART).map(move |_| lines.by_ref().take(ROWS_PER_PART).collect())
    }

    fn with_across(self, like: &Run, lines: &[Line<'_>]) -> Vec<Column> {
        let settings = lines.iter().map(|line| (line.run.scenario(), line.pairing.setting));
        let mut columns = with_settings(self.estimates(lines), like.scenario(), settings);
        if self == Self::Results && like.scenario().has_choices() {
            columns.extend(ways(lines));
        }
        columns
    }

    fn estimates(self, lines: &[Line<'_>]) -> Vec<Column> {
        let rows = || lines.iter();
        let [a, b] = [0, 1].map(|side| {
            texts(["a", "b"][side], rows().map(|line| &line.run.scenario().pairing(line.pairing)[side].name))
        });
        if self == Self::Choices {
            let options = lines.first().map(|line| line.run.options()).unwrap_or_default();
            let named = || rows().map(|line| (line.run.scenario(), options[line.place]));
            let uses = || rows().filter_map(|line| Some(&line.outcome.tactics.as_ref()?.options[line.place]));
            return vec![
                a,
                b,
                texts("rule", named().map(|(scenario, (holder, _))| scenario.holder(holder).0)),
                texts("option", named().map(|(scenario, option)| &scenario.option(option).name.value)),
                numbers("taken", uses().map(|option| option.taken)),
                numbers("score_without", uses().map(|option| option.score_without)),
            ];
        }
        if self == Self::Fights {
            let fights: Vec<FightOutcome> = rows().map(|line| line.outcome.fights()[line.place]).collect();
            return vec![
                a,
                b,
                counts("fight", rows().map(|line| line.place as u64 + 1)),
                numbers("reached", fights.iter().map(|fight| fight.reached)),
                numbers("won", fights.iter().map(|fight| fight.won)),
                numbers("mean_rounds", fights.iter().map(|fight| fight.mean_rounds)),
            ];
        }
        if self == Self::Measures {
            let estimate = |line: &Line<'_>| {
                Some(Metric::measure(&line.run.game, line.place).of(line.outcome))
                    .filter(|estimate| !estimate.has_no_value())
            };
            let intervals: Vec<Option<[f64; 2]>> =
                rows().map(|line| estimate(line).map(|estimate| estimate.interval())).collect();
            return vec![
                texts("measure", rows().map(|line| &line.run.scenario().measures[line.place].name.value)),
                a,
                b,
                numbers("value", rows().map(|line| estimate(line).map(|estimate| estimate.value))),
                numbers("low", intervals.iter().map(|interval| interval.map(|[low, _]| low))),
                numbers("high", intervals.iter().map(|interval| interval.map(|[_, high]| high))),
            ];
        }
        let outcomes = || rows().map(|line| line.outcome);
        let duels = || outcomes().filter_map(|outcome| outcome.duel.as_ref());
        let counts = counts("duels", duels().map(|duel| duel.duels()));
        let estimates =
            Metric::COLUMNS.map(|(name, metric)| numbers(name, outcomes().map(|outcome| metric.of(outcome).value)));
        [a, b, texts("engine", duels().map(|duel| duel.engine.name())), counts].into_iter().chain(estimates).collect()
    }
}

/// How each side played, which is nothing in a game with no choices.
fn ways(lines: &[Line<'_>]) -> [Column; 2] {
    let way = |line: &Line<'_>, side: usize| {
        if line.run.scenario().has_choices() { line.run.play_in(line.outcome)[side].to_string() } else { String::new() }
    };
    [0, 1].map(|side| texts(["play_a", "play_b"][side], lines.iter().map(|line| way(line, side))))
}
