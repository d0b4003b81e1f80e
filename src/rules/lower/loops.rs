//! `repeat`, `while` and `for`.

use super::lowering::{Lowering, negated};
use super::value::{Amount, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::program::{Arithmetic, Expr, Slot, Stmt};
use crate::rules::resolve::{Body, Form, Kind, LocalId, Term, Within};

/// A statement of more terms than this counts as more than one step.
const TERMS_PER_STEP: u64 = 20;

impl<'g> Lowering<'g> {
    /// With no `passes`, only a `break` ends it. Its body has this many `acts`.
    pub fn looped(
        &mut self,
        passes: Option<Expr>,
        acts: usize,
        span: &Span,
        pass: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let (counter, terms) = (passes.map(|passes| self.store(passes)), self.terms);
        (self.loops, self.branches) = (self.loops + 1, self.branches + 1);
        let (lowered, ()) = self.captured(pass)?;
        (self.loops, self.branches) = (self.loops - 1, self.branches - 1);
        let steps = (acts as u64).max((self.terms - terms) / TERMS_PER_STEP).max(1);
        let site = self.site(span);
        self.program.has_loops = true;
        self.out.push(Stmt::Repeat { counter, body: lowered, steps, site });
        Ok(())
    }

    /// A loop that no script wrote.
    pub fn own_loop(&mut self, passes: Expr, pass: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let scenario = self.scenario;
        self.looped(Some(passes), 1, &scenario.sizes[0].span, pass)
    }

    pub fn add_one(&mut self, counter: Slot) {
        let site = self.site(&self.scenario.sizes[0].span);
        self.out.push(Stmt::Change(counter, Arithmetic::Add, ONE, site));
    }

    pub fn repeat(&mut self, count: &'g Term, body: &'g Body) -> Result<()> {
        let passes = self.number(count)?;
        self.looped(Some(passes), body.acts.len(), &count.span, |this| this.body(body).map(drop))
    }

    pub fn while_loop(&mut self, condition: &'g Term, body: &'g Body) -> Result<()> {
        self.looped(None, body.acts.len(), &condition.span, |this| {
            let is_over = negated(this.number(condition)?);
            this.out.push(Stmt::only_if(is_over, vec![Stmt::Break]));
            this.body(body).map(drop)
        })
    }

    pub fn for_loop(&mut self, local: LocalId, over: &'g Within, body: &'g Body) -> Result<()> {
        match over {
            Within::Range(ends) => self.deeper(&ends[0].span, |this| this.over_range(local, ends, body)),
            Within::List(list) => self.deeper(&list.span, |this| {
                this.with_items(list, &|this, items| this.over_list(local, items, list, body))
            }),
        }
    }

    /// `then` is lowered once for each list that the term may be, since they can differ in length.
    pub fn with_items(&mut self, list: &'g Term, then: &dyn Fn(&mut Self, Vec<Amount>) -> Result<()>) -> Result<()> {
        let lowered = match &list.form {
            Form::If(arms) if arms.iter().all(|(_, arm)| arm.acts.is_empty()) => {
                let holds =
                    |this: &mut Self, arm: usize| arms[arm].0.as_ref().map_or(Ok(ONE), |term| this.number(term));
                self.choose(arms.len(), &list.span, holds, |this, arm| {
                    arms[arm].1.value.iter().try_for_each(|list| this.with_items(list, then)).map(|()| Val::Nothing)
                })
            }
            _ => self.with_value(list, |this, items| {
                this.items(items, &list.span).and_then(|items| then(this, items)).map(|()| Val::Nothing)
            }),
        };
        lowered.map(drop)
    }

    fn over_range(&mut self, local: LocalId, [low, high]: &'g [Term; 2], body: &'g Body) -> Result<()> {
        let (span, first) = (&low.span, self.number(low)?);
        let before = self.arithmetic(Arithmetic::Subtract, first, ONE, span);
        let before = self.fixed(before);
        let (current, last) = (self.store(before.clone()), self.number(high)?);
        let passes = self.arithmetic(Arithmetic::Subtract, last, before, span);
        self.looped(Some(passes), body.acts.len(), span, |this| {
            let site = this.site(span);
            this.out.push(Stmt::Change(current, Arithmetic::Add, ONE, site));
            this.bind(local, Val::Number(Expr::Slot(current)), Kind::Number.into(), span)?;
            this.body(body).map(drop)
        })
    }

    /// Written out once for each item, so that each can be folded. If it can break, it is a loop of one pass.
    pub fn over_list(&mut self, local: LocalId, items: Vec<Amount>, list: &'g Term, body: &'g Body) -> Result<()> {
        let passes = |this: &mut Self| {
            this.formulas += 1;
            for item in items {
                this.bind(local, item.into(), list.of_type.item(), &list.span)?;
                this.body(body)?;
            }
            this.formulas -= 1;
            Ok(())
        };
        self.breakable(body, &list.span, passes)
    }
}
