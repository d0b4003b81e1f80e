//! In a melee: who is there from the start, and who joins later.

use super::groups::has;
use super::lowering::{Arrivals, Lowering, Melee, Stored, compared};
use super::value::{Fighter, ONE};
use crate::diagnostic::Result;
use crate::dice::Comparison;
use crate::program::{Arithmetic, Expr, Filling, GroupOp, ReplayMarker};

impl Lowering<'_> {
    /// With `can_stand_up`, the fallen are tested again when their state changes.
    pub fn begin_melee(&mut self, can_stand_up: bool) {
        let (scenario, everyone) = (self.scenario, self.program.line_ups.everyone());
        let has_latecomers = scenario.has_arrivals() || !self.program.line_ups.fights.is_empty();
        let keeps_places =
            can_stand_up || has_latecomers || scenario.conditions.iter().any(|condition| condition.has_source());
        let at_first = if has_latecomers { Filling::Nobody } else { Filling::All };
        let arrivals = scenario.has_arrivals().then(|| {
            let rounds_left = self.slots_for(everyone);
            self.out.push(GroupOp::Forget(rounds_left).into());
            Arrivals { waiting: self.new_group(Filling::Nobody), due: self.new_group(Filling::Nobody), rounds_left }
        });
        self.melee = Some(Melee {
            standing: self.new_group(at_first),
            touched: self.new_group(Filling::All),
            first_losses: [0, 1]
                .map(|side| (self.program.line_ups.rows(side).len() > 1).then(|| self.store(Expr::Number(0)))),
            fallen: (can_stand_up || self.rules.names_fallen).then(|| self.new_group(Filling::Nobody)),
            touched_fallen: can_stand_up.then(|| self.new_group(Filling::Nobody)),
            arrived: has_latecomers.then(|| self.new_group(Filling::Nobody)),
            survivors: has_latecomers.then(|| self.new_group(Filling::All)),
            placed: keeps_places.then(|| self.new_group(at_first)),
            arrivals,
            watched: Default::default(),
            judged_side: None,
            needs_retest: false,
            changes_fallen: false,
            stored: Vec::new(),
            remembered: Default::default(),
        });
    }

    /// Each newcomer to a fight joins it, or begins to wait.
    pub fn bring_in(&mut self, side: usize, fight: usize) -> Result<()> {
        let &mut Melee { arrived: Some(_), placed, arrivals, .. } = self.melee() else { return Ok(()) };
        let newcomers = self.program.line_ups.in_fight(side, fight);
        newcomers.all().for_each(|fighter| self.mark(placed, Fighter::known(fighter), true));
        let formulas = self.rules.duel.as_ref().and_then(|duel| duel.arrives.as_ref());
        let Some((Arrivals { waiting, due, rounds_left }, formulas)) = arrivals.zip(formulas) else {
            newcomers.all().for_each(|fighter| self.join(Fighter::known(fighter)));
            return Ok(());
        };
        self.holder = "`arrives`".into();
        self.each_of(newcomers, |this| {
            let (me, span, round) = (this.cast[0], &formulas[side].span, this.number(&formulas[side])?);
            let round = this.fixed(round);
            let is = |comparison: Comparison, number: i64| compared(comparison, round.clone(), Expr::Number(number));
            this.only_if(is(Comparison::Less, 0), |this| {
                this.refuse(
                    span.error("a fighter cannot arrive in a round below 0")
                        .hint("1 is from the start, and 0 waits for `summon`"),
                    span,
                );
                Ok(())
            })?;
            this.only_if(is(Comparison::Equal, 1), |this| {
                this.join(me);
                Ok(())
            })?;
            this.mark_if(is(Comparison::Unequal, 1), waiting, me, true);
            this.only_if(is(Comparison::Greater, 1), |this| {
                this.mark(due, me, true);
                this.put(rounds_left, me, round.clone());
                Ok(())
            })
        })
    }

    fn join(&mut self, fighter: Fighter) {
        let &mut Melee { standing, arrived, touched, .. } = self.melee();
        [Some(standing), arrived, Some(touched)].into_iter().for_each(|group| self.mark(group, fighter, true));
    }

    fn arrive_if(&mut self, condition: Expr, fighter: Fighter, Arrivals { waiting, due, .. }: Arrivals) -> Result<()> {
        self.only_if(condition, |this| {
            [waiting, due].into_iter().for_each(|group| this.mark(group, fighter, false));
            this.join(fighter);
            this.replay_marker(ReplayMarker::Arrives, Some(fighter));
            Ok(())
        })
    }

    pub fn summon(&mut self, fighter: Fighter) -> Result<()> {
        let arrivals = self.melee().arrivals.expect("only a fight with arrivals has `summon`");
        self.arrive_if(has(arrivals.waiting, fighter), fighter, arrivals)?;
        self.place_latecomers(ONE)
    }

    /// At the start of a round.
    pub fn arrivals(&mut self) -> Result<()> {
        let Some(arrivals) = self.melee().arrivals else { return Ok(()) };
        let were_due = if self.rules.board.is_some() { self.fixed(Expr::Count(arrivals.due)) } else { ONE };
        self.change_rounds_left(Arithmetic::Subtract, ONE, |this, fighter, left| {
            this.arrive_if(compared(Comparison::Equal, left, Expr::Number(0)), fighter, arrivals)
        })?;
        self.place_latecomers(were_due)
    }

    /// For each who is due. `then` is given it, with the rounds that are then left.
    pub fn change_rounds_left(
        &mut self,
        operator: Arithmetic,
        amount: Expr,
        then: impl Fn(&mut Self, Fighter, Expr) -> Result<()>,
    ) -> Result<()> {
        let Some(Arrivals { due, rounds_left, .. }) = self.melee().arrivals else { return Ok(()) };
        let (unseen, stored, scenario) = (self.copy_of(due), Stored::Each(rounds_left), self.scenario);
        self.drain(unseen, |this, fighter| {
            let left = this.load(&stored, fighter);
            let changed = this.arithmetic(operator, left.clone(), amount, &scenario.sizes[0].span);
            this.save(&stored, fighter, changed);
            then(this, fighter, left)
        })
    }
}
