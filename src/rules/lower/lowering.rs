//! The state of one lowering, and how it emits and folds.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::value::Val;
use crate::diagnostic::{Result, Span, grouped};
use crate::dice::Comparison;
use crate::limits;
use crate::program::{Arithmetic, Cause, Expr, FIRST, Memory, Owner, Program, Site, Slot, SlotName, Stmt};
use crate::rules::Game;
use crate::rules::scopes::Scopes;
use crate::scenario::Row;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// Also visits the branches that cannot run, for their mistakes.
    Check,
    Run,
    Replay,
}

/// How much of a duel exists yet.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Columns,
    Fighter(usize),
    Bags,
    Field,
    Play,
}

/// Which fighters a script can name, and what it may do.
#[derive(Clone, Copy, Default)]
pub struct View {
    pub me: Option<usize>,
    pub sides: bool,
    pub changes_state: bool,
    pub stops: bool,
}

impl View {
    pub const SIDES: Self = Self { me: None, sides: true, changes_state: false, stops: false };

    pub fn of(me: usize) -> Self {
        Self { me: Some(me), ..Self::default() }
    }
}

pub struct Local {
    pub value: Val,
    /// Where it lives, if it is ever assigned to.
    pub slot: Option<Slot>,
    /// Its value at this point, if that is certain.
    pub known: Option<i64>,
    pub branches: usize,
    pub loops: usize,
}

pub struct Lowering<'g> {
    pub game: &'g Game,
    pub rows: Vec<&'g Row>,
    pub mode: Mode,
    pub program: Program,
    pub out: Vec<Stmt>,
    pub stage: Stage,
    pub view: View,
    /// The rule or measure being lowered, as a fault would name it.
    pub holder: Arc<str>,
    pub locals: Scopes<'g, Local>,
    /// `[fighter]` for each side and `[field]`, by name, as far as they are lowered.
    pub state: [FxHashMap<&'g str, Val>; 3],
    /// For each side and bag: its first slot, and each kind's count when full.
    pub bags: [Vec<(Slot, Vec<Expr>)>; 2],
    /// The formulas being written out, outermost first: address, `me`, and name.
    pub formulas: Vec<(usize, Option<usize>, &'g str)>,
    pub constants: FxHashMap<(usize, Option<usize>), Val>,
    /// How many uncertain branches, and how many loops, enclose this point.
    pub branches: usize,
    pub loops: usize,
    pub terms: u64,
    expanded_terms: u64,
    depth: usize,
}

impl<'g> Lowering<'g> {
    pub fn new(game: &'g Game, rows: Vec<&'g Row>, mode: Mode) -> Self {
        Self {
            game,
            rows,
            mode,
            program: Program { slots: FIRST + 1, ..Program::default() },
            out: Vec::new(),
            stage: Stage::Columns,
            view: View::default(),
            holder: Arc::default(),
            locals: Scopes::default(),
            state: Default::default(),
            bags: Default::default(),
            formulas: Vec::new(),
            constants: FxHashMap::default(),
            branches: 0,
            loops: 0,
            terms: 0,
            expanded_terms: 0,
            depth: 0,
        }
    }

    pub fn slot(&mut self) -> Slot {
        self.program.slots += 1;
        self.program.slots - 1
    }

    pub fn site(&mut self, span: &Span) -> Site {
        self.program.sites.push((span.clone(), Arc::clone(&self.holder)));
        Site(self.program.sites.len() - 1)
    }

    pub fn label(&mut self, slot: Slot, owner: Owner, name: &str, is_truth: bool) {
        if owner != Owner::Rule || self.mode == Mode::Replay {
            self.program.labels.insert(slot, SlotName { owner, name: name.to_owned(), is_truth });
        }
    }

    pub fn store(&mut self, value: Expr) -> Slot {
        let slot = self.slot();
        self.out.push(Stmt::Set(slot, value));
        slot
    }

    /// The value as it is now, safe from later statements.
    pub fn fixed(&mut self, value: Expr) -> Expr {
        if value.number().is_some() { value } else { Expr::Slot(self.store(value)) }
    }

    /// Runs `lower` and hands back the statements that it emitted.
    pub fn captured<T>(&mut self, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<(Vec<Stmt>, T)> {
        let outer = std::mem::take(&mut self.out);
        let value = lower(self)?;
        Ok((std::mem::replace(&mut self.out, outer), value))
    }

    /// Lowers an operand that follows `earlier` ones.
    ///
    /// If it emits statements, the earlier operands are stored first. That keeps the order of
    /// evaluation, and lets `d6 + d6 + d6` carry one running sum where it would carry each die.
    pub fn after<T>(&mut self, earlier: &mut [Expr], lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (statements, value) = self.captured(lower)?;
        if !statements.is_empty() {
            for operand in earlier {
                *operand = self.fixed(std::mem::replace(operand, Expr::Number(0)));
            }
            self.out.extend(statements);
        }
        Ok(value)
    }

    /// Counts terms that the designer did not type one by one, as those of a formula or a bag.
    pub fn spend_terms(&mut self, terms: usize, span: &Span) -> Result<()> {
        self.terms += terms as u64;
        self.expanded_terms += terms as u64;
        if self.expanded_terms > limits::STEPS { Err(Cause::TooManySteps.error(span)) } else { Ok(()) }
    }

    /// Lowers one more term, within the limits on work and depth.
    pub fn deeper<T>(&mut self, span: &Span, lower: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.formulas.is_empty() {
            self.terms += 1;
        } else {
            self.spend_terms(1, span)?;
        }
        if self.program.slots.max(self.program.rolls.len()) > limits::SLOTS {
            let most = grouped(limits::SLOTS as u64);
            let message = format!("written out, the rules are past the limit of {most} rolls and values");
            return Err(span.error(message).hint("use `repeat`, or shorten formulas that use each other"));
        }
        if self.depth == limits::COMBINED_NESTING {
            let most = grouped(limits::COMBINED_NESTING as u64);
            return Err(span
                .error(format!("formulas and expressions together are nested past the limit of {most}"))
                .hint("flatten the formulas that lead here"));
        }
        self.depth += 1;
        let value = stacker::maybe_grow(128 << 10, 2 << 20, || lower(self));
        self.depth -= 1;
        value
    }

    pub fn arithmetic(&mut self, operator: Arithmetic, left: Expr, right: Expr, span: &Span) -> Expr {
        match (operator, left.number(), right.number()) {
            (_, Some(a), Some(b)) if let Ok(result) = operator.apply(a, b) => Expr::Number(result),
            (Arithmetic::Add | Arithmetic::Subtract, None, Some(0))
            | (Arithmetic::Multiply | Arithmetic::Divide, None, Some(1)) => left,
            _ => Expr::Arithmetic(operator, Box::new([left, right]), self.site(span)),
        }
    }
}

/// Works out an expression of constants. One that faults stays, to fault if it is ever reached.
pub fn folded(expr: Expr) -> Expr {
    if expr.parts().all(|part| part.number().is_some()) {
        Memory::default().value(&expr).map_or(expr, Expr::Number)
    } else {
        expr
    }
}

pub fn compared(comparison: Comparison, left: Expr, right: Expr) -> Expr {
    folded(Expr::Compare(comparison, Box::new([left, right])))
}

pub fn negated(condition: Expr) -> Expr {
    match condition {
        Expr::Compare(comparison, parts) => Expr::Compare(comparison.negated(), parts),
        other => compared(Comparison::Equal, other, Expr::Number(0)),
    }
}
