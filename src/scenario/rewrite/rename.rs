//! Giving something a new name, in every file and script that uses it.
//!
//! Scripts are read as words and not resolved, since rules that are off or overridden must follow too. A local with the
//! name of a param is renamed with it, which changes no meaning so long as no script has the new name already.

use std::path::Path;
use std::sync::LazyLock;

use regex_lite::Regex;
use toml_edit::Key;

use crate::diagnostic::{Edit, Error, Offsets, Result, Span, Text};
use crate::scenario::extends::layers;
use crate::scenario::keys::Shape;
use crate::scenario::sources::Sources;
use crate::scenario::tree::{Content, Item};
use crate::scenario::variant::quoted;
use crate::scenario::{Scenario, Texts, Value, as_word};

/// How a word stands in a script.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Name,
    Call,
    /// After a fighter and a dot.
    Member,
    /// After `field.`.
    OfField,
    /// After a table's row and a dot.
    OfTable,
    Quoted,
}

/// A comment, quoted text, or a word with what comes before and after it.
static WORDS: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r##"#.*|\.\.|"(?<a>[^"\n]*)"|'(?<b>[^'\n]*)'|(?<before>(?:\bfield|\])?\.)?(?<word>[^\x00-/:-@\[-^`{-\x7f]+)(?<call> *\()?"##;
    Regex::new(pattern).expect("the pattern is valid")
});

fn words(script: &Text) -> Vec<(Role, Text)> {
    let offsets = Offsets::of(script);
    let word = |found: regex_lite::Captures<'_>| {
        let role = match found.name("before").map(|before| before.as_str()) {
            Some(".") => Role::Member,
            Some("].") => Role::OfTable,
            Some(_) => Role::OfField,
            None if found.name("call").is_some() => Role::Call,
            None if found.name("word").is_some() => Role::Name,
            None => Role::Quoted,
        };
        let word = ["word", "a", "b"].into_iter().find_map(|group| found.name(group))?;
        Some((role, Text { value: word.as_str().into(), span: offsets.part(script, word.range()) }))
    };
    WORDS.captures_iter(&script.value).filter_map(word).collect()
}

/// Every value of the TOML files, with its path.
fn flatten<'i>(item: &'i Item, path: Vec<&'i str>, all: &mut Vec<(Vec<&'i str>, &'i Item)>) {
    let step = |step: Option<&'i str>| path.iter().copied().chain(step).collect();
    match &item.content {
        Content::Table(table) => table.iter().for_each(|(key, item)| flatten(item, step(Some(key)), all)),
        Content::List(items) => {
            let is_named = matches!(Shape::at(&path), Some(Shape::Named(_)));
            for item in items {
                let name = item.at(&["name"]).filter(|_| is_named);
                let name =
                    name.and_then(
                        |name| if let Content::Text(text) = &name.content { Some(text.value.trim()) } else { None },
                    );
                flatten(item, step(name), all);
            }
        }
        _ => {}
    }
    all.push((path, item));
}

fn is_script(path: &[&str]) -> bool {
    match path {
        ["sizes" | "opponents" | "table", ..] | ["board", "maps", _] | ["teams" | "rivals" | "series", _] => false,
        ["move", _, "takes"] => true,
        _ => matches!(
            Shape::at(path),
            Some(Shape::Formula | Shape::Script | Shape::Value | Shape::Rounds | Shape::Params | Shape::State)
        ),
    }
}

/// The words of every script, and of the cells in each column that a script names.
fn all_words(scenario: &Scenario, values: &[(Vec<&str>, &Item)]) -> Vec<(Role, Text)> {
    let scripts = values.iter().filter(|(path, _)| is_script(path)).filter_map(|(_, item)| item.text().ok());
    let mut found: Vec<(Role, Text)> = scripts.flat_map(|script| words(&script)).collect();
    let rows = scenario.rows().chain(scenario.tables.iter().flat_map(|table| &table.rows));
    let mut cells: Vec<(&String, &Value)> = rows.flat_map(|row| &row.cells).collect();
    loop {
        let members = found.iter().filter(|(role, _)| matches!(role, Role::Member | Role::OfTable));
        let named: Vec<String> = members.map(|(_, word)| word.value.to_lowercase()).collect();
        let read: Vec<_> = cells.extract_if(.., |(column, _)| named.contains(&column.to_lowercase())).collect();
        if read.is_empty() {
            return found;
        }
        found.extend(read.iter().flat_map(|(_, cell)| formulas(cell)).flat_map(words));
    }
}

fn formulas(cell: &Value) -> Vec<&Text> {
    match cell {
        Value::Formula(text) => vec![text],
        Value::List(items) => items.iter().flat_map(formulas).collect(),
        Value::Record(fields) => fields.values().flat_map(formulas).collect(),
        _ => Vec::new(),
    }
}

/// The path is that of an entry or a row, or for a column the roster's key, any row, and its name.
pub fn entry(scenario: &Scenario, path: &[impl AsRef<str>], new: &str, texts: &mut Texts) -> Result<()> {
    let path: Vec<&str> = path.iter().map(AsRef::as_ref).collect();
    let Some((&old, list)) = path.split_last().filter(|(old, _)| **old != new) else { return Ok(()) };
    if new.is_empty() {
        return Err(Error::new("a name cannot be empty"));
    }
    let (layers, mut values) = (layers(Path::new(&scenario.path), &mut Sources::of_texts(texts))?, Vec::new());
    layers.iter().for_each(|layer| flatten(layer, Vec::new(), &mut values));
    let in_use = || Error::new(format!("the name `{new}` is in use")).hint("choose another");
    if values.iter().any(|(other, _)| other.split_last() == Some((&new, list))) {
        return Err(in_use());
    }
    let (words, roles) = (all_words(scenario, &values), roles(scenario, list, old));
    if words.iter().any(|(role, word)| *role != Role::Quoted && roles.contains(role) && *word.value == *new) {
        return Err(in_use());
    }
    // Text that is only the name is a word, and no formula, if a script compares something with that word.
    let is_word = words.iter().any(|(role, word)| *role == Role::Quoted && as_word(&word.value) == as_word(old));
    let in_scripts = words.iter().filter(|(role, word)| match role {
        _ if !roles.contains(role) => false,
        Role::Quoted => as_word(&word.value) == as_word(old),
        Role::Name if is_word && is_whole_value(&word.span) => false,
        _ => *word.value == *old || (list.len() == 2 && word.value.to_lowercase() == old),
    });
    let mut edits: Vec<Edit> =
        in_scripts.map(|(_, word)| Edit { span: word.span.clone(), text: new.to_owned() }).collect();
    edits.extend(values.iter().filter_map(|(other, item)| in_toml(list, [old, new], other, item)));
    texts.extend(Edit::apply_all(&mut edits));
    Ok(())
}

fn is_whole_value(span: &Span) -> bool {
    let (text, range) = (&span.source.text, span.range());
    let is_edge = |c: Option<char>| c.is_none_or(|c| "\"',;\t|\n".contains(c));
    is_edge(text[..range.start].chars().next_back()) && is_edge(text[range.end..].chars().next())
}

/// The ways in which a script refers to an entry of this list.
fn roles(scenario: &Scenario, list: &[&str], name: &str) -> &'static [Role] {
    let is_member = scenario.fighter.iter().any(|entry| entry.name == name)
        || scenario.conditions.iter().any(|condition| *condition.name.value == *name)
        || scenario.rows().any(|row| row.column(name).is_some())
        || scenario.bags.iter().any(|bag| bag.name == name || bag.sums.contains_key(name));
    match list {
        ["params"] if is_member => &[Role::Name],
        ["params"] => &[Role::Name, Role::Member],
        ["fighter" | "condition"] | ["sizes" | "opponents", _] => &[Role::Member],
        ["field"] => &[Role::OfField],
        ["move"] => &[Role::Call],
        ["sizes" | "opponents"] if crate::scenario::size_of(name, &scenario.size_order).is_some() => &[],
        ["sizes" | "opponents" | "teams" | "rivals" | "series"] | ["board", "maps"] => &[Role::Quoted],
        _ => &[],
    }
}

/// The edit that the value at `path` needs, if its key or its text names the entry.
fn in_toml(list: &[&str], [old, new]: [&str; 2], path: &[&str], item: &Item) -> Option<Edit> {
    let is_named = matches!(Shape::at(list), Some(Shape::Named(_)));
    let text = item.text().ok().map(|text| text.value);
    let (is_key, is_text) = match (list, path) {
        (_, [above @ .., _, "name" | "before"]) if is_named && above == list => (false, text?.trim() == old),
        (["measure"], ["target", _, "metric"] | ["duel", "goal"]) => (false, text?.trim() == old),
        (["move"], ["rule", _, "on"]) => {
            let text = text?;
            let (when, called) = text.trim().split_once(char::is_whitespace)?;
            return (called.trim() == old)
                .then(|| Edit { span: item.span.clone(), text: quoted(&format!("{when} {new}")) });
        }
        (["board", "maps"], ["across" | "params", "map", ..]) => (false, as_word(&text?) == as_word(old)),
        (["sizes", _], ["rating"]) => (false, text?.trim().to_lowercase() == old.to_lowercase()),
        (["params"], ["across", name]) => (*name == old, false),
        (["sizes" | "opponents"], ["teams" | "rivals", _]) | (["rivals"], ["series", _]) => {
            (false, as_word(&item.formula().ok()?.value) == as_word(old))
        }
        (["sizes" | "opponents"], ["teams" | "rivals", _, row]) => (as_word(row) == as_word(old), false),
        (["sizes" | "opponents", _], ["sizes" | "opponents", _, column]) => (*column == old, false),
        (_, [above @ .., name]) => (!is_named && above == list && *name == old, false),
        _ => return None,
    };
    // An item of a list has no key of its own.
    let key = (is_key && item.key.range() != item.span.range())
        .then(|| Edit { span: item.key.clone(), text: Key::new(new).to_string() });
    key.or_else(|| is_text.then(|| Edit { span: item.span.clone(), text: quoted(new) }))
}
