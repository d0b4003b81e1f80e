//! Scenarios that would run, but perhaps not as their designer meant.

use rustc_hash::FxHashSet;

use super::tree::{Rules, StateId};
use super::unread::LocalUses;
use crate::diagnostic::{Error, Offsets, Span};
use crate::program::{Arithmetic, Owner};
use crate::scenario::{Scenario, Value};

/// Something that a script does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Effect {
    Reads(StateId),
    /// Reads it in a comparison.
    Tests(StateId),
    Changes(StateId, Option<Arithmetic>),
    Rolls,
    /// Says, by `once`, that it rolls only as the duel starts.
    RollsOnce,
    /// Changes a bag.
    Draws,
    /// Moves a fighter on the board.
    Moves,
    Stops,
    Breaks,
}

impl Effect {
    pub fn state_read(self) -> Option<StateId> {
        if let Self::Reads(state) | Self::Tests(state) = self { Some(state) } else { None }
    }
}

/// What was seen while a scenario was resolved.
#[derive(Default)]
pub struct Observations {
    rolled_at_start: Vec<StateId>,
    read_at_start: FxHashSet<StateId>,
    pub called: FxHashSet<usize>,
    pub locals: LocalUses,
    pub out: Vec<Effect>,
    /// Each of side `a`'s turn rules, by its place in the scenario.
    pub turn: Vec<(usize, Vec<Effect>)>,
}

impl Observations {
    pub fn started(&mut self, state: StateId, effects: &[Effect]) {
        self.rolled_at_start
            .extend((effects.contains(&Effect::Rolls) && !effects.contains(&Effect::RollsOnce)).then_some(state));
        self.read_at_start.extend(effects.iter().filter_map(|effect| effect.state_read()));
    }

    pub fn lints(&self, scenario: &Scenario, rules: &Rules) -> Vec<Error> {
        let rolled_once = self.rolled_at_start.iter().filter_map(|&state| self.rolled_once(state, scenario, rules));
        let idle =
            scenario.moves.iter().enumerate().filter(|(index, found)| !found.off && !self.called.contains(index));
        let idle = idle.filter(|_| scenario.rules.iter().all(|rule| !rule.off) && !scenario.has_an_option_off()).map(
            |(_, found)| {
                let name = &found.name.value;
                found
                    .name
                    .span
                    .error(format!("nothing calls the move `{name}`"))
                    .hint(format!("call it from a rule, as in `{name}(me, foe)`"))
            },
        );
        rolled_once
            .chain(self.fallen_fights_on(scenario, rules))
            .chain(idle)
            .chain(self.locals.warnings(scenario, rules))
            .collect()
    }

    fn in_turns(&self) -> impl Iterator<Item = Effect> {
        self.turn.iter().flat_map(|(_, effects)| effects).copied()
    }

    /// Dice in `[fighter]` that are never changed or compared, and only go into sums each turn.
    fn rolled_once(&self, id: StateId, scenario: &Scenario, rules: &Rules) -> Option<Error> {
        let state = &rules.states[id.0];
        let is_amount = self.in_turns().any(|effect| effect == Effect::Reads(id))
            && !self.in_turns().any(|effect| effect == Effect::Tests(id))
            && !self.read_at_start.contains(&id);
        let entry = scenario.fighter.iter().find(|entry| entry.name == state.name);
        let Value::Formula(text) = &entry?.value else { return None };
        (state.owner == Owner::Fighter(0) && !state.is_assigned && is_amount).then(|| {
            let (name, formula) = (&state.name, Offsets::of(text).part(text, 0..text.value.len()));
            // A comment would swallow the closing bracket.
            let once = format!("once({}{})", formula.text(), if text.value.contains('#') { "\n" } else { "" });
            let hint = format!("move this line to [params] to roll it at each use, or write `{once}` to roll it once");
            formula
                .error(format!("`{name}` could be rolled at each use, or once as the duel starts"))
                .hint(hint)
                .upgraded_by(&formula, once)
        })
    }

    /// A rule harms `me` in the way that a later one harms `foe`, and nothing between them looks.
    fn fallen_fights_on(&self, scenario: &Scenario, rules: &Rules) -> Option<Error> {
        let duel = scenario.duel.as_ref().filter(|duel| !duel.simultaneous && duel.test_out.is_none())?;
        let decisive: Vec<StateId> = self.out.iter().filter_map(|effect| effect.state_read()).collect();
        let harm = |effect: &Effect, side: usize| match *effect {
            Effect::Changes(id, Some(operator))
                if decisive.contains(&id) && rules.states[id.0].owner == Owner::Fighter(side) =>
            {
                Some((id, &rules.states[id.0].name, operator))
            }
            _ => None,
        };
        let mut unheeded: Vec<(usize, (StateId, &String, Arithmetic))> = Vec::new();
        for (rule, effects) in &self.turn {
            unheeded.retain(|(_, (state, ..))| !effects.contains(&Effect::Tests(*state)));
            for (_, name, operator) in effects.iter().filter_map(|effect| harm(effect, 1)) {
                if let Some(&(felling, _)) = unheeded.iter().find(|(_, harm)| (harm.1, harm.2) == (name, operator)) {
                    return Some(fights_on(scenario, &duel.out_key, felling, *rule));
                }
            }
            let harms =
                effects.iter().filter_map(|effect| harm(effect, 0)).filter(|_| !effects.contains(&Effect::Stops));
            unheeded.extend(harms.map(|harm| (*rule, harm)));
        }
        None
    }
}

fn fights_on(scenario: &Scenario, out_key: &Span, felling: usize, attack: usize) -> Error {
    let [felling, attack] = [felling, attack].map(|rule| &scenario.rules[rule].name);
    // The new key goes before `out`, which may start its line, follow `duel.`, or stand in an inline table.
    let before = out_key.source.text[..out_key.range().start].rsplit('\n').next().unwrap_or("");
    let separator = if before.contains(['{', ',']) { ", ".to_owned() } else { format!("\n{before}") };
    felling
        .span
        .error(format!(
            "a fighter that `{}` puts out could stop there, or finish its turn and play `{}`",
            felling.value, attack.value
        ))
        .hint("in [duel], write `test_out = \"rule\"` to end the turn there, or `test_out = \"turn\"` to finish it")
        .upgraded_by(out_key, format!("test_out = \"turn\"{separator}{}", out_key.text()))
}
