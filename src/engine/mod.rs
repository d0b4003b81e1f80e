//! Three engines that walk one graph, and know nothing of each other.
//!
//! `interpret` rolls every die, `sample` draws whole turns from the model's tables, and `exact`
//! pushes probability through them. A [`Solver`] works out many pairings, and `plan` picks the
//! engine that gives each its [`Outcome`]. `worth` searches over the numbers on each side, by `crossing`.

mod chunks;
mod crossing;
mod exact;
mod interpret;
mod odds;
mod outcome;
mod plan;
mod progress;
mod sample;
mod settings;
mod solver;
mod summary;
mod tally;
mod worth;

pub use crossing::{Crossing, Ladder, Reading};
pub use interpret::{Allowance, Event, Need, Replay};
pub use odds::Odds;
pub use outcome::{EngineUsed, Losses, Outcome};
pub use progress::Progress;
pub use settings::{Method, Settings};
pub use solver::{Solver, thread_pool};
pub use summary::Summary;
pub use worth::Worth;
