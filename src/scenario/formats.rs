//! Reading a list in the format that its file's name gives.

use std::path::Path;
use std::sync::Arc;

use super::sheet::Sheet;
use super::{json_list, workbook};
use crate::diagnostic::{Error, Result, Source, is_workbook};
use crate::limits;

/// Each with its extensions. A file with any other name is text with separators.
const UNREAD: [(&str, &[&str]); 10] = [
    ("YAML", &["yaml", "yml"]),
    ("XML", &["xml", "cat", "gst"]),
    ("TOML", &["toml"]),
    ("JSON Lines", &["jsonl", "ndjson"]),
    ("a web page", &["html", "htm"]),
    ("a document", &["md", "pdf", "doc", "docx", "odt", "rtf"]),
    ("a workbook of another kind", &["xls", "xlsb", "numbers", "fods"]),
    ("a database", &["db", "sqlite", "parquet"]),
    ("an archive", &["zip", "gz", "7z"]),
    ("source code", &["js", "ts", "py", "lua"]),
];

/// A list's file, and the sheet of it that is meant, as in `monsters.xlsx#Beasts`.
pub fn file_and_sheet(written: &str) -> (&str, Option<&str>) {
    let mut splits = written.match_indices('#').map(|(at, _)| (&written[..at], Some(&written[at + 1..])));
    splits.find(|(file, _)| is_workbook(file)).unwrap_or((written, None))
}

fn extension(name: &str) -> String {
    Path::new(name).extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn check_format(name: &str) -> Result<()> {
    UNREAD.iter().find(|(_, extensions)| extensions.contains(&&*extension(name))).map_or(Ok(()), |(format, _)| {
        Err(Error::new(format!("{name} is {format}, which sizeup does not read as a list"))
            .hint("save it as CSV, JSON, .xlsx or .ods"))
    })
}

/// `likely` are headings that tell the header from a title above it.
pub fn sheet_of(source: &Arc<Source>, sheet: Option<&str>, likely: &[&str]) -> Result<Sheet> {
    match &*extension(&source.name) {
        "json" => json_list::read(source),
        _ if is_workbook(&source.name) => workbook::read(source, sheet, likely),
        _ => Sheet::read(source, likely, limits::LIST_ROWS),
    }
}
