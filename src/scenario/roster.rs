//! Rosters in their three forms: a table, a range and a CSV file.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;

use super::extends::{Sources, beside};
use super::model::{Row, Value};
use super::read::value;
use super::sheet::Sheet;
use super::tree::{Content, Item};
use crate::diagnostic::{Error, Result, Span, Text, grouped, one_line};
use crate::limits;

pub fn read(item: &Item, files: &mut Sources) -> Result<Vec<Arc<Row>>> {
    let rows = match &item.content {
        Content::Table(table) => table.iter().map(|(name, row)| table_row(name, row)).collect::<Result<_>>()?,
        Content::Text(text) if text.value.contains(char::is_alphabetic) => from_sheet(text, files)?,
        Content::Text(text) => from_range(text)?,
        _ => return Err(item.mismatch("a roster", FORMS)),
    };
    if rows.is_empty() {
        return Err(item.span.error("this roster has no rows").hint("add one, such as `Medium = { size = 3 }`"));
    }
    if let Some(row) = rows.get(limits::ROSTER_ROWS) {
        return Err(too_long(&row.span));
    }
    let mut seen: HashMap<&str, &Span> = HashMap::new();
    for row in &rows {
        if row.name.is_empty() {
            return Err(row.span.error("this row has no name").hint("give every row a name"));
        }
        if let Some(first) = seen.insert(&row.name, &row.span) {
            return Err(row
                .span
                .error(format!("the name `{}` is repeated", row.name))
                .hint(format!("it is first used on line {}: rename one", first.line())));
        }
    }
    Ok(rows.into_iter().map(Arc::new).collect())
}

const FORMS: &str = "write a range such as \"1..10\", a file such as \"sizes.csv\", or a [sizes] table of rows";

fn too_long(span: &Span) -> Error {
    span.error(format!("this roster is past the limit of {} rows", grouped(limits::ROSTER_ROWS as u64)))
        .hint("split it into several scenarios")
}

fn table_row(name: &str, item: &Item) -> Result<Row> {
    let table = item.table().map_err(|error| error.hint(format!("write `{name} = {{ size = 3 }}`")))?;
    let size = table
        .get("size")
        .ok_or_else(|| item.key.error(format!("row `{name}` has no `size`")).hint("add `size = 3`, in lower case"))?;
    // A column that no rule reads may hold anything, so a fraction is an error only once it is read.
    let cell = |item: &Item| value(item).unwrap_or_else(|_| Value::Formula(Text::new(item.span.text(), &item.span)));
    let cells = table.iter().map(|(column, item)| (column.clone(), cell(item))).collect();
    Ok(Row { name: one_line(name), size: size.whole()?, cells, from_sheet: false, span: item.key.clone() })
}

fn from_range(text: &Text) -> Result<Vec<Row>> {
    let plain = text.value.replace('−', "-");
    let ends = plain
        .split_once("..")
        .and_then(|(low, high)| Some((low.trim().parse::<i64>().ok()?, high.trim().parse::<i64>().ok()?)));
    let (low, high) = ends.ok_or_else(|| text.span.error(format!("`{}` is not a range", text.value)).hint(FORMS))?;
    if low > high {
        return Err(text.span.error("this range runs backward").hint(format!("write \"{high}..{low}\"")));
    }
    if high.abs_diff(low) >= limits::ROSTER_ROWS as u64 {
        return Err(too_long(&text.span));
    }
    let row = |size: i64| Row {
        name: size.to_string(),
        size,
        cells: IndexMap::from([("size".to_owned(), Value::Number(size))]),
        from_sheet: false,
        span: text.span.clone(),
    };
    Ok((low..=high).map(row).collect())
}

fn from_sheet(path: &Text, files: &mut Sources) -> Result<Vec<Row>> {
    let source = files.read(&beside(path)).map_err(|error| error.at(&path.span))?;
    let sheet = Sheet::read(&source, &["name", "size"], limits::ROSTER_ROWS)?;
    let (name_at, size_at) = (sheet.column("name"), sheet.column("size"));
    let rows = sheet.rows.iter().map(|row| {
        let name = one_line(&row.cells[name_at]);
        let size = row.text(size_at);
        let Some(size) = Value::typed(size.clone()).number() else {
            let problem = if size.value.is_empty() {
                "no `size`".to_owned()
            } else {
                format!("the `size` `{}`, which is not a whole number", size.value)
            };
            return Err(size
                .span
                .error(format!("row `{name}` has {problem}"))
                .hint("every row needs a whole number there, such as 3"));
        };
        let columns = sheet.header.iter().enumerate().filter(|(at, column)| *at != name_at && !column.is_empty());
        let cells = columns.map(|(at, column)| (column.clone(), Value::typed(row.text(at)))).collect();
        Ok(Row { name, size, cells, from_sheet: true, span: row.span.clone() })
    });
    rows.collect()
}
