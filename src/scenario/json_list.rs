//! A JSON list of objects, read as if it were a sheet.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::sheet::{MOST_CELLS, Sheet, SheetRow, checked_header};
use super::value::Commas;
use crate::diagnostic::{Result, Source, Span, grouped};

type Object = Map<String, Value>;

const SHAPE: &str = "write a list of objects, as in [{\"name\": \"Goblin\", \"size\": 2}]";

pub fn read(source: &Arc<Source>) -> Result<Sheet> {
    let whole: Value = serde_json::from_str(&source.text).map_err(|cause| {
        let line_start: usize =
            source.text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
        let at = line_start + cause.column().saturating_sub(1);
        source.span(at..at + 1).error(format!("this is not JSON: {cause}")).hint(SHAPE)
    })?;
    let top = source.span(0..1);
    let objects = objects(whole).ok_or_else(|| top.error("this JSON holds no list of objects").hint(SHAPE))?;
    let mut columns: IndexMap<String, Vec<(usize, String)>> = IndexMap::new();
    let (mut spans, mut passed) = (Vec::new(), 0);
    for (row, object) in objects.iter().enumerate() {
        spans.push(place_of(object, source, &mut passed));
        flatten("", object, &mut |column, cell| columns.entry(column).or_default().push((row, cell)));
    }
    let header = checked_header(&columns.keys().cloned().collect::<Vec<_>>(), &top)?;
    if header.len() * spans.len() > MOST_CELLS {
        return Err(top
            .error(format!("this file is past the limit of {} cells", grouped(MOST_CELLS as u64)))
            .hint("remove the keys that no rule reads"));
    }
    let mut rows: Vec<SheetRow> =
        spans.into_iter().map(|span| SheetRow { cells: vec![String::new(); header.len()], span }).collect();
    for (column, cells) in columns.into_values().take(header.len()).enumerate() {
        cells.into_iter().for_each(|(row, cell)| rows[row].cells[column] = cell);
    }
    Ok(Sheet { header, header_span: top, rows, commas: Commas::GroupThousands, separator: b',' })
}

/// The list itself, or the longest that an object holds, as `{"count": 2, "results": […]}` does.
fn objects(whole: Value) -> Option<Vec<Object>> {
    match whole {
        Value::Array(items) => {
            items.into_iter().map(|item| if let Value::Object(object) = item { Some(object) } else { None }).collect()
        }
        Value::Object(object) => object.into_values().filter(Value::is_array).filter_map(objects).max_by_key(Vec::len),
        _ => None,
    }
}

/// The line of the object's first text. The parser keeps no places, so it is sought past the last.
fn place_of(object: &Object, source: &Arc<Source>, passed: &mut usize) -> Span {
    const NEAR: usize = 100_000;
    let ahead = &source.text[*passed..source.text.floor_char_boundary(*passed + NEAR)];
    let text = object.values().find(|value| value.is_string()).map(Value::to_string).unwrap_or_default();
    let start = ahead.find(&text).map_or(*passed, |at| *passed + at);
    *passed = if start > *passed { start + text.len() } else { start };
    source.span(start..*passed)
}

/// `{"speed": {"walk": 30}}` gives the column `speed_walk`, and so does a list that starts with that object.
fn flatten(prefix: &str, object: &Object, add: &mut dyn FnMut(String, String)) {
    for (key, value) in object {
        match value.as_array().and_then(|items| items.first()).unwrap_or(value) {
            Value::Object(inner) if prefix.is_empty() => flatten(&format!("{key}_"), inner, add),
            Value::Object(_) => {}
            _ => add(format!("{prefix}{key}"), cell(value)),
        }
    }
}

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.trim().to_owned(),
        Value::Array(items) => format!("[{}]", items.iter().map(cell).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}
