//! The rows of rosters and tables, in their forms: a TOML table, a range, or a file.

use std::collections::HashSet;
use std::sync::Arc;

use indexmap::IndexMap;

use super::formats::{check_format, file_and_sheet, sheet_of};
use super::model::{Row, size_of};
use super::sheet::{Sheet, heading};
use super::sources::{Sources, beside};
use super::tree::{Content, Item};
use super::value::Value;
use super::{json_list, shapes};
use crate::diagnostic::{Error, Result, Source, Span, Text, grouped, listed, one_line, suggest};
use crate::limits;

/// What the scenario says of how its lists are written.
#[derive(Default)]
pub struct Layout<'a> {
    pub name_column: Option<Text>,
    pub size_column: Option<Text>,
    pub size_order: &'a [String],
    /// In a table, `size` is a column like any other.
    pub is_table: bool,
}

const FORMS: &str = "write a range such as \"1..10\", a file such as \"sizes.csv\", or a [sizes] table of rows";

pub fn read(
    item: &Item,
    layout: &Layout<'_>,
    files: &mut Sources<'_>,
    warnings: &mut Vec<Error>,
) -> Result<Vec<Arc<Row>>> {
    let mut rows: Vec<Row> = match &item.content {
        Content::Table(table) => {
            let mut rows: Vec<Row> = table.iter().map(|(name, row)| table_row(name, row)).collect::<Result<_>>()?;
            let written = table.values().enumerate().flat_map(|(row, item)| {
                let cells = item.table().into_iter().flatten();
                cells.filter_map(move |(column, cell)| Some((row, &**column, cell.text().ok()?)))
            });
            mark_pairs(&mut rows, written);
            rows
        }
        Content::Text(text) if text.value.contains(char::is_alphabetic) => {
            let (file, sheet) = file_and_sheet(text.value.trim());
            let read =
                check_format(file).and_then(|()| files.read(&beside(&Text::new(file, &text.span)), limits::LIST_BYTES));
            let rows = read.and_then(|source| layout.rows_of(&source, sheet, warnings));
            rows.map_err(|error| if error.place().is_some() { error } else { error.at(&text.span) })?
        }
        Content::Text(text) => from_range(text)?,
        _ => return Err(item.mismatch("rows", FORMS)),
    };
    if rows.is_empty() {
        return Err(item.span.error("this list has no rows").hint("add one, such as `Medium = { size = 3 }`"));
    }
    if let Some(row) = rows.get(limits::LIST_ROWS) {
        return Err(too_long(&row.span));
    }
    let has_sizes = !layout.is_table && rows.iter().any(|row| row.cells.contains_key("size"));
    for (row, place) in rows.iter_mut().zip(1..) {
        if row.name.is_empty() {
            return Err(row.span.error("this row has no name").hint("give every row a name"));
        }
        (row.place, row.size) = (place, place as i64);
        if has_sizes {
            layout.settle_size(row);
        }
    }
    warnings.extend(tell_apart(&mut rows));
    Ok(rows.into_iter().map(Arc::new).collect())
}

/// `written` gives cells of text, each with its row's place and its column.
fn mark_pairs<'c>(rows: &mut [Row], written: impl Iterator<Item = (usize, &'c str, Text)>) {
    let mut columns: IndexMap<&str, Vec<(usize, Text)>> = IndexMap::new();
    for (row, column, text) in written.filter(|(.., text)| text.value.contains('/')) {
        columns.entry(column).or_default().push((row, text));
    }
    for (column, cells) in columns {
        let pairs = shapes::pairs(&cells.iter().map(|(_, text)| text).collect::<Vec<_>>());
        for ((row, _), pair) in cells.iter().zip(pairs) {
            if let Some((cell, pair)) = rows[*row].cells.get_mut(column).zip(pair) {
                *cell = pair;
            }
        }
    }
}

fn too_long(span: &Span) -> Error {
    span.error(format!("this list is past the limit of {} rows", grouped(limits::LIST_ROWS as u64)))
        .hint("split it into several files")
}

fn unplaced(name: &str, cells: IndexMap<String, Value>, from_sheet: bool, span: &Span) -> Row {
    Row {
        name: one_line(name),
        size: 0,
        place: 0,
        cells,
        line_up: Vec::new(),
        fights: Vec::new(),
        from_sheet,
        span: span.clone(),
    }
}

fn table_row(name: &str, item: &Item) -> Result<Row> {
    let table = item.table().map_err(|error| error.hint(format!("write `{name} = {{ size = 3 }}`")))?;
    // A column that no rule reads may hold anything, so a mistake counts only once it is read.
    let cell = |item: &Item| {
        table_cell(item, 0).unwrap_or_else(|why| Value::Unclear(Text::new(item.span.text(), &item.span), why))
    };
    Ok(unplaced(name, table.iter().map(|(column, item)| (column.clone(), cell(item))).collect(), false, &item.key))
}

fn table_cell(item: &Item, depth: usize) -> Result<Value> {
    let inner = |item: &Item| table_cell(item, depth + 1);
    match &item.content {
        Content::Table(_) | Content::List(_) if depth == limits::CELL_NESTING => Err(json_list::too_deep(&item.span)),
        Content::Table(fields) => Ok(Value::Record(Arc::new(
            fields.iter().map(|(name, item)| Ok((name.clone(), inner(item)?))).collect::<Result<_>>()?,
        ))),
        Content::List(items) => Ok(Value::List(items.iter().map(inner).collect::<Result<_>>()?)),
        _ => item.value(|text| match Value::cell(text.clone()) {
            number @ (Value::Number(_) | Value::Fraction(_)) => number,
            _ => Value::Formula(text),
        }),
    }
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
    if high.abs_diff(low) >= limits::LIST_ROWS as u64 {
        return Err(too_long(&text.span));
    }
    let row = |size: i64| {
        unplaced(&size.to_string(), IndexMap::from([("size".to_owned(), Value::Number(size))]), false, &text.span)
    };
    Ok((low..=high).map(row).collect())
}

/// The second Goblin becomes `Goblin (2)`.
fn tell_apart(rows: &mut [Row]) -> Option<Error> {
    let mut taken: HashSet<String> = rows.iter().map(|row| row.name.clone()).collect();
    let (mut copies, mut renamed, mut first) = (IndexMap::<String, usize>::new(), Vec::new(), None);
    for row in rows {
        let copy = copies.entry(row.name.clone()).or_default();
        *copy += 1;
        if *copy > 1 {
            while !taken.insert(format!("{} ({copy})", row.name)) {
                *copy += 1;
            }
            row.name = format!("{} ({copy})", row.name);
            renamed.push(format!("`{}`", row.name));
            first.get_or_insert(&row.span);
        }
    }
    let warning = first?.error(format!("names are repeated, so the later rows are called {}", listed(&renamed, 5)));
    Some(warning.hint("to choose their names, rename them in the file"))
}

impl Layout<'_> {
    fn rows_of(&self, source: &Arc<Source>, sheet: Option<&str>, warnings: &mut Vec<Error>) -> Result<Vec<Row>> {
        let [name, size] = [(&self.name_column, "name"), (&self.size_column, "size")]
            .map(|(stated, usual)| stated.as_ref().map_or(usual.to_owned(), |stated| heading(&stated.value)));
        let sheet = sheet_of(source, sheet, &[&name, &size, "name", "size"])?;
        warnings.extend(sheet.warnings.iter().cloned());
        // With two rosters, a stated heading may be that of only one of them.
        let found = |stated: &str, usual: &str| {
            sheet.required(stated).or_else(|error| sheet.required(usual).map_err(|_| error))
        };
        let name_at = match found(&name, "name") {
            // Names down the side often leave their corner blank.
            Err(_)
                if sheet.column("name").is_none()
                    && (self.is_table || sheet.header.first().is_some_and(String::is_empty)) =>
            {
                0
            }
            Err(error) if sheet.column(&name).is_none() && self.name_column.is_none() => {
                return Err(error.hint("say which column holds the names, as in `name_column = \"Monster\"`, or let `sizeup new --roster` find it"));
            }
            other => other?,
        };
        let has_size = !self.is_table && (self.size_column.is_some() || sheet.column("size").is_some());
        let size_at = has_size.then(|| found(&size, "size")).transpose()?;
        let written = sheet.rows.iter().filter(|_| !sheet.header.is_empty());
        let mut rows: Vec<Row> =
            (0..written.clone().count()).map(|row| sheet_row(&sheet, row, name_at, size_at)).collect();
        let slashed = written.enumerate().flat_map(|(at, row)| {
            let columns = sheet.header.iter().enumerate().filter(|(column, _)| row.cells[*column].contains('/'));
            columns.map(move |(column, name)| (at, &**name, row.text(column)))
        });
        mark_pairs(&mut rows, slashed);
        Ok(rows)
    }

    /// A size that cannot be read is an error only if `only` keeps its row.
    fn settle_size(&self, row: &mut Row) {
        let cell = row.cells.get("size").cloned().unwrap_or_else(|| Value::Formula(Text::new("", &row.span)));
        let written = cell.to_string();
        let size = size_of(&written, self.size_order).or_else(|| cell.amount()?.whole());
        let settled = size.map_or_else(
            || {
                let span = if let Value::Formula(text) = &cell { &text.span } else { &row.span };
                Value::Unclear(Text::new(&written, span), self.bad_size(&row.name, &written, span))
            },
            Value::Number,
        );
        row.size = size.unwrap_or(i64::MAX);
        row.cells.insert("size".to_owned(), settled);
    }

    fn bad_size(&self, name: &str, written: &str, span: &Span) -> Error {
        let (problem, hint) = match (written, self.size_order) {
            ("", _) => ("no `size`".to_owned(), "give it one, or leave the row out with `only`".to_owned()),
            (_, []) => (
                format!("the `size` `{written}`, which is not a whole number"),
                "write a whole number, or list the words from the smallest, as in `size_order = [\"Small\", \"Large\"]`".to_owned(),
            ),
            _ => (format!("the `size` `{written}`, which is not in `size_order`"), format!("add it there, or leave the row out with `only`; {}", suggest(written, self.size_order))),
        };
        span.error(format!("row `{name}` has {problem}")).hint(hint)
    }
}

fn sheet_row(sheet: &Sheet, place: usize, name_at: usize, size_at: Option<usize>) -> Row {
    let (row, value) = (&sheet.rows[place], |at: usize| sheet.value(place, at));
    let mut cells: IndexMap<String, Value> = IndexMap::new();
    for (at, column) in sheet.header.iter().enumerate().filter(|(at, column)| *at != name_at && !column.is_empty()) {
        let cell =
            if cells.contains_key(column) { Value::Unclear(row.text(at), sheet.repeated(column)) } else { value(at) };
        cells.insert(column.clone(), cell);
    }
    cells.extend(size_at.map(|at| ("size".to_owned(), value(at))));
    unplaced(&row.cells[name_at], cells, true, &row.span)
}
