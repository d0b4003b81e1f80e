//! A duel's form of each phase. Each side has its own turn routine, so that all of its constants fold.

use super::graph::{PhaseRoutines, Turns};
use super::lowering::{Lowering, Purpose, all_of, any_of, negated};
use super::phases::{FightForm, OutTest};
use super::value::{Fighter, ONE};
use crate::diagnostic::{Result, Span};
use crate::dice::{Faces, Pool, Reading};
use crate::program::liveness::Live;
use crate::program::{Expr, FIRST, ROUND, ReplayMarker, Roll, Slot, Stmt, TurnOrder};
use crate::rules::resolve::{ResolvedDuel, ResolvedRule, Term, Who};
use crate::scenario::{Duel, Fade, TestOut};

/// One run of a phase, before it is cut into routines.
#[derive(Default)]
struct Phase {
    lead: Vec<Stmt>,
    rules: Vec<Vec<Stmt>>,
    /// It runs even after a `stop`.
    trail: Vec<Stmt>,
    slots: std::ops::Range<Slot>,
}

impl Phase {
    fn statements(&self) -> impl Iterator<Item = &Stmt> {
        self.lead.iter().chain(self.rules.iter().flatten()).chain(&self.trail)
    }

    /// With no test between its rules.
    fn whole(self) -> Vec<Stmt> {
        let run = Some(self.rules.concat()).filter(|run| !run.is_empty()).map(Stmt::Run);
        self.lead.into_iter().chain(run).chain(self.trail).collect()
    }
}

pub struct DuelForm<'g> {
    duel: &'g Duel,
    resolved: &'g ResolvedDuel,
    test: OutTest,
    /// The slots that `out` reads.
    watched: Live,
}

impl<'g> FightForm<'g> for DuelForm<'g> {
    fn new(lowering: &mut Lowering<'g>, duel: &'g Duel, resolved: &'g ResolvedDuel) -> Result<Self> {
        let (mut test, mut watched) = (lowering.out_test(&resolved.out)?, Live::default());
        lowering.program.visit(&test.statements, &mut |expr| watched.read(expr));
        test.out.iter().for_each(|out| watched.read(out));
        if !resolved.fall[0].is_empty() {
            let falling = lowering.statements(|this| this.fall_rules_of_duel(resolved, &test))?;
            test.statements.extend(falling);
        }
        Ok(Self { duel, resolved, test, watched })
    }

    fn out_test(&self) -> &OutTest {
        &self.test
    }

    fn initiative(&self, lowering: &mut Lowering<'g>) -> Result<Option<usize>> {
        lowering.initiative(self.resolved.initiative.as_ref(), &self.duel.out.span)
    }

    fn round_start(&self, lowering: &mut Lowering<'g>, initiative: Vec<Stmt>) -> Result<Option<PhaseRoutines>> {
        let phase = Phase { lead: initiative, ..lowering.phase(&self.resolved.round, None)? };
        // Even with no round rules, a new round's number or a die can put a fighter out.
        let is_needed = (self.test.needs_retest && !self.duel.simultaneous) || phase.statements().next().is_some();
        Ok(is_needed.then(|| self.cut(lowering, [phase], true)).map(|[routines]| routines))
    }

    fn round_end(&self, lowering: &mut Lowering<'g>) -> Result<Vec<PhaseRoutines>> {
        if self.resolved.round_end.is_empty() && !lowering.has_fade(Fade::RoundEnd) {
            return Ok(Vec::new());
        }
        let rules = lowering.phase(&self.resolved.round_end, None)?;
        let phases = self.with_fades(rules, lowering.statements(Lowering::fade_at_round_end)?);
        let [routines] = self.in_sequence(lowering, phases.into_iter().map(|phase| [phase]).collect(), None);
        Ok(routines)
    }

    fn turns(&self, lowering: &mut Lowering<'g>, fixed_first: Option<usize>) -> Result<Turns> {
        let [a, b] = [0, 1].map(|side| lowering.as_first(side, |this| self.phases_of_turn(this, side)));
        let phases = a?.into_iter().zip(b?).map(Into::into).collect();
        Ok(Turns::Alternating { sides: self.in_sequence(lowering, phases, Some(TURN_RULES)), fixed_first })
    }

    fn into_turn_order(self) -> Option<TurnOrder> {
        None
    }
}

/// Their place among the phases of a turn.
const TURN_RULES: usize = 2;

impl<'g> DuelForm<'g> {
    fn phases_of_turn(&self, lowering: &mut Lowering<'g>, side: usize) -> Result<Vec<Phase>> {
        let (me, duel) = (lowering.cast[0], self.resolved);
        let lead = lowering.statements(|this| {
            this.turn_marker(me);
            this.fade_on(Fade::TurnStart, me)
        })?;
        let mut phases = vec![
            Phase { lead: lowering.statements(|this| this.fade_from(Fade::SourceStart, me))?, ..Phase::default() },
            Phase { lead, ..lowering.phase(&duel.turn_start[side], Some(me))? },
            lowering.phase(&duel.turns[side], Some(me))?,
        ];
        let turn_end = lowering.phase(&duel.turn_end[side], Some(me))?;
        phases.extend(self.with_fades(turn_end, lowering.statements(|this| this.fade_on(Fade::TurnEnd, me))?));
        phases.push(Phase {
            trail: lowering.statements(|this| this.fade_from(Fade::SourceEnd, me))?,
            ..Phase::default()
        });
        Ok(phases)
    }

    fn with_fades(&self, phase: Phase, trail: Vec<Stmt>) -> Vec<Phase> {
        if self.duel.test_out == Some(TestOut::Rule) {
            vec![phase, Phase { trail, ..Phase::default() }]
        } else {
            vec![Phase { trail, ..phase }]
        }
    }

    /// A phase that cannot put anyone out shares the routine of its neighbour, and so costs no tick.
    /// Each has the same phase of every side. That at `main` is followed by a test even if it has no rules.
    fn in_sequence<const N: usize>(
        &self,
        lowering: &mut Lowering<'g>,
        mut phases: Vec<[Phase; N]>,
        main: Option<usize>,
    ) -> [Vec<PhaseRoutines>; N] {
        // Unless it shows once the duel is over, a condition may as well fade before a test as after it.
        let is_unseen = !lowering.rules.conditions_matter_at_end && self.resolved.fall[0].is_empty();
        let can_move_up = |each: &mut [Phase; N]| {
            each.iter().all(|phase| phase.rules.is_empty() && (is_unseen || phase.trail.is_empty()))
        };
        while phases.len() > main.unwrap_or(0) + 1
            && let Some(last) = phases.pop_if(can_move_up)
        {
            phases
                .last_mut()
                .into_iter()
                .flatten()
                .zip(last)
                .for_each(|(earlier, last)| earlier.trail.extend(last.trail));
        }
        let (mut sides, mut carried, count) = ([const { Vec::new() }; N], [const { Vec::new() }; N], phases.len());
        for (at, mut each) in phases.into_iter().enumerate() {
            let is_tested = self.needs_test(&each) || (main == Some(at) && self.test.needs_retest);
            each.iter_mut()
                .zip(&mut carried)
                .for_each(|(phase, carried)| drop(phase.lead.splice(..0, carried.drain(..))));
            if at + 1 == count || (is_tested && !self.duel.simultaneous) {
                sides
                    .iter_mut()
                    .zip(self.cut(lowering, each, is_tested))
                    .for_each(|(side, routines)| side.push(routines));
            } else {
                carried = each.map(Phase::whole);
            }
        }
        sides
    }

    fn may_change_out(&self, statement: &Stmt) -> bool {
        statement.any(&|inner| match inner {
            Stmt::Set(slot, _) | Stmt::Change(slot, ..) => self.watched.has(*slot),
            Stmt::Draw(_) => true,
            _ => false,
        })
    }

    fn needs_test(&self, phases: &[Phase]) -> bool {
        (self.test.needs_retest && !phases[0].rules.is_empty())
            || phases.iter().flat_map(Phase::statements).any(|statement| self.may_change_out(statement))
    }

    /// Cuts the same phase of each side at the same rules: those after which a test could end the duel.
    fn cut<const N: usize>(
        &self,
        lowering: &mut Lowering<'_>,
        phases: [Phase; N],
        is_tested: bool,
    ) -> [PhaseRoutines; N] {
        let rules = phases[0].rules.len();
        let at_rule = |at: usize| phases.iter().flat_map(move |phase| &phase.rules[at]);
        let last_active_rule = (0..rules).rfind(|&at| at_rule(at).next().is_some()).unwrap_or(0);
        let needs_test = |&at: &usize| {
            self.test.needs_retest
                || (at < last_active_rule && at_rule(at).any(|statement| self.may_change_out(statement)))
        };
        let cuts =
            (0..rules.saturating_sub(1)).filter(|_| self.duel.test_out == Some(TestOut::Rule)).filter(needs_test);
        let ends: Vec<usize> = cuts.map(|at| at + 1).chain([rules]).collect();
        let testing = if self.duel.simultaneous || !is_tested { &[][..] } else { &self.test.statements };
        phases.map(|phase| lowering.phase_routines(phase, &ends, testing))
    }
}

impl<'g> Lowering<'g> {
    fn phase(&mut self, rules: &'g [ResolvedRule], me: Option<Fighter>) -> Result<Phase> {
        let first_slot = self.program.slots;
        Ok(Phase { rules: self.each_rule(rules, me)?, slots: first_slot..self.program.slots, ..Phase::default() })
    }

    /// `ends` are the rules before which each routine ends.
    fn phase_routines(
        &mut self,
        Phase { mut lead, rules, trail, slots }: Phase,
        ends: &[usize],
        testing: &[Stmt],
    ) -> PhaseRoutines {
        let stopped = (rules.iter().any(|rule| Stmt::can_stop(rule)) && ends.len() > 1).then(|| self.slot());
        // A `stop` may skip a `let` that a later routine reads. Its old value must not look like state.
        let unnamed = slots.filter(|slot| stopped.is_some() && !self.program.labels.contains_key(slot));
        lead.extend(unnamed.map(|slot| Stmt::Set(slot, Expr::Number(0))));
        let mut phase_routines = PhaseRoutines { routines: Vec::new(), idle: Vec::new(), stopped };
        for (start, &end) in [0].into_iter().chain(ends.iter().copied()).zip(ends) {
            let (mut body, mut run) = (std::mem::take(&mut lead), rules[start..end].concat());
            let trail = if end == rules.len() { &trail[..] } else { &[] };
            body.extend(stopped.map(|slot| Stmt::Set(slot, ONE)));
            run.extend(stopped.map(|slot| Stmt::Set(slot, Expr::Number(0))));
            body.extend((!run.is_empty()).then_some(Stmt::Run(run)));
            body.extend(trail.iter().chain(testing).cloned());
            phase_routines.routines.push(self.routine(false, body));
            phase_routines.idle.extend(stopped.map(|_| self.routine(false, trail.to_vec())));
        }
        phase_routines
    }

    fn out_test(&mut self, conditions: &'g [Term; 2]) -> Result<OutTest> {
        self.holder = "`out`".into();
        let (mut statements, out) = self.captured(|this| {
            let mut out = [Expr::Number(0), Expr::Number(0)];
            for (side, (out, condition)) in out.iter_mut().zip(conditions).enumerate() {
                *out = this.as_first(side, |this| this.untold(|this| this.number(condition)))?;
                if !this.out.is_empty() {
                    *out = this.fixed(out.clone());
                }
            }
            Ok(out)
        })?;
        if !statements.is_empty() && self.purpose == Purpose::Replay {
            statements.insert(0, Stmt::ReplayMarker(ReplayMarker::TestingOut, None));
        }
        let needs_retest = !statements.is_empty() || out.iter().any(|out| out.reads(ROUND));
        Ok(OutTest { statements, out, needs_retest })
    }

    /// The second pass is for one whom the other's rules put out.
    fn fall_rules_of_duel(&mut self, duel: &'g ResolvedDuel, test: &OutTest) -> Result<()> {
        self.only_if(any_of(test.out.clone()), |this| {
            let (called, span) = ([(); 2].map(|()| this.store(Expr::Number(0))), &duel.out[0].span);
            this.looped(Some(Expr::Number(2)), 1, span, |this| {
                let due =
                    [0, 1].map(|side| this.store(all_of([negated(Expr::Slot(called[side])), test.out[side].clone()])));
                for side in 0..2 {
                    this.only_if(Expr::Slot(due[side]), |this| {
                        this.set(called[side], 1);
                        this.fall_rules(this.fighter(Who::First(side)), side, duel, span)
                    })?;
                }
                this.out.extend_from_slice(&test.statements);
                Ok(())
            })
        })
    }

    /// Returns the side that acts first, if that is certain.
    fn initiative(&mut self, formulas: Option<&'g [Term; 2]>, span: &Span) -> Result<Option<usize>> {
        self.holder = "`initiative`".into();
        let mut scores = [[ONE, ONE], [ONE, ONE]];
        // Only a replay needs to see dice that come to the same as a coin.
        let is_toss_up = match formulas {
            Some(formulas) if self.purpose == Purpose::Run => self.is_toss_up(formulas)?,
            _ => false,
        };
        for (side, formula) in formulas.filter(|_| !is_toss_up).into_iter().flatten().enumerate() {
            self.replay_marker(ReplayMarker::Initiative, Some(self.fighter(Who::First(side))));
            scores[side] = self.as_first(side, |this| this.contender(formula, "initiative"))?;
        }
        let first = self.higher(scores, span, |this| this.coin(span))?;
        let certain = first.number().map(|side| side as usize);
        self.out.push(Stmt::Set(FIRST, first));
        Ok(certain)
    }

    fn coin(&mut self, span: &Span) -> Expr {
        self.replay_marker(ReplayMarker::Initiative, None);
        let (index, site) = (self.program.rolls.len(), self.site(span));
        let pool = Pool::plain(ONE, Faces::Listed([0, 1].into()));
        self.program.rolls.push(Roll { pool, readings: Vec::new(), holders: Vec::new(), site });
        self.out.push(Stmt::Roll(index));
        self.read(&[index], Reading::Total)
    }
}
