//! Starting state: `[fighter]`, the bags and `[field]`.

use super::lowering::{Lowering, Mode, Stage, View, folded};
use super::value::Val;
use crate::diagnostic::{Result, Span};
use crate::program::{Expr, Owner, Stmt};
use crate::scenario::{Bag, Entry};

/// Stands beside the two sides as an owner of state.
pub const FIELD: usize = 2;

impl<'g> Lowering<'g> {
    pub fn starting_state(&mut self) -> Result<()> {
        for side in 0..2 {
            self.begin_entries(side, Stage::Fighter(side), "[fighter]")?;
        }
        self.stage = Stage::Bags;
        for side in 0..2 {
            self.game.scenario.bags.iter().try_for_each(|bag| self.fill(side, bag))?;
        }
        self.begin_entries(FIELD, Stage::Field, "[field]")?;
        self.stage = Stage::Play;
        Ok(())
    }

    pub fn entries(&self, owner: usize) -> &'g [Entry] {
        if owner == FIELD { &self.game.scenario.field } else { &self.game.scenario.fighter }
    }

    fn begin_entries(&mut self, owner: usize, stage: Stage, holder: &str) -> Result<()> {
        (self.stage, self.holder) = (stage, holder.into());
        for entry in self.entries(owner) {
            if !self.state[owner].contains_key(entry.name.as_str()) {
                self.begin_entry(owner, entry, &entry.span)?;
            }
        }
        Ok(())
    }

    /// The state of this name, if there is any. An entry is begun when it is first needed.
    pub fn state_of(&mut self, owner: usize, name: &str, span: &Span) -> Result<Option<Val>> {
        let visible = match self.stage {
            Stage::Columns => false,
            Stage::Fighter(side) => owner == side,
            Stage::Bags => owner != FIELD,
            Stage::Field | Stage::Play => true,
        };
        if let Some(state) = self.state[owner].get(name).filter(|_| visible) {
            return Ok(Some(state.clone()));
        }
        match self.entries(owner).iter().find(|entry| entry.name == name) {
            Some(entry) if visible => self.begin_entry(owner, entry, span).map(Some),
            Some(_) => Err(span
                .error(format!("the state `{name}` does not exist yet here"))
                .hint("use a roster column, or a rule with `on = \"setup\"`")),
            None => Ok(None),
        }
    }

    /// Goes straight into the setup, ahead of whichever entry asked for it and outside its branches.
    fn begin_entry(&mut self, owner: usize, entry: &'g Entry, used_at: &Span) -> Result<Val> {
        let view = if owner == FIELD { View::SIDES } else { View::of(owner) };
        let (statements, state) = self.captured(|this| {
            let value = this.written(&entry.name, &entry.value, view, used_at)?;
            if value.is_constant() && !this.game.assigned_state.contains(&entry.name) && this.mode != Mode::Replay {
                return Ok(value);
            }
            let is_truth = value.is_truth();
            let start = this.as_number(value, &entry.span)?;
            let slot = this.store(start);
            this.label(slot, if owner == FIELD { Owner::Field } else { Owner::Fighter(owner) }, &entry.name, is_truth);
            Ok(Val::scalar(Expr::Slot(slot), is_truth))
        })?;
        self.program.setup.extend(statements);
        self.state[owner].insert(&entry.name, state.clone());
        Ok(state)
    }

    fn fill(&mut self, side: usize, bag: &'g Bag) -> Result<()> {
        self.holder = format!("[bag.{}]", bag.name).into();
        let (statements, filled) = self.captured(|this| {
            let mut full = Vec::new();
            for kind in &bag.kinds {
                let count = this.written(&kind.name, &kind.value, View::of(side), &kind.span)?;
                let count = folded(Expr::Tokens(Box::new(this.as_number(count, &kind.span)?), this.site(&kind.span)));
                full.push(this.fixed(count));
            }
            let all = folded(Expr::Tokens(Box::new(this.total(&full, &bag.span)), this.site(&bag.span)));
            this.fixed(all);
            let first = this.program.slots;
            for (count, kind) in full.iter().zip(&bag.kinds) {
                let slot = this.slot();
                this.out.push(Stmt::Set(slot, count.clone()));
                this.label(slot, Owner::Fighter(side), &format!("{}.{}", bag.name, kind.name), false);
            }
            Ok((first, full))
        })?;
        self.program.setup.extend(statements);
        self.bags[side].push(filled);
        Ok(())
    }
}
