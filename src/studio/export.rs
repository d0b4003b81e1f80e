//! A game's files for a download or a link.

use std::io::{Cursor, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use zip::result::ZipResult;
use zip::write::{SimpleFileOptions, ZipWriter};

use super::import::is_mentioned;
use super::protocol::{EncodedFile, Project};
use crate::diagnostic::{Error, Result, is_workbook};
use crate::scenario::rewrite::encoded_like;
use crate::scenario::{Scenario, Texts, plain_name};

/// Those that the scenario reads. If an error stops it early, also those that it names.
pub fn files_in_use(Project { main, files, .. }: &Project) -> Texts {
    let (scenario, read) = Scenario::from_texts_tracking(main, files);
    let only = |is_kept: &dyn Fn(&String) -> bool| -> Texts {
        files.iter().filter(|(name, _)| is_kept(name)).map(|(name, text)| (name.clone(), text.clone())).collect()
    };
    let known = only(&|name| read.contains(name));
    only(&|name| read.contains(name) || (scenario.is_err() && is_mentioned(name, &known)))
}

/// The scenario alone if it needs nothing else, and otherwise a zip archive of all that it needs.
pub fn download(project: &Project, originals: &Texts) -> Result<EncodedFile> {
    let encoded = |(name, text): (String, String)| {
        let original = originals.get(&name).and_then(|bytes| BASE64_STANDARD.decode(bytes).ok());
        let workbook = is_workbook(&name).then(|| BASE64_STANDARD.decode(&text).ok()).flatten();
        (name, workbook.unwrap_or_else(|| encoded_like(&original.unwrap_or_default(), &text)))
    };
    let mut files: Vec<(String, Vec<u8>)> = files_in_use(project).into_iter().map(encoded).collect();
    let (path, bytes) = match files.len() {
        1 => files.remove(0),
        _ => {
            let archive = zipped(&files).map_err(|cause| Error::new(format!("cannot pack the files: {cause}")))?;
            (Path::new(&project.main).with_extension("zip").to_string_lossy().into_owned(), archive)
        }
    };
    Ok(EncodedFile { path, base64: BASE64_STANDARD.encode(bytes) })
}

/// The scenario goes as deep in folders as it must for its `../` paths to stay inside the archive.
fn zipped(files: &[(String, Vec<u8>)]) -> ZipResult<Vec<u8>> {
    let folder = "game/".repeat(files.iter().map(|(name, _)| name.matches("../").count()).max().unwrap_or(0));
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        let path = plain_name(Path::new(&format!("{folder}{}", name.trim_start_matches('/'))));
        archive.start_file(path, SimpleFileOptions::default())?;
        archive.write_all(bytes)?;
    }
    Ok(archive.finish()?.into_inner())
}
