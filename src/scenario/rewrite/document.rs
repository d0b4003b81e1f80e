//! Changes to a scenario's own TOML, which keep its comments and layout.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use super::any_table::{AnyTable, place_of, replace};
use super::typed;
use crate::diagnostic::{Error, Result, Source};
use crate::scenario::keys::{HAVE_SHORT_FORMS, Shape};
use crate::scenario::{Texts, tree};

pub struct Document(DocumentMut);

impl Document {
    pub fn edit(main: &str, texts: &mut Texts, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let source = Source::new(main, texts.get(main).map_or("", String::as_str));
        // Our own reader words an error better.
        tree::parse(&source)?;
        let mut document = Self(source.text.parse().map_err(|_| misshapen(main))?);
        let before = document.0.to_string();
        change(&mut document)?;
        texts.insert(main.to_owned(), with_change(&source.text, &before, document.0.to_string()));
        Ok(())
    }

    pub fn put(&mut self, path: &[&str], typed: &str) -> Result<()> {
        let shape = Shape::at(path).ok_or_else(|| misshapen(&path.join(".")))?;
        let is_short = |section: &str, name: &str| {
            self.0.get(section).and_then(|entries| entries.get(name)).is_none_or(|entry| !entry.is_table_like())
        };
        match path {
            [section, name, "value"] if HAVE_SHORT_FORMS.contains(section) && is_short(section, name) => {
                self.put_value(&path[..2], typed::value(shape, typed))
            }
            ["board", "maps", _] => self.put_value(path, typed::value(&Shape::Script, typed.trim())),
            _ => self.put_value(path, typed::value(shape, typed)),
        }
    }

    pub fn put_value(&mut self, path: &[&str], value: Value) -> Result<()> {
        let (key, parent) = path.split_last().ok_or_else(|| misshapen(""))?;
        let mut table = self.table(parent)?;
        if table.like().get(key).is_some_and(|old| !old.is_value()) {
            table.like().remove(key);
        }
        let length = table.like().len();
        replace(table.like(), key, value);
        table.space_out(length);
        Ok(())
    }

    /// It removes a key or an entry, and then any section that is left empty.
    pub fn remove(&mut self, path: &[&str]) -> Result<()> {
        let (name, parent) = path.split_last().ok_or_else(|| misshapen(""))?;
        let is_empty = match self.list(path)? {
            Some((Item::ArrayOfTables(list), at)) => {
                list.remove(at);
                list.is_empty()
            }
            Some((Item::Value(Value::Array(list)), at)) => {
                list.remove(at);
                list.is_empty()
            }
            _ => {
                let mut table = self.table(parent)?;
                let length = table.like().len();
                table.like().remove(name);
                table.space_out(length);
                table.like().is_empty()
            }
        };
        match parent.split_last() {
            Some((key, above)) if is_empty => {
                self.table(above)?.like().remove(key);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// Puts an entry in front of another of the same list. Both are in this file.
    pub fn move_before(&mut self, path: &[&str], other: &str) -> Result<()> {
        let (name, parent) = path.split_last().ok_or_else(|| misshapen(""))?;
        let to = self.list(&[parent, &[other]].concat())?.map_or(0, |(_, at)| at);
        match self.list(path)? {
            Some((Item::ArrayOfTables(list), from)) => {
                let (position, mut table) = (list.get(to).and_then(Table::position), list.remove(from));
                set_position(&mut table, position);
                list.insert(to.min(list.len()), table);
            }
            Some((Item::Value(Value::Array(list)), from)) => {
                let entry = list.remove(from);
                list.insert_formatted(to.min(list.len()), entry);
            }
            _ => {
                let mut table = self.table(parent)?;
                let position = table.like().get(other).and_then(Item::as_table).and_then(Table::position);
                if let Some(entry) = table.like().get_mut(name).and_then(Item::as_table_mut) {
                    set_position(entry, position);
                }
                let mut order: Vec<String> =
                    table.like().iter().map(|(key, _)| key.to_owned()).filter(|key| key != name).collect();
                order.insert(order.iter().position(|key| key == other).unwrap_or(0), (*name).to_owned());
                table.sort(&order);
            }
        }
        Ok(())
    }

    /// For an entry of a list such as `[[rule]]`: that list, and its place there.
    fn list(&mut self, path: &[&str]) -> Result<Option<(&mut Item, usize)>> {
        let [above @ .., key, name] = path else { return Ok(None) };
        if !is_named_list(&path[..path.len() - 1]) {
            return Ok(None);
        }
        let list = self.table(above)?.into_like().get_mut(key);
        Ok(list.and_then(|list| place_of(list, name).map(|at| (list, at))))
    }

    /// The table at this path. What the file lacks on the way is added: an inherited entry gets its name alone.
    pub fn table(&mut self, path: &[&str]) -> Result<AnyTable<'_>> {
        let (mut table, mut at) = (AnyTable::Headed(self.0.as_table_mut()), 0);
        while let Some(key) = path.get(at) {
            let name = path.get(at + 1).filter(|_| is_named_list(&path[..=at]));
            let found = match name {
                Some(name) => table.entry_named(key, name),
                None => table.child(key, HAVE_SHORT_FORMS.contains(&path[0]) && at == 1),
            };
            table = found.ok_or_else(|| misshapen(key))?;
            at += 1 + usize::from(name.is_some());
        }
        Ok(table)
    }

    /// It is empty if the roster is a range, or is inherited.
    pub fn roster(&mut self, key: &str) -> Result<AnyTable<'_>> {
        if !self.0.get(key).is_some_and(Item::is_table_like) {
            let comment =
                self.0.remove_entry(key).and_then(|(key, _)| Some(key.leaf_decor().prefix()?.as_str()?.to_owned()));
            let mut table = Table::new();
            table.decor_mut().set_prefix(format!("\n{}", comment.unwrap_or_default().trim_start()));
            self.0.insert(key, table.into());
        }
        self.table(&[key])
    }
}

/// `toml_edit` gathers dotted keys together and ends the last line. Where it has changed the original in such ways,
/// only the lines that differ between `before` and `after` are carried over.
fn with_change(original: &str, before: &str, after: String) -> String {
    if original == before {
        return after;
    }
    let [old, new] = [before, &after].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let same = |(old, new): &(&&str, &&str)| old == new;
    let start = old.iter().zip(&new).take_while(same).count().min(old.len().saturating_sub(1));
    let end = old.iter().skip(start + 1).rev().zip(new[start..].iter().rev()).take_while(same).count();
    let [old, new] = [old, new].map(|lines| format!("\n{}", lines[start..lines.len() - end].concat()));
    let ended = format!("\n{original}\n");
    if ended.matches(&old).count() != 1 {
        return after;
    }
    let changed = ended.replacen(&old, &new, 1);
    changed[1..].strip_suffix('\n').unwrap_or_default().to_owned()
}

fn misshapen(what: &str) -> Error {
    Error::new(format!("`{what}` is not written as a scenario would have it")).hint("fix it in the text first")
}

/// Whether the path ends at the key of a list of named tables. Keys and names take turns along it.
fn is_named_list(path: &[&str]) -> bool {
    path.len() % 2 == 1 && matches!(Shape::at(path), Some(Shape::Named(_)))
}

/// Tables are printed in order of position, and those that tie in the order of their lists.
fn set_position(table: &mut Table, position: Option<isize>) {
    table.set_position(position);
    for (_, item) in table.iter_mut() {
        item.as_array_of_tables_mut()
            .into_iter()
            .flat_map(ArrayOfTables::iter_mut)
            .for_each(|table| set_position(table, position));
    }
}
