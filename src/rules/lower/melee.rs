//! A melee's form of each phase. All turns share one routine, in which each row has its own arm.

use super::graph::{PhaseRoutines, Turns};
use super::lowering::{Lowering, Purpose, all_of, holds, negated};
use super::phases::{FightForm, OutTest};
use super::value::{Fighter, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::program::{
    Arithmetic, Expr, Group, GroupOp, NOBODY, Preference, Ranks, ReplayMarker, Slot, Somebody, Stmt, TurnOrder,
};
use crate::rules::resolve::{Focus, Form, ResolvedDuel, ResolvedRule, Term, Who};
use crate::scenario::{Duel, Fade, TestOut};

pub struct MeleeForm<'g> {
    duel: &'g Duel,
    resolved: &'g ResolvedDuel,
    test: OutTest,
    turn_order: TurnOrder,
    /// Whether initiative needs no dice of its own.
    is_shuffle: bool,
    has_turns: bool,
}

/// A phase's statements, and whether they include a test of who is out.
type Phase = (Vec<Stmt>, bool);

/// The test between two rules. If it ends the phase it clears `goes_on`, so that it is not made twice.
#[derive(Clone, Copy)]
struct BetweenRules<'t> {
    test: &'t OutTest,
    goes_on: Slot,
}

impl<'g> FightForm<'g> for MeleeForm<'g> {
    fn new(lowering: &mut Lowering<'g>, duel: &'g Duel, resolved: &'g ResolvedDuel) -> Result<Self> {
        // Nobody had fallen when setup read this state.
        lowering.melee().remembered.clear();
        let (everyone, test) = (lowering.program.line_ups.everyone(), lowering.fall_test(resolved)?);
        let (order, done, acting) = (lowering.slots_for(everyone), lowering.slot(), lowering.slot());
        let visits_fallen = lowering.has_fade(Fade::SourceStart) || lowering.has_fade(Fade::SourceEnd);
        let (placed, standing) = (lowering.melee().placed, lowering.melee().standing);
        let standing = placed.filter(|_| visits_fallen).unwrap_or(standing);
        // A replay tells each roll for initiative.
        let is_shuffle = lowering.purpose == Purpose::Run && lowering.is_fair_shuffle(resolved.initiative.as_ref())?;
        // Whoever chooses knows the order.
        let is_drawn = is_shuffle
            && duel.reroll_initiative
            && placed.is_none()
            && lowering.series.is_none()
            && !lowering.scenario.has_choices();
        let (keeps_places, drawn_from) = (placed.is_some(), is_drawn.then(|| lowering.group()));
        let turn_order =
            TurnOrder { standing, keeps_places, drawn_from, order, done, acting, dead_after_fall: Vec::new() };
        let has_turns =
            [&resolved.turn_start, &resolved.turns, &resolved.turn_end].iter().any(|rules| !rules[0].is_empty())
                || [Fade::TurnStart, Fade::TurnEnd, Fade::SourceStart, Fade::SourceEnd]
                    .into_iter()
                    .any(|fade| lowering.has_fade(fade))
                || (test.needs_retest && !duel.simultaneous)
                || matches!(resolved.focus, Focus::Highest(_))
                || lowering.rules.board.is_some();
        Ok(Self { duel, resolved, test, turn_order, is_shuffle, has_turns })
    }

    fn out_test(&self) -> &OutTest {
        &self.test
    }

    fn initiative(&self, lowering: &mut Lowering<'g>) -> Result<Option<usize>> {
        let formulas = self.resolved.initiative.as_ref().filter(|_| !self.is_shuffle);
        if formulas.is_some() || (self.has_turns && self.turn_order.drawn_from.is_none()) {
            lowering.settle_order(&self.turn_order, formulas, &self.duel.out.span)?;
        }
        Ok(None)
    }

    fn round_start(&self, lowering: &mut Lowering<'g>, initiative: Vec<Stmt>) -> Result<Option<PhaseRoutines>> {
        let arrivals = self.phase(lowering, false, |this| {
            this.series.inspect(|series| this.add_one(series.round));
            this.arrivals()
        })?;
        // Even with no round rules, a new round's number or a die can put a fighter out.
        let rules =
            self.phase_of_rules(lowering, true, |this, between| this.run_of(&self.resolved.round, None, between))?;
        let body = in_sequence(vec![arrivals, (initiative, false), rules], &self.goes_on());
        Ok((!body.is_empty()).then(|| PhaseRoutines::single(lowering.routine(false, body))))
    }

    fn round_end(&self, lowering: &mut Lowering<'g>) -> Result<Vec<PhaseRoutines>> {
        let rules = &self.resolved.round_end;
        let phases = self.with_fades(
            lowering,
            !rules.is_empty(),
            |this, between| this.run_of(rules, None, between),
            Lowering::fade_at_round_end,
        )?;
        let body = in_sequence(phases, &self.goes_on());
        Ok(Vec::from_iter((!body.is_empty()).then(|| self.unless_decided(lowering, ONE, body))))
    }

    fn turns(&self, lowering: &mut Lowering<'g>, _: Option<usize>) -> Result<Turns> {
        if !self.has_turns {
            return Ok(Turns::Idle(PhaseRoutines::single(lowering.routine(false, Vec::new()))));
        }
        let (everyone, acting) = (lowering.program.line_ups.everyone(), self.turn_order.acting);
        let me = Fighter { who: Somebody::In(acting), among: everyone, may_have_fallen: false };
        let [start, end] = [Fade::SourceStart, Fade::SourceEnd]
            .map(|fade| self.phase(lowering, false, |this| this.fade_from(fade, me)));
        let mut turn = in_sequence(self.phases_of_turn(lowering, me)?, &all_of([lowering.stands(me), self.goes_on()]));
        if self.turn_order.standing != lowering.melee().standing || lowering.melee().arrived.is_some() {
            turn = vec![Stmt::only_if(lowering.stands(me), turn)];
        }
        let mut place = in_sequence(vec![start?, (turn, !self.duel.simultaneous), end?], &self.goes_on());
        let anyone_acts = match self.turn_order.drawn_from {
            Some(from) => {
                place.insert(0, GroupOp::Pick { into: acting, from, by: Preference::Random, removes: true }.into());
                Expr::Count(from)
            }
            None => holds(acting, Comparison::Unequal, NOBODY),
        };
        let turn = self.unless_decided(lowering, anyone_acts, place);
        let line_ups = &lowering.program.line_ups;
        let rivals = line_ups.fights.iter().map(|fight| fight.count()).max().unwrap_or(line_ups.sides[1].count());
        Ok(Turns::InOrder { turn, fighters: line_ups.sides[0].count() + rivals })
    }

    fn into_turn_order(self) -> Option<TurnOrder> {
        Some(self.turn_order)
    }
}

/// After a test, the phases that follow run only if `goes_on` holds.
fn in_sequence(phases: Vec<Phase>, goes_on: &Expr) -> Vec<Stmt> {
    phases.into_iter().rev().fold(Vec::new(), |later, (mut phase, is_tested)| {
        if is_tested && !later.is_empty() {
            phase.push(Stmt::only_if(goes_on.clone(), later))
        } else {
            phase.extend(later)
        }
        phase
    })
}

impl<'g> MeleeForm<'g> {
    fn goes_on(&self) -> Expr {
        all_of(self.test.out.clone().map(negated))
    }

    /// A fight of a series may have been decided earlier in the round.
    fn unless_decided(&self, lowering: &mut Lowering<'g>, condition: Expr, body: Vec<Stmt>) -> PhaseRoutines {
        let condition = all_of([condition].into_iter().chain(lowering.series.map(|_| self.goes_on())));
        PhaseRoutines::single(lowering.routine(false, vec![Stmt::only_if(condition, body)]))
    }

    /// It is followed by a test if it touches anyone, or with `may_retest` if `out` can change by itself.
    fn phase(
        &self,
        lowering: &mut Lowering<'g>,
        may_retest: bool,
        lower: impl FnOnce(&mut Lowering<'g>) -> Result<()>,
    ) -> Result<Phase> {
        let (mut body, touched) = (lowering.statements(lower)?, lowering.melee().touched);
        let touches = |inner: &Stmt| matches!(inner, Stmt::GroupOp(op) if matches!(**op, GroupOp::Mark { group, .. } if group == touched));
        let is_due = (may_retest && self.test.needs_retest) || body.iter().any(|statement| statement.any(&touches));
        let is_tested = is_due && !self.duel.simultaneous;
        body.extend(self.test.statements.iter().filter(|_| is_tested).cloned());
        Ok((body, is_tested))
    }

    /// With `test_out = "rule"`, `lower` is given what runs between rules.
    fn phase_of_rules(
        &self,
        lowering: &mut Lowering<'g>,
        may_retest: bool,
        lower: impl FnOnce(&mut Lowering<'g>, Option<BetweenRules<'_>>) -> Result<()>,
    ) -> Result<Phase> {
        if self.duel.test_out != Some(TestOut::Rule) {
            return self.phase(lowering, may_retest, |this| lower(this, None));
        }
        let goes_on = lowering.slot();
        let (mut body, is_tested) =
            self.phase(lowering, may_retest, |this| lower(this, Some(BetweenRules { test: &self.test, goes_on })))?;
        let test = body.split_off(body.len() - if is_tested { self.test.statements.len() } else { 0 });
        if !body.is_empty() || is_tested {
            body.insert(0, Stmt::Set(goes_on, ONE));
            body.extend(is_tested.then(|| Stmt::only_if(Expr::Slot(goes_on), test)));
        }
        Ok((body, is_tested))
    }

    fn with_fades(
        &self,
        lowering: &mut Lowering<'g>,
        may_retest: bool,
        rules: impl FnOnce(&mut Lowering<'g>, Option<BetweenRules<'_>>) -> Result<()>,
        fades: impl FnOnce(&mut Lowering<'g>) -> Result<()>,
    ) -> Result<Vec<Phase>> {
        if self.duel.test_out == Some(TestOut::Rule) {
            return Ok(vec![self.phase_of_rules(lowering, may_retest, rules)?, self.phase(lowering, false, fades)?]);
        }
        Ok(vec![self.phase(lowering, may_retest, |this| rules(this, None).and_then(|()| fades(this)))?])
    }

    fn phases_of_turn(&self, lowering: &mut Lowering<'g>, me: Fighter) -> Result<Vec<Phase>> {
        let (duel, sides, span) = (self.resolved, lowering.program.line_ups.sides, &self.duel.out.span);
        // The `turn_end` rules have the turn's `foe`, if it had one.
        let kept_foe = (!duel.turn_end[0].is_empty()).then(|| lowering.slot());
        let keep = |this: &mut Lowering<'g>, foe: Fighter| {
            this.out.extend(kept_foe.map(|slot| Stmt::Set(slot, foe.who.number())))
        };
        let start = self.phase_of_rules(lowering, !duel.turn_start[0].is_empty(), |this, between| {
            this.turn_marker(me);
            this.by_side(me, span, |this, side, me| {
                let foe = this.fighter(Who::First(1 - side));
                keep(this, foe);
                this.fade_on(Fade::TurnStart, me)?;
                this.run_by_row([me, foe], &duel.turn_start[side], between, span)
            })
        })?;
        let main = self.phase_of_rules(lowering, true, |this, between| {
            this.by_side(me, span, |this, side, me| {
                let has_enemy =
                    if this.scenario.has_arrivals() { Expr::Count(this.standing(sides[1 - side])) } else { ONE };
                this.only_if(has_enemy, |this| {
                    let foe = Fighter { may_have_fallen: between.is_some(), ..this.focus(me, side, &duel.focus)? };
                    keep(this, foe);
                    this.counting_turn(me, side, |this| this.run_by_row([me, foe], &duel.turns[side], between, span))
                })
            })
        })?;
        let end_rules = |this: &mut Lowering<'g>, between: Option<BetweenRules<'_>>| {
            let Some(slot) = kept_foe else { return Ok(()) };
            this.by_side(me, span, |this, side, me| {
                let foe = Fighter { who: Somebody::In(slot), among: sides[1 - side], may_have_fallen: true };
                this.run_by_row([me, foe.narrowed(foe.among)], &duel.turn_end[side], between, span)
            })
        };
        let fades = |this: &mut Lowering<'g>| this.by_side(me, span, |this, _, me| this.fade_on(Fade::TurnEnd, me));
        Ok([vec![start, main], self.with_fades(lowering, kept_foe.is_some(), end_rules, fades)?].concat())
    }
}

impl<'g> Lowering<'g> {
    fn run_by_row(
        &mut self,
        [me, foe]: [Fighter; 2],
        rules: &'g [ResolvedRule],
        between: Option<BetweenRules<'_>>,
        span: &Span,
    ) -> Result<()> {
        if rules.is_empty() {
            return Ok(());
        }
        self.by_row(me, span, |this, _, me| {
            this.as_cast([me, foe], |this| this.run_of(rules, Some(me), between)).map(|()| Val::Nothing)
        })
        .map(drop)
    }

    fn run_of(
        &mut self,
        rules: &'g [ResolvedRule],
        me: Option<Fighter>,
        between: Option<BetweenRules<'_>>,
    ) -> Result<()> {
        let mut run = Vec::new();
        for (at, rule) in self.each_rule(rules, me)?.into_iter().enumerate() {
            let is_idle = rule.is_empty();
            run.extend(rule);
            if let Some(BetweenRules { test, goes_on }) =
                between.filter(|between| at + 1 < rules.len() && (between.test.needs_retest || !is_idle))
            {
                let has_ended = test.out.clone().into_iter().chain(me.map(|me| negated(self.stands(me))));
                let halting = |when: Expr| Stmt::only_if(when, vec![Stmt::Set(goes_on, Expr::Number(0)), Stmt::Stop]);
                run.extend(test.statements.iter().cloned().chain(has_ended.map(halting)));
            }
        }
        self.out.extend((!run.is_empty()).then_some(Stmt::Run(run)));
        Ok(())
    }

    /// The rows of a side share the picking of a foe.
    fn focus(&mut self, me: Fighter, side: usize, focus: &'g Focus) -> Result<Fighter> {
        let enemies = self.standing(self.program.line_ups.sides[1 - side]);
        if enemies.among.count() == 1 {
            return Ok(Fighter::first_of(enemies.among));
        }
        self.holder = "`focus`".into();
        let by = match focus {
            Focus::Earliest => Preference::Earliest,
            Focus::Highest(formulas) if matches!(formulas[side].form, Form::Number(_)) => Preference::Earliest,
            Focus::Random => Preference::Random,
            Focus::Highest(formulas) => Preference::Highest(self.rank_foes(me, enemies, &formulas[side])?),
        };
        let foe = self.pick(enemies, by, false);
        self.replay_marker(ReplayMarker::Focus, Some(foe));
        Ok(foe)
    }

    /// State such as `-foe.hp` serves as its own ranks.
    fn rank_foes(&mut self, me: Fighter, enemies: Group, formula: &'g Term) -> Result<Ranks> {
        let (ranking, ranks) = self.captured(|this| {
            let (unranked, ranks) = (this.copy_of(enemies), this.new_ranks(enemies.among, [formula].into_iter()));
            this.drain(unranked, |this, foe| {
                let amount = this.as_cast([me, foe], |this| this.amount(formula))?;
                this.rank(ranks, foe, amount, &formula.span);
                Ok(())
            })?;
            Ok(ranks)
        })?;
        if let [.., Stmt::Repeat { body, .. }] = &ranking[..]
            && let [_, Stmt::Put(put)] = &body[..]
        {
            let (state, is_reversed) = match &put.value {
                Expr::Arithmetic(Arithmetic::Subtract, parts, _) if parts[0] == Expr::Number(0) => (&parts[1], true),
                state => (state, false),
            };
            if let Expr::Of(values, who) = *state
                && who == put.who
            {
                return Ok(Ranks { values, are_fractions: false, is_reversed });
            }
        }
        self.out.extend(ranking);
        Ok(ranks)
    }

    /// Once every script is lowered, it is known what nothing reads of the fallen.
    pub fn note_dead_after_fall(&mut self) {
        let (Some(melee), Some(turn_order)) =
            (&self.melee, self.program.fight.as_mut().and_then(|fight| fight.turn_order.as_mut()))
        else {
            return;
        };
        let all = melee.stored.iter().flat_map(|values| values.fighters.all().zip(values.slots()));
        turn_order.dead_after_fall = all.filter(|(_, slot)| !melee.remembered.contains(slot)).collect();
    }
}
