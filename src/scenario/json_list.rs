//! A JSON list of objects, read as if it were a sheet.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;
use serde_json::{Map, Value as Json};

use super::records::SheetRow;
use super::sheet::{MOST_CELLS, Sheet, checked_header, heading};
use super::value::{Commas, Value};
use crate::diagnostic::{Error, Result, Source, Span, Text, grouped, listed};
use crate::limits;
use crate::ordering::Order;

type Fields<'j> = BTreeMap<String, &'j RawValue>;

/// Each with the key that it stands under, if it is in no list.
type Objects<'j> = Vec<(Option<String>, &'j RawValue)>;

const SHAPE: &str = "write a list of objects, as in [{\"name\": \"Goblin\", \"size\": 2}]";

#[derive(Default)]
struct Column {
    cells: Vec<(usize, String)>,
    nested: Vec<(usize, Value)>,
    is_copy: bool,
}

pub fn read(source: &Arc<Source>) -> Result<Sheet> {
    let whole: &RawValue = serde_json::from_str(&source.text).map_err(|cause| {
        let line_start: usize =
            source.text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
        let at = line_start + cause.column().saturating_sub(1);
        source.span(at..at + 1).error(format!("this is not JSON: {cause}")).hint(SHAPE)
    })?;
    let top = source.span(0..1);
    let (objects, warning) =
        objects(whole, &top).ok_or_else(|| top.error("this JSON holds no list of objects").hint(SHAPE))?;
    let (mut columns, mut spans) = (IndexMap::<String, Column>::new(), Vec::new());
    for (row, (key, written)) in objects.into_iter().enumerate() {
        spans.push(span_of(written, source));
        let Value::Record(record) = value(written, source, 0)? else { unreachable!("every row is an object") };
        let object: Map<String, Json> = parsed(written, source)?;
        let name = key.filter(|_| !record.contains_key("name")).map(|key| ("name".to_owned(), Json::String(key)));
        for (key, json) in name.into_iter().chain(object) {
            let nested = record
                .get(&heading(&key))
                .filter(|value| matches!(value, Value::Record(_)) || !value.records().is_empty());
            let column = columns.entry(key.clone()).or_default();
            column.cells.push((row, if nested.is_some() { String::new() } else { cell(&json) }));
            column.nested.extend(nested.map(|nested| (row, nested.clone())));
            for (field, cell) in first_fields(&json) {
                let copy = columns
                    .entry(format!("{key}_{field}"))
                    .or_insert_with(|| Column { is_copy: true, ..Column::default() });
                copy.cells.push((row, cell));
            }
        }
    }
    let header = checked_header(&columns.keys().cloned().collect::<Vec<_>>(), &top)?;
    if header.len() * spans.len() > MOST_CELLS {
        return Err(top
            .error(format!("this file is past the limit of {} cells", grouped(MOST_CELLS as u64)))
            .hint("remove the keys that no rule reads"));
    }
    let rows = spans.into_iter().map(|span| SheetRow {
        cells: vec![String::new(); header.len()],
        span,
        places: Vec::new(),
        error: None,
    });
    let (mut rows, mut nested, mut copies) = (rows.collect::<Vec<_>>(), FxHashMap::default(), Vec::new());
    for (at, column) in columns.into_values().take(header.len()).enumerate() {
        for (row, cell) in column.cells {
            nested.extend((cell == "[]" && !column.nested.is_empty()).then(|| ([row, at], Value::List([].into()))));
            rows[row].cells[at] = cell;
        }
        nested.extend(column.nested.into_iter().map(|(row, value)| ([row, at], value)));
        copies.extend(column.is_copy.then_some(at));
    }
    Ok(Sheet {
        header,
        header_span: top,
        rows,
        commas: Commas::GroupThousands,
        separator: b',',
        nested,
        copies,
        warnings: Vec::from_iter(warning),
    })
}

/// The list itself, or the longest that an object holds, as `{"count": 2, "results": […]}` does, or else an object's own values.
fn objects<'j>(whole: &'j RawValue, top: &Span) -> Option<(Objects<'j>, Option<Error>)> {
    let is_object = |item: &RawValue| item.get().starts_with('{');
    let list = |list: &'j RawValue| {
        let items: Vec<&RawValue> = serde_json::from_str(list.get()).ok()?;
        items
            .iter()
            .all(|item| is_object(item))
            .then(|| items.into_iter().map(|item| (None, item)).collect::<Objects<'j>>())
    };
    let Ok(fields) = serde_json::from_str::<Fields<'j>>(whole.get()) else { return Some((list(whole)?, None)) };
    let mut lists: Vec<(&String, Objects<'j>)> = fields
        .iter()
        .filter_map(|(key, value)| Some((key, list(value)?)))
        .filter(|(_, list)| !list.is_empty())
        .collect();
    lists.order_by_key(|(_, list)| list.len());
    let Some((taken, longest)) = lists.pop() else {
        let mut keyed: Objects<'j> = fields.iter().map(|(key, value)| (Some(key.clone()), *value)).collect();
        keyed.order_by_key(|(_, value)| value.get().as_ptr());
        return keyed.iter().all(|(_, value)| is_object(value)).then_some((keyed, None));
    };
    let others: Vec<String> = lists.iter().map(|(key, _)| format!("`{key}`")).collect();
    let warning =
        top.error(format!("the list `{taken}` is read, since it is the longest, and not {}", listed(&others, 5)));
    Some((longest, (!others.is_empty()).then(|| warning.hint("to read another, save it in a file of its own"))))
}

fn span_of(written: &RawValue, source: &Arc<Source>) -> Span {
    let start = written.get().as_ptr().addr() - source.text.as_ptr().addr();
    source.span(start..start + written.get().len())
}

fn parsed<'j, T: serde::Deserialize<'j>>(written: &'j RawValue, source: &Arc<Source>) -> Result<T> {
    serde_json::from_str(written.get())
        .map_err(|cause| span_of(written, source).error(format!("this is not JSON: {cause}")).hint(SHAPE))
}

/// Each part keeps its place in the file.
fn value(written: &RawValue, source: &Arc<Source>, depth: usize) -> Result<Value> {
    let (span, inner) = (span_of(written, source), |part: &RawValue| value(part, source, depth + 1));
    match written.get().as_bytes()[0] {
        b'{' | b'[' if depth > limits::CELL_NESTING => Err(too_deep(&span)),
        b'{' => {
            let mut fields = Vec::from_iter(parsed::<Fields<'_>>(written, source)?);
            fields.order_by_key(|(_, part)| part.get().as_ptr());
            Ok(Value::Record(Arc::new(
                fields.into_iter().map(|(key, part)| Ok((heading(&key), inner(part)?))).collect::<Result<_>>()?,
            )))
        }
        b'[' => {
            Ok(Value::List(parsed::<Vec<&RawValue>>(written, source)?.into_iter().map(inner).collect::<Result<_>>()?))
        }
        _ => Ok(Value::from_sheet(Text::new(&cell(&parsed(written, source)?), &span), Commas::GroupThousands)),
    }
}

pub(super) fn too_deep(span: &Span) -> Error {
    let start = span.range().start;
    let error = span
        .source
        .span(start..start + 1)
        .error(format!("records and lists are nested past the limit of {}", limits::CELL_NESTING));
    error.hint("remove the parts that no rule reads")
}

/// `{"speed": {"walk": 30}}` also gives the column `speed_walk`, and so does a list that starts with that object.
fn first_fields(json: &Json) -> impl Iterator<Item = (&String, String)> {
    fn first(json: &Json) -> &Json {
        json.as_array().and_then(|items| items.first()).unwrap_or(json)
    }
    let fields = first(json).as_object().into_iter().flatten();
    fields.filter(|(_, field)| !first(field).is_object()).map(|(name, field)| (name, cell(field)))
}

fn cell(json: &Json) -> String {
    match json {
        Json::Null => String::new(),
        Json::String(text) => text.trim().to_owned(),
        Json::Array(items) => format!("[{}]", items.iter().map(cell).collect::<Vec<_>>().join(", ")),
        other => other.to_string(),
    }
}
