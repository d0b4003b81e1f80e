//! Loops over `squares`, and ranking positions by the keys after a `by`.

use std::sync::Arc;

use super::lowering::{Lowering, holds};
use super::value::{ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::limits;
use crate::program::{Among, Arithmetic, Cursor, Expr, Slot, Stmt, Task};
use crate::rules::resolve::{Kind, Pass, Term};
use crate::scenario::PlayPolicy;

/// A local holds a square as its `x`, plus this times its `y`.
pub const SQUARES_PER_ROW: Expr = Expr::Number(ROW);
const ROW: i64 = limits::MAP_SIDE as i64;

impl<'g> Lowering<'g> {
    pub fn square_loop(&mut self, pass: &'g Pass, most: Option<&'g Term>, span: &Span) -> Result<()> {
        if pass.condition.is_none() && pass.keys.is_empty() && most.is_none() {
            return self.each_square(span, |this, square| this.on_square(pass, square, span));
        }
        let most = most.map_or(Ok(Expr::Number(ROW * ROW)), |most| self.number(most))?;
        let cursor = self.ranked_squares(pass, &pass.keys, most, span)?;
        self.each_spot(cursor, span, |this| {
            let square = this.square_at(cursor, span);
            this.on_square(pass, square, span)
        })
    }

    pub fn choose_square(&mut self, pass: &'g Pass, span: &Span) -> Result<()> {
        let way = self.way_of(0);
        let (keys, most) = (
            if way == PlayPolicy::Random { &[] } else { &pass.keys[..] },
            if way.is_strong() { limits::CHOSEN_SQUARES } else { 1 },
        );
        let cursor = self.ranked_squares(pass, keys, Expr::Number(most as i64), span)?;
        let (allowed, squares): (Slot, Vec<Slot>) =
            (self.store(Expr::Number(0)), (0..most).map(|_| self.slot()).collect());
        for (place, &slot) in (0..).zip(&squares) {
            self.only_if(holds(cursor.length, Comparison::AtLeast, place + 1), |this| {
                this.board_op(Task::Next, cursor);
                let square = this.square_at(cursor, span);
                this.out.push(Stmt::Set(slot, square));
                this.set(allowed, (2 << place) - 1);
                Ok(())
            })?;
        }
        self.only_if(Expr::Slot(allowed), |this| {
            let mut square = Expr::Slot(squares[0]);
            if way.is_strong() {
                let first = this.store(ONE);
                let taken = this.pick_among(Among::Squares(squares[0]), [allowed, first], span);
                let place = this.arithmetic(Arithmetic::Add, Expr::Slot(taken), ONE, span);
                square =
                    Expr::Index(squares.iter().copied().map(Expr::Slot).collect(), Box::new(place), this.site(span));
            }
            this.breakable(&pass.body, span, |this| this.on_square(pass, square, span))
        })
    }

    fn on_square(&mut self, pass: &'g Pass, square: Expr, span: &Span) -> Result<()> {
        self.bind(pass.local, Val::Number(square), Kind::Square.into(), span)?;
        self.body(&pass.body).map(drop)
    }

    fn square_at(&mut self, cursor: Cursor, span: &Span) -> Expr {
        let row = self.arithmetic(Arithmetic::Multiply, Expr::Slot(cursor.y), SQUARES_PER_ROW, span);
        self.arithmetic(Arithmetic::Add, row, Expr::Slot(cursor.x), span)
    }

    /// Lists the best so many of those that meet the loop's `where`.
    fn ranked_squares(&mut self, pass: &'g Pass, keys: &'g [Term], most: Expr, span: &Span) -> Result<Cursor> {
        let (most, cursor) = (self.store(most), self.cursor());
        self.set(cursor.length, 0);
        self.untold(|this| {
            this.each_square(span, |this, square| {
                this.bind(pass.local, Val::Number(square.clone()), Kind::Square.into(), span)?;
                this.provided(pass.condition.as_ref(), span, |this| {
                    let keys = this.keys(keys)?;
                    for (slot, operator) in [(cursor.x, Arithmetic::Remainder), (cursor.y, Arithmetic::Divide)] {
                        let part = this.arithmetic(operator, square.clone(), SQUARES_PER_ROW, span);
                        this.out.push(Stmt::Set(slot, part));
                    }
                    this.board_op(Task::Rank { keys, most }, cursor);
                    Ok(())
                })
            })
        })?;
        self.board_op(Task::Sort, cursor);
        Ok(cursor)
    }

    fn each_square(&mut self, span: &Span, each: impl FnOnce(&mut Self, Expr) -> Result<()>) -> Result<()> {
        let floor =
            self.bodies().board.map.floor().map(|square| Expr::Number(i64::from(square.y) * ROW + i64::from(square.x)));
        let floor: Arc<[Expr]> = floor.collect();
        let place = self.store(ONE);
        self.looped(Some(Expr::Number(floor.len() as i64)), 1, span, |this| {
            let square = Expr::Index(floor, Box::new(Expr::Slot(place)), this.site(span));
            let square = this.fixed(square);
            this.add_one(place);
            each(this, square)
        })
    }

    /// Goes through the cursor's list.
    pub fn each_spot(&mut self, cursor: Cursor, span: &Span, each: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.looped(Some(Expr::Slot(cursor.length)), 1, span, |this| {
            this.board_op(Task::Next, cursor);
            each(this)
        })
    }

    /// As [`Task::Rank`] takes them.
    pub fn keys(&mut self, keys: &'g [Term]) -> Result<Vec<(Slot, bool)>> {
        let stored = keys.iter().map(|key| {
            let [top, bottom] = self.amount(key)?;
            let rank = if key.is_fraction() { self.arithmetic(Arithmetic::Ratio, top, bottom, &key.span) } else { top };
            Ok((self.store(rank), key.is_fraction()))
        });
        stored.collect()
    }
}
