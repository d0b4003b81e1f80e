//! TOML as a tree in which every key and value knows its file and place.

use std::sync::Arc;

use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::{Error, Result, Source, Span, Text, grouped};
use crate::limits;

pub type Table = IndexMap<String, Node>;

#[derive(Clone)]
pub struct Node {
    pub kind: Kind,
    pub span: Span,
    /// Where its key stands; for an item of a list, the item.
    pub key: Span,
}

#[derive(Clone)]
pub enum Kind {
    Text(Text),
    Whole(i64),
    Fraction(f64),
    Truth(bool),
    List(Vec<Node>),
    Table(Box<Table>),
}

pub fn parse(source: &Arc<Source>) -> Result<Node> {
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
    } else {
        "write `key = value`, with quotes around text, formulas and names with spaces, as in fist = \"1d6\""
    }
}

fn convert(source: &Arc<Source>, value: &DeValue<'_>, span: Span, key: Span) -> Result<Node> {
    let kind = match value {
        DeValue::String(text) => Kind::Text(Text::new(text, &span)),
        DeValue::Integer(whole) => Kind::Whole(
            i64::from_str_radix(whole.as_str(), whole.radix())
                .map_err(|_| span.error("this number is too large").hint("whole numbers have 64 bits"))?,
        ),
        DeValue::Float(fraction) => Kind::Fraction(fraction.as_str().parse().unwrap_or(f64::NAN)),
        DeValue::Boolean(truth) => Kind::Truth(*truth),
        DeValue::Datetime(_) => Kind::Text(Text::new(span.text(), &span)),
        DeValue::Array(items) => Kind::List(
            items
                .iter()
                .map(|item| convert(source, item.get_ref(), source.span(item.span()), source.span(item.span())))
                .collect::<Result<_>>()?,
        ),
        DeValue::Table(table) => {
            let entries = table.iter().map(|(key, value)| {
                let node = convert(source, value.get_ref(), source.span(value.span()), source.span(key.span()))?;
                Ok((key.get_ref().to_string(), node))
            });
            Kind::Table(Box::new(entries.collect::<Result<_>>()?))
        }
    };
    Ok(Node { kind, span, key })
}

impl Node {
    pub fn mismatch(&self, wanted: &str, hint: impl Into<String>) -> Error {
        let found = match self.kind {
            Kind::Text(_) => "text",
            Kind::Whole(_) => "a whole number",
            Kind::Fraction(_) => "a fraction",
            Kind::Truth(_) => "true or false",
            Kind::List(_) => "a list",
            Kind::Table(_) => "a table",
        };
        self.span.error(format!("expected {wanted} here, found {found}")).hint(hint)
    }

    pub fn table(&self) -> Result<&Table> {
        match &self.kind {
            Kind::Table(table) => Ok(table),
            _ => Err(self.mismatch("a table", "write `{ key = value }`, or a `[heading]` with one pair of brackets")),
        }
    }

    pub fn text(&self) -> Result<Text> {
        match &self.kind {
            Kind::Text(text) => Ok(text.clone()),
            _ => Err(self.mismatch("text", "put it in quotes")),
        }
    }

    /// A formula, or a bare value that stands for one.
    pub fn formula(&self) -> Result<Text> {
        match &self.kind {
            Kind::Whole(whole) => Ok(Text::new(&whole.to_string(), &self.span)),
            Kind::Truth(truth) => Ok(Text::new(&truth.to_string(), &self.span)),
            _ => self.text(),
        }
    }

    pub fn whole(&self) -> Result<i64> {
        match self.kind {
            Kind::Whole(whole) => Ok(whole),
            _ => Err(self.mismatch("a whole number", "write a number such as 3, with no quotes and no decimal point")),
        }
    }

    pub fn fraction(&self) -> Result<f64> {
        match self.kind {
            Kind::Whole(whole) => Ok(whole as f64),
            Kind::Fraction(fraction) if !fraction.is_nan() => Ok(fraction),
            _ => Err(self.mismatch("a number", "write a number such as 0.4, with no quotes")),
        }
    }

    pub fn truth(&self) -> Result<bool> {
        match self.kind {
            Kind::Truth(truth) => Ok(truth),
            _ => Err(self.mismatch("true or false", "write `true` or `false`, with no quotes")),
        }
    }

    /// `[low, high]`.
    pub fn bounds<T: PartialOrd>(&self, read: impl Fn(&Self) -> Result<T>) -> Result<[T; 2]> {
        let bounds = match &self.kind {
            Kind::List(items) if items.len() == 2 => [read(&items[0])?, read(&items[1])?],
            _ => return Err(self.span.error("expected two numbers here").hint("write `[low, high]`")),
        };
        if bounds[0] > bounds[1] {
            return Err(self.span.error("this range runs backward").hint("write the lower end first"));
        }
        Ok(bounds)
    }
}
