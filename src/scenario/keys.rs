//! The keys of format 1. Both the reader and the JSON Schema are driven by these tables.

use super::tree::{Item, Items};
use crate::diagnostic::{Result, suggest};
use crate::limits;

pub const FORMAT: i64 = 1;

pub struct Key {
    pub name: &'static str,
    pub shape: Shape,
    pub about: &'static str,
}

pub enum Shape {
    Text,
    /// Text that is not blank.
    Name,
    /// From the first to the second.
    Whole(i64, i64),
    Rounds,
    Truth,
    Formula,
    Script,
    Value,
    OneOf(&'static [&'static str]),
    /// One of [`PHASES`], or `before` or `after` and a move's name.
    Phase,
    /// One of these words, or one for each side.
    BySide(&'static [&'static str]),
    Bounds,
    Words,
    /// Two words.
    Axes,
    Across,
    Tables,
    /// Tables of these keys, each under its own name.
    Each(&'static [Key]),
    Params,
    Roster,
    Teams,
    Series,
    /// 1, 1.5 or 2.
    Diagonal,
    Maps,
    State,
    Bags,
    Table(&'static [Key]),
    Named(&'static [Key]),
}

impl Shape {
    /// Those of its table, or of each of its entries.
    pub fn keys(&self) -> &'static [Key] {
        match self {
            Self::Each(keys) | Self::Table(keys) | Self::Named(keys) => keys,
            Self::Params => PARAM,
            Self::State => STATE,
            _ => &[],
        }
    }

    /// The shape of what a path such as `rule`, `Attack`, `when` leads to. An entry has that of its list.
    pub fn at(path: &[impl AsRef<str>]) -> Option<&'static Self> {
        let (mut keys, mut steps) = (SCENARIO, path.iter().map(AsRef::as_ref));
        loop {
            let name = steps.next()?;
            let shape = &keys.iter().find(|key| key.name == name)?.shape;
            keys = shape.keys();
            if keys.is_empty() {
                return Some(if steps.len() == 0 { shape } else { &Self::Value });
            }
            if !matches!(shape, Self::Table(_)) {
                steps.next();
            }
            if steps.len() == 0 {
                return Some(shape);
            }
        }
    }
}

const fn key(name: &'static str, shape: Shape, about: &'static str) -> Key {
    Key { name, shape, about }
}

const ABOUT: Key = key("about", Shape::Text, "A sentence for the report.");
const ASSUMED: Key = key("assumed", Shape::Text, "Why this was supplied, where the rulebook is silent.");
const NAME: Key = key("name", Shape::Name, "A name that no other of its kind has.");
const OFF: Key = key("off", Shape::Truth, "Leave it out.");
const LABEL: Key = key("label", Shape::Name, "What reports call it, in the words of the game.");
const QUIET: Key = key("quiet", Shape::Truth, "Leave it out of the story of a fight.");
const OPTIONS: Key =
    key("option", Shape::Named(OPTION), "Once its own script has run, the chooser takes one of these.");
const CHOOSER: Key = key("chooser", Shape::OneOf(CHOOSERS), "Who takes an option. Default me.");
const BEFORE: Key = key("before", Shape::Name, "The name of the one that this goes in front of.");

/// The sections in which `name = 3` is short for `name = { value = 3 }`.
pub const HAVE_SHORT_FORMS: [&str; 3] = ["params", "fighter", "field"];
pub const PHASES: &[&str] = &["setup", "round", "turn_start", "turn", "turn_end", "round_end", "fall", "rest", "step"];
pub const FADES: &[&str] = &["turn_start", "turn_end", "round_end", "source_start", "source_end", "never"];
pub const TESTS: &[&str] = &["turn", "rule"];
pub const PLAY_POLICIES: &[&str] = &["best", "habit", "random", "lookahead"];
pub const CHOOSERS: &[&str] = &["me", "foe"];
pub const MOMENTS: &[&str] = &["setup", "end"];

pub const SCENARIO: &[Key] = &[
    key("format", Shape::Whole(FORMAT, FORMAT), "The version of the scenario format: 1."),
    key("title", Shape::Text, "The report's title."),
    ABOUT,
    key("extends", Shape::Text, "Another scenario to start from, relative to this file."),
    key("params", Shape::Params, "The knobs, which rules read and never change."),
    key("sizes", Shape::Roster, "Side a's roster: named rows, a range such as \"1..10\", or a CSV or JSON file."),
    key("opponents", Shape::Roster, "Side b's roster, where it differs from sizes."),
    key("teams", Shape::Teams, "Side a's line-ups: lists of rows, or tables of rows with their counts."),
    key("rivals", Shape::Teams, "Side b's line-ups, where they differ from teams."),
    key("series", Shape::Series, "Lists of rivals that side a fights one after another, keeping its state."),
    key(
        "axes",
        Shape::Axes,
        "What one row of each roster is called, as [\"hero\", \"load\"]. Default size and opponent.",
    ),
    key("size_order", Shape::Words, "The words that stand for sizes, smallest first."),
    key("name_column", Shape::Text, "The heading of the names in a roster's file. Default name."),
    key("size_column", Shape::Text, "The heading of the sizes in a roster's file. Default size."),
    key("only", Shape::Formula, "A condition on me that keeps some rows of the rosters."),
    key("pairs", Shape::Formula, "A condition on a and b that picks the pairings to fight."),
    key(
        "rating",
        Shape::Text,
        "The column of a rating, level or cost. The report names the rows that are far from theirs.",
    ),
    key("playtests", Shape::Text, "A CSV file or workbook of fights that were really played."),
    key("duels", Shape::Whole(1, limits::DUELS as i64), "Duels for each pairing, unless --duels says otherwise."),
    key("across", Shape::Across, "Params with their values: the whole study is made for each combination."),
    key("table", Shape::Tables, "Rows that scripts look up by name, as in weapons[weapon].damage."),
    key("move", Shape::Each(MOVE), "Scripts that rules and measures call by name."),
    key("fighter", Shape::State, "Each fighter's state, with its starting values."),
    key("field", Shape::State, "State that both fighters share."),
    key("condition", Shape::Each(CONDITION), "Counts on each fighter that start at 0, and may fade."),
    key("bag", Shape::Bags, "Bags or decks that each fighter owns."),
    key("board", Shape::Table(BOARD), "The squares on which the fighters stand and walk."),
    key("duel", Shape::Table(DUEL), "How a duel starts and ends."),
    key("rule", Shape::Named(RULE), "The rules, in the order in which they run."),
    key("measure", Shape::Named(MEASURE), "Questions asked of every pairing."),
    key("target", Shape::Named(TARGET), "What counts as balanced."),
];

pub const PARAM: &[Key] = &[
    key("value", Shape::Value, "A number, true or false, a word, a formula or a list."),
    key("range", Shape::Bounds, "The values that it might have, from the lowest to the highest."),
    LABEL,
    key("options", Shape::Value, "The values that it might have, as a list, where a range cannot give them."),
    ABOUT,
    ASSUMED,
];

pub const STATE: &[Key] =
    &[key("value", Shape::Value, "What it starts as: a number, true or false, a formula or a list."), LABEL, QUIET];

pub const DUEL: &[Key] = &[
    key("out", Shape::Formula, "The condition on me under which a fighter has lost."),
    key("initiative", Shape::Formula, "The fighter with the higher value acts first."),
    key("reroll_initiative", Shape::Truth, "Work initiative out again each round."),
    key("simultaneous", Shape::Truth, "Test out only at the end of a round."),
    key("max_rounds", Shape::Rounds, "Rounds before a timeout, or a formula of params. Default 100."),
    key("at_timeout", Shape::Formula, "When time runs out, the fighter with the higher value wins."),
    key("test_out", Shape::OneOf(TESTS), "Test out after each turn, the default, or after each rule too."),
    key("number", Shape::Formula, "How many of its row each side has. Default 1."),
    key("focus", Shape::Formula, "A turn's foe is the standing enemy for whom this is highest; or random."),
    key("arrives", Shape::Formula, "The round in which a fighter joins. Default 1. With 0 it waits to be summoned."),
    key(
        "play",
        Shape::BySide(PLAY_POLICIES),
        "How choices are made, by both sides or by each. Default best where it fits, and otherwise lookahead.",
    ),
    key("goal", Shape::Name, "An end measure that side a maximises and side b minimises, in place of the score."),
];

pub const BOARD: &[Key] = &[
    key("space", Shape::Formula, "The side of the square that a fighter fills. Default 1."),
    key("diagonal", Shape::Diagonal, "The cost of a diagonal step: 1, the default, 1.5 or 2."),
    key("passes", Shape::Formula, "Whether me may walk through other. Default other in allies."),
    key("shares", Shape::Formula, "Whether me may also stop in the squares of other. Default false."),
    key("crowd", Shape::Formula, "The most fighters that may share one square. Default any number."),
    key("maps", Shape::Maps, "Each map, as lines of . # ~ a and b, or as the name of a text file."),
    ABOUT,
    ASSUMED,
];

pub const RULE: &[Key] = &[
    NAME,
    key("do", Shape::Script, "The rule's script."),
    key("on", Shape::Phase, "The phase in which it runs, or before or after a move, as in after strike. Default turn."),
    key("when", Shape::Formula, "The condition under which it fires."),
    OPTIONS,
    CHOOSER,
    QUIET,
    OFF,
    ABOUT,
    ASSUMED,
    BEFORE,
];

pub const OPTION: &[Key] = &[
    NAME,
    key("do", Shape::Script, "The option's script."),
    key("when", Shape::Formula, "The condition, with no dice, under which it is allowed."),
    key("habit", Shape::Formula, "Whether a player with fixed habits takes it. Default true."),
    OFF,
    ABOUT,
    ASSUMED,
    BEFORE,
];

pub const MOVE: &[Key] = &[
    key("do", Shape::Script, "The move's script. It may end in an expression, which is its value."),
    key("takes", Shape::Words, "The names of its arguments, after its own me and foe."),
    OPTIONS,
    CHOOSER,
    QUIET,
    key("off", Shape::Truth, "Make it do nothing, and give 0 or false."),
    ABOUT,
    ASSUMED,
];

pub const CONDITION: &[Key] = &[
    key("fades", Shape::OneOf(FADES), "When it drops by 1. Its source is whoever last set it. Default never."),
    key("off", Shape::Truth, "Hold it at 0."),
    ABOUT,
    ASSUMED,
];

pub const MEASURE: &[Key] = &[
    NAME,
    key("value", Shape::Formula, "A script whose last line is the answer."),
    key("on", Shape::OneOf(MOMENTS), "Ask it after setup, the default, or of the finished duel."),
    key("when", Shape::Formula, "Count only the finished fights in which this holds, such as won."),
    OFF,
    ABOUT,
    ASSUMED,
    BEFORE,
];

pub const TARGET: &[Key] = &[
    NAME,
    key("between", Shape::Bounds, "The band in which the metric should lie."),
    key("pairs", Shape::Formula, "A condition on a and b that picks the pairings. Default all."),
    key("metric", Shape::Name, "score (the default), another results column, overall, worth, or a measure's name."),
    key("allow_draws", Shape::Truth, "Let a score meet the target even if most fights are draws or timeouts."),
    OFF,
    ABOUT,
    ASSUMED,
    BEFORE,
];

/// A table whose keys are all known.
pub struct Section<'a> {
    item: &'a Item,
    table: &'a Items,
    keys: &'static [Key],
    title: &'static str,
}

impl<'a> Section<'a> {
    pub fn open(item: &'a Item, title: &'static str, keys: &'static [Key]) -> Result<Self> {
        let table = item.table()?;
        if let Some((name, stray)) = table.iter().find(|(name, _)| keys.iter().all(|key| key.name != *name)) {
            let hint = if SCENARIO.iter().any(|key| key.name == name) {
                format!("`{name}` belongs at the top of the file, above the first [heading]").into()
            } else {
                suggest(name, keys.iter().map(|key| key.name))
            };
            return Err(stray.key.error(format!("unknown key `{name}` in {title}")).hint(hint));
        }
        Ok(Self { item, table, keys, title })
    }

    pub fn optional<T>(&self, name: &str, read: impl FnOnce(&'a Item) -> Result<T>) -> Result<Option<T>> {
        self.table.get(name).map(read).transpose()
    }

    pub fn required<T>(&self, name: &str, read: impl FnOnce(&'a Item) -> Result<T>) -> Result<T> {
        self.optional(name, read)?.ok_or_else(|| {
            let about = self.keys.iter().find(|key| key.name == name).map_or("", |key| key.about);
            self.item.span.error(format!("{} has no `{name}`", self.title)).hint(format!("add `{name} = …`. {about}"))
        })
    }
}
