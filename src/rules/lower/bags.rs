//! Draws from bags, and what is asked of the hands.

use std::sync::Arc;

use super::lowering::{Filled, Lowering};
use super::value::{Fighter, Val};
use crate::diagnostic::{Result, Span, suggest};
use crate::program::{Draw, Expr, Stmt};
use crate::rules::resolve::Term;
use crate::rules::syntax::Name;

impl<'g> Lowering<'g> {
    fn bag(&mut self, term: &'g Term) -> Result<(Fighter, usize)> {
        match self.value(term)? {
            Val::Bag { owner, bag } => Ok((owner, bag)),
            other => Err(other.mismatch("a bag", &term.span)),
        }
    }

    fn filled(&self, owner: Fighter, bag: usize) -> &Filled {
        &self.bags[self.program.line_ups.side_of(owner.among.start)][bag]
    }

    /// How many the bag now holds of each kind.
    pub fn tokens(&mut self, owner: Fighter, bag: usize, span: &Span) -> Result<Vec<Expr>> {
        let counts = self.filled(owner, bag).counts.clone();
        self.spend_terms(counts.len(), span)?;
        Ok(counts.iter().map(|count| self.load(count, owner)).collect())
    }

    /// A draw wants the counts side by side. In a melee they lie apart, so it works on a copy.
    pub fn draw(&mut self, [bag, wanted]: &'g [Term; 2], returns: bool) -> Result<Val> {
        let (span, site) = (&bag.span, self.site(&bag.span));
        let ((owner, bag), wanted) = (self.bag(bag)?, self.number(wanted)?);
        let (counts, mut first) = (self.filled(owner, bag).counts.clone(), self.program.slots);
        if self.melee.is_some() {
            self.tokens(owner, bag, span)?.into_iter().for_each(|count| _ = self.store(count));
        } else if let Some(Expr::Slot(slot)) = counts.first().map(|count| self.load(count, owner)) {
            first = slot;
        }
        let (index, kinds) = (self.program.draws.len(), first..first + counts.len());
        self.out.push(Stmt::Draw(index));
        for (count, slot) in counts.iter().zip(kinds.clone()).filter(|_| !returns) {
            self.save(count, owner, Expr::Slot(slot));
        }
        self.program.draws.push(Draw { owner: owner.who, bag, kinds, wanted, returns, sums: Vec::new(), site });
        Ok(Val::Hand { draws: vec![index], fresh: true })
    }

    pub fn refill(&mut self, term: &'g Term) -> Result<Val> {
        let (owner, bag) = self.bag(term)?;
        let Filled { counts, full } = self.filled(owner, bag);
        let (counts, full) = (counts.clone(), full.clone());
        for (count, full) in counts.iter().zip(&full) {
            let full = self.load(full, owner);
            self.save(count, owner, full);
        }
        self.spend_terms(full.len(), &term.span)?;
        Ok(Val::Nothing)
    }

    pub fn hand_sum(&mut self, hand: &'g Term, member: &Name) -> Result<Expr> {
        let draws = match self.value(hand)? {
            Val::Hand { draws, .. } => draws,
            other => return Err(other.mismatch("a hand", &hand.span)),
        };
        let bags = &self.scenario.bags;
        let sum = self.sum_over(&draws, |draw| bags[draw.bag].sums.get(&member.text).cloned());
        sum.ok_or_else(|| {
            let bag = &bags[self.program.draws[draws[0]].bag];
            member
                .span
                .error(format!("the tokens of `{}` have no value or kind `{}`", bag.name, member.text))
                .hint(suggest(&member.text, bag.sums.keys()))
        })
    }

    pub fn sum_over(&mut self, draws: &[usize], weights: impl Fn(&Draw) -> Option<Arc<[i64]>>) -> Option<Expr> {
        if let [draw] = draws {
            let draw = &self.program.draws[*draw];
            let wanted = weights(draw)?;
            if let Some((slot, _)) = draw.sums.iter().find(|(_, asked)| *asked == wanted) {
                return Some(Expr::Slot(*slot));
            }
        }
        let slot = self.slot();
        for &draw in draws {
            let weights = weights(&self.program.draws[draw])?;
            self.program.draws[draw].sums.push((slot, weights));
        }
        Some(Expr::Slot(slot))
    }
}
