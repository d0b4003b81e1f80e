//! The options of a rule or a move. They see the `let`s of its own script.

use super::lints::Effect;
use super::resolver::{Resolver, Stage, View};
use super::tree::{Act, Body, ResolvedOption, Term};
use crate::diagnostic::{Result, Span, Text};
use crate::rules::syntax::{Statement, parse_formula, parse_script};
use crate::scenario::RuleOption;

impl Resolver<'_> {
    /// A holder's script, and then the taking of one of its options.
    pub fn with_options(&mut self, script: &[Statement], holder: usize) -> Result<Body> {
        let (mut body, view) = (self.acts(script)?, self.view);
        let options = self.scenario.holder(holder).1.options_on().map(|(at, option)| self.option(at, option, view));
        let options: Vec<ResolvedOption> = options.collect::<Result<_>>()?;
        body.acts.extend((!options.is_empty()).then_some(Act::Decide(holder, options)));
        Ok(body)
    }

    pub fn allow_choice(&mut self, span: &Span) -> Result<()> {
        if self.view.stage == Stage::Columns || self.view.me.is_none() {
            return Err(span
                .error("there is no fighter here to make this choice")
                .hint("choose in a rule that has a `me`, such as a turn's"));
        }
        // What may not depend on dice may not depend on a choice either.
        self.effects.push(Effect::Rolls);
        Ok(())
    }

    /// `view` is that of its `do`.
    fn option(&mut self, index: usize, option: &RuleOption, view: View) -> Result<ResolvedOption> {
        self.view = View { changes_state: false, stops: false, ..view };
        let when = (
            "whether an option is allowed cannot depend on dice",
            "roll them in the rule's own `do`, with `let`, and test that here",
        );
        let when = option.when.as_ref().map(|text| self.test_without(text, Effect::Rolls, when)).transpose()?;
        let habit = ("a habit cannot draw from a bag", "draw in the rule's own `do`, with `let`, and test that here");
        let habit = option.habit.as_ref().map(|text| self.test_without(text, Effect::Draws, habit)).transpose()?;
        self.view = view;
        let script = self.parsed(&option.script, parse_script)?;
        Ok(ResolvedOption { index, when, habit, body: self.block(&script.body, None)? })
    }

    fn test_without(&mut self, text: &Text, effect: Effect, (message, hint): (&str, &str)) -> Result<Term> {
        let script = self.parsed(text, parse_formula)?;
        let (test, effects) = self.noting(|this| this.test(&script));
        if effects.contains(&effect) { test.and(Err(text.span.error(message).hint(hint))) } else { test }
    }
}
