//! Laying a scenario out as phases: setup, initiative, the round, the turns and the measures.

use super::expressions::as_condition;
use super::graph::Order;
use super::lowering::{Lowering, Mode, View, compared, negated};
use super::value::Val;
use crate::diagnostic::{Result, Span, Text};
use crate::dice::{Comparison, Faces, Pool, Reading};
use crate::program::{
    Arm, Cue, Expr, FIRST, Fight, Memory, Owner, Program, Question, ROUND, Roll, Routine, RoutineId, Stmt,
};
use crate::rules::Game;
use crate::scenario::{Duel, Measure, Phase, Rule};

pub fn pairing(game: &Game, pairing: usize, mode: Mode) -> Result<Program> {
    let scenario = &game.scenario;
    let mut lowering = Lowering::new(game, scenario.pairing(pairing).to_vec(), mode);
    lowering.starting_state()?;
    for side in 0..2 {
        let setup = lowering.phase(Phase::Setup, View::of(side))?;
        lowering.program.setup.extend(setup);
    }
    lowering.program.fight = scenario.duel.as_ref().map(|duel| lowering.duel(duel)).transpose()?;
    for measure in &scenario.measures {
        lowering.holder = format!("the measure `{}`", measure.name.value).into();
        lowering.measure(measure, View { sides: true, changes_state: true, ..View::of(0) })?;
    }
    Ok(lowering.program)
}

pub fn standalone(game: &Game, mode: Mode) -> Result<Program> {
    let mut lowering = Lowering::new(game, Vec::new(), mode);
    lowering.measure(&game.scenario.measures[0], View { changes_state: true, ..View::default() })?;
    Ok(lowering.program)
}

pub fn picks(game: &Game, pairs: &Text, pairing: usize) -> Result<bool> {
    let mut lowering = Lowering::new(game, game.scenario.pairing(pairing).to_vec(), Mode::Check);
    lowering.view = View::SIDES;
    let condition = lowering.test(pairs)?;
    let mut memory = Memory::new(lowering.program.slots);
    let fault = |fault: crate::program::Fault| game.in_pairing(lowering.program.error(&fault), pairing);
    for statement in &lowering.out {
        let Stmt::Set(slot, value) = statement else {
            return Err(pairs
                .span
                .error("`pairs` cannot depend on dice or loops")
                .hint("pick pairings by plain columns, such as `a.size < b.size`"));
        };
        memory.slots[*slot] = memory.value(value).map_err(fault)?;
    }
    memory.holds(&condition).map_err(fault)
}

fn only_if(condition: Expr, body: Vec<Stmt>) -> Stmt {
    Stmt::Choose(vec![Arm { prelude: Vec::new(), condition, body }])
}

impl<'g> Lowering<'g> {
    fn answer(&mut self, text: &Text) -> Result<Val> {
        let script = self.game.script(text)?;
        self.block(&script.body, Some(&script.span))
    }

    fn test(&mut self, text: &Text) -> Result<Expr> {
        as_condition(self.answer(text)?, &text.span)
    }

    fn cue(&mut self, cue: Cue) {
        if self.mode == Mode::Replay {
            self.out.push(Stmt::Cue(cue));
        }
    }

    fn phase(&mut self, phase: Phase, view: View) -> Result<Vec<Stmt>> {
        let mark = self.locals.open();
        let mut rules = self.game.scenario.rules.iter().enumerate().filter(|(_, rule)| rule.on == phase && !rule.off);
        let (body, ()) = self.captured(|this| rules.try_for_each(|(index, rule)| this.rule(index, rule, view)))?;
        self.locals.close(mark);
        Ok(if body.is_empty() { body } else { vec![Stmt::Run(body)] })
    }

    fn rule(&mut self, index: usize, rule: &'g Rule, view: View) -> Result<()> {
        (self.holder, self.view) = (format!("the rule `{}`", rule.name.value).into(), view);
        self.cue(Cue::Rule { rule: index, side: view.me });
        let body = &self.game.script(&rule.script)?.body;
        let fire = |this: &mut Self| {
            this.view = View { changes_state: true, stops: true, ..view };
            this.out.push(Stmt::Fired(index));
        };
        let Some(when) = &rule.when else {
            fire(self);
            return self.statements(body);
        };
        let fired = self.choose(
            1,
            &when.span,
            |this, _| this.test(when),
            |this, _| {
                fire(this);
                this.block(body, None)
            },
        );
        fired.map(drop)
    }

    fn routine(&mut self, is_fresh: bool, body: Vec<Stmt>) -> RoutineId {
        self.program.routines.push(Routine { is_fresh, body });
        RoutineId(self.program.routines.len() - 1)
    }

    fn duel(&mut self, duel: &'g Duel) -> Result<Fight> {
        let (testing, out) = self.out_test(&duel.out)?;
        let (initiative, fixed_first) =
            self.captured(|this| this.initiative(duel.initiative.as_ref(), &duel.out.span))?;
        let (mut start, mut opening) = (testing.clone(), Vec::new());
        match (duel.reroll_initiative, fixed_first) {
            (true, _) => opening = initiative,
            (false, Some(_)) => start.extend(initiative),
            (false, None) => {
                start.push(only_if(negated(out[0].clone()), vec![only_if(negated(out[1].clone()), initiative)]))
            }
        }
        let midway = if duel.simultaneous { &[][..] } else { &testing };
        opening.extend(self.phase(Phase::Round, View::SIDES)?);
        opening.extend_from_slice(midway);
        // Even with no round rules, a new round's number can put a fighter out.
        let opens = !opening.is_empty() || out.iter().any(|out| out.reads(ROUND));
        let mut turn = |side: usize| {
            let (mut body, ()) = self.captured(|this| {
                this.cue(Cue::Turn(side));
                Ok(())
            })?;
            body.extend(self.phase(Phase::Turn, View::of(side))?);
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
    fn out_test(&mut self, text: &Text) -> Result<(Vec<Stmt>, [Expr; 2])> {
        self.holder = "`out`".into();
        self.captured(|this| {
            let mut out = [Expr::Number(0), Expr::Number(0)];
            for (side, out) in out.iter_mut().enumerate() {
                this.view = View::of(side);
                *out = this.test(text)?;
                if !this.out.is_empty() {
                    *out = this.fixed(out.clone());
                }
            }
            if !this.out.is_empty() && this.mode == Mode::Replay {
                this.out.insert(0, Stmt::Cue(Cue::TestingOut));
            }
            Ok(out)
        })
    }

    /// Returns the side that acts first, if that is certain.
    fn initiative(&mut self, formula: Option<&Text>, span: &Span) -> Result<Option<usize>> {
        self.holder = "`initiative`".into();
        let mut scores = [Expr::Number(0), Expr::Number(0)];
        for (side, formula) in formula.into_iter().flat_map(|formula| [(0, formula), (1, formula)]) {
            self.view = View::of(side);
            self.cue(Cue::Initiative(Some(side)));
            let score = self.answer(formula)?;
            let score = self.as_number(score, &formula.span)?;
            scores[side] = self.fixed(score);
            if let Expr::Slot(slot) = scores[side] {
                self.label(slot, Owner::Rule, "initiative", false);
            }
        }
        self.view = View::SIDES;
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

    fn measure(&mut self, measure: &'g Measure, view: View) -> Result<()> {
        self.view = view;
        let (body, (answer, is_chance)) = self.captured(|this| {
            let value = this.answer(&measure.script)?;
            let is_chance = value.is_truth();
            let number = this.as_number(value, &measure.script.span)?;
            Ok((this.store(number), is_chance))
        })?;
        let routine = self.routine(!measure.at_end, body);
        self.program.measures.push(Question { routine, answer, at_end: measure.at_end, is_chance });
        Ok(())
    }
}
