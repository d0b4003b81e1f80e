//! Scores pooled over many pairings: by the gap in size, and by any column.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::estimate::Estimate;
use super::frames::{Column, Frame, counts, numbers, texts, wholes, with_settings};
use super::metric::Metric;
use super::run::Run;
use crate::ordering::Order;
use crate::scenario::{Row, Value, as_word};

/// The mean of some pairings' scores.
#[derive(Clone, Copy)]
pub struct Pooled {
    pub score: Estimate,
    pub pairings: usize,
}

fn pooled(scores: &[Estimate]) -> Option<Pooled> {
    Some(Pooled { score: Estimate::mean(scores.iter().copied())?, pairings: scores.len() })
}

/// A row's value in the column that the results are grouped by.
pub struct Group {
    pub name: String,
    pub rows: usize,
    pub overall: Pooled,
    pub against: Vec<(String, Pooled)>,
}

impl Run {
    fn scores_in(&self, setting: usize) -> impl Iterator<Item = ([&Row; 2], Estimate)> {
        self.in_setting(setting)
            .iter()
            .filter(|_| self.has_duel())
            .map(|(&pairing, outcome)| (self.scenario().pairing(pairing), Metric::Score.of(outcome)))
    }

    pub fn has_gaps(&self) -> bool {
        self.has_duel() && self.scenario().has_sizes()
    }

    /// Side `a`'s score, by its size minus its opponent's.
    pub fn by_gap(&self, setting: usize) -> Vec<(i64, Pooled)> {
        let mut scores: BTreeMap<i64, Vec<Estimate>> = BTreeMap::new();
        self.scores_in(setting)
            .for_each(|([a, b], score)| scores.entry(a.size.saturating_sub(b.size)).or_default().push(score));
        scores.iter().filter_map(|(&gap, scores)| Some((gap, pooled(scores)?))).collect()
    }

    /// The larger's score, whichever side it is on: at each gap, and at all of them.
    pub fn of_the_larger(&self, setting: usize) -> Option<(Vec<(u64, Pooled)>, Pooled)> {
        let mut scores: BTreeMap<u64, Vec<Estimate>> = BTreeMap::new();
        for ([a, b], score) in self.scores_in(setting).filter(|([a, b], _)| self.has_gaps() && a.size != b.size) {
            scores.entry(a.size.abs_diff(b.size)).or_default().push(if a.size > b.size {
                score
            } else {
                score.opposite()
            });
        }
        let all = pooled(&scores.values().flatten().copied().collect::<Vec<_>>())?;
        Some((scores.iter().filter_map(|(&gap, scores)| Some((gap, pooled(scores)?))).collect(), all))
    }

    /// Numbers go in their order, and words from the highest score down. It is empty unless a command asked for groups.
    pub fn groups(&self, setting: usize) -> Vec<Group> {
        let Some(column) = self.scenario().grouped_by.as_ref().filter(|_| self.has_duel()) else { return Vec::new() };
        let (mut names, mut groups) =
            (IndexMap::new(), IndexMap::<usize, (Vec<&str>, BTreeMap<usize, Vec<Estimate>>)>::new());
        for (rows, score) in self.scores_in(setting) {
            let [own, other] = rows.map(|row| {
                let cell = row.column(column).map(|at| &row.cells[at]).filter(|cell| !cell.is_blank());
                let word = self.scenario().size_word(row.size).filter(|_| column == "size").map(str::to_owned);
                let name = word.or(cell.map(Value::to_string)).unwrap_or_else(|| "(blank)".to_owned());
                let entry = names.entry(as_word(&name));
                let place = entry.index();
                entry.or_insert((name, cell.and_then(Value::amount)));
                place
            });
            let (members, scores) = groups.entry(own).or_default();
            members.extend((members.last() != Some(&&*rows[0].name)).then_some(&*rows[0].name));
            scores.entry(other).or_default().push(score);
        }
        let groups = groups.into_iter().filter_map(|(own, (members, scores))| {
            let overall = pooled(&scores.values().flatten().copied().collect::<Vec<_>>())?;
            let against =
                scores.iter().filter_map(|(&other, scores)| Some((names[other].0.clone(), pooled(scores)?))).collect();
            Some((names[own].1, Group { name: names[own].0.clone(), rows: members.len(), overall, against }))
        });
        let mut groups: Vec<_> = groups.collect();
        groups.order_by(|(one, first), (other, second)| {
            one.cmp(other).then(second.overall.score.value.total_cmp(&first.overall.score.value))
        });
        groups.into_iter().map(|(_, group)| group).collect()
    }

    /// `gaps.csv` and `groups.csv`, where the run has them.
    pub fn pooled_tables(&self) -> Vec<(&'static str, Frame)> {
        let settings = self.settings_fought();
        let gaps: Vec<_> = settings
            .iter()
            .filter(|_| self.has_gaps())
            .flat_map(|&setting| self.by_gap(setting).into_iter().map(move |(gap, pooled)| (setting, gap, pooled)))
            .collect();
        let groups =
            settings.iter().flat_map(|&setting| self.groups(setting).into_iter().map(move |group| (setting, group)));
        let groups: Vec<_> = groups
            .flat_map(|(setting, Group { name, against, .. })| {
                against.into_iter().map(move |(other, pooled)| (setting, [name.clone(), other], pooled))
            })
            .collect();
        let by_group = [0, 1].map(|side| texts(["a", "b"][side], groups.iter().map(|(_, names, _)| &names[side])));
        let tables = [
            ("gaps.csv", self.frame(vec![wholes("gap", gaps.iter().map(|line| line.1))], &gaps)),
            ("groups.csv", self.frame(by_group.into(), &groups)),
        ];
        tables.into_iter().filter(|(_, frame)| frame.height() > 0).collect()
    }

    fn frame<K>(&self, mut columns: Vec<Column>, lines: &[(usize, K, Pooled)]) -> Frame {
        let pooled = || lines.iter().map(|line| line.2);
        columns.extend([
            counts("pairings", pooled().map(|pooled| pooled.pairings as u64)),
            numbers("score", pooled().map(|pooled| pooled.score.value)),
        ]);
        columns.extend(
            [0, 1].map(|end| {
                numbers(["score_low", "score_high"][end], pooled().map(|pooled| pooled.score.interval()[end]))
            }),
        );
        Frame(with_settings(columns, self.scenario(), lines.iter().map(|line| (self.scenario(), line.0))))
    }
}
