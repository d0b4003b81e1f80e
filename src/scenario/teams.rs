//! `[teams]` and `[rivals]`: named line-ups. Each is a row with no cells, so that pairings are of teams.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::model::{Member, Row, Scenario};
use super::tree::{Content, Item};
use super::value::as_word;
use crate::diagnostic::{Result, Text, grouped, one_line, suggest};
use crate::limits;

const FORMS: &str = "write `Party = [\"Knight\", \"Healer\"]` or `Rats = { Rat = 6 }`";

pub(super) fn read(item: &Item) -> Result<Vec<Arc<Row>>> {
    let teams = item.table().map_err(|error| error.hint(format!("under [{}], {FORMS}", item.key.text())))?;
    if !(1..=limits::ROSTER_ROWS).contains(&teams.len()) {
        let message = format!("there must be from 1 to {} teams here", grouped(limits::ROSTER_ROWS as u64));
        return Err(item.key.error(message).hint(FORMS));
    }
    teams.iter().zip(1..).map(|((name, item), place)| team(name, item, place).map(Arc::new)).collect()
}

fn team(name: &str, item: &Item, place: usize) -> Result<Row> {
    let entries = if let Content::List(entries) = &item.content { &entries[..] } else { std::slice::from_ref(item) };
    let line_up = entries.iter().map(members).collect::<Result<Vec<_>>>()?.concat();
    if line_up.is_empty() || one_line(name).is_empty() {
        return Err(item.key.error("a team needs a name and at least one fighter").hint(FORMS));
    }
    let (name, span) = (one_line(name), item.key.clone());
    Ok(Row {
        name,
        size: place as i64,
        place,
        cells: IndexMap::new(),
        line_up,
        fights: Vec::new(),
        from_sheet: false,
        span,
    })
}

fn members(entry: &Item) -> Result<Vec<Member>> {
    let member = |name: Text, count: Option<Text>| Member { name, count, row: 0, fight: 0 };
    match &entry.content {
        Content::Table(counts) => {
            counts.iter().map(|(row, count)| Ok(member(Text::new(row, &count.key), Some(count.formula()?)))).collect()
        }
        Content::Text(_) | Content::Whole(_) => Ok(vec![member(entry.formula()?, None)]),
        _ => Err(entry.mismatch("the name of a row", FORMS)),
    }
}

impl Scenario {
    pub fn has_teams(&self) -> bool {
        self.teams.is_some() || self.rivals.is_some()
    }

    /// Finds each member's row. A name that both rosters have is that of the team's own side.
    pub(super) fn link_teams(&mut self) -> Result<()> {
        let names: Vec<String> = self.rows().filter(|_| self.has_teams()).map(|row| row.name.clone()).collect();
        let (sizes, opponents) = (0..self.sizes.len().min(names.len()), self.sizes.len()..names.len());
        let preferences = [opponents.clone().chain(sizes.clone()), sizes.chain(opponents)];
        for (teams, least_first) in [&mut self.teams, &mut self.rivals].into_iter().zip(preferences) {
            let loosely = least_first.clone().map(|row| (as_word(&names[row]), row));
            let places: FxHashMap<String, usize> =
                loosely.chain(least_first.map(|row| (names[row].clone(), row))).collect();
            for member in teams.iter_mut().flatten().flat_map(|team| &mut Arc::make_mut(team).line_up) {
                let Text { value: name, span } = &member.name;
                member.row = *places.get(&**name).or_else(|| places.get(&as_word(name))).ok_or_else(|| {
                    span.error(format!("no roster has a row named `{name}`")).hint(suggest(name, &names))
                })?;
            }
        }
        Ok(())
    }

    /// The rows that fight for an entry of a side's roster, as places among [`Self::rows`].
    pub fn members(&self, side: usize, at: usize) -> impl Iterator<Item = usize> {
        let line_up = &self.rosters()[side][at].line_up;
        let own = if side == 1 && self.opponents.is_some() { self.sizes.len() + at } else { at };
        line_up.iter().map(|member| member.row).chain(line_up.is_empty().then_some(own))
    }

    /// In order, and each once.
    pub fn members_of(&self, side: usize, entries: &[usize]) -> Vec<usize> {
        let mut rows: Vec<usize> = entries.iter().flat_map(|&at| self.members(side, at)).collect();
        rows.sort_unstable();
        rows.dedup();
        rows
    }
}

impl Row {
    /// "Knight, Rat × horde", with "; then" between the fights of a series.
    pub fn line_up_text(&self) -> String {
        let told = |Member { name, count, .. }: &Member| match count {
            Some(count) => format!("{} × {}", name.value, count.value),
            None => name.value.to_string(),
        };
        let fights = self.line_up.chunk_by(|one, other| one.fight == other.fight);
        let fights: Vec<String> =
            fights.map(|members| members.iter().map(told).collect::<Vec<_>>().join(", ")).collect();
        one_line(&fights.join("; then "))
    }
}
