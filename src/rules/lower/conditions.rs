//! How conditions fade, and start afresh in each fight of a series.

use super::lowering::{Lowering, Stored, compared};
use super::value::{Fighter, ONE};
use crate::diagnostic::Result;
use crate::dice::Comparison;
use crate::program::{Arithmetic, Expr, NOBODY, Owner, ReplayMarker};
use crate::rules::resolve::Role;
use crate::scenario::Fade;

impl Lowering<'_> {
    pub fn has_fade(&self, fade: Fade) -> bool {
        !self.fading(fade, 0).is_empty()
    }

    /// The places, among the states, of a side's conditions that fade then.
    fn fading(&self, fade: Fade, side: usize) -> Vec<usize> {
        let (states, conditions) = (&self.rules.states, &self.scenario.conditions);
        let fades = |role: Role| matches!(role, Role::Condition(at) if !conditions[at].off && conditions[at].fades == Some(fade));
        (0..states.len()).filter(|&at| states[at].owner == Owner::Fighter(side) && fades(states[at].role)).collect()
    }

    fn drop_by_one(&mut self, state: usize, bearer: Fighter) {
        let (stored, span) = (self.states[state].clone(), &self.rules.states[state].start.span);
        let old = self.load(&stored, Fighter { may_have_fallen: false, ..bearer });
        let less = self.arithmetic(Arithmetic::Subtract, old, ONE, span);
        let new = self.arithmetic(Arithmetic::Max, less, Expr::Number(0), span);
        self.save(&stored, bearer, new);
    }

    /// The bearer's side is known.
    pub fn fade_on(&mut self, fade: Fade, bearer: Fighter) -> Result<()> {
        for state in self.fading(fade, self.program.line_ups.side_of(bearer.among.start)) {
            self.replay_marker(ReplayMarker::Fading, None);
            self.drop_by_one(state, bearer);
        }
        Ok(())
    }

    pub fn fade_at_round_end(&mut self) -> Result<()> {
        self.program
            .line_ups
            .everyone()
            .all()
            .try_for_each(|bearer| self.fade_on(Fade::RoundEnd, Fighter::known(bearer)))
    }

    /// On everyone who has such a condition from `source`.
    pub fn fade_from(&mut self, fade: Fade, source: Fighter) -> Result<()> {
        for (side, bearers) in self.program.line_ups.sides.into_iter().enumerate() {
            for state in self.fading(fade, side) {
                self.replay_marker(ReplayMarker::Fading, None);
                for bearer in bearers.all().map(Fighter::known) {
                    let set_by = self.load(&self.states[state + 1].clone(), bearer);
                    self.only_if(compared(Comparison::Equal, set_by, source.who.number()), |this| {
                        this.drop_by_one(state, bearer);
                        Ok(())
                    })?;
                }
            }
        }
        Ok(())
    }

    /// Of side `a`.
    pub fn clear_conditions(&mut self) {
        let states: Vec<(Stored, Role)> = (self.states.iter().zip(&self.rules.states))
            .filter(|(_, state)| state.owner == Owner::Fighter(0) && state.role != Role::Plain)
            .map(|(stored, state)| (stored.clone(), state.role))
            .collect();
        for (stored, role) in states {
            let start = Expr::Number(if role == Role::Source { NOBODY } else { 0 });
            self.program.line_ups.sides[0]
                .all()
                .for_each(|bearer| self.save(&stored, Fighter::known(bearer), start.clone()));
        }
    }
}
