//! State: how `[fighter]`, the bags and `[field]` start, and how they are read and written.

use super::lowering::{Filled, Lowering, Melee, Purpose, Stored, compared, folded};
use super::value::Fighter;
use crate::diagnostic::Result;
use crate::dice::Comparison;
use crate::program::{Arithmetic, Expr, GroupOp, Owner, PerFighter, Put, Site, SlotKind, Somebody, Stmt};
use crate::rules::resolve::{Kind, Role, State};

impl<'g> Lowering<'g> {
    /// For a later fight of a series, all but side `a`'s starts again in the same slots.
    pub fn starting_state(&mut self, fight: usize) -> Result<()> {
        let states =
            self.rules.states.iter().enumerate().filter(|(_, state)| fight == 0 || state.owner != Owner::Fighter(0));
        let (field, fighters): (Vec<_>, Vec<_>) = states.partition(|(_, state)| state.owner == Owner::Field);
        self.holder = "[fighter]".into();
        fighters.into_iter().try_for_each(|(at, state)| self.begin(at, state, fight))?;
        for side in usize::from(fight > 0)..2 {
            (0..self.scenario.bags.len()).try_for_each(|bag| self.fill(side, bag, fight))?;
        }
        self.holder = "[field]".into();
        field.into_iter().try_for_each(|(at, state)| self.begin(at, state, fight))
    }

    fn begin(&mut self, at: usize, state: &'g State, fight: usize) -> Result<()> {
        let start = |this: &mut Self| this.number(&state.start);
        let is_kept = state.is_assigned || self.purpose == Purpose::Replay || self.series.is_some();
        let stored = match (state.owner, self.states.get(at).cloned()) {
            (Owner::Fighter(side), earlier) => self.for_each_fighter(earlier.as_ref(), side, fight, is_kept, start)?,
            (_, Some(earlier)) => return start(self).map(|value| self.save(&earlier, self.cast[0], value)),
            (_, None) => start(self).map(|value| self.once(value, is_kept))?,
        };
        if fight > 0 {
            return Ok(());
        }
        let kind = match state.role {
            Role::Condition(_) => SlotKind::Condition,
            _ if state.start.of_type.is(Kind::Truth) => SlotKind::Truth,
            _ if state.start.of_type.is(Kind::Fighter) => SlotKind::Fighter,
            _ => SlotKind::Number,
        };
        if state.role != Role::Source {
            self.name(&stored, state.owner, &state.name, kind);
        }
        self.states.push(stored);
        Ok(())
    }

    fn once(&mut self, value: Expr, is_kept: bool) -> Stored {
        Stored::Once(if is_kept { Expr::Slot(self.store(value)) } else { self.fixed(value) })
    }

    /// Works a value out for each of a side who is in a fight. Unless it `is_kept`, a duel may fold it.
    fn for_each_fighter(
        &mut self,
        earlier: Option<&Stored>,
        side: usize,
        fight: usize,
        is_kept: bool,
        value: impl Fn(&mut Self) -> Result<Expr>,
    ) -> Result<Stored> {
        if self.melee.is_none() {
            return self.as_first(side, value).map(|value| self.once(value, is_kept));
        }
        let values = if let Some(&Stored::Each(values)) = earlier {
            values
        } else {
            self.slots_for(self.program.line_ups.sides[side])
        };
        self.melee().stored.extend(earlier.is_none().then_some(values));
        self.out.extend((side == 1 && self.series.is_some()).then(|| GroupOp::Forget(values).into()));
        let fighters = self.program.line_ups.in_fight(side, fight);
        self.each_of(fighters, |this| value(this).map(|value| this.put(values, this.cast[0], value)))?;
        Ok(Stored::Each(values))
    }

    fn name(&mut self, stored: &Stored, owner: Owner, name: &str, kind: SlotKind) {
        match *stored {
            Stored::Once(Expr::Slot(slot)) => self.label(slot, owner, name, kind),
            Stored::Once(_) => {}
            Stored::Each(values) => values
                .fighters
                .all()
                .for_each(|fighter| self.label(values.slot(fighter), Owner::Fighter(fighter), name, kind)),
        }
    }

    fn fill(&mut self, side: usize, at: usize, fight: usize) -> Result<()> {
        let (bag, earlier) = (&self.scenario.bags[at], self.bags[side].get(at).cloned().unwrap_or_default());
        self.holder = format!("[bag.{}]", bag.name).into();
        let tokens = |this: &mut Self, count: Expr, span| folded(Expr::Tokens(Box::new(count), this.site(span)));
        let mut full = Vec::new();
        for (kind, count) in self.rules.bags[side][at].iter().enumerate() {
            full.push(self.for_each_fighter(earlier.full.get(kind), side, fight, false, |this| {
                this.number(count).map(|number| tokens(this, number, &count.span))
            })?);
        }
        self.each_of(self.program.line_ups.in_fight(side, fight), |this| {
            let counts: Vec<Expr> = full.iter().map(|count| this.load(count, this.cast[0])).collect();
            let all = this.total(&counts, &bag.span);
            let all = tokens(this, all, &bag.span);
            this.fixed(all);
            Ok(())
        })?;
        let mut counts = Vec::new();
        for (kind, (full, entry)) in full.iter().zip(&bag.kinds).enumerate() {
            let count = self.for_each_fighter(earlier.counts.get(kind), side, fight, true, |this| {
                Ok(this.load(full, this.cast[0]))
            })?;
            self.name(&count, Owner::Fighter(side), &format!("{}.{}", bag.name, entry.name), SlotKind::Number);
            counts.push(count);
        }
        self.bags[side].extend((fight == 0).then_some(Filled { counts, full }));
        Ok(())
    }

    pub fn load(&mut self, stored: &Stored, owner: Fighter) -> Expr {
        let values = match stored {
            Stored::Once(value) => return value.clone(),
            Stored::Each(values) => *values,
        };
        let side = self.program.line_ups.side_of(owner.among.start);
        if let Some(melee) = self.melee.as_mut().filter(|melee| melee.judged_side == Some(side)) {
            melee.watched.insert(values.first);
        }
        let values = values.narrowed(owner.among);
        if let Some(melee) = self.melee.as_mut().filter(|_| owner.may_have_fallen) {
            melee.remembered.extend(values.slots());
        }
        match owner.who {
            Somebody::Known(fighter) => Expr::Slot(values.slot(fighter)),
            Somebody::In(who) => Expr::Of(values, who),
        }
    }

    /// Assigns to state or to a local. A sum that starts with the old value becomes a change to it.
    pub fn save(&mut self, stored: &Stored, owner: Fighter, value: Expr) {
        let old = self.load(stored, Fighter { may_have_fallen: false, ..owner });
        let (change, value) = match value {
            same if same == old => return,
            Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), parts, site) if parts[0] == old => {
                let [_, amount] = *parts;
                (Some((operator, site)), amount)
            }
            value => (None, value),
        };
        let watching =
            |melee: &&mut Melee| matches!(stored, Stored::Each(values) if melee.watched.contains(&values.first));
        let Some(melee) = self.melee.as_mut().filter(watching) else { return self.write(old, change, value) };
        melee.changes_fallen |= owner.may_have_fallen;
        let groups = [Some(melee.touched), melee.touched_fallen.filter(|_| owner.may_have_fallen)];
        // Where `out` has other causes, such as dice, a needless second test could give another answer.
        let has_fall_rules = self.rules.duel.as_ref().is_some_and(|duel| !duel.fall[0].is_empty());
        let before = (melee.needs_retest && (groups[1].is_some() || has_fall_rules)).then(|| self.fixed(old.clone()));
        self.write(old.clone(), change, value);
        for group in groups.into_iter().flatten() {
            match &before {
                Some(before) => {
                    self.mark_if(compared(Comparison::Unequal, old.clone(), before.clone()), group, owner, true)
                }
                None => self.mark(group, owner, true),
            }
        }
    }

    pub fn put(&mut self, values: PerFighter, owner: Fighter, value: Expr) {
        let place = self.load(&Stored::Each(values), Fighter { may_have_fallen: false, ..owner });
        self.write(place, None, value);
    }

    fn write(&mut self, place: Expr, change: Option<(Arithmetic, Site)>, value: Expr) {
        self.out.push(match (place, change) {
            (Expr::Slot(slot), None) => Stmt::Set(slot, value),
            (Expr::Slot(slot), Some((operator, site))) => Stmt::Change(slot, operator, value, site),
            (Expr::Of(values, who), change) => Stmt::Put(Box::new(Put { values, who, change, value })),
            _ => unreachable!("what is assigned to is never folded"),
        });
    }
}
