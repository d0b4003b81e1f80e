//! The keys and words that the page's editor colours and completes, and from which it builds its forms.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::rules::vocabulary::{BUILT_IN_MEMBERS, BUILT_IN_NAMES, CONTEXTUAL, FUNCTIONS, RESERVED};
use crate::scenario::Scenario;
use crate::scenario::keys::{Key, PHASES, SCENARIO, Shape};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Vocabulary {
    /// By heading, such as `rule.option`. The top of the file has an empty one.
    sections: BTreeMap<String, Vec<KeyInfo>>,
    words: Vec<Word>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct KeyInfo {
    name: &'static str,
    about: &'static str,
    input: Input,
    choices: &'static [&'static str],
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum Input {
    Text,
    Script,
    Switch,
    /// Two numbers.
    Bounds,
    /// Under a heading in one pair of brackets.
    Table,
    /// Under headings in two pairs.
    List,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Word {
    text: String,
    kind: WordKind,
    about: String,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum WordKind {
    Keyword,
    Function,
    Param,
    Table,
    /// Of a fighter.
    Member,
    /// Of the field.
    Shared,
}

impl Vocabulary {
    pub fn of_language() -> Self {
        let word = |kind: WordKind| move |(text, about): &(&str, &str)| Word::new(text, kind, about);
        let keywords = RESERVED.iter().chain(BUILT_IN_NAMES).chain(CONTEXTUAL).map(word(WordKind::Keyword));
        let functions = FUNCTIONS
            .iter()
            .map(|(name, takes, about)| Word::new(name, WordKind::Function, format!("{name}({takes}). {about}")));
        let words = keywords.chain(functions).chain(BUILT_IN_MEMBERS.iter().map(word(WordKind::Member))).collect();
        let mut vocabulary = Self { sections: BTreeMap::new(), words };
        vocabulary.add_section(String::new(), SCENARIO);
        vocabulary
    }

    fn add_section(&mut self, heading: String, keys: &'static [Key]) {
        for key in keys.iter().filter(|key| !key.shape.keys().is_empty()) {
            self.add_section(format!("{heading}.{}", key.name).trim_start_matches('.').to_owned(), key.shape.keys());
        }
        self.sections.insert(heading, keys.iter().map(KeyInfo::of).collect());
    }
}

impl KeyInfo {
    fn of(Key { name, shape, about }: &Key) -> Self {
        let input = match shape {
            Shape::Text
            | Shape::Name
            | Shape::Whole(..)
            | Shape::Diagonal
            | Shape::OneOf(_)
            | Shape::Phase
            | Shape::BySide(_)
            | Shape::Words
            | Shape::Axes => Input::Text,
            Shape::Formula | Shape::Script | Shape::Value | Shape::Rounds => Input::Script,
            Shape::Truth => Input::Switch,
            Shape::Bounds => Input::Bounds,
            Shape::Named(_) => Input::List,
            _ => Input::Table,
        };
        let choices = match shape {
            Shape::OneOf(words) | Shape::BySide(words) => words,
            Shape::Phase => PHASES,
            Shape::Diagonal => &["1", "1.5", "2"],
            _ => &[],
        };
        Self { name, about, input, choices }
    }
}

impl Word {
    fn new(text: &str, kind: WordKind, about: impl ToString) -> Self {
        Self { text: text.to_owned(), kind, about: about.to_string() }
    }

    /// The names that the scenario itself defines.
    pub fn all_of(scenario: &Scenario) -> Vec<Self> {
        let mut words = Vec::new();
        let mut add = |text: &str, kind: WordKind, about: String| words.push(Self::new(text, kind, about));
        for (name, param) in &scenario.params {
            add(
                name,
                WordKind::Param,
                format!("A param: {}. {}", param.value, param.notes.about.as_deref().unwrap_or("")),
            );
        }
        for (kind, entries) in [(WordKind::Member, &scenario.fighter), (WordKind::Shared, &scenario.field)] {
            entries.iter().for_each(|entry| add(&entry.name, kind, format!("State, which starts as {}.", entry.value)));
        }
        let columns: indexmap::IndexSet<&String> = scenario.rows().flat_map(|row| row.cells.keys()).collect();
        columns.iter().for_each(|column| add(column, WordKind::Member, "A column of the roster.".to_owned()));
        scenario.bags.iter().for_each(|bag| add(&bag.name, WordKind::Member, "A bag of tokens.".to_owned()));
        scenario.conditions.iter().for_each(|condition| {
            add(&condition.name.value, WordKind::Member, "A condition, which starts at 0.".to_owned())
        });
        for table in &scenario.tables {
            add(&table.name, WordKind::Table, format!("A table: {}[row].column", table.name));
        }
        for found in &scenario.moves {
            let takes: String = found.takes.iter().map(|argument| format!(", {}", argument.value)).collect();
            let (name, about) = (&found.name.value, found.notes.about.as_deref().unwrap_or("A move."));
            add(name, WordKind::Function, format!("{name}(me, foe{takes}). {about}"));
        }
        words
    }
}
