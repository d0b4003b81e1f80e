//! The one error type: a cause, a place, and what to try.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::hint::{Edit, Hint};
use super::source::Span;

/// What every fallible function of this crate returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Something wrong with a scenario, a command or a file.
///
/// It displays as a message for the designer, with the file, the line, the text and a hint.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    message: String,
    span: Option<Span>,
    notes: Vec<String>,
    hint: Option<Hint>,
    is_too_large: bool,
    upgrade: Option<Edit>,
}

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            message: message.into(),
            span: None,
            notes: Vec::new(),
            hint: None,
            is_too_large: false,
            upgrade: None,
        }))
    }

    /// Gives the error a place, unless it has one.
    pub(crate) fn at(mut self, span: &Span) -> Self {
        self.0.span.get_or_insert_with(|| span.clone());
        self
    }

    pub(crate) fn hint(mut self, hint: impl Into<Hint>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Marks a refusal to solve a game that is valid.
    pub(crate) fn too_large(mut self) -> Self {
        self.0.is_too_large = true;
        self
    }

    pub(crate) fn is_too_large(&self) -> bool {
        self.0.is_too_large
    }

    /// Gives the edit that `sizeup upgrade` makes, which keeps what the text meant before it was an error.
    pub(crate) fn upgraded_by(mut self, span: &Span, text: impl Into<String>) -> Self {
        self.0.upgrade = Some(Edit { span: span.clone(), text: text.into() });
        self
    }

    pub(crate) fn upgrade(&self) -> Option<&Edit> {
        self.0.upgrade.as_ref()
    }

    /// The edits that would each fix it.
    pub(crate) fn fixes(&self) -> Vec<Edit> {
        let hinted = self.0.hint.as_ref().zip(self.0.span.as_ref()).map(|(hint, span)| hint.edits(span));
        hinted.filter(|edits| !edits.is_empty()).unwrap_or_else(|| self.0.upgrade.iter().cloned().collect())
    }

    /// The cause and the hint, with no place.
    pub(crate) fn summary(&self) -> String {
        self.0.hint.as_ref().map_or_else(|| self.0.message.clone(), |hint| format!("{} ({hint})", self.0.message))
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.message
    }

    /// Its file and its offset there.
    pub(crate) fn place(&self) -> Option<(&str, usize)> {
        self.0.span.as_ref().map(|span| (span.source.name.as_str(), span.range().start))
    }

    pub(crate) fn line(&self) -> Option<usize> {
        self.0.span.as_ref().map(Span::line)
    }

    /// The cause and its place, on one line.
    pub(crate) fn brief(&self) -> String {
        self.0.span.as_ref().map_or_else(|| self.0.message.clone(), |span| format!("{} ({span:?})", self.0.message))
    }

    /// The cause, its place and the hint, as a sentence for a report.
    pub(crate) fn as_sentence(&self) -> String {
        let hint = self.0.hint.as_ref().map(|hint| format!(": {hint}")).unwrap_or_default();
        let place = self.0.span.as_ref().map(|span| {
            let file = std::path::Path::new(&span.source.name).file_name().unwrap_or_default();
            format!("In {}, line {}, ", file.display(), span.line())
        });
        format!("{}{}{hint}.", place.unwrap_or_default(), self.0.message)
    }

    pub(crate) fn as_warning(&self) -> String {
        self.render(Level::WARNING)
    }

    fn render(&self, level: Level<'_>) -> String {
        let Details { message, span, notes, hint, .. } = &*self.0;
        let message = super::wording::shortened(message, 400);
        let mut group = Group::with_title(level.primary_title(&message));
        if let Some(span) = span {
            let (text, range) = (&span.source.text, span.range());
            let start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
            let end = text[range.start..].find('\n').map_or(text.len(), |at| range.start + at);
            // A line can be megabytes long: quote only the part near the error.
            let start = text.floor_char_boundary(start.max(range.start.saturating_sub(2_000)));
            let end = text.ceil_char_boundary(end.min(range.start + 2_000));
            let marked = range.start - start..range.end.min(end) - start;
            group = group.element(
                Snippet::source(&text[start..end])
                    .path(&span.source.name)
                    .line_start(span.line())
                    .annotation(AnnotationKind::Primary.span(marked)),
            );
        }
        group = group.elements(notes.iter().map(|note| Level::NOTE.message(note)));
        group = group.elements(hint.iter().map(|hint| Level::HELP.with_name("hint").message(hint.to_string())));
        Renderer::plain().render(&[group])
    }
}

impl Span {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::new(message).at(self)
    }

    /// An error for text with several meanings. Each choice is a replacement for the text, and what that means.
    /// The last is the meaning that earlier releases gave it.
    pub fn ambiguous(&self, message: impl Into<String>, choices: &[(String, &str)]) -> Error {
        let offered: Vec<String> = choices.iter().map(|(text, meaning)| format!("`{text}` {meaning}")).collect();
        let (earlier, _) = choices.last().expect("an ambiguity has choices");
        let hint = Hint::from(format!("write {}", offered.join(", or ")));
        let hint = choices.iter().fold(hint, |hint, (text, _)| hint.replacing(self.text(), text));
        self.error(message).hint(hint).upgraded_by(self, earlier)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(Level::ERROR))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
