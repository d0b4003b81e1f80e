//! One pairing's rules, checked and specialised: what every engine runs.
//!
//! A [`Program`] holds routines of [`Stmt`]s and [`Expr`]s, and the graph of its [`Fight`].
//! `meaning` says what each operator does, `liveness` which slots still matter, and a [`Fault`]
//! what can go wrong as it runs.

mod beats;
mod expression;
mod fault;
mod fight;
pub mod liveness;
mod meaning;
mod pairing;
mod rule_set;
mod statement;

pub use beats::{Beat, Beats};
pub use expression::{Arithmetic, Expr, FIRST, ROUND, Site, Slot};
pub use fault::{Cause, Fault};
pub use fight::{Block, BlockId, Ending, Exit, Fight, Onward, Player, Question, RoutineId, Unit};
pub use meaning::Memory;
pub use pairing::{Owner, Program, Routine, SlotName};
pub use rule_set::RuleSet;
pub use statement::{Arm, Cue, Draw, Roll, Stmt};
