//! Text. Each word stands as a number, and a word that is a whole number as itself.

use indexmap::IndexSet;

use crate::diagnostic::{Error, Span, suggest};
use crate::ordering::Order;
use crate::scenario::{Scenario, as_word};

/// Words are numbered from here, far from any number that names a row.
const FIRST: i64 = 1 << 39;
/// Longer cells are descriptions, which nobody mistypes into a comparison.
const LONGEST_SUGGESTED: usize = 40;

#[derive(Default)]
pub struct Words {
    known: IndexSet<String>,
    /// Each word in quotes, and whether a script compares something with it.
    pub(super) quoted: Vec<(String, Span, bool)>,
}

impl Words {
    pub fn number(&mut self, text: &str) -> i64 {
        let word = as_word(text);
        word.parse()
            .ok()
            .filter(|number| *number < FIRST)
            .unwrap_or_else(|| FIRST + self.known.insert_full(word).0 as i64)
    }

    pub fn text(&self, number: i64) -> String {
        let word = usize::try_from(number.saturating_sub(FIRST)).ok().and_then(|at| self.known.get_index(at));
        word.map_or_else(|| number.to_string(), String::clone)
    }

    /// One for each word that a script looks for, and that nothing in the scenario has.
    pub fn warnings<'w>(all: impl Iterator<Item = &'w Self>, scenario: &Scenario) -> Vec<Error> {
        let mut quoted: Vec<&(String, Span, bool)> = all.flat_map(|words| &words.quoted).collect();
        quoted.order_by_key(|(word, span, is_sought)| (&span.source.name, span.range().start, word, *is_sought));
        quoted.dedup_by_key(|(word, span, is_sought)| (span.range(), word, *is_sought));
        if quoted.is_empty() {
            return Vec::new();
        }
        let rows = || scenario.rows().chain(scenario.tables.iter().flat_map(|table| &table.rows));
        let params = scenario
            .params
            .values()
            .map(|param| &param.value)
            .chain(scenario.across.iter().flat_map(|axis| &axis.values));
        let values = rows().flat_map(|row| row.cells.values()).chain(params);
        let mut had: IndexSet<String> =
            values.flat_map(|value| value.words().into_iter().chain([as_word(&value.to_string())])).collect();
        let teams = scenario.teams.iter().chain(&scenario.rivals).flatten();
        had.extend(rows().chain(teams).map(|row| &row.name).chain(&scenario.size_order).map(|name| as_word(name)));
        had.extend(quoted.iter().filter(|(.., is_sought)| !is_sought).map(|(word, ..)| as_word(word)));
        let missing = quoted.iter().copied().filter(|(word, ..)| !word.is_empty() && !had.contains(&as_word(word)));
        let warning = |(word, span, _): &(String, Span, bool)| {
            let near = had.iter().filter(|had| had.len() <= LONGEST_SUGGESTED && had.starts_with(char::is_alphabetic));
            span.error(format!("no row, table or param has the word `{word}`")).hint(suggest(word, near))
        };
        missing.take(100).map(warning).collect()
    }
}
