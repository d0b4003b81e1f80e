//! A scenario as its designer wrote it.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::diagnostic::{Result, Span, Text};

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub path: PathBuf,
    /// The file's stem.
    pub name: String,
    pub title: String,
    pub about: String,
    /// Of the text of every file that was read.
    pub hash: u64,
    pub params: IndexMap<String, Param>,
    pub sizes: Vec<Arc<Row>>,
    pub opponents: Option<Vec<Arc<Row>>>,
    pub fighter: Vec<Entry>,
    pub field: Vec<Entry>,
    pub bags: Vec<Bag>,
    pub duel: Option<Duel>,
    pub rules: Vec<Rule>,
    pub measures: Vec<Measure>,
    pub targets: Vec<Target>,
}

impl Scenario {
    /// No fighters and one question.
    pub fn asking(script: &Text) -> Self {
        let question = Measure { name: script.clone(), script: script.clone(), at_end: false, notes: Notes::default() };
        Self { measures: vec![question], ..Self::default() }
    }

    /// The rows of side `a`, then those of side `b`.
    pub fn rosters(&self) -> [&[Arc<Row>]; 2] {
        [&self.sizes, self.opponents.as_ref().unwrap_or(&self.sizes)]
    }

    pub fn rows(&self) -> impl Iterator<Item = &Arc<Row>> {
        self.sizes.iter().chain(self.opponents.iter().flatten())
    }

    /// Puts the rosters in order of size, ties as they stand.
    pub fn sort_rosters(&mut self) {
        for roster in [&mut self.sizes].into_iter().chain(&mut self.opponents) {
            roster.sort_by_key(|row| row.size);
        }
    }
}

#[derive(Clone, Debug)]
pub enum Value {
    Number(i64),
    Truth(bool),
    List(Arc<[i64]>),
    Formula(Text),
}

impl Value {
    /// Reads a spreadsheet cell or an argument, where nothing is quoted.
    pub fn typed(text: Text) -> Self {
        let plain = text.value.trim().replace(['−', '–'], "-").to_lowercase();
        // Spreadsheets pad whole numbers with decimals. Three zeros could be thousands, so they stay an error.
        let whole = [".0", ".00", ",0", ",00"].iter().find_map(|zeros| plain.strip_suffix(zeros)).unwrap_or(&plain);
        let is_whole = |number: &f64| plain.contains("e+") && number.fract() == 0.0 && number.abs() < 1e15;
        let scientific = || plain.parse().ok().filter(is_whole);
        let list = || {
            let items = plain.strip_prefix('[')?.strip_suffix(']')?;
            items.split(',').map(|item| item.trim().parse().ok()).collect::<Option<Arc<[i64]>>>()
        };
        (whole.parse().ok().map(Self::Number))
            .or_else(|| scientific().map(|number| Self::Number(number as i64)))
            .or_else(|| plain.parse().ok().map(Self::Truth))
            .or_else(|| list().map(Self::List))
            .unwrap_or(Self::Formula(text))
    }

    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Truth(truth) => write!(f, "{truth}"),
            Self::List(list) => write!(f, "{list:?}"),
            Self::Formula(text) => f.write_str(text.value.trim()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub about: Option<Arc<str>>,
    pub assumed: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub value: Value,
    pub range: Option<[i64; 2]>,
    pub notes: Notes,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub name: String,
    pub size: i64,
    /// Every column, `size` among them.
    pub cells: IndexMap<String, Value>,
    /// A spreadsheet's headers are kept in lower case and match in any.
    pub from_sheet: bool,
    pub span: Span,
}

impl Row {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.cells
            .get_index_of(name)
            .or_else(|| self.cells.get_index_of(&name.to_lowercase()).filter(|_| self.from_sheet))
    }

    /// A spreadsheet may write -2 as `(2)`, which as a formula is 2. That must not be guessed.
    pub fn cell(&self, column: usize) -> Result<&Value> {
        if let (true, Value::Formula(text)) = (self.from_sheet, &self.cells[column])
            && let Some(inner) = text.value.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'))
            && inner.trim().parse::<u64>().is_ok()
        {
            return Err(text
                .span
                .error(format!("`{}` could mean {inner} or -{inner}", text.value))
                .hint("type the one that you mean"));
        }
        Ok(&self.cells[column])
    }

    /// The name as a sentence would use it: a bare number reads as "size 3".
    pub fn label(&self) -> String {
        if self.name.parse::<i64>().is_ok() { format!("size {}", self.name) } else { self.name.clone() }
    }
}

/// One piece of state, with its starting value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Bag {
    pub name: String,
    /// Each kind of token, with its count as the value.
    pub kinds: Vec<Entry>,
    /// What a hand can be asked, by a token's value or by its kind: each kind's weight in the sum.
    pub sums: IndexMap<String, Arc<[i64]>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Duel {
    pub out: Text,
    pub initiative: Option<Text>,
    pub reroll_initiative: bool,
    pub simultaneous: bool,
    pub max_rounds: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Setup,
    Round,
    Turn,
}

impl Phase {
    pub fn name(self) -> &'static str {
        match self {
            Self::Setup => "setup",
            Self::Round => "round",
            Self::Turn => "turn",
        }
    }
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: Text,
    pub on: Phase,
    pub when: Option<Text>,
    pub script: Text,
    pub off: bool,
    pub notes: Notes,
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: Text,
    pub script: Text,
    pub at_end: bool,
    pub notes: Notes,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub name: Text,
    pub between: [f64; 2],
    pub pairs: Option<Text>,
    pub metric: Option<Text>,
    pub notes: Notes,
}
