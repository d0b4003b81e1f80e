//! Between a TOML value and what a person types in a form's box.

use toml_edit::{Array, InlineTable, Value};

use crate::scenario::keys::Shape;
use crate::scenario::tree::{Content, Item};

/// A number, true or false, or a list if it reads as one, and otherwise text.
pub fn plain(typed: &str) -> Value {
    let is_plain = |value: &Value| {
        value.is_integer() || value.is_bool() || value.is_array() || value.as_float().is_some_and(f64::is_finite)
    };
    let read = typed.parse::<Value>().or_else(|_| typed.to_lowercase().parse());
    read.ok().filter(is_plain).unwrap_or_else(|| typed.into())
}

pub fn value(shape: &Shape, typed: &str) -> Value {
    let items = || typed.trim_matches(['[', ']']).split(',').map(str::trim);
    match shape {
        Shape::Bounds => items().map(plain).collect::<Array>().into(),
        Shape::Words | Shape::Axes => items().collect::<Array>().into(),
        Shape::Script | Shape::Formula if typed.contains('\n') => {
            format!("'''\n{typed}\n'''").parse().unwrap_or_else(|_| typed.into())
        }
        Shape::Text | Shape::Name | Shape::Script | Shape::Roster => typed.into(),
        _ => plain(typed),
    }
}

pub fn shown(shape: &Shape, item: &Item) -> String {
    match (&item.content, shape) {
        (Content::Text(text), _) => text.value.trim().to_owned(),
        (Content::List(items), Shape::Bounds | Shape::Words | Shape::Axes | Shape::BySide(_)) => {
            items.iter().map(|item| shown(shape, item)).collect::<Vec<_>>().join(", ")
        }
        _ => copied(item).to_string(),
    }
}

pub fn copied(item: &Item) -> Value {
    match &item.content {
        Content::Text(text) => (*text.value).into(),
        Content::Whole(whole) => (*whole).into(),
        Content::Fraction(fraction) => (*fraction).into(),
        Content::Truth(truth) => (*truth).into(),
        Content::List(items) => items.iter().map(copied).collect::<Array>().into(),
        Content::Table(table) => table.iter().map(|(key, item)| (key, copied(item))).collect::<InlineTable>().into(),
    }
}
