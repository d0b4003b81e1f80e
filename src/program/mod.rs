//! One pairing's rules, checked and specialised: what every engine runs.
//!
//! A [`Program`] holds routines of [`Stmt`]s and [`Expr`]s, and the graph of its [`Fight`].
//! `fighters` numbers its line-ups, `group_ops` picks among them, and `board_ops` moves them. A [`Decision`] is where one chooses; `expose` shows what each rests on, and `cut` stops a fight at each.
//! `operators` says what each operator does, `liveness` which slots still matter, and a [`RuntimeError`]
//! what can go wrong as it runs.

mod board_ops;
mod cut;
mod decision;
mod expose;
mod expression;
mod fight;
mod fighter_state;
mod fighters;
mod group_ops;
pub mod liveness;
mod operators;
mod pairing;
mod rule_set;
mod runtime_error;
mod slot;
mod statement;
mod ticks;

pub use board_ops::{BoardOp, Bodies, Contacts, Cursor, FightState, Mover, SpotList, Task};
pub use decision::{Among, Decision, Guide, NO_OPTION, Options, Situation};
pub use expression::{Arithmetic, Expr, Site};
pub use fight::{Block, BlockId, Ending, Exit, Fight, Next, Player, Question, RoutineId, Unit};
pub use fighter_state::FighterState;
pub use fighters::{Fighters, Group, LineUps, NOBODY, PerFighter, Somebody};
pub use group_ops::{Filling, GroupOp, Preference, Ranks, TurnOrder};
pub use operators::Memory;
pub use pairing::{Owner, Program, Routine, SlotKind, SlotName, Statistic};
pub use rule_set::RuleSet;
pub use runtime_error::{ErrorCause, RuntimeError};
pub use slot::{FIRST, ROUND, Slot};
pub use statement::{Arm, Draw, Movement, Put, ReplayMarker, Roll, Stmt};
pub use ticks::{Tick, Ticks};
