//! Starting state: `[fighter]`, the bags and `[field]`.

use super::lowering::{Filled, Lowering, Purpose, folded};
use crate::diagnostic::Result;
use crate::program::{Expr, Owner, Stmt};
use crate::rules::resolve::{Kind, State, Term};
use crate::scenario::Bag;

impl<'g> Lowering<'g> {
    pub fn starting_state(&mut self) -> Result<()> {
        let states = &self.rules.states;
        let (fighters, field) = states.split_at(states.partition_point(|state| state.owner != Owner::Field));
        self.holder = "[fighter]".into();
        fighters.iter().try_for_each(|state| self.begin(state))?;
        for (side, bags) in self.rules.bags.iter().enumerate() {
            self.scenario.bags.iter().zip(bags).try_for_each(|(bag, counts)| self.fill(side, bag, counts))?;
        }
        self.holder = "[field]".into();
        field.iter().try_for_each(|state| self.begin(state))
    }

    fn begin(&mut self, state: &'g State) -> Result<()> {
        let mut value = self.number(&state.start)?;
        if value.number().is_none() || state.is_assigned || self.purpose == Purpose::Replay {
            let slot = self.store(value);
            self.label(slot, state.owner, &state.name, state.start.of_type.is(Kind::Truth));
            value = Expr::Slot(slot);
        }
        self.states.push(value);
        Ok(())
    }

    fn fill(&mut self, side: usize, bag: &Bag, counts: &'g [Term]) -> Result<()> {
        self.holder = format!("[bag.{}]", bag.name).into();
        let mut full = Vec::new();
        for count in counts {
            let count = folded(Expr::Tokens(Box::new(self.number(count)?), self.site(&count.span)));
            full.push(self.fixed(count));
        }
        let all = folded(Expr::Tokens(Box::new(self.total(&full, &bag.span)), self.site(&bag.span)));
        self.fixed(all);
        let first_slot = self.program.slots;
        for (count, kind) in full.iter().zip(&bag.kinds) {
            let slot = self.slot();
            self.out.push(Stmt::Set(slot, count.clone()));
            self.label(slot, Owner::Fighter(side), &format!("{}.{}", bag.name, kind.name), false);
        }
        self.bags[side].push(Filled { first_slot, full });
        Ok(())
    }
}
