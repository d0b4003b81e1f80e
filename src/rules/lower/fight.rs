//! Laying a scenario out as phases: setup, initiative, the round, the turns and the measures.

use super::graph::Order;
use super::lowering::{Lowering, Purpose, compared, negated};
use super::value::Val;
use crate::diagnostic::{Result, Span};
use crate::dice::{Comparison, Faces, Pool, Reading};
use crate::program::{
    Arm, Cue, Expr, FIRST, Fight, Memory, Owner, Program, Question, ROUND, Roll, Routine, RoutineId, Stmt,
};
use crate::rules::resolve::{ResolvedDuel, ResolvedMeasure, ResolvedRule, Rules, Term};
use crate::scenario::{Duel, Measure, Pairing, Scenario};

pub fn program(scenario: &Scenario, rules: &Rules, pairing: Pairing, purpose: Purpose) -> Result<Program> {
    let mut lowering = Lowering::new(scenario, rules, pairing, purpose);
    lowering.starting_state()?;
    for (side, setup) in rules.setup.iter().enumerate() {
        let setup = lowering.phase(setup, Some(side))?;
        lowering.out.extend(setup);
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

/// Works out a condition on the columns of a pairing.
pub fn holds(scenario: &Scenario, rules: &Rules, condition: &Term, pairing: Pairing) -> Result<bool> {
    let mut lowering = Lowering::new(scenario, rules, pairing, Purpose::Run);
    let answer = lowering.number(condition)?;
    let mut memory = Memory::new(lowering.program.slots);
    let explained = |fault| lowering.program.error(&fault);
    for statement in &lowering.out {
        let Stmt::Set(slot, value) = statement else {
            return Err(condition
                .span
                .error("`pairs` cannot depend on dice or loops")
                .hint("pick pairings by plain columns, such as `a.size < b.size`"));
        };
        memory.slots[*slot] = memory.value(value).map_err(explained)?;
    }
    memory.holds(&answer).map_err(explained)
}

fn only_if(condition: Expr, body: Vec<Stmt>) -> Stmt {
    Stmt::Choose(vec![Arm { prelude: Vec::new(), condition, body }])
}

impl<'g> Lowering<'g> {
    fn phase(&mut self, rules: &'g [ResolvedRule], side: Option<usize>) -> Result<Vec<Stmt>> {
        let (body, ()) = self.captured(|this| rules.iter().try_for_each(|rule| this.rule(rule, side)))?;
        Ok(if body.is_empty() { body } else { vec![Stmt::Run(body)] })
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

    fn routine(&mut self, is_fresh: bool, body: Vec<Stmt>) -> RoutineId {
        self.program.routines.push(Routine { is_fresh, body });
        RoutineId(self.program.routines.len() - 1)
    }

    fn duel(&mut self, duel: &Duel, resolved: &'g ResolvedDuel) -> Result<Fight> {
        let (testing, out) = self.out_test(&resolved.out)?;
        let (initiative, fixed_first) =
            self.captured(|this| this.initiative(resolved.initiative.as_ref(), &duel.out.span))?;
        let (mut start, mut opening) = (testing.clone(), Vec::new());
        match (duel.reroll_initiative, fixed_first) {
            (true, _) => opening = initiative,
            (false, Some(_)) => start.extend(initiative),
            (false, None) => {
                start.push(only_if(negated(out[0].clone()), vec![only_if(negated(out[1].clone()), initiative)]))
            }
        }
        let midway = if duel.simultaneous { &[][..] } else { &testing };
        opening.extend(self.phase(&resolved.round, None)?);
        opening.extend_from_slice(midway);
        // Even with no round rules, a new round's number can put a fighter out.
        let opens = !opening.is_empty() || out.iter().any(|out| out.reads(ROUND));
        let mut turn = |side: usize| {
            let (mut body, ()) = self.captured(|this| {
                this.cue(Cue::Turn(side));
                Ok(())
            })?;
            body.extend(self.phase(&resolved.turns[side], Some(side))?);
            body.extend_from_slice(midway);
            Result::<_>::Ok(self.routine(false, body))
        };
        let order = Order {
            turns: [turn(0)?, turn(1)?],
            start: self.routine(true, start),
            opening: opens.then(|| self.routine(false, opening)),
            closing: (duel.simultaneous && !testing.is_empty()).then(|| self.routine(false, testing)),
            fixed_first,
            rerolls_initiative: duel.reroll_initiative,
            is_simultaneous: duel.simultaneous,
        };
        Ok(Fight { blocks: order.blocks(), out, max_rounds: duel.max_rounds, keeps_order: !duel.reroll_initiative })
    }

    /// If `out` needs statements, such as dice, they end each phase and leave its answers in slots.
    fn out_test(&mut self, conditions: &'g [Term; 2]) -> Result<(Vec<Stmt>, [Expr; 2])> {
        self.holder = "`out`".into();
        self.captured(|this| {
            let mut out = [Expr::Number(0), Expr::Number(0)];
            for (out, condition) in out.iter_mut().zip(conditions) {
                *out = this.number(condition)?;
                if !this.out.is_empty() {
                    *out = this.fixed(out.clone());
                }
            }
            if !this.out.is_empty() && this.purpose == Purpose::Replay {
                this.out.insert(0, Stmt::Cue(Cue::TestingOut));
            }
            Ok(out)
        })
    }

    /// Returns the side that acts first, if that is certain.
    fn initiative(&mut self, formulas: Option<&'g [Term; 2]>, span: &Span) -> Result<Option<usize>> {
        self.holder = "`initiative`".into();
        let mut scores = [Expr::Number(0), Expr::Number(0)];
        for (side, formula) in formulas.into_iter().flatten().enumerate() {
            self.cue(Cue::Initiative(Some(side)));
            let score = self.number(formula)?;
            scores[side] = self.fixed(score);
            if let Expr::Slot(slot) = scores[side] {
                self.label(slot, Owner::Rule, "initiative", false);
            }
        }
        let ahead = |_: &mut Self, arm: usize| {
            Ok(scores
                .get(arm)
                .map_or(Expr::Number(1), |score| compared(Comparison::Greater, score.clone(), scores[1 - arm].clone())))
        };
        let side = |this: &mut Self, arm: usize| {
            Ok(Val::Number(if arm < 2 { Expr::Number(arm as i64) } else { this.coin(span) }))
        };
        let first = self.choose(3, span, ahead, side)?;
        let first = self.as_number(first, span)?;
        let certain = first.number().map(|side| side as usize);
        self.out.push(Stmt::Set(FIRST, first));
        Ok(certain)
    }

    fn coin(&mut self, span: &Span) -> Expr {
        self.cue(Cue::Initiative(None));
        let pool =
            Pool { count: Expr::Number(1), faces: Faces::Listed([0, 1].into()), reroll: None, steps: Vec::new() };
        let (index, site) = (self.program.rolls.len(), self.site(span));
        self.program.rolls.push(Roll { pool, readings: Vec::new(), holders: Vec::new(), site });
        self.out.push(Stmt::Roll(index));
        self.read(&[index], Reading::Total)
    }

    fn measure(&mut self, measure: &Measure, resolved: &'g ResolvedMeasure) -> Result<()> {
        if !self.scenario.sizes.is_empty() {
            self.holder = format!("the measure `{}`", measure.name.value).into();
        }
        let (body, answer) = self.captured(|this| {
            let value = this.body(&resolved.body)?;
            let number = this.as_number(value, &measure.script.span)?;
            Ok(this.store(number))
        })?;
        let routine = self.routine(!measure.at_end, body);
        self.program.measures.push(Question { routine, answer, at_end: measure.at_end, is_chance: resolved.is_chance });
        Ok(())
    }
}
