//! Which rows and pairings are fought: the scenario's `only` and `pairs`.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;

use super::lower::{constant_value, of_rows};
use super::resolve::{Kind, Rules, Scope, Words, resolve, resolve_of_rows};
use crate::diagnostic::{Error, Result, Text, grouped, listed, plural};
use crate::limits;
use crate::scenario::{Pairing, Scenario};

/// For each side, the places of the rows that are kept in a setting. `only`'s own rules join `resolved`.
pub fn rows(scenario: &Scenario, setting: usize, resolved: &mut Vec<Rules>) -> Result<[Vec<usize>; 2]> {
    let all = scenario.rosters().map(|roster| (0..roster.len()).collect::<Vec<usize>>());
    let kept = match &scenario.only {
        Some(only) => kept_by(only, scenario, setting, &all, resolved)?,
        None => all,
    };
    for (side, (roster, kept)) in scenario.rosters().into_iter().zip(&kept).enumerate() {
        scenario.members_of(side, kept).into_iter().try_for_each(|row| scenario.row(row).check_size())?;
        if let Some(&row) = kept.get(limits::ROSTER_ROWS) {
            let [count, most] = [kept.len(), limits::ROSTER_ROWS].map(|rows| grouped(rows as u64));
            let hint = "keep fewer with `only`, as in `only = \"me.size <= 3\"`";
            return Err(roster[row]
                .span
                .error(format!("this roster has {count} rows, past the limit of {most}"))
                .hint(hint));
        }
    }
    Ok(kept)
}

/// A team is kept if all its rows are.
fn kept_by(
    only: &Text,
    scenario: &Scenario,
    setting: usize,
    all: &[Vec<usize>; 2],
    resolved: &mut Vec<Rules>,
) -> Result<[Vec<usize>; 2]> {
    let fighters = [0, 1].map(|side| scenario.members_of(side, &all[side]));
    let scope = Scope { scenario, setting, rows: [&fighters[0], &fighters[1]] };
    let sides = if scenario.is_shared() { 0..1 } else { 0..2 };
    let conditions: Vec<Result<_>> = sides.map(|side| resolve_of_rows(scope, only, side, Kind::Truth)).collect();
    if let Some(Err(error)) = conditions.first().filter(|_| conditions.iter().all(Result::is_err)) {
        return Err(error.clone());
    }
    let mut kept = Vec::new();
    for (side, (condition, rows)) in conditions.into_iter().zip(all).enumerate() {
        // Heroes need not have the columns by which the monsters are chosen.
        let Ok((rules, condition)) = condition else {
            kept.push(rows.to_vec());
            continue;
        };
        let (mut rules, mut met) = (rules, Vec::new());
        let blanks: FxHashSet<usize> =
            rules.unexpected_blanks().filter(|blank| !blank.is_missing).map(|blank| blank.row).collect();
        let mut holds =
            |row: usize| match of_rows(scenario, &rules, &condition, "only", Pairing::default(), [row; 2], side) {
                Err(_) if blanks.contains(&row) => {
                    met.push(row);
                    Ok(0)
                }
                holds => holds,
            };
        kept.push(those(rows.iter().copied(), |&at| {
            scenario.members(side, at).try_fold(1, |all, row| Ok(all.min(holds(row)?)))
        })?);
        rules.blanks.retain(|blank| met.binary_search(&blank.row).is_ok());
        rules.lints.extend(left_out(scenario, &rules));
        resolved.push(rules);
    }
    if kept.iter().any(Vec::is_empty) {
        let words = Words::warnings(resolved.iter().map(|rules| &rules.words), scenario).into_iter().next();
        let none = || {
            only.span
                .error(scenario.in_setting("`only` keeps no row".to_owned(), setting))
                .hint("compare it with the roster's cells")
        };
        return Err(words.map_or_else(none, |word| word.note("so `only` keeps no row")));
    }
    Ok([kept[0].clone(), kept[kept.len() - 1].clone()])
}

/// The rules of a setting, for the `rows` of each side. A row with a blank in a column that they read is taken out of those.
pub fn rules(scenario: &Scenario, setting: usize, rows: &mut [Vec<usize>; 2]) -> Result<Rules> {
    let mut warnings = Vec::new();
    loop {
        let fighters = [0, 1].map(|side| scenario.members_of(side, &rows[side]));
        let mut rules = resolve(Scope { scenario, setting, rows: [&fighters[0], &fighters[1]] })?;
        let Some(first) = rules.unexpected_blanks().next() else {
            rules.lints.extend(warnings);
            return Ok(rules);
        };
        let blanks: FxHashSet<usize> = rules.unexpected_blanks().map(|blank| blank.row).collect();
        (0..2).for_each(|side| rows[side].retain(|&at| scenario.members(side, at).all(|row| !blanks.contains(&row))));
        if rows.iter().any(Vec::is_empty) {
            return Err(first.error.clone().note("every row of this roster has a blank in a column that is read"));
        }
        warnings.extend(left_out(scenario, &rules));
    }
}

/// A warning for each column whose blanks leave rows out.
fn left_out(scenario: &Scenario, rules: &Rules) -> Vec<Error> {
    let mut by_column: IndexMap<&str, IndexSet<usize>> = IndexMap::new();
    rules.unexpected_blanks().for_each(|blank| _ = by_column.entry(&blank.column).or_default().insert(blank.row));
    let warning = |(column, rows): (&str, IndexSet<usize>)| {
        let names: Vec<&str> = rows.iter().map(|&row| &*scenario.row(row).name).collect();
        let message = format!("a blank `{column}` leaves out {}: {}", plural(names.len(), "row"), listed(&names, 30));
        scenario
            .row(rows[0])
            .span
            .error(message)
            .hint(format!("fill the cells in, or give a value for a blank, as in `me.{column} ?? 0`"))
    };
    by_column.into_iter().map(warning).collect()
}

/// In order. `rules` are those of the setting.
pub fn pairings(scenario: &Scenario, setting: usize, rows: [&[usize]; 2], rules: &Rules) -> Result<Vec<Pairing>> {
    let all = rows[0].iter().flat_map(|&a| rows[1].iter().map(move |&b| Pairing { setting, a, b }));
    let Some(pairs) = &rules.pairs else { return Ok(all.collect()) };
    let chosen = those(all, |&pairing| constant_value(scenario, rules, pairs, "pairs", pairing))?;
    if chosen.is_empty() {
        let message = scenario.in_setting("`pairs` picks no pairing".to_owned(), setting);
        return Err(pairs.span.error(message).hint("compare it with the roster's columns"));
    }
    Ok(chosen)
}

fn those<T>(items: impl Iterator<Item = T>, mut truth: impl FnMut(&T) -> Result<i64>) -> Result<Vec<T>> {
    items.filter_map(|item| truth(&item).map(|truth| (truth != 0).then_some(item)).transpose()).collect()
}

pub fn check_count(scenario: &Scenario, pairings: usize) -> Result<()> {
    let (what, most) = match pairings {
        _ if pairings > limits::PAIRINGS => ("pairings, in all its settings, are", limits::PAIRINGS),
        _ if pairings * scenario.measures.len() > limits::MEASURE_ROWS => {
            ("pairings times measures is", limits::MEASURE_ROWS)
        }
        _ => return Ok(()),
    };
    let message = format!("in {}, {what} past the limit of {}", scenario.path.display(), grouped(most as u64));
    Err(Error::new(message).hint("fight fewer with `only` or `pairs`, or use fewer measures"))
}
