//! What the columns of a stranger's list probably are.

use indexmap::IndexSet;

use crate::scenario::model::size_of;
use crate::scenario::sheet::Sheet;
use crate::scenario::value::Value;

pub const NAME_HEADINGS: [&str; 8] = ["name", "monster", "creature", "unit", "model", "character", "species", "title"];

/// From the smallest. Each may be written in full or as games shorten it.
const SIZE_WORDS: &str = "fine f diminutive dim d minuscule tiny t little small sm s medium med m average normal big \
                          large lg l huge h enormous giant gargantuan grg g gigantic colossal col c titanic";

pub struct Columns<'s>(pub &'s Sheet);

/// A column of sizes, and the cells in it that are none.
pub struct Sizes {
    pub column: usize,
    /// Empty if they are numbers.
    pub order: Vec<String>,
    /// Whether the words are known ones, and so in the right order.
    pub is_known: bool,
    pub strays: Vec<String>,
}

impl Columns<'_> {
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &str> {
        self.0.rows.iter().map(move |row| row.cells[column].as_str())
    }

    /// In the order in which they first appear, whatever their letter case.
    pub fn distinct(&self, column: usize) -> Vec<&str> {
        let mut seen = IndexSet::new();
        self.cells(column).filter(|cell| seen.insert(cell.to_lowercase())).collect()
    }

    /// Those that a script can name: their headings are there, and stand once.
    pub fn usable(&self) -> impl Iterator<Item = usize> {
        let header = &self.0.header;
        (0..header.len()).filter(|&at| !header[at].is_empty() && self.0.required(&header[at]).is_ok())
    }

    fn value(&self, row: usize, column: usize) -> Value {
        Value::from_sheet(self.0.rows[row].text(column), self.0.commas)
    }

    /// The first of these headings whose every cell passes.
    fn headed(&self, headings: &[&str], passes: impl Fn(Value) -> bool) -> Option<usize> {
        let mut found = headings.iter().filter_map(|heading| self.0.required(heading).ok());
        found.find(|&column| (0..self.0.rows.len()).all(|row| passes(self.value(row, column))))
    }

    pub fn of_numbers(&self, headings: &[&str]) -> Option<usize> {
        self.headed(headings, |value| value.number().is_some())
    }

    /// Of numbers, or plain rolls such as `2d6 + 3`.
    pub fn of_rolls(&self, headings: &[&str]) -> Option<usize> {
        let is_term = |term: &str| {
            let (count, sides) = term.trim().split_once('d').unwrap_or(("", term.trim()));
            (count.is_empty() || count.parse::<u8>().is_ok()) && sides.parse::<u16>().is_ok_and(|sides| sides > 0)
        };
        self.headed(headings, |value| value.number().is_some() || value.to_string().split(['+', '-']).all(is_term))
    }

    /// By its heading, or else the column of text with the fewest repeats.
    pub fn names(&self) -> Option<usize> {
        let is_full = |column: &usize| self.cells(*column).all(|cell| !cell.is_empty());
        let is_text = |column: &usize| self.cells(*column).any(|cell| cell.contains(char::is_alphabetic));
        let headed = NAME_HEADINGS.iter().filter_map(|heading| self.0.required(heading).ok());
        let in_heading = self.usable().filter(|&at| self.0.header[at].split('_').any(|word| word == "name"));
        let corner = self.0.header.first().filter(|heading| heading.is_empty()).map(|_| 0).filter(is_text);
        let varied =
            || self.usable().filter(is_full).filter(is_text).min_by_key(|&at| usize::MAX - self.distinct(at).len());
        self.0.column("name").or_else(|| headed.chain(in_heading).chain(corner).find(is_full)).or_else(varied)
    }

    /// By its heading, or else a column that is nearly all words for sizes.
    pub fn sizes(&self, names: usize) -> Option<Sizes> {
        let others = || self.usable().filter(|&at| at != names);
        let in_heading = others().filter(|&at| self.0.header[at].split('_').any(|word| word == "size"));
        let known = usual_size_words();
        let by_words = others().filter(|&at| {
            5 * self.cells(at).filter(|cell| cell.len() > 3 && size_of(cell, &known).is_some()).count()
                >= 4 * self.0.rows.len()
        });
        let column = self.0.required("size").ok().into_iter().chain(by_words).chain(in_heading).next()?;
        let is_whole = |row: &usize| self.value(*row, column).number().is_some();
        let (numbers, rest): (Vec<usize>, Vec<usize>) = (0..self.0.rows.len()).partition(is_whole);
        if numbers.len() >= rest.len() {
            let strays: IndexSet<String> = rest.iter().map(|&row| self.0.rows[row].cells[column].clone()).collect();
            return Some(Sizes { column, order: Vec::new(), is_known: true, strays: strays.into_iter().collect() });
        }
        let is_known =
            2 * self.cells(column).filter(|cell| size_of(cell, &known).is_some()).count() > self.0.rows.len();
        let words = self.distinct(column).into_iter().map(str::to_owned);
        let (mut order, strays): (Vec<String>, Vec<String>) =
            words.partition(|word| if is_known { size_of(word, &known).is_some() } else { !word.is_empty() });
        order.sort_by_key(|word| size_of(word, &known).filter(|_| is_known));
        Some(Sizes { column, order, is_known, strays })
    }
}

pub fn usual_size_words() -> Vec<String> {
    SIZE_WORDS.split_whitespace().map(str::to_owned).collect()
}
