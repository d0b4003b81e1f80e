//! What a scenario is made of, in a form that shows edits and hides rewording.

use indexmap::IndexSet;
use xxhash_rust::xxh3::xxh3_64;

use crate::diagnostic::{Text, one_line};
use crate::ordering::Order;
use crate::rules::{Game, gist};
use crate::scenario::{Choices, Entry, Fade, Row, RuleOption, Scenario, TestOut};

/// The way of playing is recorded as a param, under a name that no real one can have.
pub const PLAY: &str = "[duel] play";
pub const PART_KINDS: [&str; 4] = ["param", "rule", "section", "target"];

/// A param with its value, or a rule, section or target with a digest of its meaning.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub kind: &'static str,
    pub name: String,
    pub value: String,
}

impl Part {
    /// A spreadsheet may have changed the case of its value.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.kind, &self.name) == (other.kind, &other.name) && self.value.eq_ignore_ascii_case(&other.value)
    }
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Member {
    pub size: i64,
    pub name: String,
    /// Its other columns, as `dodge=2 | fist=1d4`.
    pub cells: String,
}

pub const CELL_SEPARATOR: &str = " | ";

/// A longer cell that no rule reads is prose, and is left out.
const LONGEST_UNREAD: usize = 100;

/// The letter keeps a spreadsheet from reading it as a number.
fn digest(meaning: &str) -> String {
    format!("h{:08x}", xxh3_64(meaning.as_bytes()) as u32)
}

pub fn parts(scenario: &Scenario) -> Vec<Part> {
    let script = |text: Option<&Text>| text.map(|text| gist(&text.value)).unwrap_or_default();
    let entries = |entries: &[Entry]| {
        let mut entries: Vec<String> =
            entries.iter().map(|entry| format!("{}={}", entry.name, gist(&entry.value.to_string()))).collect();
        entries.order();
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
    let options = |choices: &Choices| -> String {
        let option = |(_, option): (usize, &RuleOption)| {
            format!(
                "|{}|{}|{}|{}",
                choices.foe_chooses,
                script(option.when.as_ref()),
                script(option.habit.as_ref()),
                gist(&option.script.value)
            )
        };
        choices.options_on().map(option).collect()
    };
    parts.extend(rules.map(|rule| {
        let own =
            format!("{}|{}|{}", rule.on.name(&scenario.moves), script(rule.when.as_ref()), gist(&rule.script.value));
        part("rule", &rule.name.value, own + &options(&rule.choices))
    }));
    parts.extend(scenario.has_choices().then(|| Part {
        kind: "param",
        name: PLAY.to_owned(),
        value: scenario.play_name(),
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
            gist(&duel.max_rounds.value)
        );
        // What a duel does not use leaves its digest as it is in every baseline.
        let at_timeout = duel.at_timeout.iter().map(|formula| format!("|{}", gist(&formula.value)));
        let test_out = (duel.test_out == Some(TestOut::Rule)).then(|| "|rule".to_owned());
        let of_teams =
            [("number", &duel.number), ("focus", &duel.focus), ("arrives", &duel.arrives), ("goal", &duel.goal)]
                .into_iter()
                .filter_map(|(key, formula)| Some(format!("|{key}={}", gist(&formula.as_ref()?.value))));
        part("section", "[duel]", [meaning].into_iter().chain(at_timeout).chain(test_out).chain(of_teams).collect())
    }));
    parts.extend(scenario.moves.iter().filter(|found| !found.off).map(|found| {
        let takes: Vec<&str> = found.takes.iter().map(|name| &*name.value).collect();
        part(
            "section",
            &format!("[move.{}]", found.name.value),
            format!("{takes:?}|{}{}", gist(&found.script.value), options(&found.choices)),
        )
    }));
    parts.extend(scenario.conditions.iter().filter(|condition| !condition.off).map(|condition| {
        part(
            "section",
            &format!("[condition.{}]", condition.name.value),
            condition.fades.map_or("", Fade::name).to_owned(),
        )
    }));
    if let Some(board) = &scenario.board {
        let formulas =
            [&board.space, &board.passes, &board.shares, &board.crowd].map(|formula| script(formula.as_ref()));
        parts.push(part("section", "[board]", format!("{}|{}", formulas.join("|"), board.maps[0].board.diagonal.0)));
        parts.extend(
            board
                .maps
                .iter()
                .map(|map| part("section", &format!("[board.maps] {}", map.name.value), map.board.map.to_string())),
        );
    }
    parts.extend(scenario.tables.iter().map(|table| {
        let mut rows: Vec<String> =
            table.rows.iter().map(|row| format!("{}:{}", row.name, cells(row, "", |_, _| true))).collect();
        rows.order();
        part("section", &format!("[table.{}]", table.name), rows.join("\n"))
    }));
    for (name, filter) in [("filter `only`", &scenario.only), ("filter `pairs`", &scenario.pairs)] {
        parts.extend(filter.iter().map(|filter| part("section", name, gist(&filter.value))));
    }
    parts.extend(scenario.targets.iter().map(|target| {
        let metric = target.metric.as_ref().map_or("score", |metric| &metric.value);
        let draws = if target.allow_draws { "|draws" } else { "" };
        part(
            "target",
            &target.name.value,
            format!("{metric}|{}|{:?}{draws}", script(target.pairs.as_ref()), target.between),
        )
    }));
    parts.order();
    parts
}

fn cells(row: &Row, prefix: &str, is_kept: impl Fn(&str, &str) -> bool) -> String {
    let cells = row.cells.iter().map(|(column, value)| (column, value.to_string()));
    let mut cells: Vec<String> = cells
        .filter(|(column, value)| is_kept(column, value))
        .map(|(column, value)| one_line(&format!("{prefix}{column}={value}")))
        .collect();
    cells.order();
    cells.join(CELL_SEPARATOR)
}

/// Those that are fought.
pub fn members(game: &Game) -> [Vec<Member>; 2] {
    let (scenario, in_play) = (&game.scenario, game.rows_in_play());
    let is_kept =
        |column: &str, value: &str| column != "size" && (value.len() <= LONGEST_UNREAD || game.reads_column(column));
    let described = |row: &Row| {
        let fighters = row.line_up.iter().map(|member| scenario.row(member.row));
        let cells_of = |fighter: &Row| {
            cells(fighter, &format!("{}.", fighter.name), |column, value| column == "size" || is_kept(column, value))
        };
        match row.line_up[..] {
            [] => cells(row, "", |column, value| {
                is_kept(column, value) && (row.cells[column].records().is_empty() || game.reads_column(column))
            }),
            _ => [format!("line-up={}", row.line_up_text())]
                .into_iter()
                .chain(fighters.map(cells_of))
                .collect::<IndexSet<_>>()
                .into_iter()
                .collect::<Vec<_>>()
                .join(CELL_SEPARATOR),
        }
    };
    [0, 1].map(|side| {
        let rows = in_play[side]
            .iter()
            .filter(|_| side == 0 || !scenario.is_shared())
            .map(|&at| &scenario.rosters()[side][at]);
        let mut members: Vec<Member> =
            rows.map(|row| Member { size: row.size, name: row.name.clone(), cells: described(row) }).collect();
        members.order();
        members
    })
}
