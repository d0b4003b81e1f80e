//! The sizes of a scenario's bodies, which the map painter needs even when they do not fit the map.

use std::collections::BTreeMap;

use super::lower::of_rows;
use super::resolve::{Kind, Scope, resolve_of_rows};
use crate::diagnostic::Result;
use crate::limits;
use crate::scenario::{Pairing, Scenario};

/// Each space that a row has, smallest first, with the first row that has it.
pub fn spaces(scenario: &Scenario) -> Result<Vec<(i32, String)>> {
    let Some(space) = scenario.board.as_ref().and_then(|board| board.space.as_ref()) else {
        return Ok(vec![(1, "Everyone".to_owned())]);
    };
    let rows: Vec<usize> = (0..scenario.rows().count().min(limits::ROSTER_ROWS)).collect();
    let (rules, term) = resolve_of_rows(Scope { scenario, setting: 0, rows: [&rows; 2] }, space, 0, Kind::Number)?;
    let mut spaces = BTreeMap::new();
    for row in rows {
        let space = of_rows(scenario, &rules, &term, "space", Pairing::default(), [row; 2], 0)?;
        spaces.entry(space.clamp(1, limits::SPACE) as i32).or_insert_with(|| scenario.row(row).label());
    }
    Ok(spaces.into_iter().collect())
}
