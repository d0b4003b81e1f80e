//! What a scenario is made of, in a form that shows edits and hides rewording.

use xxhash_rust::xxh3::xxh3_64;

use crate::diagnostic::{Text, one_line};
use crate::rules::gist;
use crate::scenario::{Entry, Row, Scenario};

pub const PART_KINDS: [&str; 4] = ["param", "rule", "section", "target"];

/// A param with its value, or a rule, section or target with a digest of its meaning.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Part {
    pub kind: &'static str,
    pub name: String,
    pub value: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub size: i64,
    pub name: String,
    /// Its other columns, as `dodge=2 | fist=1d4`.
    pub cells: String,
}

pub const CELL_SEPARATOR: &str = " | ";

/// The letter keeps a spreadsheet from reading it as a number.
fn digest(meaning: &str) -> String {
    format!("h{:08x}", xxh3_64(meaning.as_bytes()) as u32)
}

pub fn parts(scenario: &Scenario) -> Vec<Part> {
    let script = |text: Option<&Text>| text.map(|text| gist(&text.value)).unwrap_or_default();
    let entries = |entries: &[Entry]| {
        let mut entries: Vec<String> =
            entries.iter().map(|entry| format!("{}={}", entry.name, gist(&entry.value.to_string()))).collect();
        entries.sort();
        entries.join(",")
    };
    let part =
        |kind: &'static str, name: &str, meaning: String| Part { kind, name: name.to_owned(), value: digest(&meaning) };
    let mut parts: Vec<Part> = scenario
        .params
        .iter()
        .map(|(name, param)| Part { kind: "param", name: name.clone(), value: one_line(&param.value.to_string()) })
        .collect();
    let rules = scenario.rules.iter().filter(|rule| !rule.off);
    parts.extend(rules.map(|rule| {
        part(
            "rule",
            &rule.name.value,
            format!("{}|{}|{}", rule.on.name(), script(rule.when.as_ref()), gist(&rule.script.value)),
        )
    }));
    let in_order: Vec<&str> = parts.iter().filter(|part| part.kind == "rule").map(|rule| rule.value.as_str()).collect();
    parts.push(part("section", "rule order", in_order.join(",")));
    for (name, state) in [("[fighter]", &scenario.fighter), ("[field]", &scenario.field)] {
        parts.extend((!state.is_empty()).then(|| part("section", name, entries(state))));
    }
    parts.extend(
        scenario.bags.iter().map(|bag| {
            part("section", &format!("[bag.{}]", bag.name), format!("{}{:?}", entries(&bag.kinds), bag.sums))
        }),
    );
    parts.extend(scenario.duel.iter().map(|duel| {
        let meaning = format!(
            "{}|{}|{}|{}|{}",
            gist(&duel.out.value),
            script(duel.initiative.as_ref()),
            duel.reroll_initiative,
            duel.simultaneous,
            duel.max_rounds
        );
        part("section", "[duel]", meaning)
    }));
    parts.extend(scenario.targets.iter().map(|target| {
        let metric = target.metric.as_ref().map_or("score", |metric| &metric.value);
        part("target", &target.name.value, format!("{metric}|{}|{:?}", script(target.pairs.as_ref()), target.between))
    }));
    parts.sort();
    parts
}

pub fn members(scenario: &Scenario) -> [Vec<Member>; 2] {
    let member = |row: &Row| {
        let mut cells: Vec<String> = row
            .cells
            .iter()
            .filter(|(column, _)| *column != "size")
            .map(|(column, value)| one_line(&format!("{column}={value}")))
            .collect();
        cells.sort();
        Member { size: row.size, name: row.name.clone(), cells: cells.join(CELL_SEPARATOR) }
    };
    [Some(&scenario.sizes), scenario.opponents.as_ref()].map(|roster| {
        let mut members: Vec<Member> = roster.into_iter().flatten().map(|row| member(row)).collect();
        members.sort();
        members
    })
}
