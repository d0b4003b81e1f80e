//! Keys of the top of the file that were typed below a heading, where TOML makes them part of that table.

use std::collections::HashSet;

use super::keys::{self, Shape};
use super::tree::{Content, Item};
use crate::diagnostic::Result;

/// The sections whose keys are the user's own names. Any other refuses a key that it does not know.
const OPEN: [&str; 11] =
    ["params", "fighter", "field", "sizes", "opponents", "teams", "rivals", "series", "across", "table", "bag"];
/// These are also ordinary names for a row's columns.
const COLUMN_NAMES: [&str; 7] = ["title", "about", "format", "sizes", "opponents", "teams", "rivals"];

/// A param, state or column may have such a name, if some script uses it.
pub fn check(root: &Item) -> Result<()> {
    // Every row may have such a column, so each name is searched for once.
    let mut searched = HashSet::new();
    for (section, item) in root.table()?.iter().filter(|(name, _)| OPEN.contains(&name.as_str())) {
        let entries = || item.table().into_iter().flatten();
        // Each of these entries has been put in its long form, which is a table.
        let is_long = keys::HAVE_SHORT_FORMS.contains(&section.as_str());
        let inner = entries().filter(|_| !is_long).flat_map(|(_, entry)| entry.table().into_iter().flatten());
        for (name, entry) in entries().chain(inner.filter(|(name, _)| !COLUMN_NAMES.contains(&name.as_str()))) {
            let is_top_key = keys::SCENARIO.iter().any(|key| {
                key.name == name
                    && matches!(
                        key.shape,
                        Shape::Text | Shape::Whole(..) | Shape::Formula | Shape::Words | Shape::Axes | Shape::Roster
                    )
            });
            let is_plain = !entry.span.text().starts_with('{') && (is_long || entry.table().is_err());
            let starts_line =
                || entry.key.source.text[..entry.key.range().start].trim_end_matches([' ', '\t']).ends_with('\n');
            if is_top_key && is_plain && starts_line() && searched.insert(name) && !is_used(root, name) {
                return Err(entry
                    .key
                    .error(format!("`{name}` stands under [{section}], where it has no effect"))
                    .hint("move it to the top of the file, above the first [heading]")
                    .upgraded_by(&entry.key, format!("unused_{name}")));
            }
        }
    }
    Ok(())
}

fn is_used(item: &Item, name: &str) -> bool {
    match &item.content {
        Content::Text(text) => text.value.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == name),
        Content::List(items) => items.iter().any(|item| is_used(item, name)),
        Content::Table(table) => {
            let scripts =
                table.iter().filter(|(key, _)| !["title", "about", "assumed", "name", name].contains(&key.as_str()));
            scripts.into_iter().any(|(_, item)| is_used(item, name))
        }
        _ => false,
    }
}
