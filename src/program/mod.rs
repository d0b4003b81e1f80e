//! One pairing's rules, checked and specialised: what every engine runs.
//!
//! A [`Program`] holds routines of [`Stmt`]s and [`Expr`]s, and the graph of its [`Fight`].
//! `fighters` numbers its line-ups, and `muster` picks among them. A [`Decision`] is where one chooses, and `cut` stops a fight at each.
//! `meaning` says what each operator does, `liveness` which slots still matter, and a [`Fault`]
//! what can go wrong as it runs.

mod beats;
mod cut;
mod decision;
mod expression;
mod fault;
mod fight;
mod fighters;
pub mod liveness;
mod meaning;
mod muster;
mod pairing;
mod rule_set;
mod slot;
mod statement;

pub use beats::{Beat, Beats};
pub use decision::{Decision, Guide, NO_OPTION, Options};
pub use expression::{Arithmetic, Expr, Site};
pub use fault::{Cause, Fault};
pub use fight::{Block, BlockId, Ending, Exit, Fight, Onward, Player, Question, RoutineId, Unit};
pub use fighters::{Fighters, Group, LineUps, NOBODY, PerFighter, Somebody};
pub use meaning::Memory;
pub use muster::{Filling, Muster, Preference, Ranks, Rota};
pub use pairing::{Owner, Program, Routine, SlotName};
pub use rule_set::RuleSet;
pub use slot::{FIRST, ROUND, Slot};
pub use statement::{Arm, Cue, Draw, Put, Roll, Stmt};
