//! A table inside a page, as a link that saves it.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::diagnostic::{Error, Result};

/// A longer table is zipped, to about a sixth.
const LONGEST_PLAIN: usize = 16_000;

/// With no bytes, it is only named.
pub fn link(name: &str, bytes: Option<&[u8]>) -> Result<Value> {
    let url = |kind: &str, bytes: &[u8]| format!("data:{kind};base64,{}", BASE64_STANDARD.encode(bytes));
    Ok(match bytes {
        None => json!({ "name": name }),
        Some(bytes) if bytes.len() <= LONGEST_PLAIN => json!({ "name": name, "url": url("text/csv", bytes) }),
        Some(bytes) => {
            let zipped = zipped(name, bytes).map_err(|cause| Error::new(format!("cannot zip {name}: {cause}")))?;
            json!({ "name": format!("{name}.zip"), "url": url("application/zip", &zipped) })
        }
    })
}

fn zipped(name: &str, bytes: &[u8]) -> ZipResult<Vec<u8>> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    archive.start_file(name, SimpleFileOptions::default())?;
    archive.write_all(bytes)?;
    Ok(archive.finish()?.into_inner())
}
