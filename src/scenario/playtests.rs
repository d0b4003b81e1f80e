//! A record of fights that were really played.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;

use super::formats::{check_format, file_and_sheet, sheet_of};
use super::model::{Playtest, Scenario};
use super::sheet::{Sheet, from_cell, heading};
use super::sources::{Sources, beside};
use super::value::{Value, as_word};
use crate::diagnostic::{Result, Source, Text, grouped, suggest};
use crate::limits;

const TOTALS: [&str; 3] = ["wins", "losses", "draws"];
const DRAWS: [&str; 5] = ["draw", "drawn", "tie", "timeout", "nobody"];
const MOST_FIGHTS: i64 = 1_000_000;
const COLUMNS: &str = "give it the columns `a`, `b` and `winner`, or `a`, `b`, `wins` and `losses`";

/// The record that a scenario's `playtests` names.
pub(super) fn named(name: &Text, files: &mut Sources<'_>, scenario: &Scenario) -> Result<Vec<Playtest>> {
    let path = beside(name).to_string_lossy().into_owned();
    let (file, sheet) = file_and_sheet(&path);
    let source = check_format(file)
        .and_then(|()| files.read(Path::new(file), limits::LIST_BYTES))
        .map_err(|error| error.at(&name.span))?;
    scenario.playtests_in(&source, sheet)
}

impl Scenario {
    pub fn playtests_at(&self, path: &Path) -> Result<Vec<Playtest>> {
        let path = path.to_string_lossy();
        let (file, sheet) = file_and_sheet(&path);
        check_format(file)?;
        self.playtests_in(&Source::read(Path::new(file), limits::LIST_BYTES)?, sheet)
    }

    pub fn playtests_in(&self, source: &Arc<Source>, sheet: Option<&str>) -> Result<Vec<Playtest>> {
        let sheet = sheet_of(source, sheet, &["a", "b", "winner", "wins", "losses"])?;
        let (reader, mut playtests) = (Reader::new(&sheet, self)?, IndexMap::new());
        if let Some(row) = sheet.rows.get(limits::LIST_ROWS) {
            return Err(row
                .span
                .error(format!("this record is past the limit of {} rows", grouped(limits::LIST_ROWS as u64)))
                .hint("give totals, as `wins` and `losses`"));
        }
        for row in 0..sheet.rows.len() {
            let (names, params) = (reader.names(row)?, reader.params(row)?);
            let key = (
                names.clone(),
                params.iter().map(|(name, value)| (name.clone(), as_word(&value.to_string()))).collect::<Vec<_>>(),
            );
            let results = reader.results(row, &names)?;
            let playtest = playtests.entry(key).or_insert(Playtest { names, params, counts: Default::default() });
            results
                .into_iter()
                .filter(|(_, fights)| *fights > 0)
                .for_each(|(result, fights)| *playtest.counts.entry(result).or_default() += fights);
            if playtests.len() > limits::PLAYTESTED_PAIRINGS {
                let message = format!(
                    "this record is past the limit of {} different pairings",
                    grouped(limits::PLAYTESTED_PAIRINGS as u64)
                );
                return Err(sheet.rows[row]
                    .span
                    .error(message)
                    .hint("split it, or leave out the params that never mattered"));
            }
        }
        playtests.retain(|_, playtest| !playtest.counts.is_empty());
        if playtests.is_empty() {
            Err(sheet.header_span.error("this record has no fights").hint("add a row for each fight"))
        } else {
            Ok(playtests.into_values().collect())
        }
    }
}

type Results = Vec<((usize, Option<u32>), u64)>;

struct Reader<'r> {
    sheet: &'r Sheet,
    scenario: &'r Scenario,
    sides: [usize; 2],
    winner: Option<usize>,
    rounds: Option<usize>,
    totals: [Option<usize>; 3],
    params: Vec<(&'r String, usize)>,
}

impl<'r> Reader<'r> {
    fn new(sheet: &'r Sheet, scenario: &'r Scenario) -> Result<Self> {
        let optional = |name: &str| sheet.column(name).map(|_| sheet.required(name)).transpose();
        let required = |name: &str| sheet.required(name).map_err(|error| error.hint(COLUMNS));
        let (sides, winner) = ([required("a")?, required("b")?], optional("winner")?);
        let totals = match winner {
            Some(_) => [optional("wins")?, optional("losses")?, optional("draws")?],
            None => [Some(required("wins")?), Some(required("losses")?), optional("draws")?],
        };
        let is_free =
            |name: &&String| !["a", "b", "winner", "rounds"].iter().chain(&TOTALS).any(|taken| *taken == heading(name));
        let params = scenario
            .params
            .keys()
            .filter(is_free)
            .filter_map(|name| Some(optional(&heading(name)).transpose()?.map(|at| (name, at))));
        Ok(Self {
            sheet,
            scenario,
            sides,
            winner,
            rounds: optional("rounds")?,
            totals,
            params: params.collect::<Result<_>>()?,
        })
    }

    /// `None` if it is blank.
    fn cell(&self, row: usize, column: Option<usize>) -> Option<Text> {
        Some(self.sheet.rows[row].text(column?)).filter(|text| !text.value.trim().is_empty())
    }

    fn names(&self, row: usize) -> Result<[String; 2]> {
        let name = |side: usize| {
            let (text, roster) = (self.sheet.rows[row].text(self.sides[side]), self.scenario.rosters()[side]);
            let (written, known) = (from_cell(text.value.trim()), || roster.iter().map(|row| &row.name));
            let found = known()
                .find(|name| *name == written)
                .or_else(|| known().find(|name| as_word(name) == as_word(written)));
            found.cloned().ok_or_else(|| {
                text.span
                    .error(format!("side {} has nobody named `{written}`", ["a", "b"][side]))
                    .hint(suggest(written, known()))
            })
        };
        Ok([name(0)?, name(1)?])
    }

    fn params(&self, row: usize) -> Result<Vec<(String, Value)>> {
        let given = self.params.iter().filter(|(_, at)| self.cell(row, Some(*at)).is_some());
        let params: Vec<(String, Value)> = given.map(|&(name, at)| (name.clone(), self.sheet.value(row, at))).collect();
        match self
            .scenario
            .across
            .iter()
            .find(|axis| axis.values.len() > 1 && params.iter().all(|(name, _)| *name != axis.param))
        {
            Some(axis) => Err(self.sheet.rows[row]
                .span
                .error(format!("this row does not say what `{}` was", axis.param))
                .hint(format!("the scenario tries several values, so fill in a column named `{}`", axis.param))),
            None => Ok(params),
        }
    }

    fn number(&self, row: usize, column: Option<usize>, most: i64) -> Result<Option<i64>> {
        let read = |(text, at): (Text, usize)| {
            let number = self.sheet.value(row, at).number().filter(|number| (0..=most).contains(number));
            number.ok_or_else(|| {
                text.span
                    .error(format!("`{}` is no number of {}", text.value, self.sheet.header[at]))
                    .hint(format!("write a whole number up to {}, or leave it blank", grouped(most as u64)))
            })
        };
        self.cell(row, column).zip(column).map(read).transpose()
    }

    fn results(&self, row: usize, [a, b]: &[String; 2]) -> Result<Results> {
        let Some(winner) = self.cell(row, self.winner) else {
            let totals: Vec<Option<i64>> =
                self.totals.iter().map(|&column| self.number(row, column, MOST_FIGHTS)).collect::<Result<_>>()?;
            if totals.iter().all(Option::is_none) {
                return Err(self.sheet.rows[row]
                    .span
                    .error("this row does not say who won")
                    .hint("fill it in, or remove it"));
            }
            return Ok(totals
                .into_iter()
                .enumerate()
                .map(|(ending, fights)| ((ending, None), fights.unwrap_or(0) as u64))
                .collect());
        };
        let word = as_word(from_cell(winner.value.trim()));
        let ending = match [a, b, "a", "b"].iter().position(|name| as_word(name) == word) {
            Some(0) if a == b => {
                return Err(winner.span.error(format!("both sides are `{a}`")).hint("write `a` or `b` as the winner"));
            }
            Some(at) => at % 2,
            None if DRAWS.contains(&&*word) => 2,
            None => {
                return Err(winner
                    .span
                    .error(format!("`{}` was not in this fight", winner.value))
                    .hint(suggest(&winner.value, [a, b, "draw"])));
            }
        };
        Ok(vec![((ending, self.number(row, self.rounds, limits::ROUNDS)?.map(|rounds| rounds as u32)), 1)])
    }
}
