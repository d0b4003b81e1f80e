//! The values of params and cells, and how they are read where nothing is quoted.

use std::fmt;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::{Error, Text};
use crate::fraction::Fraction;

#[derive(Clone, Debug)]
pub enum Value {
    Number(i64),
    /// It stays a fraction even if its value is whole, as `2.0` is.
    Fraction(Fraction),
    Truth(bool),
    List(Arc<[Value]>),
    Record(Arc<IndexMap<String, Value>>),
    /// Or a word: the script that reads it decides.
    Formula(Text),
    /// A cell with two readings or none. That matters only if a script wants its number.
    Unclear(Text, Error),
}

/// Whether a comma in a number can be a decimal one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commas {
    /// As in a file whose cells they separate: `1,800` is eighteen hundred.
    GroupThousands,
    MayBeDecimal,
}

const VULGAR: [(char, &str); 6] =
    [('½', " 1/2"), ('⅓', " 1/3"), ('⅔', " 2/3"), ('¼', " 1/4"), ('¾', " 3/4"), ('⅛', " 1/8")];

fn plain(text: &str) -> String {
    text.trim().replace(['−', '–'], "-").to_lowercase()
}

impl Value {
    /// Reads an argument.
    pub fn typed(text: Text) -> Self {
        let plain = plain(&text.value);
        let list = || {
            let items = plain.strip_prefix('[')?.strip_suffix(']')?;
            items.split(',').map(|item| item.trim().parse().ok().map(Self::Number)).collect::<Option<Arc<[Self]>>>()
        };
        // Spreadsheets pad whole numbers with decimals, so those stay whole.
        let number =
            Fraction::parse(plain.strip_suffix(",0").or(plain.strip_suffix(",00")).unwrap_or(&plain)).map(Self::from);
        number
            .or_else(|| plain.parse().ok().map(Self::Truth))
            .or_else(|| list().map(Self::List))
            .unwrap_or(Self::Formula(text))
    }

    /// Reads a cell, where `1/4` is a quarter and `4+` is 4.
    pub fn cell(text: Text) -> Self {
        cell_number(&text.value).map_or_else(|| Self::typed(text), Self::from)
    }

    /// Reads a cell of a file, with the habits of spreadsheets and of printed lists.
    pub fn from_sheet(text: Text, commas: Commas) -> Self {
        let plain = plain(&text.value);
        let unclear = |one: &str, other: &str| {
            let why = text
                .span
                .error(format!("`{}` could mean {one} or {other}", text.value))
                .hint("type the one that you mean");
            Self::Unclear(text.clone(), why)
        };
        if let Some(inner) = plain
            .strip_prefix('(')
            .and_then(|rest| rest.strip_suffix(')'))
            .filter(|inner| inner.trim().parse::<u64>().is_ok())
        {
            return unclear(inner, &format!("-{inner}"));
        }
        // A remark may follow the number, as in `15 (natural armor)`.
        let number =
            plain.strip_suffix(')').and_then(|rest| rest.split_once(" (")).map_or(&*plain, |(number, _)| number);
        let read = match (thousands(number, ','), thousands(number, '.'), commas) {
            (Some(whole), _, Commas::GroupThousands) => Some(whole.into()),
            (Some(whole), _, Commas::MayBeDecimal) | (_, Some(whole), Commas::MayBeDecimal) => {
                let Some(decimal) = Fraction::parse(&number.replace(',', ".")) else { return Self::Number(whole) };
                return unclear(&whole.to_string(), &decimal.to_string());
            }
            _ => [' ', '\u{a0}', '\u{202f}']
                .into_iter()
                .find_map(|space| thousands(number, space))
                .map(Fraction::from)
                .or_else(|| cell_number(&number.replacen(',', ".", 1))),
        };
        read.map_or_else(|| Self::typed(text), Self::from)
    }

    pub fn number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Self::Formula(text) if text.value.trim().is_empty())
    }

    /// Whether it is blank, or a list or a record with nothing in it.
    pub fn is_empty(&self) -> bool {
        match self {
            Self::List(items) => items.is_empty(),
            Self::Record(fields) => fields.is_empty(),
            Self::Formula(text) => ["", "[]"].contains(&text.value.trim()),
            _ => false,
        }
    }

    /// The record that it is, or those of the list that it is.
    pub fn records(&self) -> Vec<&Arc<IndexMap<String, Self>>> {
        match self {
            Self::Record(fields) => vec![fields],
            Self::List(items) => items.iter().flat_map(Self::records).collect(),
            _ => Vec::new(),
        }
    }

    /// Of a number, whole or not.
    pub fn amount(&self) -> Option<Fraction> {
        if let Self::Fraction(fraction) = self { Some(*fraction) } else { self.number().map(Fraction::from) }
    }

    /// A whole number that replaces a fraction is one too, so that `/` keeps its meaning.
    pub fn in_place_of(&self, old: &Self) -> Self {
        match (self, old) {
            (Self::Number(number), Self::Fraction(_)) => Self::Fraction((*number).into()),
            _ => self.clone(),
        }
    }

    /// Each word or number in it, as a script would compare it with text.
    pub fn words(&self) -> Vec<String> {
        match self {
            Self::List(items) => items.iter().flat_map(Self::words).collect(),
            other => {
                let text = other.to_string();
                let items = text.trim_start_matches('[').trim_end_matches(']').split([',', ';', '|']);
                items.map(as_word).filter(|word| !word.is_empty()).collect()
            }
        }
    }
}

impl From<Fraction> for Value {
    fn from(fraction: Fraction) -> Self {
        fraction.whole().map_or(Self::Fraction(fraction), Self::Number)
    }
}

/// The form in which text is compared: no case, no outer spaces, and one spelling for each number.
pub fn as_word(text: &str) -> String {
    cell_number(text).map_or_else(|| text.trim().to_lowercase(), |number| number.to_string())
}

/// `4`, `+4`, `4+`, `0.25`, `35%`, `1/4`, `1 1/2` or `½`.
fn cell_number(text: &str) -> Option<Fraction> {
    let text = VULGAR
        .iter()
        .fold(plain(Some(text).filter(|text| text.len() < 60)?), |text, (sign, spelled)| text.replace(*sign, spelled));
    let text = text.strip_suffix('+').unwrap_or(&text).trim();
    let Some((over, under)) = text.split_once('/') else { return Fraction::parse(text) };
    let (whole, over) = over.trim().split_once(' ').filter(|(whole, _)| !whole.starts_with('-')).unwrap_or(("0", over));
    let part = Fraction::new(over.trim().parse().ok()?, under.trim().parse().ok()?)?;
    Fraction::from(i64::from(whole.parse::<u32>().ok()?))
        .plus(1, part)
        .filter(|_| whole == "0" || over.trim().starts_with(|c: char| c.is_ascii_digit()))
}

/// The whole number, if the text is one with this mark between its thousands.
fn thousands(text: &str, mark: char) -> Option<i64> {
    let (first, rest) = text.trim_start_matches(['-', '+']).split_once(mark)?;
    let is_grouped =
        (1..=3).contains(&first.len()) && !first.starts_with('0') && rest.split(mark).all(|group| group.len() == 3);
    is_grouped.then(|| text.replace(mark, "").parse().ok())?
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Fraction(fraction) => write!(f, "{fraction}"),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::List(items) => write!(f, "[{}]", items.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Record(fields) => {
                write!(
                    f,
                    "{{ {} }}",
                    fields.iter().map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ")
                )
            }
            Self::Formula(text) | Self::Unclear(text, _) => f.write_str(text.value.trim()),
        }
    }
}
