//! A whole pairing: its setup, its fight and its measures.

use super::lowering::{Lowering, Purpose};
use crate::diagnostic::Result;
use crate::program::{Arithmetic, Cue, Expr, Fault, Memory, Program, Question, Routine, RoutineId, Stmt, Unit};
use crate::rules::resolve::{ResolvedMeasure, ResolvedRule, Rules, Term};
use crate::scenario::{Measure, Pairing, Scenario};

pub fn program(scenario: &Scenario, rules: &Rules, pairing: Pairing, purpose: Purpose) -> Result<Program> {
    let mut lowering = Lowering::new(scenario, rules, pairing, purpose);
    lowering.starting_state()?;
    for (side, setup) in rules.setup.iter().enumerate() {
        let setup = lowering.each_rule(setup, Some(side))?.concat();
        lowering.out.extend((!setup.is_empty()).then_some(Stmt::Run(setup)));
    }
    lowering.program.setup = std::mem::take(&mut lowering.out);
    let duel = scenario.duel.as_ref().zip(rules.duel.as_ref());
    lowering.program.fight = duel.map(|(duel, resolved)| lowering.duel(duel, resolved)).transpose()?;
    lowering.program.play_print = lowering.program.fingerprint();
    for (measure, resolved) in scenario.measures.iter().zip(&rules.measures) {
        lowering.measure(measure, resolved)?;
    }
    Ok(lowering.program)
}

/// Works out a term that chance has no part in, such as a condition on columns. `key` is where it stands.
pub fn certain_value(scenario: &Scenario, rules: &Rules, term: &Term, key: &str, pairing: Pairing) -> Result<i64> {
    let mut lowering = Lowering::new(scenario, rules, pairing, Purpose::Run);
    let answer = lowering.number(term)?;
    if lowering
        .out
        .iter()
        .any(|statement| statement.any(&|inner| !matches!(inner, Stmt::Set(..) | Stmt::Change(..) | Stmt::Choose(_))))
    {
        let message = format!("`{key}` cannot depend on dice or loops");
        return Err(term
            .span
            .error(message)
            .hint("it is settled before any duel, so use only params and columns that hold plain values"));
    }
    let mut memory = Memory::new(lowering.program.slots);
    run(&lowering.out, &mut memory).and_then(|()| memory.value(&answer)).map_err(|fault| lowering.program.error(&fault))
}

fn run(body: &[Stmt], memory: &mut Memory) -> Result<(), Fault> {
    for statement in body {
        match statement {
            Stmt::Set(slot, value) => memory.slots[*slot] = memory.value(value)?,
            Stmt::Change(slot, operator, amount, site) => {
                memory.slots[*slot] =
                    operator.apply(memory.slots[*slot], memory.value(amount)?).map_err(|cause| cause.at(*site))?;
            }
            Stmt::Choose(arms) => {
                for arm in arms {
                    run(&arm.prelude, memory)?;
                    if memory.holds(&arm.condition)? {
                        run(&arm.body, memory)?;
                        break;
                    }
                }
            }
            _ => unreachable!("nothing else is certain"),
        }
    }
    Ok(())
}

impl<'g> Lowering<'g> {
    /// The statements of each rule of a phase.
    pub fn each_rule(&mut self, rules: &'g [ResolvedRule], side: Option<usize>) -> Result<Vec<Vec<Stmt>>> {
        rules.iter().map(|rule| Ok(self.captured(|this| this.rule(rule, side))?.0)).collect()
    }

    fn rule(&mut self, rule: &'g ResolvedRule, side: Option<usize>) -> Result<()> {
        let name = &self.scenario.rules[rule.index].name;
        self.holder = format!("the rule `{}`", name.value).into();
        self.cue(Cue::Rule { rule: rule.index, side });
        let when = |this: &mut Self, _| rule.when.as_ref().map_or(Ok(Expr::Number(1)), |when| this.number(when));
        let fire = |this: &mut Self, _| {
            this.out.push(Stmt::Fired(rule.index));
            this.body(&rule.body)
        };
        self.choose(1, &name.span, when, fire).map(drop)
    }

    pub fn routine(&mut self, is_fresh: bool, body: Vec<Stmt>) -> RoutineId {
        self.program.routines.push(Routine { is_fresh, body });
        RoutineId(self.program.routines.len() - 1)
    }

    fn measure(&mut self, measure: &Measure, resolved: &'g ResolvedMeasure) -> Result<()> {
        if !self.scenario.sizes.is_empty() {
            self.holder = format!("the measure `{}`", measure.name.value).into();
        }
        let (body, answer) = self.captured(|this| {
            let value = this.body(&resolved.body)?;
            let (span, [top, bottom]) = (&measure.script.span, this.as_amount(value, &measure.script.span)?);
            let number = if resolved.unit == Unit::Fraction {
                this.arithmetic(Arithmetic::Ratio, top, bottom, span)
            } else {
                this.as_number([top, bottom].into(), span)?
            };
            Ok(this.store(number))
        })?;
        let routine = self.routine(!measure.at_end, body);
        self.program.measures.push(Question { routine, answer, at_end: measure.at_end, unit: resolved.unit });
        Ok(())
    }
}
