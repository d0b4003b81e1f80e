//! What to try after an error, and the edits that would do it.

use std::collections::BTreeMap;
use std::fmt;

use super::source::Span;
use super::wording::{listed, shortened};
use crate::ordering::Order;

#[derive(Clone)]
pub struct Hint {
    text: String,
    /// What was typed, and each text that could stand in its place.
    replacements: Vec<[String; 2]>,
}

/// A replacement in a user's file.
#[derive(Clone)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Hint {
    pub fn did_you_mean(typed: &str, meant: &str) -> Self {
        Self::from(format!("did you mean `{meant}`?")).replacing(typed, meant)
    }

    pub fn replacing(mut self, typed: &str, meant: &str) -> Self {
        self.replacements.push([typed.to_owned(), meant.to_owned()]);
        self
    }

    /// The replacements that apply, since what was typed is what stands at the error's place.
    pub(super) fn edits(&self, span: &Span) -> Vec<Edit> {
        let applying = self.replacements.iter().filter(|[typed, _]| typed == span.text());
        applying.map(|[_, meant]| Edit { span: span.clone(), text: meant.clone() }).collect()
    }
}

impl From<String> for Hint {
    fn from(text: String) -> Self {
        Self { text, replacements: Vec::new() }
    }
}

impl From<&str> for Hint {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl fmt::Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// "did you mean `hp`?", or failing that a few of the choices.
pub fn suggest<S: AsRef<str>>(typed: &str, choices: impl IntoIterator<Item = S>) -> Hint {
    let choices: Vec<String> = choices.into_iter().map(|choice| choice.as_ref().to_owned()).collect();
    let lower = shortened(&typed.to_lowercase(), 100);
    let distance = |choice: &String| strsim::damerau_levenshtein(&lower, &shortened(&choice.to_lowercase(), 100));
    match choices.iter().min_by_key(|choice| distance(choice)) {
        None => "there is none to choose from here".into(),
        Some(nearest) if distance(nearest) <= lower.chars().count().div_ceil(3) => Hint::did_you_mean(typed, nearest),
        Some(_) => {
            let quoted: Vec<String> = choices.iter().map(|choice| format!("`{choice}`")).collect();
            format!("the choices are {}", listed(&quoted, 14)).into()
        }
    }
}

impl Edit {
    /// The new text of each file that changes. An edit that overlaps an earlier one is not made, and is taken off the list.
    pub fn apply_all(edits: &mut Vec<Self>) -> BTreeMap<String, String> {
        let place = |edit: &Self| (edit.span.range().end, std::cmp::Reverse(edit.span.range().start));
        edits.order_by(|one, other| (&one.span.source.name, place(one)).cmp(&(&other.span.source.name, place(other))));
        edits.dedup_by(|later, earlier| {
            later.span.source.name == earlier.span.source.name && later.span.range().start < earlier.span.range().end
        });
        let edited = |edits: &[Self]| {
            let (source, mut new, mut copied) = (&edits[0].span.source, String::new(), 0);
            for Self { span, text } in edits {
                new.extend([&source.text[copied..span.range().start], text]);
                copied = span.range().end;
            }
            (source.name.clone(), new + &source.text[copied..])
        };
        edits.chunk_by(|one, other| one.span.source.name == other.span.source.name).map(edited).collect()
    }
}
