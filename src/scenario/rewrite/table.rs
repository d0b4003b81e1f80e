//! Putting a grid back into its TOML table.

use toml_edit::{InlineTable, Item, Key, Table, TableLike};

use super::document::put;
use super::grid::Grid;
use crate::diagnostic::{Error, Result};
use crate::scenario::sheet::heading;

pub fn rewrite(table: &mut Table, Grid(old): &Grid, Grid(new): &Grid) -> Result<()> {
    // A spreadsheet's `Hit Points` is the column that the rules know as `hit_points`.
    let column = |typed: &String| if old[0].contains(typed) { typed.clone() } else { heading(typed) };
    let columns: Vec<String> = new[0].iter().map(column).collect();
    let name_at = columns.iter().position(|column| column == "name").unwrap_or(0);
    let names: Vec<&str> = new[1..].iter().map(|row| &*row[name_at]).collect();
    check(&names, &columns, name_at)?;
    for (at, (row, name)) in new[1..].iter().zip(&names).enumerate() {
        let same = old[1..].iter().find(|known| known[0] == *name);
        let before = same.or(old.get(1 + at).filter(|known| !names.contains(&&*known[0])));
        let before = before.filter(|before| renamed(table, &before[0], name));
        let item = table.entry(name).or_insert(InlineTable::new().into());
        let was = |column: &str| Some(&*before?[old[0].iter().position(|known| known == column)?]);
        let cells = columns.iter().zip(row).enumerate().filter(|(at, _)| *at != name_at);
        fill(item, &cells.map(|(_, (column, cell))| (&**column, &**cell)).collect::<Vec<_>>(), &was);
    }
    table.retain(|name, _| names.contains(&name));
    let place = |key: &Key| names.iter().position(|name| *name == key.get());
    table.sort_values_by(|one, _, other, _| place(one).cmp(&place(other)));
    Ok(())
}

fn check(names: &[&str], columns: &[String], name_at: usize) -> Result<()> {
    let columns: Vec<&str> =
        columns.iter().enumerate().filter(|(at, _)| *at != name_at).map(|(_, name)| &**name).collect();
    for (kind, names) in [("row", names), ("column", &columns)] {
        let problem = match names.iter().enumerate().find(|(at, name)| name.is_empty() || names[..*at].contains(name)) {
            Some((_, &"")) => format!("a {kind} has no name"),
            Some((_, twice)) => format!("two {kind}s are named `{twice}`"),
            None => continue,
        };
        return Err(Error::new(problem).hint(format!("give each {kind} a name of its own, or clear it whole")));
    }
    Ok(())
}

/// Whether the table has the row. It keeps its comments under its new name.
fn renamed(table: &mut Table, from: &str, to: &str) -> bool {
    if from != to
        && let Some((key, row)) = table.remove_entry(from)
    {
        table.insert_formatted(&Key::new(to).with_leaf_decor(key.leaf_decor().clone()), row);
    }
    table.contains_key(to)
}

fn fill<'o>(row: &mut Item, cells: &[(&str, &str)], was: &dyn Fn(&str) -> Option<&'o str>) {
    let keys = |row: &dyn TableLike| row.iter().map(|(key, _)| key.to_owned()).collect::<Vec<_>>();
    let Some(table) = row.as_table_like_mut() else { return };
    let before = keys(table);
    for gone in before.iter().filter(|key| cells.iter().all(|(column, cell)| column != key || cell.is_empty())) {
        table.remove(gone);
    }
    for (column, cell) in cells.iter().filter(|(column, cell)| !cell.is_empty() && was(column) != Some(cell)) {
        put(table, column, cell);
    }
    // The spaces inside the braces belong to the first and the last cell.
    if keys(table) != before
        && let Some(inline) = row.as_inline_table_mut()
    {
        inline.fmt();
    }
}
