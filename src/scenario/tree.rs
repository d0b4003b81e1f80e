//! TOML as a tree in which every key and value knows its file and place.

use std::sync::Arc;

use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

use super::value::Value;
use crate::diagnostic::{Error, Hint, Result, Source, Span, Text, grouped};
use crate::fraction::Fraction;
use crate::limits;

pub type Items = IndexMap<String, Item>;

#[derive(Clone)]
pub struct Item {
    pub content: Content,
    pub span: Span,
    /// Where its key stands; for an item of a list, the item.
    pub key: Span,
}

#[derive(Clone)]
pub enum Content {
    Text(Text),
    Whole(i64),
    Fraction(f64),
    Truth(bool),
    List(Vec<Item>),
    Table(Box<Items>),
}

pub fn parse(source: &Arc<Source>) -> Result<Item> {
    if source.text.matches([',', '=', '.', '[', '{', '\n']).count() > 2 * limits::FILE_VALUES {
        let most = grouped(limits::FILE_VALUES as u64);
        return Err(Error::new(format!("{} is past the limit of {most} values or lines in a file", source.name))
            .hint("shorten its longest lists"));
    }
    let table = DeTable::parse(&source.text).map_err(|error| {
        let span = source.span(error.span().unwrap_or(0..0));
        span.error(error.message()).hint(syntax_hint(&span, error.message()))
    })?;
    convert(source, &DeValue::Table(table.into_inner()), source.span(0..0), source.span(0..0))
}

fn syntax_hint(span: &Span, message: &str) -> &'static str {
    let line = span.source.text.lines().nth(span.line() - 1).unwrap_or("");
    if message.contains("duplicate") {
        "each name may stand only once in its table; rules are written `[[rule]]`, with two brackets"
    } else if line.contains(['“', '”', '‘', '’']) {
        "type straight quotes (\" or ') in place of the curly ones"
    } else if line.contains(['−', '–', '—']) {
        "type a plain minus sign, `-`"
    } else if line.contains('\u{a0}') {
        "this line has a no-break space: type a plain space in its place"
    } else if line
        .split('=')
        .next()
        .is_some_and(|key| key.contains(|c: char| c.is_alphabetic() && !c.is_ascii()) && !key.contains('"'))
    {
        "put quotes around a name that has letters beyond A to Z, as in \"Bär\" = { size = 3 }"
    } else {
        "write `key = value`, with quotes around text, formulas and names with spaces, as in fist = \"1d6\""
    }
}

fn convert(source: &Arc<Source>, value: &DeValue<'_>, span: Span, key: Span) -> Result<Item> {
    let content = match value {
        DeValue::String(text) => Content::Text(Text::new(text, &span)),
        DeValue::Integer(whole) => Content::Whole(
            i64::from_str_radix(whole.as_str(), whole.radix())
                .map_err(|_| span.error("this number is too large").hint("whole numbers have 64 bits"))?,
        ),
        DeValue::Float(fraction) => Content::Fraction(fraction.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(truth) => Content::Truth(*truth),
        DeValue::Datetime(_) => Content::Text(Text::new(span.text(), &span)),
        DeValue::Array(items) => Content::List(
            items
                .iter()
                .map(|item| convert(source, item.get_ref(), source.span(item.span()), source.span(item.span())))
                .collect::<Result<_>>()?,
        ),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                let item = convert(source, value.get_ref(), source.span(value.span()), source.span(key.span()))?;
                Ok((key.get_ref().to_string(), item))
            });
            Content::Table(Box::new(entries.collect::<Result<_>>()?))
        }
    };
    Ok(Item { content, span, key })
}

impl Item {
    pub fn mismatch(&self, wanted: &str, hint: impl Into<Hint>) -> Error {
        let found = match self.content {
            Content::Text(_) => "text",
            Content::Whole(_) => "a whole number",
            Content::Fraction(_) => "a fraction",
            Content::Truth(_) => "true or false",
            Content::List(_) => "a list",
            Content::Table(_) => "a table",
        };
        self.span.error(format!("expected {wanted} here, found {found}")).hint(hint)
    }

    pub fn table(&self) -> Result<&Items> {
        match &self.content {
            Content::Table(table) => Ok(table),
            _ => Err(self.mismatch("a table", "write `{ key = value }`, or a `[heading]` with one pair of brackets")),
        }
    }

    /// What these keys lead to.
    pub fn at(&self, path: &[impl AsRef<str>]) -> Option<&Self> {
        path.iter().try_fold(self, |item, key| item.table().ok()?.get(key.as_ref()))
    }

    pub fn text(&self) -> Result<Text> {
        match &self.content {
            Content::Text(text) => Ok(text.clone()),
            _ => Err(self.mismatch("text", "put it in quotes")),
        }
    }

    /// A formula, or a bare value that stands for one.
    pub fn formula(&self) -> Result<Text> {
        match &self.content {
            Content::Whole(whole) => Ok(Text::new(&whole.to_string(), &self.span)),
            Content::Fraction(_) => Ok(Text::new(self.span.text(), &self.span)),
            Content::Truth(truth) => Ok(Text::new(&truth.to_string(), &self.span)),
            _ => self.text(),
        }
    }

    pub fn whole(&self) -> Result<i64> {
        match self.content {
            Content::Whole(whole) => Ok(whole),
            _ => Err(self.mismatch("a whole number", "write a number such as 3, with no quotes and no decimal point")),
        }
    }

    pub fn fraction(&self) -> Result<f64> {
        match self.content {
            Content::Whole(whole) => Ok(whole as f64),
            Content::Fraction(fraction) if !fraction.is_nan() => Ok(fraction),
            _ => Err(self.mismatch("a number", "write a number such as 0.4, with no quotes")),
        }
    }

    /// A number just as it was written, with no rounding.
    pub fn exact(&self) -> Result<Fraction> {
        let written = match &self.content {
            Content::Whole(whole) => return Ok((*whole).into()),
            Content::Fraction(_) => self.span.text().replace('_', ""),
            _ => return Err(self.mismatch("a number", "write a number such as 3 or 1.5, with no quotes")),
        };
        Fraction::parse(&written)
            .ok_or_else(|| self.span.error("this number cannot be held exactly").hint("use at most 18 digits"))
    }

    pub fn list(&self) -> Result<&[Self]> {
        match &self.content {
            Content::List(items) => Ok(items),
            _ => {
                Err(self.mismatch("a list", "put it in square brackets, as in `[1, 5, 10]` or `[\"spear\", \"axe\"]`"))
            }
        }
    }

    /// `text` reads a string, which is a formula in one place and may be `1/4` in another.
    pub fn value(&self, text: fn(Text) -> Value) -> Result<Value> {
        Ok(match &self.content {
            Content::Whole(whole) => Value::Number(*whole),
            Content::Fraction(_) => Value::Fraction(self.exact()?),
            Content::Truth(truth) => Value::Truth(*truth),
            Content::Text(written) => text(written.clone()),
            Content::List(items) => Value::List(items.iter().map(|item| item.value(text)).collect::<Result<_>>()?),
            Content::Table(_) => {
                return Err(self.mismatch("a value", "write a number, true or false, a list, or a formula in quotes"));
            }
        })
    }

    pub fn truth(&self) -> Result<bool> {
        match self.content {
            Content::Truth(truth) => Ok(truth),
            _ => Err(self.mismatch("true or false", "write `true` or `false`, with no quotes")),
        }
    }

    /// `[low, high]`.
    pub fn bounds<T: PartialOrd>(&self, read: impl Fn(&Self) -> Result<T>) -> Result<[T; 2]> {
        let bounds = match &self.content {
            Content::List(items) if items.len() == 2 => [read(&items[0])?, read(&items[1])?],
            _ => return Err(self.span.error("expected two numbers here").hint("write `[low, high]`")),
        };
        if bounds[0] > bounds[1] {
            return Err(self.span.error("this range runs backward").hint("write the lower end first"));
        }
        Ok(bounds)
    }
}
