//! Putting a grid back into its CSV file.

use std::sync::Arc;

use super::grid::{EditedGrid, Grid, sheet_rows};
use crate::diagnostic::{Result, Source};

use crate::scenario::SheetRow;

/// A cell that is as it was keeps its bytes. The separator stays, and so does what stands around the rows.
pub fn rewritten(source: &Arc<Source>, old: &Grid, new: &EditedGrid) -> Result<String> {
    let (rows, separator) = sheet_rows(source)?;
    let (separator, text) = (char::from(separator), &source.text);
    let mut rewritten = text[..rows[0].span.range().start].to_owned();
    for (at, cells) in new.cells.iter().enumerate() {
        let written = new.old_rows[at].map_or_else(Vec::new, |was| written_cells(&rows[was]));
        let cell = |(column, cell): (usize, &String)| match new.unchanged(old, at, column) {
            Some([_, was]) => written.get(was).copied().unwrap_or("").to_owned(),
            None if cell.contains([separator, '"', '\n']) => format!("\"{}\"", cell.replace('"', "\"\"")),
            None => cell.clone(),
        };
        let mut line: Vec<String> = cells.iter().enumerate().map(cell).collect();
        // A row may have had empty cells past the last heading, or have ended early.
        line.extend(written.iter().skip(old.0[0].len()).map(|&cell| cell.to_owned()));
        while !written.is_empty() && line.len() > written.len() && line.pop_if(|cell| cell.is_empty()).is_some() {}
        rewritten += match rows.get(at) {
            _ if at == 0 => "",
            Some(row) => &text[rows[at - 1].span.range().end..row.span.range().start],
            None => "\n",
        };
        rewritten += &line.join(&separator.to_string());
    }
    Ok(rewritten + &text[rows[rows.len() - 1].span.range().end..])
}

/// With their spaces and quotes.
fn written_cells(row: &SheetRow) -> Vec<&str> {
    let starts = [row.span.range().start].into_iter().chain(row.places.iter().map(|place| place.end as usize + 1));
    starts.zip(&row.places).map(|(start, place)| &row.span.source.text[start..place.end as usize]).collect()
}
