//! Keys that many kinds of table have.

use super::keys::Section;
use super::model::Notes;
use super::tree::Item;
use crate::diagnostic::{Result, Text, one_line, suggest};

pub fn notes(section: &Section<'_>) -> Result<Notes> {
    let note = |key: &str| section.optional(key, |item| Ok(one_line(&item.text()?.value).into()));
    Ok(Notes { about: note("about")?, assumed: note("assumed")? })
}

pub fn name(item: &Item) -> Result<Text> {
    let text = item.text()?;
    match one_line(&text.value) {
        name if name.is_empty() => {
            Err(item.span.error("this name is empty").hint("give it a name that a report can show"))
        }
        name => Ok(Text { value: name.into(), span: text.span }),
    }
}

pub fn one_of(item: &Item, words: &[&str]) -> Result<usize> {
    let text = item.text()?;
    let at = words.iter().position(|word| word.eq_ignore_ascii_case(text.value.trim()));
    at.ok_or_else(|| {
        text.span.error(format!("`{}` cannot be `{}`", item.key.text(), text.value)).hint(suggest(&text.value, words))
    })
}
