//! Rewriting the statements around decisions, so that all that a chooser knows stands in slots.

use super::expression::{Arithmetic, Expr};
use super::pairing::{Owner, Program};
use super::slot::Slot;
use super::statement::{Arm, Stmt};
use crate::dice::Comparison;

impl Program {
    /// Afterwards a loop around a decision counts down in its slot, no condition holds a decision, and each knows its locals.
    pub fn expose_decisions(&mut self) {
        let setup = std::mem::take(&mut self.setup);
        self.setup = self.exposed(&setup, Vec::new());
        for routine in 0..self.routines.len() {
            let body = std::mem::take(&mut self.routines[routine].body);
            self.routines[routine].body = self.exposed(&body, self.inherited_locals(&body));
        }
    }

    fn is_local(&self, slot: Slot) -> bool {
        self.labels.get(&slot).is_some_and(|label| label.owner == Owner::Rule)
    }

    fn locals_written_by(&self, statement: &Stmt) -> Vec<Slot> {
        let mut written = match statement {
            Stmt::Set(slot, _) => vec![*slot],
            Stmt::Roll(roll) => self.rolls[*roll].readings.iter().map(|(slot, _)| *slot).collect(),
            _ => Vec::new(),
        };
        written.retain(|&slot| self.is_local(slot));
        written
    }

    /// Where `out` is tested between rules, a rule reads the locals of an earlier routine.
    fn inherited_locals(&self, body: &[Stmt]) -> Vec<Slot> {
        let mut read = indexmap::IndexSet::new();
        self.visit(body, &mut |expr| expr.each_slot(&mut |slot| read.extend(self.is_local(slot).then_some(slot))));
        Stmt::each(body, &mut |statement| {
            self.locals_written_by(statement).iter().for_each(|slot| _ = read.swap_remove(slot))
        });
        read.into_iter().collect()
    }

    fn exposed(&mut self, body: &[Stmt], mut locals: Vec<Slot>) -> Vec<Stmt> {
        let mut exposed = Vec::new();
        for statement in body {
            let written: Vec<Slot> =
                self.locals_written_by(statement).into_iter().filter(|slot| !locals.contains(slot)).collect();
            locals.extend(written);
            exposed.push(match statement {
                _ if !statement.has_decision() => statement.clone(),
                Stmt::Decide(decision) => {
                    self.decisions[*decision].locals.clone_from(&locals);
                    statement.clone()
                }
                Stmt::Run(body) => Stmt::Run(self.exposed(body, locals.clone())),
                Stmt::Choose(arms) => Stmt::Choose(self.exposed_arms(arms, &locals)),
                Stmt::Repeat { counter, body, steps, site } => {
                    let counting = counter.iter().flat_map(|&counter| {
                        let is_over =
                            Expr::Compare(Comparison::AtMost, Box::new([Expr::Slot(counter), Expr::Number(0)]));
                        [
                            Stmt::only_if(is_over, vec![Stmt::Break]),
                            Stmt::Change(counter, Arithmetic::Subtract, Expr::Number(1), *site),
                        ]
                    });
                    let body = counting.chain(self.exposed(body, [&locals, counter.as_slice()].concat())).collect();
                    Stmt::Repeat { counter: None, body, steps: *steps, site: *site }
                }
                _ => unreachable!("no other statement holds statements"),
            });
        }
        exposed
    }

    fn exposed_arms(&mut self, arms: &[Arm], locals: &[Slot]) -> Vec<Arm> {
        let mut exposed = Vec::new();
        for (at, arm) in arms.iter().enumerate() {
            if arm.prelude.iter().any(Stmt::has_decision) {
                let mut rest = arms[at..].to_vec();
                let mut body = std::mem::take(&mut rest[0].prelude);
                body.push(Stmt::Choose(rest));
                exposed.push(Arm {
                    prelude: Vec::new(),
                    condition: Expr::Number(1),
                    body: self.exposed(&body, locals.to_vec()),
                });
                break;
            }
            exposed.push(Arm {
                body: self.exposed(&arm.body, locals.to_vec()),
                prelude: arm.prelude.clone(),
                condition: arm.condition.clone(),
            });
        }
        exposed
    }
}
