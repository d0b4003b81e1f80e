//! When rules run, and conditions.

use super::fields::{notes, one_of};
use super::keys::{self, Section};
use super::model::{Condition, Fade, Move, Phase, Scenario};
use super::tree::Item;
use crate::diagnostic::{Result, Text, suggest};

impl Phase {
    /// In the order of [`keys::PHASES`].
    const NAMED: [Self; 9] = [
        Self::Setup,
        Self::Round,
        Self::TurnStart,
        Self::Turn,
        Self::TurnEnd,
        Self::RoundEnd,
        Self::Fall,
        Self::Rest,
        Self::Step,
    ];

    /// As a rule's `on` has it.
    pub fn name(self, moves: &[Move]) -> String {
        match self {
            Self::Before(called) => format!("before {}", moves[called].name.value),
            Self::After(called) => format!("after {}", moves[called].name.value),
            _ => Self::NAMED
                .iter()
                .zip(keys::PHASES)
                .filter(|(phase, _)| **phase == self)
                .map(|(_, name)| *name)
                .collect(),
        }
    }

    /// Why its rules can have no options, and what to do instead.
    pub(super) fn refuses_options(self) -> Option<[&'static str; 2]> {
        match self {
            Self::Setup | Self::TurnStart | Self::Turn | Self::TurnEnd | Self::Rest => None,
            Self::Round | Self::RoundEnd => {
                Some(["a `round` rule has no `me`, so nobody could choose this", "make it a `turn` or `setup` rule"])
            }
            _ => Some([
                "a rule that interrupts another cannot have options",
                "decide with `when`, or let an option of a `turn` rule set some state that this rule reads",
            ]),
        }
    }
}

pub(super) fn phase(item: &Item, moves: &[Move]) -> Result<Phase> {
    let text = item.text()?;
    let (first, called) = text.value.trim().split_once(char::is_whitespace).unwrap_or((text.value.trim(), ""));
    let around = match &*first.to_lowercase() {
        "before" => Phase::Before,
        "after" => Phase::After,
        _ => {
            let error = "a rule can also run around a move, as in `on = \"after strike\"`";
            return one_of(item, keys::PHASES).map(|at| Phase::NAMED[at]).map_err(|unknown| unknown.note(error));
        }
    };
    let (called, names) = (called.trim(), || moves.iter().map(|found| &*found.name.value));
    names().position(|name| name == called).map(around).ok_or_else(|| {
        let error = text.span.error(format!("`{first}` needs the name of a move, and there is no move `{called}`"));
        match moves {
            [] => {
                error.hint("put what this reacts to in a `[move.NAME]`, and call that from the rule that does it now")
            }
            _ => error.hint(suggest(called, names())),
        }
    })
}

impl Fade {
    /// In the order of [`keys::FADES`], whose last is none of them.
    const ALL: [Self; 5] = [Self::TurnStart, Self::TurnEnd, Self::RoundEnd, Self::SourceStart, Self::SourceEnd];

    pub fn name(self) -> &'static str {
        keys::FADES[self as usize]
    }
}

impl Condition {
    /// Whether it matters who set it.
    pub fn has_source(&self) -> bool {
        !self.off && matches!(self.fades, Some(Fade::SourceStart | Fade::SourceEnd))
    }
}

pub(super) fn condition(name: &str, item: &Item) -> Result<Condition> {
    item.table()
        .map_err(|error| error.hint(format!("write `[condition.{name}]`, and under it `fades = \"turn_end\"`")))?;
    let section = Section::open(item, "a condition", keys::CONDITION)?;
    Ok(Condition {
        name: Text::new(name, &item.key),
        fades: section.optional("fades", |item| one_of(item, keys::FADES))?.and_then(|at| Fade::ALL.get(at).copied()),
        off: section.optional("off", Item::truth)?.unwrap_or(false),
        notes: notes(&section)?,
    })
}

impl Scenario {
    pub fn has_conditions(&self) -> bool {
        self.conditions.iter().any(|condition| !condition.off)
    }

    pub fn has_arrivals(&self) -> bool {
        self.duel.as_ref().is_some_and(|duel| duel.arrives.is_some())
    }
}
