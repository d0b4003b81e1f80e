//! Which columns of a list probably hold its names and its sizes.

use indexmap::IndexSet;

use crate::ordering::Order;
use crate::scenario::model::size_of;
use crate::scenario::sheet::Sheet;

pub const NAME_HEADINGS: [&str; 8] = ["name", "monster", "creature", "unit", "model", "character", "species", "title"];

/// With their words run together. Other sizes, such as that of a title or of a squad, are not a body's.
const SIZE_HEADINGS: [&str; 7] =
    ["creaturesize", "monstersize", "bodysize", "sizecategory", "sizeclass", "sizename", "siz"];

/// Records whose `size` is that of their row.
const RECORDS: [&str; 5] = ["stats", "statistics", "attributes", "properties", "profile"];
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
        (0..header.len()).filter(|&at| {
            !header[at].is_empty() && !self.0.copies.contains(&at) && self.0.required(&header[at]).is_ok()
        })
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
    pub fn size_column(&self, names: usize) -> Option<usize> {
        let others = || self.usable().filter(|&at| at != names);
        let in_heading = others().filter(|&at| SIZE_HEADINGS.contains(&&*self.0.header[at].replace('_', "")));
        let known = usual_size_words();
        let by_words = others().filter(|&at| {
            5 * self.cells(at).filter(|cell| cell.len() > 3 && size_of(cell, &known).is_some()).count()
                >= 4 * self.0.rows.len()
        });
        let nested = self
            .0
            .copies
            .iter()
            .copied()
            .filter(|&at| RECORDS.iter().any(|record| self.0.header[at] == format!("{record}_size")));
        self.0.required("size").ok().into_iter().chain(by_words).chain(in_heading).chain(nested).next()
    }

    pub fn sizes(&self, column: usize) -> Sizes {
        let known = usual_size_words();
        let amount = |row: usize| self.0.value(row, column).amount();
        let (mut numbers, rest): (Vec<usize>, Vec<usize>) =
            (0..self.0.rows.len()).partition(|&row| amount(row).is_some());
        if numbers.len() >= rest.len() {
            let strays: IndexSet<String> = rest.iter().map(|&row| self.0.rows[row].cells[column].clone()).collect();
            // Sizes are whole, so with a half among them they are numbered in order, as words are.
            let are_whole = numbers.iter().all(|&row| self.0.value(row, column).number().is_some());
            numbers.order_by_key(|&row| amount(row));
            let order: IndexSet<String> =
                numbers.iter().filter(|_| !are_whole).map(|&row| self.0.rows[row].cells[column].clone()).collect();
            return Sizes {
                column,
                order: order.into_iter().collect(),
                is_known: true,
                strays: strays.into_iter().collect(),
            };
        }
        let is_known =
            2 * self.cells(column).filter(|cell| size_of(cell, &known).is_some()).count() > self.0.rows.len();
        let words = self.distinct(column).into_iter().map(str::to_owned);
        let (mut order, strays): (Vec<String>, Vec<String>) =
            words.partition(|word| if is_known { size_of(word, &known).is_some() } else { !word.is_empty() });
        order.order_by_key(|word| size_of(word, &known).filter(|_| is_known));
        Sizes { column, order, is_known, strays }
    }
}

pub fn usual_size_words() -> Vec<String> {
    SIZE_WORDS.split_whitespace().map(str::to_owned).collect()
}
