//! A roster as the cells that a person would type.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::diagnostic::{Error, Result, Source};
use crate::limits;
use crate::ordering::Order;
use crate::scenario::records::records;
use crate::scenario::{Row, Scenario, Sheet, SheetRow, file_and_sheet};

/// A larger roster is edited as text.
const MOST_CELLS: usize = 5_000;

#[derive(Clone, Copy, Deserialize, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Side {
    Sizes,
    Opponents,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Sizes, Self::Opponents];

    pub fn key(self) -> &'static str {
        ["sizes", "opponents"][self as usize]
    }

    pub fn rows(self, scenario: &Scenario) -> &[Arc<Row>] {
        match self {
            Self::Sizes => &scenario.sizes,
            Self::Opponents => scenario.opponents.as_deref().unwrap_or_default(),
        }
    }
}

/// The headings, and then the rows as they are written. All are of one length.
pub struct Grid(pub Vec<Vec<String>>);

impl Grid {
    /// `None` if there is no such roster, or it is too large, or it is JSON or a workbook.
    pub fn of(scenario: &Scenario, side: Side) -> Option<Self> {
        let mut rows: Vec<&Row> = side.rows(scenario).iter().map(|row| &**row).collect();
        let first = rows.first().filter(|first| rows.len() * (1 + first.cells.len()) <= MOST_CELLS)?;
        if first.from_sheet {
            let source = Some(&first.span.source).filter(|source| {
                !source.name.to_lowercase().ends_with(".json") && file_and_sheet(&source.name).1.is_none()
            })?;
            return Some(Self(sheet_rows(source).ok()?.0.into_iter().map(|row| row.cells).collect()));
        }
        rows.order_by_key(|row| row.place);
        let columns: indexmap::IndexSet<&String> = rows.iter().flat_map(|row| row.cells.keys()).collect();
        let cell = |row: &Row, column: &String| match scenario.size_word(row.size).filter(|_| column == "size") {
            Some(word) => word.to_owned(),
            None => row.cells.get(column).map(ToString::to_string).unwrap_or_default(),
        };
        let line =
            |row: &&Row| [row.name.clone()].into_iter().chain(columns.iter().map(|column| cell(row, column))).collect();
        let headings = ["name".to_owned()].into_iter().chain(columns.iter().map(|&column| column.clone())).collect();
        Some(Self([headings].into_iter().chain(rows.iter().map(line)).collect()))
    }
}

/// A file's headings as they are written, then its rows, and its separator.
pub(super) fn sheet_rows(source: &Arc<Source>) -> Result<(Vec<SheetRow>, u8)> {
    let sheet = Sheet::read(source, &["name", "size"], limits::LIST_ROWS)?;
    let headings = records(source, sheet.separator).find(|row| row.span.range() == sheet.header_span.range());
    Ok((headings.into_iter().chain(sheet.rows).collect(), sheet.separator))
}

/// A grid after an edit. Each row and column says which of the old grid's it was, so that it keeps its bytes and comments.
pub(super) struct EditedGrid {
    pub cells: Vec<Vec<String>>,
    pub old_rows: Vec<Option<usize>>,
    pub old_columns: Vec<Option<usize>>,
}

impl EditedGrid {
    pub fn of(Grid(cells): &Grid) -> Self {
        let places = |length: usize| (0..length).map(Some).collect();
        Self { cells: cells.clone(), old_rows: places(cells.len()), old_columns: places(cells[0].len()) }
    }

    pub fn grow_to(&mut self, rows: usize, columns: usize) -> Result<()> {
        let (rows, columns) = (rows.max(self.cells.len()), columns.max(self.old_columns.len()));
        if rows.saturating_mul(columns) > 20 * MOST_CELLS {
            return Err(Error::new("this is too large for the grid").hint("save it as a CSV file, and open that"));
        }
        self.cells.resize(rows, Vec::new());
        self.cells.iter_mut().for_each(|row| row.resize(columns, String::new()));
        self.old_rows.resize(rows, None);
        self.old_columns.resize(columns, None);
        Ok(())
    }

    /// The row and the column of the old grid at which this same text stood.
    pub fn unchanged(&self, Grid(old): &Grid, row: usize, column: usize) -> Option<[usize; 2]> {
        let [was_row, was_column] = [self.old_rows[row]?, self.old_columns[column]?];
        (old[was_row][was_column] == self.cells[row][column]).then_some([was_row, was_column])
    }
}
