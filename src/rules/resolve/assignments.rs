//! Assigning to a local, to state, or to the items of a list of state.

use super::lints::Effect;
use super::resolver::{ReadAs, Resolver};
use super::tree::{Act, Body, Form, Place, Role, StateId, Term};
use super::types::{Kind, Type};
use crate::diagnostic::{Result, Span};
use crate::program::Arithmetic;
use crate::rules::syntax::{Expression, Syntax};

impl Resolver<'_> {
    pub fn assign(
        &mut self,
        target: &Expression,
        operator: Option<Arithmetic>,
        value: &Expression,
        span: &Span,
    ) -> Result<Act> {
        if let Some(stored) = self.stored_fighter_in(target) {
            let assign = |this: &mut Self| {
                Ok(Body { acts: vec![this.assign(target, operator, value, span)?], ..Body::default() })
            };
            return self.with_stored(stored, false, span, assign).map(Act::Do);
        }
        let (whole, index) =
            if let Syntax::Index(parts) = &target.syntax { (&parts[0], Some(&parts[1])) } else { (target, None) };
        // Being the target does not count as being read.
        let reads = std::mem::take(&mut self.observed.locals.last_reads);
        let (current, _) = self.watched(|this| this.term(whole))?;
        self.observed.locals.last_reads = reads;
        if let Some(items) = items_of(&current) {
            self.allow_change(&target.span)?;
            let (index, value) = match index {
                Some(index) => (Some(Box::new(self.whole(index)?)), self.whole(value)?),
                None if operator.is_none() => (None, self.term(value)?.among(&[Kind::List], "a list")?),
                None => {
                    return Err(span
                        .error("a list cannot be added to as a whole")
                        .hint(format!("change one item, as in `{}[1] -= 1`", whole.span.text())));
                }
            };
            if index.is_some() {
                check_truth(current.of_type.item(), operator, &value, target, span)?;
            }
            items.iter().try_for_each(|&item| self.changes(item, operator, span))?;
            return Ok(Act::AssignItems { items, index, operator, value, span: span.clone() });
        }
        if index.is_some() {
            return Err(target
                .span
                .error("this cannot be assigned to")
                .hint("only a list in [fighter] or [field], such as `slots = [4, 2, 1]`, has items that can change"));
        }
        let place = self.place(&current, target)?;
        if let (Place::State(..), true) = (place, current.of_type.is(Kind::Fighter)) {
            let value = self.fighter_number(value)?.filter(|_| operator.is_none()).ok_or_else(|| {
                span.error(format!("`{}` holds a fighter", target.span.text()))
                    .hint("set it with `=` to `me`, `foe`, a loop's fighter or `nobody`")
            })?;
            return self.changes(place, None, span).map(|()| Act::Assign {
                place,
                operator,
                value,
                span: span.clone(),
            });
        }
        if let (Place::Local(local), None, true) = (place, operator, current.of_type.is(Kind::Text)) {
            let value = self.term_as(value, ReadAs::Text)?.among(&[Kind::Text], "text")?;
            self.rules.locals[local.0].is_reassigned = true;
            return Ok(Act::Assign { place, operator, value, span: span.clone() });
        }
        let current = current.numeric()?.of_type;
        if let (Place::State(..), Some(_)) = (place, self.bare_fighter(value)) {
            return Err(span
                .error(format!("`{}` holds a number, not a fighter", target.span.text()))
                .hint("start it as `\"nobody\"`, and it holds a fighter"));
        }
        let value = if let Place::State(..) = place { self.whole(value)? } else { self.number(value)? };
        let stays_truth = operator.is_none() && value.of_type.outside(&[Kind::Truth]).is_none();
        // Adding to a true-or-false local makes it a number. Anything else would make a number a condition.
        if matches!(place, Place::State(..)) || operator.is_none() {
            check_truth(current, operator, &value, target, span)?;
        }
        match place {
            Place::Local(local) => {
                let local = &mut self.rules.locals[local.0];
                local.is_reassigned = true;
                let is_fraction = current.may_be(Kind::Fraction);
                self.fractional.extend((value.is_fraction() && !is_fraction).then(|| local.site.clone()));
                local.of_type = match is_fraction || value.is_fraction() {
                    true => Kind::Fraction.into(),
                    false if stays_truth => current.stored(),
                    false => Kind::Number.into(),
                };
            }
            Place::State(..) => self.changes(place, operator, span)?,
        }
        Ok(Act::Assign { place, operator, value, span: span.clone() })
    }

    fn changes(&mut self, place: Place, operator: Option<Arithmetic>, span: &Span) -> Result<()> {
        let Place::State(id @ StateId(at), _) = place else { return Ok(()) };
        let state = &mut self.rules.states[at];
        if self.view.me.is_none()
            && matches!(state.role, Role::Condition(index) if self.scenario.conditions[index].has_source())
        {
            let message = format!("`{}` fades with the turn of whoever sets it, and there is no `me` here", state.name);
            return Err(span
                .error(message)
                .hint("set it in a move, whose first argument is its `me`, or let it fade at `round_end`"));
        }
        state.is_assigned = true;
        self.effects.push(Effect::Changes(id, operator));
        Ok(())
    }

    fn place(&self, current: &Term, target: &Expression) -> Result<Place> {
        let what = match (&current.form, &target.syntax) {
            (Form::Place(place @ Place::Local(_)), _) => return Ok(*place),
            (Form::Place(place), _) => return self.allow_change(&target.span).map(|()| *place),
            (Form::Round, _) => "the round's number",
            (_, Syntax::Name(_)) => "a param",
            _ => "read-only",
        };
        Err(target
            .span
            .error(format!("`{}` is {what}, and cannot be changed", target.span.text()))
            .hint("copy it with `let`, or into [fighter], and change the copy"))
    }

    pub fn allow_change(&self, span: &Span) -> Result<()> {
        if self.view.changes_state {
            Ok(())
        } else {
            Err(span.error("a formula cannot change state").hint(if self.view.running == 0 {
                "do this in a rule's `do`"
            } else {
                "call the move that this rule reacts to in a `do`, and not in a `when` or a formula"
            }))
        }
    }
}

/// If it is a list of state.
fn items_of(list: &Term) -> Option<Vec<Place>> {
    let Form::List { items, .. } = &list.form else { return None };
    items
        .iter()
        .map(|item| if let Form::Place(place @ Place::State(..)) = item.form { Some(place) } else { None })
        .collect()
}

fn check_truth(
    current: Type,
    operator: Option<Arithmetic>,
    value: &Term,
    target: &Expression,
    span: &Span,
) -> Result<()> {
    if !current.may_be(Kind::Truth) || (operator.is_none() && value.of_type.outside(&[Kind::Truth]).is_none()) {
        return Ok(());
    }
    Err(span
        .error(format!("`{}` holds true or false, not a number", target.span.text()))
        .hint("assign a comparison to it, or start it as a number"))
}
