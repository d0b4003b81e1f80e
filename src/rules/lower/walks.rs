//! `approach` and `walk`, with the `step` rules on the way.

use super::lowering::{Interrupted, Lowering, Purpose, all_of, any_of, compared, holds, negated};
use super::value::{Fighter, ONE, Val};
use crate::board::{Relation, Shortfall};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::program::{Arithmetic, Cursor, Expr, Movement, ReplayMarker, Slot, Stmt, Task};
use crate::rules::resolve::{Kind, Located, Term, Walk};

impl<'g> Lowering<'g> {
    /// Lowers a turn's rules, and counts whether its last approach fell short.
    pub fn counting_turn(
        &mut self,
        me: Fighter,
        side: usize,
        rules: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let shortfall = self.program.bodies.is_some().then(|| self.store(Expr::Number(0)));
        self.on_board.turn = shortfall.map(|shortfall| (me.who, shortfall));
        rules(self)?;
        self.on_board.turn = None;
        let Some((shortfall, [turns, short @ ..])) = shortfall.zip(self.on_board.counts.map(|counts| counts[side]))
        else {
            return Ok(());
        };
        self.add_one(turns);
        Shortfall::ALL.into_iter().zip(short).try_for_each(|(cause, count)| {
            self.only_if(holds(shortfall, Comparison::Equal, cause as i64), |this| {
                this.add_one(count);
                Ok(())
            })
        })
    }

    fn note_shortfall(&mut self, walker: Fighter, shortfall: Expr) {
        if let Some((acting, slot)) = self.on_board.turn {
            let (note, is_acting) =
                (Stmt::Set(slot, shortfall), compared(Comparison::Equal, walker.who.number(), acting.number()));
            self.out.push(if walker.who == acting { note } else { Stmt::only_if(is_acting, vec![note]) });
        }
    }

    /// With no rule to run and no replay to tell, a walker goes straight to the end.
    fn takes_steps(&self, walk: &Walk) -> bool {
        !walk.step_rules.is_empty() || self.purpose == Purpose::Replay
    }

    pub fn approach(&mut self, walk: &'g Walk, target: &'g Located, reach: &'g Term, span: &Span) -> Result<Expr> {
        let (walker, target) = (self.fighter(walk.who), self.located(target)?.map(|part| self.store(part)));
        let speed = self.number(&walk.speed).map(|speed| self.store(speed))?;
        let reach = self.number(reach)?;
        // Neighbours always see each other.
        let may_be_hidden = self.bodies().board.map.has_walls() && reach.number().is_none_or(|reach| reach > 1);
        let (reach, spent, cursor) = (self.store(reach), self.store(Expr::Number(0)), self.cursor());
        self.replay_marker(ReplayMarker::Reach(reach), Some(walker));
        self.note_shortfall(walker, Expr::Number(0));
        let both = [self.body_of(walker), target.map(Expr::Slot)].concat();
        let is_far = compared(Comparison::Greater, self.relation(Relation::Distance, both.clone()), Expr::Slot(reach));
        let is_hidden = may_be_hidden.then(|| negated(self.relation(Relation::Sees, both)));
        self.only_if(any_of([is_far].into_iter().chain(is_hidden)), |this| {
            let lists_steps = this.takes_steps(walk);
            this.moving(walker, cursor, |mover| Task::Approach { mover, target, speed, reach, lists_steps })?;
            this.note_shortfall(walker, Expr::Slot(cursor.answer));
            this.follow(walk, cursor, spent, span)
        })?;
        Ok(self.arithmetic(Arithmetic::Divide, Expr::Slot(spent), Expr::Number(2), span))
    }

    pub fn walk_by(&mut self, walk: &'g Walk, keys: &'g [Term], span: &Span) -> Result<()> {
        let (walker, speed) = (self.fighter(walk.who), self.number(&walk.speed).map(|speed| self.store(speed))?);
        let [x, y, _] = self.body_of(walker);
        let (start, most, cursor) = ([x, y].map(|part| self.store(part)), self.store(ONE), self.cursor());
        let stand_at = |this: &mut Self, position: [Slot; 2]| {
            this.bodies()
                .parts
                .into_iter()
                .zip(position)
                .for_each(|(part, slot)| this.put(part, walker, Expr::Slot(slot)));
        };
        // The ranked positions are a second list, for the same slots.
        let best = Cursor { x: cursor.x, y: cursor.y, cost: cursor.cost, ..self.cursor() };
        self.moving(walker, cursor, |mover| Task::Reachable { mover, speed })?;
        self.set(best.length, 0);
        self.each_spot(cursor, span, |this| {
            stand_at(this, [cursor.x, cursor.y]);
            let mut keys = this.untold(|this| this.keys(keys))?;
            let saving = this.arithmetic(Arithmetic::Subtract, Expr::Number(0), Expr::Slot(cursor.cost), span);
            keys.push((this.store(saving), false));
            this.board_op(Task::Rank { keys, most }, best);
            Ok(())
        })?;
        stand_at(self, start);
        self.board_op(Task::Sort, best);
        self.only_if(Expr::Slot(best.length), |this| {
            this.board_op(Task::Next, best);
            if this.takes_steps(walk) {
                this.moving(walker, best, Task::Route)?;
            }
            let spent = this.store(Expr::Number(0));
            this.follow(walk, best, spent, span)
        })
    }

    /// Walks to the cursor's position, by the steps in its list. `spent` gets the cost, in half squares.
    fn follow(&mut self, walk: &'g Walk, cursor: Cursor, spent: Slot, span: &Span) -> Result<()> {
        let (walker, next) = (self.fighter(walk.who), [cursor.x, cursor.y].map(Expr::Slot));
        if !self.takes_steps(walk) {
            self.move_to(walker, next);
            self.out.push(Stmt::Set(spent, Expr::Slot(cursor.cost)));
            return Ok(());
        }
        let [x, y, _] = self.body_of(walker);
        let (last_stop, is_out) = ([x, y].map(|part| self.store(part)), self.store(Expr::Number(0)));
        self.each_spot(cursor, span, |this| {
            if !walk.step_rules.is_empty() {
                this.step_rules(walk, cursor, last_stop, is_out, span)?;
            }
            this.move_to(walker, next);
            this.replay_marker(ReplayMarker::Moved(Movement::Stepped), Some(walker));
            let notes = [(last_stop[0], cursor.x), (last_stop[1], cursor.y), (spent, cursor.cost)];
            this.out.push(Stmt::only_if(
                Expr::Slot(cursor.answer),
                notes.map(|(slot, from)| Stmt::Set(slot, Expr::Slot(from))).into(),
            ));
            Ok(())
        })?;
        self.move_to(walker, last_stop.map(Expr::Slot));
        self.replay_marker(ReplayMarker::Moved(Movement::Walked), Some(walker));
        if let Some((acting, _)) = self.on_board.turn.filter(|_| walk.may_stop && !walk.step_rules.is_empty()) {
            let is_acting = compared(Comparison::Equal, walker.who.number(), acting.number());
            self.out.push(Stmt::only_if(all_of([Expr::Slot(is_out), is_acting]), vec![Stmt::Stop]));
        }
        Ok(())
    }

    /// Runs them for each enemy, and leaves the loop of steps if the walk ends here.
    fn step_rules(
        &mut self,
        walk: &'g Walk,
        cursor: Cursor,
        last_stop: [Slot; 2],
        is_out: Slot,
        span: &Span,
    ) -> Result<()> {
        let walker = self.fighter(walk.who);
        let side = self.program.line_ups.side_of(walker.among.start);
        let [goes_on, has_fired, has_moved] = [1, 0, 0].map(|start| self.store(Expr::Number(start)));
        let leave = Stmt::only_if(negated(Expr::Slot(goes_on)), vec![Stmt::Break]);
        // A simultaneous fight tests `out` only when the round ends.
        let is_tested = self.scenario.duel.as_ref().is_some_and(|duel| !duel.simultaneous);
        let out = self.rules.duel.as_ref().filter(|_| is_tested).map(|duel| &duel.out[side]);
        let enemies = self.copy_of(self.standing(self.program.line_ups.sides[1 - side]));
        self.drain(enemies, |this, me| {
            let [_, _, space] = this.body_of(walker);
            let bodies = [this.body_of(me), [Expr::Slot(cursor.x), Expr::Slot(cursor.y), space]].concat();
            let distance = Val::Number(this.relation(Relation::Distance, bodies));
            this.untold(|this| this.bind(walk.distance_after, distance, Kind::Number.into(), span))?;
            this.on_board.walk = Some(Interrupted { walker, has_fired, has_moved, last_stop });
            let mut rules = this.as_cast([me, walker], |this| this.reactions(&walk.step_rules))?;
            this.on_board.walk = None;
            if Stmt::can_stop(&rules) {
                rules.push(Stmt::Set(goes_on, ONE));
                rules = vec![Stmt::Set(goes_on, Expr::Number(0)), Stmt::Run(rules)];
            }
            this.out.extend(rules);
            this.only_if(Expr::Slot(has_fired), |this| {
                let holds = out.map_or(Ok(Expr::Number(0)), |out| {
                    this.untold(|this| this.as_me(walker, |this| this.number(out)))
                })?;
                this.out.extend([
                    Stmt::Set(is_out, holds),
                    Stmt::Set(has_fired, Expr::Number(0)),
                    Stmt::only_if(
                        any_of([is_out, has_moved].map(Expr::Slot)),
                        vec![Stmt::Set(goes_on, Expr::Number(0))],
                    ),
                    leave.clone(),
                ]);
                Ok(())
            })
        })?;
        self.out.push(leave);
        Ok(())
    }
}
