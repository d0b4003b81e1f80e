//! Going through a scenario, section by section.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::lints::Effect;
use super::resolver::{ParsedRule, Resolver, Scope, Stage, View};
use super::tree::{Focus, ResolvedDuel, ResolvedMeasure, Role, Rules, Term};
use super::types::{CONDITION, Kind};
use crate::diagnostic::{Error, Result, Text};
use crate::limits;
use crate::program::Unit;
use crate::rules::syntax::{Script, is_free_name, parse_formula, parse_script};
use crate::scenario::{Duel, Measure, Phase, Scenario};

const FOCUS: &str = "`focus` is \"random\", or a number that is highest for the enemy to pick, as in \"-foe.hp\"";

const ARRIVES: &str =
    "`arrives` is the round in which a fighter joins, as in \"me.wave\"; with 0 it waits for `summon`";

/// Checks every branch of every script that is on, with each row on each side.
pub fn resolve(scope: Scope<'_>) -> Result<Rules> {
    check_names(scope.scenario)?;
    scope.scenario.check_goal()?;
    let mut fractional = FxHashSet::default();
    // A local that is given a fraction was one all along, so what came before must be resolved again.
    for _ in 0..limits::NESTING {
        let (known, mut resolver) = (fractional.len(), Resolver::new(scope));
        resolver.fractional = fractional;
        let resolved = resolver.sections();
        if resolver.fractional.len() == known {
            let mut rules = resolved.map(|()| resolver.rules)?;
            if let Some(blank) = rules.unexpected_blanks().find(|blank| blank.is_missing || scope.scenario.has_teams())
            {
                return Err(blank.error.clone());
            }
            rules.lints.extend(resolver.observed.lints(scope.scenario, &rules));
            return Ok(rules);
        }
        fractional = resolver.fractional;
    }
    let message = format!(
        "in {}, fractions pass back through more locals than the limit of {}",
        scope.scenario.path.display(),
        limits::NESTING
    );
    Err(Error::new(message).hint("start each such local as a fraction, as in `let x = 0.0`"))
}

/// A formula on its own that has a value of this kind for each row of one side, as `only` does.
pub fn resolve_of_rows(scope: Scope<'_>, text: &Text, side: usize, kind: Kind) -> Result<(Rules, Term)> {
    let mut resolver = Resolver::new(scope);
    resolver.is_lenient = true;
    resolver.parse_moves()?;
    resolver.view = View { foe: None, ..View::of(side, Stage::Columns) };
    let script = resolver.parsed(text, parse_formula)?;
    let term = if kind == Kind::Truth { resolver.test(&script)? } else { resolver.formula(&script)?.whole_only()? };
    Ok((resolver.rules, term))
}

impl Resolver<'_> {
    fn parse_moves(&mut self) -> Result<()> {
        self.move_scripts =
            self.scenario.moves.iter().map(|found| self.parsed(&found.script, parse_script)).collect::<Result<_>>()?;
        Ok(())
    }

    fn sections(&mut self) -> Result<()> {
        let scenario = self.scenario;
        self.parse_moves()?;
        for rule in &scenario.rules {
            let parsed = ParsedRule {
                when: self.optional(rule.when.as_ref())?,
                script: self.parsed(&rule.script, parse_script)?,
            };
            self.rule_scripts.push(parsed);
        }
        self.rules.counts = [self.counts(0)?, self.counts(1)?];
        self.starting_state()?;
        self.rules.board = self.board()?;
        self.rules.setup = self.phase_of_each_side(Phase::Setup)?;
        self.rules.duel = scenario.duel.as_ref().map(|duel| self.duel(duel)).transpose()?;
        self.rules.measures = scenario.measures.iter().map(|measure| self.measure(measure)).collect::<Result<_>>()?;
        let pairs =
            scenario.targets.iter().map(|target| target.pairs.as_ref().map(|pairs| self.pairs(pairs)).transpose());
        self.rules.targets = pairs.collect::<Result<_>>()?;
        self.rules.pairs = scenario.pairs.as_ref().map(|pairs| self.pairs(pairs)).transpose()?;
        Ok(())
    }

    fn optional(&mut self, formula: Option<&Text>) -> Result<Option<Rc<Script>>> {
        formula.map(|text| self.parsed(text, parse_formula)).transpose()
    }

    pub fn test(&mut self, script: &Script) -> Result<Term> {
        self.formula(script)?.among(&[Kind::Truth], CONDITION)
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

    /// For what is read of a fight that may be over.
    fn at_end<T>(&mut self, resolve: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Vec<Effect>)> {
        let (resolved, effects) = self.watched(resolve)?;
        let mut read = effects.iter().filter_map(|effect| effect.state_read());
        self.rules.conditions_matter_at_end |= read.any(|state| self.rules.states[state.0].role != Role::Plain);
        Ok((resolved, effects))
    }

    fn duel(&mut self, duel: &Duel) -> Result<ResolvedDuel> {
        let (out, effects) = self.at_end(|this| this.for_each_side(&duel.out, Self::test))?;
        let is_out_by_chance = effects.contains(&Effect::Rolls);
        self.observed.out = effects;
        let number = |this: &mut Self, script: &Script| this.formula(script)?.numeric();
        Ok(ResolvedDuel {
            out,
            initiative: duel.initiative.as_ref().map(|text| self.for_each_side(text, number)).transpose()?,
            number: duel.number.as_ref().map(|text| self.of_columns(text)).transpose()?,
            focus: match &duel.focus {
                None => Focus::Earliest,
                Some(text)
                    if text.value.trim().eq_ignore_ascii_case("random") && !self.is_own_name(text.value.trim()) =>
                {
                    Focus::Random
                }
                Some(text) => {
                    Focus::Highest(Box::new(self.for_each_side(text, number).map_err(|error| error.note(FOCUS))?))
                }
            },
            max_rounds: self.of_params(&duel.max_rounds, "`max_rounds`")?,
            at_timeout: self
                .at_end(|this| duel.at_timeout.as_ref().map(|text| this.for_each_side(text, number)).transpose())?
                .0,
            arrives: duel
                .arrives
                .as_ref()
                .map(|text| self.of_columns(text).map_err(|error| error.note(ARRIVES)))
                .transpose()?,
            round: self.phase(Phase::Round, None)?,
            turn_start: self.phase_of_each_side(Phase::TurnStart)?,
            turns: self.phase_of_each_side(Phase::Turn)?,
            turn_end: self.phase_of_each_side(Phase::TurnEnd)?,
            round_end: self.phase(Phase::RoundEnd, None)?,
            fall: self.phase_of_each_side(Phase::Fall)?,
            rest: self.phase(Phase::Rest, Some(0))?,
            is_out_by_chance,
        })
    }

    /// A whole number for each side, settled before any state is.
    pub fn of_columns(&mut self, text: &Text) -> Result<[Term; 2]> {
        let script = self.parsed(text, parse_formula)?;
        let mut of_side = |side: usize| {
            self.view = View::of(side, Stage::Columns);
            self.formula(&script)?.whole_only()
        };
        Ok([of_side(0)?, of_side(1)?])
    }

    fn counts(&mut self, side: usize) -> Result<Vec<Vec<Option<Term>>>> {
        let teams = self.scenario.rosters()[side].iter().take_while(|row| !row.line_up.is_empty());
        let mut count = |count: &Option<Text>| {
            count.as_ref().map(|count| self.of_params(count, "a count in a line-up")).transpose()
        };
        teams.map(|team| team.line_up.iter().map(|member| count(&member.count)).collect()).collect()
    }

    fn of_params(&mut self, text: &Text, what: &str) -> Result<Term> {
        self.view = View::of_nobody(Stage::Columns);
        let number = self.parsed(text, parse_formula).and_then(|script| self.formula(&script)?.whole_only());
        number.map_err(|error| error.note(format!("{what} is a whole number, or a formula of params")))
    }

    fn measure(&mut self, measure: &Measure) -> Result<ResolvedMeasure> {
        let fighters = View { has_sides: true, ..View::of(0, Stage::Play) };
        let view = if self.scenario.sizes.is_empty() { View::of_nobody(Stage::Columns) } else { fighters };
        let scripts = |this: &mut Self| {
            this.view = View { is_at_end: measure.at_end, ..view };
            let when = this.optional(measure.when.as_ref())?.map(|when| this.test(&when)).transpose()?;
            this.view.changes_state = true;
            let script = this.parsed(&measure.script, parse_script)?;
            Ok((when, this.block(&script.body, Some(&script.span))?))
        };
        let (when, mut body) = if measure.at_end { self.at_end(scripts)?.0 } else { scripts(self)? };
        let answer = body.value.take().expect("a block that answers").numeric()?;
        let unit = if answer.of_type.is(Kind::Truth) {
            Unit::Truth
        } else if answer.is_fraction() {
            Unit::Fraction
        } else {
            Unit::Whole
        };
        body.value = Some(Box::new(answer));
        Ok(ResolvedMeasure { when, body, unit })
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
    let moves = scenario.moves.iter().flat_map(|found| [&found.name].into_iter().chain(&found.takes));
    let moves = moves.chain(scenario.conditions.iter().map(|condition| &condition.name));
    let tables = scenario.tables.iter().map(|table| (table.name.as_str(), &table.span));
    if let Some((name, span)) =
        moves.map(|name| (&*name.value, &name.span)).chain(tables).find(|(name, _)| !is_free_name(name))
    {
        return Err(span
            .error(format!("a script could not use `{name}` as a name"))
            .hint("use letters, digits and `_`, and no keyword or die; a move has `me` and `foe` already"));
    }
    if let Some(table) = scenario.tables.iter().find(|table| scenario.params.contains_key(&table.name)) {
        return Err(table
            .span
            .error(format!("`{}` is already a param", table.name))
            .hint("rename one, as in `weapons[weapon]`"));
    }
    let state = scenario.fighter.iter().map(|entry| (&*entry.name, &entry.span));
    let conditions = scenario.conditions.iter().map(|condition| (&*condition.name.value, &condition.name.span));
    let mut seen = FxHashSet::default();
    for (name, span) in state.chain(scenario.bags.iter().map(|bag| (&*bag.name, &bag.span))).chain(conditions) {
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
    Ok(())
}
