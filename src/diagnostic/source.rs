//! Users' text, with enough of its origin to point back at it.

use std::fmt;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::{Error, Result};

/// A whole file, or a command-line argument that stands for one.
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: &str) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n") })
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
        let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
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

    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let end = self.text.ceil_char_boundary(range.end.min(self.text.len()));
        let start = self.text.floor_char_boundary(range.start.min(end));
        Span { source: Arc::clone(self), start: start as u32, end: end as u32 }
    }
}

/// A stretch of a [`Source`].
#[derive(Clone)]
pub struct Span {
    pub source: Arc<Source>,
    start: u32,
    end: u32,
}

impl Span {
    pub fn range(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    pub fn line(&self) -> usize {
        self.source.text[..self.start as usize].matches('\n').count() + 1
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, self.line())
    }
}

/// A string from a file, unquoted.
#[derive(Clone, Debug)]
pub struct Text {
    pub value: Arc<str>,
    pub span: Span,
}

impl Text {
    /// `written` covers the string with its quotes.
    pub fn new(value: &str, written: &Span) -> Self {
        let start = written.range().start;
        let span = match written.text().find(value) {
            Some(offset) if !value.is_empty() => written.source.span(start + offset..start + offset + value.len()),
            _ => written.clone(),
        };
        Self { value: value.into(), span }
    }

    /// Text that comes from no file, such as an argument.
    pub fn standalone(origin: &str, value: &str) -> Self {
        let source = Source::new(origin, value);
        Self { value: source.text.as_str().into(), span: source.span(0..source.text.len()) }
    }

    /// Where a part of the value stands. Escapes shift offsets, so a string with any is shown whole.
    pub fn part(&self, range: Range<usize>) -> Span {
        let whole = self.span.range();
        if whole.len() != self.value.len() {
            return self.span.clone();
        }
        self.span.source.span(whole.start + range.start..whole.start + range.end)
    }
}
