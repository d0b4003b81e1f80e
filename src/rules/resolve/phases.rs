//! The rules of one phase.

use super::resolver::{Resolver, Stage, View};
use super::tree::ResolvedRule;
use crate::diagnostic::Result;
use crate::scenario::Phase;

impl Resolver<'_> {
    /// The places of those that are on.
    pub fn rules_on(&self, phase: Phase) -> Vec<usize> {
        let rules = &self.scenario.rules;
        (0..rules.len()).filter(|&index| rules[index].on == phase && !rules[index].off).collect()
    }

    pub fn phase_of_each_side(&mut self, phase: Phase) -> Result<[Vec<ResolvedRule>; 2]> {
        Ok([self.phase(phase, Some(0))?, self.phase(phase, Some(1))?])
    }

    pub fn phase(&mut self, phase: Phase, me: Option<usize>) -> Result<Vec<ResolvedRule>> {
        let view = me.map_or(View::of_sides(Stage::Play), |me| View::of(me, Stage::Play));
        let (mark, mut resolved) = (self.scopes.open(), Vec::new());
        for index in self.rules_on(phase) {
            self.observed.locals.rule = Some(index);
            let (rule, effects) = self.watched(|this| this.rule(index, View { changes_state: true, ..view }))?;
            self.observed.turn.extend((phase == Phase::Turn && me == Some(0)).then_some((index, effects)));
            resolved.push(rule);
        }
        self.observed.locals.rule = None;
        self.scopes.close(mark);
        Ok(resolved)
    }

    /// `view` is that of its `do`. Without a `when`, its `let`s stay in sight for the rules that follow.
    pub fn rule(&mut self, index: usize, view: View) -> Result<ResolvedRule> {
        let (parsed, of_conditions) =
            (self.rule_scripts[index].clone(), View { changes_state: false, stops: false, ..view });
        self.view = of_conditions;
        let when = parsed.when.map(|when| self.test(&when)).transpose()?;
        self.view = View { stops: true, ..view };
        let (mark, body) = (self.scopes.open(), self.with_options(&parsed.script.body, index)?);
        if when.is_some() {
            self.scopes.close(mark);
        }
        Ok(ResolvedRule { index, when, body })
    }
}
