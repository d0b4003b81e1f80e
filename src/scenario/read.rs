//! From the merged tree to the model.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;

use super::fields::{name, notes, one_of};
use super::keys::{self, Section};
use super::model::{Bag, Duel, Entry, Measure, Move, Param, Phase, Rule, Scenario, Table, Target, TestOut};
use super::roster::{self, Layout};
use super::sources::{Sources, Texts, plain_name};
use super::tree::{Content, Item};
use super::value::Value;
use super::{across, board, choices, events, extends, misplaced, playtests, series, teams};
use crate::diagnostic::{Error, Result, Span, Text, grouped, one_line};
use crate::limits;

const DEFAULT_ROUNDS: &str = "100";

pub const ADD_A_BOARD: &str = "add `[board.maps]`, and under it a map, as in `room = \"aa....bb\"`";

impl Scenario {
    pub fn load(path: &Path) -> Result<Self> {
        Self::load_tracking(path).0
    }

    pub fn from_texts(main: &str, texts: &Texts) -> Result<Self> {
        Self::from_texts_tracking(main, texts).0
    }

    /// Also gives the name of every file that was tried.
    pub fn from_texts_tracking(main: &str, texts: &Texts) -> (Result<Self>, Vec<String>) {
        let mut files = Sources::of_texts(texts);
        (read(Path::new(main), &mut files), files.paths.iter().map(|path| plain_name(path)).collect())
    }

    /// From the disk, except for the files that are `edited`.
    pub fn load_edited(path: &Path, edited: &Texts) -> Result<Self> {
        read(path, &mut Sources::over_the_disk(edited))
    }

    /// As errors name them.
    pub fn file_names(&self) -> Vec<String> {
        self.files.iter().flat_map(|path| [path.display().to_string(), plain_name(path)]).collect()
    }

    /// Also gives every file that was tried, whether or not loading went well.
    pub fn load_tracking(path: &Path) -> (Result<Self>, Vec<PathBuf>) {
        let mut files = Sources::default();
        (read(path, &mut files), files.paths)
    }
}

/// Names the command that would fix the error, if it is in one of these files.
pub fn with_upgrade_note(error: Error, scenario: &Path, files: &[String]) -> Error {
    if error.upgrade().is_none_or(|edit| !files.contains(&edit.span.source.name)) {
        return error;
    }
    error.note(format!("`sizeup upgrade {}` rewrites this to mean what it did in earlier releases", scenario.display()))
}

fn read(path: &Path, files: &mut Sources<'_>) -> Result<Scenario> {
    let root = extends::merged(path, files)?;
    let names: Vec<String> = files.paths.iter().map(|path| path.display().to_string()).collect();
    misplaced::check(&root).map_err(|error| with_upgrade_note(error, path, &names))?;
    let top = Section::open(&root, "the scenario", keys::SCENARIO)?;
    let play = top.optional("duel", |item| item.table()?.get("play").map(choices::play).transpose())?.flatten();
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let size_order: Vec<String> =
        top.optional("size_order", words)?.iter().flatten().map(|word| word.value.to_string()).collect();
    let layout = Layout {
        name_column: top.optional("name_column", Item::text)?,
        size_column: top.optional("size_column", Item::text)?,
        size_order: &size_order,
        is_table: false,
    };
    let (mut params, mut warnings) =
        (each(&top, "params", |name, item| Ok((name.to_owned(), param(item)?)))?, Vec::new());
    let board = top.optional("board", |item| board::read(item, files))?;
    let maps = board.as_ref().and_then(|board| board.declare_param(&mut params));
    let moves: Vec<Move> = each(&top, "move", a_move)?;
    let mut scenario = Scenario {
        path: path.to_owned(),
        title: one_line(top.optional("title", Item::text)?.as_ref().map_or(&name, |title| &title.value)),
        about: top.optional("about", Item::text)?.map(|about| one_line(&about.value)).unwrap_or_default(),
        name,
        across: across::read(root.at(&["across"]), &params, maps)?,
        board,
        params,
        axes: top.optional("axes", axes)?,
        only: top.optional("only", Item::formula)?,
        pairs: top.optional("pairs", Item::formula)?,
        rating: top.optional("rating", self::name)?,
        grouped_by: None,
        duels: top.optional("duels", duels)?,

        fighter: each(&top, "fighter", entry)?,
        field: each(&top, "field", entry)?,
        bags: each(&top, "bag", bag)?,
        conditions: each(&top, "condition", events::condition)?,
        duel: top.optional("duel", duel)?,
        play: play.unwrap_or_default(),
        names_play: play.is_some(),
        sizes: top.required("sizes", |item| roster::read(item, &layout, files, &mut warnings))?,
        opponents: top.optional("opponents", |item| roster::read(item, &layout, files, &mut warnings))?,
        teams: top.optional("teams", teams::read)?,
        rivals: top.optional("rivals", teams::read)?,
        series: top.optional("series", series::read)?,
        tables: each(&top, "table", |name, item| {
            let rows = roster::read(item, &Layout { is_table: true, ..Layout::default() }, files, &mut warnings)?;
            Ok(Table { name: name.to_owned(), rows, span: item.key.clone() })
        })?,
        rules: each(&top, "rule", |_, item| rule(item, &moves))?,
        moves,
        measures: unless_off(&top, "measure", measure)?,
        targets: unless_off(&top, "target", target)?,
        playtests: Vec::new(),
        hash: 0,
        files: Vec::new(),
        size_order,
        warnings,
    };
    scenario.sort_rosters()?;
    if let Some(rating) = scenario.rating.take() {
        let column = scenario.column_named(&rating.value).map_err(|error| error.at(&rating.span))?;
        scenario.rating = Some(Text { value: column.into(), ..rating });
    }
    if let Some(name) = top.optional("playtests", Item::text)?.filter(|name| !name.value.trim().is_empty()) {
        scenario.playtests = playtests::named(&name, files, &scenario)?;
    }
    (scenario.hash, scenario.files) = (files.hash, files.paths.clone());
    check_parts_agree(&scenario, &root.span).map(|()| scenario)
}

fn check_parts_agree(scenario: &Scenario, whole: &Span) -> Result<()> {
    let step = scenario.rules.iter().find(|rule| rule.on == Phase::Step && !rule.off);
    if let Some(rule) = step.filter(|_| scenario.board.is_none()) {
        return Err(rule
            .name
            .span
            .error("a `step` rule runs during a walk, and the scenario has no [board]")
            .hint(ADD_A_BOARD));
    }
    let rest = scenario.rules.iter().find(|rule| rule.on == Phase::Rest && !rule.off);
    if let Some(rule) = rest.filter(|_| scenario.series.is_none()) {
        let hint = "add `[series]`, and under it a list of rivals, as in `\"A hard day\" = [\"Rats\", \"Troll\"]`";
        return Err(rule
            .name
            .span
            .error("a `rest` rule runs between two fights, and the scenario has no [series]")
            .hint(hint));
    }
    if let Some(target) =
        (0..scenario.targets.len()).find(|&target| scenario.series.is_some() && scenario.is_about_worth(target))
    {
        let hint = "judge the series by its score, and keep this target in a scenario with no [series]";
        return Err(scenario.targets[target]
            .name
            .span
            .error("`worth` is found in one fight, and not in a series")
            .hint(hint));
    }
    if let Some(number) = scenario.duel.as_ref().and_then(|duel| duel.number.as_ref()).filter(|_| scenario.has_teams())
    {
        return Err(number
            .span
            .error("`number` cannot go with [teams] or [rivals], whose line-ups give their own")
            .hint("remove it, and give a count in a line-up, as in `Rats = { Rat = 6 }`"));
    }
    if scenario.duel.is_none() {
        let needs_one = |name: &Text| {
            Err(name
                .span
                .error(format!("`{}` needs a duel, and the scenario has no [duel]", name.value))
                .hint("add `[duel]` with `out = \"me.hp <= 0\"`"))
        };
        if let Some(series) = &scenario.series {
            return needs_one(&Text::new(&series[0].name, &series[0].span));
        }
        let needs_fight = |rule: &&Rule| {
            !rule.off && !matches!(rule.on, Phase::Setup | Phase::Step | Phase::Before(_) | Phase::After(_))
        };
        if let Some(rule) = scenario.rules.iter().find(needs_fight) {
            return needs_one(&rule.name);
        }
        if let Some(measure) = scenario.measures.iter().find(|measure| measure.at_end) {
            return needs_one(&measure.name);
        }
        if scenario.measures.is_empty() {
            return Err(whole.error("the scenario has nothing to work out").hint("add a `[duel]` or a `[[measure]]`"));
        }
    }
    Ok(())
}

fn each<T, C: FromIterator<T> + Default>(
    top: &Section<'_>,
    key: &str,
    mut read: impl FnMut(&str, &Item) -> Result<T>,
) -> Result<C> {
    let all = top.optional(key, |item| item.table()?.iter().map(|(name, item)| read(name, item)).collect())?;
    Ok(all.unwrap_or_default())
}

/// A variant turns off those that it inherits and has no use for.
fn unless_off<T>(top: &Section<'_>, key: &str, read: fn(&Item) -> Result<T>) -> Result<Vec<T>> {
    let all: Vec<Option<T>> = each(top, key, |_, item| {
        let is_off = item.table()?.get("off").map(Item::truth).transpose()? == Some(true);
        Ok(Some(read(item)?).filter(|_| !is_off))
    })?;
    Ok(all.into_iter().flatten().collect())
}

fn param(item: &Item) -> Result<Param> {
    let section = Section::open(item, "a param", keys::PARAM)?;
    let value = section.required("value", |item| item.value(Value::Formula))?;

    let range = section.optional("range", |item| item.bounds(Item::exact))?;
    let options = section.optional("options", |item| match item.value(Value::Formula)? {
        _ if range.is_some() => {
            Err(item.key.error("this param has both a `range` and `options`").hint("keep one of them"))
        }
        Value::List(options) if (1..=limits::ALTERNATIVES).contains(&options.len()) => Ok(options.to_vec()),
        _ => Err(item
            .span
            .error(format!("expected a list of 1 to {} values here", limits::ALTERNATIVES))
            .hint("write `options = [\"d6\", \"2d4\"]`")),
    })?;
    Ok(Param {
        value,
        range,
        options: options.unwrap_or_default(),
        label: section.optional("label", name)?.map(|label| label.value),
        notes: notes(&section)?,
        span: item.key.clone(),
    })
}

fn entry(name: &str, item: &Item) -> Result<Entry> {
    let section = Section::open(item, "this state", keys::STATE)?;
    Ok(Entry {
        name: name.to_owned(),
        value: section.required("value", |item| item.value(Value::Formula))?,
        label: section.optional("label", self::name)?.map(|label| label.value),
        is_quiet: is_quiet(&section)?,
        span: item.key.clone(),
    })
}

fn is_quiet(section: &Section<'_>) -> Result<bool> {
    Ok(section.optional("quiet", Item::truth)?.unwrap_or(false))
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
        kinds.push(Entry {
            name: kind.clone(),
            value: count.value(Value::Formula)?,
            label: None,
            is_quiet: false,
            span: count.span.clone(),
        });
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
    let rounds = |item: &Item| match &item.content {
        Content::Text(formula) => Ok(formula.clone()),
        _ if (1..=limits::ROUNDS).contains(&item.whole()?) => item.formula(),
        _ => Err(bad_rounds(&item.span)),
    };
    let simultaneous = section.optional("simultaneous", Item::truth)?.unwrap_or(false);
    let test_out = |item: &Item| match one_of(item, keys::TESTS)? {
        0 => Ok(TestOut::Turn),
        _ if simultaneous => Err(item
            .span
            .error("a simultaneous duel tests `out` only when a round ends")
            .hint("remove `test_out` or `simultaneous`")),
        _ => Ok(TestOut::Rule),
    };
    Ok(Duel {
        out: section.required("out", Item::formula)?,
        out_key: section.required("out", |item| Ok(item.key.clone()))?,
        initiative: section.optional("initiative", Item::formula)?,
        reroll_initiative: section.optional("reroll_initiative", Item::truth)?.unwrap_or(false),
        simultaneous,
        max_rounds: section.optional("max_rounds", rounds)?.unwrap_or_else(|| Text::new(DEFAULT_ROUNDS, &item.key)),
        at_timeout: section.optional("at_timeout", Item::formula)?,
        test_out: section.optional("test_out", test_out)?,
        number: section.optional("number", Item::formula)?,
        focus: section.optional("focus", Item::formula)?,
        arrives: section.optional("arrives", Item::formula)?,
        goal: section.optional("goal", Item::text)?,
    })
}

pub fn bad_rounds(span: &Span) -> Error {
    let message = format!("`max_rounds` must be from 1 to the limit of {}", grouped(limits::ROUNDS as u64));
    span.error(message).hint(format!("the default is {DEFAULT_ROUNDS}"))
}

fn duels(item: &Item) -> Result<u64> {
    let duels = item
        .exact()?
        .whole()
        .and_then(|duels| u64::try_from(duels).ok())
        .filter(|duels| (1..=limits::DUELS).contains(duels));
    duels.ok_or_else(|| {
        item.span
            .error(format!("`duels` must be a whole number from 1 to {}", grouped(limits::DUELS)))
            .hint("write `duels = 10_000`")
    })
}

fn words(item: &Item) -> Result<Vec<Text>> {
    let words: Vec<Text> = item.list()?.iter().map(name).collect::<Result<_>>()?;
    let mut seen = HashSet::new();
    match words.iter().find(|word| !seen.insert(word.value.to_lowercase())) {
        Some(twice) => Err(twice.span.error(format!("`{}` stands twice in this list", twice.value)).hint("remove one")),
        None => Ok(words),
    }
}

fn axes(item: &Item) -> Result<[Arc<str>; 2]> {
    let nouns = item.list()?.iter().map(|noun| Ok(one_line(&name(noun)?.value).into()));
    nouns.collect::<Result<Vec<_>>>()?.try_into().map_err(|_| {
        item.span.error("`axes` takes two words, one for each side").hint("write `axes = [\"hero\", \"load\"]`")
    })
}

fn a_move(name: &str, item: &Item) -> Result<Move> {
    let section = Section::open(item, "a move", keys::MOVE)?;
    let (script, choices) = choices::with_script(&section, item, "move")?;
    Ok(Move {
        name: Text::new(name, &item.key),
        takes: section.optional("takes", words)?.unwrap_or_default(),
        is_quiet: is_quiet(&section)?,
        script,
        choices,
        off: section.optional("off", Item::truth)?.unwrap_or(false),
        notes: notes(&section)?,
    })
}

fn rule(item: &Item, moves: &[Move]) -> Result<Rule> {
    let section = Section::open(item, "a rule", keys::RULE)?;
    let on = section.optional("on", |item| events::phase(item, moves))?.unwrap_or(Phase::Turn);
    let (script, choices) = choices::with_script(&section, item, "rule")?;
    if let Some((option, [message, hint])) = choices.options.first().zip(on.refuses_options()) {
        return Err(option.name.span.error(message).hint(hint));
    }

    Ok(Rule {
        name: section.required("name", name)?,
        on,
        is_quiet: is_quiet(&section)?,
        when: section.optional("when", Item::formula)?,
        script,
        choices,
        off: section.optional("off", Item::truth)?.unwrap_or(false),
        notes: notes(&section)?,
    })
}

fn measure(item: &Item) -> Result<Measure> {
    let section = Section::open(item, "a measure", keys::MEASURE)?;
    let when = section.optional("when", Item::formula)?;
    let at_end = section.optional("on", |item| one_of(item, keys::MOMENTS))?.map_or(when.is_some(), |on| on == 1);
    if let Some(when) = when.as_ref().filter(|_| !at_end) {
        return Err(when
            .span
            .error("`when` picks among finished fights")
            .hint("write `on = \"end\"`, or use `if` in the value"));
    }
    Ok(Measure {
        name: section.required("name", name)?,
        script: section.required("value", Item::formula)?,
        when,
        at_end,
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
        allow_draws: section.optional("allow_draws", Item::truth)?.unwrap_or(false),
        notes: notes(&section)?,
    })
}
