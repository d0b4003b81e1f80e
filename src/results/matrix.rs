//! One value for each row against each, or gathered for each size against each.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::estimate::Estimate;
use super::metric::Metric;
use super::run::Run;
use crate::ordering::Order;
use crate::scenario::{Pairing, Scenario};

/// Past this many rows, a roster whose sizes tie is shown by size.
const CROWD: usize = 30;

/// A row of a roster, or all the rows of one size.
#[derive(Clone)]
pub struct Entrant {
    /// For an axis.
    pub name: String,
    /// For a sentence.
    pub label: String,
    pub size: i64,
    size_word: Option<String>,
    /// Their places in the roster.
    pub rows: Vec<usize>,
}

impl Entrant {
    fn of_row(scenario: &Scenario, side: usize, at: usize) -> Self {
        let row = &scenario.rosters()[side][at];
        Self {
            name: row.name.clone(),
            label: row.label(),
            size: row.size,
            size_word: scenario.size_word(row.size).filter(|_| row.line_up.is_empty()).map(str::to_owned),
            rows: vec![at],
        }
    }

    fn of_size(tied: &[&Self]) -> Self {
        if let [only @ Self { size_word: None, .. }] = tied {
            return (*only).clone();
        }
        let (size, rows) = (tied[0].size, tied.iter().flat_map(|entrant| &entrant.rows).copied().collect());
        let name = tied[0].size_word.clone().unwrap_or_else(|| format!("size {size}"));
        Self { label: name.clone(), name, size, size_word: None, rows }
    }

    pub fn only_row(&self) -> Option<usize> {
        if let [only] = self.rows[..] { Some(only) } else { None }
    }
}

#[derive(Clone)]
pub struct Matrix {
    pub metric: Metric,
    /// `None` for the mean over several settings.
    pub setting: Option<usize>,
    pub sides: [Vec<Entrant>; 2],
    /// Whether one roster serves both sides, which then list the same entrants.
    pub is_shared: bool,
    /// What the scenario calls the entrants of each side, if it says.
    pub axes: Option<[Arc<str>; 2]>,
    /// Row by row. A pairing that was not fought has none.
    cells: Vec<Option<Estimate>>,
    /// How many pairings each cell is the mean of, if rows have been gathered.
    counts: Option<Vec<usize>>,
}

impl Matrix {
    /// Of the rows that the run fought in one setting.
    pub fn new(run: &Run, setting: usize, metric: Metric) -> Self {
        let estimates = run.in_setting(setting).iter().map(|(&pairing, outcome)| (pairing, metric.of(outcome)));
        Self::of_estimates(run.scenario(), Some(setting), metric, estimates)
    }

    /// Each cell is the mean over the settings that fought it.
    pub fn mean(run: &Run, metric: Metric) -> Self {
        if let [only] = run.settings_fought()[..] {
            return Self::new(run, only, metric);
        }
        let mut by_rows: BTreeMap<Pairing, Vec<Estimate>> = BTreeMap::new();
        for (pairing, estimate) in run.estimates(metric) {
            by_rows.entry(Pairing { setting: 0, ..pairing }).or_default().push(estimate);
        }
        let means = by_rows
            .iter()
            .filter_map(|(&pairing, estimates)| Some((pairing, Estimate::mean(estimates.iter().copied())?)));
        Self::of_estimates(run.scenario(), None, metric, means)
    }

    pub fn of_estimates(
        scenario: &Scenario,
        setting: Option<usize>,
        metric: Metric,
        estimates: impl Iterator<Item = (Pairing, Estimate)> + Clone,
    ) -> Self {
        let is_shared = scenario.is_shared();
        let rows = scenario.rows_in(estimates.clone().map(|(pairing, _)| pairing));
        let mut cells = vec![None; rows[0].len() * rows[1].len()];
        for (pairing, estimate) in estimates {
            let [a, b] = [0, 1].map(|side| rows[side].partition_point(|&row| row < pairing.row(side)));
            cells[a * rows[1].len() + b] = Some(estimate);
        }
        let sides = [0, 1].map(|side| rows[side].iter().map(|&row| Entrant::of_row(scenario, side, row)).collect());
        Self { metric, setting, sides, is_shared, axes: scenario.axes.clone(), cells, counts: None }
    }

    /// Smallest first, each cell the mean of the pairings of those two sizes.
    pub fn by_size(&self) -> Self {
        if self.sides.iter().all(|side| side.is_sorted_by(|one, other| one.size < other.size)) {
            return self.clone();
        }
        let sides = self.sides.each_ref().map(|side| {
            let mut entrants: Vec<&Entrant> = side.iter().collect();
            entrants.order_by_key(|entrant| entrant.size);
            entrants.chunk_by(|one, other| one.size == other.size).map(Entrant::of_size).collect::<Vec<_>>()
        });
        let mut gathered = vec![Vec::new(); sides[0].len() * sides[1].len()];
        for (a, b, estimate) in self.estimates() {
            let place =
                |side: usize, at: usize| sides[side].partition_point(|tied| tied.size < self.sides[side][at].size);
            gathered[place(0, a) * sides[1].len() + place(1, b)].push(estimate);
        }
        let counts = Some(gathered.iter().map(Vec::len).collect());
        Self {
            sides,
            counts,
            cells: gathered.into_iter().map(Estimate::mean).collect(),
            axes: self.axes.clone(),
            ..*self
        }
    }

    /// "size" and "opponent", unless the scenario has its own words.
    pub fn nouns(&self) -> [&str; 2] {
        self.axes.as_ref().map_or(["size", "opponent"], |axes| axes.each_ref().map(|noun| &**noun))
    }

    /// Whether its rows are too many to read, and its sizes are far fewer.
    pub fn is_crowded(&self) -> bool {
        let sizes = |side: &[Entrant]| side.iter().map(|row| row.size).collect::<BTreeSet<i64>>().len();
        self.sides.iter().any(|side| side.len() > CROWD && (2..=side.len() / 2).contains(&sizes(side)))
    }

    /// Where the rows of an entrant of another matrix stand in this one.
    pub fn place_of(&self, side: usize, other: &Entrant) -> Option<usize> {
        self.sides[side].iter().position(|own| other.rows.contains(&own.rows[0]))
    }

    /// The number of entrants on side `a`, and on side `b`.
    pub fn shape(&self) -> [usize; 2] {
        self.sides.each_ref().map(Vec::len)
    }

    pub fn cell(&self, a: usize, b: usize) -> Option<Estimate> {
        self.cells[a * self.sides[1].len() + b]
    }

    /// How many pairings a cell stands for.
    pub fn count(&self, a: usize, b: usize) -> usize {
        self.counts.as_ref().map_or(self.cell(a, b).is_some().into(), |counts| counts[a * self.sides[1].len() + b])
    }

    /// The same for [`Self::score`].
    pub fn pairings_behind(&self, a: usize, b: usize) -> usize {
        if self.is_shared && self.cell(a, b).is_none() { self.count(b, a) } else { self.count(a, b) }
    }

    pub fn estimates(&self) -> impl Iterator<Item = (usize, usize, Estimate)> + Clone {
        let [rows, columns] = self.shape();
        (0..rows).flat_map(move |a| (0..columns).filter_map(move |b| Some((a, b, self.cell(a, b)?))))
    }

    /// The one pairing behind a cell, if there is just one.
    pub fn pairing(&self, a: usize, b: usize) -> Option<Pairing> {
        self.cell(a, b)?;
        Some(Pairing { setting: self.setting?, a: self.sides[0][a].only_row()?, b: self.sides[1][b].only_row()? })
    }

    /// The score of `a` where it stands on side `b`.
    pub(super) fn reversed(&self, a: usize, b: usize) -> Option<Estimate> {
        self.is_shared.then(|| self.cell(b, a))?.map(|score| score.opposite())
    }

    /// A score as side `a`, or from the other side if only that was fought.
    pub fn score(&self, a: usize, b: usize) -> Option<Estimate> {
        self.cell(a, b).or_else(|| self.reversed(a, b))
    }

    /// A score over both sides of the table, for a player picks a size and not a side.
    pub fn either_side(&self, a: usize, b: usize) -> Option<Estimate> {
        Estimate::mean(self.cell(a, b).into_iter().chain(self.reversed(a, b)))
    }

    /// The mean score against these opponents, in which each pairing counts once.
    pub fn mean_against(&self, a: usize, opponents: impl Iterator<Item = usize>) -> Option<Estimate> {
        Estimate::weighted_mean(opponents.filter_map(|b| Some((self.score(a, b)?, self.pairings_behind(a, b) as f64))))
    }

    /// The mean score against every opponent that it meets.
    pub fn overall(&self, a: usize) -> Estimate {
        self.mean_against(a, 0..self.sides[1].len()).expect("every entrant meets someone")
    }

    /// The mean score at each gap in size, from `a`'s side.
    pub fn by_gap(&self) -> Vec<(i128, Estimate)> {
        let gap = |a: usize, b: usize| i128::from(self.sides[0][a].size) - i128::from(self.sides[1][b].size);
        let mut scores: Vec<(i128, Estimate)> = self.estimates().map(|(a, b, score)| (gap(a, b), score)).collect();
        scores.order_by_key(|(gap, _)| *gap);
        let groups = scores.chunk_by(|one, other| one.0 == other.0);
        groups.filter_map(|group| Some((group[0].0, Estimate::mean(group.iter().map(|(_, score)| *score))?))).collect()
    }
}
