//! A scenario as its designer wrote it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;

use super::sheet::heading;
use super::value::Value;
use crate::board::Board;
use crate::diagnostic::{Error, Result, Span, Text, suggest};
use crate::fraction::Fraction;
use crate::ordering::Order;

#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub path: PathBuf,
    /// The file's stem.
    pub name: String,
    pub title: String,
    pub about: String,
    /// Of the text of every file that was read.
    pub hash: u64,
    pub files: Vec<PathBuf>,
    pub params: IndexMap<String, Param>,
    pub sizes: Vec<Arc<Row>>,
    pub opponents: Option<Vec<Arc<Row>>>,
    /// Line-ups, which take the rosters' place in the pairings.
    pub teams: Option<Vec<Arc<Row>>>,
    pub rivals: Option<Vec<Arc<Row>>>,
    /// Rivals to be fought one after another, which take side `b`'s place in the pairings.
    pub series: Option<Vec<Arc<Row>>>,
    /// What a report calls one row of side `a`, and one of side `b`.
    pub axes: Option<[Arc<str>; 2]>,
    /// The words that stand for sizes 1, 2, 3 and so on.
    pub size_order: Vec<String>,
    /// Conditions that keep some rows, and some pairings.
    pub only: Option<Text>,
    pub pairs: Option<Text>,
    /// The column that says how strong each row is meant to be.
    pub rating: Option<Text>,
    /// The column that a command has asked to group the results by.
    pub grouped_by: Option<String>,
    pub across: Vec<Axis>,
    /// For each pairing, unless a command says otherwise.
    pub duels: Option<u64>,
    pub tables: Vec<Table>,
    pub moves: Vec<Move>,
    pub warnings: Vec<Error>,
    pub fighter: Vec<Entry>,
    pub field: Vec<Entry>,
    pub bags: Vec<Bag>,
    pub conditions: Vec<Condition>,
    pub board: Option<BoardRules>,
    pub duel: Option<Duel>,
    /// How each side chooses among options.
    pub play: [PlayPolicy; 2],
    /// If neither the file nor a command names a way, best play gives way to lookahead where it does not fit.
    pub names_play: bool,
    pub rules: Vec<Rule>,
    pub measures: Vec<Measure>,
    pub targets: Vec<Target>,
    pub playtests: Vec<Playtest>,
}

/// The size that a word of `size_order` stands for.
pub fn size_of(word: &str, order: &[String]) -> Option<i64> {
    let word = word.trim().to_lowercase();
    (1..).zip(order).find(|(_, known)| known.to_lowercase() == word).map(|(size, _)| size)
}

impl Scenario {
    /// No fighters and one question, which can read these params and tables.
    pub fn asking(&self, script: &Text) -> Self {
        let question = Measure {
            name: script.clone(),
            script: script.clone(),
            when: None,
            at_end: false,
            notes: Notes::default(),
        };
        Self { measures: vec![question], params: self.params.clone(), tables: self.tables.clone(), ..Self::default() }
    }

    /// Tells one version of its files from another.
    pub fn stamp(&self) -> String {
        format!("{:016x}", self.hash)
    }

    /// The rows or teams of side `a`, then those of side `b`.
    pub fn rosters(&self) -> [&[Arc<Row>]; 2] {
        let others = [&self.series, &self.rivals, &self.teams, &self.opponents].into_iter().flatten().next();
        [self.teams.as_ref().unwrap_or(&self.sizes), others.unwrap_or(&self.sizes)]
    }

    /// Whether one roster serves both sides.
    pub fn is_shared(&self) -> bool {
        self.rivals.is_none() && (self.teams.is_some() || self.opponents.is_none())
    }

    /// By its place among [`Self::rows`].
    pub fn row(&self, at: usize) -> &Row {
        self.sizes.get(at).unwrap_or_else(|| &self.opponents.as_ref().expect("a row's place")[at - self.sizes.len()])
    }

    /// Every kind of fighter.
    pub fn rows(&self) -> impl Iterator<Item = &Arc<Row>> {
        self.sizes.iter().chain(self.opponents.iter().flatten())
    }

    /// The one that a user means by this heading.
    pub fn column_named(&self, name: &str) -> Result<String> {
        if self.has_teams() {
            return Err(Error::new(format!("a team has no column `{name}`"))
                .hint("this compares single rows, so use it without [teams] or [rivals]"));
        }
        let columns: indexmap::IndexSet<&String> = self.sizes.iter().flat_map(|row| row.cells.keys()).collect();
        let found = columns
            .iter()
            .find(|column| **column == name)
            .or_else(|| columns.iter().find(|column| heading(column) == heading(name)));
        found
            .map(|&column| column.clone())
            .ok_or_else(|| Error::new(format!("the roster has no column `{name}`")).hint(suggest(name, &columns)))
    }

    /// The fighter's or the field's state that a slot of this name, such as `slots[2]`, is part of.
    pub fn state_named(&self, name: &str, is_of_field: bool) -> Option<&Entry> {
        let whole = name.split('[').next();
        if is_of_field { &self.field } else { &self.fighter }.iter().find(|entry| Some(&*entry.name) == whole)
    }

    /// What a report calls it.
    pub fn state_label(&self, name: &str, is_of_field: bool) -> String {
        match self.state_named(name, is_of_field).and_then(|entry| Some((entry.label.as_ref()?, entry.name.len()))) {
            Some((label, length)) => format!("{label}{}", &name[length..]),
            None => name.replace('_', " "),
        }
    }

    /// Whether `number` says how many of its row each side has.
    pub fn has_numbers(&self) -> bool {
        self.duel.as_ref().is_some_and(|duel| duel.number.is_some())
    }

    pub fn has_sizes(&self) -> bool {
        !self.has_teams() && self.sizes.iter().any(|row| row.cells.contains_key("size"))
    }

    /// A measure named `worth` wins over the metric.
    pub fn is_about_worth(&self, target: usize) -> bool {
        let is_worth = |name: &Text| &*name.value == "worth";
        self.targets[target].metric.as_ref().is_some_and(is_worth)
            && self.duel.is_some()
            && !self.measures.iter().any(|measure| is_worth(&measure.name))
    }

    pub fn size_word(&self, size: i64) -> Option<&str> {
        self.size_order.get(usize::try_from(size.checked_sub(1)?).ok()?).map(String::as_str)
    }

    /// Puts the rosters in order of size, ties as they stand.
    pub fn sort_rosters(&mut self) -> Result<()> {
        for roster in [&mut self.sizes].into_iter().chain(&mut self.opponents) {
            roster.order_by_key(|row| row.size);
        }
        self.link_teams()?;
        self.link_series()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Notes {
    pub about: Option<Arc<str>>,
    pub assumed: Option<Arc<str>>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub value: Value,
    pub range: Option<[Fraction; 2]>,
    /// Its alternatives, where a range cannot give them.
    pub options: Vec<Value>,
    pub label: Option<Arc<str>>,
    pub notes: Notes,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub name: String,
    /// In a list with no sizes, its place.
    pub size: i64,
    /// In the list as written, from 1.
    pub place: usize,
    /// Every column, `size` among them if there is one.
    pub cells: IndexMap<String, Value>,
    /// Empty unless the row is a team.
    pub line_up: Vec<Member>,
    /// Of a series: the rival of each fight.
    pub fights: Vec<Text>,
    /// A spreadsheet's headers are kept in lower case and match in any.
    pub from_sheet: bool,
    pub span: Span,
}

/// Some fighters of one row, in a line-up.
#[derive(Clone, Debug)]
pub struct Member {
    pub name: Text,
    /// A formula of params. With none, there is one.
    pub count: Option<Text>,
    /// Its place among [`Scenario::rows`].
    pub row: usize,
    /// In a series: which of the fights it is in, from 0.
    pub fight: usize,
}

impl Row {
    pub fn column(&self, name: &str) -> Option<usize> {
        self.cells
            .get_index_of(name)
            .or_else(|| self.cells.get_index_of(&name.to_lowercase()).filter(|_| self.from_sheet))
    }

    /// Refuses a row whose size is no whole number or known word.
    pub fn check_size(&self) -> Result<()> {
        if let Some(Value::Unclear(_, why)) = self.cells.get("size") { Err(why.clone()) } else { Ok(()) }
    }

    /// The name as a sentence would use it: a bare number reads as "size 3".
    pub fn label(&self) -> String {
        if self.name.parse::<i64>().is_ok() { format!("size {}", self.name) } else { self.name.clone() }
    }
}

/// One piece of state, with its starting value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub value: Value,
    pub label: Option<Arc<str>>,
    /// Whether the story of a fight leaves it out.
    pub is_quiet: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Bag {
    pub name: String,
    /// Each kind of token, with its count as the value.
    pub kinds: Vec<Entry>,
    /// What a hand can be asked, by a token's value or by its kind: each kind's weight in the sum.
    pub sums: IndexMap<String, Arc<[i64]>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Duel {
    pub out: Text,
    /// Where the key `out` stands.
    pub out_key: Span,
    pub initiative: Option<Text>,
    pub reroll_initiative: bool,
    pub simultaneous: bool,
    pub max_rounds: Text,
    pub at_timeout: Option<Text>,
    /// `None` if the scenario does not say, which is as `Turn`.
    pub test_out: Option<TestOut>,
    /// How many of its row each side has.
    pub number: Option<Text>,
    pub focus: Option<Text>,
    /// The round in which a fighter joins.
    pub arrives: Option<Text>,
    /// The name of the measure that strong play aims at, in place of the score.
    pub goal: Option<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestOut {
    Turn,
    Rule,
}

/// A param of `[across]`, with the values that it takes.
#[derive(Clone, Debug)]
pub struct Axis {
    pub param: String,
    pub values: Vec<Value>,
}

#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    pub rows: Vec<Arc<Row>>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub name: Text,
    /// Its arguments after `me` and `foe`.
    pub takes: Vec<Text>,
    pub is_quiet: bool,
    pub script: Text,
    pub choices: Choices,
    pub off: bool,
    pub notes: Notes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Setup,
    Round,
    TurnStart,
    Turn,
    TurnEnd,
    RoundEnd,
    Fall,
    Rest,
    /// Before each step of an enemy's walk.
    Step,
    /// Each call of the move at this place.
    Before(usize),
    After(usize),
}

#[derive(Clone, Debug)]
pub struct BoardRules {
    pub space: Option<Text>,
    pub passes: Option<Text>,
    pub shares: Option<Text>,
    pub crowd: Option<Text>,
    /// There is at least one.
    pub maps: Vec<NamedMap>,
    pub notes: Notes,
}

#[derive(Clone, Debug)]
pub struct NamedMap {
    pub name: Text,
    pub board: Arc<Board>,
}

/// A count on each fighter, such as how frightened it is.
#[derive(Clone, Debug)]
pub struct Condition {
    pub name: Text,
    pub fades: Option<Fade>,
    pub off: bool,
    pub notes: Notes,
}

/// When a condition drops by 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fade {
    TurnStart,
    TurnEnd,
    RoundEnd,
    SourceStart,
    SourceEnd,
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub name: Text,
    pub on: Phase,
    pub is_quiet: bool,
    pub when: Option<Text>,
    pub script: Text,
    pub choices: Choices,
    pub off: bool,
    pub notes: Notes,
}

/// All the fights of one pairing that were really played with the same params.
#[derive(Clone, Debug)]
pub struct Playtest {
    pub names: [String; 2],
    /// Those that the record gives.
    pub params: Vec<(String, Value)>,
    /// How many ended each way: by a win, a loss or a draw for side `a` (0, 1 or 2), and by the length if it was noted.
    pub counts: BTreeMap<(usize, Option<u32>), u64>,
}

/// What a rule or a move leaves to the players.
#[derive(Clone, Debug)]
pub struct Choices {
    pub options: Vec<RuleOption>,
    /// Whether it is `foe` who chooses among them.
    pub foe_chooses: bool,
    /// Whether its own script has a `choose`.
    pub has_choose: bool,
}

#[derive(Clone, Debug)]
pub struct RuleOption {
    pub name: Text,
    pub when: Option<Text>,
    pub habit: Option<Text>,
    pub script: Text,
    pub off: bool,
    pub notes: Notes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PlayPolicy {
    #[default]
    Best,
    Habit,
    Random,
    Lookahead,
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub name: Text,
    pub script: Text,
    /// The fights that count, if not all do.
    pub when: Option<Text>,
    pub at_end: bool,
    pub notes: Notes,
}

#[derive(Clone, Debug)]
pub struct Target {
    pub name: Text,
    pub between: [f64; 2],
    pub pairs: Option<Text>,
    pub metric: Option<Text>,
    /// Whether a score may come mostly from draws and timeouts.
    pub allow_draws: bool,
    pub notes: Notes,
}
