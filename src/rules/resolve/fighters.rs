//! Names that stand for a fighter or a group of them, and loops over groups.

use super::resolver::{Resolver, Stage, View};
use super::tree::{Act, Cast, Form, GroupLoop, GroupName, LocalId, Pass, Status, Term, Who};
use super::types::Kind;
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::limits;
use crate::rules::syntax::{Clauses, Expression, Name, Statement, Syntax};

/// A fighter as a script names it. Its side is always certain.
#[derive(Clone, Copy)]
pub struct Named {
    pub who: Who,
    pub side: usize,
}

impl Named {
    fn first_of(side: usize) -> Self {
        Self { who: Who::First(side), side }
    }
}

impl Resolver<'_> {
    pub fn me(&self) -> Option<Named> {
        self.view.me.map(|side| Named { who: Who::Me, side })
    }

    fn foe(&self) -> Option<Named> {
        self.view.foe.map(|side| Named { who: Who::Foe, side })
    }

    /// Whom `me`, `foe`, `a`, `b` or a loop's name stands for.
    pub fn fighter(&self, expression: &Expression) -> Option<Named> {
        let name = match &expression.syntax {
            Syntax::Name(name) => name,
            // State that holds a fighter has a local of its own name while it is in use.
            Syntax::Member(..) => expression.span.text(),
            _ => return None,
        };
        let local = self.scopes.get(name).map(|id| (id, &self.rules.locals[id.0]));
        match (local, name) {
            (Some((id, local)), _) if let Some(side) = local.fighter => Some(Named { who: Who::Local(id), side }),
            (Some((_, local)), _) if local.of_type.may_be(Kind::Hand) => None,
            (_, "me") => self.me(),
            (_, "foe") => self.foe(),
            (_, "a") if self.view.has_sides => Some(Named::first_of(0)),
            (_, "b") if self.view.has_sides => Some(Named::first_of(1)),
            _ => None,
        }
    }

    /// With no `.` after it, a number named `a` or `b` hides the side.
    pub fn bare_fighter(&self, expression: &Expression) -> Option<Named> {
        let is_hidden = matches!(&expression.syntax, Syntax::Name(name) if self.is_own_name(name));
        self.fighter(expression).filter(|named| !is_hidden || matches!(named.who, Who::Local(_)))
    }

    /// The `foe` of a fighter whose cell or param is read: whichever of `me` and `foe` is its enemy.
    pub fn enemy_of(&self, fighter: Named) -> Named {
        let enemy = [self.me(), self.foe()].into_iter().flatten().find(|other| other.side != fighter.side);
        enemy.unwrap_or(Named::first_of(1 - fighter.side))
    }

    /// How a param or a move sees things when it is read for these two.
    pub fn recast(&self, [me, foe]: [Named; 2]) -> (View, Cast) {
        let row = self.view.row.filter(|_| me.who == Who::Me);
        (View { me: Some(me.side), foe: Some(foe.side), row, ..self.view }, [me.who, foe.who])
    }

    /// `foe.param` swaps the two, even in a move whose `foe` is a friend.
    pub fn facing(&self, fighter: Named) -> Named {
        match (fighter.who, self.me(), self.foe()) {
            (Who::Me, _, Some(other)) | (Who::Foe, Some(other), _) => other,
            _ => self.enemy_of(fighter),
        }
    }

    /// `x == me`, if both are fighters.
    pub fn same_fighter(
        &mut self,
        comparison: Comparison,
        [left, right]: [&Expression; 2],
        span: &Span,
    ) -> Result<Option<Term>> {
        let both = self.fighter_number(left)?.zip(self.fighter_number(right)?);
        Ok(both.map(|(left, right)| Term::new(Form::Compare(vec![comparison], vec![left, right]), Kind::Truth, span)))
    }

    /// `allies`, `foes` or `everyone`, with or without `all`, `fallen` or `waiting`, unless the designer has taken the name.
    pub fn group(&mut self, expression: &Expression) -> Result<Option<GroupName>> {
        let (Syntax::Name(name), span) = (&expression.syntax, &expression.span) else { return Ok(None) };
        let (status, whose) = match name.split_once(' ') {
            Some(("all", whose)) => (Status::Arrived, whose),
            Some(("fallen", whose)) => (Status::Fallen, whose),
            Some(("waiting", whose)) => self.check_some_wait(span).map(|()| (Status::Waiting, whose))?,
            _ => (Status::Standing, name.as_str()),
        };
        let sides = match (whose, self.view.me) {
            _ if self.is_own_name(name) => return Ok(None),
            ("allies" | "foes" | "everyone", _) if self.view.stage == Stage::Columns => {
                return Err(span
                    .error("nobody stands here yet")
                    .hint("this is settled before any fight, from params and columns"));
            }
            ("everyone", _) => 0..2,
            ("allies", Some(me)) => me..me + 1,
            ("foes", Some(me)) => 1 - me..2 - me,
            ("allies" | "foes", None) => {
                let message = format!("there is no `me` here, so `{name}` could be either side");
                return Err(span.error(message).hint("write `for x in everyone where x.side == 1`"));
            }
            _ => return Ok(None),
        };
        self.rules.has_groups = true;
        self.rules.names_fallen |= status == Status::Fallen;
        Ok(Some(GroupName { sides, status }))
    }

    fn check_some_wait(&self, span: &Span) -> Result<()> {
        if self.scenario.has_arrivals() {
            return Ok(());
        }
        Err(span
            .error("nobody waits to join this fight")
            .hint("in [duel], write `arrives = \"me.wave\"`, and give a `wave` of 0 to whoever waits"))
    }

    pub fn summon(&mut self, fighter: &Expression, span: &Span) -> Result<Form> {
        self.check_some_wait(span).and_then(|()| self.allow_change(span))?;
        let named = self.bare_fighter(fighter).ok_or_else(|| {
            fighter
                .span
                .error("only a fighter can be summoned")
                .hint("write `for x in waiting allies take 1 { summon(x) }`")
        })?;
        Ok(Form::Summon(named.who))
    }

    /// `x in allies`, if that is a group.
    pub fn membership(&mut self, subject: &Expression, group: &Expression, span: &Span) -> Result<Option<Term>> {
        let Some(group) = self.group(group)? else { return Ok(None) };
        let fighter = self.bare_fighter(subject).ok_or_else(|| {
            subject.span.error("only a fighter can be in a group").hint("write `for x in foes where x.hp < 3 { … }`")
        })?;
        let form = if group.sides.contains(&fighter.side) {
            Form::HasStatus(fighter.who, group.status)
        } else {
            Form::Number(0)
        };
        Ok(Some(Term::new(form, Kind::Truth, span)))
    }

    /// The loop is resolved once for each side that it goes over.
    pub fn group_loop(&mut self, name: &Name, group: GroupName, clauses: &Clauses, body: &[Statement]) -> Result<Act> {
        if self.group_loops == limits::NESTED_GROUPS {
            let message = format!("loops over fighters are nested past the limit of {}", limits::NESTED_GROUPS);
            return Err(name.span.error(message).hint("keep what the inner loops find in a `let`, or in state"));
        }
        let most = clauses.most.as_ref().map(|most| self.with_breaks(false, |this| this.whole(most))).transpose()?;
        let keys = self.until_random(&clauses.keys)?;
        self.group_loops += 1;
        let passes: Result<Vec<Pass>> = group
            .sides
            .clone()
            .map(|side| self.pass(|this| this.declare_fighter(name, side), clauses.condition.as_ref(), keys, body))
            .collect();
        self.group_loops -= 1;
        let (is_random, span) = (keys.len() < clauses.keys.len(), name.span.clone());
        Ok(Act::ForGroup(Box::new(GroupLoop {
            group,
            passes: passes?,
            most,
            is_random,
            is_choice: clauses.is_choice,
            span,
        })))
    }

    /// The keys after a `by`, without a last `random`.
    pub fn until_random<'e>(&self, keys: &'e [Expression]) -> Result<&'e [Expression]> {
        let is_random =
            |key: &Expression| matches!(&key.syntax, Syntax::Name(name) if name == "random" && !self.is_own_name(name));
        let (keys, from_random) = keys.split_at(keys.iter().take_while(|key| !is_random(key)).count());
        from_random.get(1).map_or(Ok(keys), |key| {
            Err(key
                .span
                .error("`random` leaves no tie for this key to break")
                .hint("put `random` last, as in `by x.hp, random`"))
        })
    }

    pub fn declare_fighter(&mut self, name: &Name, side: usize) -> LocalId {
        let local = self.declare(name, Kind::Fighter.into(), None);
        self.rules.locals[local.0].fighter = Some(side);
        local
    }

    pub fn pass(
        &mut self,
        declare: impl FnOnce(&mut Self) -> LocalId,
        condition: Option<&Expression>,
        keys: &[Expression],
        body: &[Statement],
    ) -> Result<Pass> {
        let (mark, local) = (self.scopes.open(), declare(self));
        let condition =
            self.with_breaks(false, |this| condition.map(|condition| this.condition(condition)).transpose())?;
        let keys = self.with_breaks(false, |this| keys.iter().map(|key| this.number(key)).collect::<Result<_>>())?;
        let body = self.loop_body(body)?;
        self.scopes.close(mark);
        Ok(Pass { local, condition, keys, body })
    }
}
