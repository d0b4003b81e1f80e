//! Putting a grid back into its TOML table.

use toml_edit::{InlineTable, RawString};

use super::any_table::{AnyTable, replace};
use super::grid::{EditedGrid, Grid};
use super::typed;
use crate::scenario::sheet::heading;

/// `names` is the column of the rows' names.
pub fn rewrite(mut table: AnyTable<'_>, old: &Grid, new: &EditedGrid, names: usize) {
    // A spreadsheet's `Hit Points` is the column that the rules know as `hit_points`.
    let key = |(at, typed): (usize, &String)| {
        if new.unchanged(old, 0, at).is_some() { typed.clone() } else { heading(typed) }
    };
    let columns: Vec<String> = new.cells[0].iter().enumerate().map(key).collect();
    let order: Vec<&str> = new.cells[1..].iter().map(|row| &*row[names]).collect();
    let before: Vec<String> = table.like().iter().map(|(name, _)| name.to_owned()).collect();
    let comments = match &mut table {
        AnyTable::Inline(rows) if before != order => take_comments(rows),
        _ => Vec::new(),
    };
    for (at, name) in (1..).zip(&order) {
        let Some(mut row) = AnyTable::of(table.like().entry(name).or_insert(InlineTable::new().into())) else {
            continue;
        };
        let keys: Vec<String> = row.like().iter().map(|(key, _)| key.to_owned()).collect();
        keys.iter().filter(|key| !columns.contains(key)).for_each(|key| drop(row.like().remove(key)));
        for (column, key) in columns.iter().enumerate().filter(|(column, _)| *column != names) {
            match &*new.cells[at][column] {
                _ if keys.contains(key) && new.unchanged(old, at, column).is_some() => {}
                "" => drop(row.like().remove(key)),
                cell => replace(row.like(), key, typed::plain(cell)),
            }
        }
        row.space_out(keys.len());
    }
    before.iter().filter(|name| !order.contains(&name.as_str())).for_each(|name| drop(table.like().remove(name)));
    if before != order {
        table.sort(&order);
    }
    match &mut table {
        AnyTable::Inline(rows) if !comments.is_empty() => put_comments(rows, &comments),
        _ => table.space_out(before.len()),
    }
}

/// In braces, `toml_edit` keeps the comment at the end of a row with the next row. This takes each one off, with the name of
/// the row that it follows, or none for the brace. It is empty if the table is on one line.
fn take_comments(rows: &mut InlineTable) -> Vec<(Option<String>, String)> {
    let split = |text: Option<&RawString>| {
        let text = text.and_then(RawString::as_str).unwrap_or("");
        text.find('\n').map(|end| (text[..end].to_owned(), text[end..].to_owned()))
    };
    let (mut comments, mut previous) = (Vec::new(), None);
    let (mut end, last) = (split(Some(rows.trailing())), rows.len().saturating_sub(1));
    for (at, (mut key, row)) in rows.iter_mut().enumerate() {
        if let Some((comment, rest)) = split(key.leaf_decor().prefix()) {
            key.leaf_decor_mut().set_prefix(rest);
            comments.push((previous, comment));
        }
        previous = Some(key.get().to_owned());
        if at == last && end.is_none() {
            end = split(row.decor().suffix());
            row.decor_mut().set_suffix("");
        }
    }
    if let Some((comment, rest)) = end {
        rows.set_trailing(rest);
        comments.push((previous, comment));
    }
    comments
}

fn put_comments(rows: &mut InlineTable, comments: &[(Option<String>, String)]) {
    let after = |row: &Option<String>, rest: Option<&RawString>| {
        let comment = comments.iter().find(|(known, _)| known == row).map_or("", |(_, comment)| comment);
        let rest = rest.and_then(RawString::as_str).filter(|rest| rest.starts_with('\n'));
        format!("{comment}{}", rest.unwrap_or("\n  "))
    };
    let mut previous = None;
    for (mut key, row) in rows.iter_mut() {
        let prefix = after(&previous, key.leaf_decor().prefix());
        key.leaf_decor_mut().set_prefix(prefix);
        row.decor_mut().set_suffix("");
        previous = Some(key.get().to_owned());
    }
    rows.set_trailing(after(&previous, Some(rows.trailing())));
}
