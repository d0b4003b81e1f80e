//! CSV as spreadsheets save it, and cells that a spreadsheet will not run.

use std::borrow::Cow;
use std::sync::Arc;

use crate::diagnostic::{Result, Source, Span, Text, grouped};
use crate::limits;

pub struct Sheet {
    /// In lower case, with `_` for spaces. A column with no heading has an empty name.
    pub header: Vec<String>,
    pub header_span: Span,
    pub rows: Vec<SheetRow>,
}

pub struct SheetRow {
    /// Trimmed, and as many as the header has.
    pub cells: Vec<String>,
    pub span: Span,
}

impl SheetRow {
    pub fn text(&self, column: usize) -> Text {
        Text::new(&self.cells[column], &self.span)
    }
}

/// Titles and notes above the header may take this many lines.
const HEADER_WITHIN: usize = 50;
const MOST_CELLS: usize = 30_000_000;

impl Sheet {
    /// The header is the first row with the most of the `expected` headings, under any usual separator.
    pub fn read(source: &Arc<Source>, expected: &[&str], most_rows: usize) -> Result<Self> {
        let heading = |cell: &String| cell.to_lowercase().split_whitespace().collect::<Vec<_>>().join("_");
        let candidates = b",;\t|".iter().flat_map(|&separator| {
            records(source, separator).take(HEADER_WITHIN).enumerate().map(move |(at, row)| (separator, at, row))
        });
        let headings = |row: &SheetRow| {
            expected.iter().filter(|name| row.cells.iter().any(|cell| heading(cell) == **name)).count()
        };
        let best = candidates.min_by_key(|(_, _, row)| std::cmp::Reverse(headings(row)));
        let wanted = format!("the header row needs these columns: {}", expected.join(", "));
        let Some((separator, at, first)) = best else {
            return Err(source.span(0..0).error("this file is empty").hint(wanted));
        };
        let mut header: Vec<String> = first.cells.iter().map(heading).collect();
        if header.iter().rposition(|name| !name.is_empty()) >= Some(limits::COLUMNS) {
            let message = format!("this file is past the limit of {} columns", grouped(limits::COLUMNS as u64));
            return Err(first.span.error(message).hint("remove the columns that no rule reads"));
        }
        header.truncate(limits::COLUMNS);
        // A table of names down the side often leaves its corner blank.
        if header[0].is_empty() && expected.first() == Some(&"name") && !header.iter().any(|heading| heading == "name")
        {
            header[0] = "name".to_owned();
        }
        if let Some(missing) = expected.iter().find(|name| !header.iter().any(|found| found == *name)) {
            return Err(first.span.error(format!("there is no `{missing}` column")).hint(wanted));
        }
        let mut seen = std::collections::HashSet::new();
        if let Some(twice) = header.iter().find(|name| !name.is_empty() && !seen.insert(*name)) {
            return Err(first.span.error(format!("two columns are named `{twice}`")).hint("rename or remove one"));
        }
        let mut rows = Vec::new();
        for mut row in records(source, separator).skip(at + 1).take(most_rows + 1) {
            if row.span.text().contains('\n') && row.span.text().matches('"').count() % 2 == 1 {
                return Err(row
                    .span
                    .error("a quote opens in this row and never closes")
                    .hint("close it, or remove it"));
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
        Ok(Self { header, header_span: first.span, rows })
    }

    pub fn column(&self, name: &str) -> usize {
        self.header.iter().position(|heading| heading == name).expect("an expected heading")
    }
}

/// The rows that hold anything.
fn records(source: &Arc<Source>, separator: u8) -> impl Iterator<Item = SheetRow> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(source.text.as_bytes());
    let mut record = csv::StringRecord::new();
    let rows = std::iter::from_fn(move || {
        let start = reader.position().byte() as usize;
        // Flexible rows of valid text, read from memory, cannot fail.
        reader.read_record(&mut record).ok().filter(|more| *more)?;
        let raw = &source.text[start..reader.position().byte() as usize];
        let start = start + raw.len() - raw.trim_start_matches('\n').len();
        let span = source.span(start..start + raw.trim_matches('\n').len());
        Some(SheetRow { cells: record.iter().map(|cell| cell.trim().to_owned()).collect(), span })
    });
    rows.filter(|row| row.cells.iter().any(|cell| !cell.is_empty()))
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
