//! Blocks, `let`, assignment and loops.

use super::lowering::{Binding, Lowering, Purpose};
use super::value::Val;
use crate::diagnostic::{Result, Span};
use crate::program::{Arithmetic, Expr, Owner, Slot, Stmt};
use crate::rules::resolve::{Act, Body, Kind, LocalId, Place, Term};

/// A statement of more terms than this counts as more than one step.
const TERMS_PER_STEP: u64 = 20;

impl<'g> Lowering<'g> {
    pub fn body(&mut self, body: &'g Body) -> Result<Val> {
        body.acts.iter().try_for_each(|act| self.act(act))?;
        body.value.as_ref().map_or(Ok(Val::Nothing), |value| self.value(value))
    }

    fn act(&mut self, act: &'g Act) -> Result<()> {
        match act {
            Act::Let(local, term) => {
                let value = self.value(term)?;
                self.bind(*local, value, term)
            }
            Act::Assign { place, operator, value, span } => self.assign(*place, *operator, value, span),
            Act::Repeat { count, body } => self.deeper(&count.span, |this| this.repeat(count, body)),
            Act::Stop => {
                self.out.push(Stmt::Stop);
                Ok(())
            }
            Act::Do(term) => self.value(term).map(drop),
        }
    }

    /// `term` is what gave the value.
    pub fn bind(&mut self, id: LocalId, value: Val, term: &Term) -> Result<()> {
        let (local, mut known) = (&self.rules.locals[id.0], None);
        let value = match value {
            Val::Roll { rolls, .. } if !local.is_reassigned => Val::Roll { rolls, fresh: false },
            Val::Hand { draws, .. } if !local.is_reassigned => Val::Hand { draws, fresh: false },
            whole @ (Val::List(_) | Val::Bag { .. }) if !local.is_reassigned => whole,
            constant if constant.is_constant() && !local.is_reassigned && self.purpose == Purpose::Run => constant,
            value => {
                let start = self.as_number(value, &term.span)?;
                known = start.number();
                let slot = self.store(start);
                self.label(slot, Owner::Rule, &local.name, term.of_type.is(Kind::Truth));
                Val::Number(Expr::Slot(slot))
            }
        };
        self.locals.insert(id, Binding { value, known, branches: self.branches, loops: self.loops });
        Ok(())
    }

    pub fn read_place(&self, place: Place) -> Val {
        match place {
            Place::State(state) => Val::Number(self.states[state.0].clone()),
            Place::Local(local) => {
                let binding = &self.locals[&local];
                // Inside a loop, a later line may have changed what was known before it.
                let known = binding.known.filter(|_| binding.loops == self.loops);
                known.map_or_else(|| binding.value.clone(), |known| Val::Number(Expr::Number(known)))
            }
        }
    }

    fn slot_of(&self, place: Place) -> Slot {
        let stored = match place {
            Place::State(state) => &self.states[state.0],
            Place::Local(local) if let Val::Number(stored) = &self.locals[&local].value => stored,
            Place::Local(_) => unreachable!("only a number is assigned to"),
        };
        let Expr::Slot(slot) = stored else { unreachable!("what is assigned to is never folded") };
        *slot
    }

    fn assign(&mut self, place: Place, operator: Option<Arithmetic>, term: &'g Term, span: &Span) -> Result<()> {
        let (slot, mut value) = (self.slot_of(place), self.number(term)?);
        if let Some(operator) = operator {
            let current = self.as_number(self.read_place(place), span)?;
            value = self.arithmetic(operator, current, value, span);
        }
        if let Place::Local(local) = place
            && let Some(binding) = self.locals.get_mut(&local)
        {
            binding.known = value.number().filter(|_| binding.branches == self.branches);
        }
        match value {
            Expr::Slot(same) if same == slot => {}
            Expr::Arithmetic(operator @ (Arithmetic::Add | Arithmetic::Subtract), parts, site)
                if parts[0] == Expr::Slot(slot) =>
            {
                let [_, amount] = *parts;
                self.out.push(Stmt::Change(slot, operator, amount, site));
            }
            value => self.out.push(Stmt::Set(slot, value)),
        }
        Ok(())
    }

    fn repeat(&mut self, count: &'g Term, body: &'g Body) -> Result<()> {
        let passes = self.number(count)?;
        let counter = self.store(passes);
        let terms = self.terms;
        (self.loops, self.branches) = (self.loops + 1, self.branches + 1);
        let (lowered, _) = self.captured(|this| this.body(body))?;
        (self.loops, self.branches) = (self.loops - 1, self.branches - 1);
        let steps = (body.acts.len() as u64).max((self.terms - terms) / TERMS_PER_STEP).max(1);
        let site = self.site(&count.span);
        self.program.has_loops = true;
        self.out.push(Stmt::Repeat { counter, body: lowered, steps, site });
        Ok(())
    }
}
