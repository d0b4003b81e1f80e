//! Cutting a fight's routines at its decisions, so that a fight rests at each and a solver can look ahead.
//!
//! A routine becomes a head, and a tail for each of its decisions. Each piece runs up to the next
//! decision that it meets, notes which that is, and stops; its block then switches to that decision's tail.

use super::decision::NO_OPTION;
use super::expression::Expr;
use super::fight::{Block, BlockId, Exit, Fight, RoutineId};
use super::liveness::{Live, Liveness, Walk};
use super::pairing::{Program, Routine};
use super::slot::Slot;
use super::statement::{Arm, Stmt};
use crate::dice::{Budget, Comparison, OverBudget};

impl Program {
    /// The setup of fresh measures stays whole.
    pub fn cut_at_decisions(&mut self, budget: &mut Budget) -> Result<(), OverBudget> {
        self.expose_decisions();
        let Some(fight) = &self.fight else { return Ok(()) };
        let (start, routines) = (fight.routine(Fight::START), fight.routines());
        self.routines[start.0] = Routine { is_fresh: false, body: self.statements(start).concat() };
        let liveness = Liveness::new(self, fight, budget)?;
        let next = self.slots;
        self.slots += 1;
        for routine in routines {
            let tails = self.cut_routine(routine, &liveness.after[routine.0], next, budget)?;
            let blocks = &mut self.fight.as_mut().expect("it has a fight").blocks;
            for at in (0..blocks.len())
                .filter(|&at| !tails.is_empty() && blocks[at].routine == Some(routine))
                .collect::<Vec<_>>()
            {
                let arms: Vec<BlockId> = (blocks.len()..=blocks.len() + tails.len()).map(BlockId).collect();
                let exit = std::mem::replace(&mut blocks[at].exit, Exit::Switch(next, arms.clone()));
                blocks.push(Block { routine: None, exit });
                blocks.extend(
                    tails.iter().map(|&tail| Block { routine: Some(tail), exit: Exit::Switch(next, arms.clone()) }),
                );
            }
        }
        Ok(())
    }

    /// Leaves the head in its place, and gives the tails.
    fn cut_routine(
        &mut self,
        routine: RoutineId,
        after: &Live,
        next: Slot,
        budget: &mut Budget,
    ) -> Result<Vec<RoutineId>, OverBudget> {
        let (mut at_start, mut walk) = (after.clone(), Walk::new(self, budget));
        walk.routine(routine, &mut at_start)?;
        let decisions: Vec<(usize, Live)> = walk.decisions;
        let whole = self.routines[routine.0].body.clone();
        let order: Vec<usize> = decisions.iter().map(|(decision, _)| *decision).collect();
        let cutter =
            Cutter { next, order: &order, intos: self.decisions.iter().map(|decision| decision.into).collect() };
        let mut tails = Vec::new();
        for (decision, mut live) in decisions {
            live.insert(self.decisions[decision].into);
            let body = cutter.piece(&from_decision(&whole, decision), live);
            budget.spend(20 * order.len())?;
            tails.push(RoutineId(self.routines.len()));
            self.routines.push(Routine { is_fresh: false, body });
        }
        if !tails.is_empty() {
            self.routines[routine.0].body = cutter.piece(&whole, at_start);
        }
        Ok(tails)
    }

    /// The decision that a block opens with, once the fight is cut.
    pub fn decision_at(&self, block: &Block) -> Option<usize> {
        fn opening(body: &[Stmt]) -> Option<usize> {
            body.iter().find_map(|statement| match statement {
                Stmt::Resume(decision) => Some(*decision),
                Stmt::Run(body) | Stmt::Repeat { body, .. } => opening(body),
                _ => None,
            })
        }
        opening(&self.routines[block.routine?.0].body)
    }
}

struct Cutter<'a> {
    /// The slot that says where a piece stopped: 0 at its end, and otherwise a place in `order`, from 1.
    next: Slot,
    order: &'a [usize],
    intos: Vec<Slot>,
}

impl Cutter<'_> {
    /// Liveness cannot see that each way out of a piece has its own needs, so it is told what matters.
    fn piece(&self, body: &[Stmt], live: Live) -> Vec<Stmt> {
        let start = vec![Stmt::Keep(live.to_vec().into()), Stmt::Set(self.next, Expr::Number(0))];
        // A pause is a `Stop`, which needs a run to leave.
        let is_in_runs = body.iter().all(|statement| matches!(statement, Stmt::Run(_)) || !statement.has_decision());
        [start, if is_in_runs { self.pausing(body, false) } else { vec![Stmt::Run(self.pausing(body, false))] }]
            .concat()
    }

    fn pausing(&self, body: &[Stmt], is_in_loop: bool) -> Vec<Stmt> {
        let mut paused = Vec::new();
        for (at, statement) in body.iter().enumerate() {
            match statement {
                Stmt::Decide(decision) if let Some(place) = self.order.iter().position(|known| known == decision) => {
                    let notes = [(self.intos[*decision], NO_OPTION), (self.next, place as i64 + 1)];
                    paused.extend(
                        notes.map(|(slot, value)| Stmt::Set(slot, Expr::Number(value))).into_iter().chain([Stmt::Stop]),
                    );
                    break;
                }
                Stmt::Run(body) => paused.push(Stmt::Run(self.pausing(body, false))),
                Stmt::Repeat { counter, body, steps, site } => paused.push(Stmt::Repeat {
                    counter: *counter,
                    body: self.pausing(body, true),
                    steps: *steps,
                    site: *site,
                }),
                Stmt::Choose(arms) => paused.push(Stmt::Choose(
                    arms.iter().map(|arm| Arm { body: self.pausing(&arm.body, is_in_loop), ..arm.clone() }).collect(),
                )),
                other => paused.push(other.clone()),
            }
            // A `Stop` leaves only its own run, so what follows the run must be skipped too.
            if statement.any(&|inner| matches!(inner, Stmt::Run(_)) && inner.has_decision()) {
                let next_is = |comparison: Comparison| {
                    Expr::Compare(comparison, Box::new([Expr::Slot(self.next), Expr::Number(0)]))
                };
                if is_in_loop {
                    paused.push(Stmt::only_if(next_is(Comparison::Unequal), vec![Stmt::Break]));
                } else {
                    paused.push(Stmt::only_if(next_is(Comparison::Equal), self.pausing(&body[at + 1..], false)));
                    break;
                }
            }
        }
        paused
    }
}

/// What is left to run once this decision is reached. It is empty if the body does not hold it.
fn from_decision(body: &[Stmt], decision: usize) -> Vec<Stmt> {
    let holds = |statement: &Stmt| statement.any(&|inner| matches!(inner, Stmt::Decide(own) if *own == decision));
    let Some(at) = body.iter().position(holds) else { return Vec::new() };
    let within = match &body[at] {
        Stmt::Run(body) => vec![Stmt::Run(from_decision(body, decision))],
        Stmt::Choose(arms) => arms.iter().flat_map(|arm| from_decision(&arm.body, decision)).collect(),
        // The rest of this pass and then the whole loop, within a loop of one pass that a `Break` in that rest can leave.
        whole @ Stmt::Repeat { body, site, .. } => {
            let body = [from_decision(body, decision), vec![whole.clone(), Stmt::Break]].concat();
            vec![Stmt::Repeat { counter: None, body, steps: 1, site: *site }]
        }
        _ => vec![Stmt::Resume(decision)],
    };
    [&within, &body[at + 1..]].concat()
}
