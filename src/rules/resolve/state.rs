//! Starting state: `[fighter]`, the conditions, the bags and `[field]`.

use super::formulas::{Written, list};
use super::lints::Effect;
use super::resolver::{Declared, Origin, ReadAs, Resolver, Stage, View};
use super::tree::{Form, FormulaId, Place, Role, State, StateId, Term, Who};
use super::types::Kind;
use crate::diagnostic::{Result, Span, Text, grouped};
use crate::limits;
use crate::program::{NOBODY, Owner};
use crate::scenario::{Entry, Scenario, Value};

fn entries(scenario: &Scenario, owner: Owner) -> &[Entry] {
    if owner == Owner::Field { &scenario.field } else { &scenario.fighter }
}

/// The names of all its state, and where each stands. A fighter's conditions come last.
pub fn declared(scenario: &Scenario, owner: Owner) -> impl Iterator<Item = (&str, &Span)> {
    let conditions = scenario.conditions.iter().filter(move |_| owner != Owner::Field);
    let entries = entries(scenario, owner).iter().map(|entry| (&*entry.name, &entry.span));
    entries.chain(conditions.map(|condition| (&*condition.name.value, &condition.name.span)))
}

/// Whether it starts as `nobody`, and so holds a fighter.
pub fn holds_fighter(entry: &Entry, scenario: &Scenario) -> bool {
    matches!(&entry.value, Value::Formula(text) if text.value.trim().eq_ignore_ascii_case("nobody") && !scenario.params.contains_key(text.value.trim()))
}

fn written(origin: Origin, entry: &Entry) -> Written<'_> {
    Written { origin, name: &entry.name, value: &entry.value, read_as: ReadAs::Value }
}

impl Resolver<'_> {
    pub fn starting_state(&mut self) -> Result<()> {
        (0..2).try_for_each(|side| self.begin_all(Owner::Fighter(side)))?;
        for side in 0..2 {
            self.rules.bags[side] =
                (0..self.scenario.bags.len()).map(|bag| self.fill(side, bag)).collect::<Result<_>>()?;
        }
        self.begin_all(Owner::Field)
    }

    fn begin_all(&mut self, owner: Owner) -> Result<()> {
        declared(self.scenario, owner).enumerate().try_for_each(|(at, (_, span))| self.begin(owner, at, span).map(drop))
    }

    /// The state of this name, if there is any.
    pub fn state(&mut self, owner: Owner, name: &str, used_at: &Span) -> Result<Option<Declared>> {
        let Some(at) = declared(self.scenario, owner).position(|(known, _)| known == name) else {
            return Ok(None);
        };
        let is_visible = match self.view.stage {
            Stage::Columns => false,
            Stage::Fighter(side) => owner == Owner::Fighter(side),
            Stage::Bags => owner != Owner::Field,
            Stage::Field | Stage::Play => true,
        };
        if !is_visible {
            return Err(used_at
                .error(format!("the state `{name}` does not exist yet here"))
                .hint("use a roster column, or a rule with `on = \"setup\"`"));
        }
        self.begin(owner, at, used_at).map(Some)
    }

    /// The term that reads it.
    pub fn read_state(&mut self, Declared { first, length }: Declared, who: Option<Who>, span: &Span) -> Term {
        let mut item = |state: usize| {
            self.effects.push(Effect::Reads(StateId(state)));
            Term::new(
                Form::Place(Place::State(StateId(state), who)),
                self.rules.states[state].start.of_type.stored(),
                span,
            )
        };
        match length {
            Some(length) => list((first.0..first.0 + length).map(item).collect(), &[], span),
            None => item(first.0),
        }
    }

    /// An entry is begun when it is first needed, and so ahead of whichever entry reads it.
    fn begin(&mut self, owner: Owner, at: usize, used_at: &Span) -> Result<Declared> {
        if let Some(&declared) = self.states.get(&(owner, at)) {
            return Ok(declared);
        }
        let (scenario, entries) = (self.scenario, entries(self.scenario, owner));
        let nobody = |span: &Span| Term::new(Form::Number(NOBODY), Kind::Fighter, span);
        let declared = match entries.get(at) {
            Some(entry) if holds_fighter(entry, scenario) => {
                self.add_state(owner, &entry.name, nobody(&entry.span), Role::Plain)
            }
            Some(_) => self.entry(owner, at, used_at)?,
            None => {
                let (index, condition) = (at - entries.len(), &scenario.conditions[at - entries.len()]);
                let Text { value: name, span } = &condition.name;
                let declared = self.add_state(owner, name, Term::whole(0, span), Role::Condition(index));
                if condition.has_source() {
                    self.add_state(owner, "", nobody(span), Role::Source);
                }
                declared
            }
        };
        self.states.insert((owner, at), declared);
        Ok(declared)
    }

    fn add_state(&mut self, owner: Owner, name: &str, start: Term, role: Role) -> Declared {
        self.rules.states.push(State { owner, name: name.to_owned(), start, is_assigned: role != Role::Plain, role });
        Declared { first: StateId(self.rules.states.len() - 1), length: None }
    }

    fn entry(&mut self, owner: Owner, at: usize, used_at: &Span) -> Result<Declared> {
        let entry = &entries(self.scenario, owner)[at];
        let view = if let Owner::Fighter(side) = owner {
            View::of(side, Stage::Fighter(side))
        } else {
            View::of_sides(Stage::Field)
        };
        let formula = self.written(&written(Origin::Entry(owner, at), entry), view, used_at)?;
        let (start, effects) = self.watched(|this| Ok(this.reading(formula, &entry.span)))?;
        if start.of_type.may_be(Kind::List) {
            return self.list_of_state(owner, entry, formula);
        }
        if start.of_type.may_be(Kind::Text) && start.blame.is_none() {
            return Err(entry
                .span
                .error("text is not state")
                .hint("keep it in a roster column or a param, or store a number that stands for it"));
        }
        let declared = self.add_state(owner, &entry.name, start.whole_only()?, Role::Plain);
        self.observed.started(declared.first, &effects);
        Ok(declared)
    }

    /// Each item is a state of its own.
    fn list_of_state(
        &mut self,
        owner: Owner,
        Entry { name, span, .. }: &Entry,
        formula: FormulaId,
    ) -> Result<Declared> {
        let length =
            self.length(&self.rules.formulas[formula.0]).filter(|length| (1..=limits::STATE_ITEMS).contains(length));
        let length = length.ok_or_else(|| {
            let most = grouped(limits::STATE_ITEMS as u64);
            span.error(format!("the list `{name}` needs one length for every row, from 1 to {most}"))
                .hint("fill the shorter lists up with 0")
        })?;
        let first = StateId(self.rules.states.len());
        for place in 1..=length {
            let (list, _) = self.watched(|this| Ok(this.reading(formula, span)))?;
            let (of_type, blame) = (list.of_type.item(), list.blame.clone());
            let item = Term::new(Form::Index(Box::new([list, Term::whole(place as i64, span)])), of_type, span);
            self.add_state(owner, &format!("{name}[{place}]"), Term { blame, ..item }.whole_only()?, Role::Plain);
        }
        Ok(Declared { first, length: Some(length) })
    }

    /// Of a list, if it is the same whichever row or arm gives it.
    fn length(&self, list: &Term) -> Option<usize> {
        let formula = |formula: &FormulaId| &self.rules.formulas[formula.0];
        let lists: Vec<&Term> = match &list.form {
            Form::List { items, .. } => return Some(items.len()),
            Form::Formula(inner, _) => vec![formula(inner)],
            Form::Column { cells, .. } => cells.values().map(formula).collect(),
            Form::If(arms) => arms.iter().filter_map(|(_, arm)| arm.value.as_deref()).collect(),
            Form::Index(parts) if let Form::List { items, .. } = &parts[0].form => items.iter().collect(),
            _ => return None,
        };
        lists.into_iter().map(|list| self.length(list)).reduce(|one, other| one.filter(|_| one == other))?
    }

    fn fill(&mut self, side: usize, bag: usize) -> Result<Vec<Term>> {
        let counts = self.scenario.bags[bag].kinds.iter().enumerate().map(|(kind, entry)| {
            let view = View::of(side, Stage::Bags);
            let formula = self.written(&written(Origin::Tokens { bag, kind }, entry), view, &entry.span)?;
            self.reading(formula, &entry.span).whole_only()
        });
        counts.collect()
    }
}
