//! The state of one resolution.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::doubts::{Effect, Observations};
use super::scopes::Scopes;
use super::tree::{Form, FormulaId, Rules, StateId, Term};
use super::types::{Kind, Type};
use crate::diagnostic::{Result, Span, Text, grouped};
use crate::limits;
use crate::program::Owner;
use crate::rules::nesting::Nesting;
use crate::rules::syntax::Script;
use crate::scenario::Scenario;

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
    /// In a roster cell, `me` is known to be this row of its roster.
    pub row: Option<usize>,
    /// Whether `a` and `b` are names.
    pub has_sides: bool,
    pub changes_state: bool,
    pub stops: bool,
}

impl View {
    pub fn of_nobody(stage: Stage) -> Self {
        Self { stage, me: None, row: None, has_sides: false, changes_state: false, stops: false }
    }

    pub fn of_sides(stage: Stage) -> Self {
        Self { has_sides: true, ..Self::of_nobody(stage) }
    }

    pub fn of(me: usize, stage: Stage) -> Self {
        Self { me: Some(me), ..Self::of_nobody(stage) }
    }
}

/// Where in the scenario a formula is written.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Origin {
    Param(usize),
    /// The view says of which row.
    Cell(usize),
    Entry(Owner, usize),
    Tokens {
        bag: usize,
        kind: usize,
    },
}

pub struct Resolver<'s> {
    pub scenario: &'s Scenario,
    pub rules: Rules,
    pub view: View,
    pub scopes: Scopes,
    /// All that has been met since the rule or section began.
    pub effects: Vec<Effect>,
    /// By formula.
    pub formula_effects: Vec<Vec<Effect>>,
    pub formulas: FxHashMap<(Origin, View), FormulaId>,
    pub columns: FxHashMap<(String, View), Arc<[FormulaId]>>,
    pub states: FxHashMap<(Owner, usize), StateId>,
    /// The formulas being resolved, outermost first, with their names.
    pub pending: Vec<(Origin, View, String)>,
    /// By their text's place among the params.
    pub param_scripts: Vec<Option<Rc<Script>>>,
    pub observed: Observations,
    terms: usize,
    depth: usize,
}

impl Nesting for Resolver<'_> {
    fn depth(&mut self) -> &mut usize {
        &mut self.depth
    }
}

impl<'s> Resolver<'s> {
    pub fn new(scenario: &'s Scenario) -> Self {
        Self {
            scenario,
            rules: Rules::default(),
            view: View::of_nobody(Stage::Columns),
            scopes: Scopes::default(),
            effects: Vec::new(),
            formula_effects: Vec::new(),
            formulas: FxHashMap::default(),
            columns: FxHashMap::default(),
            states: FxHashMap::default(),
            pending: Vec::new(),
            param_scripts: Vec::new(),
            observed: Observations::default(),
            terms: 0,
            depth: 0,
        }
    }

    /// Parses a script, within the limit on all of them together, and keeps its warnings.
    pub fn parsed(&mut self, text: &Text, parse: fn(&Text) -> Result<Script>) -> Result<Rc<Script>> {
        let mut script = parse(text)?;
        self.terms += script.terms;
        if self.terms > limits::TERMS {
            let message = format!("the scripts are past the limit of {} terms", grouped(limits::TERMS as u64));
            return Err(text.span.error(message).hint("use `repeat` for what recurs"));
        }
        self.rules.warnings.append(&mut script.warnings);
        Ok(Rc::new(script))
    }

    /// Resolves something with no locals in sight, and gives its effects apart.
    pub fn apart<T>(&mut self, view: View, resolve: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<Effect>)> {
        let (view, scopes) = (std::mem::replace(&mut self.view, view), std::mem::take(&mut self.scopes));
        let resolved = self.watched(resolve);
        (self.view, self.scopes) = (view, scopes);
        resolved
    }

    /// Gives the effects of `resolve`, each once, in place of noting them.
    pub fn watched<T>(&mut self, resolve: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<Effect>)> {
        let outer = std::mem::take(&mut self.effects);
        let resolved = resolve(self);
        let effects: indexmap::IndexSet<Effect> = std::mem::replace(&mut self.effects, outer).into_iter().collect();
        Ok((resolved?, effects.into_iter().collect()))
    }
}

impl Term {
    pub(super) fn new(form: Form, of_type: impl Into<Type>, span: &Span) -> Self {
        Self { form, of_type: of_type.into(), span: span.clone() }
    }

    pub(super) fn whole(number: i64, span: &Span) -> Self {
        Self::new(Form::Number(number), Kind::Number, span)
    }

    /// Refuses a term that may be of any other kind.
    pub(super) fn among(self, allowed: &[Kind], wanted: &str) -> Result<Self> {
        match self.of_type.outside(allowed) {
            Some(kind) => Err(kind.mismatch(wanted, &self.span)),
            None => Ok(self),
        }
    }

    pub(super) fn numeric(self) -> Result<Self> {
        self.among(Kind::NUMERIC, "a number")
    }
}
