//! A table inside a page, as a link that saves it.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::diagnostic::{Error, Result};
use crate::results::{DISTRIBUTIONS, Listing, Parts, Run};

/// A larger table is only named.
const MOST_ROWS: usize = 10_000;
/// A longer one is zipped, to about a sixth.
const LONGEST_PLAIN: usize = 16_000;

pub fn links(run: &Run) -> Result<Value> {
    let tables = Listing::all_of(run)
        .filter(|table| table.rows(run) > 0)
        .map(|table| link(table, run).map_err(|cause| Error::new(format!("cannot write {}: {cause}", table.file()))));
    tables.chain(run.has_distributions().then(|| Ok(json!({ "name": DISTRIBUTIONS })))).collect()
}

fn link(table: Listing, run: &Run) -> ZipResult<Value> {
    let (name, mut bytes) = (table.file(), Vec::new());
    if table.rows(run) > MOST_ROWS {
        return Ok(json!({ "name": name }));
    }
    table.parts(run).write_csv(&mut bytes)?;
    let url = |kind: &str, bytes: &[u8]| format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
    Ok(match bytes.len() {
        ..=LONGEST_PLAIN => json!({ "name": name, "url": url("text/csv", &bytes) }),
        _ => json!({ "name": format!("{name}.zip"), "url": url("application/zip", &zipped(name, &bytes)?) }),
    })
}

fn zipped(name: &str, bytes: &[u8]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default())?;
    archive.write_all(bytes)?;
    Ok(archive.finish()?.into_inner())
}
