//! The reference engine: runs the rules as written and rolls every die.
//!
//! The `interpreter` plays one fight, `repeat` tallies many, and `replay` finds one to be told,
//! which the `recorder` writes down with the `roll_trace` of each roll. A `survey` watches a small sample.

mod interpreter;
mod recorder;
mod repeat;
mod replay;
mod roll_trace;
mod survey;

pub use recorder::{Decided, Event};
pub use repeat::{Effort, duels, effort, fresh_measure, pilot, uses};
pub use replay::{Replay, ReplayFilter, ReplayLimits};
pub use roll_trace::NeededRange;
pub use survey::Survey;
