//! Writing one scenario as a file that `extends` another.

use std::sync::Arc;

use super::keys;
use super::model::{Axis, Choices, Param, Row, Scenario};
use super::value::Value;
use crate::ordering::Order;

/// The text of a file that turns `original`, found at `extends`, into `changed`. `how` ends its title.
pub fn variant_text(original: &Scenario, changed: &Scenario, extends: &str, [how, about]: [&str; 2]) -> String {
    let mut text = format!("format = {}\nextends = {}\n", keys::FORMAT, quoted(extends));
    text += &format!("title = {}\nabout = {}\n", quoted(&format!("{}, {how}", original.title)), quoted(about));
    text.extend((changed.playtests.len() < original.playtests.len()).then_some("playtests = \"\"\n"));
    let params: String =
        changed.params.iter().filter_map(|(name, param)| param_line(name, param, &original.params[name])).collect();
    if !params.is_empty() {
        text += &format!("\n[params]\n{params}");
    }
    let values = |axis: &Axis| {
        format!("{} = {}\n", key(&axis.param), literal(&Value::List(axis.values.iter().cloned().collect())))
    };
    let across: String = changed
        .across
        .iter()
        .map(values)
        .filter(|line| !original.across.iter().map(values).any(|old| old == *line))
        .collect();
    if !across.is_empty() {
        text += &format!("\n[across]\n{across}");
    }
    // A roster is replaced whole, so one changed cell brings every row with it.
    let rosters = [
        ("sizes", Some(&original.sizes), Some(&changed.sizes)),
        ("opponents", original.opponents.as_ref(), changed.opponents.as_ref()),
    ];
    for (heading, before, after) in rosters {
        let rows = |rows: &Vec<Arc<Row>>| roster(rows, changed);
        if let Some(after) = after.map(rows).filter(|after| Some(after) != before.map(rows).as_ref()) {
            text += &format!("\n[{heading}]\n{after}");
        }
    }
    // A table in a file cannot be changed a cell at a time, so each comes whole too.
    for (before, after) in original.tables.iter().zip(&changed.tables) {
        let rows = roster(&after.rows, changed);
        if rows != roster(&before.rows, changed) {
            text += &format!("\n[table.{}]\n{rows}", key(&after.name));
        }
    }
    for (after, _) in changed.moves.iter().zip(&original.moves).filter(|(after, before)| after.off != before.off) {
        text += &format!("\n[move.{}]\noff = {}\n", key(&after.name.value), after.off);
    }
    for (after, _) in
        changed.conditions.iter().zip(&original.conditions).filter(|(after, before)| after.off != before.off)
    {
        text += &format!("\n[condition.{}]\noff = {}\n", key(&after.name.value), after.off);
    }
    if changed.duel.is_some() && (changed.play, changed.names_play) != (original.play, original.names_play) {
        text += &format!("\n[duel]\nplay = {:?}\n", changed.play.map(|way| way.to_string()));
    }
    let switch =
        |heading: &str, name: &str, off: bool| format!("\n[[{heading}]]\nname = {}\noff = {off}\n", quoted(name));
    let options = |heading: &str, after: &Choices, before: &Choices| -> String {
        let switched = after.options.iter().zip(&before.options).filter(|(after, before)| after.off != before.off);
        switched.map(|(option, _)| switch(&format!("{heading}.option"), &option.name.value, option.off)).collect()
    };
    for (after, before) in changed.moves.iter().zip(&original.moves) {
        text += &options(&format!("move.{}", key(&after.name.value)), &after.choices, &before.choices);
    }
    for (after, before) in changed.rules.iter().zip(&original.rules) {
        let options = options("rule", &after.choices, &before.choices);
        if after.off != before.off || !options.is_empty() {
            text += &(switch("rule", &after.name.value, after.off) + &options);
        }
    }
    text
}

/// With only the keys that have changed.
fn param_line(name: &str, after: &Param, before: &Param) -> Option<String> {
    let keys = |param: &Param| {
        let (range, options) =
            (param.range.iter().flatten().map(|&end| Value::from(end)), param.options.iter().cloned());
        [
            ("value", param.value.clone()),
            ("range", Value::List(range.collect())),
            ("options", Value::List(options.collect())),
        ]
        .map(|(key, value)| (key, literal(&value)))
    };
    let changed: Vec<(&str, String)> = keys(after).into_iter().filter(|key| !keys(before).contains(key)).collect();
    match &changed[..] {
        [] => None,
        [("value", value)] => Some(format!("{} = {value}\n", key(name))),
        _ => Some(format!(
            "{} = {{ {} }}\n",
            key(name),
            changed.iter().map(|(key, value)| format!("{key} = {value}")).collect::<Vec<_>>().join(", ")
        )),
    }
}

fn roster(rows: &[Arc<Row>], scenario: &Scenario) -> String {
    let line = |row: &Arc<Row>| {
        let spellings =
            |column: &str| if row.from_sheet { spellings(column, scenario) } else { vec![column.to_owned()] };
        let cells = row.cells.iter().flat_map(|(column, value)| {
            spellings(column).into_iter().map(|name| format!("{} = {}", key(&name), literal(value)))
        });
        format!("{} = {{ {} }}\n", key(&row.name), cells.collect::<Vec<_>>().join(", "))
    };
    let mut as_written: Vec<&Arc<Row>> = rows.iter().collect();
    as_written.order_by_key(|row| row.place);
    as_written.into_iter().map(line).collect()
}

/// A CSV column matches in any case and a table's does not, so it is written as the scripts spell it.
fn spellings(column: &str, scenario: &Scenario) -> Vec<String> {
    let scripts = (scenario.rules.iter().map(|rule| &rule.script.span))
        .chain(scenario.measures.iter().map(|measure| &measure.script.span))
        .chain(scenario.moves.iter().map(|found| &found.script.span))
        .chain(scenario.only.iter().map(|only| &only.span))
        .chain(scenario.fighter.iter().map(|entry| &entry.span));
    let mut files: Vec<&str> = scripts.map(|span| span.source.text.as_str()).collect();
    files.dedup();
    let members = files
        .iter()
        .flat_map(|text| text.split('.').skip(1))
        .filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    let mut found: Vec<String> = members.filter(|name| name.to_lowercase() == column).map(str::to_owned).collect();
    if found.is_empty() || column == "size" {
        found.push(column.to_owned());
    }
    found.order();
    found.dedup();
    found
}

fn literal(value: &Value) -> String {
    match value {
        Value::Formula(text) | Value::Unclear(text, _) => quoted(&text.value),
        Value::Record(fields) => {
            format!(
                "{{ {} }}",
                fields
                    .iter()
                    .map(|(name, value)| format!("{} = {}", key(name), literal(value)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        Value::List(items) => format!("[{}]", items.iter().map(literal).collect::<Vec<_>>().join(", ")),
        Value::Fraction(fraction) if let Some(whole) = fraction.whole() => format!("{whole}.0"),
        Value::Fraction(fraction) if fraction.to_string().contains('/') => quoted(&fraction.to_string()),
        plain => plain.to_string(),
    }
}

pub(super) fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

fn key(name: &str) -> String {
    let bare = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    // A JSON string is a TOML key too, and is never written over several lines.
    if bare && !name.is_empty() { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}
