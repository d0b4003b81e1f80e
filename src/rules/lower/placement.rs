//! Putting the fighters on a board, and what each may do with the squares of the others.

use std::cmp::Reverse;

use super::constants::{leaders, of_rows};
use super::lowering::{Lowering, Stored};
use super::value::{Fighter, ONE, Val};
use crate::board::{Contact, NOWHERE};
use crate::diagnostic::{Error, Result, Span, grouped};
use crate::limits;
use crate::ordering::Order;
use crate::program::{
    BoardOp, Bodies, Contacts, Cursor, Expr, Fighters, Movement, Mover, ReplayMarker, Somebody, Stmt, Task,
};
use crate::rules::resolve::{ResolvedBoard, Status, Term};

pub fn bad_space(span: &Span) -> Error {
    let message = format!("a fighter's space must be from 1 to the limit of {}", grouped(limits::SPACE as u64));
    span.error(message)
        .hint("it is the side of a square, so 2 fills four squares; `max(me.size, 1)` gives the smallest one")
}

impl<'g> Lowering<'g> {
    pub fn board(&self) -> &'g ResolvedBoard {
        self.rules.board.as_ref().expect("only a fight on a board has bodies")
    }

    pub fn bodies(&self) -> &Bodies {
        self.program.bodies.as_ref().expect("only a fight on a board has bodies")
    }

    pub fn begin_board(&mut self) -> Result<()> {
        let Some(ResolvedBoard { board, .. }) = &self.rules.board else { return Ok(()) };
        let line_ups = self.program.line_ups.clone();
        let (parts, standing) = ([(); 3].map(|()| self.slots_for(line_ups.everyone())), self.melee().standing);
        self.program.bodies = Some(Bodies { board: board.clone(), parts, standing, lists: 0 });
        for squad in line_ups.squads(line_ups.everyone()) {
            let size = self.size_of_row(squad.row, line_ups.side_of(squad.fighters.start))?;
            self.on_board.sizes.resize(squad.fighters.end, size);
        }
        self.on_board.counts =
            self.rules.approaches.then(|| [[0; 4]; 2].map(|side| side.map(|none| self.store(Expr::Number(none)))));
        Ok(())
    }

    /// Its space and its crowd.
    fn size_of_row(&self, row: usize, side: usize) -> Result<[i64; 2]> {
        let (ResolvedBoard { name, board, space, crowd, .. }, mut rows) =
            (self.board(), leaders(self.scenario, self.pairing));
        rows[side] = row;
        let value = |terms: &Option<[Term; 2]>, key: &str, most: i64, refusal: fn(&Span) -> Error| {
            let Some(term) = terms.as_ref().map(|terms| &terms[side]) else { return Ok(None) };
            match of_rows(self.scenario, self.rules, term, key, self.pairing, rows, side)? {
                value if (1..=most).contains(&value) => Ok(Some(value)),
                value => Err(refusal(&term.span).note(format!("it is {value} for {}", self.scenario.row(row).label()))),
            }
        };
        let too_few =
            |span: &Span| span.error("`crowd` must be at least 1").hint("it counts every fighter in a square");
        let (space, crowd) =
            (value(space, "space", limits::SPACE, bad_space)?.unwrap_or(1), value(crowd, "crowd", i64::MAX, too_few)?);
        if !board.can_start(space as i32, side) {
            let (row, letter) = (self.scenario.row(row).label(), ['a', 'b'][side]);
            let message = format!(
                "{row} fills {space} by {space} squares, and does not fit at the start of side {letter} on the map `{}`",
                name.value
            );
            return Err(name
                .span
                .error(message)
                .hint(format!("clear that much floor around an `{letter}`, or leave the pairing out with `pairs`")));
        }
        Ok([space, crowd.unwrap_or(i64::MAX)])
    }

    /// As a fight begins, everyone in it is placed anew.
    pub fn place_fighters(&mut self, fight: usize) -> Result<()> {
        let Some(Bodies { parts, .. }) = self.program.bodies else { return Ok(()) };
        for fighter in parts[0].fighters.all() {
            let starts = [NOWHERE.into(), 0, self.on_board.sizes[fighter][0]];
            parts.iter().zip(starts).for_each(|(part, start)| self.set(part.slot(fighter), start));
        }
        let in_fight = [0, 1].map(|side| self.program.line_ups.in_fight(side, fight));
        self.place(in_fight, self.program.line_ups.is_repeated)
    }

    /// Fighters may stand on a latecomer's start by then, so it takes the nearest free position.
    pub fn place_latecomers(&mut self, are_any: Expr) -> Result<()> {
        if self.program.bodies.is_none() {
            return Ok(());
        }
        self.only_if(are_any, |this| this.place(this.program.line_ups.sides, true))
    }

    /// Places those who have arrived and are not on the board, the largest first.
    fn place(&mut self, sides: [Fighters; 2], overflows: bool) -> Result<()> {
        let (name, holder) = (&self.board().name, std::mem::take(&mut self.holder));
        let mut squads: Vec<_> = sides.iter().flat_map(|&side| self.program.line_ups.squads(side)).collect();
        squads.order_by_key(|squad| Reverse(self.on_board.sizes[squad.fighters.start][0]));
        for squad in squads {
            let (side, row) =
                (self.program.line_ups.side_of(squad.fighters.start), self.scenario.row(squad.row).label());
            let (letter, refusal) = (['a', 'b'][side], self.site(&name.span));
            let (place, hint) = match overflows {
                true => (String::new(), "draw a larger map, or field fewer fighters".to_owned()),
                false => (
                    format!(" at the start of side {letter}"),
                    format!("mark more squares with `{letter}`, or field fewer fighters"),
                ),
            };
            let error = name.span.error(format!("there is no room left for {row}{place} on the map `{}`", name.value));
            self.program.refusals.insert(refusal.0, if overflows { error.too_large() } else { error }.hint(hint));
            let cursor = self.cursor();
            self.each_of(squad.fighters, |this| {
                let me = this.cast[0];
                this.only_if(this.has_status(me, Status::Arrived), |this| {
                    this.moving(me, cursor, |mover| Task::Place { mover, side, overflows, refusal })?;
                    this.replay_marker(ReplayMarker::Moved(Movement::Placed), Some(me));
                    Ok(())
                })
            })?;
        }
        self.holder = holder;
        Ok(())
    }

    pub fn cursor(&mut self) -> Cursor {
        let [x, y, cost, answer, length] = [(); 5].map(|()| self.slot());
        let lists = &mut self.program.bodies.as_mut().expect("only a fight on a board has bodies").lists;
        *lists += 1;
        Cursor { x, y, cost, answer, length, list: *lists - 1 }
    }

    pub fn board_op(&mut self, task: Task, cursor: Cursor) {
        self.out.push(Stmt::Board(Box::new(BoardOp { task, cursor })));
    }

    /// Emits a task in which the others may be in the fighter's way.
    pub fn moving(&mut self, fighter: Fighter, cursor: Cursor, task: impl Fn(Mover) -> Task) -> Result<()> {
        let (who, line_ups) = (self.store(fighter.who.number()), self.program.line_ups.clone());
        let lowered = self.by_row(fighter, &self.board().name.span, |this, _, me| {
            let contacts = line_ups.squads(line_ups.everyone()).map(|squad| {
                this.untold(|this| this.as_me(me, |this| this.contacts(squad.fighters)))
                    .map(|contacts| (squad.fighters, contacts))
            });
            let mover = Mover {
                who,
                contacts: contacts.collect::<Result<_>>()?,
                crowd: this.on_board.sizes[me.among.start][1],
            };
            this.board_op(task(mover), cursor);
            Ok(Val::Nothing)
        });
        lowered.map(drop)
    }

    /// Of `me` with one squad. Where that is certain, as it is for most games, it costs nothing in a fight.
    fn contacts(&mut self, squad: Fighters) -> Result<Contacts> {
        let unknown = Fighter { who: Somebody::In(self.slot()), among: squad, may_have_fallen: false };
        if let (statements, Expr::Number(contact)) = self.captured(|this| this.contact(unknown))?
            && statements.is_empty()
        {
            return Ok(Contacts::Same(Contact::ALL[contact as usize]));
        }
        let (values, unseen) = (self.slots_for(squad), self.copy_of(self.standing(squad)));
        self.drain(unseen, |this, other| {
            this.contact(other).map(|contact| this.save(&Stored::Each(values), other, contact))
        })?;
        Ok(Contacts::Each(values))
    }

    /// As a [`Contact`]'s number.
    fn contact(&mut self, other: Fighter) -> Result<Expr> {
        let [own_side, side] = [self.cast[0], other].map(|fighter| self.program.line_ups.side_of(fighter.among.start));
        let (resolved, span) = (&self.board().contacts[own_side][side], &self.board().name.span);
        self.loop_fighters.insert(resolved.other, other);
        let outer = self.on_board.other.replace(other.who);
        let cases = [
            (&resolved.shares, false, Contact::Shares),
            (&resolved.passes, own_side == side, Contact::Passes),
            (&None, true, Contact::Blocks),
        ];
        let holds = |this: &mut Self, arm: usize| match cases[arm] {
            (Some(condition), ..) => this.number(condition),
            (None, by_default, _) => Ok(if by_default { ONE } else { Expr::Number(0) }),
        };
        let contact =
            self.choose(cases.len(), span, holds, |_, arm| Ok(Val::Number(Expr::Number(cases[arm].2 as i64))))?;
        self.on_board.other = outer;
        self.as_number(contact, span)
    }
}
