//! Laying cells from a spreadsheet over a grid.

use super::grid::{EditedGrid, Grid};
use crate::diagnostic::{Error, Result, Source};
use crate::scenario::draft::NAME_HEADINGS;
use crate::scenario::records::records;
use crate::scenario::sheet::heading;

/// With headings, the block is the whole roster. Without, it is laid over the cells from this one on.
/// `names` is the grid's column of names.
pub fn pasted(grid: &Grid, names: usize, [row, column]: [usize; 2], text: &str) -> Result<EditedGrid> {
    let source = Source::new("the pasted cells", text);
    let block: Vec<Vec<String>> =
        records(&source, b'\t').map(|row| row.error.map_or(Ok(row.cells), Err)).collect::<Result<_>>()?;
    let width = block.iter().map(Vec::len).max().ok_or_else(|| Error::new("there are no cells to paste"))?;
    let (Grid(old), mut edited) = (grid, EditedGrid::of(grid));
    if has_headings(&block, &old[0], row == 0) {
        edited = EditedGrid { cells: block, old_rows: vec![Some(0)], old_columns: Vec::new() };
        edited.grow_to(0, width)?;
        match_columns(&mut edited, &old[0], names)?;
    } else {
        let row = row.max(1);
        edited.grow_to(row + block.len(), column + width)?;
        for (line, cells) in edited.cells[row..].iter_mut().zip(block) {
            line[column..column + cells.len()].clone_from_slice(&cells);
        }
    }
    // A row is known by its name, wherever the paste has put it.
    let names_now = edited.old_columns.iter().position(|&old| old == Some(names)).expect("the names are matched");
    let mut unmatched: Vec<usize> = (1..old.len()).collect();
    for (line, origin) in edited.cells.iter().zip(&mut edited.old_rows).skip(1) {
        *origin = unmatched.iter().position(|&row| old[row][names] == line[names_now]).map(|at| unmatched.remove(at));
    }
    Ok(edited)
}

/// Its first line has no numbers, and either has a known heading or was pasted over the headings, above numbers.
fn has_headings(block: &[Vec<String>], known: &[String], is_over_headings: bool) -> bool {
    let has_number = |line: &Vec<String>| {
        line.iter().any(|cell| cell.trim_start_matches(['+', '-']).starts_with(|c: char| c.is_ascii_digit()))
    };
    let is_known = |cell: &String| {
        let cell = heading(cell);
        !cell.is_empty() && (NAME_HEADINGS.contains(&&*cell) || known.iter().any(|known| heading(known) == cell))
    };
    block.len() > 1
        && !has_number(&block[0])
        && (block[0].iter().any(is_known) || (is_over_headings && has_number(&block[1])))
}

/// A known column keeps its heading as it is written, and so does that of the names, whatever the block calls it.
fn match_columns(edited: &mut EditedGrid, known: &[String], names: usize) -> Result<()> {
    let headings: Vec<String> = edited.cells[0].iter().map(|cell| heading(cell)).collect();
    edited.old_columns = headings.iter().map(|new| known.iter().position(|old| heading(old) == *new)).collect();
    if !edited.old_columns.contains(&Some(names)) {
        let by_heading = headings.iter().position(|heading| NAME_HEADINGS.contains(&&**heading));
        let at = by_heading.or(edited.old_columns[0].is_none().then_some(0)).ok_or_else(|| {
            Error::new("these cells have headings, and no column of names")
                .hint("copy the names too, or leave out the headings")
        })?;
        edited.old_columns[at] = Some(names);
    }
    for (cell, old) in edited.cells[0].iter_mut().zip(&edited.old_columns) {
        old.inspect(|&old| cell.clone_from(&known[old]));
    }
    Ok(())
}
