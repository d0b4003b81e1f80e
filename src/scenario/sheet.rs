//! CSV as spreadsheets save it, and cells that a spreadsheet will not run.

use std::borrow::Cow;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::records::{SheetRow, records};
use super::value::{Commas, Value};
use crate::diagnostic::{Error, Result, Source, Span, grouped, suggest};
use crate::limits;

pub struct Sheet {
    /// Each as [`heading`] gives it. A column with no heading has an empty name.
    pub header: Vec<String>,
    pub header_span: Span,
    pub rows: Vec<SheetRow>,
    pub commas: Commas,
    pub separator: u8,
    /// By row and column: the records and lists of a JSON file, whose cells of text are blank.
    pub nested: FxHashMap<[usize; 2], Value>,
    /// The columns that only repeat a field of a record.
    pub copies: Vec<usize>,
    /// What its file holds besides this sheet.
    pub warnings: Vec<Error>,
}

/// As a script can name it: `Hit Points (avg)` is `hit_points_avg`.
pub fn heading(cell: &str) -> String {
    let lower = cell.to_lowercase();
    lower
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// Titles and notes above the header may take this many lines.
const HEADER_WITHIN: usize = 50;
pub(super) const MOST_CELLS: usize = 12_000_000;

impl Sheet {
    /// The header is the first row with the most of the `likely` headings, and then the most cells,
    /// under any usual separator. One row past `most_rows` is read, to show that there are too many.
    pub fn read(source: &Arc<Source>, likely: &[&str], most_rows: usize) -> Result<Self> {
        let candidates = b",;\t|".iter().flat_map(|&separator| {
            records(source, separator).take(HEADER_WITHIN).enumerate().map(move |(at, row)| (separator, at, row))
        });
        let likeness = |row: &SheetRow| {
            let known = likely.iter().filter(|name| row.cells.iter().any(|cell| heading(cell) == **name)).count();
            (known, row.cells.iter().skip(1).filter(|cell| !cell.is_empty()).count())
        };
        let Some((separator, at, first)) = candidates.min_by_key(|(_, _, row)| std::cmp::Reverse(likeness(row))) else {
            return Err(source
                .span(0..0)
                .error("this file is empty")
                .hint(format!("start it with headings, such as `{}`", likely[0])));
        };
        first.error.map_or(Ok(()), Err)?;
        let header = checked_header(&first.cells, &first.span)?;
        let mut rows = Vec::new();
        for mut row in records(source, separator).skip(at + 1).take(most_rows + 1) {
            if let Some(error) = row.error {
                return Err(error);
            }
            if row.cells.iter().skip(header.len()).any(|cell| !cell.is_empty()) {
                return Err(row
                    .span
                    .error("this row has more cells than the header")
                    .hint("put quotes around a cell that holds the separator"));
            }
            if header.len() * rows.len() > MOST_CELLS {
                return Err(row
                    .span
                    .error(format!("this file is past the limit of {} cells", grouped(MOST_CELLS as u64)))
                    .hint("remove the columns that no rule reads"));
            }
            row.cells.resize(header.len(), String::new());
            rows.push(row);
        }
        let commas = if separator == b',' { Commas::GroupThousands } else { Commas::MayBeDecimal };
        Ok(Self {
            header,
            header_span: first.span,
            rows,
            commas,
            separator,
            nested: FxHashMap::default(),
            copies: Vec::new(),
            warnings: Vec::new(),
        })
    }

    pub fn value(&self, row: usize, column: usize) -> Value {
        self.nested
            .get(&[row, column])
            .cloned()
            .unwrap_or_else(|| Value::from_sheet(self.rows[row].text(column), self.commas))
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.header.iter().position(|heading| heading == name)
    }

    /// The one column of this name.
    pub fn required(&self, name: &str) -> Result<usize> {
        match self.header.iter().filter(|heading| *heading == name).count() {
            0 | 1 => self.column(name).ok_or_else(|| {
                self.header_span.error(format!("there is no `{name}` column")).hint(suggest(name, &self.header))
            }),
            _ => Err(self.repeated(name)),
        }
    }

    pub fn repeated(&self, name: &str) -> Error {
        self.header_span.error(format!("two columns are named `{name}`")).hint("rename or remove one")
    }
}

pub(super) fn checked_header(cells: &[String], span: &Span) -> Result<Vec<String>> {
    if cells.iter().rposition(|cell| !cell.is_empty()) >= Some(limits::COLUMNS) {
        let message = format!("this file is past the limit of {} columns", grouped(limits::COLUMNS as u64));
        return Err(span.error(message).hint("remove the columns that no rule reads"));
    }
    Ok(cells.iter().take(limits::COLUMNS).map(|cell| heading(cell)).collect())
}

/// Puts an apostrophe before text that a spreadsheet would take for a formula. Numbers stay as they are.
pub fn as_cell(text: &str) -> Cow<'_, str> {
    let is_number = text.starts_with('-')
        && text[1..].bytes().all(|c| c.is_ascii_digit() || c == b'.')
        && text.parse::<f64>().is_ok();
    if text.trim_start_matches('\'').starts_with(['=', '+', '-', '@']) && !is_number {
        format!("'{text}").into()
    } else {
        text.into()
    }
}

/// Undoes [`as_cell`].
pub fn from_cell(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| as_cell(text) == cell).unwrap_or(cell)
}
