//! Who `me`, `foe` and a loop's fighter are, as far as is certain before the fight.

use super::lowering::{Lowering, compared, holds};
use super::value::{Fighter, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::program::{Expr, Fighters, NOBODY, Somebody, Stmt};
use crate::rules::resolve::{Cast, Form, FormulaId, Term, Who, WithStored};

impl<'g> Lowering<'g> {
    pub fn fighter(&self, who: Who) -> Fighter {
        match who {
            Who::Me => self.cast[0],
            Who::Foe => self.cast[1],
            Who::First(1) if let Some(series) = self.series => {
                let among = self.program.line_ups.sides[1];
                Fighter { who: Somebody::In(series.first_rival), among, may_have_fallen: true }.narrowed(among)
            }
            Who::First(side) => Fighter::first_of(self.program.line_ups.sides[side]),
            Who::Local(local) => self.loop_fighters[&local],
        }
    }

    pub fn as_cast<T>(&mut self, cast: [Fighter; 2], lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.cast, cast);
        let lowered = lower(self);
        self.cast = outer;
        lowered
    }

    /// Outside a turn, `foe` is the first of the other line-up.
    pub fn as_me<T>(&mut self, me: Fighter, lower: impl FnOnce(&mut Self) -> T) -> T {
        let other = 1 - self.program.line_ups.side_of(me.among.start);
        self.as_cast([me, self.fighter(Who::First(other))], lower)
    }

    pub fn as_first<T>(&mut self, side: usize, lower: impl FnOnce(&mut Self) -> T) -> T {
        self.as_me(self.fighter(Who::First(side)), lower)
    }

    pub fn cast_of(&self, cast: Cast) -> [Fighter; 2] {
        cast.map(|who| self.fighter(who))
    }

    /// Lowers something once for each of the runs of fighters that this one may be in. They are in order.
    pub fn by_cases(
        &mut self,
        fighter: Fighter,
        cases: &[Fighters],
        span: &Span,
        lower: impl Fn(&mut Self, usize, Fighter) -> Result<Val>,
    ) -> Result<Val> {
        let is_case = |_: &mut Self, at: usize| {
            let end = Expr::Number(cases[at].end as i64);
            Ok(if at + 1 == cases.len() { ONE } else { compared(Comparison::Less, fighter.who.number(), end) })
        };
        let value = self.choose(cases.len(), span, is_case, |this, at| lower(this, at, fighter.narrowed(cases[at])))?;
        Ok(match value {
            Val::Number(Expr::Choose(arms)) if arms.iter().all(|[_, value]| *value == arms[0][1]) => {
                Val::Number(arms[0][1].clone())
            }
            value => value,
        })
    }

    /// Lowers some statements once for each side. It emits nothing if neither has any.
    pub fn by_side(
        &mut self,
        fighter: Fighter,
        span: &Span,
        lower: impl Fn(&mut Self, usize, Fighter) -> Result<()>,
    ) -> Result<()> {
        let sides = self.program.line_ups.sides;
        self.by_cases(fighter, &sides, span, |this, side, fighter| lower(this, side, fighter).map(|()| Val::Nothing))?;
        self.out.pop_if(|last| matches!(last, Stmt::Choose(arms) if arms.iter().all(|arm| arm.body.is_empty())));
        Ok(())
    }

    pub fn with_stored(&mut self, stored: &'g WithStored, span: &Span) -> Result<Val> {
        let (number, sides) = (self.number(&stored.fighter)?, self.program.line_ups.sides);
        let who = self.store(number);
        let fighter =
            Fighter { who: Somebody::In(who), among: self.program.line_ups.everyone(), may_have_fallen: true };
        let on_either_side = |this: &mut Self| {
            this.by_cases(fighter, &sides, span, |this, side, fighter| {
                this.loop_fighters.insert(stored.cases[side].0, fighter);
                this.body(&stored.cases[side].1)
            })
        };
        let is_nobody = holds(who, Comparison::Equal, NOBODY);
        if stored.allows_nobody {
            let is_case = |_: &mut Self, arm: usize| Ok(if arm == 0 { is_nobody.clone() } else { ONE });
            return self.choose(2, span, is_case, |this, arm| {
                if arm == 0 { Ok(Val::Number(Expr::Number(0))) } else { on_either_side(this) }
            });
        }
        let (span, name) = (&stored.fighter.span, stored.fighter.span.text());
        let error =
            span.error(format!("`{name}` is `nobody` here")).hint(format!("test it first, with `{name} != nobody`"));
        self.only_if(is_nobody, |this| {
            this.refuse(error, span);
            Ok(())
        })?;
        on_either_side(self)
    }

    /// Lowers something once for each row that the fighter may be of.
    pub fn by_row(
        &mut self,
        fighter: Fighter,
        span: &Span,
        lower: impl Fn(&mut Self, usize, Fighter) -> Result<Val>,
    ) -> Result<Val> {
        let line_ups = &self.program.line_ups;
        let first = line_ups.squads(fighter.among).next().expect("every fighter is in a squad");
        if first.fighters == fighter.among {
            return lower(self, first.row, fighter);
        }
        let (rows, cases): (Vec<usize>, Vec<Fighters>) =
            line_ups.squads(fighter.among).map(|squad| (squad.row, squad.fighters)).unzip();
        self.by_cases(fighter, &cases, span, |this, at, fighter| lower(this, rows[at], fighter))
    }

    /// Reads the formula that a param or a column leads to, and hands its value on. A fighter who may
    /// be of several rows has a formula for each, so `then` gets even lists that differ in length.
    pub fn through(
        &mut self,
        term: &'g Term,
        read: impl Fn(&mut Self, FormulaId) -> Result<Val>,
        then: impl Fn(&mut Self, Val) -> Result<Val>,
    ) -> Result<Val> {
        let both = |this: &mut Self, formula: FormulaId, cast: [Fighter; 2]| {
            let value = this.as_cast(cast, |this| read(this, formula))?;
            then(this, value)
        };
        match &term.form {
            Form::Formula(formula, cast) => both(self, *formula, self.cast_of(*cast)),
            Form::Column { cast, cells } => {
                let [owner, foe] = self.cast_of(*cast);
                self.by_row(owner, &term.span, |this, row, owner| both(this, cells[&row], [owner, foe]))
            }
            Form::Field { record, cells } => {
                self.by_record(record, cells, |this, formula| both(this, formula, this.cast))
            }
            _ => {
                let value = self.deeper(&term.span, |this| this.form(term))?;
                then(self, value)
            }
        }
    }

    /// Something that each of these fighters does outside a turn, in line-up order.
    pub fn each_of(&mut self, fighters: Fighters, lower: impl Fn(&mut Self) -> Result<()>) -> Result<()> {
        let line_ups = self.program.line_ups.clone();
        for among in line_ups.squads(fighters).map(|squad| squad.fighters) {
            if among.count() == 1 {
                self.as_me(Fighter::known(among.start), &lower)?;
                continue;
            }
            let who = self.store(Expr::Number(among.start as i64));
            self.own_loop(Expr::Number(among.count() as i64), |this| {
                this.as_me(Fighter { who: Somebody::In(who), among, may_have_fallen: true }, &lower)?;
                this.add_one(who);
                Ok(())
            })?;
        }
        Ok(())
    }
}
