//! The reference engine: runs the rules as written and rolls every die.
//!
//! The `interpreter` plays one fight, `repeat` tallies many, and `replay` finds one to be told,
//! which the `recorder` writes down with the `trail` of each roll.

mod interpreter;
mod recorder;
mod repeat;
mod replay;
mod trail;

pub use recorder::{Decided, Event};
pub use repeat::{Effort, duels, effort, fresh_measure, scout, uses};
pub use replay::{Allowance, Replay, Sought};
pub use trail::Need;
