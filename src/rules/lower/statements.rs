//! Blocks, `let` and assignment.

use super::lists::Pick;
use super::lowering::{Binding, Lowering, Purpose, Stored};
use super::value::{Amount, ONE, Val};
use crate::diagnostic::{Result, Span, plural};
use crate::dice::Reading;
use crate::program::{Arithmetic, Expr, Owner, Slot, SlotKind, Stmt};
use crate::rules::resolve::{Act, Body, Kind, LocalId, Place, Role, Term, Type, Who};

impl<'g> Lowering<'g> {
    pub fn body(&mut self, body: &'g Body) -> Result<Val> {
        self.body_picked(body, &[])
    }

    pub fn body_picked(&mut self, body: &'g Body, picks: &[Pick<'g>]) -> Result<Val> {
        body.acts.iter().try_for_each(|act| self.act(act))?;
        body.value.as_ref().map_or(Ok(Val::Nothing), |value| {
            if picks.is_empty() { self.value(value) } else { self.picked(value, picks) }
        })
    }

    fn act(&mut self, act: &'g Act) -> Result<()> {
        match act {
            Act::Let(local, term) => {
                let value = self.value(term)?;
                self.bind(*local, value, term.of_type, &term.span)?;
            }
            Act::Assign { place, operator, value, span } => {
                let amount = self.amount(value)?;
                self.assign(*place, *operator, amount, span)?;
            }
            Act::AssignItems { items, index: Some(index), operator, value, span } => {
                self.assign_item(items, index, *operator, value, span)?
            }
            Act::AssignItems { items, index: None, value, span, .. } => self.assign_list(items, value, span)?,
            Act::Repeat { count, body } => self.deeper(&count.span, |this| this.repeat(count, body))?,
            Act::While { condition, body } => self.deeper(&condition.span, |this| this.while_loop(condition, body))?,
            Act::For { local, over, body } => self.for_loop(*local, over, body)?,
            Act::ForGroup(over) => self.deeper(&over.span, |this| this.group_loop(over))?,
            Act::ForSquares { pass, is_choice: true, span, .. } => {
                self.deeper(span, |this| this.choose_square(pass, span))?
            }
            Act::ForSquares { pass, most, span, .. } => {
                self.deeper(span, |this| this.square_loop(pass, most.as_ref(), span))?
            }
            Act::Decide(holder, options) => self.take_option(*holder, options)?,
            Act::ForItems { list, pass, most, is_random } => {
                self.deeper(&list.span, |this| this.item_loop(list, pass, most.as_ref(), *is_random))?
            }
            Act::Stop => self.out.push(Stmt::Stop),
            Act::Say(text) => self.out.extend((self.purpose == Purpose::Replay).then(|| Stmt::Say(text.clone()))),
            Act::Break => self.out.push(Stmt::Break),
            Act::Do(term) => drop(self.value(term)?),
        }
        Ok(())
    }

    pub fn bind(&mut self, id: LocalId, value: Val, of_type: Type, span: &Span) -> Result<()> {
        let binding = self.binding(id, value, of_type, span)?;
        self.locals.insert(id, binding);
        Ok(())
    }

    pub fn binding(&mut self, id: LocalId, value: Val, of_type: Type, span: &Span) -> Result<Binding> {
        let (local, mut known) = (&self.rules.locals[id.0], None);
        // A replay names what a script works out, but not a word's number or an argument that is as written.
        let is_unnamed = [Kind::Text, Kind::Square, Kind::Record].into_iter().any(|kind| of_type.may_be(kind))
            || (local.is_given && value.is_constant())
            || local.name.starts_with(' ');
        let is_told = self.purpose == Purpose::Replay && !is_unnamed;
        let value = match value {
            Val::Roll { rolls, .. } if !local.is_reassigned => {
                // Advice on a later choice may go by its total.
                if let Some(Expr::Slot(total)) =
                    (is_told && self.scenario.has_choices()).then(|| self.read(&rolls, Reading::Total))
                {
                    self.label(total, Owner::Rule, &local.name, SlotKind::Number);
                }
                Val::Roll { rolls, fresh: false }
            }
            Val::Hand { draws, .. } if !local.is_reassigned => Val::Hand { draws, fresh: false },
            whole @ (Val::List { .. } | Val::Bag { .. }) if !local.is_reassigned => whole,
            constant if constant.is_constant() && !local.is_reassigned && !is_told => constant,
            value => {
                let [top, bottom] = self.as_amount(value, span)?;
                let is_fraction = bottom != ONE || (local.is_reassigned && local.of_type.may_be(Kind::Fraction));
                let bottom = if is_fraction && (local.is_reassigned || is_told) {
                    Expr::Slot(self.store(bottom))
                } else {
                    self.fixed(bottom)
                };
                known = top.number().filter(|_| !is_fraction);
                let slot = self.store(top);
                if is_told {
                    let kind = match of_type.is(Kind::Truth) {
                        _ if is_fraction => SlotKind::Fraction,
                        true => SlotKind::Truth,
                        false => SlotKind::Number,
                    };
                    self.label(slot, Owner::Rule, &local.name, kind);
                }
                [Expr::Slot(slot), bottom].into()
            }
        };
        Ok(Binding { value, known, branches: self.branches, loops: self.loops })
    }

    fn is_held_at_zero(&self, place: Place) -> bool {
        matches!(place, Place::State(state, _) if matches!(self.rules.states[state.0].role, Role::Condition(at) if self.scenario.conditions[at].off))
    }

    pub fn read_place(&mut self, place: Place) -> Val {
        match place {
            _ if self.is_held_at_zero(place) => Val::Number(Expr::Number(0)),
            Place::State(state, owner) => {
                let (stored, owner) = (self.states[state.0].clone(), self.fighter(owner.unwrap_or(Who::Me)));
                Val::Number(self.load(&stored, owner))
            }
            Place::Local(local) => {
                let binding = &self.locals[&local];
                // Inside a loop, a later line may have changed what was known before it.
                let known = binding.known.filter(|_| binding.loops == self.loops);
                known.map_or_else(|| binding.value.clone(), |known| Val::Number(Expr::Number(known)))
            }
        }
    }

    /// Where its number is kept, and its bottom if it is a fraction.
    fn storage_of(&self, place: Place) -> (Stored, Option<Slot>) {
        match place {
            Place::State(state, _) => (self.states[state.0].clone(), None),
            Place::Local(local) => match &self.locals[&local].value {
                Val::Number(slot) => (Stored::Once(slot.clone()), None),
                Val::Fraction(parts) if let [top, Expr::Slot(bottom)] = &**parts => {
                    (Stored::Once(top.clone()), Some(*bottom))
                }
                _ => unreachable!("what is assigned to is a number, and is never folded"),
            },
        }
    }

    fn assign_item(
        &mut self,
        items: &[Place],
        index: &'g Term,
        operator: Option<Arithmetic>,
        value: &'g Term,
        span: &Span,
    ) -> Result<()> {
        let place = self.number(index)?;
        let place = self.checked_index(place, items.len(), &index.span);
        let value = self.number(value)?;
        let value = self.fixed(value);
        let assign = |this: &mut Self, at: usize| {
            this.assign(items[at], operator, [value.clone(), ONE], span).map(|()| Val::Nothing)
        };
        self.by_place(&place, items.len(), span, assign).map(drop)
    }

    fn assign_list(&mut self, items: &[Place], list: &'g Term, span: &Span) -> Result<()> {
        let assigned = self.with_value(list, |this, values| {
            let values = this.items(values, &list.span)?;
            if values.len() != items.len() {
                let message =
                    format!("this list has {}, and the state has {}", plural(values.len(), "item"), items.len());
                return Err(list.span.error(message).hint("a list of state keeps its length"));
            }
            items
                .iter()
                .zip(values)
                .try_for_each(|(&item, value)| this.assign(item, None, value, span))
                .map(|()| Val::Nothing)
        });
        assigned.map(drop)
    }

    fn assign(&mut self, place: Place, operator: Option<Arithmetic>, mut amount: Amount, span: &Span) -> Result<()> {
        if self.is_held_at_zero(place) {
            return Ok(());
        }
        let (stored, bottom_slot) = self.storage_of(place);
        if let Some(operator) = operator {
            let current = self.read_place(place);
            let current = self.as_amount(current, span)?;
            amount = self.operate(operator, [current, amount], bottom_slot.is_some(), span);
        }
        let value = match bottom_slot {
            Some(bottom_slot) => {
                let amount = self.reduced(amount, span);
                let [top, bottom] = self.fixed_amount(amount);
                self.out.push(Stmt::Set(bottom_slot, bottom));
                top
            }
            None => self.as_number(amount.into(), span)?,
        };
        if let Place::Local(local) = place
            && let Some(binding) = self.locals.get_mut(&local)
        {
            binding.known = value.number().filter(|_| binding.branches == self.branches && bottom_slot.is_none());
        }
        let owner = if let Place::State(_, Some(owner)) = place { owner } else { Who::Me };
        self.save(&stored, self.fighter(owner), value);
        if let Place::State(state, _) = place
            && self.rules.states.get(state.0 + 1).is_some_and(|next| next.role == Role::Source)
        {
            self.save(&self.states[state.0 + 1].clone(), self.fighter(owner), self.cast[0].who.number());
        }
        Ok(())
    }
}
