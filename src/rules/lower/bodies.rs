//! The functions of a board: measuring between bodies, pushing them and resizing them.

use super::lowering::{Lowering, Purpose, Stored, any_of, compared};
use super::placement::bad_space;
use super::squares::SQUARES_PER_ROW;
use super::value::{Fighter, ONE, Val};
use crate::board::Relation;
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::limits;
use crate::program::{Arithmetic, Cursor, Expr, Movement, ReplayMarker, Stmt, Task};
use crate::rules::resolve::{BoardCall, Located, Term};

impl<'g> Lowering<'g> {
    pub fn board_call(&mut self, call: &'g BoardCall, span: &Span) -> Result<Val> {
        Ok(Val::Number(match call {
            BoardCall::Space(who) => self.body_of(self.fighter(*who))[2].clone(),
            BoardCall::Relation(relation, bodies, length) => {
                let mut parts = Vec::new();
                for body in bodies {
                    let body = self.after(&mut parts, |this| this.located(body))?;
                    parts.extend(body);
                }
                let length =
                    self.after(&mut parts, |this| length.as_ref().map(|length| this.number(length)).transpose())?;
                self.relation(*relation, parts.into_iter().chain(length))
            }
            BoardCall::FromCentre([from, to]) => {
                let mut middle = self.located(from).map(|body| self.middle_of(body, span))?;
                let other = self.after(&mut middle, |this| this.located(to))?;
                self.relation(Relation::Distance, middle.into_iter().chain(other))
            }
            BoardCall::HasWay { who, target, reach } => {
                let (who, target) =
                    (self.store(self.fighter(*who).who.number()), self.located(target)?.map(|part| self.store(part)));
                let (reach, cursor) = (self.number(reach).map(|reach| self.store(reach))?, self.cursor());
                self.board_op(Task::HasWay { who, target, reach }, cursor);
                Expr::Slot(cursor.answer)
            }
            BoardCall::Approach { walk, target, reach } => self.approach(walk, target, reach, span)?,
            BoardCall::WalkBy { walk, keys } => return self.walk_by(walk, keys, span).map(|()| Val::Nothing),
            BoardCall::Push { who, from, steps } => {
                let (fighter, from) = (self.fighter(*who), self.located(from)?.map(|part| self.store(part)));
                let (steps, cursor) = (self.number(steps).map(|steps| self.store(steps))?, self.cursor());
                self.moving(fighter, cursor, |mover| Task::Push { mover, from, steps })?;
                self.move_if_answered(fighter, cursor, None)?
            }
            BoardCall::Resize { who, space } => self.resize(self.fighter(*who), space)?,
        }))
    }

    pub fn relation(&self, relation: Relation, parts: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Relation(relation, self.bodies().board.clone(), parts.into_iter().collect())
    }

    /// Its `x`, `y` and space.
    pub fn body_of(&mut self, fighter: Fighter) -> [Expr; 3] {
        let [x, y, space] = self.bodies().parts.map(|part| self.load(&Stored::Each(part), fighter));
        let mut spaces = self.on_board.sizes[fighter.among.all()].iter().map(|[space, _]| *space);
        // A replay finds an area by trying a fighter of one square everywhere.
        let is_fixed = !self.rules.resizes && !self.on_board.is_showing_area;
        let certain = spaces.next().filter(|&first| is_fixed && spaces.all(|space| space == first));
        [x, y, certain.map_or(space, Expr::Number)]
    }

    pub fn located(&mut self, located: &'g Located) -> Result<[Expr; 3]> {
        match located {
            Located::Fighter(who) => Ok(self.body_of(self.fighter(*who))),
            Located::Square(term) => {
                let square = self.number(term)?;
                let [x, y] = [Arithmetic::Remainder, Arithmetic::Divide]
                    .map(|operator| self.arithmetic(operator, square.clone(), SQUARES_PER_ROW, &term.span));
                Ok([x, y, ONE])
            }
        }
    }

    /// The square at a body's centre, or the four around it.
    fn middle_of(&mut self, [x, y, space]: [Expr; 3], span: &Span) -> [Expr; 3] {
        let rest = self.arithmetic(Arithmetic::Subtract, space, ONE, span);
        let [inset, extra] = [Arithmetic::Divide, Arithmetic::Remainder]
            .map(|operator| self.arithmetic(operator, rest.clone(), Expr::Number(2), span));
        [(x, inset.clone()), (y, inset), (extra, ONE)]
            .map(|(left, right)| self.arithmetic(Arithmetic::Add, left, right, span))
    }

    fn resize(&mut self, fighter: Fighter, term: &'g Term) -> Result<Expr> {
        let (space, cursor) = (self.number(term).map(|space| self.store(space))?, self.cursor());
        let bounds = [(Comparison::Less, 1), (Comparison::Greater, limits::SPACE)];
        self.only_if(
            any_of(bounds.map(|(comparison, bound)| compared(comparison, Expr::Slot(space), Expr::Number(bound)))),
            |this| {
                this.refuse(bad_space(&term.span), &term.span);
                Ok(())
            },
        )?;
        self.moving(fighter, cursor, |mover| Task::Resize { mover, space })?;
        self.move_if_answered(fighter, cursor, Some(Expr::Slot(space)))
    }

    /// It is a push, unless the fighter gets a new space.
    fn move_if_answered(&mut self, fighter: Fighter, cursor: Cursor, space: Option<Expr>) -> Result<Expr> {
        self.only_if(Expr::Slot(cursor.answer), |this| {
            let movement = if space.is_some() { Movement::Resized } else { Movement::Pushed };
            this.move_to(fighter, [cursor.x, cursor.y].map(Expr::Slot).into_iter().chain(space));
            this.replay_marker(ReplayMarker::Moved(movement), Some(fighter));
            Ok(())
        })?;
        Ok(Expr::Slot(cursor.answer))
    }

    /// Sets the first parts of its body. In a `step` rule, any change ends the walk that the rule interrupts.
    pub fn move_to(&mut self, fighter: Fighter, parts: impl IntoIterator<Item = Expr>) {
        for (at, (part, value)) in self.bodies().parts.into_iter().zip(parts).enumerate() {
            if let Some(walk) = self.on_board.walk {
                let is_walker = compared(Comparison::Equal, fighter.who.number(), walk.walker.who.number());
                let stays_there = self.body_of(fighter).into_iter().zip(walk.last_stop).enumerate();
                let stays_there = stays_there
                    .map(|(axis, (old, slot))| Stmt::Set(slot, if axis == at { value.clone() } else { old }));
                let notes = vec![Stmt::Set(walk.has_moved, ONE), Stmt::only_if(is_walker, stays_there.collect())];
                let has_changed = compared(Comparison::Unequal, self.load(&Stored::Each(part), fighter), value.clone());
                self.out.push(Stmt::only_if(has_changed, notes));
            }
            self.save(&Stored::Each(part), fighter, value);
        }
    }

    /// Lets a replay draw where a loop's `where` holds, if that depends on where the loop's fighter stands.
    pub fn show_area(&mut self, condition: Option<&'g Term>, caught: Fighter) -> Result<()> {
        let Some(condition) = condition.filter(|_| self.purpose == Purpose::Replay && self.program.bodies.is_some())
        else {
            return Ok(());
        };
        self.on_board.is_showing_area = true;
        let (statements, holds) = self.captured(|this| this.untold(|this| this.number(condition)))?;
        self.on_board.is_showing_area = false;
        let x = self.body_of(caught)[0].clone();
        fn mentions(expr: &Expr, part: &Expr) -> bool {
            expr == part || expr.parts().any(|inner| mentions(inner, part))
        }
        self.out
            .extend((statements.is_empty() && mentions(&holds, &x)).then(|| Stmt::Area(caught.who, Box::new(holds))));
        Ok(())
    }
}
