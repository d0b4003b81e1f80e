//! Starting state: `[fighter]`, the bags and `[field]`.

use super::formulas::Written;
use super::resolver::{Origin, ReadAs, Resolver, Stage, View};
use super::tree::{State, StateId, Term};
use super::types::Kind;
use crate::diagnostic::{Result, Span};
use crate::program::Owner;
use crate::scenario::{Entry, Scenario};

pub fn entries(scenario: &Scenario, owner: Owner) -> &[Entry] {
    if owner == Owner::Field { &scenario.field } else { &scenario.fighter }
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
        let mut entries = entries(self.scenario, owner).iter().enumerate();
        entries.try_for_each(|(at, entry)| self.begin(owner, at, &entry.span).map(drop))
    }

    /// The state of this name, if there is any.
    pub fn state(&mut self, owner: Owner, name: &str, used_at: &Span) -> Result<Option<StateId>> {
        let Some(at) = entries(self.scenario, owner).iter().position(|entry| entry.name == name) else {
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

    /// An entry is begun when it is first needed, and so ahead of whichever entry reads it.
    fn begin(&mut self, owner: Owner, at: usize, used_at: &Span) -> Result<StateId> {
        if let Some(&state) = self.states.get(&(owner, at)) {
            return Ok(state);
        }
        let entry = &entries(self.scenario, owner)[at];
        let view = if let Owner::Fighter(side) = owner {
            View::of(side, Stage::Fighter(side))
        } else {
            View::of_sides(Stage::Field)
        };
        let formula = self.written(&written(Origin::Entry(owner, at), entry), view, used_at)?;
        let (start, effects) = self.watched(|this| Ok(this.reading(formula, &entry.span)))?;
        if start.of_type.may_be(Kind::Text) && start.blame.is_none() {
            return Err(entry
                .span
                .error("text is not state")
                .hint("keep it in a roster column or a param, or store a number that stands for it"));
        }
        let start = start.whole_only()?;
        let state = StateId(self.rules.states.len());
        self.rules.states.push(State { owner, name: entry.name.clone(), start, is_assigned: false });
        self.states.insert((owner, at), state);
        self.observed.started(state, &effects);
        Ok(state)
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
