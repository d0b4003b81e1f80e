//! Statements. Rolls and draws leave their readings in slots.

use std::sync::Arc;

use super::expression::{Arithmetic, Expr, Site, Slot};
use crate::dice::{Pool, Reading};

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
    /// In a replay only.
    Cue(Cue),
}

/// Tells a replay whose the following statements are.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Cue {
    Turn(usize),
    Rule {
        rule: usize,
        side: Option<usize>,
    },
    /// With no side, the coin that breaks a tie.
    Initiative(Option<usize>),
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

impl Roll {
    pub fn inputs(&self) -> impl Iterator<Item = &Expr> {
        self.pool.numbers().into_iter().chain(self.readings.iter().filter_map(|(_, reading)| reading.number()))
    }
}
