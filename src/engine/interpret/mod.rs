//! The reference engine: runs the rules as written and rolls every die.
//!
//! The `interpreter` plays one fight, `repeat` tallies many, and `replay` records one to be told.

mod interpreter;
mod repeat;
mod replay;

pub use repeat::{duels, fresh_measure, scout};
pub use replay::{Allowance, Event, Replay};
