//! Decisions, and the options of a rule or a move: which are allowed, and what each then does.

use super::lowering::{Lowering, Purpose, compared};
use super::value::{ONE, Val};
use crate::diagnostic::{Result, Span};
use crate::dice::Comparison;
use crate::program::{Among, Arithmetic, Decision, Expr, Slot, Stmt};
use crate::rules::resolve::{Body, ResolvedOption, Term};
use crate::scenario::PlayPolicy;

impl<'g> Lowering<'g> {
    pub fn choosing_as<T>(&mut self, holder: Option<usize>, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.choosing_in, holder);
        let lowered = lower(self);
        self.choosing_in = outer;
        lowered
    }

    /// `chooser` is a place in the cast.
    fn side_of_cast(&self, chooser: usize) -> usize {
        self.program.line_ups.side_of(self.cast[chooser].among.start)
    }

    pub fn way_of(&self, chooser: usize) -> PlayPolicy {
        self.choosing_in.map_or(PlayPolicy::Habit, |_| self.scenario.play[self.side_of_cast(chooser)])
    }

    /// Gives the statement that makes it, and the slot for what is taken.
    pub fn decision(
        &mut self,
        holder: usize,
        chooser: usize,
        among: Among,
        [allowed, habits]: [Slot; 2],
        span: &Span,
    ) -> (Stmt, Slot) {
        let (source, into) = (self.sources.insert_full((holder, span.range().start)).0, self.slot());
        let (side, way, [chooser, foe]) =
            (self.side_of_cast(chooser), self.way_of(chooser), [chooser, 1 - chooser].map(|at| self.cast[at].who));
        self.program.decisions.push(Decision {
            holder,
            source,
            chooser,
            foe,
            side,
            way,
            among,
            allowed,
            habits,
            into,
            locals: Vec::new(),
        });
        (Stmt::Decide(self.program.decisions.len() - 1), into)
    }

    /// A `choose` of `me`'s under strong play. Gives the slot for what is picked.
    pub fn pick_among(&mut self, among: Among, slots: [Slot; 2], span: &Span) -> Slot {
        let (decide, into) =
            self.decision(self.choosing_in.expect("only a rule has strong play"), 0, among, slots, span);
        self.out.push(decide);
        into
    }

    /// In a loop of one pass, if that is needed for a `break` to leave.
    pub fn breakable(&mut self, body: &Body, span: &Span, lower: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        if body.can_break { self.looped(Some(ONE), body.acts.len(), span, lower) } else { lower(self) }
    }

    pub fn take_option(&mut self, holder: usize, options: &'g [ResolvedOption]) -> Result<()> {
        let choices = self.scenario.holder(holder).1;
        let (chooser, span) = (usize::from(choices.foe_chooses), &choices.options[0].name.span);
        let (way, banned) = (self.way_of(chooser), self.banned.filter(|_| self.side_of_cast(chooser) == 0));
        let options: Vec<&ResolvedOption> =
            options.iter().filter(|option| banned != Some((holder, option.index))).collect();
        // A solver asks what habit would do, whoever plays how.
        let needs_habits = way == PlayPolicy::Habit || self.purpose == Purpose::Replay;
        let [allowed, habits] = [(); 2].map(|()| self.store(Expr::Number(0)));
        let offer = |this: &mut Self, option: &'g ResolvedOption| {
            this.include(allowed, option, span)?;
            let habit = option.habit.as_ref();
            if needs_habits { this.provided(habit, span, |this| this.include(habits, option, span)) } else { Ok(()) }
        };
        self.untold(|this| {
            options.iter().try_for_each(|option| this.provided(option.when.as_ref(), span, |this| offer(this, option)))
        })?;
        let (decide, into) = self.decision(holder, chooser, Among::Options, [allowed, habits], span);
        let is_taken = |_: &mut Self, at: usize| {
            Ok(compared(Comparison::Equal, Expr::Slot(into), Expr::Number(options[at].index as i64)))
        };
        let (taking, _) =
            self.captured(|this| this.choose(options.len(), span, is_taken, |this, at| this.body(&options[at].body)))?;
        self.out.push(Stmt::only_if(Expr::Slot(allowed), [vec![decide], taking].concat()));
        Ok(())
    }

    /// With no condition, it always runs.
    pub fn provided(
        &mut self,
        condition: Option<&'g Term>,
        span: &Span,
        body: impl Fn(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let holds = |this: &mut Self, _| condition.map_or(Ok(ONE), |condition| this.number(condition));
        self.choose(1, span, holds, |this, _| body(this).map(|()| Val::Nothing)).map(drop)
    }

    fn include(&mut self, set: Slot, option: &ResolvedOption, span: &Span) -> Result<()> {
        let site = self.site(span);
        self.out.push(Stmt::Change(set, Arithmetic::Add, Expr::Number(1 << option.index), site));
        Ok(())
    }
}
