//! From the merged tree to the model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::extends::{self, Sources};
use super::keys::{self, Section};
use super::model::{Bag, Duel, Entry, Measure, Notes, Param, Phase, Rule, Scenario, Target, Value};
use super::roster;
use super::tree::{Content, Item};
use crate::diagnostic::{Result, Text, grouped, one_line, suggest};
use crate::limits;

const DEFAULT_ROUNDS: u32 = 100;

impl Scenario {
    pub fn load(path: &Path) -> Result<Self> {
        Self::load_tracking(path).0
    }

    /// Also gives every file that was tried, whether or not loading went well.
    pub fn load_tracking(path: &Path) -> (Result<Self>, Vec<PathBuf>) {
        let mut files = Sources::default();
        (read(path, &mut files), files.paths)
    }
}

fn read(path: &Path, files: &mut Sources) -> Result<Scenario> {
    let root = extends::merged(path, files)?;
    let top = Section::open(&root, "the scenario", keys::SCENARIO)?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let mut scenario = Scenario {
        path: path.to_owned(),
        title: one_line(top.optional("title", Item::text)?.as_ref().map_or(&name, |title| &title.value)),
        about: top.optional("about", Item::text)?.map(|about| one_line(&about.value)).unwrap_or_default(),
        name,
        params: each(&top, "params", |name, item| Ok((name.to_owned(), param(name, item)?)))?,
        fighter: each(&top, "fighter", entry)?,
        field: each(&top, "field", entry)?,
        bags: each(&top, "bag", bag)?,
        duel: top.optional("duel", duel)?,
        sizes: top.required("sizes", |item| roster::read(item, files))?,
        opponents: top.optional("opponents", |item| roster::read(item, files))?,
        rules: each(&top, "rule", |_, item| rule(item))?,
        measures: each(&top, "measure", |_, item| measure(item))?,
        targets: each(&top, "target", |_, item| target(item))?,
        hash: files.hash,
    };
    scenario.sort_rosters();
    if scenario.duel.is_none() {
        let needs_one = |name: &Text| {
            Err(name
                .span
                .error(format!("`{}` needs a duel, and the scenario has no [duel]", name.value))
                .hint("add `[duel]` with `out = \"me.hp <= 0\"`"))
        };
        if let Some(rule) = scenario.rules.iter().find(|rule| rule.on != Phase::Setup && !rule.off) {
            return needs_one(&rule.name);
        }
        if let Some(measure) = scenario.measures.iter().find(|measure| measure.at_end) {
            return needs_one(&measure.name);
        }
        if scenario.measures.is_empty() {
            return Err(root
                .span
                .error("the scenario has nothing to work out")
                .hint("add a `[duel]` or a `[[measure]]`"));
        }
    }
    if scenario.rosters()[0].len() * scenario.rosters()[1].len() * scenario.measures.len() > limits::MEASURE_ROWS {
        let message = format!("pairings times measures is past the limit of {}", grouped(limits::MEASURE_ROWS as u64));
        return Err(root.span.error(message).hint("use a shorter roster or fewer measures"));
    }
    Ok(scenario)
}

fn each<T, C: FromIterator<T> + Default>(
    top: &Section<'_>,
    key: &str,
    read: impl Fn(&str, &Item) -> Result<T>,
) -> Result<C> {
    let all = top.optional(key, |item| item.table()?.iter().map(|(name, item)| read(name, item)).collect())?;
    Ok(all.unwrap_or_default())
}

pub(super) fn value(item: &Item) -> Result<Value> {
    Ok(match &item.content {
        Content::Whole(whole) => Value::Number(*whole),
        Content::Truth(truth) => Value::Truth(*truth),
        Content::Text(text) => Value::Formula(text.clone()),
        Content::List(items) => Value::List(items.iter().map(Item::whole).collect::<Result<_>>()?),
        Content::Fraction(_) => {
            return Err(
                item.mismatch("a whole number", "scale it up and divide in the rule: for 1.5, write `x * 3 / 2`")
            );
        }
        Content::Table(_) => {
            return Err(item.mismatch("a value", "write a whole number, true or false, or a formula in quotes"));
        }
    })
}

fn notes(section: &Section<'_>) -> Result<Notes> {
    let note = |key: &str| section.optional(key, |item| Ok(one_line(&item.text()?.value).into()));
    Ok(Notes { about: note("about")?, assumed: note("assumed")? })
}

fn name(item: &Item) -> Result<Text> {
    let text = item.text()?;
    match one_line(&text.value) {
        name if name.is_empty() => {
            Err(item.span.error("this name is empty").hint("give it a name that a report can show"))
        }
        name => Ok(Text { value: name.into(), span: text.span }),
    }
}

fn one_of(item: &Item, words: &[&str]) -> Result<usize> {
    let text = item.text()?;
    let at = words.iter().position(|word| word.eq_ignore_ascii_case(text.value.trim()));
    at.ok_or_else(|| text.span.error(format!("`on` cannot be `{}`", text.value)).hint(suggest(&text.value, words)))
}

fn param(name: &str, item: &Item) -> Result<Param> {
    let section = Section::open(item, "a param", keys::PARAM)?;
    let value = section.required("value", value)?;
    if matches!((name, &value), ("sizes" | "opponents" | "extends", Value::Formula(_))) {
        return Err(item
            .key
            .error(format!("`{name}` stands under [params]"))
            .hint("move it to the top of the file, above the first [heading]"));
    }
    Ok(Param {
        value,
        range: section.optional("range", |item| item.bounds(Item::whole))?,
        notes: notes(&section)?,
        span: item.key.clone(),
    })
}

fn entry(name: &str, item: &Item) -> Result<Entry> {
    Ok(Entry { name: name.to_owned(), value: value(item)?, span: item.key.clone() })
}

fn bag(name: &str, item: &Item) -> Result<Bag> {
    let table = item.table()?;
    let mut kinds = Vec::new();
    let mut sums: IndexMap<String, Vec<i64>> = IndexMap::new();
    for (index, (kind, token)) in table.iter().enumerate() {
        let values = token.table().map_err(|error| error.hint(format!("write `{kind} = {{ count = 3 }}`")))?;
        let count = values
            .get("count")
            .ok_or_else(|| token.span.error(format!("token `{kind}` has no `count`")).hint("add `count = 1`"))?;
        kinds.push(Entry { name: kind.clone(), value: value(count)?, span: count.span.clone() });
        let mut weights = vec![(kind, 1)];
        for (key, weight) in values.iter().filter(|(key, _)| *key != "count") {
            if table.contains_key(key) {
                return Err(weight
                    .key
                    .error(format!("`{key}` names both a kind of token and a value"))
                    .hint(format!("rename one, so that `hand.{key}` has one meaning")));
            }
            if weight.whole()?.unsigned_abs() > limits::FACE_VALUE as u64 {
                return Err(weight
                    .span
                    .error(format!("a token's value is past the limit of {}", grouped(limits::FACE_VALUE as u64)))
                    .hint("use a smaller unit"));
            }
            weights.push((key, weight.whole()?));
        }
        if table.len() > limits::TOKEN_KINDS
            || table.len() * (sums.len() + weights.len()) > 2 * limits::TOKEN_KINDS.pow(2)
        {
            return Err(item
                .key
                .error(format!("this bag is past the limit of {} kinds of token", grouped(limits::TOKEN_KINDS as u64)))
                .hint("merge like tokens into one kind with a `count`"));
        }
        for (key, weight) in weights {
            sums.entry(key.clone()).or_insert_with(|| vec![0; table.len()])[index] = weight;
        }
    }
    let sums = sums.into_iter().map(|(key, weights)| (key, Arc::from(weights))).collect();
    Ok(Bag { name: name.to_owned(), kinds, sums, span: item.key.clone() })
}

fn duel(item: &Item) -> Result<Duel> {
    let section = Section::open(item, "[duel]", keys::DUEL)?;
    let rounds = |item: &Item| match item.whole()? {
        rounds @ 1..=limits::ROUNDS => Ok(rounds as u32),
        _ => Err(item
            .span
            .error(format!("`max_rounds` must be from 1 to the limit of {}", grouped(limits::ROUNDS as u64)))
            .hint("the default is 100")),
    };
    Ok(Duel {
        out: section.required("out", Item::formula)?,
        initiative: section.optional("initiative", Item::formula)?,
        reroll_initiative: section.optional("reroll_initiative", Item::truth)?.unwrap_or(false),
        simultaneous: section.optional("simultaneous", Item::truth)?.unwrap_or(false),
        max_rounds: section.optional("max_rounds", rounds)?.unwrap_or(DEFAULT_ROUNDS),
    })
}

fn rule(item: &Item) -> Result<Rule> {
    let section = Section::open(item, "a rule", keys::RULE)?;
    let on = section.optional("on", |item| one_of(item, keys::PHASES))?;
    Ok(Rule {
        name: section.required("name", name)?,
        on: on.map_or(Phase::Turn, |at| [Phase::Setup, Phase::Round, Phase::Turn][at]),
        when: section.optional("when", Item::formula)?,
        script: section.required("do", Item::text)?,
        off: section.optional("off", Item::truth)?.unwrap_or(false),
        notes: notes(&section)?,
    })
}

fn measure(item: &Item) -> Result<Measure> {
    let section = Section::open(item, "a measure", keys::MEASURE)?;
    Ok(Measure {
        name: section.required("name", name)?,
        script: section.required("value", Item::formula)?,
        at_end: section.optional("on", |item| one_of(item, keys::MOMENTS))? == Some(1),
        notes: notes(&section)?,
    })
}

fn target(item: &Item) -> Result<Target> {
    let section = Section::open(item, "a target", keys::TARGET)?;
    Ok(Target {
        name: section.required("name", name)?,
        between: section.required("between", |item| item.bounds(Item::fraction))?,
        pairs: section.optional("pairs", Item::formula)?,
        metric: section.optional("metric", name)?,
        notes: notes(&section)?,
    })
}
