//! A TOML table, under a heading or in braces.

use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Key, Table, TableLike, Value};

pub enum AnyTable<'t> {
    Headed(&'t mut Table),
    Inline(&'t mut InlineTable),
}

impl<'t> AnyTable<'t> {
    pub fn of(item: &'t mut Item) -> Option<Self> {
        if let Item::Table(table) = item {
            Some(Self::Headed(table))
        } else {
            item.as_inline_table_mut().map(Self::Inline)
        }
    }

    pub fn like(&mut self) -> &mut dyn TableLike {
        match self {
            Self::Headed(table) => *table,
            Self::Inline(table) => *table,
        }
    }

    pub fn into_like(self) -> &'t mut dyn TableLike {
        match self {
            Self::Headed(table) => table,
            Self::Inline(table) => table,
        }
    }

    pub fn sort(&mut self, order: &[impl AsRef<str>]) {
        let place = |key: &Key| order.iter().position(|name| name.as_ref() == key.get());
        match self {
            Self::Headed(table) => table.sort_values_by(|one, _, other, _| place(one).cmp(&place(other))),
            Self::Inline(table) => table.sort_values_by(|one, _, other, _| place(one).cmp(&place(other))),
        }
    }

    /// The spaces inside braces belong to the first and the last key, so they are set afresh if it had another length.
    pub fn space_out(&mut self, old_length: usize) {
        if let Self::Inline(table) = self
            && table.len() != old_length
            && !table.to_string().trim().contains('\n')
        {
            table.fmt();
        }
    }

    /// A param that is only its value is given the long form.
    pub fn child(self, key: &str, is_param: bool) -> Option<Self> {
        let mut headed = Table::new();
        headed.set_implicit(true);
        let is_inline = is_param || matches!(self, Self::Inline(_));
        let item =
            self.into_like().entry(key).or_insert(if is_inline { InlineTable::new().into() } else { headed.into() });
        if let Some(value) = item.as_value_mut().filter(|value| is_param && !value.is_inline_table()) {
            let mut long_form = InlineTable::from_iter([("value", value.clone())]);
            long_form.fmt();
            *long_form.decor_mut() = value.decor().clone();
            *value = long_form.into();
        }
        Self::of(item)
    }

    pub fn entry_named(self, key: &str, name: &str) -> Option<Self> {
        let fresh: Item =
            if matches!(self, Self::Headed(_)) { ArrayOfTables::new().into() } else { Array::new().into() };
        let list = self.into_like().entry(key).or_insert(fresh);
        let stub = InlineTable::from_iter([("name", name)]);
        match list {
            _ if place_of(list, name).is_some() => {}
            Item::ArrayOfTables(list) => list.push(stub.into_table()),
            _ => list.as_array_mut()?.push(stub),
        }
        let at = place_of(list, name)?;
        match list {
            Item::ArrayOfTables(list) => list.get_mut(at).map(Self::Headed),
            _ => list.as_array_mut()?.get_mut(at)?.as_inline_table_mut().map(Self::Inline),
        }
    }
}

/// The new value takes the old one's spaces and comment.
pub fn replace(table: &mut dyn TableLike, key: &str, mut value: Value) {
    value.decor_mut().clear();
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, value.into())),
    }
}

/// Of the entry of this name, in a list of tables.
pub fn place_of(list: &Item, name: &str) -> Option<usize> {
    let mut entries = (0..).map_while(|at| list.get(at));
    entries.position(|entry| entry.get("name").and_then(Item::as_str).map(str::trim) == Some(name))
}
