//! Blocks, `let`, assignment and `repeat`.

use std::sync::atomic::Ordering;

use super::lowering::{Local, Lowering, Mode};
use super::value::Val;
use crate::diagnostic::{Error, Result, Span};
use crate::program::{Arithmetic, Expr, Owner, Slot, Stmt};
use crate::rules::syntax::{Kind, Name, Node, Statement};

/// A statement of more terms than this counts as more than one step.
const TERMS_PER_STEP: u64 = 20;

impl<'g> Lowering<'g> {
    /// With `answers`, the place to blame, the last line must be an expression, and is the value.
    pub fn block(&mut self, body: &'g [Statement], answers: Option<&Span>) -> Result<Val> {
        let mark = self.locals.open();
        let value = match (answers, body.split_last()) {
            (None, _) => self.statements(body).map(|()| Val::Nothing),
            (Some(_), Some((Statement::Bare(last), before))) => self.statements(before).and_then(|()| self.value(last)),
            (Some(span), _) => Err(Val::Nothing.mismatch("an answer on the last line", span)),
        };
        self.locals.close(mark);
        value
    }

    pub fn statements(&mut self, body: &'g [Statement]) -> Result<()> {
        body.iter().try_for_each(|statement| match statement {
            Statement::Let { name, value, reassigned } => self.declare(name, value, reassigned.load(Ordering::Relaxed)),
            Statement::Assign { target, operator, value, span } => self.assign(target, *operator, value, span),
            Statement::Repeat { count, body } => self.deeper(&count.span, |this| this.repeat(count, body)),
            Statement::Stop(span) if !self.view.stops => {
                Err(span.error("`stop` belongs in a rule's `do`").hint("use `if` and `else` here"))
            }
            Statement::Stop(_) => {
                self.out.push(Stmt::Stop);
                Ok(())
            }
            Statement::Bare(Node { kind: Kind::If(arms), span }) => {
                self.deeper(span, |this| this.conditional(arms, false, span)).map(drop)
            }
            Statement::Bare(node) => match self.value(node)? {
                Val::Nothing | Val::Hand { fresh: true, .. } => Ok(()),
                _ => Err(node
                    .span
                    .error("this value is worked out and never used")
                    .hint("assign it, as in `foe.hp -= d6`; `=` assigns and `==` compares")),
            },
        })
    }

    fn declare(&mut self, name: &'g Name, node: &'g Node, reassigned: bool) -> Result<()> {
        let mut local =
            Local { value: Val::Nothing, slot: None, known: None, branches: self.branches, loops: self.loops };
        local.value = match self.value(node)? {
            Val::Nothing => return Err(Val::Nothing.mismatch("a value", &node.span)),
            Val::Roll { rolls, .. } if !reassigned => Val::Roll { rolls, fresh: false },
            Val::Hand { draws, .. } if !reassigned => Val::Hand { draws, fresh: false },
            whole @ (Val::List(_) | Val::Bag { .. }) if !reassigned => whole,
            constant if constant.is_constant() && !reassigned && self.mode != Mode::Replay => constant,
            value => {
                let is_truth = value.is_truth();
                let start = self.as_number(value, &node.span)?;
                local.known = start.number();
                let slot = self.store(start);
                self.label(slot, Owner::Rule, &name.text, is_truth);
                local.slot = Some(slot);
                Val::scalar(Expr::Slot(slot), is_truth)
            }
        };
        self.locals.declare(&name.text, local);
        Ok(())
    }

    fn assign(&mut self, target: &'g Node, operator: Option<Arithmetic>, node: &'g Node, span: &Span) -> Result<()> {
        let slot = self.place(target)?;
        let value = self.value(node)?;
        let current = self.value(target)?;
        let is_local = matches!(target.kind, Kind::Name(_));
        let stays_truth = current.is_truth() && operator.is_none() && value.is_truth();
        // Adding to a true-or-false local makes it a number. Anything else would make a number a condition.
        if current.is_truth() && !stays_truth && !(is_local && (operator.is_some() || self.mode != Mode::Check)) {
            return Err(span
                .error(format!("`{}` holds true or false, not a number", target.span.text()))
                .hint("assign a comparison to it, or start it as a number"));
        }
        let mut value = self.as_number(value, &node.span)?;
        if let Some(operator) = operator {
            let current = self.as_number(current, &target.span)?;
            value = self.arithmetic(operator, current, value, span);
        }
        let branches = self.branches;
        if let Kind::Name(name) = &target.kind
            && let Some(local) = self.locals.get(name)
        {
            local.known = value.number().filter(|_| local.branches == branches);
            local.value = Val::scalar(Expr::Slot(slot), stays_truth);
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

    fn place(&mut self, target: &'g Node) -> Result<Slot> {
        let read_only = |what: &str| -> Error {
            target
                .span
                .error(format!("`{}` is {what}, and cannot be changed", target.span.text()))
                .hint("copy it with `let`, or into [fighter], and change the copy")
        };
        match &target.kind {
            Kind::Name(name) => match self.locals.get(name).and_then(|local| local.slot) {
                Some(slot) => Ok(slot),
                None if self.game.scenario.params.contains_key(name) => Err(read_only("a param")),
                None if name == "round" => Err(read_only("the round's number")),
                None => Err(self.unknown_name(name, &target.span)),
            },
            Kind::Member(subject, member) => {
                self.allow_change(&target.span)?;
                if let Some(owner) = self.owner(subject)
                    && let Some(Val::Number(Expr::Slot(slot)) | Val::Truth(Expr::Slot(slot))) =
                        self.state_of(owner, &member.text, &member.span)?
                {
                    return Ok(slot);
                }
                self.value(target)?;
                Err(read_only("read-only"))
            }
            _ => Err(read_only("a value")),
        }
    }

    pub fn allow_change(&self, span: &Span) -> Result<()> {
        if self.view.changes_state {
            Ok(())
        } else {
            Err(span.error("a formula cannot change state").hint("do this in a rule's `do`"))
        }
    }

    fn repeat(&mut self, count: &'g Node, body: &'g [Statement]) -> Result<()> {
        let passes = self.number(count)?;
        let counter = self.store(passes);
        let terms = self.terms;
        (self.loops, self.branches) = (self.loops + 1, self.branches + 1);
        let (lowered, _) = self.captured(|this| this.block(body, None))?;
        (self.loops, self.branches) = (self.loops - 1, self.branches - 1);
        let steps = (body.len() as u64).max((self.terms - terms) / TERMS_PER_STEP).max(1);
        let site = self.site(&count.span);
        self.out.push(Stmt::Repeat { counter, body: lowered, steps, site });
        Ok(())
    }
}
