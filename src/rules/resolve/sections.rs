//! Going through a scenario, section by section.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::resolver::{Resolver, Stage, View};
use super::tree::{ResolvedDuel, ResolvedMeasure, ResolvedRule, Rules, Term};
use super::types::{CONDITION, Kind};
use crate::diagnostic::{Result, Text};
use crate::rules::syntax::{Script, is_free_name, parse_formula, parse_script};
use crate::scenario::{Duel, Measure, Phase, Scenario, Value};

/// A rule's `when` and `do`.
struct ParsedRule {
    when: Option<Rc<Script>>,
    script: Rc<Script>,
}

/// Checks every branch of every script that is on, with each row on each side.
pub fn resolve(scenario: &Scenario) -> Result<Rules> {
    check_names(scenario)?;
    let mut resolver = Resolver::new(scenario);
    resolver.sections()?;
    let mut rules = resolver.rules;
    rules.warnings.extend(resolver.observed.warnings(scenario, &rules));
    Ok(rules)
}

impl Resolver<'_> {
    fn sections(&mut self) -> Result<()> {
        let scenario = self.scenario;
        for param in scenario.params.values() {
            let text = if let Value::Formula(text) = &param.value { Some(text) } else { None };
            let script = self.optional(text)?;
            self.param_scripts.push(script);
        }
        let mut rules = Vec::new();
        for rule in &scenario.rules {
            rules.push(ParsedRule {
                when: self.optional(rule.when.as_ref())?,
                script: self.parsed(&rule.script, parse_script)?,
            });
        }
        self.starting_state()?;
        self.rules.setup = [self.phase(Phase::Setup, Some(0), &rules)?, self.phase(Phase::Setup, Some(1), &rules)?];
        self.rules.duel = scenario.duel.as_ref().map(|duel| self.duel(duel, &rules)).transpose()?;
        self.rules.measures = scenario.measures.iter().map(|measure| self.measure(measure)).collect::<Result<_>>()?;
        let pairs =
            scenario.targets.iter().map(|target| target.pairs.as_ref().map(|pairs| self.pairs(pairs)).transpose());
        self.rules.targets = pairs.collect::<Result<_>>()?;
        Ok(())
    }

    fn optional(&mut self, formula: Option<&Text>) -> Result<Option<Rc<Script>>> {
        formula.map(|text| self.parsed(text, parse_formula)).transpose()
    }

    fn test(&mut self, script: &Script) -> Result<Term> {
        self.formula(script)?.among(&[Kind::Truth], CONDITION)
    }

    fn phase(&mut self, phase: Phase, me: Option<usize>, parsed: &[ParsedRule]) -> Result<Vec<ResolvedRule>> {
        let view = me.map_or(View::of_sides(Stage::Play), |me| View::of(me, Stage::Play));
        let (mark, mut resolved) = (self.scopes.open(), Vec::new());
        for (index, _) in self.scenario.rules.iter().enumerate().filter(|(_, rule)| rule.on == phase && !rule.off) {
            let (rule, effects) = self.watched(|this| this.rule(index, &parsed[index], view))?;
            self.observed.turn.extend((phase == Phase::Turn && me == Some(0)).then_some((index, effects)));
            resolved.push(rule);
        }
        self.scopes.close(mark);
        Ok(resolved)
    }

    /// Without a `when`, its `let`s stay in sight for the rules that follow.
    fn rule(&mut self, index: usize, rule: &ParsedRule, view: View) -> Result<ResolvedRule> {
        self.view = view;
        let when = rule.when.as_ref().map(|when| self.test(when)).transpose()?;
        self.view = View { changes_state: true, stops: true, ..view };
        let body = if when.is_some() { self.block(&rule.script.body, None)? } else { self.acts(&rule.script.body)? };
        Ok(ResolvedRule { index, when, body })
    }

    fn for_each_side(
        &mut self,
        text: &Text,
        resolve: impl Fn(&mut Self, &Script) -> Result<Term>,
    ) -> Result<[Term; 2]> {
        let script = self.parsed(text, parse_formula)?;
        let mut of_side = |side: usize| {
            self.view = View::of(side, Stage::Play);
            resolve(self, &script)
        };
        Ok([of_side(0)?, of_side(1)?])
    }

    fn duel(&mut self, duel: &Duel, rules: &[ParsedRule]) -> Result<ResolvedDuel> {
        let (out, effects) = self.watched(|this| this.for_each_side(&duel.out, Self::test))?;
        self.observed.out = effects;
        let number = |this: &mut Self, script: &Script| this.formula(script)?.numeric();
        Ok(ResolvedDuel {
            out,
            initiative: duel.initiative.as_ref().map(|text| self.for_each_side(text, number)).transpose()?,
            round: self.phase(Phase::Round, None, rules)?,
            turns: [self.phase(Phase::Turn, Some(0), rules)?, self.phase(Phase::Turn, Some(1), rules)?],
        })
    }

    fn measure(&mut self, measure: &Measure) -> Result<ResolvedMeasure> {
        let fighters = View { has_sides: true, ..View::of(0, Stage::Play) };
        let view = if self.scenario.sizes.is_empty() { View::of_nobody(Stage::Columns) } else { fighters };
        self.view = View { changes_state: true, ..view };
        let script = self.parsed(&measure.script, parse_script)?;
        let mut body = self.block(&script.body, Some(&script.span))?;
        let answer = body.value.take().expect("a block that answers").numeric()?;
        let is_chance = answer.of_type.is(Kind::Truth);
        body.value = Some(Box::new(answer));
        Ok(ResolvedMeasure { body, is_chance })
    }

    fn pairs(&mut self, text: &Text) -> Result<Term> {
        self.view = View::of_sides(Stage::Columns);
        let script = self.parsed(text, parse_formula)?;
        self.test(&script)
    }
}

fn check_names(scenario: &Scenario) -> Result<()> {
    if let Some((name, param)) = scenario.params.iter().find(|(name, _)| !is_free_name(name)) {
        return Err(param
            .span
            .error(format!("`{name}` cannot name a param"))
            .hint("use letters, digits and `_`, and no keyword or die, as in `base_health`"));
    }
    let state = scenario.fighter.iter().map(|entry| (&entry.name, &entry.span));
    let mut seen = FxHashSet::default();
    for (name, span) in state.chain(scenario.bags.iter().map(|bag| (&bag.name, &bag.span))) {
        let other = if name == "side" {
            "the fighter's side"
        } else if scenario.rows().any(|row| row.column(name).is_some()) {
            "a roster column"
        } else if !seen.insert(name) {
            "an entry of [fighter]"
        } else {
            continue;
        };
        return Err(span
            .error(format!("`me.{name}` is already {other}"))
            .hint("rename one, as in `hp = \"me.health\"`"));
    }
    match scenario.rows().find(|row| row.column("side").is_some()) {
        Some(row) => {
            Err(row.span.error("`me.side` is already the fighter's side").hint("give the column another name"))
        }
        None => Ok(()),
    }
}
