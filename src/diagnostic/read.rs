//! Reading a user's file as text. A workbook is held as Base64, so that it is hashed, stored and shared as any file is.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Error, Result, Source};

pub fn is_workbook(name: &str) -> bool {
    [".xlsx", ".xlsm", ".ods"].iter().any(|extension| name.trim().to_lowercase().ends_with(extension))
}

impl Source {
    pub fn workbook_bytes(&self) -> Result<Vec<u8>> {
        BASE64_STANDARD
            .decode(&self.text)
            .map_err(|_| Error::new(format!("{} is no workbook", self.name)).hint("add the file again"))
    }

    pub fn read(path: &Path, most_bytes: u64) -> Result<Arc<Self>> {
        let name = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path).and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes)).map_err(|cause| {
            Error::new(format!("cannot read {name}: {cause}")).hint("check the path and its spelling")
        })?;
        if bytes.len() as u64 > most_bytes {
            let limit = most_bytes >> 20;
            return Err(Error::new(format!("{name} is larger than the limit of {limit} MB"))
                .hint("check that this is the file you meant"));
        }
        Self::decode(name, &bytes)
    }

    /// UTF-8, or UTF-16 with a byte-order mark.
    pub fn decode(name: String, bytes: &[u8]) -> Result<Arc<Self>> {
        if is_workbook(&name) {
            return Ok(Self::new(name, &BASE64_STANDARD.encode(bytes)));
        }
        let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
        let source = Self::new(name, &text);
        if malformed {
            let at = source.text.find('\u{fffd}').unwrap_or(0);
            return Err(source
                .span(at..at)
                .error("this file is not UTF-8 text")
                .hint("save it as UTF-8 (in a spreadsheet: \"CSV UTF-8\")"));
        }
        Ok(source)
    }
}
