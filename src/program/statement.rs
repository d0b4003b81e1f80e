//! Statements. Rolls and draws leave their readings in slots.

use std::sync::Arc;

use super::board_ops::BoardOp;
use super::expression::{Arithmetic, Expr, Site};
use super::fighters::{PerFighter, Somebody};
use super::group_ops::GroupOp;
use super::slot::Slot;
use crate::dice::{Pool, Reading};

#[derive(Clone, Debug, Hash)]
pub enum Stmt {
    Set(Slot, Expr),
    /// Adds or subtracts. Kept apart from `Set` because its effect does not depend on the slot.
    Change(Slot, Arithmetic, Expr, Site),
    Put(Box<Put>),
    GroupOp(Box<GroupOp>),
    Board(Box<BoardOp>),
    Roll(usize),
    Draw(usize),
    /// Sets the slot to 1 with a chance of the first over the second, and otherwise to 0.
    Chance(Slot, Box<[Expr; 2]>),
    Choose(Vec<Arm>),
    /// Counts `counter` down to 0, at `steps` a pass. With none, only `Break` ends it.
    Repeat {
        counter: Option<Slot>,
        body: Vec<Stmt>,
        steps: u64,
        site: Site,
    },
    /// One run of a phase's rules: what `Stop` leaves.
    Run(Vec<Stmt>),
    Stop,
    Break,
    Fired(usize),
    /// Takes an option, in the chooser's way of playing.
    Decide(usize),
    /// The same, where a cut fight goes on. A solver, or best play's guide, has already put its option in place.
    Resume(usize),
    /// Says that no other slot matters here.
    Keep(Arc<[Slot]>),
    /// For a replay or a survey, with whom it is about.
    ReplayMarker(ReplayMarker, Option<Somebody>),
    /// In a replay only: comparisons that are about to be made together.
    Comparing(Vec<Expr>),
    /// In a replay only: a condition that a fighter is caught by. The squares where it holds are an area.
    Area(Somebody, Box<Expr>),
    /// In a replay only: the designer's own words.
    Say(Arc<str>),
}

/// Sets, or adds to, the slot of the fighter whose number `who` holds.
#[derive(Clone, Debug, Hash)]
pub struct Put {
    pub values: PerFighter,
    pub who: Slot,
    pub change: Option<(Arithmetic, Site)>,
    pub value: Expr,
}

/// Tells a replay what the statements around it are for.
#[derive(Clone, Copy, Debug, Hash)]
pub enum ReplayMarker {
    Turn,
    /// The fighter is now the turn's `foe`.
    Focus,
    Rule(usize),
    /// About nobody, it is the coin that breaks a tie.
    Initiative,
    /// The order of turns now stands in these slots.
    Order(PerFighter),
    TestingOut,
    Falls,
    StandsUp,
    Arrives,
    Fading,
    Move(usize),
    /// A `before` or `after` rule.
    Reaction(usize),
    /// Of the innermost move or reaction.
    MoveEnds,
    /// Of a series, from 0.
    FightBegins(usize),
    FightWon(usize),
    TimeIsUp,
    /// The fighter's body has changed in this way.
    Moved(Movement),
    /// The fighter wants to be within the reach that this slot holds.
    Reach(Slot),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Movement {
    Placed,
    /// One step of a walk.
    Stepped,
    /// The end of a walk.
    Walked,
    Pushed,
    Resized,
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
    pub owner: Somebody,
    pub bag: usize,
    /// The slots that count the bag's tokens, kind by kind.
    pub kinds: std::ops::Range<Slot>,
    pub wanted: Expr,
    /// Whether each token goes straight back.
    pub returns: bool,
    /// Each is a sum over the hand, with a weight for each kind.
    pub sums: Vec<(Slot, Arc<[i64]>)>,
    pub site: Site,
}

impl Stmt {
    pub fn only_if(condition: Expr, body: Vec<Self>) -> Self {
        Self::Choose(vec![Arm { prelude: Vec::new(), condition, body }])
    }

    pub fn has_decision(&self) -> bool {
        self.any(&|inner| matches!(inner, Self::Decide(_)))
    }

    pub fn can_stop(body: &[Self]) -> bool {
        body.iter().any(|statement| statement.any(&|inner| matches!(inner, Self::Stop)))
    }

    /// Visits the statements, and all those within them.
    pub fn each(body: &[Self], visit: &mut impl FnMut(&Self)) {
        for statement in body {
            visit(statement);
            match statement {
                Self::Choose(arms) => {
                    arms.iter().flat_map(|arm| [&arm.prelude, &arm.body]).for_each(|part| Self::each(part, visit))
                }
                Self::Repeat { body, .. } | Self::Run(body) => Self::each(body, visit),
                _ => {}
            }
        }
    }

    /// Whether it, or any statement within it, passes the test.
    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self)
            || match self {
                Self::Choose(arms) => {
                    arms.iter().flat_map(|arm| arm.prelude.iter().chain(&arm.body)).any(|inner| inner.any(test))
                }
                Self::Repeat { body, .. } | Self::Run(body) => body.iter().any(|inner| inner.any(test)),
                _ => false,
            }
    }
}

impl From<GroupOp> for Stmt {
    fn from(group_op: GroupOp) -> Self {
        Self::GroupOp(Box::new(group_op))
    }
}

impl Roll {
    /// Whether its dice must be sorted.
    pub fn needs_order(&self) -> bool {
        !self.holders.is_empty() || self.readings.iter().any(|(_, reading)| reading.needs_order())
    }

    /// Its dice, if they are the same every time and can be thrown.
    pub fn fixed_pool(&self) -> Option<Pool<i64>> {
        self.pool.try_map(|number| number.number().ok_or(())).ok().filter(|pool| pool.check().is_ok())
    }

    pub fn inputs(&self) -> impl Iterator<Item = &Expr> {
        self.pool.numbers().into_iter().chain(self.readings.iter().filter_map(|(_, reading)| reading.number()))
    }
}
