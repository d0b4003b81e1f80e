//! One pairing's rules, checked and specialised: what every engine runs.
//!
//! All state is a flat array of whole numbers. Expressions are pure: dice and draws are statements
//! that leave their readings in slots.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3Default;

use super::Arithmetic;
use crate::diagnostic::Span;
use crate::dice::{Comparison, Pool, Reading};

pub type Slot = usize;

/// The number of the round.
pub const ROUND: Slot = 0;
/// The side that acts first: 0 for `a`, 1 for `b`.
pub const FIRST: Slot = 1;

/// A place where a fault can happen, as an index into [`Program::sites`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site(pub usize);

/// Programs that differ only in where they were written behave alike.
impl Hash for Site {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Expr {
    Number(i64),
    Slot(Slot),
    Arithmetic(Arithmetic, Box<[Expr; 2]>, Site),
    Compare(Comparison, Box<[Expr; 2]>),
    /// The value beside the first condition that holds. The last always does.
    Choose(Box<[[Expr; 2]]>),
    Clamp(Box<[Expr; 3]>, Site),
    Index(Arc<[Expr]>, Box<Expr>, Site),
    /// A reading that was not known when the dice in this slot were rolled.
    Read(Slot, Box<Reading<Expr>>),
    /// A number of tokens, which must fit in a bag.
    Tokens(Box<Expr>, Site),
}

#[derive(Clone, Debug, Hash)]
pub enum Stmt {
    Set(Slot, Expr),
    /// Adds or subtracts. Kept apart from `Set` because its effect does not depend on the slot.
    Change(Slot, Arithmetic, Expr, Site),
    Roll(usize),
    Draw(usize),
    Choose(Vec<Arm>),
    /// Counts `counter` down to 0, at `steps` a pass.
    Repeat {
        counter: Slot,
        body: Vec<Stmt>,
        steps: u64,
        site: Site,
    },
    /// One run of a phase's rules: what `Stop` leaves.
    Run(Vec<Stmt>),
    Stop,
    Fired(usize),
    /// In a replay only: a rule is about to be tried, or with `None` initiative, for this side.
    Trying(Option<usize>, Option<usize>),
    /// In a replay only: what follows belongs to `out`.
    TestingOut,
}

#[derive(Clone, Debug, Hash)]
pub struct Arm {
    /// What the condition needs, such as its dice.
    pub prelude: Vec<Stmt>,
    pub condition: Expr,
    pub body: Vec<Stmt>,
}

#[derive(Debug, Hash)]
pub struct Roll {
    pub pool: Pool<Expr>,
    pub readings: Vec<(Slot, Reading<Expr>)>,
    /// Slots that refer to the kept dice themselves, for [`Expr::Read`].
    pub holders: Vec<Slot>,
    pub site: Site,
}

#[derive(Debug, Hash)]
pub struct Draw {
    pub side: usize,
    pub bag: usize,
    /// The slots that count the bag's tokens, kind by kind.
    pub kinds: std::ops::Range<Slot>,
    pub wanted: Expr,
    /// Each is a sum over the hand, with a weight for each kind.
    pub sums: Vec<(Slot, Arc<[i64]>)>,
    pub site: Site,
}

#[derive(Hash)]
pub struct DuelProgram {
    /// Follows setup: initiative, unless it is rolled each round.
    pub begin: Vec<Stmt>,
    /// What opens each round, if anything does.
    pub opening: Option<Vec<Stmt>>,
    pub turns: [Vec<Stmt>; 2],
    pub out: [Expr; 2],
    /// The side that always acts first, if one does.
    pub fixed_first: Option<usize>,
    pub reroll_initiative: bool,
    pub simultaneous: bool,
    pub max_rounds: u32,
}

#[derive(Hash)]
pub struct MeasureProgram {
    pub body: Vec<Stmt>,
    pub answer: Slot,
    pub at_end: bool,
    pub is_chance: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Owner {
    Fighter(usize),
    Field,
    Rule,
}

/// What the designer calls a slot.
pub struct SlotName {
    pub owner: Owner,
    pub name: String,
    pub is_truth: bool,
}

#[derive(Default)]
pub struct Program {
    pub slots: usize,
    /// Starting state, then the `setup` rules.
    pub setup: Vec<Stmt>,
    pub duel: Option<DuelProgram>,
    pub measures: Vec<MeasureProgram>,
    pub rolls: Vec<Roll>,
    pub draws: Vec<Draw>,
    /// Each place, and the name of the rule or measure that holds it.
    pub sites: Vec<(Span, Arc<str>)>,
    pub labels: rustc_hash::FxHashMap<Slot, SlotName>,
}

impl Program {
    /// Equal for two programs that must give the same results.
    pub fn fingerprint(&self) -> u128 {
        let mut hasher = Xxh3Default::new();
        (&self.setup, &self.duel, &self.measures, &self.rolls, &self.draws).hash(&mut hasher);
        hasher.digest128()
    }

    /// "a.hp" or "field.distance", if the slot is state.
    pub fn state_name(&self, slot: Slot) -> Option<String> {
        let label = self.labels.get(&slot)?;
        match label.owner {
            Owner::Fighter(side) => Some(format!("{}.{}", ["a", "b"][side], label.name)),
            Owner::Field => Some(format!("field.{}", label.name)),
            Owner::Rule => None,
        }
    }

    /// Calls `visit` on every expression that the statements hold.
    pub fn visit(&self, body: &[Stmt], visit: &mut impl FnMut(&Expr)) {
        for statement in body {
            match statement {
                Stmt::Set(_, value) | Stmt::Change(_, _, value, _) => visit(value),
                Stmt::Roll(roll) => self.rolls[*roll].inputs().for_each(&mut *visit),
                Stmt::Draw(draw) => visit(&self.draws[*draw].wanted),
                Stmt::Choose(arms) => {
                    for arm in arms {
                        self.visit(&arm.prelude, visit);
                        visit(&arm.condition);
                        self.visit(&arm.body, visit);
                    }
                }
                Stmt::Repeat { body, .. } | Stmt::Run(body) => self.visit(body, visit),
                Stmt::Stop | Stmt::Fired(_) | Stmt::Trying(..) | Stmt::TestingOut => {}
            }
        }
    }
}

impl Roll {
    pub fn inputs(&self) -> impl Iterator<Item = &Expr> {
        self.pool.numbers().into_iter().chain(self.readings.iter().filter_map(|(_, reading)| reading.number()))
    }
}

impl Expr {
    pub fn number(&self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn parts(&self) -> impl Iterator<Item = &Expr> {
        let (many, one): (&[Expr], Option<&Expr>) = match self {
            Self::Number(_) | Self::Slot(_) => (&[], None),
            Self::Arithmetic(_, parts, _) | Self::Compare(_, parts) => (&parts[..], None),
            Self::Choose(arms) => (arms.as_flattened(), None),
            Self::Clamp(parts, _) => (&parts[..], None),
            Self::Index(list, index, _) => (list, Some(index)),
            Self::Read(_, reading) => (&[], reading.number()),
            Self::Tokens(count, _) => (&[], Some(count)),
        };
        many.iter().chain(one)
    }

    pub fn each_slot(&self, visit: &mut impl FnMut(Slot)) {
        if let Self::Slot(slot) | Self::Read(slot, _) = self {
            visit(*slot);
        }
        self.parts().for_each(|part| part.each_slot(visit));
    }

    pub fn reads(&self, slot: Slot) -> bool {
        let mut found = false;
        self.each_slot(&mut |read| found |= read == slot);
        found
    }

    /// As `slot <comparison> number`, if it has that form either way round.
    pub fn threshold(&self) -> Option<(Slot, Comparison, i64)> {
        let Self::Compare(comparison, parts) = self else { return None };
        match **parts {
            [Self::Slot(slot), Self::Number(number)] => Some((slot, *comparison, number)),
            [Self::Number(number), Self::Slot(slot)] => Some((slot, comparison.flipped(), number)),
            _ => None,
        }
    }
}
