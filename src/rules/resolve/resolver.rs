//! The state of one resolution.

use std::rc::Rc;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};

use super::lints::{Effect, Observations};
use super::scopes::Scopes;
use super::tree::{Cells, Form, FormulaId, LocalSite, MoveId, Rules, StateId, Term};
use super::types::{Kind, Type};
use crate::diagnostic::{Result, Span, Text, grouped};
use crate::limits;
use crate::program::Owner;
use crate::rules::nesting::Nesting;
use crate::rules::syntax::Script;
use crate::scenario::{Scenario, Value};

/// How much of a duel exists yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Stage {
    Columns,
    Fighter(usize),
    Bags,
    Field,
    Play,
}

/// Which fighters a script can name, and what it may do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct View {
    pub stage: Stage,
    pub me: Option<usize>,
    pub foe: Option<usize>,
    /// In a roster cell, `me` is known to be this row of its roster.
    pub row: Option<usize>,
    /// Whether `a` and `b` are names.
    pub has_sides: bool,
    pub changes_state: bool,
    pub stops: bool,
    pub breaks: bool,
    /// Whether the fight is over, so that `won` and `lost` are names.
    pub is_at_end: bool,
    /// The `before` and `after` rules that are running, as a place in [`Resolver::running`].
    pub running: usize,
}

impl View {
    pub fn of_nobody(stage: Stage) -> Self {
        Self {
            stage,
            me: None,
            foe: None,
            breaks: false,
            row: None,
            has_sides: false,
            changes_state: false,
            stops: false,
            is_at_end: false,
            running: 0,
        }
    }

    pub fn of_sides(stage: Stage) -> Self {
        Self { has_sides: true, ..Self::of_nobody(stage) }
    }

    pub fn of(me: usize, stage: Stage) -> Self {
        Self { me: Some(me), foe: Some(1 - me), ..Self::of_nobody(stage) }
    }
}

/// Where in the scenario a formula is written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    Param(usize),
    /// The view says of which row.
    Cell(usize),
    TableCell {
        table: usize,
        row: usize,
        column: usize,
    },
    Field {
        record: usize,
        field: usize,
    },
    Move(usize),
    /// Of a list, which is itself written somewhere.
    Item,
    Entry(Owner, usize),
    Tokens {
        bag: usize,
        kind: usize,
    },
}

/// What a param or a cell is read as.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum ReadAs {
    /// Its number or its formula, or failing that its text.
    Value,
    Text,
    /// A list of words, such as `fire, cold`.
    Words,
    /// Whether it is there and not empty.
    Presence,
}

/// Which part of a scenario is resolved.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub scenario: &'s Scenario,
    pub setting: usize,
    /// For each side, the places among the scenario's rows of those that can fight for it.
    pub rows: [&'s [usize]; 2],
}

/// A rule's `when` and `do`.
#[derive(Clone)]
pub struct ParsedRule {
    pub when: Option<Rc<Script>>,
    pub script: Rc<Script>,
}

pub struct MoveInstance {
    pub id: MoveId,
    pub effects: Vec<Effect>,
    /// How many `before` and `after` rules one call is written out with.
    pub reactions: usize,
}

/// A move's place, with all else that its meaning depends on.
type MoveUse = (usize, View, Vec<Type>);

/// What a name of state stands for.
#[derive(Clone, Copy)]
pub struct Declared {
    pub first: StateId,
    /// Of a list, whose items are the states from the first on.
    pub length: Option<usize>,
}

pub type Record = Arc<IndexMap<String, Value>>;

/// A script handles a record as its number, which is its place here.
#[derive(Default)]
pub struct Records {
    /// By address.
    pub all: IndexMap<usize, Record>,
    /// The records that a term may be.
    pub sets: IndexSet<Vec<usize>>,
    /// For a set and a field: each record's formula, and the type of them all.
    pub fields: FxHashMap<FieldOfSet, (Arc<Cells>, Type)>,
}

type FieldOfSet = (u32, String, View, ReadAs);

pub struct Resolver<'s> {
    pub scenario: &'s Scenario,
    pub scope: Scope<'s>,
    /// In `only`, a cell that cannot be read counts just if the condition gets to it.
    pub is_lenient: bool,
    /// The locals that are given a fraction somewhere, and so are fractions throughout.
    pub fractional: FxHashSet<LocalSite>,
    /// Of the move being resolved.
    pub arguments: Vec<Type>,
    pub moves: FxHashMap<MoveUse, MoveInstance>,
    pub move_scripts: Vec<Rc<Script>>,
    pub rule_scripts: Vec<ParsedRule>,
    /// Sets of rules, each in order. The first is empty.
    pub running: IndexSet<Vec<usize>>,
    /// How many `before` and `after` rules the calls so far are written out with.
    pub reactions: usize,
    pub rules: Rules,
    pub view: View,
    pub scopes: Scopes,
    /// All that has been met since the rule or section began.
    pub effects: Vec<Effect>,
    /// By formula.
    pub formula_effects: Vec<Vec<Effect>>,
    pub formulas: FxHashMap<(Origin, View, ReadAs), FormulaId>,
    pub columns: FxHashMap<(String, View, ReadAs), Arc<Cells>>,
    pub states: FxHashMap<(Owner, usize), Declared>,
    /// The formulas being resolved, outermost first, with their names.
    pub pending: Vec<(Origin, View, String)>,
    /// By param: a formula that several views read is parsed once.
    pub scripts: FxHashMap<usize, Rc<Script>>,
    pub observed: Observations,
    pub records: Records,
    /// How many loops over fighters enclose this point.
    pub group_loops: usize,
    terms: usize,
    depth: usize,
}

impl Nesting for Resolver<'_> {
    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl<'s> Resolver<'s> {
    pub fn new(scope: Scope<'s>) -> Self {
        Self {
            scenario: scope.scenario,
            scope,
            is_lenient: false,
            fractional: FxHashSet::default(),
            arguments: Vec::new(),
            moves: FxHashMap::default(),
            move_scripts: Vec::new(),
            rule_scripts: Vec::new(),
            running: IndexSet::from([Vec::new()]),
            reactions: 0,
            rules: Rules::default(),
            view: View::of_nobody(Stage::Columns),
            scopes: Scopes::default(),
            effects: Vec::new(),
            formula_effects: Vec::new(),
            formulas: FxHashMap::default(),
            columns: FxHashMap::default(),
            states: FxHashMap::default(),
            pending: Vec::new(),
            scripts: FxHashMap::default(),
            observed: Observations::default(),
            records: Records::default(),
            group_loops: 0,
            terms: 0,
            depth: 0,
        }
    }

    /// Parses a script, within the limit on all of them together, and keeps its lints.
    pub fn parsed(&mut self, text: &Text, parse: fn(&Text) -> Result<Script>) -> Result<Rc<Script>> {
        let script = parse(text)?;
        self.terms += script.terms;
        if self.terms > limits::TERMS {
            let message = format!("the scripts are past the limit of {} terms", grouped(limits::TERMS as u64));
            return Err(text.span.error(message).hint("use `repeat` for what recurs"));
        }
        self.rules.lints.extend(script.lints.iter().cloned());
        Ok(Rc::new(script))
    }

    /// Resolves something with no locals in sight, and gives its effects apart.
    pub fn apart<T>(&mut self, view: View, resolve: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<Effect>)> {
        let (view, scopes) = (std::mem::replace(&mut self.view, view), std::mem::take(&mut self.scopes));
        let resolved = self.watched(resolve);
        (self.view, self.scopes) = (view, scopes);
        resolved
    }

    /// Gives the effects of `resolve` as well as noting them.
    pub fn noting<T>(&mut self, resolve: impl FnOnce(&mut Self) -> T) -> (T, Vec<Effect>) {
        let mark = self.effects.len();
        let resolved = resolve(self);
        (resolved, self.effects[mark..].to_vec())
    }

    /// Gives the effects of `resolve`, each once, in place of noting them.
    pub fn watched<T>(&mut self, resolve: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<Effect>)> {
        let outer = std::mem::take(&mut self.effects);
        let resolved = resolve(self);
        let effects: IndexSet<Effect> = std::mem::replace(&mut self.effects, outer).into_iter().collect();
        Ok((resolved?, effects.into_iter().collect()))
    }
}

impl Term {
    pub(super) fn new(form: Form, of_type: impl Into<Type>, span: &Span) -> Self {
        Self { form, of_type: of_type.into(), span: span.clone(), blame: None }
    }

    pub(super) fn whole(number: i64, span: &Span) -> Self {
        Self::new(Form::Number(number), Kind::Number, span)
    }

    /// Refuses a term that may be of any other kind.
    pub(super) fn among(self, allowed: &[Kind], wanted: &str) -> Result<Self> {
        match self.of_type.outside(allowed) {
            Some(Kind::Text) if let Some(blame) = self.blame => Err(blame),
            Some(kind) => Err(kind.mismatch(wanted, &self.span)),
            None => Ok(self),
        }
    }

    pub(super) fn whole_only(self) -> Result<Self> {
        self.numeric()?.among(Kind::WHOLE, "a whole number")
    }

    /// Passes on the blame of the first of its parts that has any.
    pub(super) fn blaming<'t>(self, parts: impl IntoIterator<Item = &'t Self>) -> Self {
        Self { blame: parts.into_iter().find_map(|part| part.blame.clone()), ..self }
    }

    pub fn is_fraction(&self) -> bool {
        self.of_type.may_be(Kind::Fraction)
    }

    pub(super) fn numeric(self) -> Result<Self> {
        self.among(Kind::NUMERIC, "a number")
    }
}
