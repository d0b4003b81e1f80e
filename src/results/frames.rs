//! Polars dataframes, and their bytes in each format.

use std::io::{self, Write};
use std::sync::PoisonError;

use polars::prelude::{
    AnyValue, Column, CsvWriter, DataFrame, DataType, GroupsIndicator, IntoColumn, NewChunkedArray, ParquetWriter,
    PolarsError, SerWriter, StringChunked,
};
use polars_parquet::write::KeyValue;
use serde_json::{Map, Value};

use super::products::MARK;
use crate::diagnostic::{Error, Result};
use crate::scenario::{Scenario, Value as Cell, as_cell};

pub fn texts<S: AsRef<str>>(name: &str, values: impl Iterator<Item = S>) -> Column {
    StringChunked::from_iter_values(name.into(), values).into_column()
}

pub fn numbers(name: &str, values: impl Iterator<Item = f64>) -> Column {
    Column::new(name.into(), values.collect::<Vec<f64>>())
}

/// Numbers if all the values are. A name that one of the `others` has gets the prefix.
pub fn value_column(name: &str, values: &[&Cell], prefix: &str, others: &[Column]) -> Column {
    let is_taken = others.iter().any(|column| column.name() == name);
    let name = if is_taken { format!("{prefix}_{name}") } else { name.to_owned() };
    if let Some(whole) = values.iter().map(|value| value.number()).collect::<Option<Vec<i64>>>() {
        return Column::new(name.into(), whole);
    }
    match values.iter().map(|value| Some(value.amount()?.to_f64())).collect::<Option<Vec<f64>>>() {
        Some(amounts) => Column::new(name.into(), amounts),
        None => texts(&name, values.iter().map(ToString::to_string)),
    }
}

/// Adds a column for each param of `[across]`, given each row's scenario and setting.
pub fn with_settings<'s>(
    mut columns: Vec<Column>,
    like: &Scenario,
    rows: impl Iterator<Item = (&'s Scenario, usize)> + Clone,
) -> Vec<Column> {
    for axis in &like.across {
        let values: Vec<&Cell> =
            rows.clone().map(|(scenario, setting)| scenario.param_in(setting, &axis.param)).collect();
        // A part of a table may hold only the numbers of an axis that has words too.
        let has_words = axis.values.iter().any(|value| value.amount().is_none());
        let column = value_column(&axis.param, &values, "across", &columns);
        columns.push(if has_words { texts(column.name(), values.iter().map(ToString::to_string)) } else { column });
    }
    columns
}

/// The places of the rows that agree in every key, group by group.
pub fn gathered(keys: Vec<Column>) -> Result<Vec<Vec<usize>>> {
    let frame = Frame::new(keys)?.0;
    let groups = frame.group_by_stable(frame.get_column_names_owned()).map_err(failed)?;
    let places = groups.get_groups().iter().map(|group| match group {
        GroupsIndicator::Idx((_, places)) => places.iter().map(|&at| at as usize).collect(),
        GroupsIndicator::Slice([first, count]) => (first as usize..(first + count) as usize).collect(),
    });
    Ok(places.collect())
}

#[derive(Clone)]
pub struct Frame(pub DataFrame);

fn failed(cause: PolarsError) -> Error {
    Error::new(format!("cannot build the table: {cause}"))
}

/// Keeps the kind of a failure to write, such as a full disk or a closed pipe.
fn unwritten(cause: PolarsError) -> io::Error {
    match cause {
        PolarsError::IO { error, .. } => error.kind().into(),
        other => io::Error::other(other),
    }
}

impl Frame {
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        DataFrame::new(columns.first().map_or(0, Column::len), columns).map(Self).map_err(failed)
    }

    /// Text that a spreadsheet would run as a formula gets an apostrophe.
    fn guarded(&self) -> Result<Self> {
        let guarded = self.0.columns().iter().map(|column| {
            let name = as_cell(column.name());
            match column.str() {
                Ok(cells) => texts(&name, cells.iter().map(|cell| as_cell(cell.unwrap_or("")))),
                Err(_) => column.clone().with_name(name.as_ref().into()),
            }
        });
        Self::new(guarded.collect())
    }

    fn json_row(&self, row: usize) -> Value {
        let cell = |column: &Column| match column.get(row).unwrap_or(AnyValue::Null) {
            AnyValue::Boolean(truth) => Value::from(truth),
            AnyValue::Float64(number) => Value::from(number),
            text if column.dtype() == &DataType::String => Value::from(text.str_value()),
            whole => Value::from(whole.extract::<i64>()),
        };
        self.0.columns().iter().map(|column| (column.name().to_string(), cell(column))).collect::<Map<_, _>>().into()
    }
}

/// The parts of one table, in order, so that a huge one is never whole in memory.
pub trait Parts: IntoIterator<Item = Result<Frame>> + Sized {
    fn write_csv(self, out: &mut dyn Write) -> io::Result<()> {
        self.into_iter().enumerate().try_for_each(|(at, part)| {
            let mut part = part.and_then(|part| part.guarded()).map_err(io::Error::other)?;
            CsvWriter::new(&mut *out).include_header(at == 0).finish(&mut part.0).map_err(unwritten)
        })
    }

    /// A list with an object for each row.
    fn write_json(self, out: &mut dyn Write) -> io::Result<()> {
        let mut separator = "";
        out.write_all(b"[")?;
        for part in self {
            let part = part.map_err(io::Error::other)?;
            for row in 0..part.0.height() {
                write!(out, "{}\n  {}", std::mem::replace(&mut separator, ","), part.json_row(row))?;
            }
        }
        out.write_all(b"\n]\n")
    }

    fn write_parquet(self, out: &mut dyn Write) -> io::Result<()> {
        let mut parts = self.into_iter().map(|part| part.map_err(io::Error::other));
        let Some(first) = parts.next().transpose()? else { return Ok(()) };
        let mut writer = ParquetWriter::new(out).set_parallel(false).batched(first.0.schema()).map_err(unwritten)?;
        [Ok(first)].into_iter().chain(parts).try_for_each(|part| writer.write_batch(&part?.0).map_err(unwritten))?;
        // In place of the Arrow schema, whose string views many readers cannot open.
        let mark = vec![KeyValue { key: "note".to_owned(), value: Some(MARK.to_owned()) }];
        let mut file = writer.get_writer().lock().unwrap_or_else(PoisonError::into_inner);
        file.end(Some(mark)).map(drop).map_err(unwritten)
    }
}

impl<I: IntoIterator<Item = Result<Frame>>> Parts for I {}
