//! All that an engine needs of one pairing.

use std::hash::Hash;
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::board_ops::Bodies;
use super::decision::Decision;
use super::expression::Expr;
use super::fight::{Fight, Question, RoutineId};
use super::fighters::{Group, LineUps};
use super::runtime_error::RuntimeError;
use super::slot::Slot;
use super::statement::{Draw, Roll, Stmt};
use crate::board::Shortfall;
use crate::diagnostic::{Error, Span};
use crate::ordering::Order;

/// Statements that run as a whole, with no test of who is out among them.
#[derive(Hash)]
pub struct Routine {
    /// Whether it starts from fresh fighters, and so runs the program's setup first.
    pub is_fresh: bool,
    pub body: Vec<Stmt>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Fighter(usize),
    Field,
    Rule,
}

/// What the designer calls a slot.
pub struct SlotName {
    pub owner: Owner,
    pub name: String,
    pub kind: SlotKind,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SlotKind {
    Number,
    Truth,
    /// The top of one. Its bottom is stored just before it.
    Fraction,
    Fighter,
    Condition,
}

/// Something that is asked of every finished melee, beside the scenario's measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    /// Of a side: how many have not fallen.
    Survivors(usize),
    /// Of a side that has several rows, and the row at this place among them.
    RowSurvivors(usize, usize),
    /// Of a side that has several rows: the place, from 1, of the first to lose a fighter.
    FirstLoss(usize),
    /// The length of one fight of a series, where it is reached.
    Rounds(usize),
    /// Whether a series ended in a timeout.
    TimedOut,
    /// On a board: how many turns a side took, and how many of them it ended out of reach for this cause.
    Turns(usize),
    TurnsShort(usize, Shortfall),
}

#[derive(Default)]
pub struct Program {
    /// Its fingerprint before any measure was added: equal for two programs that fight alike.
    pub play_print: u128,
    pub has_loops: bool,
    pub line_ups: LineUps,
    pub slots: usize,
    pub bodies: Option<Bodies>,
    /// Of a melee.
    pub standing: Option<Group>,
    /// The place of the measure that strong play aims at, if that is not the score.
    pub goal: Option<usize>,
    /// Starting state, then the `setup` rules.
    pub setup: Vec<Stmt>,
    pub routines: Vec<Routine>,
    pub fight: Option<Fight>,
    /// The scenario's own, and then one for each of the statistics.
    pub measures: Vec<Question>,
    pub statistics: Vec<Statistic>,
    pub rolls: Vec<Roll>,
    pub draws: Vec<Draw>,
    pub decisions: Vec<Decision>,
    /// Each place, and the name of the rule or measure that holds it.
    pub sites: Vec<(Span, Arc<str>)>,
    /// The message of each [`Expr::Refusal`], by its site.
    pub refusals: rustc_hash::FxHashMap<usize, Error>,
    pub labels: rustc_hash::FxHashMap<Slot, SlotName>,
}

impl Program {
    /// Equal for two programs that must give the same results.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3Default::new();
        (
            &self.setup,
            &self.routines,
            &self.fight,
            &self.measures,
            &self.rolls,
            &self.draws,
            &self.decisions,
            &self.bodies,
        )
            .hash(&mut hasher);
        self.goal.inspect(|goal| goal.hash(&mut hasher));
        hasher.digest128()
    }

    /// The whole numbers and truths that the designer has named, in order.
    pub fn named_numbers(&self) -> Vec<(Slot, &SlotName)> {
        let numbers =
            self.labels.iter().filter(|(_, label)| !matches!(label.kind, SlotKind::Fraction | SlotKind::Fighter));
        let mut numbers: Vec<(Slot, &SlotName)> = numbers.map(|(&slot, label)| (slot, label)).collect();
        numbers.order_by_key(|(slot, _)| *slot);
        numbers
    }

    #[inline]
    pub fn stands(&self, fighter: usize, slots: &[i64]) -> bool {
        self.standing.is_none_or(|standing| standing.has(slots, fighter))
    }

    /// `None` with no board.
    #[inline]
    pub fn distance(&self, fighters: [usize; 2], slots: &[i64]) -> Option<i64> {
        let bodies = self.bodies.as_ref()?;
        let [one, other] = fighters.map(|fighter| bodies.of(fighter, |slot| slots[slot]));
        (one.is_placed() && other.is_placed()).then(|| bodies.board.diagonal.distance(one, other).into())
    }

    #[inline]
    pub fn statements(&self, routine: RoutineId) -> [&[Stmt]; 2] {
        let Routine { is_fresh, body } = &self.routines[routine.0];
        [if *is_fresh { &self.setup } else { &[] }, body]
    }

    /// The places, among the measures, of those that are asked of a finished fight.
    pub fn end_measures(&self) -> impl Iterator<Item = usize> {
        (0..self.measures.len()).filter(|&measure| self.measures[measure].at_end)
    }

    /// All that is asked of a finished fight, each with its place. The tiebreak's follows the measures'.
    pub fn end_questions(&self) -> impl Iterator<Item = (usize, &Question)> {
        let tiebreak = self.fight.iter().flat_map(|fight| &fight.tiebreak);
        self.measures.iter().chain(tiebreak).enumerate().filter(|(_, question)| question.at_end)
    }

    pub fn error(&self, error: &RuntimeError) -> Error {
        let (span, holder) = &self.sites[error.site().0];
        let error = self.refusals.get(&error.site().0).cloned().unwrap_or_else(|| error.cause().error(span));
        if holder.is_empty() { error } else { error.note(format!("in {holder}")) }
    }

    /// "a.hp" or "field.distance", if the slot is state.
    pub fn state_name(&self, slot: Slot) -> Option<String> {
        let label = self.labels.get(&slot)?;
        match label.owner {
            Owner::Fighter(fighter) => Some(format!("{}.{}", ["a", "b"][self.line_ups.side_of(fighter)], label.name)),
            Owner::Field => Some(format!("field.{}", label.name)),
            Owner::Rule => None,
        }
    }

    /// The slots of state that the routine may write.
    pub fn state_written_by(&self, routine: RoutineId) -> Vec<Slot> {
        let mut written = Vec::new();
        Stmt::each(&self.routines[routine.0].body, &mut |statement| match statement {
            Stmt::Set(slot, _) | Stmt::Change(slot, ..) => written.push(*slot),
            Stmt::Put(put) => written.extend(put.values.slots()),
            Stmt::Draw(draw) => written.extend(self.draws[*draw].kinds.clone()),
            _ => {}
        });
        let is_of_a_body = |slot: Slot| self.bodies.as_ref().is_some_and(|bodies| bodies.has_slot(slot));
        written.retain(|slot| {
            is_of_a_body(*slot) || self.labels.get(slot).is_some_and(|label| label.owner != Owner::Rule)
        });
        written
    }

    /// Calls `visit` on every expression that the statements hold.
    pub fn visit(&self, body: &[Stmt], visit: &mut impl FnMut(&Expr)) {
        Stmt::each(body, &mut |statement| match statement {
            Stmt::Set(_, value) | Stmt::Change(_, _, value, _) => visit(value),
            Stmt::Put(put) => visit(&put.value),
            Stmt::Roll(roll) => self.rolls[*roll].inputs().for_each(&mut *visit),
            Stmt::Draw(draw) => visit(&self.draws[*draw].wanted),
            Stmt::Choose(arms) => arms.iter().for_each(|arm| visit(&arm.condition)),
            Stmt::Chance(_, odds) => odds.iter().for_each(&mut *visit),
            Stmt::Repeat { .. } | Stmt::Run(_) | Stmt::Decide(_) | Stmt::Resume(_) | Stmt::Keep(_) => {}
            Stmt::Stop
            | Stmt::Break
            | Stmt::Fired(_)
            | Stmt::GroupOp(_)
            | Stmt::ReplayMarker(..)
            | Stmt::Comparing(_)
            | Stmt::Board(_)
            | Stmt::Area(..)
            | Stmt::Say(_) => {}
        });
    }
}
