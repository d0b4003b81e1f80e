//! The reference engine: runs the rules as written and rolls every die.
//!
//! The `interpreter` plays one fight, `repeat` tallies many, and `replay` finds one to be told,
//! which the `recorder` writes down with the `roll_trace` of each roll. `rollouts` score its choices.
//! A `survey` and a `breakdown` each watch a small sample.

mod breakdown;
mod interpreter;
mod recorder;
mod repeat;
mod replay;
mod roll_trace;
mod rollouts;
mod survey;

pub use breakdown::{Breakdown, Deed};
pub use interpreter::{Interpreter, Observer};
pub use recorder::{Decided, Event};
pub use repeat::{Effort, duels, effort, fresh_measure, mean_payoff, pilot, uses};
pub use replay::{Replay, ReplayRequest};
pub use roll_trace::NeededRange;
pub use survey::Survey;
