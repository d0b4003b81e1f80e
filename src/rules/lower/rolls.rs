//! Rolls and draws.
//!
//! A reading is attached to the roll that it reads, even from a later rule. So a roll knows every
//! question that will be asked of it, and the engines never need to carry its dice.

use std::sync::Arc;

use super::lowering::Lowering;
use super::value::Val;
use crate::diagnostic::{Result, Span, suggest};
use crate::dice::{Pool, Reading, Test};
use crate::program::{Arithmetic, Cause, Draw, Expr, Roll, Slot, Stmt};
use crate::rules::syntax::{Kind, Name, Node};

impl<'g> Lowering<'g> {
    pub fn roll(&mut self, written: &'g Pool<Node>, span: &Span) -> Result<Val> {
        let literal = written.try_map(|node| if let Kind::Number(number) = node.kind { Ok(number) } else { Err(()) });
        if let Ok(Err(bad)) = literal.map(|pool| pool.check()) {
            return Err(Cause::Dice(bad).error(span));
        }
        let mut numbers = Vec::new();
        for node in written.numbers() {
            let number = self.after(&mut numbers, |this| this.number(node))?;
            numbers.push(number);
        }
        let mut numbers = numbers.into_iter();
        let pool = written.try_map(|_| numbers.next().ok_or(())).expect("a number for each one written");
        let roll = Roll { pool, readings: Vec::with_capacity(1), holders: Vec::new(), site: self.site(span) };
        self.out.push(Stmt::Roll(self.program.rolls.len()));
        self.program.rolls.push(roll);
        Ok(Val::Roll { rolls: vec![self.program.rolls.len() - 1], fresh: true })
    }

    pub fn read(&mut self, rolls: &[usize], reading: Reading<Expr>) -> Expr {
        if reading.number().is_none_or(|number| number.number().is_some()) {
            return Expr::Slot(self.attach(rolls, reading));
        }
        let holder = self.slot();
        rolls.iter().for_each(|&roll| self.program.rolls[roll].holders.push(holder));
        Expr::Read(holder, Box::new(reading))
    }

    fn attach(&mut self, rolls: &[usize], reading: Reading<Expr>) -> Slot {
        if let [roll] = rolls
            && let Some((slot, _)) =
                self.program.rolls[*roll].readings.iter().take(100).find(|(_, asked)| *asked == reading)
        {
            return *slot;
        }
        let slot = self.slot();
        rolls.iter().for_each(|&roll| self.program.rolls[roll].readings.push((slot, reading.clone())));
        slot
    }

    pub fn count(&mut self, subject: &'g Node) -> Result<Expr> {
        if let Kind::Compare(comparison, parts) = &subject.kind {
            let left = self.value(&parts[0])?;
            let (needs, right) = self.captured(|this| this.value(&parts[1]))?;
            return match (left, right) {
                (Val::Roll { rolls, fresh }, face) => {
                    let face = self.as_number(face, &parts[1].span)?;
                    Ok(self.count_passing(&rolls, fresh, Test(*comparison, face), needs))
                }
                (face, Val::Roll { rolls, fresh }) => {
                    let face = self.as_number(face, &parts[0].span)?;
                    self.out.extend(needs);
                    Ok(self.count_passing(&rolls, fresh, Test(comparison.flipped(), face), Vec::new()))
                }
                (other, _) => Err(other.mismatch("a roll", &parts[0].span)),
            };
        }
        match self.value(subject)? {
            Val::Roll { rolls, .. } => Ok(self.read(&rolls, Reading::Size)),
            Val::List(items) => Ok(Expr::Number(items.len() as i64)),
            Val::Hand { draws, .. } => {
                let kinds = |draw: &Draw| Some(draw.kinds.clone().map(|_| 1).collect());
                Ok(self.sum_over(&draws, kinds).expect("every bag has kinds to count"))
            }
            Val::Bag { side, bag } => {
                let (first, full) = &self.bags[side][bag];
                let counts = (*first..first + full.len()).map(Expr::Slot).collect::<Vec<_>>();
                self.spend_terms(counts.len(), &subject.span)?;
                Ok(self.total(&counts, &subject.span))
            }
            other => Err(other.mismatch("a roll, a hand or a bag", &subject.span)),
        }
    }

    /// `needs` are the statements behind the face that is tested.
    fn count_passing(&mut self, rolls: &[usize], fresh: bool, test: Test<Expr>, needs: Vec<Stmt>) -> Expr {
        // Dice that nothing else reads can wait for their threshold, whatever it is.
        let waiting =
            self.out.pop_if(|last| fresh && matches!((last, rolls), (Stmt::Roll(last), [roll]) if last == roll));
        self.out.extend(needs);
        let Some(roll) = waiting else { return self.read(rolls, Reading::Passing(test)) };
        self.out.push(roll);
        Expr::Slot(self.attach(rolls, Reading::Passing(test)))
    }

    /// Adds by halves, so that the tree stays shallow.
    pub fn total(&mut self, terms: &[Expr], span: &Span) -> Expr {
        if terms.len() <= 1 {
            return terms.first().cloned().unwrap_or(Expr::Number(0));
        }
        let (left, right) = terms.split_at(terms.len() / 2);
        let (left, right) = (self.total(left, span), self.total(right, span));
        self.arithmetic(Arithmetic::Add, left, right, span)
    }

    fn bag(&mut self, node: &'g Node) -> Result<(usize, usize)> {
        match self.value(node)? {
            Val::Bag { side, bag } => Ok((side, bag)),
            other => {
                Err(other.mismatch("a bag", &node.span).hint("name one of the [bag.NAME] tables, as in `me.deck`"))
            }
        }
    }

    pub fn draw(&mut self, bag: &'g Node, wanted: &'g Node) -> Result<Val> {
        let (site, (side, bag), wanted) = (self.site(&bag.span), self.bag(bag)?, self.number(wanted)?);
        let (first, full) = &self.bags[side][bag];
        self.out.push(Stmt::Draw(self.program.draws.len()));
        self.program.draws.push(Draw { side, bag, kinds: *first..first + full.len(), wanted, sums: Vec::new(), site });
        Ok(Val::Hand { draws: vec![self.program.draws.len() - 1], fresh: true })
    }

    pub fn refill(&mut self, node: &'g Node) -> Result<Val> {
        let (side, bag) = self.bag(node)?;
        self.allow_change(&node.span)?;
        let (first, full) = &self.bags[side][bag];
        self.out.extend(full.iter().zip(*first..).map(|(count, slot)| Stmt::Set(slot, count.clone())));
        self.spend_terms(full.len(), &node.span)?;
        Ok(Val::Nothing)
    }

    pub fn hand_member(&mut self, draws: &[usize], member: &Name) -> Result<Val> {
        let bags = &self.game.scenario.bags;
        let sum = self.sum_over(draws, |draw| bags[draw.bag].sums.get(&member.text).cloned());
        sum.map(Val::Number).ok_or_else(|| {
            let bag = &bags[self.program.draws[draws[0]].bag];
            member
                .span
                .error(format!("the tokens of `{}` have no value or kind `{}`", bag.name, member.text))
                .hint(suggest(&member.text, bag.sums.keys()))
        })
    }

    fn sum_over(&mut self, draws: &[usize], weights: impl Fn(&Draw) -> Option<Arc<[i64]>>) -> Option<Expr> {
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
