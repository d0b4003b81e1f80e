//! Tables as polars dataframes, for the library's users and for Parquet files.

use std::io::{self, Write};

use polars::prelude::{
    Column as Series, CompatLevel, DataFrame, IntoColumn, NewChunkedArray, PolarsError, SchemaExt, StringChunked,
};
use polars_parquet::write::{
    CompressionOptions, FileWriter, StatisticsOptions, Version, WriteOptions, get_dtype_encoding, row_group_iter,
};

use super::frames::{Cells, Column, Frame, Parts};
use crate::diagnostic::{Error, Result};

impl Frame {
    pub fn into_dataframe(self) -> Result<DataFrame> {
        let series = |Column { name, cells }: Column| match cells {
            Cells::Texts(joined, edges) => {
                let cells = edges.windows(2).map(|ends| &joined[ends[0]..ends[1]]);
                StringChunked::from_iter_values(name.into(), cells).into_column()
            }
            Cells::Numbers(cells) => Series::new(name.into(), cells),
            Cells::Wholes(cells) => Series::new(name.into(), cells),
            Cells::Counts(cells) => Series::new(name.into(), cells),
            Cells::Truths(cells) => Series::new(name.into(), cells),
        };
        let frame = DataFrame::new(self.height(), self.0.into_iter().map(series).collect());
        frame.map_err(|cause| Error::new(format!("cannot build the table: {cause}")))
    }
}

/// Keeps the kind of a failure to write, such as a full disk.
fn unwritten(cause: PolarsError) -> io::Error {
    match cause {
        PolarsError::IO { error, .. } => error.kind().into(),
        other => io::Error::other(other),
    }
}

/// Polars' own `ParquetWriter` would bring every codec and reader into the build.
pub fn write_parquet(parts: impl Parts, out: &mut dyn Write) -> io::Result<()> {
    let mut parts = parts.into_iter().map(|part| part.into_dataframe().map_err(io::Error::other));
    let Some(first) = parts.next().transpose()? else { return Ok(()) };
    let options = WriteOptions {
        statistics: StatisticsOptions::default(),
        compression: CompressionOptions::Snappy,
        version: Version::V1,
        data_page_size: None,
    };
    let mut file =
        FileWriter::try_new(out, first.schema().to_arrow(CompatLevel::newest()), options).map_err(unwritten)?;
    for part in [Ok(first)].into_iter().chain(parts) {
        for rows in part?.iter_chunks(CompatLevel::newest(), false).filter(|rows| !rows.is_empty()) {
            let encodings = file.schema().iter_values().map(|field| get_dtype_encoding(&field.dtype)).collect();
            let (count, fields) = (rows.len() as u64, file.parquet_schema().fields().to_vec());
            file.write(count, row_group_iter(rows, encodings, fields, options)).map_err(unwritten)?;
        }
    }
    // Metadata of our own, though empty, takes the place of the Arrow schema, whose string views many readers cannot open.
    file.end(Some(Vec::new())).map(drop).map_err(unwritten)
}
