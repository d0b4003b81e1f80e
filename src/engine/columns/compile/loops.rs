//! Loops that need not go round: those through a few fighters, and those of a few passes.
//!
//! Each pass is written out, so that its fighter is known and that fighter's state needs no finding.

use super::builder::Builder;
use crate::engine::columns::code::Col;
use crate::program::{Arithmetic, Expr, GroupOp, Preference, Slot, Stmt};

/// Loops within loops are written out until they make this many copies of a statement.
const MOST_COPIES: usize = 256;

impl<'p> Builder<'p> {
    /// If the statements open with such a loop, compiles it. Returns how many statements that took.
    pub fn written_out(&mut self, statements: &'p [Stmt], mask: Col) -> Option<usize> {
        let (lead, statements) = match statements {
            [Stmt::Set(who, Expr::Number(first)), rest @ ..]
                if matches!(rest, [Stmt::Set(..), Stmt::Repeat { .. }, ..]) =>
            {
                (Some((*who, *first)), rest)
            }
            _ => (None, statements),
        };
        let [Stmt::Set(passes, count), Stmt::Repeat { counter, body, .. }, ..] = statements else { return None };
        if *counter != Some(*passes) {
            return None;
        }
        match (lead, count, &body[..]) {
            (None, Expr::Number(1), body) => {
                self.passes(body, 0..1, mask, |this, _, running| this.block(body, running)).map(|()| 2)
            }
            (
                Some((who, first @ 0..)),
                &Expr::Number(count @ 0..),
                [body @ .., Stmt::Change(slot, Arithmetic::Add, Expr::Number(1), _)],
            ) if *slot == who
                && self.temporaries.has(who)
                && !body.iter().any(|statement| statement.any(&|inner| leaves(inner) || self.writes(inner, who))) =>
            {
                let (first, end) = (usize::try_from(first).ok()?, first.checked_add(count)?);
                self.passes(body, first..usize::try_from(end).ok()?, mask, |this, fighter, running| {
                    this.knowing(who, fighter, |this| this.block(body, running))
                })?;
                let end = self.constant(end);
                self.set(who, end, mask);
                Some(3)
            }
            (None, &Expr::Count(group), [Stmt::GroupOp(pick), body @ ..]) => {
                let GroupOp::Pick { into, from, by: Preference::Earliest, removes: true } = **pick else { return None };
                if from != group {
                    return None;
                }
                self.passes(body, group.among.all(), mask, |this, fighter, running| {
                    let has_them = this.has_anyone(group.only(fighter), running);
                    this.knowing(into, fighter, |this| this.unless_empty(has_them, |this| this.block(body, has_them)));
                })?;
                self.mark_all(group, false, mask);
                Some(2)
            }
            _ => None,
        }
    }

    /// `None` if there would be too many copies.
    fn passes(
        &mut self,
        body: &[Stmt],
        all: std::ops::Range<usize>,
        mask: Col,
        pass: impl Fn(&mut Self, usize, Col),
    ) -> Option<()> {
        let copies = self.copies;
        if copies.saturating_mul(all.len()) > MOST_COPIES {
            return None;
        }
        let running = if body.iter().any(|statement| statement.any(&leaves)) { self.copy(mask) } else { mask };
        let (outer, renamed) = (std::mem::replace(&mut self.innermost_loop, self.masks.len()), self.renamed.len());
        self.copies *= all.len();
        self.masks.push(running);
        for at in all {
            pass(self, at, running);
            self.renamed.truncate(renamed);
        }
        self.masks.pop();
        (self.copies, self.innermost_loop) = (copies, outer);
        Some(())
    }

    fn knowing<T>(&mut self, who: Slot, fighter: usize, build: impl FnOnce(&mut Self) -> T) -> T {
        self.known.push((who, fighter));
        let built = build(self);
        self.known.pop();
        built
    }

    fn writes(&self, statement: &Stmt, slot: Slot) -> bool {
        match statement {
            Stmt::Set(written, _) | Stmt::Change(written, ..) | Stmt::Chance(written, _) => *written == slot,
            Stmt::Roll(roll) => self.program.rolls[*roll].readings.iter().any(|(written, _)| *written == slot),
            _ => false,
        }
    }
}

fn leaves(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Break | Stmt::Stop)
}
