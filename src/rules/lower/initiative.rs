//! The order of turns in a melee, and whether initiative is only a matter of luck.

use super::lowering::Lowering;
use super::value::{Amount, Fighter, ONE};
use crate::diagnostic::{Result, Span};
use crate::dice::{Pool, Reading};
use crate::program::{Arithmetic, Expr, GroupOp, ReplayMarker, Somebody, Stmt, TurnOrder};
use crate::rules::resolve::Term;

/// At most one roll that depends on nothing, and a number to add.
#[derive(PartialEq)]
struct PlainInitiative(Option<(Pool<Expr>, Reading<Expr>)>, i64);

impl<'g> Lowering<'g> {
    pub fn settle_order(&mut self, turn_order: &TurnOrder, formulas: Option<&'g [Term; 2]>, span: &Span) -> Result<()> {
        self.holder = "`initiative`".into();
        let ranked = self.melee().placed.unwrap_or(turn_order.standing);
        let ranks = self.new_ranks(turn_order.order.fighters, formulas.into_iter().flatten());
        for (side, formula) in self.program.line_ups.sides.into_iter().zip(formulas.into_iter().flatten()) {
            let unranked = self.copy_of(ranked.narrowed(side));
            self.drain(unranked, |this, fighter| {
                this.replay_marker(ReplayMarker::Initiative, Some(fighter));
                let amount = this.as_me(fighter, |this| this.contender(formula, "initiative"))?;
                this.rank(ranks, fighter, amount, span);
                Ok(())
            })?;
        }
        self.out.push(GroupOp::Order { into: turn_order.order, of: ranked, by: ranks }.into());
        self.replay_marker(ReplayMarker::Order(turn_order.order), None);
        Ok(())
    }

    /// Whether everyone rolls alike, so that every order is as likely as any other.
    pub fn is_fair_shuffle(&mut self, formulas: Option<&'g [Term; 2]>) -> Result<bool> {
        let (Some(formulas), line_ups) = (formulas, self.program.line_ups.clone()) else { return Ok(true) };
        self.holder = "`initiative`".into();
        let (who, mut shared) = (Somebody::In(self.slot()), None);
        for among in line_ups.squads(line_ups.everyone()).map(|squad| squad.fighters) {
            let (me, formula) =
                (Fighter { who, among, may_have_fallen: false }, &formulas[line_ups.side_of(among.start)]);
            let Some(own) = self.plain_initiative(|this| this.as_me(me, |this| this.amount(formula)))? else {
                return Ok(false);
            };
            if shared.as_ref().is_some_and(|shared| *shared != own) {
                return Ok(false);
            }
            shared = Some(own);
        }
        Ok(true)
    }

    /// Whether the two sides of a duel roll alike.
    pub fn is_toss_up(&mut self, formulas: &'g [Term; 2]) -> Result<bool> {
        let [a, b] =
            [0, 1].map(|side| self.plain_initiative(|this| this.as_first(side, |this| this.amount(&formulas[side]))));
        Ok(a?.zip(b?).is_some_and(|(a, b)| a == b))
    }

    fn plain_initiative(&mut self, lower: impl FnOnce(&mut Self) -> Result<Amount>) -> Result<Option<PlainInitiative>> {
        let (statements, [top, bottom]) = self.captured(lower)?;
        Ok(self.as_plain(&statements, &top).filter(|_| bottom == ONE))
    }

    fn as_plain(&self, statements: &[Stmt], value: &Expr) -> Option<PlainInitiative> {
        let (rolled, added) = match value {
            Expr::Number(number) => return statements.is_empty().then_some(PlainInitiative(None, *number)),
            Expr::Arithmetic(Arithmetic::Add, parts, _) => (&parts[0], parts[1].number()?),
            rolled => (rolled, 0),
        };
        let [Stmt::Roll(roll)] = statements else { return None };
        let roll = &self.program.rolls[*roll];
        let [(slot, reading)] = &roll.readings[..] else { return None };
        let is_plain = roll.fixed_pool().is_some()
            && *rolled == Expr::Slot(*slot)
            && roll.inputs().all(|input| input.number().is_some());
        is_plain.then(|| PlainInitiative(Some((roll.pool.clone(), reading.clone())), added))
    }
}
