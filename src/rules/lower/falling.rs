//! In a melee: the test of who is out, with the `fall` rules, and who then falls or stands up.
//!
//! Where `out` reads only the fighter's own state, a test looks only at those whose state was written
//! since the last. That is what keeps a round's cost in step with the number of fighters.

use super::groups::has;
use super::lowering::{Lowering, Melee, all_of, holds, negated};
use super::phases::OutTest;
use super::value::{Fighter, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::program::{Arm, Expr, Filling, Group, GroupOp, ReplayMarker, Slot, Stmt};
use crate::rules::resolve::{ResolvedDuel, Status, Term};

impl<'g> Lowering<'g> {
    pub fn melee(&mut self) -> &mut Melee {
        self.melee.as_mut().expect("a fight of line-ups")
    }

    /// All are judged before any falls or stands up.
    pub fn fall_test(&mut self, duel: &'g ResolvedDuel) -> Result<OutTest> {
        let (standing, touched, falling) = (self.melee().standing, self.melee().touched, self.group());
        // Those whose `fall` rules have yet to run, and those whose rules have been called for in this test.
        let calls = (!duel.fall[0].is_empty()).then(|| [self.group(), self.group()]);
        let judging = self.statements(|this| {
            this.judge_each(touched, Status::Standing, &duel.out, |this, fighter, is_out| {
                let Some([due, called]) = calls else {
                    this.mark_if(is_out, falling, fighter, true);
                    return Ok(());
                };
                this.mark(falling, fighter, false);
                this.only_if(is_out, |this| {
                    this.mark(falling, fighter, true);
                    this.mark_if(negated(has(called, fighter)), due, fighter, true);
                    this.mark(called, fighter, true);
                    Ok(())
                })
            })
        })?;
        let needs_retest = self.melee().needs_retest;
        let statements = self.statements(|this| {
            this.replay_marker(ReplayMarker::TestingOut, None);
            if needs_retest {
                this.fill_group(touched, Filling::MembersOf(standing));
            }
            this.only_if(Expr::Count(touched), |this| {
                this.fill_group(falling, Filling::Nobody);
                match calls {
                    Some(calls) => this.with_fall_rules(judging, calls, duel)?,
                    None => this.out.extend(judging),
                }
                this.raise_fallen(&duel.out)?;
                this.note_first_losses(falling);
                this.drain(falling, Self::fell)
            })
        })?;
        Ok(OutTest { statements, out: [0, 1].map(|side| self.has_lost(side)), needs_retest })
    }

    pub fn has_lost(&mut self, side: usize) -> Expr {
        let (among, melee) = (self.program.line_ups.sides[side], self.melee());
        let left = [melee.standing].into_iter().chain(melee.arrivals.map(|arrivals| arrivals.due));
        all_of(left.map(|group| negated(Expr::Count(group.narrowed(among)))))
    }

    /// Empties the group. `then` is given each of it who has the status, and whether `out` holds for it.
    fn judge_each(
        &mut self,
        group: Group,
        status: Status,
        conditions: &'g [Term; 2],
        then: impl Fn(&mut Self, Fighter, Expr) -> Result<()>,
    ) -> Result<()> {
        self.holder = "`out`".into();
        for (side, among) in self.program.line_ups.sides.into_iter().enumerate() {
            self.drain(group.narrowed(among), |this, fighter| {
                this.only_if(this.has_status(fighter, status), |this| {
                    let is_out = this.is_out(fighter, side, &conditions[side])?;
                    then(this, fighter, is_out)
                })
            })?;
        }
        Ok(())
    }

    /// It notes what the condition reads.
    fn is_out(&mut self, fighter: Fighter, side: usize, condition: &'g Term) -> Result<Expr> {
        let (first_local, me) = (self.program.slots, fighter.who.number());
        self.melee().judged_side = Some(side);
        let (statements, is_out) = self.captured(|this| this.as_me(fighter, |this| this.number(condition)))?;
        let is_by_chance = |statement: &Stmt| {
            matches!(statement, Stmt::Roll(_) | Stmt::Draw(_) | Stmt::Chance(..) | Stmt::GroupOp(_) | Stmt::Board(_))
        };
        let mut is_own =
            is_own_state(&is_out, &me, first_local) && !statements.iter().any(|statement| statement.any(&is_by_chance));
        self.program.visit(&statements, &mut |expr| is_own &= is_own_state(expr, &me, first_local));
        self.melee().judged_side = None;
        self.melee().needs_retest |= !is_own;
        self.out.extend(statements);
        Ok(is_out)
    }

    /// Judges, and runs the rules of whoever is newly out, until nobody is.
    fn with_fall_rules(&mut self, judging: Vec<Stmt>, calls: [Group; 2], duel: &'g ResolvedDuel) -> Result<()> {
        let ([due, _], span) = (calls, &duel.out[0].span);
        calls.into_iter().for_each(|group| self.fill_group(group, Filling::Nobody));
        self.looped(None, 1, span, |this| {
            this.out.extend(judging);
            this.out.push(Stmt::only_if(negated(Expr::Count(due)), vec![Stmt::Break]));
            this.drain(due, |this, fighter| {
                this.by_side(fighter, span, |this, side, me| this.fall_rules(me, side, duel, span))
            })?;
            this.replay_marker(ReplayMarker::TestingOut, None);
            // Dice in `out` are rolled again only for those whom the rules have changed.
            let &mut Melee { standing, touched, needs_retest, .. } = this.melee();
            this.out.extend(
                (needs_retest && !duel.is_out_by_chance)
                    .then(|| GroupOp::Fill(touched, Filling::MembersOf(standing)).into()),
            );
            Ok(())
        })
    }

    pub fn fall_rules(&mut self, me: Fighter, side: usize, duel: &'g ResolvedDuel, span: &Span) -> Result<()> {
        self.by_row(me, span, |this, _, me| this.as_me(me, |this| this.run(&duel.fall[side])).map(|()| Val::Nothing))
            .map(drop)
    }

    fn raise_fallen(&mut self, conditions: &'g [Term; 2]) -> Result<()> {
        let Some(touched) = self.melee().touched_fallen else { return Ok(()) };
        self.only_if(Expr::Count(touched), |this| {
            let rising = this.new_group(Filling::Nobody);
            this.judge_each(touched, Status::Fallen, conditions, |this, fighter, is_out| {
                this.mark_if(negated(is_out), rising, fighter, true);
                Ok(())
            })?;
            this.drain(rising, |this, fighter| {
                this.set_standing(fighter, true);
                this.replay_marker(ReplayMarker::StandsUp, Some(fighter));
                Ok(())
            })
        })
    }

    fn set_standing(&mut self, fighter: Fighter, stands: bool) {
        let &mut Melee { standing, fallen, survivors, .. } = self.melee();
        self.mark(standing, fighter, stands);
        self.mark(survivors, fighter, stands);
        self.mark(fallen, fighter, !stands);
    }

    fn fell(&mut self, fighter: Fighter) -> Result<()> {
        self.set_standing(fighter, false);
        if self.rules.board.is_some() {
            self.survey_marker(ReplayMarker::Falls, Some(fighter));
        } else {
            self.replay_marker(ReplayMarker::Falls, Some(fighter));
        }
        Ok(())
    }

    fn note_first_losses(&mut self, falling: Group) {
        for (side, slot) in self.melee().first_losses.into_iter().enumerate() {
            let (Some(slot), line_ups) = (slot, &self.program.line_ups) else { continue };
            let rows = line_ups.rows(side);
            let arms = line_ups.squads(line_ups.sides[side]).map(|squad| {
                let place = rows.get_index_of(&squad.row).map_or(0, |place| place as i64 + 1);
                Arm {
                    prelude: Vec::new(),
                    condition: Expr::Count(falling.narrowed(squad.fighters)),
                    body: vec![Stmt::Set(slot, Expr::Number(place))],
                }
            });
            let noting = vec![Stmt::Choose(arms.collect())];
            self.out.push(Stmt::only_if(holds(slot, Comparison::Equal, 0), noting));
        }
    }
}

/// Slots from `first_local` on were made by the condition itself.
fn is_own_state(expr: &Expr, me: &Expr, first_local: Slot) -> bool {
    match *expr {
        Expr::Of(_, who) => Expr::Slot(who) == *me,
        Expr::Slot(slot) => slot >= first_local || expr == me,
        Expr::Count(_) | Expr::Has(..) => false,
        _ => expr.parts().all(|part| is_own_state(part, me, first_local)),
    }
}
