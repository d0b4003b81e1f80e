//! The tables that commands give, as polars dataframes, and their bytes in each format.

use std::sync::Arc;

use polars::prelude::{
    AnyValue, Column, CsvWriter, DataFrame, DataType, IntoColumn, NewChunkedArray, ParquetWriter, PolarsError,
    SerWriter, StringChunked,
};
use serde_json::{Map, Value};

use super::{Metric, Run};
use crate::diagnostic::{Error, Result};
use crate::engine::Outcome;
use crate::scenario::{Scenario, as_cell};

pub fn texts<S: AsRef<str>>(name: &str, values: impl Iterator<Item = S>) -> Column {
    StringChunked::from_iter_values(name.into(), values).into_column()
}

pub fn numbers(name: &str, values: impl Iterator<Item = f64>) -> Column {
    Column::new(name.into(), values.collect::<Vec<f64>>())
}

pub struct Frame(pub DataFrame);

fn failed(cause: PolarsError) -> Error {
    Error::new(format!("cannot build the table: {cause}"))
}

impl Frame {
    pub fn new(columns: Vec<Column>) -> Result<Self> {
        DataFrame::new(columns.first().map_or(0, Column::len), columns).map(Self).map_err(failed)
    }

    /// The columns of the results table, for each scenario's pairings in turn.
    pub fn result_columns(runs: &[(&Scenario, &[Arc<Outcome>])]) -> Vec<Column> {
        let pairings = || {
            runs.iter().flat_map(|(scenario, outcomes)| {
                (0..outcomes.len()).filter(|_| scenario.duel.is_some()).map(|pairing| scenario.pairing(pairing))
            })
        };
        let outcomes = || runs.iter().flat_map(|(_, outcomes)| *outcomes).filter(|outcome| outcome.duel.is_some());
        let duels = || outcomes().filter_map(|outcome| outcome.duel.as_ref());
        let mut columns = vec![
            texts("a", pairings().map(|[a, _]| &a.name)),
            texts("b", pairings().map(|[_, b]| &b.name)),
            texts("engine", duels().map(|duel| duel.engine.name())),
            Column::new("duels".into(), duels().map(|duel| duel.duels()).collect::<Vec<u64>>()),
        ];
        columns.extend(
            Metric::COLUMNS.map(|(name, metric)| numbers(name, outcomes().map(|outcome| metric.of(outcome).value))),
        );
        columns
    }

    /// The columns of the measures table, for each run's measures and pairings in turn.
    pub fn measure_columns(runs: &[&Run]) -> Vec<Column> {
        let rows = || {
            runs.iter().flat_map(|run| {
                (0..run.game.chances.len())
                    .flat_map(move |measure| (0..run.outcomes.len()).map(move |pairing| (run, measure, pairing)))
            })
        };
        let figures =
            || rows().map(|(run, measure, pairing)| Metric::measure(&run.game, measure).of(&run.outcomes[pairing]));
        vec![
            texts("measure", rows().map(|(run, measure, _)| &run.scenario().measures[measure].name.value)),
            texts("a", rows().map(|(run, _, pairing)| &run.scenario().pairing(pairing)[0].name)),
            texts("b", rows().map(|(run, _, pairing)| &run.scenario().pairing(pairing)[1].name)),
            numbers("value", figures().map(|figure| figure.value)),
            numbers("low", figures().map(|figure| figure.interval()[0])),
            numbers("high", figures().map(|figure| figure.interval()[1])),
        ]
    }

    /// With a last column that names the scenario, for output that joins several.
    pub fn of_scenario(mut self, name: &str) -> Result<Self> {
        let column = texts("scenario", std::iter::repeat_n(name, self.0.height()));
        self.0.with_column(column).map_err(failed)?;
        Ok(self)
    }

    /// Text that a spreadsheet would run as a formula gets an apostrophe.
    pub fn csv(&self, header: bool) -> Result<Vec<u8>> {
        let guarded = self.0.columns().iter().map(|column| {
            let name = as_cell(column.name());
            match column.str() {
                Ok(cells) => texts(&name, cells.iter().map(|cell| as_cell(cell.unwrap_or("")))),
                Err(_) => column.clone().with_name(name.as_ref().into()),
            }
        });
        let mut bytes = Vec::new();
        CsvWriter::new(&mut bytes)
            .include_header(header)
            .finish(&mut Self::new(guarded.collect())?.0)
            .map_err(failed)?;
        Ok(bytes)
    }

    pub fn parquet(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        ParquetWriter::new(&mut bytes).set_parallel(false).finish(&mut self.0.clone()).map_err(failed)?;
        Ok(bytes)
    }

    /// An object for each row.
    pub fn json_rows(&self) -> impl Iterator<Item = Value> {
        let cell = |column: &Column, row: usize| match column.get(row).unwrap_or(AnyValue::Null) {
            AnyValue::Boolean(truth) => Value::from(truth),
            AnyValue::Float64(number) => Value::from(number),
            text if column.dtype() == &DataType::String => Value::from(text.str_value()),
            whole => Value::from(whole.extract::<i64>()),
        };
        let row = move |row: usize| {
            self.0.columns().iter().map(|column| (column.name().to_string(), cell(column, row))).collect::<Map<_, _>>()
        };
        (0..self.0.height()).map(row).map(Value::Object)
    }
}

impl Run {
    /// One row for each pairing, and none if there is no duel.
    pub fn results(&self) -> Result<Frame> {
        Frame::new(Frame::result_columns(&[(self.scenario(), &self.outcomes)]))
    }

    pub fn measures(&self) -> Result<Frame> {
        Frame::new(Frame::measure_columns(&[self]))
    }
}
