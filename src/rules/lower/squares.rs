//! Loops over `squares`, and ranking positions by the keys after a `by`.

use std::sync::Arc;

use super::lowering::Lowering;
use super::value::{ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::limits;
use crate::program::{Arithmetic, Cursor, Expr, Slot, Stmt, Task};
use crate::rules::resolve::{Kind, Pass, Term};

/// A local holds a square as its `x`, plus this times its `y`.
pub const SQUARES_PER_ROW: Expr = Expr::Number(ROW);
const ROW: i64 = limits::MAP_SIDE as i64;

impl<'g> Lowering<'g> {
    pub fn square_loop(&mut self, pass: &'g Pass, most: Option<&'g Term>, span: &Span) -> Result<()> {
        let bind =
            |this: &mut Self, square: Expr| this.bind(pass.local, Val::Number(square), Kind::Square.into(), span);
        if pass.condition.is_none() && pass.keys.is_empty() && most.is_none() {
            return self
                .each_square(span, |this, square| bind(this, square).and_then(|()| this.body(&pass.body).map(drop)));
        }
        let most = most.map_or(Ok(Expr::Number(ROW * ROW)), |most| self.number(most))?;
        let (most, cursor) = (self.store(most), self.cursor());
        self.set(cursor.length, 0);
        self.untold(|this| {
            this.each_square(span, |this, square| {
                bind(this, square.clone())?;
                this.provided(pass.condition.as_ref(), span, |this| {
                    let keys = this.keys(&pass.keys)?;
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
        self.each_spot(cursor, span, |this| {
            let row = this.arithmetic(Arithmetic::Multiply, Expr::Slot(cursor.y), SQUARES_PER_ROW, span);
            let square = this.arithmetic(Arithmetic::Add, row, Expr::Slot(cursor.x), span);
            bind(this, square).and_then(|()| this.body(&pass.body).map(drop))
        })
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
