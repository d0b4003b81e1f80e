//! `allies`, `foes` and `everyone`: counting them, and looping over them.
//!
//! A loop copies its group and picks the members off one by one. So `take 2` costs two picks however
//! many stand, and only `where` and `by` look at them all.

use super::lowering::{Lowering, Stored, compared, negated};
use super::value::{Amount, Fighter, ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::program::{Among, Arithmetic, Expr, Fighters, Filling, Group, GroupOp, Preference, Ranks, Somebody, Stmt};
use crate::rules::resolve::{GroupLoop, GroupName, Pass, Status, Term};
use crate::scenario::PlayPolicy;

impl<'g> Lowering<'g> {
    pub fn standing(&self, among: Fighters) -> Group {
        self.melee.as_ref().expect("only a melee speaks of groups").standing.narrowed(among)
    }

    fn fighters_of(&self, group: &GroupName) -> Fighters {
        let sides = self.program.line_ups.sides;
        Fighters { start: sides[group.sides.start].start, end: sides[group.sides.end - 1].end }
    }

    /// `None` if it has everyone.
    fn with_status(&self, status: Status) -> Option<Group> {
        let melee = self.melee.as_ref().expect("only a melee speaks of groups");
        match status {
            Status::Standing => Some(melee.standing),
            Status::Fallen => melee.fallen,
            Status::Arrived => melee.arrived,
            Status::Waiting => melee.arrivals.map(|arrivals| arrivals.waiting),
        }
    }

    pub fn count_group(&self, group: &GroupName) -> Expr {
        let among = self.fighters_of(group);
        self.with_status(group.status)
            .map_or(Expr::Number(among.count() as i64), |group| Expr::Count(group.narrowed(among)))
    }

    pub fn has_status(&self, fighter: Fighter, status: Status) -> Expr {
        if self.on_board.other == Some(fighter.who) {
            return Expr::Number(matches!(status, Status::Standing | Status::Arrived).into());
        }
        self.with_status(status).map_or(ONE, |group| has(group, fighter))
    }

    pub fn stands(&self, fighter: Fighter) -> Expr {
        self.has_status(fighter, Status::Standing)
    }

    /// In a series, each fight's line-up counts from 1.
    pub fn place_of(&mut self, fighter: Fighter, span: &Span) -> Expr {
        let line_ups = &self.program.line_ups;
        let side = line_ups.side_of(fighter.among.start);
        let before = |fighters: &Fighters| Expr::Number(fighters.start as i64 - 1);
        let is_in =
            |fight: &Fighters| compared(Comparison::AtLeast, fighter.who.number(), Expr::Number(fight.start as i64));
        let before = match &line_ups.fights[..] {
            [first, later @ ..] if side == 1 && !later.is_empty() => Expr::Choose(
                later.iter().rev().map(|fight| [is_in(fight), before(fight)]).chain([[ONE, before(first)]]).collect(),
            ),
            _ => before(&line_ups.sides[side]),
        };
        self.arithmetic(Arithmetic::Subtract, fighter.who.number(), before, span)
    }

    /// It does nothing with no group.
    pub fn mark(&mut self, group: impl Into<Option<Group>>, fighter: Fighter, is_in: bool) {
        self.out.extend(group.into().map(|group| GroupOp::Mark { group, who: fighter.who, is_in }.into()));
    }

    pub fn new_group(&mut self, with: Filling) -> Group {
        let group = self.group();
        self.fill_group(group, with);
        group
    }

    pub fn fill_group(&mut self, group: Group, with: Filling) {
        self.out.push(GroupOp::Fill(group, with).into());
    }

    pub fn copy_of(&mut self, group: Group) -> Group {
        let copy = self.group().narrowed(group.among);
        self.fill_group(copy, Filling::MembersOf(group));
        copy
    }

    pub fn pick(&mut self, from: Group, by: Preference, removes: bool) -> Fighter {
        let into = self.slot();
        self.out.push(GroupOp::Pick { into, from, by, removes }.into());
        Fighter { who: Somebody::In(into), among: from.among, may_have_fallen: false }
    }

    /// Empties the group, in line-up order.
    pub fn drain(&mut self, group: Group, each: impl FnOnce(&mut Self, Fighter) -> Result<()>) -> Result<()> {
        self.own_loop(Expr::Count(group), |this| {
            let fighter = this.pick(group, Preference::Earliest, true);
            each(this, fighter)
        })
    }

    pub fn new_ranks<'t>(&mut self, among: Fighters, mut terms: impl Iterator<Item = &'t Term>) -> Ranks {
        let values = self.slots_for(among);
        self.out.push(GroupOp::Forget(values).into());
        Ranks { values, are_fractions: terms.any(Term::is_fraction), is_reversed: false }
    }

    pub fn rank(&mut self, ranks: Ranks, fighter: Fighter, [top, bottom]: Amount, span: &Span) {
        let rank = if ranks.are_fractions { self.arithmetic(Arithmetic::Ratio, top, bottom, span) } else { top };
        self.put(ranks.values, fighter, rank);
    }

    pub fn group_loop(&mut self, over: &'g GroupLoop) -> Result<()> {
        let (among, span) = (self.fighters_of(&over.group), &over.span);
        let members = self.group().narrowed(among);
        self.fill_group(members, self.with_status(over.group.status).map_or(Filling::All, Filling::MembersOf));
        let first = &over.passes[0];
        let way = over.is_choice.then(|| self.way_of(0));
        let (keys, is_random) =
            if way == Some(PlayPolicy::Random) { (0, true) } else { (first.keys.len(), over.is_random) };
        let ranks: Vec<Ranks> =
            (0..keys).map(|key| self.new_ranks(among, over.passes.iter().map(|pass| &pass.keys[key]))).collect();
        if !ranks.is_empty() || first.condition.is_some() {
            let unseen = self.copy_of(members);
            self.looped(Some(Expr::Count(unseen)), 1, span, |this| {
                let fighter = this.pick(unseen, Preference::Earliest, true);
                this.in_pass(over, fighter, |this, pass| this.weigh(pass, members, &ranks, span))
            })?;
        }
        if let Some(way) = way {
            return self.only_if(compared(Comparison::AtLeast, Expr::Count(members), ONE), |this| {
                let left = if way.is_strong() { this.copy_of(members) } else { members };
                let mut fighter = this.pick_by(left, &ranks, is_random)?;
                if let (true, Somebody::In(habit)) = (way.is_strong(), fighter.who) {
                    fighter.who = Somebody::In(this.pick_among(Among::Fighters(members), [members.first, habit], span));
                }
                this.breakable(&first.body, span, |this| {
                    this.in_pass(over, fighter, |this, pass| this.body(&pass.body).map(drop))
                })
            });
        }
        let most = over.most.as_ref().map(|most| self.number(most)).transpose()?;
        let passes = most
            .map_or(Expr::Count(members), |most| self.arithmetic(Arithmetic::Min, Expr::Count(members), most, span));
        self.looped(Some(passes), first.body.acts.len(), span, |this| {
            let fighter = this.pick_by(members, &ranks, over.is_random)?;
            this.in_pass(over, fighter, |this, pass| {
                this.show_area(
                    pass.condition.as_ref().filter(|_| over.most.is_none()),
                    this.loop_fighters[&pass.local],
                )?;
                this.body(&pass.body).map(drop)
            })
        })
    }

    /// Takes a member out. Each key but the last leaves those who tie for the highest, and the last picks among them.
    pub fn pick_by(&mut self, members: Group, keys: &[Ranks], is_random: bool) -> Result<Fighter> {
        let (last, earlier) = match keys.split_last() {
            _ if is_random => (Preference::Random, keys),
            Some((&last, earlier)) => (Preference::Highest(last), earlier),
            None => (Preference::Earliest, keys),
        };
        if earlier.is_empty() {
            return Ok(self.pick(members, last, true));
        }
        let tied = self.copy_of(members);
        for &key in earlier {
            let (leader, ranks) = (self.pick(tied, Preference::Highest(key), false), Stored::Each(key.values));
            let highest = self.load(&ranks, leader);
            let (highest, unseen) = (self.fixed(highest), self.copy_of(tied));
            self.drain(unseen, |this, other| {
                let is_lower = compared(Comparison::Unequal, this.load(&ranks, other), highest);
                this.mark_if(is_lower, tied, other, false);
                Ok(())
            })?;
        }
        let fighter = self.pick(tied, last, false);
        self.mark(members, fighter, false);
        Ok(fighter)
    }

    pub fn mark_if(&mut self, condition: Expr, group: Group, fighter: Fighter, is_in: bool) {
        self.out.push(Stmt::only_if(condition, vec![GroupOp::Mark { group, who: fighter.who, is_in }.into()]));
    }

    /// With the loop's name standing for the fighter, on whichever side that is.
    fn in_pass(
        &mut self,
        over: &'g GroupLoop,
        fighter: Fighter,
        lower: impl Fn(&mut Self, &'g Pass) -> Result<()>,
    ) -> Result<()> {
        let (sides, fighter) = (
            self.program.line_ups.sides,
            Fighter { may_have_fallen: over.group.status != Status::Standing, ..fighter },
        );
        let lowered = self.by_cases(fighter, &sides[over.group.sides.clone()], &over.span, |this, at, fighter| {
            this.loop_fighters.insert(over.passes[at].local, fighter);
            lower(this, &over.passes[at]).map(|()| Val::Nothing)
        });
        lowered.map(drop)
    }

    /// Drops the fighter if it fails the `where`, and otherwise works out its `by`.
    fn weigh(&mut self, pass: &'g Pass, members: Group, ranks: &[Ranks], span: &Span) -> Result<()> {
        let fighter = self.loop_fighters[&pass.local];
        let fails = |this: &mut Self, arm: usize| match (arm, &pass.condition) {
            (0, Some(condition)) => this.number(condition).map(negated),
            (0, None) => Ok(Expr::Number(0)),
            _ => Ok(ONE),
        };
        let weighed = self.choose(2, span, fails, |this, arm| {
            if arm == 0 {
                this.mark(members, fighter, false);
            }
            for (&ranks, key) in ranks.iter().zip(&pass.keys).filter(|_| arm == 1) {
                this.amount(key).map(|amount| this.rank(ranks, fighter, amount, span))?;
            }
            Ok(Val::Nothing)
        });
        weighed.map(drop)
    }
}

pub fn has(group: Group, fighter: Fighter) -> Expr {
    match fighter.who {
        Somebody::Known(fighter) => Expr::Count(group.only(fighter)),
        Somebody::In(who) => Expr::Has(group.narrowed(fighter.among), who),
    }
}
