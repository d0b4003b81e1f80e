//! The rule language.
//!
//! `syntax` parses scripts. A [`Game`] is a scenario with its scripts parsed and checked. `lower`
//! specialises it for one pairing into a [`Program`], in which names are slots and all that cannot
//! change is folded. `meaning` says what each operator does, for every engine, and a [`Fault`] is
//! what can go wrong while a duel runs.

mod fault;
mod game;
mod lower;
mod meaning;
mod program;
mod scopes;
mod syntax;

pub use fault::{Cause, Fault};
pub use game::Game;
pub use meaning::{Arithmetic, Memory};
pub use program::{
    Arm, Draw, DuelProgram, Expr, FIRST, MeasureProgram, Owner, Program, ROUND, Roll, Site, Slot, SlotName, Stmt,
};
pub use syntax::gist;
