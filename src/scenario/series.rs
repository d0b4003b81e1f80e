//! `[series]`: rivals that side `a` fights one after another. Each series is a row whose line-up has them all.

use std::sync::Arc;

use indexmap::IndexMap;

use super::model::{Member, Notes, Param, Row, Scenario};
use super::tree::Item;
use super::value::{Value, as_word};
use crate::diagnostic::{Result, Text, grouped, one_line, suggest};
use crate::limits;

const FORM: &str = "write `\"A hard day\" = [\"Rats\", \"Troll\"]`, with names from [rivals]";

pub(super) fn read(item: &Item) -> Result<Vec<Arc<Row>>> {
    let all = item.table().map_err(|error| error.hint(format!("under [series], {FORM}")))?;
    if !(1..=limits::ROSTER_ROWS).contains(&all.len()) {
        let message = format!("there must be from 1 to {} series here", grouped(limits::ROSTER_ROWS as u64));
        return Err(item.key.error(message).hint(FORM));
    }
    all.iter().zip(1..).map(|((name, item), place)| series(name, item, place).map(Arc::new)).collect()
}

fn series(name: &str, item: &Item, place: usize) -> Result<Row> {
    let fights: Result<Vec<Text>> = item.list().and_then(|fights| fights.iter().map(Item::formula).collect());
    let (fights, name, span) = (fights.map_err(|error| error.hint(FORM))?, one_line(name), item.key.clone());
    if name.is_empty() || !(1..=limits::FIGHTS).contains(&fights.len()) {
        return Err(span.error(format!("a series needs a name, and from 1 to {} fights", limits::FIGHTS)).hint(FORM));
    }
    Ok(Row {
        name,
        size: place as i64,
        place,
        cells: IndexMap::new(),
        line_up: Vec::new(),
        fights,
        from_sheet: false,
        span,
    })
}

impl Scenario {
    /// For a study of single fights against the rivals, in which `fight` is 1.
    pub fn without_series(mut self) -> Self {
        if let Some(series) = self.series.take() {
            let first = Param {
                value: Value::Number(1),
                range: None,
                label: None,
                options: Vec::new(),
                notes: Notes::default(),
                span: series[0].span.clone(),
            };
            self.params.entry("fight".to_owned()).or_insert(first);
            self.pairs = None;
            self.targets.clear();
        }
        self
    }

    /// Gives each series the line-ups of its rivals, which have been linked to their rows.
    pub(super) fn link_series(&mut self) -> Result<()> {
        let rivals = self.rivals.as_deref().unwrap_or_default();
        let named = |Text { value: name, span }: &Text| {
            let exact = rivals.iter().find(|rival| rival.name == **name);
            exact.or_else(|| rivals.iter().find(|rival| as_word(&rival.name) == as_word(name))).ok_or_else(|| {
                let error = span.error(format!("[rivals] has no team named `{name}`"));
                match rivals {
                    [] => error
                        .hint(format!("add `[rivals]`, and under it the line-up, as in `\"{name}\" = {{ Rat = 6 }}`")),
                    _ => error.hint(suggest(name, rivals.iter().map(|rival| &rival.name))),
                }
            })
        };
        for series in self.series.iter_mut().flatten().map(Arc::make_mut) {
            series.line_up.clear();
            for (fight, name) in series.fights.iter().enumerate() {
                series.line_up.extend(named(name)?.line_up.iter().map(|member| Member { fight, ..member.clone() }));
            }
        }
        Ok(())
    }
}
